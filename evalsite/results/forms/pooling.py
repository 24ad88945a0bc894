"""Choosing the batches to score together with one."""

from typing import Any

from django import forms

from evalsite.studies.models import Batch


class TogetherForm(forms.Form):
    others = forms.ModelMultipleChoiceField(
        Batch.objects.none(), label="Batches", widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, batch: Batch, data: Any) -> None:
        """Offers those whose questions have the same names. Pooling says what else differs."""
        super().__init__(data)
        others = Batch.objects.exclude(pk=batch.pk).order_by("pk")
        self.alike = [other.pk for other in others if _asked(other) == _asked(batch)]
        self.fields["others"].queryset = others.filter(pk__in=self.alike)  # type: ignore[attr-defined]


def _asked(batch: Batch) -> set[str]:
    return {question.name for question in batch.questionnaire.questions}
