"""Finding the table in text: its separator, and whether its quotation marks are the writer's."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from evalsite.core.errors import InputError
from evalsite.core.tables import formats
from evalsite.core.tables.formats import Line
from evalsite.core.tables.headers import HEADER_WITHIN, Wanted

DELIMITERS = ",\t;"
# A separator must split more than this share of the lines evenly.
LONE_COLUMN = 0.3
_SENTENCE_END = re.compile(r"""[.!?…。]['"”’)\s]*$""")


def text_table(
    name: str, text: str, wanted: Wanted, plain: str | None, *, header: bool
) -> list[Line]:
    """From the header on. With `plain`, text that has no header is that one column."""
    tables: dict[str, list[Line]] = {}
    tops = {delimiter: _top(name, text, delimiter) for delimiter in DELIMITERS}
    for delimiter, top in tops.items():
        start = wanted.header_index(top)
        if start is not None and not (plain and _is_prose(top, start, delimiter)):
            tables[delimiter] = top[start:]
    if not tables and plain:
        # A carriage return ends a line only in a file that has no other line ends to speak of.
        stray = text.count("\n") >= len(re.findall(r"\r(?!\n)", text))
        lines = enumerate(formats.text_lines(text, "\n" if stray else None), 1)
        return [(0, [plain]), *formats.limited(name, ((n, [line]) for n, line in lines))]
    if not tables:
        likeliest = sorted(tops.values(), key=_evenness, reverse=True)
        raise wanted.refusal(name, likeliest)

    if wanted.required:
        delimiter = max(tables, key=lambda mark: len(tables[mark][0][1]))
    else:
        delimiter = max(tables, key=lambda mark: (_evenness(tops[mark]), mark == "\t"))
    first, cells = tables[delimiter][0]
    padded = re.search(rf'(?m)^"?{re.escape(cells[0])}"?{delimiter}', text[:10_000])
    if len(cells) == 1 and not padded:
        delimiter = "\t"  # A lone column has no separator, so its commas are text.
    first = first if header else 1
    if delimiter == "\t":
        return _tab_separated(name, text, first)
    return _body(name, text, delimiter, first, quoted=True)


def _lines(name: str, text: str, delimiter: str, *, quoted: bool) -> Iterator[Line]:
    return formats.limited(name, formats.delimited(name, text, delimiter, quoted=quoted))


def _body(name: str, text: str, delimiter: str, first: int, *, quoted: bool) -> list[Line]:
    return [line for line in _lines(name, text, delimiter, quoted=quoted) if line[0] >= first]


def _top(name: str, text: str, delimiter: str) -> list[Line]:
    top: list[Line] = []
    with suppress(formats.SyntaxFault):  # Reported later, once the separator is known.
        top.extend(islice(_lines(name, text, delimiter, quoted=True), HEADER_WITHIN))
        return top
    if delimiter == "\t":
        return list(islice(_lines(name, text, delimiter, quoted=False), HEADER_WITHIN))
    return top


def _evenness(top: Sequence[Line]) -> tuple[float, int]:
    """How well a separator does where no name is known: the share of lines that fit under the
    header that it gives, and that header's width."""
    start = Wanted().header_index(top)
    if start is None:
        return 0, 0
    width = len(top[start][1])
    fitting = sum(1 < len(cells) <= width for _, cells in top[start:])
    return (fitting / len(top) if width > 1 else LONE_COLUMN), width


def _is_prose(top: Sequence[Line], start: int, delimiter: str) -> bool:
    """Whether a line that has a column's name between commas, or alone, is one of the sentences."""
    cells = top[start][1]
    if delimiter == "\t" and len(cells) > 1:
        return False
    ended = any(_SENTENCE_END.search(line[-1]) for _, line in top[: start + 1])
    unsplit = len(cells) > 1 and any(len(line) == 1 for _, line in top[start:])
    return ended or unsplit or any(len(cell.split()) > 3 for cell in cells)


def _tab_separated(name: str, text: str, first: int) -> list[Line]:
    """Such text is as often written with no quoting at all."""
    try:
        body = _body(name, text, "\t", first, quoted=True)
    except formats.SyntaxFault:
        return _body(name, text, "\t", first, quoted=False)
    spanning = [line for line in body if any("\t" in cell for cell in line[1])]
    rectangular = partial(_is_rectangular, name, text, first)
    if spanning and rectangular(quoted=False) and not rectangular(quoted=True):
        return _body(name, text, "\t", first, quoted=False)
    for number, cells in spanning:
        if any("\n" in cell and "\t" in cell for cell in cells):
            raise InputError(
                f"{name}, row {number}: a quotation mark opens here and closes on a later "
                "line, which may be one cell or several rows. Save the file as XLSX, or "
                "remove that mark."
            )
    return body


def _is_rectangular(name: str, text: str, first: int, *, quoted: bool) -> bool:
    lines = formats.delimited(name, text, "\t", quoted=quoted)
    return len({len(cells) for number, cells in lines if number >= first and any(cells)}) == 1
