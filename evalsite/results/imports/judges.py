"""Reading the answers of judges, or the scores of metrics."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.core.names import NAME_LENGTH
from evalsite.core.tables import column_key, given
from evalsite.core.wording import amount, listed
from evalsite.corpora.files import ONLY_SYSTEM, settings_by
from evalsite.protocol.columns import OUTPUT_COLUMNS, PAIR_COLUMNS, RESERVED
from evalsite.protocol.question import Question, number
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.imports.cells import answer_in, identifier, place_of_system, plain_line_ends
from evalsite.results.imports.rankings import SYSTEM_COLUMNS
from evalsite.results.imports.row_checks import PREMISE, check_keys, check_rankings
from evalsite.results.imports.span_cells import spans_for_plain_text
from evalsite.results.statistics.judges import (
    SETTINGS,
    Judge,
    is_scored,
    score_bounds,
    score_column,
)
from evalsite.results.statistics.ratings import COUNTS, item_columns, item_key
from evalsite.results.statistics.table import Row
from evalsite.results.study import Study

MAX_JUDGES = 50
OURS = tuple(
    dict.fromkeys((*RESERVED, *PAIR_COLUMNS, *SYSTEM_COLUMNS, *OUTPUT_COLUMNS, "judge", SETTINGS))
)
# A column with such a name does not say which metric it holds.
VAGUE_NAMES = ("score", "scores", "value", "metric", "result", "rating")

# Whether a file holds a model's answers to the questions, or metrics on scales of their own.
Holds = Literal["answers", "metrics"]


class AnswersOrMetric(InputError):
    """A column is named after a question, but its numbers could as well be a metric's."""

    def __init__(self, file: str, column: str) -> None:
        super().__init__(
            f"{file}: the column {column} has a question's name, but its numbers could be a "
            "model's answers to that question or a metric with a scale of its own."
        )
        self.add_note("Say which by giving the file after --model-answers or after --metrics.")


def read_judges(
    source: Any, study: Study, name: str = "", holds: Holds | None = None
) -> tuple[list[Judge], str]:
    """The judges with their rows about the study's outputs, and a note on what was left out.

    `name` is the one that the researcher gave, if any. Without `holds`, the file must show what it
    holds.
    """
    if study.scoring.judges:
        raise InputError(f"“{study.name}” holds a model's ratings, and a judge needs people's.")
    table = tables.read_table(source, required=["id"], optional=OURS, keep_line_ends=True)
    asked = study.scoring.questionnaire
    items = list((study.items or study.judgments)())
    if "output" not in table.columns and any(q.needs_output for q in asked.questions):
        outputs = {_key(item): item.get("output") or "" for item in items}
        for row in table.rows:
            row["output"] = outputs.get(_key({"system": ONLY_SYSTEM} | row), "")
    judges = judges_in(table, asked, name, holds)
    known = dict.fromkeys(map(_key, items))
    if judges[0].per_output:
        known = dict.fromkeys((key[0], system) for key in known for system in key[1:])
    kept = [replace(j, rows=[row for row in j.rows if _key(row) in known]) for j in judges]
    if not any(judge.rows for judge in kept):
        theirs, ours = (" and ".join(k) for k in (_key(judges[0].rows[0]), next(iter(known), ())))
        raise InputError(
            f"No row of {table.name} is about an output of “{study.name}”. Its first has the id "
            f"and system {theirs[:300]}, where one such as {ours[:300]} is needed."
        )
    notes = []
    if others := [_key(row) for judge in judges for row in judge.rows if _key(row) not in known]:
        notes.append(
            f"Left out: {amount(len(others), 'row')} about other outputs than those of "
            f"“{study.name}”. The first has the id and system {' and '.join(others[0])[:300]}."
        )
    if unread := _unread_columns(table, asked, judges):
        notes.append(f"Not read: the column{'s' if unread[1:] else ''} {listed(unread)[:300]}.")
    return [judge for judge in kept if judge.rows], " ".join(notes)


def _key(row: Row) -> tuple[str, ...]:
    """A row's id, and its systems in any order."""
    systems = (row.get(column) for column in ("system", *SYSTEM_COLUMNS))
    return (row["id"], *sorted(filter(None, systems)))


def _unread_columns(table: tables.Table, asked: Questionnaire, judges: list[Judge]) -> list[str]:
    if SETTINGS in table.columns:  # Our own export.
        return []
    read = {judge.settings.get("metric") for judge in judges}
    if read == {None}:
        read = {*answer_columns(table, asked).values()}
    return [column for column in table.columns if column not in (*OURS, *read)]


