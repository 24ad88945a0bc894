"""A zip with all that a reviewer needs to recompute a study's tables."""

import json
import platform
import zipfile
from collections.abc import Iterator
from importlib.metadata import version
from typing import IO, Any, Literal

from evalsite.core import tables, validation
from evalsite.results.exports import checklist, latex, paper_table
from evalsite.results.exports.methods import methods_paragraph, own_version
from evalsite.results.statistics.bootstrap import RESAMPLES
from evalsite.results.statistics.judges import judges_file
from evalsite.results.statistics.ratings import item_columns
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.scoring import StoredScoring
from evalsite.results.statistics.table import Table
from evalsite.results.study import Study, text_columns

VERSION = 3
MANIFEST, JUDGES, EXCLUSIONS = "manifest.json", "judge_answers.csv", "exclusions.csv"
WORDING, STUDY_FILE = "wording.json", "study.toml"
EXCLUSION_COLUMNS = ("annotator", "excluded", "reason", "by", "at", "ground")


class Manifest(validation.Model):
    version: validation.up_to(VERSION)  # type: ignore[valid-type]
    format: Literal["evalsite-bundle"]
    name: str
    caveats: list[str]
    scoring: StoredScoring
    resamples: validation.Count
    design: dict[str, Any]
    notes: list[validation.Text] = []
    versions: dict[str, str]


def write_bundle(study: Study, file: IO[bytes], report: Report | None = None) -> None:
    """`report` is the study's own, if the caller has it already. Its reading of the judgments
    serves both their file and the tables, so those agree though people are still rating."""
    report = report or study.report()
    # The default level takes three times as long, for a file that is an eighth smaller.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=4) as archive:

        def add(name: str, table: Table) -> None:
            archive.writestr(name, as_csv(table))

        add("judgments.csv", _judgments(study, report))
        add("items.csv", _items(study, report))
        add(EXCLUSIONS, Table(EXCLUSION_COLUMNS, study.exclusions()))
        if report.judges:
            add(JUDGES, judges_file(report.judges, study.scoring.questionnaire))
        if study.answers:
            stored = study.answers()
            # items.csv has the texts of the real items, once each.
            blank = dict.fromkeys(text_columns(study.scoring.questionnaire))
            rows = (row | blank if row["id"] else row for row in stored.rows)
            add("answers.csv", Table(stored.columns, rows))
        for each in report.variants():
            for name in report.tables:
                add(table_path(name, each), each.table(name))
        archive.writestr("tables/systems.tex", latex.latex(report))
        archive.writestr("tables/systems.md", paper_table.markdown(report))
        archive.writestr("methods.txt", methods_paragraph(study, report) + "\n")
        for path, text in _documents(study):
            archive.writestr(path, text)
        archive.writestr(MANIFEST, _json(_manifest(study)))


def _judgments(study: Study, report: Report) -> Table:
    cells = {name: report.judgments.column(name) for name in study.judgment_columns}
    cells["excluded"] = list(map(int, cells["excluded"]))
    if "seconds" in cells:
        cells["seconds"] = [round(s, 1) if isinstance(s, float) else s for s in cells["seconds"]]
    return Table(study.judgment_columns, tables.ByColumn(cells))


def _items(study: Study, report: Report) -> Table:
    """Of a batch, also those that nobody has rated. A tie of equal texts is none of its items."""
    columns = [*item_columns(study.scoring.questionnaire), *study.text_columns]
    if read := report.judgments.with_texts or study.items:
        return Table(columns, (row for row in read() if row.get("item")))
    return Table(columns, report.texts.values())


def _manifest(study: Study) -> dict[str, Any]:
    packages = {name: version(name) for name in ("numpy", "scipy")}
    return {
        "format": "evalsite-bundle",
        "version": VERSION,
        "name": study.name,
        "caveats": study.scoring.caveats,
        "scoring": json.loads(study.scoring.to_json()),
        "resamples": RESAMPLES,
        "design": study.design,
        "notes": list(study.notes),
        "versions": {"evalsite": own_version(), **packages, "python": platform.python_version()},
    }


def _documents(study: Study) -> Iterator[tuple[str, str]]:
    """What people were shown and how the study was set up. Each batch of a pool has a folder."""
    yield WORDING, _json(study.scoring.questionnaire.to_data())
    yield from checklist.files(study)
    if study.study_file:
        yield STUDY_FILE, study.study_file
    for number, part in enumerate(study.parts, 1):
        yield from ((part_folder(number) + path, text) for path, text in _documents(part))


def part_folder(number: int) -> str:
    return f"batches/{number}/"


def as_csv(table: Table) -> str:
    return "".join(tables.csv_lines(table.columns, table.rows))


def _json(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2) + "\n"


def table_path(name: str, report: Report) -> str:
    return f"tables/{'with-excluded/' if report.include_excluded else ''}{name}.csv"
