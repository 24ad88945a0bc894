"""The files of sentences and of outputs, as plain records."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from pydantic import FiniteFloat, TypeAdapter, ValidationError

from evalsite.core.errors import InputError
from evalsite.core.names import NAME_LENGTH, clean_name
from evalsite.core.tables import (
    Columns,
    Row,
    Table,
    TableStream,
    Upload,
    column_key,
    open_lines,
    open_table,
    whole_number,
)
from evalsite.core.tables.formats import MAX_ROWS
from evalsite.core.tables.headers import OWN_PREFIX
from evalsite.core.typography import is_blank
from evalsite.core.validation import Text
from evalsite.core.wording import amount, listed
from evalsite.corpora.joining import Join, OutputFile
from evalsite.corpora.records import OWN_CELLS, Generated, OutputRecord, SourceRecord
from evalsite.corpora.sentences import MAX_SENTENCES, check_sentence

_NUMBERED = tuple(f"sentence{number}" for number in range(1, MAX_SENTENCES + 1))
# The columns of a source with so many sentences.
SENTENCE_COLUMNS: dict[int, tuple[str, ...]] = {
    0: (),
    1: ("sentence",),
    **{count: _NUMBERED[:count] for count in range(2, MAX_SENTENCES + 1)},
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
_ABOUT_OUTPUTS = (*OUTPUT_COLUMNS, *DETAIL_COLUMNS, SETTINGS)
_OURS = set(map(column_key, _ABOUT_OUTPUTS))
Settings = dict[Text, Text | bool | int | FiniteFloat | None]
_SETTINGS = TypeAdapter(Settings)

File = Path | str | Upload
# As `Columns`, where `output` may have a column for each system.
OutputColumns = Mapping[str, str | Sequence[str]]


def sentence_count(sources: Iterable[SourceRecord]) -> int:
    """The most sentences that any of them has."""
    return max((len(source.sentences) for source in sources), default=0)


def read_sources(
    file: File,
    sentences: int,
    named: Columns | None = None,
    header_rows: int = 1,
    max_rows: int | None = None,
) -> list[SourceRecord]:
    """Single sentences if `sentences` is 1. If it is 2, each row has two to six."""
    table = open_table(
        file,
        required=SENTENCE_COLUMNS[min(sentences, 2)],
        optional=["id", "union", "reference", *(_NUMBERED if sentences > 1 else ())],
        texts=_NUMBERED,
        columns=named,
        header_rows=header_rows,
        lines_as="sentence" if sentences == 1 else None,
        max_rows=max_rows,
    )
    columns = SENTENCE_COLUMNS[1] if sentences == 1 else _sentence_columns(table)
    others = _other_columns(table, ["id", *columns])
    sources, first_rows = [], dict[str, int]()
    for place, row in enumerate(table.rows(), 1):
        key = _id(table, row) or str(place)
        if (first := first_rows.setdefault(key, row.number)) != row.number:
            if row.get("id"):
                raise table.error(row, f"the id “{key}” is already used in row {first}.")
            raise table.error(row, f"it has no id, and another row uses its number, {key}.")
        texts = _sentences(table, row, columns, MAX_TEXT_LENGTH)
        for column, sentence in zip(columns, texts, strict=False):
            try:
                check_sentence(sentence)
            except InputError as error:
                raise table.error(row, f"{column}: {error}") from error
        sources.append(SourceRecord(key, texts, {ours: row[c] for c, ours in others.items()}))
    return sources


@dataclass(frozen=True)
class OutputOptions:
    """How to read files of outputs. `system` is for those that have no such column. `sources`,
    `references` and `documents` stand line by line beside files of nothing but outputs."""

    columns: OutputColumns | None = None
    system: str = ""
    sources: File | None = None
    references: Sequence[File] = ()
    documents: File | None = None
    header_rows: int = 1


def read_outputs(
    files: File | Sequence[File], columns: OutputColumns | None = None, **options: Any
) -> list[OutputRecord]:
    """The outputs of one file or several, with their sources. See `OutputOptions`."""
    several = [files] if isinstance(files, str) or not isinstance(files, Sequence) else files
    join = Join(list(map(_read_once, open_outputs(several, OutputOptions(columns, **options)))))
    sources = list(join.new_sources())
    return [
        OutputRecord(sources[place], record.system, record.generated, record.row, record.settings)
        for _, place, record in join.outputs()
    ]


def _read_once(file: OutputFile) -> OutputFile:
    records = list(file.read())
    return replace(file, read=lambda: records)


def open_outputs(files: Sequence[File], options: OutputOptions) -> list[OutputFile]:
    beside = _aligned_tables(options)
    readers = [
        _OutputReader(file, name, options, beside)
        for file, name in zip(files, system_names(files), strict=True)
    ]
    if options.system and all(reader.names_systems for reader in readers):
        raise InputError(
            f"{readers[0].table.name} names its own systems, so “{options.system}” would name "
            "nothing. Leave that name out, or say that no column is the system."
        )
    return [OutputFile(reader.table.name, reader.read, bool(beside)) for reader in readers]


def _aligned_tables(options: OutputOptions) -> list[TableStream]:
    """Each is plain lines, or a table that has its column and may have others."""
    references = ("reference", *(f"reference{n}" for n in range(2, len(options.references) + 1)))
    named = {"source": options.sources} | dict(zip(references, options.references, strict=False))
    tables = [
        open_table(file, required=[column], optional=["id"], lines_as=column)
        for column, file in named.items()
        if file
    ]
    if options.documents:
        if not options.sources:
            raise InputError("A file of documents needs the file of sources that it describes.")
        tables.append(open_lines(options.documents, "document"))
    for column, count in Counter(column for table in tables for column in table.columns).items():
        if count > 1:
            names = listed(table.name for table in tables if column in table.columns)
            raise InputError(f"{names} each give the column {column}. Keep one.")
    return tables


def system_names(files: Sequence[File]) -> list[str]:
    """The files' names without their endings, or whatever else of their paths tells them apart."""
    paths = [Path(file if isinstance(file, Path | str) else file.name) for file in files]
    stems = [path.stem for path in paths]
    folders = [path.parent.name for path in paths]
    for names in (stems, [p.name for p in paths], folders, [str(p) for p in paths]):
        if all(names) and len(set(names)) == len(names):
            return [name[-NAME_LENGTH:] for name in names]
    return stems


