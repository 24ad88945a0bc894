from typing import Any

from django import forms

from evalsite.core.forms import field_errors
from evalsite.corpora.files import MAX_TEXT_LENGTH
from evalsite.corpora.sentences import check_sentence
from generation.intersection.coverage import DEFAULT_SYSTEMS
from generation.systems import all_systems


class SentenceField(forms.CharField):
    def __init__(self, label: str) -> None:
        super().__init__(
            label=label, max_length=MAX_TEXT_LENGTH, widget=forms.Textarea({"rows": 3})
        )

    def clean(self, value: Any) -> str:
        sentence = " ".join(super().clean(value).split())
        with field_errors():
            check_sentence(sentence)
        return sentence


class PairForm(forms.Form):
    sentence1 = SentenceField("Sentence 1")
    sentence2 = SentenceField("Sentence 2")


class CoverageForm(forms.Form):
    systems = forms.MultipleChoiceField(
        choices=lambda: [(name, name) for name in all_systems(2)],
        initial=DEFAULT_SYSTEMS,
        widget=forms.CheckboxSelectMultiple,
    )
