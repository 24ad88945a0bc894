"""Keeping ratings from elsewhere in the database."""

import re
from collections.abc import Sequence
from dataclasses import replace

from evalsite.core import bulk
from evalsite.core.errors import InputError
from evalsite.core.names import clean_name
from evalsite.jobs.runner import in_chunks
from evalsite.results.exports.bundle import table_path
from evalsite.results.imports.record import Record
from evalsite.results.models import ImportedRatings, ImportedRows, JudgePart
from evalsite.results.statistics.judgments import collect
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.statistics.table import Row
from evalsite.results.stored_judges import MAX_ROWS, judges_of, new_judges
from evalsite.results.study import Study
from evalsite.studies.models import pseudonym

PSEUDONYM = re.compile(r"([0-9]{1,3}-){0,3}A[0-9]{3,6}")
MAX_TEXT = 500_000_000


def import_ratings(*, name: str, study: Study) -> ImportedRatings:
    bulk.check_free(ImportedRatings, clean_name(name))
    check_size(study)
    _check_tables(study)
    rows = list(study.judgments())
    pseudonyms = _pseudonyms(study, rows)
    log = [
        entry | {"annotator": pseudonyms[entry["annotator"]]}
        for entry in study.exclusions()
        if entry["annotator"] in pseudonyms
    ]
    columns = [*study.judgment_columns, *study.text_columns]
    imported = ImportedRatings(
        name=clean_name(name),
        scoring=study.scoring.to_json(),
        text_columns=list(study.text_columns),
        details=list(study.details),
        count=len(rows),
        record=Record.of(replace(study, exclusions=lambda: log)).model_dump(mode="json"),
    )
    kept = [
        {column: row.get(column) for column in columns}
        | {"annotator": pseudonyms.get(row["annotator"], "")}
        for row in rows
    ]
    parts = [ImportedRows(imported=imported, rows=r) for r in in_chunks(kept, ImportedRows.SIZE)]
    judges, answers = new_judges(imported, study.judges())
    with bulk.staged([imported, *judges], parts=len(parts) + len(answers)):
        bulk.write(ImportedRows, parts)
        bulk.write(JudgePart, answers)
    return imported


def check_size(study: Study) -> None:
    """Each stored row has its own copy of its item's texts."""
    characters = 0
    for count, row in enumerate(study.judgments(), 1):
        characters += sum(len(c) + len(str(row.get(c))) for c in study.text_columns)
        if count > MAX_ROWS or characters > MAX_TEXT:
            limit = f"{MAX_ROWS:,} rows" if count > MAX_ROWS else f"{MAX_TEXT:,} characters of text"
            raise InputError(
                f"{study.name} has more than the admin's limit of {limit}. "
                "Use the command `evalsite score`."
            )


def _pseudonyms(study: Study, rows: Sequence[Row]) -> dict[str, str]:
    """Our own pseudonyms, by which a paper or a log names people, are kept. So are models' names.
    Others are numbered in the scorer's order, so that each gets the same weights as in `score`."""
    people = list(collect(rows, study.scoring).annotators)
    people += sorted({entry["annotator"] for entry in study.exclusions()} - set(people))
    if study.scoring.judges or all(map(PSEUDONYM.fullmatch, people)):
        return {person: person for person in people}
    return {person: pseudonym(number) for number, person in enumerate(people, 1)}


def _check_tables(study: Study) -> None:
    """A bundle's page must show what its own tables do."""
    if not study.matches_stored:
        return
    report = study.report()
    for each in report.variants():
        if differing := [name for name in each.tables if not study.matches_stored(name, each)]:
            raise InputError(
                f"{study.name} is not as it was made: its judgments do not give what it stores "
                f"in {', '.join(table_path(name, each) for name in differing)}. Ask for it again."
            )


def imported_study(imported: ImportedRatings) -> Study:
    scoring = Scoring.from_json(imported.scoring)
    columns = imported.text_columns, imported.details
    parts = imported.parts.values_list("rows", flat=True)
    study = Study(
        imported.name,
        scoring,
        lambda: [row for part in parts for row in part],
        *columns,
        judges=lambda: judges_of(imported),
    )
    return Record.read(imported.record).added_to(study)
