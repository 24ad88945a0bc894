from django import forms

from evalsite.core.names import NAME_LENGTH

# What a column of an upload can hold.
ROLES = {
    "id": "The source's id",
    "sentence1": "The first sentence of a pair",
    "sentence2": "The second sentence of a pair",
    "sentence": "The sentence to shorten",
    "source": "Any other source text",
    "system": "The system",
    "output": "The output",
    "premise": "The output's premise, 1 or 2",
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
            (2, "Pairs to intersect, in the columns id, sentence1, sentence2"),
            (1, "Sentences to reduce, in the columns id, sentence, or as plain text, one per line"),
        ],
    )
    file = forms.FileField(
        help_text="CSV, TSV, XLSX, JSON or JSON Lines. Ids are optional, and other columns are "
        "kept. If the columns have other names, you will be asked which is which."
    )


class ImportForm(forms.Form):
    name = forms.CharField(
        label="Corpus",
        max_length=NAME_LENGTH,
        help_text="The name of a corpus to add to, or of a new one to make from this file.",
    )
    file = forms.FileField(
        help_text="The columns id, system and output, and the source's texts: sentence1 and "
        "sentence2, or sentence, or any that a questionnaire will show. For a corpus that exists, "
        "the id or the sentences are enough. A column premise (1 or 2) marks an output that "
        "belongs to one sentence."
    )
