"""Ratings collected elsewhere, read through their mapping."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.core.tables import NamedBytes, column_key
from evalsite.core.tables.formats import MAX_ROWS
from evalsite.core.wording import listed
from evalsite.corpora.files import ONLY_SYSTEM
from evalsite.results.imports import rankings, span_rows
from evalsite.results.imports.cells import BlankCells, empty_answer
from evalsite.results.imports.mapped_question import MappedQuestion
from evalsite.results.imports.mapping import FILE_NAME, FileMapping, with_outputs
from evalsite.results.imports.span_cells import without_marks
from evalsite.results.imports.validation import ORIGINAL, checked_study
from evalsite.results.imports.wide_to_long import PLACEHOLDER, joined, spread
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.study import Study, text_columns


def read_mapped(file: NamedBytes, mapping: FileMapping, spans: NamedBytes | None = None) -> Study:
    """A question with one row for each span has those rows in `spans`, or else in `file`."""
    questionnaire = mapping.questionnaire
    by_cell = [mapped for mapped in mapping.questions if not mapped.rows]
    by_row = [mapped for mapped in mapping.questions if mapped.rows]
    if spans and not by_row:
        raise InputError("For a file of spans, the mapping must give its question the key rows.")
    table = _read(file, mapping, mapping.header_rows)
    span_table = _read(spans, mapping) if spans else table
    inline = any(span_rows.has_inline_marks(span_table, m.rows) for m in by_row if m.rows)
    if inline:
        mapping = span_rows.with_wmt_texts(mapping, table)
    texts = [column for column in text_columns(questionnaire) if column in mapping.columns]
    kept = _kept_columns(mapping)
    mapping = replace(mapping, columns={**mapping.columns, **{name: [name] for name in kept}})
    constants = {FILE_NAME: Path(file.name).stem}

    rows = _limited(table, _rows(table, mapping, by_cell, constants))
    ours = tables.Table(table.name, tuple(mapping.columns), rows)
    for mapped in by_row:
        marked = span_rows.read_span_rows(span_table, mapping, mapped, constants)
        _add_spans(ours, mapped.question.name, marked, span_table.name)
    for row in rows:
        if inline:
            row.update((column, without_marks(row[column])) for column in texts)
        if "system" in questionnaire.system_columns:
            row.setdefault("system", ONLY_SYSTEM)
    if mapping.systems_separator:
        rows[:] = _limited(table, _by_system(rows, mapping.systems_separator))
    if questionnaire.ranked and "system" in mapping.columns:
        rows[:] = rankings.screens(ours, questionnaire)
        questionnaire = with_outputs(questionnaire, max([3, *map(rankings.systems_shown, rows)]))
        texts = [column for column in text_columns(questionnaire) if rows and column in rows[0]]
    scoring = Scoring(questionnaire, document=mapping.document)
    study = checked_study(ours, scoring, [*texts, *kept], mapping.repeats)
    if varying := [column for column in kept if column not in study.text_columns]:
        raise InputError(
            f"{table.name}: the column {varying[0]} differs between judgments of one output, so it "
            "cannot be kept with that output."
        )
    if differing := [column for column in texts if column not in study.text_columns]:
        note = (
            f"In {table.name}, judgments of one item have different texts as {listed(differing)}, "
            "so those texts were not kept."
        )
        study = replace(study, notes=[note])
    if not mapping.by_models:
        return study
    models = dict.fromkeys(sorted({row["annotator"] for row in study.judgments()} - {""}), ())
    return replace(study, scoring=replace(study.scoring, judges=models))


def _kept_columns(mapping: FileMapping) -> list[str]:
    kept = [column for column in dict.fromkeys(mapping.keep) if column not in mapping.columns]
    if taken := [c for c in kept if column_key(c) in mapping.questionnaire.taken_keys]:
        raise InputError(f"The column {taken[0]} cannot be kept, as the results need its name.")
    return kept


def _rows(
    table: tables.Table,
    mapping: FileMapping,
    questions: Sequence[MappedQuestion],
    constants: Mapping[str, str],
) -> Iterator[tables.Row]:
    """The table in our columns, with one row for each item of each of its rows."""
    asked, others = _columns(mapping, questions)
    unmet = {mapped.question.name: mapped for mapped in questions}
    blanks: dict[str, list[int]] = {}
    seen_unanswered: set[tuple[str, ...]] = set()
    keys = ("id", "system", *rankings.SYSTEM_COLUMNS)
    for found, answers, cells in spread(table, asked, others, mapping.each, constants):
        row = tables.Row({name: joined(cells, parts) for name, parts in mapping.columns.items()})
        row.number = found.number
        row["excluded"] = str(any(values.holds(cells[c]) for c, values in mapping.exclude.items()))
        for mapped in questions:
            name = mapped.question.name
            row[name] = ""
            if not all(values.holds(cells[column]) for column, values in mapped.where.items()):
                continue
            unmet.pop(name, None)
            try:
                row[name] = mapped.answer(answers, row)
            except InputError as error:
                raise table.error(found, str(error)) from error
            nothing = empty_answer(mapped.question)
            if not nothing or not row["id"].strip() or not mapped.is_blank(answers):
                continue
            if mapping.questionnaire.asks(mapped.question, row):
                if mapped.layout.blank == "nothing":
                    row[name] = nothing
                elif mapped.layout.blank is None:
                    blanks.setdefault(mapped.column, []).append(row.number)
        if mapping.questionnaire.pairwise:
            row[ORIGINAL] = "\0".join(found.values())
        if len(questions) < len(mapping.questions) or any(row[q.question.name] for q in questions):
            yield row
        elif (output := tuple(row.get(key, "") for key in keys)) not in seen_unanswered:
            seen_unanswered.add(output)  # One such row shows that the system was there.
            yield row
    for name, mapped in unmet.items():
        wanted = " and ".join(f"{' or '.join(v.listed)} under {c}" for c, v in mapped.where.items())
        raise InputError(f"{table.name} has no row with {wanted}, as the question {name} needs.")
    for column, numbers in blanks.items():
        raise BlankCells(table.name, column, numbers)


def _add_spans(ours: tables.Table, name: str, marked: span_rows.SpansByJudgment, file: str) -> None:
    for row in ours.rows:
        row[name] = json.dumps(list(marked.get(span_rows.judgment_of(row), {}).values()))
    judged = set(map(span_rows.judgment_of, ours.rows))
    if stray := next((judgment for judgment in marked if judgment not in judged), None):
        keys = zip(span_rows.JUDGMENT_COLUMNS, stray, strict=True)
        raise InputError(
            f"{file}, row {min(marked[stray])}: {ours.name} has no judgment with "
            f"{listed(f'the {key} “{cell}”' for key, cell in keys if key in ours.columns)}."
        )


def _by_system(rows: Iterable[tables.Row], separator: str) -> Iterator[tables.Row]:
    """Systems that stand in one cell wrote one text, so they share an item."""
    for row in rows:
        systems = sorted({name.strip() for name in row["system"].split(separator)} - {""})
        for system in systems or [""]:
            own = tables.Row(row, system=system, item=row.get("item") or separator.join(systems))
            own.number = row.number
            yield own


def _limited(table: tables.Table, rows: Iterator[tables.Row]) -> list[tables.Row]:
    found = list(islice(rows, MAX_ROWS + 1))
    if len(found) > MAX_ROWS:
        raise InputError(f"{table.name} holds more than the limit of {MAX_ROWS:,} judgments.")
    return found


def _columns(
    mapping: FileMapping, questions: Sequence[MappedQuestion]
) -> tuple[list[str], list[str]]:
    """The file's columns that hold these questions' answers, and the others that are needed."""
    asked = [column for mapped in questions for column in mapped.columns]
    others = [column for parts in mapping.columns.values() for column in parts]
    return asked, [*others, *mapping.exclude, *(c for mapped in questions for c in mapped.where)]


def _read(file: NamedBytes, mapping: FileMapping, header_rows: int = 1) -> tables.Table:
    """Any of the mapping's names can be a path into nested JSON, such as doc.article."""
    keys = dict.fromkeys([*mapping.columns["id"], *mapping.columns["annotator"]])
    asked, others = _columns(mapping, [mapped for mapped in mapping.questions if not mapped.rows])
    named = [column for column in (*asked, *others, *mapping.keep) if "{" not in column]
    table = tables.read_table(
        NamedBytes(file.name, file.getvalue()),
        required=[column for column in keys if not PLACEHOLDER.search(column)],
        paths=named,
        texts=[
            c
            for name in mapping.questionnaire.output_columns
            for c in mapping.columns.get(name, ())
        ],
        header_rows=header_rows,
        keep_line_ends=True,
    )
    for path in named:
        is_path = path in table.columns and re.split(r"[.\[]", path)[0] in {*table.columns} - {path}
        if is_path and not any(row[path] for row in table.rows):
            raise InputError(f"{table.name}: no row has anything at the path {path}.")
    return table
