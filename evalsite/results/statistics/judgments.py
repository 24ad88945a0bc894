"""From the rows of the judgments file, by way of columns, to `Ratings`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalsite.core.errors import InputError
from evalsite.core.tables import ByColumn, column_of
from evalsite.protocol.kinds.ranking import Ranking
from evalsite.protocol.question import Question
from evalsite.protocol.questionnaire import Questionnaire

from .answer_classes import class_of
from .ratings import (
    COUNTS,
    FEWEST_VIEWS,
    MISSING,
    Floats,
    Ints,
    Ratings,
    Ties,
    distinct,
    item_columns,
    natural,
    outcomes_of,
    source_values,
)
from .scoring import Scoring
from .table import Row

MAX_OUTPUTS = 5_000_000


def judgment_columns(questionnaire: Questionnaire) -> list[str]:
    """The columns in which two judgments of one item can differ."""
    questions = (question.name for question in questionnaire.questions)
    return ["annotator", "excluded", "repeat", "seconds", *questions]


def reads_outputs(questionnaire: Questionnaire) -> bool:
    """Whether some figure depends on the outputs' texts."""
    return any(question.needs_output or question.marks for question in questionnaire.questions)


@dataclass(frozen=True)
class Judgments:
    """For each row of the judgments file, `cells` has its `judgment_columns`, and `item` the index
    of the row in `items` that has the other columns. A batch's items lack their texts, which few
    figures need, so `with_texts` reads all of its items again, whether they were rated or not."""

    items: Sequence[Row] | ByColumn
    item: Sequence[int] | Ints
    cells: Mapping[str, Sequence[Any]]
    with_texts: Callable[[], Sequence[Row]] | None = None

    @classmethod
    def of(
        cls, rows: Iterable[Row], questionnaire: Questionnaire, document: str = ""
    ) -> "Judgments":
        if isinstance(rows, JudgmentRows):
            return rows.in_columns()
        names = judgment_columns(questionnaire)
        if isinstance(rows, ByColumn):
            return cls(rows, np.arange(len(rows)), {name: column_of(rows, name) for name in names})
        # With the document, so that an id which stands in two of them is noticed.
        keys = (*item_columns(questionnaire), document)
        indexes: dict[tuple[Any, ...], int] = {}
        items, item, cells = list[Row](), [], list[Any]()
        for row in rows:
            item.append(indexes.setdefault(tuple(map(row.get, keys)), len(items)))
            if len(indexes) > len(items):
                items.append(row)
            cells += map(row.get, names)
        return cls(items, item, {name: cells[at :: len(names)] for at, name in enumerate(names)})

    def column(self, name: str) -> Sequence[Any]:
        """Of the judgments file."""
        if name in self.cells:
            return self.cells[name]
        of_items = column_of(self.items, name)
        return [of_items[at] for at in np.asarray(self.item).tolist()]


class JudgmentRows(ABC):
    """Rows that can also be had in columns, more quickly than by making each row."""

    @abstractmethod
    def __iter__(self) -> Iterator[Row]: ...

    @abstractmethod
    def in_columns(self) -> Judgments: ...


def collect(rows: Iterable[Row] | Judgments, scoring: Scoring) -> Ratings:
    """From rows in the columns of the judgments file, whose answers their questions have parsed."""
    questionnaire = scoring.questionnaire
    judgments = rows
    if not isinstance(judgments, Judgments):
        judgments = Judgments.of(judgments, questionnaire, scoring.document)
    of_item, cells = np.asarray(judgments.item, np.intp), judgments.cells
    column = partial(column_of, judgments.items)

    def whole_numbers(name: str) -> Ints:
        values, code = distinct(column(name))
        return np.array([int(value or 0) for value in values], np.intp)[code[of_item]]

    sources, source = _codes(column("id"))
    named = [name for side in questionnaire.system_columns for name in column(side)]
    systems, lineup = _codes(named, also=[*scoring.planned, *scoring.empty])
    if len(sources) * len(systems) > MAX_OUTPUTS:
        raise InputError(
            f"{len(sources):,} sources times {len(systems):,} systems is past the limit of "
            f"{MAX_OUTPUTS:,}. Does the column for the system hold something else?"
        )
    source, lineup = source[of_item], lineup.reshape(questionnaire.outputs, -1).T[of_item]
    annotators, annotator = _codes(cells["annotator"])  # A tie of equal texts has none.
    premise, views = whole_numbers("premise"), np.full(len(sources), FEWEST_VIEWS)
    np.maximum.at(views, source, np.maximum(premise, whole_numbers("premise_count")))
    labels, label = _codes(column("item"))
    repeats = cells["repeat"] if questionnaire.comparative else ()
    item, first = _items(source, premise, label[of_item], lineup, repeats)
    labels.append("")  # Which is where MISSING points.

    outputs = column("output") if reads_outputs(questionnaire) else []
    answers, scores, written = _answers(judgments, questionnaire, outputs)
    lengths = [len(output) if isinstance(output, str) else np.nan for output in outputs]
    ratings = Ratings(
        *(sources, systems, annotators, [labels[code] for code in label[of_item[first]].tolist()]),
        *(source, lineup[:, 0], premise, views[source], annotator, item),
        excluded=np.fromiter(map(bool, cells["excluded"]), bool, len(source)),
        answers=answers,
        counts=np.array([column(name) for name in COUNTS], float).T[of_item],
        rival=lineup[:, 1] if questionnaire.comparative else np.full(len(source), MISSING),
        scores=scores,
        written=written,
        lineup=lineup if questionnaire.ranked else None,
        length=np.array(lengths, float)[of_item] if outputs else np.full(len(source), np.nan),
        documents=_documents(judgments.items, sources, scoring.document),
    )
    ratings = _in_pairs(ratings, questionnaire) if questionnaire.ranked else ratings
    keys = ("annotator", "item", "premise", "rival", "system", "source")
    order = np.lexsort([getattr(ratings, key) for key in keys])
    asked = ratings.annotator[order] != MISSING
    tied = ratings.take(order[~asked])
    return replace(ratings.take(order[asked]), ties=Ties(tied.source, tied.system, tied.rival))


