"""Splitting text into rows and cells: CSV, tab-separated text, and plain lines."""

import csv
import re
from collections import deque
from collections.abc import Iterator

from evalsite.core.errors import InputError
from evalsite.core.tables import formats
from evalsite.core.tables.formats import MAX_ROW_LENGTH, Line, TextFile

csv.field_size_limit(MAX_ROW_LENGTH)  # The limit on a cell is checked where its row can be named.


class QuoteError(InputError):
    """Quotation marks that do not follow the rules of CSV."""


def plain_lines(text: TextFile) -> Iterator[Line]:
    # A carriage return ends a line only in a file that has no other line ends to speak of.
    top = text.open().read(100_000)
    stray = top.count("\n") >= len(re.findall(r"\r(?!\n)", top))
    for number, line in enumerate(formats.physical_lines(text, "\n" if stray else ""), 1):
        yield number, [line.removesuffix("\n").removesuffix("\r")]


def csv_rows(text: TextFile, delimiter: str, *, padded: bool = False) -> Iterator[Line]:
    """In a `padded` file, the spaces after a separator belong to it."""
    number = length = 0

    def lines() -> Iterator[str]:
        nonlocal length
        for line in formats.physical_lines(text):
            if (length := length + len(line)) > MAX_ROW_LENGTH:
                raise QuoteError(
                    f"{text.name}, row {number + 1}: a quotation mark is not closed, or the row "
                    f"is past the limit of {MAX_ROW_LENGTH:,} characters."
                )
            yield line

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=padded, strict=True)
    try:
        for number, cells in enumerate(reader, 1):
            length = 0
            yield number, cells
    except csv.Error as error:
        raise QuoteError(
            f"{text.name}, row {number + 1}: a quotation mark is not closed, or text follows it. "
            'Put the whole cell in quotation marks, and double those inside it ("").'
        ) from error


def tab_rows(text: TextFile, width: int = 0, *, always: bool = False) -> Iterator[Line]:
    """Tab-separated text is as often written with no quoting at all, so each row is judged by
    itself. Its quotation marks are a CSV writer's if they are well formed, and if one of its cells
    needs them for a tab, a line break or a doubled mark. With `always`, no such cell is needed.
    `width` is the header's, where it is known."""
    lines, ahead, number = formats.physical_lines(text), deque[str](), 0

    def take() -> str:
        return ahead.popleft() if ahead else next(lines, "")

    def row_from(taken: list[str]) -> Iterator[str]:
        line, length = taken[0], 0
        while line and (length := length + len(line)) <= MAX_ROW_LENGTH:
            yield line
            taken.append(line := take())

    while line := take():
        number += 1
        cells, taken = _split(line), [line]
        if line.startswith('"') or '\t"' in line:
            try:
                parsed = next(csv.reader(row_from(taken), delimiter="\t", strict=True))
            except csv.Error:
                parsed = None
            if parsed and _is_quoted(text.name, number, parsed, taken, width, always):
                cells = parsed
            else:
                ahead.extendleft(reversed([each for each in taken[1:] if each]))
        yield number, cells


def _split(line: str) -> list[str]:
    return line.rstrip("\r\n").split("\t")


def _is_quoted(
    name: str, number: int, parsed: list[str], lines: list[str], width: int, always: bool
) -> bool:
    bare = [_split(line) for line in lines]
    if len(lines) == 1 and len(parsed) == len(bare[0]):
        return always or any(cell.startswith('"') and '""' in cell for cell in bare[0])
    if not all(len(cells) == width for cells in bare):
        return not width or len(parsed) <= width
    if len(parsed) == width and not always:
        raise InputError(
            f"{name}, row {number}: a quotation mark opens here and closes on a later line, which "
            "may be one cell or several rows. Save the file as XLSX, or remove that mark."
        )
    return len(parsed) == width
