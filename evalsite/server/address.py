"""The address under which people reach this installation."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings

DEFAULT_PORT = 8000
_LOCAL_SUFFIXES = (".localhost", ".local", ".lan", ".internal", ".home.arpa", ".localdomain")


def absolute(path: str) -> str:
    """With no EVALSITE_URL, this is where `serve` last listened."""
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    noted = settings.HOME / "port"
    return f"http://127.0.0.1:{noted.read_text() if noted.exists() else DEFAULT_PORT}{path}"


def note_port(port: int) -> None:
    (settings.HOME / "port").write_text(str(port))


def is_public(url: str) -> bool:
    """Whether the host could be reached from the internet, judging by its name alone."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        return ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith(_LOCAL_SUFFIXES)
