"""Sources and outputs as plain records, which files, corpora and systems all exchange."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

# The key in an output's details for those of the user's columns that belong to it alone.
OWN_CELLS = "columns"


@dataclass(frozen=True, slots=True)
class Generated:
    """A system's text for one source; empty where it has nothing to say.

    `premise` counts from 1 for a text that belongs to one sentence, and is None for all. `details`
    must be JSON. Its key `note` is shown beside the text, and `deleted` may list spans of the
    sentence.
    """

    text: str
    premise: int | None = None
    details: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class SourceRecord:
    key: str
    sentences: tuple[str, ...]
    extra: dict[str, str]


@dataclass(frozen=True, slots=True)
class OutputRecord:
    """`source.sentences` is empty where the file has no column of sentences. `row` is its row
    in the file."""

    source: SourceRecord
    system: str
    generated: Generated
    row: int = 0
    settings: Mapping[str, Any] = field(default_factory=dict)
