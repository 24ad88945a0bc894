"""Systems whose names differ so little that they may be one."""

import unicodedata
from collections.abc import Iterable, Iterator


def namesakes(systems: Iterable[str]) -> Iterator[str]:
    """A warning for each name that equals another but for case, width or a final full stop."""
    first: dict[str, str] = {}
    for system in sorted(systems):
        plain = unicodedata.normalize("NFKC", system).casefold().strip(". ")
        if first.setdefault(plain, system) != system:
            yield f"“{first[plain]}” and “{system}” count as two systems. Are they one?"
