"""Holding millions of objects in a web process without stopping its other threads.

Python's full collection of garbage stops every thread while it visits each object. For a corpus of
300,000 pairs that is a second, again and again, and it finds nothing to free.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock, Timer

# Until the objects have been freed, or handed on to another thread.
LINGER_SECONDS = 5
_USUAL = gc.get_threshold()

_holders: list[None] = []
_changing = Lock()


@contextmanager
def large() -> Iterator[None]:
    """Put off full collections. Young garbage, as other requests leave it, is still freed."""
    with _changing:
        _holders.append(None)
        gc.set_threshold(*_USUAL[:2], 2**30)
    try:
        yield
    finally:
        timer = Timer(LINGER_SECONDS, _let_go)
        timer.daemon = True
        timer.start()


def _let_go() -> None:
    with _changing:
        _holders.pop()
        if not _holders:
            gc.set_threshold(*_USUAL)
