"""Reading judgments in Evalsite's own columns: an export, or a file that is laid out like one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.core.tables import Columns, NamedBytes, column_key, given
from evalsite.protocol.columns import OUTPUT_COLUMNS, PAIR_COLUMNS, RESERVED
from evalsite.protocol.library import builtin, usual_name
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.imports.cells import BlankCells, empty_answer
from evalsite.results.imports.concatenated import ADVICE, check_not_joined
from evalsite.results.imports.judged import judged_study
from evalsite.results.imports.judges import OURS, answer_columns, judges_in
from evalsite.results.imports.mapping import with_outputs
from evalsite.results.imports.rankings import SYSTEM_COLUMNS
from evalsite.results.imports.row_checks import key_columns
from evalsite.results.imports.validation import checked_study
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.study import Study, text_columns

OPTIONAL = tuple(dict.fromkeys((*RESERVED, *PAIR_COLUMNS, *SYSTEM_COLUMNS, *OUTPUT_COLUMNS)))


@dataclass(frozen=True)
class Judgments:
    """A table that has the columns of its questionnaire. Its `annotator` column holds people, or
    else the file's name, or else it has `judge` in that place."""

    table: tables.Table
    scoring: Scoring
    rated_by: Literal["annotator", "file", "judge"]

    def study(self) -> Study:
        table, asked = self.table, self.scoring.questionnaire
        if self.rated_by == "judge":
            return judged_study(table.name, judges_in(table, asked, holds="answers"), self.scoring)
        check_not_joined(table, asked)
        spelling = {column_key(column): column for column in table.columns}
        for question in asked.questions:
            if (spelled := spelling[column_key(question.name)]) != question.name:
                for row in table.rows:
                    row[question.name] = row.pop(spelled)
        if "scoring" not in table.columns:  # In our own exports, a blank is no answer.
            _check_no_blank_cells(table, asked)
        taken = asked.taken_keys
        others = [
            c for c in table.columns if c in text_columns(asked) or column_key(c) not in taken
        ]
        return checked_study(table, self.scoring, others)


@dataclass(frozen=True)
class Reader:
    """Finds out in which of the three ways a file says who rated."""

    file: NamedBytes
    questionnaire: Questionnaire | None
    columns: Columns | None = None
    max_rows: int | None = None

    def read(self, *, one_of_several: bool) -> Judgments:
        named = self.columns or {}
        if named.get("annotator") == "" and "judge" not in named:
            return self._by_file_name(self._table("id"))
        try:
            return self._checked(self._table("id", "annotator"), "annotator")
        except tables.NoHeader as error:
            if found := self.by_judge() or (self._surely_by_file() if one_of_several else None):
                return found
            if not any("--mapping" in note for note in getattr(error, "__notes__", ())):
                error.add_note(
                    "If each file holds one person's ratings, write --column annotator= and its "
                    "name stands for that person. For another tool's ratings, give a --mapping."
                )
            raise

    def by_judge(self) -> Judgments | None:
        """None unless the file answers the questions, since other tools call people judges."""
        try:
            table = self._table("id", "judge", optional=OURS)
        except tables.NoHeader:
            return None
        scoring = _scoring(table, self.questionnaire)
        if "annotator" in table.columns or not answer_columns(table, scoring.questionnaire):
            return None
        return Judgments(table, scoring, "judge")

    def _surely_by_file(self) -> Judgments | None:
        """None if the file has any column that could say who rated."""
        with suppress(tables.NoHeader):
            table = self._table("id")
            known = _scoring(table, self.questionnaire).questionnaire.taken_keys - {"annotator"}
            if set(map(column_key, table.columns)) <= known:
                return self._by_file_name(table)
        return None

    def _by_file_name(self, table: tables.Table) -> Judgments:
        for row in table.rows:
            row["annotator"] = Path(table.name).stem
        return self._checked(replace(table, columns=(*table.columns, "annotator")), "file")

    def _checked(self, table: tables.Table, rated_by: Literal["annotator", "file"]) -> Judgments:
        scoring = _scoring(table, self.questionnaire)
        _check_columns(table, scoring.questionnaire)
        return Judgments(table, scoring, rated_by)

    def _table(self, *required: str, optional: Sequence[str] = OPTIONAL) -> tables.Table:
        return tables.read_table(
            NamedBytes(self.file.name, self.file.getvalue()),
            required=required,
            optional=optional,
            columns=self.columns,
            keep_line_ends=True,
            max_rows=self.max_rows,
        )


def _check_columns(table: tables.Table, asked: Questionnaire) -> None:
    needed = [*key_columns(asked), *(question.name for question in asked.questions)]
    if asked.compares_views:
        needed.append("premise")
    if any(question.needs_output for question in asked.questions):
        needed.append("output")
    needed += [measure.weight for measure in asked.measures if measure.weight]
    found = set(map(column_key, table.columns))
    for name in needed:
        if column_key(name) not in found:
            lacking = tables.NoHeader(
                f"{table.name} has no column {name}, which the questionnaire {asked.name} needs. "
                f"Its columns are {', '.join(table.columns)}."
            )
            lacking.add_note(
                f"Name yours with --column {name}=NAME, name another questionnaire with "
                "--questionnaire, or give a --mapping."
            )
            raise lacking


def _check_no_blank_cells(table: tables.Table, asked: Questionnaire) -> None:
    for question in asked.questions:
        if empty_answer(question) and question.required and not question.when:
            blank = [row.number for row in table.rows if not given(row[question.name].strip())]
            if blank:
                raise BlankCells(table.name, question.name, blank)


def _scoring(table: tables.Table, questionnaire: Questionnaire | None) -> Scoring:
    marked = table.rows if {"scoring", "caveats"} & {*table.columns} else []
    cells = {row["scoring"]: row for row in marked if given(row.get("scoring", ""))}
    if not cells:
        simulated = any("simulated" in row.get("caveats", "") for row in marked)
        asked = questionnaire or _usual(table)
        if asked.ranked:
            asked = with_outputs(asked, max(3, len({*SYSTEM_COLUMNS} & {*table.columns})))
        return Scoring(asked, simulated=simulated)
    (text, row), *more = cells.items()
    if more:
        raise table.error(
            more[0][1],
            f"its scoring settings differ from those in row {row.number}. {ADVICE}",
        )
    try:
        scoring = Scoring.from_json(text)
    except InputError as error:
        raise table.error(row, str(error)) from error
    # The wording at launch wins over today's questionnaire of the same name.
    if questionnaire and questionnaire.name != scoring.questionnaire.name:
        return replace(scoring, questionnaire=questionnaire)
    return scoring


def _usual(table: tables.Table) -> Questionnaire:
    """The questionnaire for pairs of sentences, unless a row has several systems."""
    if "system" in table.columns or "system_a" not in table.columns:
        return builtin(usual_name(2))
    return builtin("ranking" if "system_c" in table.columns else "preference")
