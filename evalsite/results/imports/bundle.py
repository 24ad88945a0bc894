"""Reading a bundle, within limits that keep a small zip from exhausting memory."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.core.tables import NamedBytes
from evalsite.core.tables.formats import MAX_BYTES, MAX_CELLS
from evalsite.core.validation import parse_json, within
from evalsite.protocol.first_format import upgraded
from evalsite.results.exports.bundle import (
    EXCLUSION_COLUMNS,
    EXCLUSIONS,
    JUDGES,
    MANIFEST,
    STUDY_FILE,
    VERSION,
    WORDING,
    Manifest,
    part_folder,
    table_path,
)
from evalsite.results.imports import old_bundles, stored_tables
from evalsite.results.imports.cells import is_true
from evalsite.results.imports.judges import judges_in
from evalsite.results.imports.record import Record
from evalsite.results.imports.row_checks import key_columns
from evalsite.results.imports.validation import checked_study
from evalsite.results.statistics.ratings import item_columns, item_key
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.table import Row
from evalsite.results.study import Study

MAX_MEMBERS = 10_000
# Of the manifest, and of all the wordings and study files together.
MAX_DOCUMENT_BYTES = 10 * 2**20
MAX_POOLED = 1_000
# Of the judgments, items and judges' answers together, since they are all held in memory.
MAX_ROWS = 1_500_000
MAX_EXCLUSIONS = 100_000
_DIRECTORY_ENTRY = b"PK\1\2"


def open_bundle(file: NamedBytes) -> zipfile.ZipFile | None:
    """None for any other kind of file, such as a workbook, which is a zip too."""
    named, data = file.name.lower().endswith(".zip"), file.getvalue()
    if data.count(_DIRECTORY_ENTRY) > MAX_MEMBERS:
        raise InputError(f"{file.name} holds more than the limit of {MAX_MEMBERS:,} files.")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except Exception as error:  # What zipfile raises depends on where the damage is.
        if named:
            raise InputError(f"{file.name} is not a whole zip file. Download it again.") from error
        return None
    return archive if named or MANIFEST in archive.namelist() else None


class _Members:
    def __init__(self, name: str, archive: zipfile.ZipFile) -> None:
        self.name, self.archive = name, archive
        self.paths = set(archive.namelist())
        self.document_bytes_left, self.rows_left = MAX_DOCUMENT_BYTES, MAX_ROWS

    def read(self, path: str, limit: int) -> bytes:
        if path not in self.paths:
            raise InputError(f"{self.name} is not a whole bundle: it has no {path} at its top.")
        info = self.archive.getinfo(path)
        if info.file_size > limit:
            raise InputError(f"{self.name}: {path} expands past the limit of {limit >> 20} MB.")
        # zipfile expands the other methods without a bound.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{self.name}: {path} is not compressed as in an ordinary zip file.")
        try:
            with self.archive.open(path) as member:
                return member.read(limit)
        except Exception as error:
            raise InputError(f"{self.name}: {path} cannot be unpacked ({error}).") from error

    def text(self, path: str) -> str:
        data = self.read(path, MAX_DOCUMENT_BYTES)
        self.document_bytes_left -= len(data)
        if self.document_bytes_left < 0:
            raise InputError(
                f"{self.name}: its manifest, wording and study files are past the limit of "
                f"{MAX_DOCUMENT_BYTES >> 20} MB together."
            )
        return tables.decode(f"{path} in {self.name}", data)

    def json(self, path: str) -> Any:
        text = self.text(path)
        with within(f"{path} in {self.name}"):
            return parse_json(text)

    def table(
        self, path: str, required: Sequence[str], version: int, most: int = MAX_ROWS
    ) -> tables.Table:
        """A file with a header alone gives no rows."""
        data = self.read(path, MAX_BYTES)
        name = f"{path} in {self.name}"
        if not data.strip().count(b"\n"):
            return tables.Table(name, tuple(required), [])
        escaped = version >= old_bundles.ESCAPES_FORMULAS
        table = tables.read_table(
            NamedBytes(name, data),
            required=required,
            unescape=escaped,
            max_rows=min(most, self.rows_left) + 1,
        )
        if len(table.rows) > most:
            raise InputError(f"{name} is past the limit of {most:,} rows.")
        self.rows_left -= len(table.rows)
        if self.rows_left < 0:
            raise InputError(
                f"{self.name}: its tables are past the limit of {MAX_ROWS:,} rows together."
            )
        return table


def read_bundle(name: str, archive: zipfile.ZipFile) -> Study:
    with tables.read_as("utf-8"):
        return old_bundles.without_withdrawn(_read(_Members(name, archive)))


def _read(members: _Members) -> Study:
    data = members.json(MANIFEST)
    with within(f"{MANIFEST} in {members.name}"):
        manifest = Manifest.read(data)
    scoring, version = manifest.scoring.scoring(), manifest.version
    asked, columns = scoring.questionnaire, item_columns(scoring.questionnaire)
    items = members.table("items.csv", columns, version)
    study = checked_study(members.table("judgments.csv", key_columns(asked), version), scoring, ())
    rows = list(study.judgments())
    if len({item_key(row, columns) for row in rows}) * len(items.columns) > MAX_CELLS:
        raise InputError(f"{members.name}: its items are past the limit of {MAX_CELLS:,} cells.")
    texts: dict[tuple[str, ...], Row] = {item_key(row, columns): row for row in items.rows}
    judges = []
    if JUDGES in members.paths:
        judges = judges_in(members.table(JUDGES, ["id", "judge"], version), asked)

    def judgments() -> Iterator[Row]:
        return (texts.get(item_key(row, columns), {}) | row for row in rows)

    def matches_stored(table: str, report: Report) -> bool:
        stored = members.read(table_path(table, report), MAX_BYTES)
        return stored_tables.matches(stored, table, report, version)

    study = replace(
        study,
        name=members.name,
        judgments=judgments,
        text_columns=[column for column in items.columns if column not in columns],
        matches_stored=matches_stored,
        judges=lambda: judges,
    )
    counted = len({row["annotator"] for row in rows if not row["excluded"]} - {""})
    record = _record(members, manifest, counted)
    with within(members.name):
        return Record.read(record).added_to(study)


def _record(members: _Members, manifest: Manifest, counted: int) -> dict[str, Any]:
    def described(folder: str, design: dict[str, Any], counted: int | None) -> dict[str, Any]:
        if manifest.version < VERSION:
            design = old_bundles.upgraded_design(design, counted)
        found: dict[str, Any] = {"design": design}
        if folder + STUDY_FILE in members.paths:
            found["study_file"] = members.text(folder + STUDY_FILE)
        if folder + WORDING in members.paths:
            wording = upgraded(members.json(folder + WORDING))
            if isinstance(wording, dict):
                found |= {
                    key: wording[key] for key in ("instructions", "examples") if key in wording
                }
        return found

    record = described("", manifest.design, counted)
    wording = {key: record[key] for key in ("instructions", "examples") if key in record}
    batches = manifest.design.get("batches", [])
    if not isinstance(batches, list) or not all(isinstance(each, dict) for each in batches):
        raise InputError(
            f"{members.name}: design.batches in its manifest must be a list of tables."
        )
    if len(batches) > MAX_POOLED:
        raise InputError(f"{members.name} pools more than the limit of {MAX_POOLED:,} batches.")
    parts = [
        {"name": batch.get("name", "")}
        | wording
        | described(part_folder(number), {k: v for k, v in batch.items() if k != "name"}, None)
        for number, batch in enumerate(batches, 1)
    ]
    exclusions = list(_exclusions(members, manifest.version))
    return record | {"parts": parts, "notes": manifest.notes, "exclusions": exclusions}


def _exclusions(members: _Members, version: int) -> Iterator[Row]:
    table = members.table(EXCLUSIONS, ["annotator", "excluded"], version, MAX_EXCLUSIONS)
    for row in table.rows:
        try:
            excluded = is_true("excluded", row["excluded"])
        except InputError as error:
            raise table.error(row, str(error)) from error
        yield {column: row.get(column, "") for column in EXCLUSION_COLUMNS} | {"excluded": excluded}
