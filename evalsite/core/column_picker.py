"""Showing an upload's first rows, so that the researcher can say what each column holds."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from evalsite.core.admin_pages import admin_page
from evalsite.core.errors import InputError
from evalsite.core.tables import (
    Columns,
    NamedBytes,
    NoHeader,
    Table,
    Upload,
    read_bytes,
    read_table,
)
from evalsite.core.tables.headers import Wanted
from evalsite.core.tables.json_rows import paths_in

ROWS_SHOWN = 3
# Of a large file, a request checks only so many rows, and leaves the rest to its job.
ROWS_CHECKED = 200
MAX_PATHS = 50
# Django takes a thousand fields in one form.
MAX_COLUMNS = 400
HEADER_ROWS = [(0, "None: the first row is data"), (1, "One"), (2, "Two"), (3, "Three")]


class Picker:
    """`roles` has a label for each thing that a column can hold. The choices count only for the
    file that was shown. `table` has all its rows, or the first `max_rows`."""

    def __init__(
        self, upload: Upload, data: Any, roles: Mapping[str, str], max_rows: int | None = None
    ) -> None:
        self.max_rows = max_rows
        self.name, self.content = read_bytes(upload)
        self.data, self.roles = data, roles
        self.table: Table | None = None
        self.header_rows = {str(n): n for n, _ in HEADER_ROWS}.get(data.get("header_rows"), 1)
        self.sent = "picked" in data and data["picked"] == self._digest()
        if self.sent:
            self.open()
            self.sent = self.table is not None

    def file(self) -> NamedBytes:
        return NamedBytes(self.name, self.content)

    @contextmanager
    def offered(self) -> Iterator[None]:
        """Opens if the file cannot be read as it is."""
        try:
            yield
        except InputError as error:
            if not self.table:
                self.open()
            if self.table and not self.sent and isinstance(error, NoHeader):
                raise InputError(
                    "Nothing is stored yet. Say below what the columns hold."
                ) from error
            raise

    def picks(self) -> dict[str, list[str]]:
        """The columns that were chosen for each role."""
        found: dict[str, list[str]] = {role: [] for role in self.roles}
        for place, column in enumerate(self.table.columns if self.table else ()):
            found.get(self.data.get(f"holds_{place}"), []).append(column)
        return found

    def one(self, role: str, *, required: bool = False) -> str:
        chosen = self.picks()[role]
        if len(chosen) > 1 or (required and not chosen):
            raise InputError(f"Choose {'one' if chosen else 'a'} column for “{self.roles[role]}”.")
        return chosen[0] if chosen else ""

    def guess(self, table: Table) -> dict[str, Any]:
        """The fields' first values."""
        return {}

    def more_fields(self, table: Table) -> dict[str, forms.Field]:
        return {}

    def context(self) -> dict[str, Any]:
        if not (table := self.table):
            return {}
        values = self.data if self.sent else self.guess(table)
        form = forms.Form(initial=dict(values.items()) | {"header_rows": self.header_rows})
        form.fields = {
            "header_rows": forms.ChoiceField(choices=HEADER_ROWS, label="Rows of headers"),
            **self.more_fields(table),
        }
        form.fields["header_rows"].widget.attrs["data-resubmit"] = True
        rows, columns = table.rows[:ROWS_SHOWN], []
        for place, column in enumerate(table.columns):
            select = forms.Select({"aria-label": f"What {column} holds"})
            form.fields[f"holds_{place}"] = forms.ChoiceField(
                choices=list(self.roles.items()), required=False, widget=select
            )
            fields = [
                form[name] for name in (f"holds_{place}", f"its_{place}") if name in form.fields
            ]
            columns.append({"name": column, "fields": fields, "cells": [r[column] for r in rows]})
        settings = [field for field in form if not field.name.startswith(("holds_", "its_"))]
        shown = {"name": self.name, "rows": rows, "columns": columns, "settings": settings}
        return shown | {"digest": self._digest()}

    def open(self) -> None:
        with suppress(InputError):  # Then the fault is not one of names.
            table = self._read()
            # Qualtrics adds a row of wordings, and one of ids.
            if "header_rows" not in self.data and _is_qualtrics(table):
                self.header_rows = 3
                table = self._read()
            self.table = table if len(table.columns) <= MAX_COLUMNS else None

    def _read(self) -> Table:
        """What the first row's JSON objects hold is offered as columns too."""
        table = self._read_with(())
        found = (path for column, cell in table.rows[0].items() for path in paths_in(column, cell))
        if paths := list(islice(found, MAX_PATHS)):
            with suppress(InputError):  # A later row may hold no JSON there.
                return self._read_with(paths)
        return table

    def _read_with(self, paths: Sequence[str]) -> Table:
        return read_table(
            self.file(),
            required=(),
            paths=paths,
            header_rows=self.header_rows,
            max_rows=self.max_rows,
        )

    def _digest(self) -> str:
        return hashlib.sha256(
            self.content + repr((self.header_rows, self.roles)).encode()
        ).hexdigest()


class ColumnPicker(Picker):
    """For a file in which each of our columns is one of its own."""

    def __init__(
        self, upload: Upload, data: Any, roles: Mapping[str, str], required: tuple[str, ...]
    ) -> None:
        super().__init__(upload, data, {"": "Something else, to keep", **roles}, ROWS_CHECKED)
        self.wanted = Wanted(required, tuple(filter(None, roles)))

    def guess(self, table: Table) -> dict[str, Any]:
        return {f"holds_{at}": role for at, role in self.wanted.places(table.columns).items()}

    def read(self, read: Callable[[Upload, Columns | None, int], Any]) -> Any:
        """`read` gets the file, the names of its columns, and its number of header rows."""
        with self.offered():
            return read(self.file(), self.named(), self.header_rows if self.sent else 1)

    def named(self) -> Columns | None:
        """The file's name for each of our columns, once the researcher has been asked."""
        if not self.sent:
            return None
        needed = self.wanted.required
        return {role: self.one(role, required=role in needed) for role in self.wanted.optional}


def upload_page(
    request: HttpRequest, title: str, form: forms.Form, submit: str, picker: Picker | None
) -> HttpResponse:
    context = {"form": form, "submit": submit, "picker": picker and picker.context()}
    return admin_page(request, "admin/upload.html", title, **context)


def _is_qualtrics(table: Table) -> bool:
    return any(c.startswith('{"ImportId"') for row in table.rows[1:2] for c in row.values())
