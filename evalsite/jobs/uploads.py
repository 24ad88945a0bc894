"""Storing an uploaded file once, so that its form can come back with it and a job can read it.

It is kept in the database, which every worker can reach, and belongs to the uploader's project.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.template.loader import render_to_string

from evalsite.core import bulk
from evalsite.core.forms import field_errors
from evalsite.core.tables import File, read_bytes
from evalsite.core.validation import storable
from evalsite.jobs.models import StoredUpload, UploadPart

PART_BYTES = 2**18
# Files of this size together take about a second to store as rows.
LARGE_BYTES = 200_000
MAX_FILES = 100


def store(file: File) -> StoredUpload:
    name, data = read_bytes(file)
    upload = StoredUpload(name=storable(name), size=len(data))
    starts = range(0, len(data), PART_BYTES)
    with bulk.staged([upload], parts=len(starts)):
        parts = (UploadPart(upload=upload, data=data[at : at + PART_BYTES]) for at in starts)
        bulk.write(UploadPart, parts)
    return upload


def are_large(uploads: Iterable[StoredUpload | None]) -> bool:
    return sum(upload.size for upload in uploads if upload) > LARGE_BYTES


def stored_field(name: str) -> str:
    """The name under which a form sends back the keys of a field's stored files."""
    return f"{name}_stored"


class UploadInput(forms.FileInput):
    """Its value is the files that were just chosen, or else the stored ones that are ticked."""

    def __init__(self, *, several: bool) -> None:
        self.allow_multiple_selected = several
        super().__init__()

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[Any]:
        if chosen := _values(files or {}, name):
            return chosen
        keys = [key for key in _values(data, stored_field(name))[:MAX_FILES] if key.isalnum()]
        return list(StoredUpload.objects.filter(key__in=keys))

    def use_required_attribute(self, initial: Any) -> bool:
        return False  # A stored file will do.

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> Any:
        files = (getattr(file, "stored", file) for file in value or ())
        context = {
            "input": super().render(name, None, attrs, renderer),
            "name": stored_field(name),
            "uploads": [file for file in files if isinstance(file, StoredUpload)],
        }
        return render_to_string("jobs/upload_input.html", context)


class UploadField(forms.Field):
    """Cleans to a `StoredUpload` or None, or with `several` to a list of them."""

    def __init__(self, *, several: bool = False, **options: Any) -> None:
        self.several = several
        options.setdefault("error_messages", {"required": "Choose a file."})
        super().__init__(widget=UploadInput(several=several), **options)

    def to_python(self, value: Sequence[Any] | None) -> Any:
        with field_errors():
            stored = [_stored(file) for file in (value or ())[: None if self.several else 1]]
        return stored if self.several else next(iter(stored), None)


def _stored(file: UploadedFile | StoredUpload) -> StoredUpload:
    if isinstance(file, StoredUpload):
        return file
    if not hasattr(file, "stored"):
        file.stored = store(file)  # type: ignore[attr-defined]
    return file.stored  # type: ignore[attr-defined]


def _values(data: Any, name: str) -> list[Any]:
    values = data.getlist(name) if hasattr(data, "getlist") else data.get(name) or []
    return values if isinstance(values, list) else [values]
