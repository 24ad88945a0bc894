"""From a table of text in our columns to judgments that the scorer can trust."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.core.tables import given
from evalsite.protocol.columns import MAX_VIEWS
from evalsite.protocol.kinds.choice import Choice
from evalsite.protocol.kinds.preference import TIE
from evalsite.protocol.kinds.ranking import Ranking
from evalsite.protocol.question import Question
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.imports import rankings
from evalsite.results.imports.cells import (
    YES,
    answer_in,
    answer_text,
    empty_answer,
    identifier,
    is_true,
    place_of_system,
    plain_line_ends,
)
from evalsite.results.imports.repeats import Numbered, Repeats
from evalsite.results.imports.span_cells import spans_for_plain_text
from evalsite.results.statistics.ratings import COUNTS, item_columns, item_key
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.statistics.table import Row
from evalsite.results.study import Study

PREMISE = Choice.read(
    {
        "name": "premise",
        "answers": [{"value": n, "label": f"sentence{n}"} for n in range(1, MAX_VIEWS + 1)],
    }
)
# A cell by which a mapped row still differs from another in a column that was not mapped.
ORIGINAL = "\0"
# Optional columns of whole numbers that describe an output or its source.
COUNT_COLUMNS = tuple(dict.fromkeys((*COUNTS, "premise_count")))


def key_columns(questionnaire: Questionnaire) -> tuple[str, ...]:
    return ("id", *questionnaire.system_columns, "annotator")


def checked_study(
    table: tables.Table, scoring: Scoring, others: Sequence[str], repeats: Repeats | None = None
) -> Study:
    """Of the `others` among the columns, it carries along those that describe whole items."""
    rows = _judgments(table, scoring.questionnaire, repeats or Repeats())
    if not rows:
        raise InputError(f"{table.name} holds no answers.")
    firsts: dict[tuple[str, ...], Row] = {}
    kept, columns = list(others), item_columns(scoring.questionnaire)
    for row in rows if others else ():
        first = firsts.setdefault(item_key(row, columns), row)
        kept = [column for column in kept if row[column] == first[column]]
    edited = any(question.needs_output for question in scoring.questionnaire.questions)
    if edited and "output" in others and "output" not in kept:
        raise InputError(f"{table.name} has different outputs for the same id and system.")
    details = [name for name in COUNT_COLUMNS if name in table.columns]
    if scoring.questionnaire.pairwise and any("repeat" in row for row in rows):
        details.append("repeat")
    scoring = replace(scoring, planned={**_unrated(table, rows, scoring), **scoring.planned})
    return Study(table.name, scoring, lambda: rows, text_columns=kept, details=details)


def _unrated(table: tables.Table, rows: Sequence[Row], scoring: Scoring) -> dict[str, int]:
    """The systems whose answers are all missing, each with its number of sources."""
    if len(rows) == len(table.rows):
        return {}
    columns = scoring.questionnaire.system_columns
    rated = {"", *(row[column] for row in rows for column in columns)}
    named = {
        (identifier(row.get(column, "")), identifier(row["id"]))
        for row in table.rows
        if given(row["id"].strip()) and row.get("excluded", "").strip().casefold() not in YES
        for column in columns
    }
    return Counter(
        system for system, _ in sorted(named) if given(system) not in rated and system not in rated
    )


def _judgments(table: tables.Table, questionnaire: Questionnaire, repeats: Repeats) -> list[Row]:
    """The rows that hold an answer. A mere repeat of an earlier one is dropped."""
    names = [question.name for question in questionnaire.questions]
    columns, rows = item_columns(questionnaire), _answered(table, questionnaire)

    def key(row: Row) -> tuple[object, ...]:
        if not row["annotator"]:  # A tie of equal texts.
            return (id(row),)
        found = (*item_key(row, columns), row["annotator"])
        if repeats.partial:
            return found
        end = 1 + questionnaire.outputs  # The same systems count as one item in any order.
        return (found[0], *sorted(found[1:end]), *found[end:])

    if not questionnaire.pairwise or repeats != Repeats():
        rows = iter(repeats.one_each(table.name, rows, key, names))
    if any(question.when for question in questionnaire.questions):
        rows = _without_hidden(table.name, rows, questionnaire)
    found = (row for _, row in rows)
    return list(filter(_Pairs(), found) if questionnaire.pairwise else found)


def _without_hidden(
    file: str, rows: Iterator[Numbered], questionnaire: Questionnaire
) -> Iterator[Numbered]:
    """A question that its `when` hid has no answer."""
    for number, row in rows:
        for question in questionnaire.questions:
            if row[question.name] and not questionnaire.asks(question, row):
                if row[question.name] != empty_answer(question):
                    raise InputError(
                        f"{file}, row {number}: it answers {question.name}, which is only asked "
                        f"when {questionnaire.condition(question)}."
                    )
                row[question.name] = ""
        yield number, row


def _answered(table: tables.Table, questionnaire: Questionnaire) -> Iterator[Numbered]:
    names = [question.name for question in questionnaire.questions]
    views = [PREMISE] if "premise" in table.columns else []
    questions = {question.name: question for question in (*views, *questionnaire.questions)}
    pairwise, ranked = questionnaire.pairwise, questionnaire.ranked
    with_output = {name for name, q in questions.items() if q.marks or q.needs_output}
    is_excluded = cache(partial(is_true, "excluded"))
    counts = [name for name in COUNT_COLUMNS if name in table.columns]
    needed = [measure.weight for measure in questionnaire.measures if measure.weight]
    keys = key_columns(questionnaire)
    outputs: dict[tuple[str, str], Numbered] = {}

    @cache
    def parsed(name: str, cell: str, output: str | None) -> str:
        if questions[name].marks:
            cell, output = spans_for_plain_text(cell, output), output and plain_line_ends(output)
        return answer_in(plain_line_ends(cell), questions[name], output)

    def answer(question: Question, row: Row, cells: tables.Row) -> str:
        cell = cells.get(question.name, "")
        if not row["annotator"] and cell == TIE:  # Equal texts tie even where people must choose.
            return TIE
        output = cells.get("output") if question.name in with_output else None
        try:
            return parsed(question.name, cell, output or None)
        except InputError:
            if by_name := _by_system_names(question, cell, row):
                return by_name
            raise

    for cells in table.rows:
        try:
            row: Row = dict(cells)
            if "\r" in "".join(cells.values()):
                row = {column: plain_line_ends(cell) for column, cell in cells.items()}
            for column in keys:
                row[column] = identifier(cells.get(column, ""))
            for name, question in questions.items():
                row[name] = answer(question, row, cells)
            if not any(map(row.get, names)):
                continue
            row["premise"] = int(row["premise"]) if row.get("premise") else None
            row["excluded"] = is_excluded(cells.get("excluded", ""))
            for name in counts:
                row[name] = tables.whole_number(name, cells[name].strip())
            if "item" in row:
                row["item"] = given(identifier(row["item"]))
            for name in needed:
                if row.get(name) is None:
                    raise InputError(f"its {name} is empty, and a measure is weighted by it.")
            if pairwise:
                _check_pair(row, keys, questionnaire)
            elif ranked:
                check_keys(row, keys)
                check_rankings(row, questionnaire)
            else:
                check_keys(row, keys)
                first = outputs.setdefault((row["id"], row["system"]), (cells.number, row))
                _check_output(row, *first, counts)
        except InputError as error:
            raise table.error(cells, str(error)) from error
        yield cells.number, row


class _Pairs:
    """Tells whether a preference is new. Rankings that were spread into pairs ask some more than
    once, so every row counts unless it copies another, and later ones get a number `repeat`."""

    def __init__(self) -> None:
        self.seen: set[tuple[object, ...]] = set()
        self.times: dict[tuple[object, ...], int] = {}

    def __call__(self, row: Row) -> bool:
        whole = tuple(row.values())
        row.pop(ORIGINAL, None)
        row.pop("repeat", None)
        if not row["annotator"]:
            return True
        if whole in self.seen:
            return False
        self.seen.add(whole)
        pair = frozenset((row["system_a"], row["system_b"]))
        key = row["id"], pair, row["premise"], row.get("item"), row["annotator"]
        self.times[key] = times = self.times.get(key, 0) + 1
        if times > 1:
            row["repeat"] = times
        return True


def _check_pair(row: Row, keys: Sequence[str], questionnaire: Questionnaire) -> None:
    preferences = (row[q.name] for q in questionnaire.questions if q.outputs == 2)
    tied = not row["annotator"] and all(answer == TIE for answer in preferences)
    check_keys(row, keys[:-1] if tied else keys)


def check_keys(row: Row, keys: Sequence[str]) -> None:
    """A ranking may leave its last places empty, but it needs two."""
    if len({"", None, *map(row.get, keys)}) == len(keys) + 2:  # All are given, and differ.
        return
    systems = [row[name] for name in keys if name in rankings.SYSTEM_COLUMNS]
    while systems[2:] and not systems[-1]:
        systems.pop()
    unused = rankings.SYSTEM_COLUMNS[len(systems) :]
    if blank := [name for name in keys if not row[name] and name not in unused]:
        raise InputError(f"its {blank[0]} is empty.")
    if len(set(systems)) < len(systems):
        twice = max(systems, key=systems.count)
        raise InputError(
            f"it has the system {twice} {'twice' if systems[2:] else 'on both sides'}."
        )


def check_rankings(row: Row, questionnaire: Questionnaire) -> None:
    shown = rankings.systems_shown({c: row[c] for c in questionnaire.system_columns})
    for question in questionnaire.questions:
        if isinstance(question, Ranking) and (answer := row.get(question.name)):
            ranked = sum(map(len, question.groups(answer)))
            if ranked != shown:
                raise InputError(f"{question.name} ranks {ranked} outputs, but it has {shown}.")


def _by_system_names(question: Question, cell: str, row: Row) -> str | None:
    """An answer that names systems in place of their sides."""
    if isinstance(question, Ranking):
        return rankings.from_names(question, cell, row)
    place = place_of_system(answer_text(cell), row, ("system_a", "system_b"))
    return "ab"[place] if question.kind == "preference" and place is not None else None


def _check_output(row: Row, number: int, first: Row, counts: Sequence[str]) -> None:
    if bool(row["premise"]) != bool(first["premise"]):
        raise InputError(f"only one of it and row {number}, of the same output, names a premise.")
    for name in counts:
        if row[name] != first[name] and row["premise"] == first["premise"]:
            raise InputError(f"its {name} differs from that of the same output in row {number}.")
