"""Finding the table in text: its header, its separator, and how it is quoted."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from evalsite.core.tables import delimited, formats, formulas
from evalsite.core.tables.formats import Line, TextFile
from evalsite.core.tables.headers import HEADER_WITHIN, Wanted

DELIMITERS = ",\t;"
# A separator must split more than this share of the lines evenly.
LONE_COLUMN = 0.3
# In what may be plain lines, a lone column's name can stand under so many lines of a title.
TITLE_LINES = 2
_SENTENCE_END = re.compile(r"""[.!?…。]['"”’)\s]*$""")

Lines = Callable[[], Iterator[Line]]


def find_table(text: TextFile, wanted: Wanted, *, plain: bool) -> tuple[int, Lines] | None:
    """The header's row, and a function that reads all rows. If the text may be `plain` lines and
    has no header, None."""
    headers: dict[str, Line] = {}
    tops = {delimiter: _top(text, delimiter) for delimiter in DELIMITERS}
    for delimiter, top in tops.items():
        start = wanted.header_index(top)
        if start is not None and not (plain and _is_prose(top, start, delimiter)):
            headers[delimiter] = top[start]
    if not headers and plain and not _is_rectangular(tops["\t"]):
        return None
    if not headers:
        raise wanted.refusal(text.name, sorted(tops.values(), key=_evenness, reverse=True))
    if wanted.required:
        delimiter = max(headers, key=lambda mark: len(headers[mark][1]))
    else:
        delimiter = max(headers, key=lambda mark: (_evenness(tops[mark]), mark == "\t"))
    first, cells = headers[delimiter]
    return first, _reader(text, delimiter, cells)


def _reader(text: TextFile, delimiter: str, header: list[str]) -> Lines:
    """The header shows how its writer quotes and spaces cells."""
    top, title = text.open(newline=None).read(100_000), re.escape(header[0])
    # R quotes every text, and so the header too.
    quoted = bool(re.search(rf'(?m)^"{title}"', top)) or formulas.is_our_export(header)
    lone = len(header) == 1 and not re.search(rf'(?m)^"?{title}"?{delimiter}', top)
    if lone:  # It has no separator, so its commas are text.
        quoted = quoted or text.name.lower().endswith(".csv")
        return partial(delimited.tab_rows, text, 1, always=quoted)
    if delimiter == "\t":
        return partial(delimited.tab_rows, text, len(header), always=quoted)
    padded = bool(re.search(rf'(?m)^ *"?{title}"?{delimiter} ', top))
    return partial(delimited.csv_rows, text, delimiter, padded=padded)


def _top(text: TextFile, delimiter: str) -> list[Line]:
    if delimiter == "\t":
        lines = delimited.tab_rows(text, always=True)
    else:
        lines = delimited.csv_rows(text, delimiter, padded=True)
    top: list[Line] = []
    with suppress(delimited.QuoteError):  # Reported later, once the separator is known.
        top.extend(islice(formats.filled(formats.limited(text.name, lines)), HEADER_WITHIN))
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
    late = len(cells) == 1 and start > TITLE_LINES
    return ended or unsplit or late or any(len(cell.split()) > 3 for cell in cells)


def _is_rectangular(top: Sequence[Line]) -> bool:
    widths = {len(cells) for _, cells in top if cells[0]}
    return len(top) > 1 and len(widths) == 1 and widths != {1}
