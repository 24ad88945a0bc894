"""Reading JSON and JSON Lines one object at a time, and following paths into nested cells."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from evalsite.core.errors import InputError
from evalsite.core.tables import formats
from evalsite.core.tables.formats import MAX_ROW_LENGTH, Line, TextFile
from evalsite.core.tables.headers import column_key

SUFFIXES = (".json", ".jsonl", ".ndjson")
_SPACE = re.compile(r"\s*")


class Nested(str):
    """A cell that is a JSON list or object, as JSON."""


class _Decimal(float):
    """Remembers how it was written, so that the id 1.10 does not become 1.1."""

    def __init__(self, written: str) -> None:
        self.written = written


# NaN is how pandas writes an empty cell.
_JSON = json.JSONDecoder(
    parse_float=_Decimal, parse_constant=lambda word: None if word == "NaN" else word
)


def is_json(text: TextFile) -> bool:
    named = text.name.lower().endswith(SUFFIXES)
    return named or bool(re.match(r'\s*(\[\s*)?\{\s*["}]', text.open().read(1000)))


def header(text: TextFile, max_rows: int | None) -> list[str]:
    """Every key of any row. Keys that differ only in case or punctuation are one column."""
    titles: dict[str, str] = {}
    seen: set[str] = set()
    for number, record in islice(_records(text), max_rows):
        if record.keys() <= seen:
            continue
        if formats.UNSTORABLE.search("".join(record)):
            raise InputError(f"{text.name}, row {number}: a key {formats.UNSTORABLE_CAUSE}")
        seen.update(record)
        for key in record:
            titles.setdefault(column_key(key) or key, key)
        if max(len(titles), len(seen) // 10) > formats.MAX_COLUMNS:
            raise InputError(
                f"{text.name}, row {number}: past the limit of {formats.MAX_COLUMNS:,} columns."
            )
    if not titles:
        raise InputError(f"{text.name} has no rows.")
    return list(titles.values())


def lines(text: TextFile, titles: list[str]) -> Iterator[Line]:
    keys = [column_key(title) or title for title in titles]
    for number, record in _records(text):
        values = {column_key(key) or key: value for key, value in record.items()}
        if len(values) < len(record):
            raise InputError(f"{text.name}, row {number}: two keys differ only in case or marks.")
        yield number, [_cell(values.get(key)) for key in keys]


def follow(path: str, root: str, cell: str) -> str:
    """What a JMESPath that starts with the column `root` finds in that column's cell."""
    import jmespath  # Most files need no path.

    try:
        return _cell(jmespath.search(f"@{path[len(root) :]}", _JSON.decode(cell or "null")))
    except jmespath.exceptions.JMESPathError as error:
        raise InputError(f"{path} is no column, and no JMESPath that fits this row.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{root} holds no JSON, so there is no {path}.") from error


def paths_in(column: str, cell: str) -> Iterator[str]:
    """The paths to the values of a cell's JSON object, by the first item of each list."""

    def walk(path: str, value: Any) -> Iterator[str]:
        if isinstance(value, dict):
            for key in filter(str.isidentifier, filter(str.isascii, value)):
                yield from walk(f"{path}.{key}", value[key])
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            yield from walk(f"{path}[0]", value[0])
        elif path != column:
            yield path

    with suppress(ValueError, RecursionError):
        yield from walk(column, json.loads(cell))


def only_text(column: str, cell: Nested) -> str:
    """A list of one text is that text, as a model's completions are saved."""
    value = json.loads(cell)
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, str) or value in ([], None):
        return value or ""
    raise InputError(
        f"{column} must be one text, but is {cell[:80]}. Name a part of it by a path, as in "
        "doc.article or answers[0]."
    )


def _cell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, _Decimal):
        return value.written
    text = json.dumps(value, ensure_ascii=False)
    return Nested(text) if isinstance(value, list | dict) else text


def _records(text: TextFile) -> Iterator[tuple[int, dict[str, Any]]]:
    """A line's number, or the place in an array, with each object."""
    spread = re.match(r"\s*(\[|\{\s*\n)", text.open().read(1000))
    for number, record in _spread_values(text) if spread else _line_values(text):
        formats.check_row_count(text.name, number)
        if not isinstance(record, dict):
            raise InputError(
                f"{text.name}, row {number}: each row must be a JSON object, in {{ }}."
            )
        yield number, record


def _line_values(text: TextFile) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(formats.physical_lines(text), 1):
        formats.check_row_count(text.name, number)
        if not line.strip():
            continue
        try:
            yield number, _JSON.decode(line.lstrip("\ufeff"))
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{text.name}, row {number}: this is not one JSON object on one line ({error})."
            ) from error


def _spread_values(text: TextFile) -> Iterator[tuple[int, Any]]:
    """The items of an array, or indented objects one after another. Parsing all of them at once
    would take up to thirty times the file's size."""
    file, buffer, at, number = text.open(), "", 0, 0

    def peek() -> str:
        """The next character that is no space. A whole row is then in the buffer."""
        nonlocal buffer, at
        while True:
            at = _SPACE.match(buffer, at).end()  # type: ignore[union-attr]
            if len(buffer) - at > MAX_ROW_LENGTH or not (more := file.read(MAX_ROW_LENGTH)):
                return buffer[at : at + 1]
            buffer, at = buffer[at:] + more, 0

    def fault(cause: str) -> InputError:
        return InputError(
            f"{text.name} is not one JSON array, or its row {number} is past the limit of "
            f"{MAX_ROW_LENGTH:,} characters ({cause})."
        )

    closing = "]" if peek() == "[" else ""
    at += len(closing)
    while peek() != closing:
        if number and closing:
            if peek() != ",":
                raise fault("a comma or ] is missing after that row")
            at += 1
            peek()
        number += 1
        try:
            value, at = _JSON.raw_decode(buffer, at)
        except (ValueError, RecursionError) as error:
            raise fault(getattr(error, "msg", str(error))) from error
        yield number, value
    at += 1
    if peek():
        raise fault("text follows the closing ]")
