"""Keeping text from running as a formula in a spreadsheet, in a way that can be undone."""

import re
from collections.abc import Iterable

_RISKY = re.compile(r"['\s]*[=+\-@]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?([eE][+-]?\d+)?")
# Columns by which to know the tables that Evalsite both writes and reads.
_EXPORTS = (
    {"id", "system", "premise", "output", "note"},
    {"id", "system", "premise", "item"},
    {"id", "system_a", "premise", "item"},
    {"id", "scoring"},
    {"id", "annotator", "seconds", "item", "excluded"},
    {"id", "judge", "judge_settings"},
    {"id", "cluster", "sentence1", "outlet1", "article1"},
)


def escape(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) and not _NUMBER.fullmatch(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and escape(text[1:]) == text else text


def is_our_export(header: Iterable[str]) -> bool:
    """Only there is an apostrophe before a formula ours. Anywhere else it is part of the text."""
    return any(map(set(header).issuperset, _EXPORTS))
