"""What a deletion in the admin takes with it, and what forbids it, in numbers."""

from collections.abc import Iterator
from typing import Any

from django.db.models import CASCADE, PROTECT, Model, QuerySet

from evalsite.core.models import relations


def dependents(rows: QuerySet[Any]) -> dict[type[Model], int]:
    """The parts that go with these rows."""
    return _counted(_parts(rows))


def protectors(rows: QuerySet[Any]) -> dict[type[Model], int]:
    """What protects a part, as a judgment does its item, also protects the whole itself."""
    return _counted(_pointing(rows, PROTECT))


def _parts(rows: QuerySet[Any]) -> Iterator[QuerySet[Any]]:
    direct = list(_pointing(rows, CASCADE))
    yield from direct
    for part in direct:
        yield from _parts(part)


def _pointing(rows: QuerySet[Any], on_delete: Any) -> Iterator[QuerySet[Any]]:
    for model, key in relations(rows.model, on_delete):
        yield model._default_manager.filter(**{f"{key}__in": rows.values("pk")})


def _counted(found: Iterator[QuerySet[Any]]) -> dict[type[Model], int]:
    """Each model once, by the first way to it."""
    first: dict[type[Model], QuerySet[Any]] = {}
    for rows in found:
        first.setdefault(rows.model, rows)
    return {model: count for model, rows in first.items() if (count := rows.count())}
