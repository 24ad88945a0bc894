"""From a table of text in our columns to judgments that the scorer can trust."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.core.tables import ByColumn, column_of, given
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.imports.cells import YES, empty_answer, identifier
from evalsite.results.imports.repeats import Key, Numbered, Repeats
from evalsite.results.imports.row_checks import COUNT_COLUMNS, answered_rows
from evalsite.results.statistics.ratings import item_columns
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.statistics.table import Row
from evalsite.results.study import Study

# A cell by which a mapped row still differs from another in a column that was not mapped.
ORIGINAL = "\0"


def checked_study(
    table: tables.Table, scoring: Scoring, others: Sequence[str], repeats: Repeats | None = None
) -> Study:
    """Of the `others` among the columns, it carries along those that describe whole items."""
    asked = scoring.questionnaire
    rows = _judgments(table, asked, repeats or Repeats())
    if not rows:
        raise InputError(f"{table.name} holds no answers.")
    kept = _of_whole_items(rows, others, asked) if others else []
    edited = any(question.needs_output for question in asked.questions)
    if edited and "output" in others and "output" not in kept:
        raise InputError(f"{table.name} has different outputs for the same id and system.")
    details = [name for name in COUNT_COLUMNS if name in table.columns]
    if asked.pairwise and any(column_of(rows, "repeat")):
        details.append("repeat")
    scoring = replace(scoring, planned={**_unrated(table, rows, scoring), **scoring.planned})
    return Study(table.name, scoring, lambda: rows, text_columns=kept, details=details)


def _of_whole_items(rows: ByColumn, columns: Sequence[str], asked: Questionnaire) -> list[str]:
    items = list(zip(*(column_of(rows, name) for name in item_columns(asked)), strict=True))
    count = len(set(items))
    return [c for c in columns if len(set(zip(items, rows.cells[c], strict=True))) == count]


def _unrated(table: tables.Table, rows: ByColumn, scoring: Scoring) -> dict[str, int]:
    """The systems whose answers are all missing, each with its number of sources."""
    if len(rows) == len(table.rows):
        return {}
    columns = scoring.questionnaire.system_columns
    rated = {"", *(system for column in columns for system in rows.cells[column])}
    named = {
        (identifier(row.get(column, "")), identifier(row["id"]))
        for row in table.rows
        if given(row["id"].strip()) and row.get("excluded", "").strip().casefold() not in YES
        for column in columns
    }
    return Counter(
        system for system, _ in sorted(named) if given(system) not in rated and system not in rated
    )


def _judgments(table: tables.Table, asked: Questionnaire, repeats: Repeats) -> ByColumn:
    """The rows that hold an answer. A mere repeat of an earlier one is dropped."""
    numbers, answered = answered_rows(table, asked)
    keys = _keys(answered, asked, any_order=not repeats.partial)
    columns = [c for c in answered.cells if c not in (ORIGINAL, "repeat")]
    repeated, conditional = len(set(keys)) < len(keys), any(q.when for q in asked.questions)
    if not (repeated or conditional):
        return ByColumn({column: answered.cells[column] for column in columns})
    rows: Iterable[Numbered] = zip(numbers, answered, strict=True)
    if not asked.pairwise or repeats != Repeats():
        names = [question.name for question in asked.questions]
        rows = repeats.one_each(table.name, zip(keys, rows, strict=True), names)
    if conditional:
        rows = _without_hidden(table.name, rows, asked)
    found = [row for _, row in rows]
    if asked.pairwise:
        found, columns = list(filter(_Pairs(), found)), [*columns, "repeat"]
    return ByColumn.of(columns, found)


def _keys(rows: ByColumn, asked: Questionnaire, *, any_order: bool) -> list[Key]:
    """Who judged what. Each tie of equal texts has a key of its own."""
    lineups = zip(*(rows.cells[column] for column in asked.system_columns), strict=True)
    systems = map(cache(frozenset), lineups) if any_order else lineups
    people = [person or place for place, person in enumerate(rows.cells["annotator"])]
    others = (column_of(rows, column) for column in ("id", "premise", "item"))
    return list(zip(people, systems, *others, strict=True))


def _without_hidden(
    file: str, rows: Iterable[Numbered], questionnaire: Questionnaire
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


class _Pairs:
    """Tells whether a preference is new. Rankings that were spread into pairs ask some more than
    once, so every row counts unless it copies another, and later ones get a number `repeat`."""

    def __init__(self) -> None:
        self.seen: set[tuple[object, ...]] = set()
        self.times: dict[tuple[object, ...], int] = {}

    def __call__(self, row: Row) -> bool:
        whole = tuple(row.values())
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
