"""The address under which people reach this installation."""

from django.conf import settings

DEFAULT_PORT = 8000


def absolute(path: str) -> str:
    """With no EVALSITE_URL, this is where `serve` last listened."""
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    noted = settings.HOME / "port"
    return f"http://127.0.0.1:{noted.read_text() if noted.exists() else DEFAULT_PORT}{path}"


def note_port(port: int) -> None:
    (settings.HOME / "port").write_text(str(port))
