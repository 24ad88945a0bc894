"""Ratings collected elsewhere, read through their mapping."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.core.tables.formats import MAX_ROWS
from evalsite.core.wording import listed
from evalsite.corpora.files import ONLY_SYSTEM
from evalsite.protocol.question import number
from evalsite.results.imports.mapping import FileMapping, MappedQuestion
from evalsite.results.imports.validation import ORIGINAL, checked_study
from evalsite.results.imports.wide_to_long import PLACEHOLDER, spelling, spread
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.study import Study, text_columns

# What tells, in a table of spans, to which judgment a row belongs.
JUDGMENT = ("id", "system", "premise", "annotator")

Judgment = tuple[str, ...]


def read_mapped(source: Any, mapping: FileMapping, spans: Any = None) -> Study:
    """A question with a row a span has them in the file `spans`, or else in the ratings' own."""
    columns, questionnaire = mapping.columns, mapping.questionnaire
    table = _read(source, mapping, mapping.header_rows)
    by_cell = [mapped for mapped in mapping.questions if not mapped.rows]
    by_row = [mapped for mapped in mapping.questions if mapped.rows]
    if spans and not by_row:
        raise InputError("For a file of spans, the mapping must give its question the key rows.")
    span_table = _read(spans, mapping) if spans else table
    marked = {each.question.name: _spans(span_table, mapping, each) for each in by_row}

    ours = tables.Table(table.name, tuple(columns), _limited(table, _rows(table, mapping, by_cell)))
    for row in ours.rows:
        for name, given in marked.items():
            row[name] = json.dumps(list(given.get(_judgment(row), {}).values()))

    judged = set(map(_judgment, ours.rows)) if marked else set()
    for given in marked.values():
        if stray := next((judgment for judgment in given if judgment not in judged), None):
            keys = zip(JUDGMENT, stray, strict=True)
            raise InputError(
                f"{span_table.name}, row {min(given[stray])}: {table.name} has no judgment with "
                f"{listed(f'the {name} “{cell}”' for name, cell in keys if name in columns)}."
            )
    for row in ours.rows:
        row.setdefault("system", ONLY_SYSTEM)
    if mapping.systems_separator:
        ours.rows[:] = _limited(table, _by_system(ours.rows, mapping.systems_separator))
    texts = [column for column in text_columns(questionnaire) if column in columns]
    return checked_study(ours, Scoring(questionnaire), texts, mapping.repeats)


def _rows(
    table: tables.Table, mapping: FileMapping, questions: Sequence[MappedQuestion]
) -> Iterator[tables.Row]:
    """In our columns, one for each of a row's items."""
    asked = [column for mapped in questions for column in mapped.radios or [mapped.column]]
    conditions = [column for mapped in questions for column in mapped.where]
    others = [*_parts(mapping.columns.values()), *mapping.exclude, *conditions]
    unmet = {mapped.question.name: mapped for mapped in questions}
    for found, answers, cells in spread(table, asked, others, mapping.each):
        row = tables.Row({name: _joined(cells, parts) for name, parts in mapping.columns.items()})
        row.number = found.number
        row["excluded"] = str(any(values.holds(cells[c]) for c, values in mapping.exclude.items()))
        for mapped in questions:
            name = mapped.question.name
            row[name] = ""
            if all(values.holds(cells[column]) for column, values in mapped.where.items()):
                unmet.pop(name, None)
                try:
                    row[name] = mapped.answer(answers)
                except InputError as error:
                    raise table.error(found, str(error)) from error
        if mapping.questionnaire.pairwise:
            row[ORIGINAL] = "\0".join(found.values())
        if len(questions) < len(mapping.questions) or any(row[q.question.name] for q in questions):
            yield row
    for name, mapped in unmet.items():
        wanted = " and ".join(f"{' or '.join(v.listed)} under {c}" for c, v in mapped.where.items())
        raise InputError(f"{table.name} has no row with {wanted}, as the question {name} needs.")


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


def _spans(
    table: tables.Table, mapping: FileMapping, mapped: MappedQuestion
) -> dict[Judgment, dict[int, dict[str, Any]]]:
    """Each judgment's spans, by their rows' numbers. A row with no label marks nothing."""
    assert mapped.rows
    names = {name: parts for name, parts in mapping.columns.items() if name in JUDGMENT}
    spelled = spelling(table, [*_parts(names.values()), *dict(mapped.rows).values()])
    found: dict[Judgment, dict[int, dict[str, Any]]] = {}
    for row in table.rows:
        cells = {column: row[name] for column, name in spelled.items()}
        if not (label := cells[mapped.rows.label]):
            continue
        span = {end: _offset(cells[getattr(mapped.rows, end)]) for end in ("start", "end")}
        try:
            mapped.question.parse(json.dumps([span | {"label": label}]))
        except InputError as error:
            raise table.error(row, str(error)) from error
        judgment = _judgment({name: _joined(cells, parts) for name, parts in names.items()})
        found.setdefault(judgment, {})[row.number] = span | {"label": label}
    return found


def _offset(cell: str) -> Any:
    """What is no whole number stays as it is, for the question to refuse."""
    found = number(cell)
    return int(found) if found is not None and found.is_integer() else cell or None


def _judgment(row: Mapping[str, str]) -> Judgment:
    return tuple(row.get(name, "") for name in JUDGMENT)


def _read(source: Any, mapping: FileMapping, header_rows: int = 1) -> tables.Table:
    keys = _parts((mapping.columns["id"], mapping.columns["annotator"]))
    required = [column for column in keys if not PLACEHOLDER.search(column)]
    return tables.read_table(source, required=required, header_rows=header_rows)


def _parts(columns: Iterable[Sequence[str]]) -> list[str]:
    return [column for parts in columns for column in parts]


def _joined(cells: Mapping[str, str], parts: Sequence[str]) -> str:
    if len(parts) == 1:
        return cells[parts[0]]
    found = [cells[part] for part in parts]
    return " / ".join(found) if any(found) else ""
