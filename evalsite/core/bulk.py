"""Storing and deleting much without keeping annotators waiting for SQLite's one write lock.

What is large is hidden while it is written, in slices, and one short transaction publishes it.
Deleting only hides it again. Garbage collection removes what is hidden, also after a crash.
"""

import fcntl
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from copy import copy
from datetime import timedelta
from itertools import islice
from typing import Any, TypeVar

from django.apps import apps
from django.conf import settings
from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import CASCADE, Model, QuerySet
from django.db.models.functions import Now

from evalsite.core.errors import InputError
from evalsite.core.models import Staged, current_project, relations

T = TypeVar("T")
S = TypeVar("S", bound=Staged)

SLICE_SECONDS = 0.05
FEWEST, MOST = 20, 2000
# The timeout of a write. Hidden rows are kept twice as long, so that garbage collection never
# removes one that could still be published.
LONGEST = timedelta(hours=1)


class Observer:
    """It is told how the writes of the current thread advance, and may raise to stop them."""

    def expect(self, rows: int) -> None:
        pass

    def advance(self, rows: int) -> None:
        pass

    def conclude(self) -> None:
        """Runs in the transaction that publishes the rows."""


_NOBODY = Observer()
observer: ContextVar[Observer] = ContextVar("observer", default=_NOBODY)


@contextmanager
def write_lock() -> Iterator[None]:
    """Queue for SQLite's write lock. SQLite itself polls, and sleeps while the lock is free."""
    folder = os.open(settings.HOME, os.O_RDONLY)  # No new file, which a full disk would refuse.
    try:
        if needs_write_lock():
            fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


def check_free(model: type[Any], name: str) -> None:
    if model.objects.filter(project=current_project(), name=name).exists():
        raise InputError(model.TAKEN.format(name))


@contextmanager
def staged(
    rows: Sequence[Staged], *, parts: int, on_publish: Callable[[], object] | None = None
) -> Iterator[None]:
    """Add these rows, hidden until the block has written their `parts`. `on_publish` runs first in
    the transaction that publishes them."""
    shown = []
    for row in rows:
        if "project_id" in row.HIDDEN:
            row.project_id = row.project_id or current_project()  # type: ignore[attr-defined]
        shown.append({field: getattr(row, field) for field in row.HIDDEN} | {"kept_until": None})
    with _hidden(rows, parts):
        yield
        _publish(rows, shown, on_publish)


@contextmanager
def extended(row: S, *, parts: int, on_publish: Callable[[S], object]) -> Iterator[S]:
    """For more `parts` of a row that shows. The block writes them under a hidden twin of it, and
    `on_publish` gets the twin in one short transaction, in which it must call `move_parts`."""
    twin = copy(row)
    twin.pk, twin._state.adding = None, True
    with _hidden([twin], parts):
        yield twin
        _publish([twin], [{"kept_until": Now()}], lambda: on_publish(twin))


def move_parts(twin: S, row: S) -> None:
    for part, key in relations(type(row), CASCADE):
        part._base_manager.filter(**{key: twin}).update(**{key: row})


def write(
    model: type[Model], rows: Iterable[Model], insert: Callable[[list[Any]], object] | None = None
) -> None:
    """`insert` stores one slice, in place of `bulk_create`."""

    def store(some: list[Model]) -> None:
        observer.get().advance(len(some))
        (insert or model._base_manager.bulk_create)(some)

    _in_slices(rows, store)


@transaction.atomic
def discard(rows: QuerySet[Any]) -> None:
    """Delete `Staged` rows, as far as anybody can see. It does not look for what protects them."""
    keys = list(rows.values_list("pk", flat=True))
    for part, key in relations(rows.model, CASCADE):
        if issubclass(part, Staged):
            discard(part._base_manager.filter(**{f"{key}__in": keys}))
    rows.model._base_manager.filter(pk__in=keys).update(**rows.model.HIDDEN, kept_until=Now())


def collect_garbage(seconds: float) -> None:
    """Really delete what was discarded or left unfinished, for about so long."""
    deadline = time.monotonic() + seconds
    for model in (model for model in apps.get_models() if issubclass(model, Staged)):
        if (expired := model.expired()).exists():
            discard(expired)
        for row in model._base_manager.filter(kept_until__lte=Now()).only("pk"):
            parts = (m._base_manager.filter(**{key: row}) for m, key in relations(model, CASCADE))
            for rows in (*parts, _stored(row)):
                _delete(rows, deadline)
                if time.monotonic() > deadline:
                    return


def _delete(rows: QuerySet[Any], deadline: float) -> None:
    keys = list(rows.order_by().values_list("pk", flat=True))
    in_time = (key for key in keys if time.monotonic() <= deadline)
    _in_slices(in_time, lambda some: rows.model._base_manager.filter(pk__in=some).delete())


@contextmanager
def _hidden(rows: Sequence[Staged], parts: int) -> Iterator[None]:
    observer.get().expect(parts)
    try:
        for row in rows:
            _set(row, row.HIDDEN | {"kept_until": Now() + 2 * LONGEST})
            with write_lock():
                type(row)._base_manager.bulk_create([row])
        yield
    except BaseException:
        with suppress(DatabaseError):  # Then they are collected when `kept_until` passes.
            for row in rows:
                _stored(row).exclude(kept_until=None).update(kept_until=Now())
        raise


def _publish(
    rows: Sequence[Staged], shown: list[dict[str, Any]], on_publish: Callable[[], object] | None
) -> None:
    try:
        with write_lock(), transaction.atomic():
            if on_publish:
                on_publish()
            for row, values in zip(rows, shown, strict=True):
                if not _stored(row).filter(kept_until__gt=Now() + LONGEST).update(**values):
                    raise InputError(f"“{row}” was deleted meanwhile, or took over an hour.")
                _set(row, values)
            observer.get().conclude()
    except IntegrityError as error:
        raise InputError(rows[0].TAKEN.format(rows[0])) from error


def _set(row: Staged, values: dict[str, Any]) -> None:
    for field, value in values.items():
        setattr(row, field, value)


def _stored(row: Staged) -> QuerySet[Any]:
    return type(row)._base_manager.filter(pk=row.pk)


def _in_slices(rows: Iterable[T], do: Callable[[list[T]], object]) -> None:
    """A transaction for each slice, whose size follows from how long the last one took."""
    left, size, took = iter(rows), FEWEST, 0.0
    while some := list(islice(left, size)):
        if needs_write_lock():  # Those who do not queue, but poll, need to find the lock free.
            time.sleep(took / 2)
        with write_lock(), transaction.atomic():
            started = time.monotonic()
            do(some)
            took = time.monotonic() - started
        size = max(FEWEST, min(MOST, 2 * size, int(size * SLICE_SECONDS / took)))


def needs_write_lock() -> bool:
    return connection.vendor == "sqlite" and not connection.in_atomic_block
