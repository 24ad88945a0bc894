"""Reading the answers of judges, or the scores of metrics."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.core.names import NAME_LENGTH
from evalsite.core.tables import column_key, given
from evalsite.core.wording import amount
from evalsite.corpora.files import ONLY_SYSTEM, settings_by
from evalsite.protocol.columns import PAIR_COLUMNS, RESERVED
from evalsite.protocol.question import Question, number
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.imports.validation import PREMISE, answer_in, check_keys
from evalsite.results.statistics.judges import SETTINGS, Judge, is_scored, score_column
from evalsite.results.statistics.ratings import COUNTS, item_columns, item_key
from evalsite.results.statistics.table import Row
from evalsite.results.study import Study

MAX_JUDGES = 50
OURS = (*RESERVED, *PAIR_COLUMNS, "judge", SETTINGS)


def read_judges(source: Any, study: Study, name: str) -> tuple[list[Judge], str]:
    """With their rows about the study's outputs, and a note on any other rows. `name` is for a
    file that has no column judge."""
    if study.scoring.judges:
        raise InputError(f"“{study.name}” holds a model's ratings, and a judge needs people's.")
    table = tables.read_table(source, required=["id"], optional=OURS)
    questionnaire = study.scoring.questionnaire
    columns = ("id", *questionnaire.system_columns)

    def key(row: Row) -> tuple[str, ...]:
        return (row["id"], *sorted(row[column] for column in columns[1:]))

    known = dict.fromkeys(map(key, (study.items or study.judgments)()))
    judges = judges_in(table, questionnaire, name)
    kept = [replace(j, rows=[row for row in j.rows if key(row) in known]) for j in judges]
    if not any(judge.rows for judge in kept):
        theirs, ours = (" and ".join(k) for k in (key(judges[0].rows[0]), next(iter(known), ())))
        raise InputError(
            f"No row of {table.name} is about an output of “{study.name}”. Its first has the id "
            f"and system {theirs[:300]}, where one such as {ours[:300]} is needed."
        )
    others = [key(row) for judge in judges for row in judge.rows if key(row) not in known]
    note = others and (
        f"Left out: {amount(len(others), 'row')} about other outputs than those of "
        f"“{study.name}”. The first has the id and system {' and '.join(others[0])[:300]}."
    )
    return [judge for judge in kept if judge.rows], note or ""


def judges_in(table: tables.Table, questionnaire: Questionnaire, name: str = "") -> list[Judge]:
    if "annotator" in table.columns and "judge" not in table.columns:
        raise InputError(
            f"{table.name} has the column annotator, so it seems to hold people's ratings. If they "
            "are a model's, rename that column to judge."
        )
    if questionnaire.pairwise and not {"system_a", "system_b"} <= set(table.columns):
        raise InputError(f"{table.name} needs the columns system_a and system_b, for a preference.")
    by_name: dict[str, list[tables.Row]] = {}
    for row in table.rows:
        if not 0 < len(row.setdefault("judge", name[:NAME_LENGTH])) <= NAME_LENGTH:
            raise table.error(row, f"judge needs a name of 1 to {NAME_LENGTH} characters.")
        by_name.setdefault(row["judge"], []).append(row)
    settings = settings_by(table, SETTINGS, "judge")
    own = answer_columns(table, questionnaire)
    metrics = [] if own else _metrics(table, questionnaire)
    if len(by_name) * max(len(metrics), 1) > MAX_JUDGES:
        raise InputError(f"{table.name} has more than the limit of {MAX_JUDGES} judges or metrics.")
    judges = []
    for judge, rows in by_name.items():
        if own:
            judges.append(
                Judge(judge, _rows(table, rows, questionnaire, own), settings.get(judge, {}))
            )
        for metric in metrics:
            scored = {score_column(q): metric for q in questionnaire.questions if is_scored(q)}
            parts = [judge] if "judge" in table.columns else []
            title = " ".join(parts + ([metric] if len(metrics) > 1 or not parts else []))[
                -NAME_LENGTH:
            ]
            judges.append(
                Judge(title, _rows(table, rows, questionnaire, scored), {"metric": metric})
            )
    if not any(judge.rows for judge in judges):
        raise InputError(f"{table.name} holds no answers.")
    return [judge for judge in judges if judge.rows]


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
    table: tables.Table, lines: Sequence[tables.Row], asked: Questionnaire, columns: dict[str, str]
) -> list[Row]:
    finer = {
        question.name: _scale(question, (line[columns[question.name]] for line in lines))
        for question in asked.questions
        if question.name in columns
    }
    found: dict[tuple[str, ...], tuple[int, Row]] = {}
    for line in lines:
        try:
            row = _answers(line, asked, columns, finer)
            keys = _keys(line, asked)
        except InputError as error:
            raise table.error(line, str(error)) from error
        if row:
            row, key = keys | row, item_key(keys, item_columns(asked))
            if (first := found.setdefault(key, (line.number, row)))[1] != row:
                hint = (
                    " Several systems need a column system."
                    if "system" not in table.columns
                    else ""
                )
                cause = f"row {first[0]} has other answers of this judge for the same output."
                raise table.error(line, cause + (hint if not asked.pairwise else ""))
    return [row for _, row in found.values()]


def _keys(line: tables.Row, asked: Questionnaire) -> Row:
    row: Row = {column: line.get(column, ONLY_SYSTEM) for column in ("id", *asked.system_columns)}
    check_keys(row, list(row))
    premise = line.get("premise", "")
    view = "" if premise.casefold() == "both" else answer_in(premise, PREMISE)
    row |= {"premise": int(view) if view else None, "item": given(line.get("item", ""))}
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


def _answers(
    line: tables.Row, asked: Questionnaire, columns: dict[str, str], finer: dict[str, Scale | None]
) -> Row:
    row: Row = {}
    for question in asked.questions:
        cell, column = line.get(columns.get(question.name, ""), ""), score_column(question)
        if (scale := finer.get(question.name)) and (found := number(cell)) is not None:
            row[column] = float(np.interp(found, *scale)) if scale[0] else found
        elif answer := answer_in(cell, question, line.get("output") or None):
            row[question.name] = answer
        if column not in finer and (cell := given(line.get(columns.get(column, ""), ""))):
            if (found := number(cell)) is None:
                raise InputError(f"{columns[column]} is “{cell[:80]}”, but must be a number.")
            row[column] = found
    return row
