"""Judgments as one long table of integer codes, the input of every statistic."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalsite.core.errors import InputError
from evalsite.corpora.files import COUNT_COLUMNS
from evalsite.protocol.questionnaire import Questionnaire

from .scoring import Scoring

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
MISSING = -1
FEWEST_VIEWS = 2
MAX_OUTPUTS = 5_000_000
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

    def first_rows(self) -> Ints:
        """One for each judgment, however many systems wrote its item's text."""
        return np.unique(self.item * len(self.annotators) + self.annotator, return_index=True)[1]

    def once(self) -> "Ratings":
        return self.take(self.first_rows())

    def item_key(self, row: int) -> tuple[str, ...]:
        sides = (self.systems[c] for c in (self.system[row], self.rival[row]) if c != MISSING)
        premise, item = str(self.premise[row] or ""), self.items[self.item[row]]
        return (self.sources[self.source[row]], *sides, premise, item)

    def mirrored(self, rows: Flags, questionnaire: Questionnaire) -> "Ratings":
        """As if these rows' two outputs had been shown the other way round."""
        answers, scores = self.answers.copy(), self.scores.copy()
        for index, question in enumerate(questionnaire.questions):
            if question.outputs == 2:
                scores[rows, index] = 1 - scores[rows, index]
                for place, option in enumerate(question.options):
                    answers[scores[:, index] == question.score(option.value), index] = place
        system, rival = np.where(rows, [self.rival, self.system], [self.system, self.rival])
        return replace(self, system=system, rival=rival, answers=answers, scores=scores)

    def aligned(self, questionnaire: Questionnaire) -> "Ratings":
        """With each item's outputs on the sides that they have in its first row."""
        if not questionnaire.pairwise:
            return self
        _, firsts, item = np.unique(self.item, return_index=True, return_inverse=True)
        first = firsts[item]
        swapped = (self.system == self.rival[first]) | (self.rival == self.system[first])
        return self.mirrored(swapped, questionnaire)


def collect(rows: Iterable[Mapping[str, Any]], scoring: Scoring) -> Ratings:
    """From rows in the columns of the judgments file, whose answers their questions have parsed."""
    questionnaire, pairwise = scoring.questionnaire, scoring.questionnaire.pairwise
    names = [
        *item_columns(questionnaire),
        "annotator",
        "excluded",
        "premise_count",
        *COUNTS,
        *(["repeat"] if pairwise else []),
    ]
    names += [question.name for question in questionnaire.questions]
    cells: list[Any] = []
    for row in rows:
        cells += map(row.get, names)
    columns = {name: cells[place :: len(names)] for place, name in enumerate(names)}

    sources, source = _codes(columns["id"])
    named = [name for column in questionnaire.system_columns for name in columns[column]]
    systems, sides = _codes(named, also=[*scoring.planned, *scoring.empty])
    if len(sources) * len(systems) > MAX_OUTPUTS:
        raise InputError(
            f"{len(sources):,} sources times {len(systems):,} systems is past the limit of "
            f"{MAX_OUTPUTS:,}. Does the column for the system hold something else?"
        )
    system, rival = np.split(sides, 2) if pairwise else (sides, np.full(len(sides), MISSING))
    annotators, annotator = _codes(columns["annotator"])
    nobody = int(annotators[:1] == [""])  # Sorted first, and given the ties of equal texts.
    premise = np.array([int(value or 0) for value in columns["premise"]], np.intp)
    stated = np.array([int(value or 0) for value in columns["premise_count"]], np.intp)
    views = np.full(len(sources), FEWEST_VIEWS)
    np.maximum.at(views, source, np.maximum(premise, stated))
    # Without an item's number, each system's output, or each two systems', is an item of its own.
    labels, label = _codes([value or "" for value in columns["item"]])
    unnumbered = np.array([not text for text in labels], bool)[label]
    own = np.where(unnumbered, np.sort([system, rival], axis=0) + 1, 0)
    repeat = [int(n or 1) for n in columns["repeat"]] if pairwise else 0 * source
    key = (source * (premise.max(initial=0) + 1) + premise) * len(labels) + label
    for part in (*own, np.asarray(repeat, np.intp)):
        key = np.unique(key, return_inverse=True)[1] * (part.max(initial=0) + 1) + part
    _, first, item = np.unique(key, return_index=True, return_inverse=True)
    items = [labels[code] for code in label[first].tolist()]

    shape = len(source), len(questionnaire.questions)
    answers, scores, written = np.empty(shape, np.intp), np.empty(shape), np.empty(shape, object)
    for index, question in enumerate(questionnaire.questions):
        given: dict[str, int] = {"": 0}
        code = [given.setdefault(answer or "", len(given)) for answer in columns[question.name]]
        places = (question.place(answer) if answer else None for answer in given)
        answers[:, index] = np.array([MISSING if p is None else p for p in places])[code]
        scores[:, index] = np.array([question.score(a) if a else None for a in given], float)[code]
        written[:, index] = np.array(list(given), object)[code]
    asked, order = (
        annotator >= nobody,
        np.lexsort((annotator, item, premise, rival, system, source)),
    )
    tied = order[~asked[order]]
    ratings = Ratings(
        *(sources, systems, annotators[nobody:], items),
        *(source, system, premise, views[source], annotator - nobody, item),
        excluded=np.array(list(map(bool, columns["excluded"])), bool),
        answers=answers,
        counts=np.array([columns[name] for name in COUNTS], float).T,
        rival=rival,
        scores=scores,
        written=written,
        ties=Ties(source[tied], system[tied], rival[tied]),
    )
    return ratings.take(order[asked[order]])


def _codes(values: list[Any], also: Sequence[str] = ()) -> tuple[list[str], Ints]:
    ordered = sorted({*values, *also}, key=_natural)
    code = {value: index for index, value in enumerate(ordered)}
    return list(map(str, ordered)), np.fromiter(map(code.get, values), np.intp, len(values))


def _natural(value: Any) -> tuple[str, str]:
    """Sorts 2 before 10."""
    text = str(value)
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), text), text
