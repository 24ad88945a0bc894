"""Fetching the language data: from its makers, or else the same files from conda-forge."""

import shutil
import subprocess
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from tempfile import mkdtemp

from evalsite.core.errors import InputError
from generation.language import conda, config, pieces
from generation.language.cache import publish, staging, write_private
from generation.language.preparation import preparing

# Neither maker's downloader gives up by itself on a network that drops packets.
MAKER_SECONDS = 300

_NLTK_DOWNLOAD = (
    "import nltk, socket, sys; socket.setdefaulttimeout(30); "
    "nltk.download(sys.argv[2:], sys.argv[1], quiet=True, raise_on_error=True)"
)


Fetch = Callable[[list[str], Path], None]


def parser() -> None:
    _download("parser", [pieces.PARSER], _from_spacy, conda.PARSER.fetch)


def corpora() -> None:
    _download("corpora", list(pieces.CORPORA), _from_nltk, conda.CORPORA.fetch)


def _download(task: str, names: list[str], maker: Fetch, mirror: Fetch) -> None:
    failures: list[str] = []
    with staging(task) as folder:
        for fetch in [mirror] if config.data_source() == "conda-forge" else [maker, mirror]:
            if not (missing := pieces.missing(names)):
                return
            if failures:
                print(f"{failures[-1]} Trying conda-forge instead.", file=sys.stderr)
            work = Path(mkdtemp(dir=folder))
            try:
                fetch(missing, work)
            except conda.DownloadError as error:
                failures.append(str(error))
                continue
            for name in missing:
                if (work / pieces.PIECES[name]).is_dir():
                    publish(work / pieces.PIECES[name], pieces.place(name))
    if missing := pieces.missing(names):
        raise InputError(
            f"Could not download {', '.join(missing)}. Check the network and run the "
            f"command again, or copy another machine's cache to {config.cache_folder()}. "
            + " ".join(failures)
        )


def _from_spacy(names: list[str], work: Path) -> None:
    (name,) = names
    site = work / "site"
    _run("spaCy", ["-m", "spacy", "download", name, "--no-deps", "--target", str(site)])
    for model in (site / name).glob(f"{name}-*"):
        shutil.move(model, work / pieces.PIECES[name])


def _from_nltk(names: list[str], work: Path) -> None:
    zips = work / "zips"
    _run("NLTK", ["-c", _NLTK_DOWNLOAD, str(zips), *names])
    # NLTK unpacks only some packages, and keeps the zip of each.
    for path in zips.glob("*/*.zip"):
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                if not member.is_dir():
                    name = f"nltk_data/{path.parent.name}/{member.filename}"
                    write_private(work, name, archive.read(member))


def _run(maker: str, arguments: list[str]) -> None:
    """Run a maker's downloader in its own process: they print to standard output, and exit."""
    with preparing(f"Downloading {maker}'s data (once)", None):
        try:
            subprocess.run(
                [sys.executable, *arguments],
                capture_output=True,
                check=True,
                timeout=MAKER_SECONDS,
                umask=0o022,
            )
        except subprocess.TimeoutExpired as error:
            raise conda.DownloadError(f"{maker}'s own downloader took too long.") from error
        except subprocess.CalledProcessError as error:
            reason = error.stderr.decode(errors="replace").strip().rpartition("\n")[2].rstrip(".")
            raise conda.DownloadError(f"{maker}'s own downloader failed: {reason}.") from error
