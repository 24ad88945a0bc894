"""The language data as conda-forge packages it, for networks that reach only package mirrors."""

import asyncio
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

from rattler import Client, Gateway, RepoDataRecord
from rattler.package_streaming import PackageArchive, download_to_writer

from generation.language import pieces
from generation.language.cache import write_private
from generation.language.preparation import preparing

CHANNEL = "conda-forge"


class DownloadError(Exception):
    """One source failed; the next may not."""


@dataclass(frozen=True)
class Package:
    """A conda package, and the folder inside it of each piece that it holds."""

    name: str
    version: str
    subdir: str
    folders: dict[str, str]
    unpacked_bytes: float

    def fetch(self, names: list[str], work: Path) -> None:
        wanted = {self.folders[name]: pieces.PIECES[name] for name in names}
        try:
            asyncio.run(self._fetch(wanted, work))
        except Exception as error:  # rattler's errors share no narrower class.
            raise DownloadError(f"{self.name} from {CHANNEL} failed: {error}") from error

    async def _fetch(self, wanted: dict[str, str], work: Path) -> None:
        client = Client.default_client()
        gateway = Gateway(cache_dir=work / "index", client=client)
        spec = f"{self.name} =={self.version}"
        found = await gateway.query([CHANNEL], [self.subdir], [spec], recursive=False)  # type: ignore[list-item]
        records = [record for records in found for record in records]
        if not records:
            raise DownloadError(f"the channel has no version {self.version}.")
        archive = await _download(client, max(records), work)
        with preparing(f"Unpacking {self.name} (once)", self.unpacked_bytes) as advance:
            await _unpack(archive, wanted, work, advance)
        archive.unlink()


async def _download(client: Client, record: RepoDataRecord, work: Path) -> Path:
    path, digest = work / Path(record.file_name).name, hashlib.sha256()
    title = f"Downloading {record.name.normalized}, {(record.size or 0) / 1e6:.0f} MB (once)"
    with path.open("wb") as file, preparing(title, record.size) as advance:

        def write(chunk: bytes) -> None:
            digest.update(chunk)
            advance(file.write(chunk))

        await download_to_writer(client, record.url, SimpleNamespace(write=write))
    if digest.digest() != record.sha256:
        raise DownloadError("the file does not match its checksum.")
    return path


async def _unpack(
    archive: Path, wanted: dict[str, str], work: Path, advance: Callable[[float], None]
) -> None:
    """Stream out the wanted folders only: all of nltk_data is 3.6 GB."""
    async for entry in (await PackageArchive.from_path(archive)).stream():
        for inside, place in wanted.items():
            if entry.is_file and entry.name.startswith(f"{inside}/"):
                write_private(work, place + entry.name.removeprefix(inside), await entry.read())
        advance(entry.size)


_MODEL = pieces.PARSER
PACKAGES = PARSER, CORPORA = (
    Package(
        f"spacy-model-{_MODEL}",
        "3.8.0",
        "noarch",
        {_MODEL: f"site-packages/{_MODEL}/{_MODEL}-3.8.0"},
        unpacked_bytes=15e6,
    ),
    # Built for linux-64, but only data, so it serves every platform.
    Package(
        "nltk_data",
        "2022.05.27",
        "linux-64",
        {name: f"lib/{place}" for name, place in pieces.CORPORA.items()},
        unpacked_bytes=3.6e9,
    ),
)
