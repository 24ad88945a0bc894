"""Rankings and best-worst choices, from the shapes in which other tools save them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.protocol.columns import LETTERS
from evalsite.protocol.kinds.ranking import Ranking
from evalsite.protocol.question import number
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.imports.cells import answer_text, identifier, place_of_system

SYSTEM_COLUMNS = tuple(f"system_{letter}" for letter in LETTERS)
# The rows that agree in these columns were ranked together.
SCREEN_COLUMNS = ("id", "premise", "item", "annotator", "excluded")


def systems_shown(row: Mapping[str, str]) -> int:
    return sum(bool(row.get(column, "").strip()) for column in SYSTEM_COLUMNS)


def from_names(question: Ranking, cell: str, row: Mapping[str, str]) -> str | None:
    """From a ranking such as "heron > stork = crane". None unless each part names a system."""
    parts = re.split("([>=])", cell)
    for index in range(0, len(parts), 2):
        if (place := place_of_system(identifier(parts[index]), row, SYSTEM_COLUMNS)) is None:
            return None
        parts[index] = LETTERS[place]
    return question.parse("".join(parts))


def from_ranks(question: Ranking, ranks: Sequence[tuple[str, str]]) -> str:
    """From each place's column and cell, in which 1 is the best."""
    numbers = []
    for column, cell in ranks:
        if (rank := number(answer_text(cell))) is None:
            raise InputError(f"{column} is “{cell[:80]}”, but must be a rank, such as 1.")
        numbers.append(rank)
    return question.from_ranks(numbers)


def from_best_and_worst(
    question: Ranking, ends: Sequence[tuple[str, str]], row: Mapping[str, str], winner: str | None
) -> str:
    """From the column and cell of the best and of the worst. Each names a system, or gives its
    place as a letter or as a number from 1. `winner` is "name" or "side" to allow only one."""
    count, places = systems_shown(row), []
    for column, cell in ends:
        text = answer_text(cell)
        by_name = place_of_system(text, row, SYSTEM_COLUMNS)
        by_side = next(
            (n for n in range(count) if text.lower() == LETTERS[n] or number(text) == n + 1), None
        )
        readings = {"name": {by_name}, "side": {by_side}}.get(winner or "", {by_name, by_side})
        found = {place for place in readings if place is not None}
        if not found:
            raise InputError(f"{column} is “{text[:80]}”, which is none of the row's systems.")
        if len(found) > 1:
            raise InputError(
                f"{column} is “{text}”, which is one system's name and another's place. Say which "
                'under the question: winner = "name" or winner = "side".'
            )
        places.append(found.pop())
    best, worst = places
    if best == worst:
        raise InputError("the same output is both the best and the worst.")
    return question.from_best_worst(best, worst, count)


def screens(table: tables.Table, questionnaire: Questionnaire) -> Iterator[tables.Row]:
    """From a table with one row and one rank for each system, a row for each ranking."""
    groups: dict[tuple[str, ...], list[tables.Row]] = {}
    for row in table.rows:
        key = tuple(identifier(row.get(column, "")) for column in SCREEN_COLUMNS)
        groups.setdefault(key, []).append(row)
    for rows in groups.values():
        try:
            yield _screen(rows, questionnaire)
        except InputError as error:
            raise table.error(rows[0], str(error)) from error


def _screen(rows: Sequence[tables.Row], questionnaire: Questionnaire) -> tables.Row:
    rankings = [question for question in questionnaire.questions if isinstance(question, Ranking)]
    ranked = [row for row in rows if any(row[question.name] for question in rankings)]
    if len(ranked) > questionnaire.outputs:
        raise InputError(
            f"“{rows[0]['annotator']}” ranked {len(ranked)} outputs of this source, but a ranking "
            f"has at most {questionnaire.outputs}. If they were on several screens, give the "
            "column that tells those apart as item under [columns]."
        )
    screen = tables.Row({column: _first(row[column] for row in rows) for column in rows[0]})
    screen.number = rows[0].number
    for ours in ("system", "output"):
        if screen.pop(ours, None) is not None:
            columns = (f"{ours}_{letter}" for letter in LETTERS[: questionnaire.outputs])
            screen.update(zip_longest(columns, (row[ours] for row in ranked), fillvalue=""))
    for question in rankings:
        if screen[question.name]:
            ranks = [(f"the rank of {row['system']}", row[question.name]) for row in ranked]
            screen[question.name] = from_ranks(question, ranks)
    return screen


def _first(cells: Iterable[str]) -> str:
    return next(filter(None, cells), "")
