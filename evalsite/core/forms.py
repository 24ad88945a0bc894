"""What several of the admin's forms share."""

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms

from evalsite.core.errors import InputError
from evalsite.core.tables.formats import ENCODINGS


@contextmanager
def field_errors() -> Iterator[None]:
    """While a field is cleaned, an InputError is shown beside it."""
    try:
        yield
    except InputError as error:
        raise forms.ValidationError(str(error)) from error


def encoding_field() -> forms.ChoiceField:
    """For `tables.read_as`."""
    return forms.ChoiceField(
        choices=[("", "Detect it"), *((name, name) for name in ENCODINGS if name != "ascii")],
        required=False,
        help_text="Choose one only if accented letters come out wrong.",
    )
