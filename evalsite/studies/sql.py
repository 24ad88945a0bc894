"""Plain SQL for the few statements that every judgment needs, or has to wait for.

The ORM takes ten times as long to build one as the database takes to run it, and does so while
everybody else waits for the lock. Anywhere else, use the ORM.
"""

from collections.abc import Callable, Collection
from functools import cache
from itertools import islice, repeat
from typing import Any, TypeVar

from django.db import connection, connections
from django.db.models import Model

M = TypeVar("M", bound=Model)
Cells = tuple[Any, ...]


def run(statement: str, *values: object) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)  # type: ignore[arg-type]
        return cursor.fetchall() if cursor.description else []


def select(models: tuple[type[Model], ...], rest: str, *values: object) -> list[Cells]:
    """The cells of each model in the first row, for `instance`."""
    rows = run(f"SELECT {', '.join(map(_columns, models))} FROM {rest}", *values)
    cells = iter(rows[0]) if rows else repeat(None)
    return [tuple(islice(cells, len(model._meta.concrete_fields))) for model in models]


def instance(model: type[M], cells: Cells) -> M | None:
    if cells[0] is None:
        return None
    database, fields = connections["default"], list(cells)
    for place, column, convert in _converters(model):
        fields[place] = convert(fields[place], column, database)
    return model.from_db("default", None, fields)  # type: ignore[arg-type]


def insert(row: Model) -> None:
    cells = _cells(row, adding=True)
    names, marks = ", ".join(cells), ", ".join(["%s"] * len(cells))
    run(f"INSERT INTO {row._meta.db_table} ({names}) VALUES ({marks})", *cells.values())


def update(row: Model, *, but: Collection[str] = ()) -> None:
    """`but` names fields that never change. Setting one would still rewrite its indexes."""
    cells = _cells(row, adding=False, but=but)
    changes = ", ".join(f"{name} = %s" for name in cells)
    run(f"UPDATE {row._meta.db_table} SET {changes} WHERE id = %s", *cells.values(), row.pk)


def _cells(row: Model, *, adding: bool, but: Collection[str] = ()) -> dict[str, Any]:
    database = connections["default"]
    return {
        f'"{field.column}"': field.get_db_prep_save(field.pre_save(row, adding), database)
        for field in row._meta.concrete_fields
        if not field.primary_key and field.name not in but
    }


@cache
def _columns(model: type[Model]) -> str:
    return ", ".join(f'{model._meta.db_table}."{f.column}"' for f in model._meta.concrete_fields)


@cache
def _converters(model: type[Model]) -> list[tuple[int, Any, Callable[..., Any]]]:
    columns = [field.get_col(model._meta.db_table) for field in model._meta.concrete_fields]
    return [
        (place, column, convert)
        for place, column in enumerate(columns)
        for convert in connection.ops.get_db_converters(column)
        + column.get_db_converters(connection)
    ]
