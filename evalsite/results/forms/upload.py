from django import forms

from evalsite.core.names import NAME_LENGTH
from evalsite.jobs.uploads import UploadField
from evalsite.studies.questionnaires import questionnaire_names


class ImportForm(forms.Form):
    name = forms.CharField(
        max_length=NAME_LENGTH, required=False, help_text="By default, the first file's name."
    )
    file = UploadField(
        several=True,
        label="Ratings",
        help_text="One or more files in CSV, TSV, XLSX, JSON or JSON Lines, such as MTurk's "
        "results, or a bundle. Unless Evalsite wrote them, you are asked what the columns hold.",
    )
    same_annotators = forms.BooleanField(
        label="An annotator's name means the same person in all the files", required=False
    )
    questionnaire = forms.ChoiceField(
        required=False,
        choices=lambda: [
            ("", "The file's own questions"),
            *((n, n) for n in questionnaire_names()),
        ],
        help_text="Choose one if the ratings answer its questions, to get its measures.",
    )
    mapping = UploadField(
        required=False,
        help_text="Only if you have one: a TOML file that says what the columns hold.",
    )
    spans = UploadField(
        label="Marked spans",
        required=False,
        help_text="Only with a mapping, if the spans are in their own file, one per row.",
    )
