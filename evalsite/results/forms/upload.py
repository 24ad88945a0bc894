from django import forms

from evalsite.core.names import NAME_LENGTH
from evalsite.studies.questionnaires import questionnaire_names


class ImportForm(forms.Form):
    name = forms.CharField(
        max_length=NAME_LENGTH, required=False, help_text="By default, the file's name."
    )
    file = forms.FileField(
        label="Ratings",
        help_text="CSV, TSV, XLSX, JSON or JSON Lines, such as MTurk's results, or a bundle. "
        "Unless Evalsite wrote it, you will be asked what its columns hold.",
    )
    questionnaire = forms.ChoiceField(
        required=False,
        choices=lambda: [
            ("", "The file's own questions"),
            *((n, n) for n in questionnaire_names()),
        ],
        help_text="Choose one if the ratings answer its questions, to get its measures.",
    )
    mapping = forms.FileField(
        required=False,
        help_text="Only if you have one: a TOML file that says what the columns hold.",
    )
    spans = forms.FileField(
        label="Marked spans",
        required=False,
        help_text="Only with a mapping, if the spans are in their own file, one per row.",
    )
