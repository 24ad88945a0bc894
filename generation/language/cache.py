"""Filling the cache so that whatever is in it is complete, however many processes start at once."""

import fcntl
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evalsite.core.errors import InputError
from generation.language.config import cache_folder


@contextmanager
def staging(task: str) -> Iterator[Path]:
    """An empty folder in the cache, held by one process at a time and removed afterwards.

    Another process may have done the task during the wait, so look again once inside.
    """
    cache = cache_folder()
    folder = cache / f"{task}.incomplete"
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with (cache / f"{task}.lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                waiting = f"Waiting for another process, which is downloading or preparing {task}…"
                print(waiting, file=sys.stderr, flush=True)
                fcntl.flock(lock, fcntl.LOCK_EX)
            shutil.rmtree(folder, ignore_errors=True)  # Left by a process that was killed.
            folder.mkdir(mode=0o755)  # NLTK uses no folder that a group can write to.
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    except OSError as error:
        raise InputError(
            f"Could not write language data to {cache}: {error.strerror or error}. "
            "EVALSITE_CACHE names another folder."
        ) from error


def publish(staged: Path, place: Path) -> None:
    """Move a finished file or folder to its place in one step."""
    for parent in reversed(place.relative_to(cache_folder()).parents):
        (cache_folder() / parent).mkdir(mode=0o755, exist_ok=True)
    staged.rename(place)


def write_private(root: Path, name: str, content: bytes) -> None:
    """Write an archive's member under `root` as a plain file that only its owner can change."""
    if ".." in Path(name).parts:
        return
    for parent in reversed(Path(name).parents):
        (root / parent).mkdir(mode=0o755, exist_ok=True)
    (root / name).touch(mode=0o644)
    (root / name).write_bytes(content)
