"""The files of an installation that only their owner may read."""

import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def secret_key(home: Path, *, create: bool) -> str:
    """This installation's key, made on first use and readable by its owner alone."""
    path = home / "secret_key"
    if not path.exists():
        if not create:
            return ""  # Django refuses to sign anything with this.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)  # Of processes that start together, one wins.
    return path.read_text()


def keep_private(path: Path) -> None:
    """Take every right of other users away from a file or folder, if it exists and is ours."""
    with suppress(OSError):
        if (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)


def private_database(path: Path, *, create: bool) -> None:
    """SQLite would create the file for everybody to read. Its journals copy the file's mode."""
    if create:
        with suppress(OSError):  # SQLite reports a path that cannot be used.
            # Only if it is new: closing an existing file would drop this process's locks on it.
            path.touch(mode=0o600, exist_ok=False)
    for suffix in ("", "-wal", "-shm"):
        keep_private(path.with_name(path.name + suffix))
