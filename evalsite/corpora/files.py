"""The files of pairs, sentences and outputs, as plain records."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import FiniteFloat, TypeAdapter, ValidationError

from evalsite.core.errors import InputError
from evalsite.core.names import NAME_LENGTH
from evalsite.core.tables import Columns, Row, Table, Upload, column_key, read_table, whole_number
from evalsite.core.tables.headers import OWN_PREFIX
from evalsite.core.typography import is_blank
from evalsite.core.validation import Text
from evalsite.corpora.records import Generated, OutputRecord, SourceRecord
from evalsite.corpora.sentences import check_sentence

SENTENCE_COLUMNS: dict[int, tuple[str, ...]] = {
    0: (),
    1: ("sentence",),
    2: ("sentence1", "sentence2"),
}
OUTPUT_COLUMNS = ("id", "system", "premise", "output")
# Columns that describe an output, and not its source.
COUNT_COLUMNS = ("words_removed", "rules_matched")
DETAIL_COLUMNS = (*COUNT_COLUMNS, "note")
# What made a system's outputs, as JSON on the first of its rows.
SETTINGS = "system_settings"
ID_LENGTH = 200
MAX_TEXT_LENGTH = 5_000
# Of a text that is only shown and rated.
MAX_DOCUMENT_LENGTH = 100_000
ONLY_SYSTEM = "all"
# The key in an output's details for those of the user's columns that belong to it alone.
OWN_CELLS = "columns"
_OURS = {column_key(column) for column in (*OUTPUT_COLUMNS, *DETAIL_COLUMNS, SETTINGS)}
Settings = dict[Text, Text | bool | int | FiniteFloat | None]
_SETTINGS = TypeAdapter(Settings)

File = Path | str | Upload


def read_sources(
    file: File, sentences: int, named: Columns | None = None, header_rows: int = 1
) -> list[SourceRecord]:
    """Pairs if `sentences` is 2, and single sentences if it is 1."""
    columns = SENTENCE_COLUMNS[sentences]
    table = read_table(
        file,
        required=columns,
        optional=["id", "union", "reference"],
        columns=named,
        header_rows=header_rows,
        lines_as="sentence" if sentences == 1 else None,
    )
    sources, first_rows = [], dict[str, int]()
    for key, row in zip(_ids(table), table.rows, strict=True):
        if first_rows.setdefault(key, row.number) != row.number:
            raise table.error(row, f"the id “{key}” is already used in row {first_rows[key]}.")
        texts = [_text(table, row, column, MAX_TEXT_LENGTH) for column in columns]
        source = _source(table, row, key, columns, [" ".join(each.split()) for each in texts])
        for column, sentence in zip(columns, source.sentences, strict=True):
            try:
                check_sentence(sentence)
            except InputError as error:
                raise table.error(row, f"{column}: {error}") from error
        sources.append(source)
    return sources


def read_outputs(
    file: File, named: Columns | None = None, header_rows: int = 1
) -> list[OutputRecord]:
    known = [*OUTPUT_COLUMNS, *DETAIL_COLUMNS, SETTINGS, *SENTENCE_COLUMNS[1], *SENTENCE_COLUMNS[2]]
    table = read_table(
        file,
        required=["output"],
        optional=[*known, "union", "source"],
        columns=named,
        header_rows=header_rows,
        texts=[*SENTENCE_COLUMNS[1], *SENTENCE_COLUMNS[2]],
    )
    columns = next(
        (c for c in map(SENTENCE_COLUMNS.__getitem__, (2, 1)) if c[0] in table.columns), ()
    )
    if missing := [column for column in columns if column not in table.columns]:
        raise InputError(f"{table.name}: the header has {columns[0]}, but no column {missing[0]}.")
    records, sources = [], dict[str, SourceRecord]()
    taken: dict[tuple[str, str, int], int] = {}
    settings = settings_by(table, SETTINGS, "system")
    same = columns or [column for column in table.columns if column == "source"]
    for key, row in zip(_ids(table, same), table.rows, strict=True):
        row.setdefault("system", ONLY_SYSTEM)
        source = _source(table, row, key, columns, [_text(table, row, c) for c in columns], known)
        if sources.setdefault(key, source).sentences != source.sentences:
            raise table.error(row, f"the id “{key}” has other sentences in an earlier row.")
        if not 0 < len(row["system"]) <= NAME_LENGTH:
            raise table.error(row, f"system needs a name of 1 to {NAME_LENGTH} characters.")
        generated = _generated(table, row, len(columns))
        for premise in [generated.premise] if generated.premise else [1, 2]:
            if (first := taken.setdefault((key, row["system"], premise), row.number)) != row.number:
                what = f"“{key}”" if row.get("id") else "the same source"
                cause = f"row {first} already has this system's output for {what}."
                hint = (
                    " Several systems need a column system."
                    if "system" not in table.columns
                    else ""
                )
                raise table.error(row, cause + hint)
        place, made_by = (row.number, not row.get("id")), settings.get(row["system"], {})
        records.append(OutputRecord(source, row["system"], generated, *place, settings=made_by))
    # A column that differs between one source's rows, such as a score, is about the outputs.
    differing = {
        column
        for record in records
        for column, cell in record.source.extra.items()
        if cell != sources[record.source.key].extra[column]
    }
    return [_move_to_output(record, differing) for record in records] if differing else records


def output_columns(sentences: int, extra: Iterable[str], *, settings: bool = False) -> list[str]:
    details = DETAIL_COLUMNS if sentences == 1 else ("note",)
    ours = [*OUTPUT_COLUMNS, *SENTENCE_COLUMNS[sentences], *details]
    return list(dict.fromkeys([*ours, *extra, *([SETTINGS] if settings else [])]))


def own_cells(source: SourceRecord, generated: Generated) -> dict[str, str]:
    return source.extra | generated.details.get(OWN_CELLS, {})


def source_cells(sentences: Sequence[str], extra: Mapping[str, str]) -> dict[str, str]:
    return {**dict(zip(SENTENCE_COLUMNS[len(sentences)], sentences, strict=True)), **extra}


def all_cells(record: OutputRecord) -> dict[str, str]:
    """Every text of its row that could stand above the output."""
    return source_cells(record.source.sentences, own_cells(record.source, record.generated))


def output_row(source: SourceRecord, system: str, generated: Generated) -> dict[str, Any]:
    return {
        **own_cells(source, generated),
        **{c: generated.details[c] for c in DETAIL_COLUMNS if c in generated.details},
        **dict(zip(SENTENCE_COLUMNS[len(source.sentences)], source.sentences, strict=True)),
        "id": source.key,
        "system": system,
        "premise": generated.premise,
        "output": generated.text,
    }


def output_rows(records: Iterable[OutputRecord]) -> Iterator[dict[str, Any]]:
    seen = set()
    for record in records:
        row = output_row(record.source, record.system, record.generated)
        if record.settings and record.system not in seen:
            row[SETTINGS] = json.dumps(record.settings, ensure_ascii=False, sort_keys=True)
            seen.add(record.system)
        yield row


def settings_by(table: Table, column: str, owner: str) -> dict[str, Settings]:
    """By the name in the column `owner`. Any of its rows may give them."""
    found: dict[str, Settings] = {}
    for row in (row for row in table.rows if row.get(column)):
        try:
            given = _SETTINGS.validate_json(row[column])
        except ValidationError as error:
            example = '{"model": "name", "temperature": 0}'
            raise table.error(row, f"{column} must be empty, or JSON like {example}.") from error
        if found.setdefault(row.get(owner, ONLY_SYSTEM), given) != given:
            cause = f"an earlier row gives this {owner} other settings. Give it another name."
            raise table.error(row, cause)
    return found


def _move_to_output(record: OutputRecord, columns: set[str]) -> OutputRecord:
    extra, made = record.source.extra, record.generated
    own = {column: cell for column, cell in extra.items() if column in columns}
    return replace(
        record,
        source=replace(record.source, extra={c: v for c, v in extra.items() if c not in columns}),
        generated=replace(made, details={**made.details, OWN_CELLS: own}),
    )


def _ids(table: Table, same: Sequence[str] = ()) -> list[str]:
    """Rows without an id are numbered; those that agree in the columns `same` share a number."""
    used = {row.get("id") for row in table.rows}
    numbers: dict[object, str] = {}
    ids = []
    for place, row in enumerate(table.rows, 1):
        if len(key := row.get("id", "")) > ID_LENGTH:
            raise table.error(row, f"the id is longer than {ID_LENGTH} characters.")
        if not key:
            number = str(len(numbers) + 1 if same else place)
            key = numbers.setdefault(tuple(row[c] for c in same) or place, number)
            if key in used:
                raise table.error(row, f"it has no id, and another row uses its number, {key}.")
        ids.append(key)
    return ids


def _text(
    table: Table, row: Row, column: str, limit: int = MAX_DOCUMENT_LENGTH, *, lines: bool = False
) -> str:
    """On one line, unless it has an empty one, which marks paragraphs, or `lines` are wanted."""
    if len(row[column]) > limit:
        raise table.error(row, f"{column} is past the limit of {limit:,} characters.")
    text = "\n".join(" ".join(line.split()) for line in row[column].splitlines())
    return re.sub(r"\n{3,}", "\n\n", text) if lines or "\n\n" in text else text.replace("\n", " ")


def _source(
    table: Table,
    row: Row,
    key: str,
    columns: Sequence[str],
    sentences: Sequence[str],
    skip: Sequence[str] = (),
) -> SourceRecord:
    for column in columns:
        if is_blank(row[column]):
            raise table.error(row, f"{column} is empty.")
    own = {"id", *columns, *skip}
    extra = {
        f"{OWN_PREFIX}{column}" if column_key(column) in _OURS else column: cell
        for column, cell in row.items()
        if column not in own
    }
    return SourceRecord(key, tuple(sentences), extra)


def _generated(table: Table, row: Row, sentences: int) -> Generated:
    def number(column: str) -> int | None:
        try:
            return whole_number(column, row.get(column, ""))
        except InputError as error:
            raise table.error(row, str(error)) from error

    premise = None if row.get("premise", "").casefold() == "both" else number("premise")
    if premise is not None and not 1 <= premise <= (sentences or 2):
        raise table.error(row, f"premise is {premise}, but the source has no such sentence.")
    details: dict[str, Any] = {c: n for c in COUNT_COLUMNS if (n := number(c)) is not None}
    if row.get("note"):
        details["note"] = row["note"]
    text = _text(table, row, "output", lines=not sentences)
    return Generated(text, None if sentences == 1 else premise, details)
