"""Model rows by plain SQL, for the statements that every judgment or every new item needs.

The ORM takes ten times as long to build one as the database takes to run it, and does so while
everybody else waits for the lock. Anywhere else, use the ORM.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain, islice, repeat
from operator import attrgetter
from typing import Any, Generic, TypeVar

from django.db import connections, models
from django.db.models.base import ModelState

M = TypeVar("M", bound=models.Model)
Cells = tuple[Any, ...]

# Database drivers take the values of every other field as they are.
_ADAPTED = (models.JSONField, models.DateTimeField, models.DurationField)
_to_json = json.JSONEncoder(check_circular=False).encode
_EMPTY: dict[type, str] = {dict: "{}", list: "[]"}


def run(statement: str, *values: object) -> list[Cells]:
    with connections["default"].cursor() as cursor:
        cursor.execute(statement, values)  # type: ignore[arg-type]
        return cursor.fetchall() if statement.startswith("SELECT") else []


def build(model: type[M], values: Mapping[str, Any], **related: models.Model | None) -> M:
    """A stored row with these attributes, as unpickling makes one. Other fields are deferred."""
    row = model.__new__(model)
    row.__dict__.update(values, _state=ModelState())
    row._state.adding, row._state.db, row._state.fields_cache = False, "default", related
    return row


def unsaved(model: type[M], values: Mapping[str, Any], **related: models.Model | None) -> M:
    """As `model(**values, **related)`, where the related rows are not stored yet either."""
    constants, factories = _defaults(model)
    row, state = model.__new__(model), ModelState()
    row.__dict__ = attributes = {**constants, **values, "_state": state}
    state.fields_cache = related
    for name, make in factories:
        if name not in values:
            attributes[name] = make()
    return row


@cache
def _defaults(model: type[M]) -> tuple[dict[str, Any], list[tuple[str, Callable[[], Any]]]]:
    fields = model._meta.concrete_fields
    factories = [(f.attname, f.default) for f in fields if f.has_default() and callable(f.default)]
    return {field.attname: field.get_default() for field in fields}, factories


class Columns(Generic[M]):
    """A model's columns, except those named in `but`."""

    def __init__(self, model: type[M], *, but: set[str] | None = None) -> None:
        self._model, self._table = model, model._meta.db_table
        self._fields = [f for f in model._meta.concrete_fields if f.name not in (but or ())]
        self._names = [field.attname for field in self._fields]
        self._adapted = [(n, f) for n, f in enumerate(self._fields) if isinstance(f, _ADAPTED)]
        quoted = [f'"{field.column}"' for field in self._fields]
        self.selected = ", ".join(f"{self._table}.{name}" for name in quoted)
        changes = [f"{name} = %s" for name in quoted]
        self._insert = f"INSERT INTO {self._table} ({', '.join(quoted)}) VALUES "
        self._update = f"UPDATE {self._table} SET {', '.join(changes)} WHERE id = %s"

    def __len__(self) -> int:
        return len(self._fields)

    def instance(self, cells: Cells, **related: models.Model | None) -> M:
        database, values = connections["default"], dict(zip(self._names, cells, strict=True))
        for name, column, convert in _converters(self):
            values[name] = convert(values[name], column, database)
        return build(self._model, values, **related)

    def insert(self, rows: Sequence[M]) -> None:
        """The rows do not learn their keys."""
        marks = f"({', '.join(['%s'] * len(self))})"
        size = connections["default"].ops.bulk_batch_size(self._fields, rows)
        for some in (rows[first : first + size] for first in range(0, len(rows), size)):
            run(self._insert + ", ".join([marks] * len(some)), *self._cells(some, adding=True))

    def update(self, row: M) -> None:
        run(self._update, *self._cells([row], adding=False), row.pk)

    def _cells(self, rows: Sequence[M], *, adding: bool) -> Iterable[Any]:
        """Those of the first row, then those of the second, and so on."""
        database = connections["default"]
        columns: list[Iterable[Any]] = [map(attrgetter(name), rows) for name in self._names]
        for place, field in self._adapted:
            if isinstance(field, models.JSONField):
                columns[place] = map(_as_json, columns[place])
            else:
                values = (field.pre_save(row, adding) for row in rows)
                columns[place] = [field.get_db_prep_save(value, database) for value in values]
        return chain.from_iterable(zip(*columns, strict=True))


def _as_json(value: Any) -> str | None:
    if not value and type(value) in _EMPTY:  # Most are, and the encoder is slow to start.
        return _EMPTY[type(value)]
    return None if value is None else _to_json(value)


def select(parts: tuple[Columns[Any], ...], rest: str, *values: object) -> list[Cells]:
    """The cells of each part in the first row. They are all None if there is no row."""
    rows = run(f"SELECT {', '.join(part.selected for part in parts)} FROM {rest}", *values)
    cells = iter(rows[0]) if rows else repeat(None)
    return [tuple(islice(cells, len(part))) for part in parts]


@cache
def _converters(columns: Columns[Any]) -> list[tuple[str, Any, Callable[..., Any]]]:
    database = connections["default"]
    found = [field.get_col(columns._table) for _, field in columns._adapted]
    return [
        (column.target.attname, column, convert)
        for column in found
        for convert in database.ops.get_db_converters(column) + column.get_db_converters(database)
    ]
