from typing import Any

from django import forms

from evalsite.core.column_picker import ColumnPicker
from evalsite.core.forms import encoding_field
from evalsite.core.names import NAME_LENGTH
from evalsite.core.tables import Table, Upload, column_key
from evalsite.corpora.files import SENTENCE_COLUMNS
from evalsite.corpora.sentences import MAX_SENTENCES
from evalsite.jobs.uploads import UploadField

# What a column of an upload can hold.
ROLES = {
    "id": "The source's id",
    "system": "The system",
    "output": "The output",
    "source": "The source text",
    "sentence": "The sentence to shorten",
    **{name: f"Sentence {name[-1]} to intersect" for name in SENTENCE_COLUMNS[MAX_SENTENCES]},
    "premise": "The number of the output's sentence",
}


class UploadForm(forms.Form):
    name = forms.CharField(
        max_length=NAME_LENGTH, required=False, help_text="By default, the file's name."
    )
    sentences = forms.TypedChoiceField(
        label="The file holds",
        coerce=int,
        initial=2,
        widget=forms.RadioSelect,
        choices=[
            (2, "Sentences to intersect, in the columns sentence1, sentence2 and up to sentence6"),
            (1, "Sentences to reduce, in the column sentence, or as plain text, one per line"),
        ],
    )
    file = UploadField(
        help_text="CSV, TSV, XLSX, JSON or JSON Lines. A column id is optional, and other columns "
        "are kept. If the columns have other names, you will be asked which is which."
    )
    encoding = encoding_field()


class ImportForm(forms.Form):
    OPTIONAL = ("system", "sources", "references", "documents", "encoding")

    name = forms.CharField(
        label="Corpus",
        max_length=NAME_LENGTH,
        help_text="The name of a corpus to add to, or of a new one to make from these files.",
    )
    file = UploadField(
        several=True,
        label="Files of outputs",
        help_text="One or several: tables (CSV, TSV, XLSX, JSON or JSON Lines) with the outputs "
        "and their sources' ids or texts, or plain text with one output a line.",
    )
    system = forms.CharField(
        max_length=NAME_LENGTH,
        required=False,
        help_text="For a file with no column system. By default, the file's name.",
    )
    sources = UploadField(required=False, help_text="For plain text: one source a line.")
    references = UploadField(
        several=True, required=False, help_text="For plain text: one reference a line."
    )
    documents = UploadField(
        required=False, help_text="For plain text: on each line, the name of its source's document."
    )
    encoding = encoding_field()

    def usual_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.OPTIONAL]

    def optional_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.OPTIONAL]

    def uses_optional_fields(self) -> bool:
        return any(field.value() or field.errors for field in self.optional_fields())


class OutputsPicker(ColumnPicker):
    """Several columns can hold outputs, one for each system."""

    def __init__(self, upload: Upload, data: Any) -> None:
        labels = ROLES | {"output": "The output (one column for each system, if there are several)"}
        super().__init__(upload, data, labels, ("output",))

    def guess(self, table: Table) -> dict[str, Any]:
        guessed, keys = super().guess(table), list(map(column_key, table.columns))
        if "model" in keys and "system" not in keys and not self.data.get("system"):
            guessed[f"holds_{keys.index('model')}"] = "system"
        return guessed

    def changed_columns(self) -> dict[str, Any]:
        """Only what the researcher has changed, since it applies to the other files too."""
        if not (self.sent and self.table):
            return {}
        guessed, changed = self.guess(self.table), dict[str, Any]()
        for role, chosen in self.picks().items():
            usual = [
                c for at, c in enumerate(self.table.columns) if guessed.get(f"holds_{at}") == role
            ]
            if role == "output" and len(chosen) > 1:
                changed[role] = chosen
            elif role and (chosen != usual or (role == "output" and not chosen)):
                changed[role] = self.one(role, required=role == "output")
        return changed
