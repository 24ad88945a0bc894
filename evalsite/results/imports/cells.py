"""Single cells of a ratings file, as other tools write them."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from evalsite.core.errors import InputError
from evalsite.core.tables import given
from evalsite.core.wording import listed
from evalsite.protocol.kinds.multiple import NONE
from evalsite.protocol.question import Question

YES = ("1", "1.0", "true", "yes", "y", "x", "on")
NO = ("", "0", "0.0", "false", "no", "n", "off")
ROWS_NAMED = 5


class BlankCells(InputError):
    """Blank cells of spans or of ticked boxes, which may mean "nothing" or "not rated"."""

    def __init__(self, file: str, column: str, rows: Sequence[int]) -> None:
        named = [*map(str, rows[:ROWS_NAMED])]
        if rows[ROWS_NAMED:]:
            named.append(f"{len(rows) - ROWS_NAMED:,} more")
        self.fact = (
            f"{file}: {column} is blank in row{'s' if rows[1:] else ''} {listed(named)}. That can "
            "mean that nothing was marked, or that the output was not rated."
        )
        super().__init__(
            f'{self.fact} Say which in a mapping, under the question: blank = "nothing" or '
            'blank = "missing".'
        )


def empty_answer(question: Question) -> str:
    """The answer that marks or ticks nothing, for the kinds that have one."""
    return "[]" if question.marks else NONE if question.several else ""


def plain_line_ends(text: str) -> str:
    return re.sub("\r\n?", "\n", text) if "\r" in text else text


@lru_cache(maxsize=4096)
def identifier(cell: str) -> str:
    """An id or a name. Unlike a text, it is the same whatever its padding and Unicode form."""
    return unicodedata.normalize("NFC", plain_line_ends(cell).strip())


def is_true(column: str, cell: str) -> bool:
    word = given(cell.strip()).casefold()
    if word not in (*YES, *NO):
        raise InputError(f"{column} is “{cell}”, but must be true or false (or 1 or 0).")
    return word in YES


def is_written(question: Question) -> bool:
    """Whether the answer is a text that the person wrote, and so is kept exactly."""
    return question.kind in ("text", "edit")


def answer_text(cell: str) -> str:
    """The answer in a cell. Label Studio wraps it in JSON, as in [{"rating": 4}]."""
    cell = identifier(cell)
    if not cell.startswith(("[", "{")):
        return cell
    data = json_in(cell)
    match data[0] if isinstance(data, list) and len(data) == 1 else data:
        case {"rating": value} | {"number": value} | {"selected": value}:
            return "" if value is None else str(value)
        case {"choices": list(values)}:
            return "|".join(map(str, values))
    if isinstance(data, list) and data and all(isinstance(each, str) for each in data):
        return "|".join(data)
    return cell


def json_in(cell: str) -> Any:
    """None if the cell is not JSON."""
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        return None


def answer_in(cell: str, question: Question, output: str | None = None) -> str:
    """A word for no value, such as NA, is a missing answer unless the question offers it."""
    if not is_written(question) and not question.marks:
        cell = answer_text(cell)
    try:
        return cell.strip() and question.parse(cell, output)
    except InputError:
        if given(cell.strip()):
            raise
        return ""


def place_of_system(name: str, row: Mapping[str, str], columns: Sequence[str]) -> int | None:
    """Which of the row's system columns holds this name. An exact match wins over another case."""
    systems = [identifier(row.get(column, "")) for column in columns]
    for same in (str, str.casefold):
        places = [place for place, system in enumerate(systems) if same(system) == same(name)]
        if name and len(places) == 1:
            return places[0]
    return None