def _items(
    source: Ints, premise: Ints, label: Ints, lineup: Ints, repeats: Sequence[Any]
) -> tuple[Ints, Ints]:
    """Each row's item, and each item's first row. Where a file does not number its items, each
    output, or each set of outputs that stood side by side, is an item of its own."""
    parts = [premise, label + 1]
    if (label == MISSING).any():
        parts += list(np.where(label == MISSING, np.sort(lineup, axis=1).T + 1, 0))
    if any(repeats):
        parts.append(np.array([int(number or 1) for number in repeats], np.intp))
    key = source
    for part in parts:
        size = int(part.max(initial=0)) + 1
        if int(key.max(initial=0)) * size > 2**62:
            key = np.unique(key, return_inverse=True)[1]
        key = key * size + part
    _, first, item = np.unique(key, return_index=True, return_inverse=True)
    return item, first


def _answers(
    judgments: Judgments, questionnaire: Questionnaire, outputs: Sequence[str | None]
) -> tuple[Ints, Floats, NDArray[np.object_]]:
    """The three arrays of `Ratings` that have a column a question."""
    shape = len(judgments.item), len(questionnaire.questions)
    answers, scores, written = np.empty(shape, np.intp), np.empty(shape), np.empty(shape, object)
    for index, question in enumerate(questionnaire.questions):
        cells = judgments.cells[question.name]
        if question.needs_output:
            cells = [(cell, outputs[at]) for cell, at in zip(cells, judgments.item, strict=True)]
        answered, code = distinct(cells)
        read = [_read(question, *(c if question.needs_output else (c, ""))) for c in answered]
        for array, values in zip((answers, scores, written), zip(*read, strict=True), strict=False):
            array[:, index] = np.array(values, array.dtype)[code]
    return answers, scores, written


def _read(
    question: Question, answer: str | None, output: str | None
) -> tuple[int, float | None, str]:
    if not answer:
        return MISSING, None, ""
    if output is None:
        raise InputError(
            f"The question {question.name} cannot be scored without the column output."
        )
    score = question.score(answer, output)
    place = class_of(question, answer, score)
    return MISSING if place is None else place, score, answer


def _in_pairs(screens: Ratings, questionnaire: Questionnaire) -> Ratings:
    """From a row for each ranking to a row for each two of its outputs."""
    assert screens.lineup is not None
    left, right = np.triu_indices(questionnaire.outputs, 1)
    shown = screens.lineup != MISSING
    screen, pair = np.nonzero(shown[:, left] & shown[:, right])
    pairs, left, right = screens.take(screen), left[pair], right[pair]
    for index, question in enumerate(questionnaire.questions):
        if not isinstance(question, Ranking):
            continue
        answered, code = distinct(screens.written[:, index].tolist())
        won = np.full((len(answered), question.outputs, question.outputs), np.nan)
        for at, answer in enumerate(answered):
            for i, j, share in question.pairs(answer) if answer else ():
                won[at, i, j] = share
        pairs.scores[:, index] = won[code[screen], left, right]
        pairs.answers[:, index] = outcomes_of(pairs.scores[:, index], question)
    return replace(pairs, system=screens.lineup[screen, left], rival=screens.lineup[screen, right])


def _documents(items: Iterable[Row], sources: Sequence[str], column: str) -> list[str]:
    """A source that names no document is one of its own."""
    named = source_values(items, column) if column else {}
    return [named.get(source) or f"\0{source}" for source in sources] if column else []


def _codes(values: Sequence[Any], also: Sequence[str] = ()) -> tuple[list[str], Ints]:
    """The sorted names, and each value's index among them. A blank has the index MISSING."""
    names = {*values, *also} - {None, ""}
    ordered = sorted(names, key=None if set(map(type, names)) == {int} else natural)
    code = {value: index for index, value in enumerate(ordered)} | {None: MISSING, "": MISSING}
    return list(map(str, ordered)), np.fromiter(map(code.get, values), np.intp, len(values))
