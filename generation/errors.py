"""The error that a plug-in system raises to fail one source with a message."""

from evalsite.core.errors import InputError

__all__ = ["InputError"]
