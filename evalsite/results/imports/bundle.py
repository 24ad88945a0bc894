"""Reading a bundle."""

import io
import json
import zipfile
from collections.abc import Sequence
from dataclasses import replace

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.core.tables import NamedBytes
from evalsite.core.tables.formats import MAX_BYTES
from evalsite.core.validation import within
from evalsite.results.exports.bundle import JUDGES, MANIFEST, Manifest, table_path
from evalsite.results.imports import stored_tables
from evalsite.results.imports.judges import judges_in
from evalsite.results.imports.validation import checked_study, key_columns
from evalsite.results.statistics.ratings import item_columns, item_key
from evalsite.results.statistics.report import Report
from evalsite.results.study import Study


def open_bundle(file: NamedBytes) -> zipfile.ZipFile | None:
    """None for any other kind of file, such as a workbook, which is a zip too."""
    named = file.name.lower().endswith(".zip")
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.getvalue()))
    except Exception as error:  # What zipfile raises depends on where the damage is.
        if named:
            raise InputError(f"{file.name} is not a whole zip file. Download it again.") from error
        return None
    return archive if named or MANIFEST in archive.namelist() else None


def read_bundle(name: str, archive: zipfile.ZipFile) -> Study:
    def read(path: str) -> bytes:
        if path not in archive.namelist():
            raise InputError(f"{name} is not a whole bundle: it has no {path} at its top.")
        if archive.getinfo(path).file_size > MAX_BYTES:
            raise InputError(f"{name}: {path} expands past the limit of {MAX_BYTES >> 20} MB.")
        try:
            with archive.open(path) as member:
                return member.read(MAX_BYTES)
        except Exception as error:
            raise InputError(f"{name}: {path} cannot be unpacked ({error}).") from error

    def table(path: str, required: Sequence[str]) -> tables.Table:
        file = NamedBytes(f"{path} in {name}", read(path))
        return tables.read_table(file, required=required, unescape=False)

    text = tables.decode(f"{MANIFEST} in {name}", read(MANIFEST))
    with within(f"{MANIFEST} in {name}"):
        manifest = Manifest.read(json.loads(text))
    scoring = manifest.scoring.scoring()
    columns = item_columns(scoring.questionnaire)
    items = table("items.csv", columns)
    texts = {item_key(row, columns): row for row in items.rows}
    study = checked_study(table("judgments.csv", key_columns(scoring.questionnaire)), scoring, ())
    rows = [texts.get(item_key(row, columns), {}) | row for row in study.judgments()]
    judged = JUDGES in archive.namelist()
    judges = judges_in(table(JUDGES, ["id", "judge"]), scoring.questionnaire) if judged else []

    def matches_stored(shown: str, report: Report) -> bool:
        stored = read(table_path(shown, report)).decode(errors="replace")
        return stored_tables.matches(stored, shown, report, manifest.version)

    return replace(
        study,
        name=name,
        judgments=lambda: rows,
        text_columns=[column for column in items.columns if column not in columns],
        matches_stored=matches_stored,
        judges=lambda: judges,
    )
