from collections.abc import Sequence
from typing import Any

from django import forms

from evalsite.core.forms import field_errors
from evalsite.corpora.files import MAX_TEXT_LENGTH
from evalsite.corpora.sentences import check_sentence
from generation.catalogue import MAX_SENTENCES
from generation.intersection.coverage import DEFAULT_SYSTEMS
from generation.systems import all_systems


class SentenceField(forms.CharField):
    def __init__(self, label: str, *, required: bool = True) -> None:
        super().__init__(
            label=label,
            required=required,
            max_length=MAX_TEXT_LENGTH,
            widget=forms.Textarea({"rows": 3}),
        )

    def clean(self, value: Any) -> str:
        sentence = " ".join(super().clean(value).split())
        if sentence:
            with field_errors():
                check_sentence(sentence)
        return sentence


class SentencesForm(forms.Form):
    def __init__(self, data: Any, sentences: Sequence[str] = ()) -> None:
        names = [f"sentence{number}" for number in range(1, MAX_SENTENCES + 1)]
        super().__init__(data, initial=dict(zip(names, sentences, strict=False)))
        for number, name in enumerate(names, 1):
            self.fields[name] = SentenceField(f"Sentence {number}", required=number <= 2)

    def required_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.field.required]

    def optional_fields(self) -> list[forms.BoundField]:
        return [field for field in self if not field.field.required]

    def uses_optional_fields(self) -> bool:
        return any(field.value() for field in self.optional_fields())

    def sentences(self) -> list[str]:
        return [sentence for sentence in self.cleaned_data.values() if sentence]


class CoverageForm(forms.Form):
    systems = forms.MultipleChoiceField(
        choices=lambda: [(name, name) for name in all_systems(2)],
        initial=DEFAULT_SYSTEMS,
        widget=forms.CheckboxSelectMultiple,
    )
