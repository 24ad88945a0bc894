"""The project that the current request, command or job runs in."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

NO_PROJECT = 0


_current: ContextVar[int | None] = ContextVar("project", default=None)


@contextmanager
def within(project: int | None) -> Iterator[None]:
    """None lifts the scope, and NO_PROJECT hides everything. A new thread starts with no scope."""
    token = _current.set(project)
    try:
        yield
    finally:
        _current.reset(token)


def active_project() -> int | None:
    return _current.get()