class _OutputReader:
    def __init__(
        self, file: File, name: str, options: OutputOptions, beside: Sequence[TableStream]
    ) -> None:
        named = None if options.columns is None else dict(options.columns)
        self.wide = _system_columns(named)
        sentences = [*SENTENCE_COLUMNS[1], *_NUMBERED]
        self.table = table = open_table(
            file,
            required=self.wide or ["output"],
            optional=[*_ABOUT_OUTPUTS, *sentences, "union", "source", *_model_column(named)],
            columns=named,  # type: ignore[arg-type]
            texts=sentences,
            lines_as=None if self.wide else "output",
            header_rows=options.header_rows,
        )
        if self.wide and (
            clash := {"system", "output", SETTINGS} & {*table.columns} - {*self.wide}
        ):
            raise InputError(
                f"{table.name} has the column {min(clash)}, beside a column for each system."
            )
        # Most tools call the system a model. A name that the user gives comes first.
        candidates = ["system", *([] if options.system or self.wide else _model_column(named))]
        self.system_column = next((c for c in candidates if c in table.columns), "")
        self.names_systems = bool(self.wide or self.system_column)
        self.system = "" if self.names_systems else clean_name(options.system or name)
        self.sentences = _sentence_columns(table)
        ours = [*_ABOUT_OUTPUTS, *self.sentences, *self.wide, self.system_column]
        self.others = _other_columns(table, ours)
        self.settings = settings_by(table, SETTINGS, self.system_column)
        self.bare = set(table.columns) == set(self.wide or ["output"])
        self.beside = {each: _other_columns(each, ["id"]) for each in beside}
        if beside and not self.bare:
            raise InputError(
                f"{beside[0].name} is joined line by line, so it can only stand "
                f"beside files of nothing but outputs. {table.name} has other columns."
            )

    def read(self) -> Iterator[OutputRecord]:
        table, count = self.table, 0
        for row, lines in self._rows():
            texts = _sentences(table, row, self.sentences, MAX_DOCUMENT_LENGTH)
            extra = {ours: row[column] for column, ours in self.others.items()} | lines
            source = SourceRecord(_id(table, row), texts, extra)
            for column in self.wide or ["output"]:
                system = column if self.wide else row.get(self.system_column, self.system).strip()
                if not 0 < len(system) <= NAME_LENGTH:
                    raise table.error(row, f"system needs a name of 1 to {NAME_LENGTH} characters.")
                if (count := count + 1) > MAX_ROWS + 100:
                    raise InputError(f"{table.name} is past the limit of {MAX_ROWS:,} outputs.")
                made = _generated(table, row, column, len(texts))
                settings = self.settings.get(system if self.system_column else ONLY_SYSTEM, {})
                yield OutputRecord(source, system, made, row.number, settings)

    def _rows(self) -> Iterator[tuple[Row, dict[str, str]]]:
        """Each row, with the cells of its lines in the files beside it."""
        tables = [self.table, *self.beside]
        for row, *lines in zip_longest(*(table.rows(keep_blank=self.bare) for table in tables)):
            present = [line for line in lines if line is not None]
            if row is not None and len(present) == len(lines):
                cells: dict[str, str] = {}
                for names, line in zip(self.beside.values(), present, strict=True):
                    cells |= {ours: line[column] for column, ours in names.items()}
                    if "id" in line:
                        row["id"] = line["id"]
                yield row, cells
            elif any(cell.strip() for each in (row, *lines) if each for cell in each.values()):
                raise self._unequal(tables)

    def _unequal(self, tables: Iterable[TableStream]) -> InputError:
        sizes = (
            f"{table.name} has {amount(sum(1 for _ in table.rows(keep_blank=True)), 'line')}"
            for table in tables
        )
        return InputError(
            f"Files that are joined line by line must be equally long: {', '.join(sizes)}."
        )


