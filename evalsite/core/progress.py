"""Progress of long work: a bar on standard error, and a notice that the front page can show."""

import fcntl
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from operator import length_hint
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, TypeVar

T = TypeVar("T")
Advance = Callable[[float], None]

SECONDS_BETWEEN_LINES = 10


class _Lines:
    """Progress for a log or a pipe, in which a bar cannot be redrawn."""

    def __init__(self, description: str, total: float | None) -> None:
        self.description, self.total, self.done = description, total, 0.0
        self.printed_at = time.monotonic()

    def advance(self, amount: float) -> None:
        self.done += amount
        if amount and time.monotonic() - self.printed_at >= SECONDS_BETWEEN_LINES:
            share = f"{min(self.done / self.total, 1):.0%}" if self.total else f"{self.done:,.0f}"
            print(f"{self.description}: {share} done", file=sys.stderr, flush=True)
            self.printed_at = time.monotonic()


@contextmanager
def progress_bar(
    description: str, total: float | None, *, fleeting: bool = False
) -> Iterator[Advance]:
    """Show a bar, and give the function that advances it. A fleeting one vanishes at the end."""
    if not sys.stderr.isatty():
        if not fleeting:
            print(f"{description}…", file=sys.stderr, flush=True)
        yield _Lines(description, total).advance
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    # Rich prints above the bar what goes to the terminal, and must leave a pipe alone.
    console, shared = Console(stderr=True), sys.stdout.isatty()
    with Progress(console=console, transient=fleeting, redirect_stdout=shared) as bar:
        task = bar.add_task(escape(description), total=total)
        yield partial(bar.advance, task)
        if total is None:
            bar.update(task, total=1, completed=1)


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    with progress_bar(description, total or length_hint(items) or None, fleeting=True) as advance:
        for item in items:
            yield item
            advance(1)


@contextmanager
def notice(folder: Path, description: str, total: float | None = None) -> Iterator[Advance]:
    """Keep a file that says how far the work is. It is locked, so a killed process's is ignored."""
    with NamedTemporaryFile("w", dir=folder, suffix=".notice", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        done, posted = 0.0, -1

        def advance(amount: float) -> None:
            nonlocal done, posted
            done += amount
            if (percent := min(int(100 * done / total), 100) if total else 0) > posted:
                file.seek(0)
                json.dump({"description": description, "percent": percent if total else None}, file)
                file.flush()
                posted = percent

        advance(0)
        yield advance


def notices(*folders: Path) -> list[dict[str, Any]]:
    """The `description` and `percent` of all the work that is under way."""
    found = []
    for path in (path for folder in folders for path in sorted(folder.glob("*.notice"))):
        # It may have ended, or only just begun, since the folder was listed.
        with suppress(OSError, ValueError), path.open(encoding="utf-8") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                found.append(json.load(file))
    return found
