"""Whether a table that a bundle stores is what its judgments give."""

import csv
import io
from collections import defaultdict
from itertools import islice
from math import isclose
from typing import Any

from evalsite.core.tables import formulas
from evalsite.protocol.question import number
from evalsite.results.exports.bundle import VERSION
from evalsite.results.imports import old_bundles
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.table import Row

# The columns that tell the rows of a table apart, in any order.
KEYS = (
    *("question", "measure", "judge", "statistic", "id", "system", "system_a", "system_b"),
    *("opponent", "first", "second", "premise", "item", "annotator", "answer", "start", "end"),
)
MAX_LINE_BYTES = 2**24
# So many rows of an old bundle's table may be of kinds that are no longer computed.
MAX_OUTDATED_ROWS = 20_000


def matches(stored: bytes, name: str, report: Report, version: int) -> bool:
    """Each stored row must equal a computed one in the stored columns. A later release may sort a
    table otherwise, add columns and statistics, and reword a note."""
    table = report.table(name)
    rows = list(table.rows)
    most = len(rows) + 2 if version == VERSION else len(rows) + MAX_OUTDATED_ROWS
    try:
        columns, *lines = _lines(stored, most, version)
    except (csv.Error, ValueError):
        return False
    if not set(columns) <= set(table.columns) or any(len(line) != len(columns) for line in lines):
        return False
    found = [dict(zip(columns, line, strict=True)) for line in lines]
    if version < VERSION:
        columns, found, rows = old_bundles.comparable(name, columns, found, rows, report, version)

    keys = [column for column in KEYS if column in columns]
    unmatched: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    for row in rows:
        unmatched[tuple(_spelled(row.get(key)) for key in keys)].append(row)
    for cells in found:
        candidates = unmatched[tuple(cells[key] for key in keys)]
        same = (r for r in candidates if all(_same(c, cells[c], r.get(c)) for c in columns))
        if (match := next(same, None)) is None:
            return False
        candidates.remove(match)
    return len(found) == len(rows)


def _lines(stored: bytes, most: int, version: int) -> list[list[str]]:
    text = io.TextIOWrapper(io.BytesIO(stored), "utf-8", newline="")
    lines = islice(csv.reader(iter(lambda: text.readline(MAX_LINE_BYTES), "")), most)
    if version < old_bundles.ESCAPES_FORMULAS:
        return list(lines)
    return [list(map(formulas.unescape, line)) for line in lines]


def _spelled(value: Any) -> str:
    return "" if value is None else str(value)


def _same(column: str, cell: str, value: Any) -> bool:
    if cell == _spelled(value):
        return True
    if isinstance(value, float):  # The order of a sum can move the last of twelve digits.
        return (found := number(cell)) is not None and isclose(found, value, abs_tol=1e-11)
    return isinstance(value, str) and column.rpartition("_")[2] == "note"
