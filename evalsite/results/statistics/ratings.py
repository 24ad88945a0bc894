"""Judgments as one long table of integer codes, the input of every statistic."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalsite.core.errors import InputError
from evalsite.core.tables import column_of
from evalsite.corpora.files import COUNT_COLUMNS
from evalsite.protocol.question import Question
from evalsite.protocol.questionnaire import Questionnaire

from .answer_classes import shares
from .table import Row

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
MISSING = -1
FEWEST_VIEWS = 2
COUNTS = COUNT_COLUMNS


def item_columns(questionnaire: Questionnaire) -> tuple[str, ...]:
    """The columns of the judgments file that say what was rated."""
    return ("id", *questionnaire.system_columns, "premise", "item")


def item_key(row: Mapping[str, Any], columns: Sequence[str]) -> tuple[str, ...]:
    return tuple([str(row.get(column) or "") for column in columns])


def _none() -> Ints:
    return np.zeros(0, np.intp)


@dataclass(frozen=True)
class Ties:
    """Meetings of two systems that wrote the same text, about which nobody was asked."""

    source: Ints = field(default_factory=_none)
    system: Ints = field(default_factory=_none)
    rival: Ints = field(default_factory=_none)

    def __len__(self) -> int:
        return len(self.source)


@dataclass(frozen=True)
class Ratings:
    """A row for each judgment and each system that shares its item.

    Three arrays have a column a question: the answers as `written`, their `scores` or NaN, and in
    `answers` their options' positions or MISSING. Where an item has two outputs, `system` is on
    side A and `rival` on side B; otherwise `rival` is MISSING. `premise` is the view, or 0 where
    none is given, and `premise_count` the number of views that its source has. `counts` has the
    columns of COUNTS. Names and rows are sorted, so that no figure depends on the order of a file.

    A ranking has a row for each two of its outputs, as if they had been shown as a pair, and
    `lineup` has the systems of its whole screen. `length` is that of the output, or NaN. Where
    sources belong to `documents`, that has each source's. The rows of one category keep the
    `z_scores` that they have among all rows.
    """

    sources: Sequence[str]
    systems: Sequence[str]
    annotators: Sequence[str]
    items: Sequence[str]
    source: Ints
    system: Ints
    premise: Ints
    premise_count: Ints
    annotator: Ints
    item: Ints
    excluded: Flags
    answers: Ints
    counts: Floats
    rival: Ints
    scores: Floats
    written: NDArray[np.object_]
    ties: Ties = field(default_factory=Ties)
    lineup: Ints | None = None
    length: Floats | None = None
    documents: Sequence[str] = ()
    z_scores: Floats | None = None

    def __len__(self) -> int:
        return len(self.source)

    @property
    def has_views(self) -> bool:
        return bool((self.premise > 1).any())

    def take(self, rows: Ints | Flags) -> "Ratings":
        columns: dict[str, Any] = {
            name: values[rows]
            for name, values in vars(self).items()
            if isinstance(values, np.ndarray)
        }
        return replace(self, **columns)

    def of_sources(self, wanted: Flags) -> "Ratings":
        ties, kept = self.ties, wanted[self.ties.source]
        own = Ties(ties.source[kept], ties.system[kept], ties.rival[kept])
        return replace(self.take(wanted[self.source]), ties=own)

    def without_systems(self, unwanted: Flags) -> "Ratings":
        """With the others renumbered. No row may have one of these."""
        code = np.append(np.cumsum(~unwanted) - 1, MISSING)
        return replace(
            self,
            systems=[name for name, gone in zip(self.systems, unwanted, strict=True) if not gone],
            system=code[self.system],
            rival=code[self.rival],
            lineup=None if self.lineup is None else code[self.lineup],
            ties=Ties(self.ties.source, code[self.ties.system], code[self.ties.rival]),
        )

    def outputs(self) -> Flags:
        """Sources by systems: which outputs have a row or a tie."""
        seen = np.zeros((len(self.sources), len(self.systems) + 1), bool)
        for rated in (self, self.ties):
            seen[rated.source, rated.system] = seen[rated.source, rated.rival] = True
        return seen[:, :MISSING]

    def first_rows(self) -> Ints:
        """One for each judgment, however many systems wrote its item's text."""
        return np.unique(self.item * len(self.annotators) + self.annotator, return_index=True)[1]

    def once(self) -> "Ratings":
        return self.take(self.first_rows())

    def item_key(self, row: int) -> tuple[str, ...]:
        if self.lineup is None:
            sides = [self.systems[c] for c in (self.system[row], self.rival[row]) if c != MISSING]
        else:
            sides = ["" if code == MISSING else self.systems[code] for code in self.lineup[row]]
        premise, item = str(self.premise[row] or ""), self.items[self.item[row]]
        return (self.sources[self.source[row]], *sides, premise, item)

    def mirrored(self, rows: Flags, questionnaire: Questionnaire) -> "Ratings":
        """As if these rows' two outputs had been shown the other way round."""
        answers, scores = self.answers.copy(), self.scores.copy()
        for index, question in enumerate(questionnaire.questions):
            if question.outputs > 1:
                scores[rows, index] = 1 - scores[rows, index]
                answers[:, index] = outcomes_of(scores[:, index], question)
        system, rival = np.where(rows, [self.rival, self.system], [self.system, self.rival])
        return replace(self, system=system, rival=rival, answers=answers, scores=scores)

    def aligned(self, questionnaire: Questionnaire) -> "Ratings":
        """With each item's outputs on the sides that they have in its first row. The pairs of a
        ranking get theirs in the order of the systems."""
        if questionnaire.ranked:
            return self.mirrored(self.system > self.rival, questionnaire)
        if not questionnaire.pairwise:
            return self
        _, firsts, item = np.unique(self.item, return_index=True, return_inverse=True)
        first = firsts[item]
        swapped = (self.system == self.rival[first]) | (self.rival == self.system[first])
        return self.mirrored(swapped, questionnaire)


def outcomes_of(won: Floats, question: Question) -> Ints:
    """The outcome of a pair to which each share of the win leans."""
    outcomes = np.full(len(won), MISSING)
    for place, share in enumerate(shares(question)):
        outcomes[np.sign(won - 0.5) == np.sign(share - 0.5)] = place
    return outcomes


def source_values(items: Iterable[Row], column: str) -> dict[str, str]:
    """By id, what a column says of each source. Rows that leave it blank are passed over."""
    found: dict[str, str] = {}
    cells = zip(column_of(items, "id"), column_of(items, column), strict=True)
    for source, cell in dict.fromkeys(cells):
        value = "" if cell is None else str(cell).strip()
        if value and (first := found.setdefault(str(source), value)) != value:
            raise InputError(
                f"The column {column} must have one value for each source, but the source "
                f"“{source}” has both “{first[:60]}” and “{value[:60]}”."
            )
    return found


def distinct(values: Sequence[Any]) -> tuple[list[Any], Ints]:
    """The values that occur, and each one's index among them."""
    index = {value: at for at, value in enumerate(dict.fromkeys(values))}
    return list(index), np.fromiter(map(index.get, values), np.intp, len(values))


def natural(value: Any) -> tuple[str, str]:
    """A key that sorts 2 before 10."""
    text = str(value)
    if text.isascii() and text.isdigit():
        return text.zfill(20), text
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), text), text
