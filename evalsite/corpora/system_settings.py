"""The settings behind a system's outputs, in words."""

from collections.abc import Mapping
from typing import Any


def describe_settings(settings: Mapping[str, Any], name: str) -> str:
    """All but a prompt's text, and what the outputs' name says."""
    return ", ".join(
        f"{key.replace('_', ' ')} {'not set' if value is None else value}"
        for key, value in sorted(settings.items(), key=lambda pair: pair[0] not in _FIRST)
        if key not in ("prompt", "nothing") and (key, value) != ("system", name)
    )


_FIRST = ("system", "model")
