"""From a file's bytes to text, and the limits that every format shares."""

import io
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Protocol

from evalsite.core.errors import InputError

MAX_BYTES = 100 * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 10_000_000
MAX_CELL_LENGTH = 500_000
MAX_ROW_LENGTH = 5_000_000
# Unicode, and what spreadsheets on Windows and the Mac save in the larger languages.
ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "cp949", "gb18030", "big5"),
]

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
UNSTORABLE_CAUSE = "holds a null character or half of a surrogate pair."

# A row's number, as a spreadsheet shows it, and its cells.
Line = tuple[int, list[str]]

_encoding: ContextVar[str | None] = ContextVar("encoding", default=None)


class Upload(Protocol):
    """An open binary file with a name, such as one that Django received."""

    @property
    def name(self) -> Any: ...

    def read(self, size: int, /) -> bytes: ...


File = Path | str | Upload


class NamedBytes(io.BytesIO):
    """A file in memory, as the reader takes it."""

    def __init__(self, name: str, data: bytes) -> None:
        super().__init__(data)
        self.name = name


def read_bytes(source: File) -> tuple[str, bytes]:
    """A file's name and content."""
    if isinstance(source, Path | str):
        try:
            with Path(source).open("rb") as file:
                return read_bytes(file)
        except OSError as error:
            raise InputError(f"Cannot read {source}: {error.strerror}.") from error
    if isinstance(source, NamedBytes):  # It may have been read before.
        source.seek(0)
    name, data = Path(source.name).name, source.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_BYTES >> 20} MB. Split it.")
    return name, data


@contextmanager
def read_as(encoding: str | None) -> Iterator[None]:
    """Within the block, data files have this encoding. With None it is detected."""
    try:
        io.TextIOWrapper(io.BytesIO(), encoding or "utf-8")
    except (LookupError, ValueError) as error:
        raise InputError(
            f"There is no encoding “{encoding}”. Examples are utf-8, cp1252 and mac-roman."
        ) from error
    token = _encoding.set(encoding or None)
    try:
        yield
    finally:
        _encoding.reset(token)


def chosen_encoding() -> str | None:
    return _encoding.get()


class TextFile:
    """A file's bytes with their encoding. It is decoded as it is read, because one emoji makes a
    Python string take four bytes for each of its characters."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name, self.data = name, data
        # --encoding is about the data, and not about the study file or mapping beside it.
        chosen = None if name.lower().endswith(".toml") else chosen_encoding()
        self.encoding = chosen or _detect(data)
        self._check()

    def open(self, newline: str | None = "") -> io.TextIOWrapper:
        """The text after any byte-order mark. `newline` is as for `open`."""
        file = io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline=newline)
        if file.read(1) != "\ufeff":
            file.seek(0)
        return file

    def _check(self) -> None:
        try:
            file, line = self.open(), 1
            while piece := file.read(2**20):
                if (null := piece.find("\0")) >= 0:
                    line += piece.count("\n", 0, null)
                    raise InputError(
                        f"{self.name}, line {line}: it holds a null character. Save it as UTF-8 "
                        "text."
                    )
                line += piece.count("\n")
        except UnicodeError as error:
            raise InputError(
                f"{self.name} is not text in {self.encoding.upper()}, nor an XLSX workbook. "
                "Save it as UTF-8."
            ) from error


def _detect(data: bytes) -> str:
    import chardet  # Slow to import.

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=ENCODINGS,
        compat_names=False,
        no_match_encoding=None,
    )
    return found["encoding"] or "utf-8"  # It names none for ASCII with a terminal's escape code.


def decode(name: str, data: bytes) -> str:
    return TextFile(name, data).open().read()


def read_text(source: File) -> tuple[str, str]:
    """A file's name, and its text with a line feed for each line end. TOML holds settings, whose
    accents are composed so that its names equal a table's."""
    name, data = read_bytes(source)
    text = TextFile(name, data).open(newline=None).read()
    return name, unicodedata.normalize("NFC", text) if name.lower().endswith(".toml") else text


def long_row(name: str, number: int) -> InputError:
    return InputError(f"{name}, row {number}: past the limit of {MAX_ROW_LENGTH:,} characters.")


def physical_lines(text: TextFile, newline: str = "") -> Iterator[str]:
    """Each with its line end."""
    file, number = text.open(newline), 0
    while line := file.readline(MAX_ROW_LENGTH + 1):
        number += 1
        if len(line) > MAX_ROW_LENGTH:
            raise long_row(text.name, number)
        yield line


def check_row_count(name: str, number: int) -> None:
    if number > MAX_ROWS + 100:  # A title and the header are not counted.
        raise InputError(f"{name} has more than the limit of {MAX_ROWS:,} rows. Split it.")


def limited(name: str, lines: Iterator[Line]) -> Iterator[Line]:
    """The lines without their trailing empty cells, refused as soon as they pass a limit."""
    total = 0
    for number, cells in lines:
        total += len(cells)
        check_row_count(name, number)
        if total > MAX_CELLS:
            raise InputError(f"{name} has more than the limit of {MAX_CELLS:,} cells. Split it.")
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"{name}, row {number}: past the limit of {MAX_COLUMNS:,} columns.")
        if len("".join(cells)) > MAX_CELL_LENGTH and max(map(len, cells)) > MAX_CELL_LENGTH:
            raise InputError(
                f"{name}, row {number}: a cell is past the limit of {MAX_CELL_LENGTH:,} characters."
            )
        yield number, cells


def filled(lines: Iterator[Line]) -> Iterator[Line]:
    """The lines that hold more than white space."""
    return (line for line in lines if "".join(line[1]).strip())
