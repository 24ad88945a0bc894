"""The downloader, against a conda channel and makers' downloaders that the tests set up."""

import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from evalsite.core.errors import InputError
from generation.language import conda, data, download, pieces, resources

MODEL = "en_core_web_sm"


def publish_package(channel, package, spoil=False):
    names = [f"{inside}/deep/file.txt" for inside in package.folders.values()]
    path = channel / package.subdir / f"{package.name}-{package.version}-0.tar.bz2"
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:bz2") as archive:
        for name in [*names, "lib/nltk_data/corpora/unwanted/file.txt"]:
            member = tarfile.TarInfo(name)
            member.size, member.mode = 5, 0o666
            archive.addfile(member, io.BytesIO(b"conda"))
    digest = hashlib.sha256(path.read_bytes() + (b"!" if spoil else b"")).hexdigest()
    record = {"name": package.name, "version": package.version, "build": "0", "build_number": 0}
    record |= {"subdir": package.subdir, "depends": [], "sha256": digest}
    (path.parent / "repodata.json").write_text(json.dumps({"packages": {path.name: record}}))


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture
def channel(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/channel"
        server.shutdown()


@pytest.fixture
def cache(tmp_path, channel, monkeypatch):
    for package in conda.PACKAGES:
        publish_package(tmp_path / "channel", package)
    monkeypatch.setattr(conda, "CHANNEL", channel)
    monkeypatch.setenv("EVALSITE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("EVALSITE_DATA_SOURCE", "conda-forge")
    monkeypatch.delenv("EVALSITE_SPACY_MODEL", raising=False)
    return tmp_path / "cache"


def fetch_all():
    return [resources.folder(name) for name in pieces.PIECES]


def contents():
    return {(pieces.place(name) / "deep/file.txt").read_text() for name in pieces.PIECES}


def test_only_what_is_needed_is_unpacked_as_private_files(cache, capsys):
    umask = os.umask(0o002)
    try:
        fetch_all()
    finally:
        os.umask(umask)
    assert contents() == {"conda"}
    assert not list(cache.rglob("unwanted")) + list(cache.glob("*.incomplete"))
    assert not any(path.stat().st_mode & 0o022 for path in (cache / "nltk_data").rglob("*"))
    printed = capsys.readouterr()
    assert printed.out == "" and "Downloading nltk_data" in printed.err


def test_a_damaged_download_leaves_nothing_and_the_next_run_completes_it(cache):
    publish_package(cache.parent / "channel", conda.PACKAGES[1], spoil=True)
    with pytest.raises(InputError, match=r"Could not download wordnet.*checksum"):
        fetch_all()
    assert not (cache / "nltk_data").exists()

    publish_package(cache.parent / "channel", conda.PACKAGES[1])
    (cache / "corpora.incomplete/1/nltk_data/corpora/abc").mkdir(parents=True)  # As after a kill.
    fetch_all()
    assert contents() == {"conda"}


def test_two_at_once_download_once(cache, monkeypatch):
    downloads, real = [], conda.download_to_writer
    monkeypatch.setattr(conda, "download_to_writer", lambda *a: downloads.append(a) or real(*a))
    with ThreadPoolExecutor() as pool:
        assert all(path.is_dir() for path in pool.map(resources.folder, ["abc", "wordnet"]))
    assert len(downloads) == 1


def makers(command, **options):
    """Leaves files where `spacy download --target` and `nltk.download` do."""
    if "spacy" in command:
        model = Path(command[-1], MODEL, f"{MODEL}-3.8.0", "deep")
        model.mkdir(parents=True)
        (model / "file.txt").write_text("maker")
        return
    for name in command[4:]:
        path = Path(command[3], pieces.PIECES[name].removeprefix("nltk_data/") + ".zip")
        path.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(f"{name}/deep/file.txt", "maker")


def unreachable_makers(command, **options):
    raise subprocess.CalledProcessError(1, command, stderr=b"Traceback\nOSError: no route\n")


@pytest.mark.parametrize(("run", "source"), [(makers, "maker"), (unreachable_makers, "conda")])
def test_the_makers_come_first_and_conda_forge_second(cache, monkeypatch, run, source):
    monkeypatch.delenv("EVALSITE_DATA_SOURCE")
    monkeypatch.setattr(download.subprocess, "run", run)
    fetch_all()
    assert contents() == {source}


def test_an_unknown_source_is_refused(cache, monkeypatch):
    monkeypatch.setenv("EVALSITE_DATA_SOURCE", "ftp")
    with pytest.raises(InputError, match="auto or conda-forge"):
        fetch_all()


def test_finding_the_data_present_imports_nothing_heavy():
    data.ensure_all()
    script = (
        "import sys; from generation.language import data; data.ensure_all(); "
        "print(*{'spacy', 'nltk', 'numpy', 'kenlm', 'rattler'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_the_parser_comes_without_the_corpora(cache):
    assert resources.spacy_model().is_dir()
    assert pieces.missing(pieces.PIECES) == list(pieces.CORPORA)


def test_the_reason_why_a_maker_failed_is_shown(cache, monkeypatch, capsys):
    monkeypatch.delenv("EVALSITE_DATA_SOURCE")
    monkeypatch.setattr(download.subprocess, "run", unreachable_makers)
    resources.folder("abc")
    assert "NLTK's own downloader failed: OSError: no route. Trying" in capsys.readouterr().err


def test_the_real_nltk_downloader_accepts_the_cache_under_a_group_umask(cache, monkeypatch):
    served = cache.parent / "nltk"
    served.mkdir()
    with zipfile.ZipFile(served / "abc.zip", "w") as archive:
        archive.writestr("abc/deep/file.txt", "maker")
    content = (served / "abc.zip").read_bytes()
    (served / "index.xml").write_text(
        f'<nltk_data><packages><package id="abc" subdir="corpora" url="{served.as_uri()}/abc.zip" '
        f'size="{len(content)}" unzipped_size="5" unzip="1" '
        f'checksum="{hashlib.md5(content).hexdigest()}" '
        f'sha256_checksum="{hashlib.sha256(content).hexdigest()}"/></packages></nltk_data>'
    )
    redirect = (
        f"import nltk; nltk.data.path.append({str(served)!r}); "
        f"nltk.downloader._downloader._url = '{served.as_uri()}/index.xml'; "
    )
    monkeypatch.setattr(download, "_NLTK_DOWNLOAD", redirect + download._NLTK_DOWNLOAD)
    monkeypatch.setattr(pieces, "CORPORA", {"abc": pieces.CORPORA["abc"]})
    monkeypatch.delenv("EVALSITE_DATA_SOURCE")
    umask = os.umask(0o002)
    try:
        assert (resources.folder("abc") / "deep/file.txt").read_text() == "maker"
    finally:
        os.umask(umask)