def judges_in(
    table: tables.Table, questionnaire: Questionnaire, name: str = "", holds: Holds | None = None
) -> list[Judge]:
    if "annotator" in table.columns and "judge" not in table.columns:
        raise InputError(
            f"{table.name} has the column annotator, so it seems to hold people's ratings. If they "
            "are a model's, rename that column to judge."
        )
    by_name: dict[str, list[tables.Row]] = {}
    for row in table.rows:
        if "judge" in table.columns and not 0 < len(row["judge"]) <= NAME_LENGTH:
            raise table.error(row, f"judge needs a name of 1 to {NAME_LENGTH} characters.")
        by_name.setdefault(row.setdefault("judge", ""), []).append(row)
    settings = settings_by(table, SETTINGS, "judge")
    own = answer_columns(table, questionnaire)
    if holds == "answers" and not own:
        names = ", ".join(question.name for question in questionnaire.questions)
        raise InputError(f"{table.name} has no column for a question ({names}).")
    if own and not holds:
        _check_surely_answers(table, questionnaire, own)
    metrics = _metrics(table, questionnaire) if holds == "metrics" or not own else []
    if len(by_name) * max(len(metrics), 1) > MAX_JUDGES:
        raise InputError(f"{table.name} has more than the limit of {MAX_JUDGES} judges or metrics.")
    judges = []
    for judge, lines in by_name.items():
        title = " ".join(filter(None, (name, judge if len(by_name) > 1 or not name else "")))
        for metric in metrics:
            scored = {score_column(q): metric for q in questionnaire.questions if is_scored(q)}
            rows = _rows(table, lines, questionnaire, scored, metric=True)
            called = _metric_name(title, metric, len(metrics), table, questionnaire)
            judges.append(Judge(called[-NAME_LENGTH:], rows, {"metric": metric}))
        if not metrics:
            said = settings.get(judge, {})
            rows = _rows(table, lines, questionnaire, own, metric="metric" in said)
            judges.append(Judge((title or Path(table.name).stem)[-NAME_LENGTH:], rows, said))
    if not any(judge.rows for judge in judges):
        raise InputError(f"{table.name} holds no answers.")
    return [judge for judge in judges if judge.rows]


def _metric_name(
    title: str, column: str, metrics: int, table: tables.Table, asked: Questionnaire
) -> str:
    """`title` is the name that the researcher or the column judge gave, if any."""
    vague = column_key(column) in (*VAGUE_NAMES, *(column_key(q.name) for q in asked.questions))
    if not title and not vague:
        return column
    title = title or Path(table.name).stem
    return f"{title} {column}" if metrics > 1 else title


def _check_surely_answers(table: tables.Table, asked: Questionnaire, own: dict[str, str]) -> None:
    """A column's name is not enough. Its cells must be the question's own answers, or else the
    file must name a judge, whose numbers are not all fractions far below the top of the scale."""
    if SETTINGS in table.columns:
        return
    for question in filter(is_scored, asked.questions):
        for column in filter(None, map(own.get, (question.name, score_column(question)))):
            cells = {cell for row in table.rows if given(cell := row[column].strip())}
            numbers = [found for cell in cells if (found := number(cell)) is not None]
            if not numbers or len(numbers) < len(cells):
                continue
            if question.buttons and all(question.place(cell) is not None for cell in cells):
                continue
            fractions = all(abs(n) <= 1 for n in numbers) and any(n % 1 for n in numbers)
            wide_scale = score_bounds(question)[1] > 1
            if "judge" not in table.columns or (fractions and wide_scale):
                raise AnswersOrMetric(table.name, column)


def answer_columns(table: tables.Table, questionnaire: Questionnaire) -> dict[str, str]:
    """The file's spelling of the questions' columns."""
    spelled, questions = {column_key(c): c for c in table.columns}, questionnaire.questions
    names = [question.name for question in questions]
    wanted = [*names, *(score_column(question) for question in questions if is_scored(question))]
    return {name: spelled[column_key(name)] for name in wanted if column_key(name) in spelled}


