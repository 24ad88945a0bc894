"""Submits that wait for SQLite's write lock at the same time share one commit.

A commit waits for the disk about as long as a submit takes to work out, and holds the lock
meanwhile. So the thread whose turn it is does the work of all that wait in its process.
"""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from threading import Lock
from typing import Any, TypeVar

from django.db import transaction

from evalsite.core.bulk import needs_write_lock, write_lock

T = TypeVar("T")

_waiting: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
_leading = Lock()


def committed(work: Callable[[], T]) -> T:
    """The result of `work`, once that is on the disk. It must be atomic; any thread may do it."""
    if not needs_write_lock():
        return work()
    own = Future[T]()
    _waiting.append((work, own))
    with _leading:
        if not own.done():
            with write_lock():
                _commit([_waiting.popleft() for _ in range(len(_waiting))])
    return own.result()


def _commit(group: list[tuple[Callable[[], Any], Future[Any]]]) -> None:
    outcomes: list[tuple[Callable[[Any], None], Any]] = []
    try:
        with transaction.atomic():
            for work, future in group:
                try:
                    outcomes.append((future.set_result, work()))
                except Exception as error:
                    if transaction.get_rollback():  # A full disk can undo the others' work too.
                        raise
                    outcomes.append((future.set_exception, error))
    except Exception as error:
        outcomes = [(future.set_exception, error) for _, future in group]
    for deliver, outcome in outcomes:
        deliver(outcome)
