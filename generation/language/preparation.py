"""Progress of the work that fills the cache."""

from collections.abc import Iterator
from contextlib import contextmanager

from evalsite.core.progress import Advance, notice, progress_bar
from generation.language.config import cache_folder


@contextmanager
def preparing(description: str, total: float | None) -> Iterator[Advance]:
    """A bar and a notice, for work that fills the cache."""
    with (
        progress_bar(description, total) as show,
        notice(cache_folder(), description, total) as post,
    ):

        def advance(amount: float) -> None:
            show(amount)
            post(amount)

        yield advance