def _metrics(table: tables.Table, questionnaire: Questionnaire) -> list[str]:
    """The other columns in which most cells are numbers. The rest is refused by its row."""

    def numeric(column: str) -> bool:
        found = [number(row[column]) is not None for row in table.rows if given(row[column])]
        return 2 * sum(found) > len(found)

    unnamed = [f"column {place}" for place in range(1, len(table.columns) + 1)]
    if found := [c for c in table.columns if c not in (*OURS, *unnamed) and numeric(c)]:
        return found
    names = ", ".join(question.name for question in questionnaire.questions)
    raise InputError(
        f"{table.name} has no column for a question ({names}), and none with a metric's numbers."
    )


def _rows(
    table: tables.Table,
    lines: Sequence[tables.Row],
    asked: Questionnaire,
    columns: dict[str, str],
    *,
    metric: bool,
) -> list[Row]:
    systems = asked.system_columns
    if asked.comparative and not any(line.get("system_a") for line in lines):
        if not (metric and "system" in table.columns):
            raise InputError(
                f"{table.name} needs the columns {listed(systems)}, for compared outputs. "
                "A metric with one score for each output needs the column system."
            )
        systems = ("system",)
    finer = {
        question.name: _scale(question, (line[columns[question.name]] for line in lines))
        for question in asked.questions
        if question.name in columns
    }
    found: dict[tuple[str, ...], tuple[int, Row]] = {}
    for line in lines:
        try:
            row = _answers(line, asked, columns, finer)
            keys = _keys(line, systems)
            if asked.ranked and systems[1:]:
                check_rankings(keys | row, asked)
        except InputError as error:
            raise table.error(line, str(error)) from error
        if row:
            row, key = keys | row, item_key(keys, ("system", *item_columns(asked)))
            if (first := found.setdefault(key, (line.number, row)))[1] != row:
                cause = f"row {first[0]} has other answers of this judge for the same output."
                if not asked.comparative and "system" not in table.columns:
                    cause += " Several systems need a column system."
                raise table.error(line, cause)
    return [row for _, row in found.values()]


def _keys(line: tables.Row, systems: Sequence[str]) -> Row:
    cells = {"system": ONLY_SYSTEM} | line
    row: Row = {column: identifier(cells.get(column, "")) for column in ("id", *systems)}
    check_keys(row, list(row))
    premise = line.get("premise", "")
    view = "" if premise.casefold() == "both" else answer_in(premise, PREMISE)
    row |= {"premise": int(view) if view else None, "item": given(identifier(line.get("item", "")))}
    return row | {name: tables.whole_number(name, line[name]) for name in COUNTS if name in line}


Scale = tuple[Sequence[float], Sequence[float]]


def _scale(question: Question, cells: Iterable[str]) -> Scale | None:
    """None if a judge gave the question's own answers. Otherwise its numbers lie between some
    answers with these scores, or else, with none listed, they are taken as they are."""
    numbers = {cell: found for cell in set(cells) if (found := number(cell)) is not None}
    try:
        for cell in numbers if is_scored(question) else ():
            question.parse(cell)
        return None
    except InputError:
        points = [(number(each.value), each.score) for each in question.buttons]
    known = sorted((value, score) for value, score in points if value is not None)
    if known and known[0][0] <= min(numbers.values()) and max(numbers.values()) <= known[-1][0]:
        return [value for value, _ in known], [score for _, score in known]
    return (), ()


def _answer(cell: str, question: Question, line: tables.Row) -> str:
    output = line.get("output") or None
    if question.marks:
        cell = spans_for_plain_text(cell, output)
    if question.kind == "preference" and question.place(cell) is None:
        place = place_of_system(identifier(cell), line, ("system_a", "system_b"))
        cell = cell if place is None else "ab"[place]
    return answer_in(plain_line_ends(cell), question, output and plain_line_ends(output))


def _answers(
    line: tables.Row, asked: Questionnaire, columns: dict[str, str], finer: dict[str, Scale | None]
) -> Row:
    row: Row = {}
    for question in asked.questions:
        cell, column = line.get(columns.get(question.name, ""), ""), score_column(question)
        if (scale := finer.get(question.name)) and (found := number(cell)) is not None:
            row[column] = float(np.interp(found, *scale)) if scale[0] else found
        elif answer := _answer(cell, question, line):
            row[question.name] = answer
            if question.needs_output:
                row["output"] = plain_line_ends(line.get("output", ""))
        if column not in finer and (cell := given(line.get(columns.get(column, ""), ""))):
            if (found := number(cell)) is None:
                raise InputError(f"{columns[column]} is “{cell[:80]}”, but must be a number.")
            row[column] = found
    return row
