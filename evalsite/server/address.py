"""The address under which people reach this installation.

That is EVALSITE_URL, if it is set. Otherwise each running `serve` announces its addresses in a file
that it keeps locked, and links follow a public one, or else the one that started first. While none
runs, links use the remembered address. A `serve` beside another one, or on an unusual port, does
not change that.
"""

import fcntl
import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings

DEFAULT_PORT = 8000
_LOCAL_SUFFIXES = (".localhost", ".local", ".lan", ".internal", ".home.arpa", ".localdomain")


class Server(NamedTuple):
    """One `serve`: the port of its admin, and the address that it was given with --public."""

    port: int
    public: str = ""

    @property
    def local(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def absolute(path: str) -> str:
    """The link that an annotator is given."""
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    server = running_server() or _remembered()
    return f"{server.public or server.local}{path}"


def admin_url(path: str) -> str:
    """The link that a researcher is given, which `serve --public` keeps on this machine."""
    return f"{settings.PUBLIC_URL or (running_server() or _remembered()).local}{path}"


def running_server() -> Server | None:
    servers = []
    for path in sorted((settings.HOME / "serving").glob("*.json")):
        with suppress(FileNotFoundError), path.open() as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                servers.append(Server(**json.load(file)))
            else:
                path.unlink()  # Its server was killed.
    return min(servers, key=lambda server: not server.public, default=None)


@contextmanager
def announced(server: Server) -> Iterator[None]:
    """Count this server as running until the block ends, or the process does."""
    _remember(server)
    (folder := settings.HOME / "serving").mkdir(exist_ok=True)
    draft = folder / f"{time.time_ns()}.new"
    with draft.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        json.dump(server._asdict(), file)
        file.flush()
        path = draft.rename(draft.with_suffix(".json"))
        try:
            yield
        finally:
            path.unlink(missing_ok=True)


def _remember(server: Server) -> None:
    port = settings.HOME / "port"
    usual = server.port == DEFAULT_PORT and running_server() is None
    if server.public or usual or not port.exists():
        port.write_text(str(server.port))
    if server.public:
        (settings.HOME / "public_url").write_text(server.public)


def _remembered() -> Server:
    def read(name: str) -> str:
        path = settings.HOME / name
        return path.read_text() if path.exists() else ""

    return Server(int(read("port") or DEFAULT_PORT), read("public_url"))


def is_public(url: str) -> bool:
    """Whether the host could be reached from the internet, judging by its name alone."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        return ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith(_LOCAL_SUFFIXES)


def is_loopback(url: str) -> bool:
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return f".{host}".endswith(".localhost")


def is_origin(url: str) -> bool:
    """Whether this is a scheme, a host and perhaps a port, and nothing else."""
    return bool(re.fullmatch(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?", url, re.I))
