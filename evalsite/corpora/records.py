"""Sources and outputs as plain records, which files, corpora and systems all exchange."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Generated:
    """A system's text for one source; empty where it has nothing to say.

    `premise` is 1 or 2 for a text that belongs to one premise, and None for both. `details` must be
    JSON; its key `note` is shown beside the text, and `deleted` may list spans of the sentence.
    """

    text: str
    premise: int | None = None
    details: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class SourceRecord:
    key: str
    sentences: tuple[str, ...]
    extra: dict[str, str]


@dataclass(frozen=True)
class OutputRecord:
    """`source.sentences` is empty where the file has no column of sentences. If its row has no
    id, it is `numbered`, and `source.key` is only a number of ours."""

    source: SourceRecord
    system: str
    generated: Generated
    row: int = 0
    numbered: bool = False
    settings: Mapping[str, Any] = field(default_factory=dict)