def _system_columns(named: dict[str, Any] | None) -> list[str]:
    """Take out of `named` the columns of a sheet that has one for each system."""
    for ours, theirs in list((named or {}).items()):
        if isinstance(theirs, str):
            continue
        if column_key(ours) != "output" or not theirs or not all(theirs):
            raise InputError(f"{ours} needs the name of one column. Only output can have several.")
        del named[ours]  # type: ignore[union-attr]
        return list(dict.fromkeys(theirs))
    return []


def _model_column(named: Mapping[str, Any] | None) -> list[str]:
    return [] if "system" in map(column_key, named or ()) else ["model"]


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
        **source_cells(source.sentences, {}),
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


def settings_by(table: Table | TableStream, column: str, owner: str) -> dict[str, Settings]:
    """By the name in the column `owner`. Any of its rows may give them."""
    found: dict[str, Settings] = {}
    if column not in table.columns:
        return found
    rows = table.rows if isinstance(table, Table) else table.rows()
    for row in (row for row in rows if row[column].strip()):
        try:
            given = _SETTINGS.validate_json(row[column])
        except ValidationError as error:
            example = '{"model": "name", "temperature": 0}'
            raise table.error(row, f"{column} must be empty, or JSON like {example}.") from error
        if found.setdefault(row.get(owner, ONLY_SYSTEM), given) != given:
            cause = f"an earlier row gives this {owner} other settings. Give it another name."
            raise table.error(row, cause)
    return found


def _sentence_columns(table: TableStream) -> tuple[str, ...]:
    keys = set(map(column_key, table.columns))
    if _NUMBERED[0] not in table.columns:
        return SENTENCE_COLUMNS[1] if "sentence" in table.columns else ()
    if f"sentence{MAX_SENTENCES + 1}" in keys:
        raise InputError(
            f"{table.name} has a column sentence{MAX_SENTENCES + 1}, but a source can have at most "
            f"{MAX_SENTENCES} sentences."
        )
    last = max(place for place, column in enumerate(_NUMBERED, 1) if column in table.columns)
    columns = SENTENCE_COLUMNS[max(last, 2)]
    if missing := [column for column in columns if column not in table.columns]:
        present = _NUMBERED[last - 1]
        raise InputError(f"{table.name}: the header has {present}, but no column {missing[0]}.")
    return columns


def _other_columns(table: TableStream, ours: Sequence[str]) -> dict[str, str]:
    """The columns that are carried along, each with the name that it gets."""
    return {
        column: f"{OWN_PREFIX}{column}" if column_key(column) in _OURS else column
        for column in table.columns
        if column not in ours
    }


def _id(table: TableStream, row: Row) -> str:
    if len(key := row.get("id", "")) > ID_LENGTH:
        raise table.error(row, f"the id is longer than {ID_LENGTH} characters.")
    return key


def _text(table: TableStream, row: Row, column: str, limit: int) -> str:
    if len(row[column]) > limit:
        raise table.error(row, f"{column} is past the limit of {limit:,} characters.")
    return row[column]


def _sentences(table: TableStream, row: Row, columns: Sequence[str], limit: int) -> tuple[str, ...]:
    """A row may leave empty the last ones after the second."""
    texts = [_text(table, row, column, limit) for column in columns]
    while len(texts) > 2 and is_blank(texts[-1]):
        texts.pop()
    for column, text in zip(columns, texts, strict=False):
        if is_blank(text):
            raise table.error(row, f"{column} is empty.")
    return tuple(texts)


def _number(table: TableStream, row: Row, column: str) -> int | None:
    try:
        return whole_number(column, row[column])
    except InputError as error:
        raise table.error(row, str(error)) from error


def _premise(table: TableStream, row: Row, sentences: int) -> int | None:
    if row["premise"].casefold() in ("both", "all"):
        return None
    premise = _number(table, row, "premise")
    if premise is not None and not 1 <= premise <= (sentences or MAX_SENTENCES):
        raise table.error(row, f"premise is {premise}, but the source has no such sentence.")
    return None if sentences == 1 else premise


def _generated(table: TableStream, row: Row, column: str, sentences: int) -> Generated:
    premise = _premise(table, row, sentences) if row.get("premise") else None
    details: dict[str, Any] = {}
    for name in COUNT_COLUMNS:
        if row.get(name) and (count := _number(table, row, name)) is not None:
            details[name] = count
    if row.get("note"):
        details["note"] = row["note"]
    return Generated(_text(table, row, column, MAX_DOCUMENT_LENGTH), premise, details)
