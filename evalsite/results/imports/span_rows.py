"""Spans from a table that has one row for each span."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.core.tables.headers import matching
from evalsite.protocol.question import number
from evalsite.results.imports.cells import identifier
from evalsite.results.imports.mapped_question import MappedQuestion, SpanRows
from evalsite.results.imports.mapping import FileMapping
from evalsite.results.imports.span_cells import INLINE_MARK, inline_span
from evalsite.results.imports.wide_to_long import joined, spelling

# The columns that say to which judgment a span belongs.
JUDGMENT_COLUMNS = ("id", "system", "premise", "annotator")
WMT_TEXTS = {"output": "target", "premise_text": "source"}

Judgment = tuple[str, ...]
# By judgment, its spans under the numbers of their rows.
SpansByJudgment = dict[Judgment, dict[int, dict[str, Any]]]


def judgment_of(row: Mapping[str, str]) -> Judgment:
    return tuple(identifier(row.get(name, "")) for name in JUDGMENT_COLUMNS)


def has_inline_marks(table: tables.Table, rows: SpanRows) -> bool:
    """Whether the spans are marked inside the text, since the table has no columns of offsets."""
    named = {"start", "end"} & rows.model_fields_set
    return not named and not matching(rows.start, table.columns)


def with_wmt_texts(mapping: FileMapping, table: tables.Table) -> FileMapping:
    """Where a mapping names no output, WMT's column `target` is the one that holds the marks."""
    found = {ours: [c] for ours, c in WMT_TEXTS.items() if c in table.columns}
    if "output" in mapping.columns or "output" not in found:
        return mapping
    marked = any(INLINE_MARK.search(row[WMT_TEXTS["output"]]) for row in table.rows)
    return replace(mapping, columns={**found, **mapping.columns}) if marked else mapping


def read_span_rows(
    table: tables.Table, mapping: FileMapping, mapped: MappedQuestion, fixed: Mapping[str, str]
) -> SpansByJudgment:
    """A row with no label marks nothing. `fixed` has the value of the placeholder {file}."""
    rows = mapped.rows
    assert rows
    inline = has_inline_marks(table, rows) and "output" in mapping.columns
    keys = {name: parts for name, parts in mapping.columns.items() if name in JUDGMENT_COLUMNS}
    wanted = [part for parts in keys.values() for part in parts if part not in fixed]
    wanted += mapping.columns["output"] if inline else (rows.start, rows.end)
    spelled = spelling(table, [*wanted, *filter(None, (rows.label, rows.category))])
    found: SpansByJudgment = {}
    for row in table.rows:
        cells = {column: row[name] for column, name in spelled.items()} | dict(fixed)
        if not (label := identifier(cells[rows.label])):
            continue
        if inline:
            start, end = inline_span(joined(cells, mapping.columns["output"]))
        else:
            start, end = _offset(cells[rows.start]), _offset(cells[rows.end])
        span = {"start": start, "end": end, "label": label}
        if category := identifier(cells.get(rows.category, "")):
            span["category"] = category
        try:
            alone = mapped.question.parse(json.dumps([span]))
        except InputError as error:
            raise table.error(row, str(error)) from error
        if inline and start is None and mapped.question.score(alone) == 0:
            continue  # A row such as WMT's "No-error": it has no place, and costs nothing.
        judgment = judgment_of({name: joined(cells, parts) for name, parts in keys.items()})
        found.setdefault(judgment, {})[row.number] = span
    return found


def _offset(cell: str) -> Any:
    """What is no whole number stays as it is, for the question to refuse."""
    found = number(cell)
    return int(found) if found is not None and found.is_integer() else cell.strip() or None
