"""Writing tables, some rows at a time, so that memory stays flat."""

import csv
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

from evalsite.core.errors import InputError
from evalsite.core.tables import formulas
from evalsite.core.tables.by_column import ByColumn, column_of

Rows = Iterable[Mapping[str, Any]]
ROWS_AT_ONCE = 1000
XLSX_ROWS = 1_048_576
XLSX_CELL_LENGTH = 32_767
SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".json")
# What a workbook spells as _x001B_: what XML cannot hold, and an underscore that would start that.
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def _pieces(columns: Sequence[str], rows: Rows) -> Iterator[list[Sequence[Any]]]:
    """The header and then some rows at a time, each as the cells of every column."""
    yield [[column] for column in columns]
    if isinstance(rows, ByColumn):
        whole = [column_of(rows, column) for column in columns]
        for start in range(0, len(rows), ROWS_AT_ONCE):
            yield [cells[start : start + ROWS_AT_ONCE] for cells in whole]
    else:
        remaining = iter(rows)
        while piece := list(islice(remaining, ROWS_AT_ONCE)):
            yield [column_of(piece, column) for column in columns]


def csv_lines(
    columns: Sequence[str], rows: Rows, *, escape: bool = True, delimiter: str = ","
) -> Iterator[str]:
    """CSV in pieces of many rows. None is an empty cell."""
    for piece in _pieces(columns, rows):
        lines = zip(*(map(_escaped, piece) if escape else piece), strict=True)
        written: list[str] = []
        # The csv module quotes a carriage return only if the line terminator has one.
        csv.writer(SimpleNamespace(write=written.append), delimiter=delimiter).writerows(lines)
        yield "".join(f"{line[:-2]}\n" for line in written)


def _escaped(cells: Sequence[Any]) -> Sequence[Any]:
    """Most cells repeat and few need an escape, so each distinct text is looked at once."""
    texts = {cell for cell in cells if isinstance(cell, str)}
    risky = {text: safe for text in texts if (safe := formulas.escape(text)) != text}
    return [risky.get(c, c) if isinstance(c, str) else c for c in cells] if risky else cells


def _json_lines(columns: Sequence[str], rows: Rows, *, array: bool) -> Iterator[str]:
    records = (json.dumps({c: row.get(c) for c in columns}, ensure_ascii=False) for row in rows)
    if not array:
        yield from (f"{record}\n" for record in records)
        return
    yield "["
    yield from (f"{',' if place else ''}\n{record}" for place, record in enumerate(records))
    yield "\n]\n"


def write_xlsx(columns: Sequence[str], rows: Rows, file: IO[bytes]) -> None:
    from openpyxl import Workbook  # Slow to import, and most files are text.
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def cell(value: Any, column: str, number: int) -> Any:
        if not isinstance(value, str):
            return value
        text = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
        if len(text.encode("utf-16-le")) > 2 * XLSX_CELL_LENGTH:
            raise InputError(
                f"A cell of a workbook holds at most {XLSX_CELL_LENGTH:,} characters, and the "
                f"{column[:50]} of row {number} has more. Ask for CSV."
            )
        risky = formulas.escape(text) != text
        if not risky and not text.startswith("#"):
            return text  # It is written much faster than a cell.
        made = WriteOnlyCell(sheet, text)
        made.data_type = "s"  # Or else "=1" would be a formula, and "#N/A" an error.
        if risky:
            made.quotePrefix = True  # It then stays text when somebody edits it.
        return made

    try:
        lines = chain.from_iterable(zip(*piece, strict=True) for piece in _pieces(columns, rows))
        for number, line in enumerate(lines, 1):
            if number > XLSX_ROWS:
                raise InputError(f"A sheet holds at most {XLSX_ROWS:,} rows. Ask for CSV.")
            sheet.append([cell(*each, number) for each in zip(line, columns, strict=True)])
    finally:
        book.save(file)  # Only this removes the sheet's temporary file.


def check_destination(out: Path) -> None:
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"Cannot write {out}: give a file in a folder that exists.")


def check_table_destination(out: Path) -> None:
    check_destination(out)
    if out.suffix and out.suffix.lower() not in SUFFIXES:
        raise InputError(
            f"Cannot write a table as {out.suffix}. Give a name that ends in "
            f"{', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}."
        )


@contextmanager
def writing_to(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {error.filename or out}: {error.strerror}.") from error


def write_table(columns: Sequence[str], rows: Rows, out: Path | None = None) -> None:
    """Write CSV to standard output as it is, or to a file in the format that its name gives."""
    if out is None:
        sys.stdout.writelines(csv_lines(columns, rows, escape=False))
        return
    suffix = out.suffix.lower()
    check_table_destination(out)
    # The rows may still fail, and then whatever stood at `out` must stay.
    with tempfile.TemporaryFile() as draft:
        if suffix == ".xlsx":
            write_xlsx(columns, rows, draft)
        elif suffix in (".jsonl", ".json"):
            pieces = _json_lines(columns, rows, array=suffix == ".json")
            draft.writelines(piece.encode() for piece in pieces)
        else:
            pieces = csv_lines(columns, rows, delimiter="\t" if suffix == ".tsv" else ",")
            draft.writelines(piece.encode() for piece in pieces)
        draft.seek(0)
        with writing_to(out), out.open("wb") as file:
            shutil.copyfileobj(draft, file)
