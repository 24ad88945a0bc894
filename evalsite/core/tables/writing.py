"""Writing tables, some rows at a time, so that memory stays flat."""

import html
import io
import json
import math
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from itertools import islice
from numbers import Real
from pathlib import Path
from types import NoneType
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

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
_SHEET_NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_TOO_LONG = "too long"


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


def _spelled(cells: Sequence[Any], spell: Callable[[Any], str]) -> Iterator[str]:
    """Most cells of a column repeat, so each distinct one is spelled only once."""
    if set(map(type, cells)) - {str, NoneType} not in (set(), {int}, {float}):
        return map(spell, cells)  # 1 equals 1.0 and True, but they are spelled differently.
    return map({cell: spell(cell) for cell in set(cells)}.__getitem__, cells)


def csv_lines(
    columns: Sequence[str], rows: Rows, *, escape: bool = True, delimiter: str = ","
) -> Iterator[str]:
    """CSV in pieces of many rows. None is an empty cell.

    This is three times as fast as the csv module, which goes through every character.
    """

    def spelled(cell: Any) -> str:
        text = "" if cell is None else str(cell)
        if escape and isinstance(cell, str):
            text = formulas.escape(text)
        if '"' in text or delimiter in text or "\n" in text or "\r" in text:
            return '"' + text.replace('"', '""') + '"'
        return text if text or len(columns) > 1 else '""'  # A blank line would be no row.

    for piece in _pieces(columns, rows):
        lines = zip(*(_spelled(cells, spelled) for cells in piece), strict=True)
        yield "\n".join(map(delimiter.join, lines)) + "\n"


def _json_lines(columns: Sequence[str], rows: Rows, *, array: bool) -> Iterator[str]:
    records = (json.dumps({c: row.get(c) for c in columns}, ensure_ascii=False) for row in rows)
    if not array:
        yield from (f"{record}\n" for record in records)
        return
    yield "["
    yield from (f"{',' if place else ''}\n{record}" for place, record in enumerate(records))
    yield "\n]\n"


def write_xlsx(columns: Sequence[str], rows: Rows, file: IO[bytes]) -> None:
    """openpyxl makes all of the workbook but its rows, for which it takes six times as long."""
    from openpyxl import Workbook  # Slow to import, and most files are text.

    book = Workbook()
    sheet = book.worksheets[0]
    sheet["A1"].quotePrefix = True
    book.save(empty := io.BytesIO())
    name = sheet.path.lstrip("/")
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as xml:
        xml.write(f'<worksheet xmlns="{_SHEET_NAMESPACE}"><sheetData>')
        xml.writelines(_xlsx_rows(columns, rows, sheet["A1"].style_id))
        xml.write("</sheetData></worksheet>")
        xml.flush()
        with ZipFile(empty) as parts, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=4) as archive:
            for part in parts.namelist():
                if part == name:
                    archive.write(xml.name, name)
                else:
                    archive.writestr(part, parts.read(part))


def _xlsx_rows(columns: Sequence[str], rows: Rows, quoted_style: int) -> Iterator[str]:
    from openpyxl.utils import get_column_letter

    letters = [get_column_letter(place) for place, _ in enumerate(columns, 1)]
    spelled, number = partial(_xlsx_cell, quoted_style), 0
    for piece in _pieces(columns, rows):
        for line in zip(*(_spelled(cells, spelled) for cells in piece), strict=True):
            if (number := number + 1) > XLSX_ROWS:
                raise InputError(f"A sheet holds at most {XLSX_ROWS:,} rows. Ask for CSV.")
            if _TOO_LONG in line:
                raise InputError(
                    f"A cell of a workbook holds at most {XLSX_CELL_LENGTH:,} characters, and the "
                    f"{columns[line.index(_TOO_LONG)][:50]} of row {number} has more. Ask for CSV."
                )
            own = [f'<c r="{c}{number}"{x}</c>' for c, x in zip(letters, line, strict=True) if x]
            yield f'<row r="{number}">{"".join(own)}</row>'


def _xlsx_cell(quoted_style: int, cell: Any) -> str:
    """Its XML after its address. An inline string is never taken for a formula or an error."""
    if cell is None or cell == "":
        return ""
    if isinstance(cell, bool):
        return f' t="b"><v>{cell:d}</v>'
    if isinstance(cell, Real | Decimal):
        return f"><v>{cell}</v>" if math.isfinite(cell) else ""
    text = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", str(cell))
    if len(text.encode("utf-16-le")) > 2 * XLSX_CELL_LENGTH:
        return _TOO_LONG
    # With this style, it also stays text when somebody edits it.
    style = f' s="{quoted_style}"' if formulas.escape(text) != text else ""
    return f'{style} t="inlineStr"><is><t xml:space="preserve">{html.escape(text, False)}</t></is>'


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
