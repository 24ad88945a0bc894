"""A file as people save it, as a table of text."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from evalsite.core.errors import InputError
from evalsite.core.tables import formats, formulas
from evalsite.core.tables.formats import Line, Upload
from evalsite.core.tables.headers import HEADER_WITHIN, Columns, Wanted, column_key
from evalsite.core.tables.text import text_table

# What R, pandas and spreadsheets write for no value.
MISSING = frozenset(("na", "n/a", "#n/a", "<na>", "nan", "null"))
# Not 1,000, which may be one or a thousand.
_COUNT = re.compile(r"\d{1,9}(\.0*|,0{1,2})?|\d([.,]\d+)?[eE]\+?0?[0-8]")


class Row(dict[str, str]):
    """Cells by column. `number` is the row as a spreadsheet shows it."""

    __slots__ = ("number",)
    number: int


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...]
    rows: list[Row]

    def error(self, row: Row, cause: str) -> InputError:
        return InputError(f"{self.name}, row {row.number}: {cause}")


def given(cell: str) -> str:
    """For a cell that holds a number or an answer. In a text, NA may be a word."""
    return "" if cell.casefold() in MISSING else cell


def whole_number(column: str, cell: str) -> int | None:
    """A count in any form that a spreadsheet gives it, such as 3.0, or None if it is missing."""
    if not given(cell):
        return None
    if _COUNT.fullmatch(cell) and (number := float(cell.replace(",", "."))).is_integer():
        return int(number)
    raise InputError(f"{column} must be a whole number or empty, not “{cell}”.")


def read_table(
    source: Path | str | Upload,
    *,
    required: Sequence[str],
    optional: Sequence[str] = (),
    columns: Columns | None = None,
    texts: Sequence[str] = (),
    lines_as: str | None = None,
    header_rows: int = 1,
    unescape: bool = True,
) -> Table:
    """Read CSV, TSV, XLSX, JSON or JSON Lines; every cell is stripped text.

    The header is the first row that has all `required` columns, under our names or those that
    `columns` gives. They and the `optional` ones get the spelling given here, and other columns
    keep theirs. Neither they nor `texts` may hold a JSON structure. With `lines_as`, a .txt file
    that has no header is read as that one column. Of several `header_rows` the first names the
    columns, and with none they are numbered from 1. `unescape` undoes the writer's escape of
    formulas.
    """
    wanted = Wanted(required, optional, columns)
    wanted.check()
    sought = wanted if header_rows else Wanted()
    name, data = formats.read_bytes(source)
    if data.startswith(b"PK\3\4"):
        lines = _from_workbook(name, data, sought, header_rows)
    else:
        text = formats.decode(name, data)
        del data
        if not text.strip():
            raise InputError(f"{name} is empty.")
        if formats.is_json(name, text):
            lines, header_rows = _from_json(name, text), 1
        else:
            plain = lines_as if Path(name).suffix.lower() in ("", ".txt") and not columns else None
            lines = text_table(name, text, sought, plain, header=bool(header_rows))
    if header_rows:
        del lines[1:header_rows]
    else:
        width = max(len(cells) for _, cells in lines)
        lines.insert(0, (lines[0][0], [str(place) for place in range(1, width + 1)]))
    if wanted.missing(lines[0][1]):
        raise wanted.refusal(name, [lines[:1]])
    return _table(name, lines, wanted, [*required, *texts], unescape)


def _from_workbook(name: str, data: bytes, wanted: Wanted, header_rows: int) -> list[Line]:
    sheets = formats.sheets(name, data)
    tables = {
        title: lines[start:] if header_rows else lines
        for title, lines in sheets.items()
        if (start := wanted.header_index(lines)) is not None
    }
    if not tables:
        largest = sorted(sheets.values(), key=len, reverse=True)
        raise wanted.refusal(name, (lines[:HEADER_WITHIN] for lines in largest))
    if not wanted.required:  # A sheet of notes has one column.
        tables = {title: lines for title, lines in tables.items() if lines[0][1][1:]} or tables
    if len(tables) > 1:
        raise InputError(f"{name}: the sheets {', '.join(tables)} all hold a table. Keep one.")
    return next(iter(tables.values()))


def _from_json(name: str, text: str) -> list[Line]:
    header: dict[str, str] = {}

    def body() -> Iterator[Line]:
        for number, record in formats.json_records(name, text):
            cells = {column_key(key) or key: value for key, value in record.items()}
            if len(cells) < len(record):
                raise InputError(f"{name}, row {number}: two keys differ only in case or marks.")
            for key in record:
                header.setdefault(column_key(key) or key, key)
            yield number, [cells.get(key, "") for key in header]

    if not (rows := list(formats.limited(name, body()))):
        raise InputError(f"{name} has no rows.")
    return [(1, list(header.values())), *rows]


def _table(
    name: str, lines: list[Line], wanted: Wanted, texts: Sequence[str], unescape: bool
) -> Table:
    def clean(cell: str) -> str:
        text = unicodedata.normalize("NFC", cell.strip())
        return formulas.unescape(text) if unescape else text

    (first, header), body = lines[0], lines[1:]
    if len(header) * len(body) > formats.MAX_CELLS:  # A short row is filled up.
        raise InputError(
            f"{name} has {len(header):,} columns and {len(body):,} rows, which is past the limit "
            f"of {formats.MAX_CELLS:,} cells. Remove the columns that you do not need."
        )
    ours = wanted.places(header)
    columns = {
        index: ours.get(index) or clean(cell) or f"column {index + 1}"
        for index, cell in enumerate(header)
        if cell.strip() or any(index < len(cells) and cells[index].strip() for _, cells in body)
    }
    for column, count in Counter(columns.values()).items():
        if count > 1:
            raise InputError(f"{name}, row {first}: the header has “{column}” {count} times.")

    table, empty = Table(name, tuple(columns.values()), []), dict.fromkeys(columns.values(), "")
    for number, cells in body:
        # Files that were joined end to end repeat the header, with its byte-order mark.
        if len(header) > 1 and [cells[0].lstrip("\ufeff"), *cells[1:]] == header:
            continue
        row = Row(empty)
        row.number = number
        if len(cells) > len(header):
            raise table.error(
                row,
                f"it has {len(cells)} cells, but the header has {len(header)}. "
                "Put a text that holds the separator in quotation marks.",
            )
        if formats.UNSTORABLE.search("".join(cells)):
            raise table.error(row, f"it {formats.UNSTORABLE_CAUSE}")
        for index, cell in enumerate(cells):
            if column := columns.get(index, ""):
                try:
                    row[column] = clean(cell if type(cell) is str else _text(cell, column, texts))
                except InputError as error:
                    raise table.error(row, str(error)) from error
        table.rows.append(row)
    if not table.rows:
        raise InputError(f"{name} has a header but no rows.")
    return table


def _text(cell: str, column: str, texts: Sequence[str]) -> str:
    if isinstance(cell, formats.Uncomputed):
        raise InputError(
            f"the cell {cell} is a formula with no stored value. If it is a text that starts with "
            "=, save the table as CSV. If not, open the file in a spreadsheet and save it again."
        )
    if column not in texts:
        return cell
    match json.loads(cell):
        case []:
            return ""
        case [str(text)]:  # As a model's list of completions is saved.
            return text
    raise InputError(f"{column} must be one text, but is {cell[:80]}.")
