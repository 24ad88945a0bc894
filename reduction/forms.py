from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from evalsite.core.column_picker import ColumnPicker
from evalsite.core.errors import InputError
from evalsite.core.forms import SeveralFiles
from evalsite.core.names import NAME_LENGTH
from evalsite.core.tables import NamedBytes, NoHeader, Upload, read_bytes
from generation.explain.forms import SentenceField
from reduction.mining.news import Document, Pair, read_material
from reduction.models import RuleSet

MAX_FEEDS = 200
MAX_URL_LENGTH = 2_000
# What a column of an upload can hold.
ROLES = {
    "": "Nothing needed",
    "text": "The article",
    "title": "The article's title",
    "cluster": "The event that the article is about",
    "url": "The article's address",
    "sentence": "A sentence",
    "reference": "That sentence, shortened",
}


def rule_set_field() -> forms.Field:
    return forms.ModelChoiceField(
        RuleSet.objects.all(),
        required=False,
        empty_label="The built-in rule set",
        error_messages={"invalid_choice": "There is no rule set %(value)s."},
        help_text="For guarded, rules and cases. To use your own, learn one from a collection, or "
        "upload one under Rule sets.",
    )


def ratio_field() -> forms.Field:
    return forms.FloatField(
        required=False,
        min_value=0.01,
        max_value=1,
        help_text="The share of words to keep, such as 0.6. Left empty, the system decides. The "
        "systems rules and cases ignore it.",
    )


class _FilesField(forms.FileField):
    widget = SeveralFiles

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, file) for file in data or ()]


class MaterialForm(forms.Form):
    """`picker` asks about the first table whose columns are not ours. All such get its answer."""

    picker: ColumnPicker | None = None
    uploads = _FilesField(
        label="Files",
        required=False,
        allow_empty_file=True,
        help_text="Tables of news (text, and cluster, title and url where known), tables of "
        "sentences (sentence and reference), or .txt files with one article each.",
    )
    feeds = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="Addresses of RSS or Atom feeds, one per line. Several outlets that report the "
        "same events give the most paraphrases.",
    )

    def clean_feeds(self) -> list[str]:
        feeds = self.cleaned_data["feeds"].split()
        if len(feeds) > MAX_FEEDS:
            raise ValidationError(f"Add at most {MAX_FEEDS} feeds at a time.")
        for feed in feeds:
            if not feed.startswith(("http://", "https://")) or len(feed) > MAX_URL_LENGTH:
                raise ValidationError(f"“{feed[:100]}” is not an http or https address.")
        return feeds

    def material(self) -> list[Document | Pair]:
        material = [item for file in self.cleaned_data["uploads"] for item in self._read(file)]
        if not material and not self.cleaned_data["feeds"]:
            raise InputError("Give at least one file with text in it, or one feed.")
        return material

    def _read(self, upload: Upload) -> list[Document | Pair]:
        content = read_bytes(upload)
        try:
            return list(read_material(NamedBytes(*content)))
        except NoHeader:
            self.picker = self.picker or ColumnPicker(NamedBytes(*content), self.data, ROLES, ())
        return self.picker.read(lambda _, *how: list(read_material(NamedBytes(*content), *how)))


class CollectionForm(MaterialForm):
    field_order = ["name"]
    name = forms.CharField(max_length=NAME_LENGTH)


class RuleSetForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)
    file = forms.FileField(help_text="JSON, as the command induce or a rule set's page gives it.")


class TrialForm(forms.Form):
    sentence = SentenceField("Sentence")
    ratio = ratio_field()
