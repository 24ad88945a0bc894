"""From a file's bytes to numbered lines of cells, within the limits."""

import csv
import io
import json
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import charset_normalizer

from evalsite.core.errors import InputError

MAX_BYTES = 100 * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 10_000_000
MAX_CELL_LENGTH = 500_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
UNSTORABLE_CAUSE = "holds a null character or half of a surrogate pair."

# Numbers stay as they were written. NaN is how pandas writes an empty cell.
_JSON = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda word: None if word == "NaN" else word
)

Line = tuple[int, list[str]]

csv.field_size_limit(MAX_BYTES)  # The limit on a cell is checked where its row can be named.


class Upload(Protocol):
    """An open binary file with a name, such as one that Django received."""

    @property
    def name(self) -> Any: ...

    def read(self, size: int, /) -> bytes: ...


class NamedBytes(io.BytesIO):
    """A file in memory, as the reader takes it."""

    def __init__(self, name: str, data: bytes) -> None:
        super().__init__(data)
        self.name = name


class Nested(str):
    """A cell that is a JSON list or object, as JSON."""


class Uncomputed(str):
    """The address of a formula that no spreadsheet has computed."""


class SyntaxFault(InputError):
    """Quotation marks that do not follow the rules of CSV."""


def read_bytes(source: Path | str | Upload) -> tuple[str, bytes]:
    """A file's name and content."""
    if isinstance(source, Path | str):
        try:
            with Path(source).open("rb") as file:
                return read_bytes(file)
        except OSError as error:
            raise InputError(f"Cannot read {source}: {error.strerror}.") from error
    name, data = Path(source.name).name, source.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_BYTES >> 20} MB. Split it.")
    return name, data


def decode(name: str, data: bytes) -> str:
    try:  # The detector takes UTF-8 that holds a zero-width space for Windows-1252.
        found: object = data.decode("utf-8")
    except UnicodeDecodeError:
        found = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS).best()
    if found is None:
        raise InputError(
            f"{name} is not text in UTF-8, UTF-16 or Windows-1252, nor an XLSX workbook. "
            "Save it as UTF-8."
        )
    if (null := (text := str(found)).find("\0")) >= 0:
        line = text.count("\n", 0, null) + 1
        raise InputError(f"{name}, line {line}: it holds a null character. Save it as UTF-8 text.")
    return text.lstrip("\ufeff")


def read_text(source: Path | str | Upload) -> tuple[str, str]:
    """A file's name, and its text with plain line ends and composed accents, as tables have."""
    name, data = read_bytes(source)
    return name, unicodedata.normalize("NFC", re.sub("\r\n?", "\n", decode(name, data)))


def text_lines(text: str, newline: str | None = None) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline=newline)


def delimited(name: str, text: str, delimiter: str, *, quoted: bool) -> Iterator[Line]:
    reader = csv.reader(
        text_lines(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error as error:
        raise SyntaxFault(
            f"{name}, row {number + 1}: a quotation mark is not closed, or text follows it. "
            'Put the whole cell in quotation marks, and double those inside it ("").'
        ) from error


def is_json(name: str, text: str) -> bool:
    named = name.lower().endswith((".json", ".jsonl", ".ndjson"))
    return named or bool(re.match(r'\s*(\[\s*)?\{\s*"', text))


def json_records(name: str, text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """A line's number, or the place in an array, with each object."""
    for number, record in _json_values(name, text):
        if not isinstance(record, dict):
            raise InputError(f"{name}, row {number}: each row must be a JSON object, in {{ }}.")
        if UNSTORABLE.search("".join(record)):
            raise InputError(f"{name}, row {number}: a key {UNSTORABLE_CAUSE}")
        yield number, {key: _json_text(value) for key, value in record.items()}


def _json_values(name: str, text: str) -> Iterator[tuple[int, Any]]:
    if re.match(r"\s*(\[|\{\s*\n)", text):
        try:
            whole = _JSON.decode(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name} is not one JSON array ({error}).") from error
        yield from enumerate(whole if isinstance(whole, list) else [whole], 1)
        return
    for number, line in enumerate(text_lines(text), 1):
        if not line.strip():
            continue
        try:
            yield number, _JSON.decode(line.lstrip("\ufeff"))
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{name}, row {number}: this is not one JSON object on one line ({error})."
            ) from error


def _json_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    text = json.dumps(value, ensure_ascii=False)
    return Nested(text) if isinstance(value, list | dict) else text


def sheets(name: str, data: bytes) -> dict[str, list[Line]]:
    import openpyxl  # Slow to import, and most files are text.
    from openpyxl.cell.read_only import EMPTY_CELL

    @cache
    def formulas(title: str) -> set[str]:
        sheet = openpyxl.load_workbook(io.BytesIO(data), read_only=True)[title]
        return {cell.coordinate for row in _rows(sheet) for cell in row if cell.data_type == "f"}

    def lines(sheet: Any) -> Iterator[Line]:
        def text(cell: Any) -> str:
            # A formula that gave an empty text has the type "str".
            stored = cell.value is not None or cell.data_type != "n" or cell is EMPTY_CELL
            if stored or cell.coordinate not in formulas(sheet.title):
                return _cell_text(cell)
            return Uncomputed(cell.coordinate)

        for number, row in enumerate(_rows(sheet), 1):
            yield number, list(map(text, row))

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise InputError(f"{name} expands past the limit of {MAX_BYTES >> 20} MB.")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        return {
            sheet.title: list(limited(name, lines(sheet)))
            for sheet in book.worksheets
            if sheet.sheet_state == "visible"
        }
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever zipfile or the XML parser raises.
        raise InputError(f"{name} is not a readable XLSX workbook ({error}).") from error


def _rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs write a wrong size, which would cut rows off.
    return sheet.iter_rows()


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        # A format such as 000 is how a spreadsheet shows the id 007.
        padded = set(cell.number_format) == {"0"}
        return str(int(value)).zfill(len(cell.number_format) if padded else 0)
    # Excel writes a carriage return as _x000D_, and openpyxl leaves it so.
    return "" if value is None else str(value).replace("_x000D_", "")


def limited(name: str, lines: Iterator[Line]) -> Iterator[Line]:
    """The lines that hold anything, refused as soon as they pass a limit."""
    total = 0
    for number, cells in lines:
        total += len(cells)
        if number > MAX_ROWS + 100:  # A title and the header are not counted.
            raise InputError(f"{name} has more than the limit of {MAX_ROWS:,} rows. Split it.")
        if total > MAX_CELLS:
            raise InputError(f"{name} has more than the limit of {MAX_CELLS:,} cells. Split it.")
        while cells and not cells[-1].strip():
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"{name}, row {number}: past the limit of {MAX_COLUMNS:,} columns.")
        if cells and max(map(len, cells)) > MAX_CELL_LENGTH:
            raise InputError(
                f"{name}, row {number}: a cell is past the limit of {MAX_CELL_LENGTH:,} characters."
            )
        if cells:
            yield number, cells
