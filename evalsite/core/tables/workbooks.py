"""Reading the sheets of an XLSX workbook, once it is known to fit in memory."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import IO, Any
from xml.parsers import expat

from evalsite.core.errors import InputError
from evalsite.core.tables import formats
from evalsite.core.tables.formats import MAX_BYTES, Line

# openpyxl makes an object of each XML element, and streams only rows and shared strings.
MAX_ELEMENTS_IN_A_ROW = 50_000
MAX_OTHER_ELEMENTS = 300_000
_STREAMED = re.compile(r"xl/(worksheets/[^/]+|sharedStrings)\.xml")
_NEVER_READ = re.compile(r"xl/(calcChain|pivotCache/|media/|comments|externalLinks/)|.*\.bin$")
# How a workbook spells a character that XML cannot hold, and an underscore that would look so.
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


class Uncomputed(str):
    """The address of a formula that no spreadsheet has computed."""


def sheets(name: str, data: bytes) -> dict[str, Callable[[], Iterator[Line]]]:
    """For each visible sheet, a function that reads its lines."""
    import openpyxl  # Slow to import, and most files are text.
    from openpyxl.cell.read_only import EMPTY_CELL

    load = partial(openpyxl.load_workbook, read_only=True, keep_links=False)

    @cache
    def formulas(title: str) -> set[str]:
        rows = formats.limited(name, _lines(load(io.BytesIO(data))[title], _formula_address))
        return {address for _, cells in rows for address in cells}

    def lines(sheet: Any) -> Iterator[Line]:
        def text(cell: Any) -> str:
            # A formula that gave an empty text has the type "str".
            stored = cell.value is not None or cell.data_type != "n" or cell is EMPTY_CELL
            if stored or cell.coordinate not in formulas(sheet.title):
                return _cell_text(cell)
            return Uncomputed(cell.coordinate)

        with _readable(name):
            yield from formats.limited(name, _lines(sheet, text))

    with _readable(name):
        _check_size(name, data)
        book = load(io.BytesIO(data), data_only=True)
    visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
    return {sheet.title: partial(lines, sheet) for sheet in visible}


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever zipfile or the XML parser raises.
        raise InputError(f"{name} is not a readable XLSX workbook ({error}).") from error


def _check_size(name: str, data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise InputError(f"{name} expands past the limit of {MAX_BYTES >> 20} MB.")
        others = 0
        for path in archive.namelist():
            if path.endswith((".xml", ".rels")) and not _NEVER_READ.match(path):
                with archive.open(path) as part:
                    others = _count(name, part, others, streamed=bool(_STREAMED.fullmatch(path)))


def _count(name: str, part: IO[bytes], others: int, *, streamed: bool) -> int:
    """Add the part's elements outside any row or string to `others`."""
    depth = row_depth = in_row = rows = 0

    def start(tag: str, _: Any) -> None:
        nonlocal depth, row_depth, in_row, rows, others
        depth += 1
        if row_depth:
            in_row += 1
            if in_row > MAX_ELEMENTS_IN_A_ROW:
                raise InputError(
                    f"{name}: a row is past the limit of {formats.MAX_COLUMNS:,} cells."
                )
        elif streamed and (local := tag.rpartition(":")[2]) in ("row", "si"):
            row_depth, in_row, rows = depth, 0, rows + 1
            if local == "row":
                formats.check_row_count(name, rows)
            elif rows > 3 * formats.MAX_ROWS:
                raise InputError(f"{name} is past the limit of {rows - 1:,} different texts.")
        else:
            others += 1
            if others > MAX_OTHER_ELEMENTS:
                raise InputError(
                    f"{name} is past the limit of {MAX_OTHER_ELEMENTS:,} styles and other "
                    "settings. Save its table as CSV."
                )

    def end(_: str) -> None:
        nonlocal depth, row_depth
        row_depth = 0 if depth == row_depth else row_depth
        depth -= 1

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    while piece := part.read(2**20):
        parser.Parse(piece)
    return others


def _lines(sheet: Any, text: Callable[[Any], str]) -> Iterator[Line]:
    sheet.reset_dimensions()  # Some programs write a wrong size, which would cut rows off.
    return ((number, list(map(text, row))) for number, row in enumerate(sheet.iter_rows(), 1))


def _formula_address(cell: Any) -> str:
    return cell.coordinate if cell.data_type == "f" else ""


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        # A format such as 000 is how a spreadsheet shows the id 007.
        padded = set(cell.number_format) == {"0"}
        return str(int(value)).zfill(len(cell.number_format) if padded else 0)
    return "" if value is None else _ESCAPE.sub(lambda code: chr(int(code[1], 16)), str(value))
