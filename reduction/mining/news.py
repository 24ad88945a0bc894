"""What rules are learned from: news documents, and sentences with references."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from evalsite.core.errors import InputError
from evalsite.core.tables import (
    Columns,
    NamedBytes,
    NoHeader,
    Table,
    Upload,
    column_key,
    decode,
    read_bytes,
    read_table,
)
from evalsite.core.typography import plain

MAX_DOCUMENT_LENGTH = 500_000
MAX_PAIR_LENGTH = 5_000
_OPTIONAL = ("title", "cluster", "url", "outlet")
_REFERENCE = re.compile(r"reference\d*")


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    title: str = ""
    cluster: str = ""
    url: str = ""
    outlet: str = ""

    def normalized(self) -> "Document":
        """With plain typography, which is what rules are learned from."""
        return replace(self, text=plain(self.text), title=plain(self.title))


@dataclass(frozen=True, slots=True)
class Pair:
    """A sentence, and a shorter one that says much the same."""

    longer: str
    shorter: str
    kind: str = "paraphrase"  # Or "title", or "reference".


def name_key(name: str) -> str:
    """The same for names that differ in case, spacing, Unicode form or a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def outlet_key(outlet: str) -> str:
    """The same for two spellings of one outlet, such as www.example.org and example.org."""
    return name_key(outlet).removeprefix("www.")


def read_material(
    source: Path | Upload,
    columns: Columns | None = None,
    header_rows: int = 1,
    max_rows: int | None = None,
) -> Iterator[Document | Pair]:
    """The content of a table, of a text file (one document), or of a folder of either."""
    if isinstance(source, Path) and source.is_dir():
        yield from _read_folder(source, columns)
    elif str(source.name).lower().endswith(".txt"):
        yield from _read_text(source)
    else:
        yield from _read_table(source, columns, header_rows, max_rows)


def _read_table(
    source: Path | Upload, columns: Columns | None, header_rows: int, max_rows: int | None
) -> Iterator[Document | Pair]:
    content = read_bytes(source)

    def table(*required: str) -> Table:
        return read_table(
            NamedBytes(*content),
            required=required,
            optional=_OPTIONAL,
            columns=columns,
            header_rows=header_rows,
            max_rows=max_rows,
        )

    if columns and (columns.get("sentence") or columns.get("reference")):
        return _pairs(table("sentence", "reference"))
    faults = []
    for required, read in ((["text"], _documents), (["sentence", "reference"], _pairs)):
        try:
            return read(table(*required))
        except NoHeader as error:
            faults.append(error)
    refusal = NoHeader(
        f"{faults[0]} For sentences with references, it needs sentence and reference."
    )
    refusal.add_note("Name yours with --column, as in --column text=article.")
    raise refusal


def _read_folder(folder: Path, columns: Columns | None) -> Iterator[Document | Pair]:
    suffixes = (".txt", ".csv", ".tsv", ".xlsx", ".jsonl")
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.suffix.lower() in suffixes and not path.name.startswith(".")
    ]
    if not files:
        raise InputError(f"{folder} holds no file whose name ends in {', '.join(suffixes)}.")
    for path in files:
        yield from read_material(path, columns)


def _read_text(source: Path | Upload) -> Iterator[Document]:
    name, data = read_bytes(source)
    if not data.strip():
        return
    text = "\n".join(decode(name, data).splitlines()).strip()
    if len(text) > MAX_DOCUMENT_LENGTH:
        raise InputError(
            f"{name} is past the limit of {MAX_DOCUMENT_LENGTH:,} characters for one document. "
            "Give each article a file of its own, or a row in a table with the column text."
        )
    yield Document(text)


def _documents(table: Table) -> Iterator[Document]:
    for row in table.rows:
        if row["text"].strip():
            yield Document(row["text"], *(row.get(column, "").strip() for column in _OPTIONAL))


def _pairs(table: Table) -> Iterator[Pair]:
    columns = [column for column in table.columns if _REFERENCE.fullmatch(column_key(column))]
    for row in table.rows:
        for column in filter(row.get, columns):
            if max(len(row["sentence"]), len(row[column])) > MAX_PAIR_LENGTH:
                raise table.error(row, f"a sentence is past {MAX_PAIR_LENGTH:,} characters.")
            if not row["sentence"]:
                raise table.error(row, "sentence is empty.")
            longer, shorter = (" ".join(plain(row[c]).split()) for c in ("sentence", column))
            yield Pair(longer, shorter, "reference")
