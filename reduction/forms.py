from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from evalsite.core.column_picker import ROWS_CHECKED, ColumnPicker
from evalsite.core.names import NAME_LENGTH
from evalsite.core.tables import NoHeader, Upload
from evalsite.jobs.uploads import UploadField
from generation.explain.forms import SentenceField
from reduction.mining.news import read_material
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
    "outlet": "The outlet that published it",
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


class MaterialForm(forms.Form):
    """`picker` asks about the first table whose columns are not ours. All such get its answer."""

    picker: ColumnPicker | None = None
    uploads = UploadField(
        several=True,
        label="Files",
        required=False,
        help_text="Tables of news (text, and cluster, title, url and outlet where known), "
        "tables of sentences (sentence and reference), or .txt files with one article each.",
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

    def job_params(self) -> dict[str, Any]:
        """Checks the start of each file. `picked` says which files need the picker's answer."""
        picked = list(map(self._needs_picker, self.cleaned_data["uploads"]))
        params = {"feeds": self.cleaned_data["feeds"], "picked": picked}
        if self.picker:
            params |= {"columns": self.picker.named(), "header_rows": self.picker.header_rows}
        return params

    def _needs_picker(self, upload: Upload) -> bool:
        try:
            list(read_material(upload, max_rows=ROWS_CHECKED))
        except NoHeader:
            self.picker = self.picker or ColumnPicker(upload, self.data, ROLES, ())
            self.picker.read(
                lambda _, names, rows: list(read_material(upload, names, rows, ROWS_CHECKED))
            )
            return True
        return False


class CollectionForm(MaterialForm):
    field_order = ["name"]
    name = forms.CharField(max_length=NAME_LENGTH)


class RuleSetForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)
    file = forms.FileField(help_text="JSON, as the command induce or a rule set's page gives it.")


class TrialForm(forms.Form):
    sentence = SentenceField("Sentence")
    ratio = ratio_field()
