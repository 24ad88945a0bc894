"""The names that researchers give to corpora, systems, batches and projects."""

from evalsite.core.errors import InputError

NAME_LENGTH = 100


def clean_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= NAME_LENGTH:
        raise InputError(f"A name needs 1 to {NAME_LENGTH} characters.")
    return name
