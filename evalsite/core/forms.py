"""What several of the admin's forms share."""

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms

from evalsite.core.errors import InputError


@contextmanager
def field_errors() -> Iterator[None]:
    """While a field is cleaned, an InputError is shown beside it."""
    try:
        yield
    except InputError as error:
        raise forms.ValidationError(str(error)) from error


class SeveralFiles(forms.FileInput):
    allow_multiple_selected = True
