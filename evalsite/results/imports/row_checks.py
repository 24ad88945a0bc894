"""From each row's text to its keys and answers. The work goes column by column, so that a cell
which many rows share is parsed and checked only once."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import compress, repeat
from typing import Any

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.core.tables import ByColumn, given
from evalsite.protocol.columns import MAX_VIEWS
from evalsite.protocol.kinds.choice import Choice
from evalsite.protocol.kinds.preference import TIE
from evalsite.protocol.kinds.ranking import Ranking
from evalsite.protocol.question import Question
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.imports import rankings
from evalsite.results.imports.cells import (
    answer_in,
    answer_text,
    identifier,
    is_true,
    place_of_system,
    plain_line_ends,
)
from evalsite.results.imports.span_cells import spans_for_plain_text
from evalsite.results.statistics.ratings import COUNTS
from evalsite.results.statistics.table import Row

PREMISE = Choice.read(
    {
        "name": "premise",
        "answers": [{"value": n, "label": f"sentence{n}"} for n in range(1, MAX_VIEWS + 1)],
    }
)
# Optional columns of whole numbers that describe an output or its source.
COUNT_COLUMNS = tuple(dict.fromkeys((*COUNTS, "premise_count")))


def key_columns(questionnaire: Questionnaire) -> tuple[str, ...]:
    return ("id", *questionnaire.system_columns, "annotator")


class _Columns(dict[str, Sequence[Any]]):
    """The cells of a table's `rows`. A column that it lacks is blank."""

    def __init__(self, table: tables.Table) -> None:
        super().__init__(ByColumn.of(table.rows[0] if table.rows else (), table.rows).cells)
        self.table, self.rows = table, table.rows

    def __missing__(self, name: str) -> Sequence[Any]:
        return [""] * len(self.rows)

    def each(self, function: Callable[..., Any], *columns: Iterable[Any]) -> list[Any]:
        """The function's result for each row's cells. An error names its row."""
        found: list[Any] = []
        try:
            found.extend(map(cache(function), *columns))
        except InputError as error:
            raise self.table.error(self.rows[len(found)], str(error)) from error
        return found

    def convert(self, name: str, function: Callable[[Any], Any]) -> None:
        self[name] = self.each(function, self[name])

    def keep(self, wanted: Sequence[bool]) -> None:
        self.rows = list(compress(self.rows, wanted))
        self.update({name: list(compress(cells, wanted)) for name, cells in self.items()})


def answered_rows(table: tables.Table, asked: Questionnaire) -> tuple[list[int], ByColumn]:
    """The rows that hold an answer, and their numbers in the file."""
    cells = _Columns(table)
    for name in key_columns(asked):
        cells.convert(name, identifier)
    cells.convert("premise", lambda cell: int(answer_in(cell, PREMISE) or 0) or None)
    answers = {question.name: _answers(cells, question, asked) for question in asked.questions}
    for name in cells.keys() - {"premise", *key_columns(asked), *answers}:
        if any("\r" in cell for cell in set(cells[name])):
            cells.convert(name, plain_line_ends)
    cells.update(answers)
    if not all(answered := list(map(any, zip(*answers.values(), strict=True)))):
        cells.keep(answered)

    cells.convert("excluded", partial(is_true, "excluded"))
    counts = [name for name in COUNT_COLUMNS if name in table.columns]
    for name in counts:
        cells.convert(name, partial(tables.whole_number, name))
    if "item" in cells:
        cells.convert("item", lambda cell: given(identifier(cell)))
    for name in (measure.weight for measure in asked.measures if measure.weight):
        cells.each(partial(_check_weight, name), cells[name])
    _check_screens(cells, asked)
    if not asked.comparative:
        _check_outputs(cells, counts)
    return [row.number for row in cells.rows], ByColumn(dict(cells))


def _answers(cells: _Columns, question: Question, asked: Questionnaire) -> list[str]:
    """The cells must still have their own line ends, by which the offsets of spans count."""
    sides = asked.system_columns if question.outputs > 1 else ()

    @cache
    def parsed(cell: str, output: str | None) -> str:
        if question.marks:
            cell, output = spans_for_plain_text(cell, output), output and plain_line_ends(output)
        return answer_in(plain_line_ends(cell), question, output)

    def answer(cell: str, output: str, by_somebody: bool, *systems: str) -> str:
        if not by_somebody and cell == TIE:  # Equal texts tie even where people must choose.
            return TIE
        try:
            return parsed(cell, output or None)
        except InputError:
            if by_name := _by_system_names(question, cell, dict(zip(sides, systems, strict=True))):
                return by_name
            raise

    outputs = cells["output"] if question.marks or question.needs_output else repeat("")
    people = map(bool, cells["annotator"])
    return cells.each(answer, cells[question.name], outputs, people, *(cells[s] for s in sides))


def _by_system_names(question: Question, cell: str, row: Row) -> str | None:
    """An answer that names systems in place of their sides."""
    if isinstance(question, Ranking):
        return rankings.from_names(question, cell, row)
    place = place_of_system(answer_text(cell), row, ("system_a", "system_b"))
    return "ab"[place] if question.kind == "preference" and place is not None else None


def _check_weight(name: str, count: int | str | None) -> None:
    if not isinstance(count, int):
        raise InputError(f"its {name} is empty, and a measure is weighted by it.")


def _check_screens(cells: _Columns, asked: Questionnaire) -> None:
    """Of the id and the annotator, it only matters here whether they are given."""
    keys, compared = key_columns(asked), [q.name for q in asked.questions if q.outputs > 1]
    names = (*keys, *compared)

    def check(*own: Any) -> None:
        row = dict(zip(names, own, strict=True))
        tied = asked.pairwise and not row["annotator"] and all(row[q] == TIE for q in compared)
        check_keys(row, keys[:-1] if tied else keys)
        if asked.ranked:
            check_rankings(row, asked)

    seen = (map(bool, cells[n]) if n in ("id", "annotator") else cells[n] for n in names)
    cells.each(check, *seen)


def check_keys(row: Row, keys: Sequence[str]) -> None:
    """A ranking may leave its last places empty, but it needs two."""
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


def _check_outputs(cells: _Columns, counts: Sequence[str]) -> None:
    """Each row must say the same of its output as the first row of that output."""
    premise, firsts = cells["premise"], dict[tuple[str, str], int]()
    for at, output in enumerate(zip(cells["id"], cells["system"], strict=True)):
        first = firsts.setdefault(output, at)
        row, number = cells.rows[at], cells.rows[first].number
        if bool(premise[at]) != bool(premise[first]):
            cause = f"only one of it and row {number}, of the same output, names a premise."
            raise cells.table.error(row, cause)
        for name in counts if premise[at] == premise[first] else ():
            if cells[name][at] != cells[name][first]:
                cause = f"its {name} differs from that of the same output in row {number}."
                raise cells.table.error(row, cause)
