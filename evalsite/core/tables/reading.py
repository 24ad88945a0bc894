"""A file as people save it, as a table of text."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import dropwhile, islice
from typing import Any

from evalsite.core.errors import InputError
from evalsite.core.tables import delimited, formats, formulas, json_rows, workbooks
from evalsite.core.tables.formats import File, Line
from evalsite.core.tables.headers import HEADER_WITHIN, Columns, Wanted, trim
from evalsite.core.tables.text import Lines, find_table

# The columns that hold names, and not texts.
NAMES = frozenset(("id", "system", "system_a", "system_b", "annotator", "judge", "premise", "use"))
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", *json_rows.SUFFIXES)
# What R, pandas and spreadsheets write for no value.
MISSING = frozenset(("na", "n/a", "#n/a", "<na>", "nan", "null"))
# Names repeat, so the rows of a table share this many of them.
REMEMBERED_NAMES = 4096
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
    cell = trim(cell)
    return "" if cell.casefold() in MISSING else cell


def whole_number(column: str, cell: str) -> int | None:
    """A count in any form that a spreadsheet gives it, such as 3.0, or None if it is missing."""
    if not (cell := given(cell)):
        return None
    if _COUNT.fullmatch(cell) and (number := float(cell.replace(",", "."))).is_integer():
        return int(number)
    raise InputError(f"{column} must be a whole number or empty, not “{cell}”.")


@dataclass(frozen=True)
class _Found:
    """A file's header, and a function that reads all its lines. The rows follow line `after`.
    Only a file that `is_csv`, or TSV, may have escaped formulas. Its cells are plain texts."""

    header: Line
    lines: Lines
    after: int
    is_csv: bool = False

    def body(self) -> Iterator[Line]:
        return dropwhile(lambda line: line[0] <= self.after, self.lines())


def read_table(source: File, **options: Any) -> Table:
    """The whole table in memory. See `open_table` for the options."""
    stream = open_table(source, **options)
    return Table(stream.name, stream.columns, list(stream.rows()))


def open_table(
    source: File,
    *,
    required: Sequence[str],
    optional: Sequence[str] = (),
    columns: Columns | None = None,
    paths: Sequence[str] = (),
    texts: Sequence[str] = (),
    trimmed: Collection[str] | bool = NAMES,
    lines_as: str | None = None,
    header_rows: int = 1,
    unescape: bool | None = None,
    keep_line_ends: bool = False,
    max_rows: int | None = None,
) -> "TableStream":
    """Open CSV, TSV, XLSX, JSON or JSON Lines. Each cell is text, exactly as it was given, but for
    its line ends. Only the `trimmed` columns, or all if that is True, lose the space around them.

    The header is the first row that has all `required` columns, under our names or those that
    `columns` gives. They and the `optional` ones get the spelling given here, and other columns
    keep theirs. Such a name, or one of `paths`, may be a JMESPath into a column that holds JSON.
    Neither the required columns nor `texts` may hold a JSON structure.

    With `lines_as`, a text file that has no header is read as that one column. Of several
    `header_rows` the first names the columns, and with none they are numbered from 1. `unescape`
    undoes the writer's escape of formulas, by default in Evalsite's own exports.
    """
    wanted = Wanted(required, optional, columns, paths)
    wanted.check()
    name, data = formats.read_bytes(source)
    if columns or name.lower().endswith(TABLE_SUFFIXES):
        lines_as = None
    found = _find(name, data, wanted, lines_as, header_rows, max_rows)
    if wanted.missing(found.header[1]):
        raise wanted.refusal(name, [[found.header]])
    if unescape is None:
        unescape = formulas.is_our_export(found.header[1])
    unescape = unescape and found.is_csv
    options = _Options({*required, *texts}, trimmed, unescape, keep_line_ends, max_rows)
    return TableStream(name, found, wanted, options)


def open_lines(source: File, column: str) -> "TableStream":
    """Plain text as one column, whatever its lines look like."""
    text = formats.TextFile(*formats.read_bytes(source))
    options = _Options({column}, (), unescape=False, keep_line_ends=False, max_rows=None)
    return TableStream(text.name, _plain_lines(text, column), Wanted([column]), options)


def _plain_lines(text: formats.TextFile, column: str) -> _Found:
    return _Found((0, [column]), lambda: formats.limited(text.name, delimited.plain_lines(text)), 0)


def _find(
    name: str,
    data: bytes,
    wanted: Wanted,
    lines_as: str | None,
    header_rows: int,
    max_rows: int | None,
) -> _Found:
    sought = wanted if header_rows else Wanted()
    if data.startswith(b"PK\3\4"):
        return _with_header(*_find_sheet(name, data, sought), header_rows, is_csv=False)
    text = formats.TextFile(name, data)
    if not text.open().read(formats.MAX_ROW_LENGTH).strip():
        raise InputError(f"{name} is empty.")
    if json_rows.is_json(text):
        keys = json_rows.header(text, max_rows)
        return _Found((1, keys), lambda: formats.limited(name, json_rows.lines(text, keys)), 0)
    if table := find_table(text, sought, plain=bool(lines_as)):
        first, lines = table
        return _with_header(first, lambda: formats.limited(name, lines()), header_rows, is_csv=True)
    return _plain_lines(text, str(lines_as))


def _with_header(first: int, lines: Lines, header_rows: int, *, is_csv: bool) -> _Found:
    if not header_rows:
        width = max(len(cells) for _, cells in lines())
        return _Found((first, [str(place) for place in range(1, width + 1)]), lines, 0)
    rest = (line for line in formats.filled(lines()) if line[0] >= first)
    top = list(islice(rest, header_rows)) or [(first, [])]
    return _Found(top[0], lines, top[-1][0], is_csv)


def _find_sheet(name: str, data: bytes, wanted: Wanted) -> tuple[int, Lines]:
    sheets = workbooks.sheets(name, data)
    tops = {
        title: list(islice(formats.filled(lines()), HEADER_WITHIN))
        for title, lines in sheets.items()
    }
    headers = {
        title: top[start]
        for title, top in tops.items()
        if (start := wanted.header_index(top)) is not None
    }
    if not headers:
        raise wanted.refusal(name, sorted(tops.values(), key=len, reverse=True))
    if not wanted.required:  # A sheet of notes has one column.
        headers = {title: line for title, line in headers.items() if line[1][1:]} or headers
    if len(headers) > 1:
        raise InputError(f"{name}: the sheets {', '.join(headers)} all hold a table. Keep one.")
    [(title, (first, _))] = headers.items()
    return first, sheets[title]


@dataclass(frozen=True)
class _Options:
    texts: Collection[str]
    trimmed: Collection[str] | bool
    unescape: bool
    keep_line_ends: bool
    max_rows: int | None


class TableStream:
    """A table that is read again for each pass over its rows, and so takes little memory."""

    def __init__(self, name: str, found: _Found, wanted: Wanted, options: _Options) -> None:
        self.name, self._found, self._options = name, found, options
        first, written = found.header
        header = list(map(formulas.unescape, written)) if options.unescape else written
        titles, ours = wanted.titles(header), wanted.places(header)
        roots = wanted.roots(titles[: len(header)])
        self._paths = [(path, root, titles.index(root)) for path, root in roots.items()]
        unused = {index for index, cell in enumerate(header) if not cell.strip()}
        for _, cells in islice(found.body(), options.max_rows) if unused else ():
            unused -= {index for index in unused if index < len(cells) and cells[index].strip()}
            if not unused:
                break
        self._names = ["" if i in unused else ours.get(i, title) for i, title in enumerate(titles)]
        self.columns = tuple(filter(None, self._names))
        for column, count in Counter(self.columns).items():
            if count > 1:
                raise InputError(f"{name}, row {first}: the header has “{column}” {count} times.")
        trimmed = self.columns if options.trimmed is True else options.trimmed or ()
        self._trimmed = [place for place, column in enumerate(self._names) if column in trimmed]
        self._trim = lru_cache(REMEMBERED_NAMES)(trim)
        self._needed_paths = {path for path in roots if path not in wanted.paths}

    def error(self, row: Row, cause: str) -> InputError:
        return InputError(f"{self.name}, row {row.number}: {cause}")

    def rows(self, *, keep_blank: bool = False) -> Iterator[Row]:
        header, count, unmatched = self._found.header[1], 0, set(self._needed_paths)
        lines = self._found.body() if keep_blank else formats.filled(self._found.body())
        for number, cells in islice(lines, self._options.max_rows):
            # Files that were joined end to end repeat the header, with its byte-order mark.
            if cells[1:] == header[1:] != [] and cells[0].lstrip("\ufeff") == header[0]:
                continue
            if (count := count + 1) * len(header) > formats.MAX_CELLS:  # A short row is filled up.
                raise InputError(
                    f"{self.name} has {len(header):,} columns and {count:,} rows or more, which is "
                    f"past the limit of {formats.MAX_CELLS:,} cells. Remove the columns that you "
                    "do not need."
                )
            try:
                row = self._row(cells, len(header), unmatched)
            except InputError as error:
                raise InputError(f"{self.name}, row {number}: {error}") from error
            row.number = number
            yield row
        if not count:
            raise InputError(f"{self.name} has a header but no rows.")
        if unmatched:
            raise InputError(f"{self.name}: no row has anything at the path {min(unmatched)}.")

    def _row(self, cells: list[str], width: int, unmatched: set[str]) -> Row:
        if len(cells) != width:
            if any(map(str.strip, cells[width:])):
                raise InputError(
                    f"it has {len(cells)} cells, but the header has {width}. "
                    "Put a text that holds the separator in quotation marks."
                )
            cells = cells[:width] + [""] * (width - len(cells))
        for path, root, index in self._paths:
            cells.append(cell := json_rows.follow(path, root, cells[index]))
            if cell:
                unmatched.discard(path)
        if (self._paths or not self._found.is_csv) and set(map(type, cells)) != {str}:
            cells = list(map(self._text, self._names, cells))
        if formats.UNSTORABLE.search(joined := "".join(cells)):
            raise InputError(f"it {formats.UNSTORABLE_CAUSE}")
        if "\r" in joined and not self._options.keep_line_ends:
            cells = [cell.replace("\r\n", "\n").replace("\r", "\n") for cell in cells]
        if self._options.unescape and "'" in joined:
            cells = list(map(formulas.unescape, cells))
        for place in self._trimmed:
            cells[place] = self._trim(cells[place])
        row = Row(zip(self._names, cells, strict=True))
        row.pop("", None)
        return row

    def _text(self, column: str, cell: str) -> str:
        if isinstance(cell, workbooks.Uncomputed):
            raise InputError(
                f"the cell {cell} is a formula with no stored value. If it is a text that starts "
                "with =, save the table as CSV. If not, open the file in a spreadsheet and save it "
                "again."
            )
        if isinstance(cell, json_rows.Nested) and column in self._options.texts:
            return json_rows.only_text(column, cell)
        return str(cell)
