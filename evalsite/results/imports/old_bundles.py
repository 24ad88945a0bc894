"""Bringing what bundles of versions 1 and 2 hold up to today's form."""

from dataclasses import replace
from functools import cache
from typing import Any

from evalsite.results.statistics.preferences import UNBEATEN
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.table import Row
from evalsite.results.study import Study

# From this version on, a bundle's CSV files escape text that a spreadsheet would run.
ESCAPES_FORMULAS = 3


def upgraded_design(design: dict[str, Any], counted: int | None) -> dict[str, Any]:
    """Facts that were counted over the wrong people are dropped. `counted` is the number of
    annotators whose judgments count, where that is known."""
    if "raters" not in design:
        return design
    design = design | {"revised": None}  # It included gold items and excluded people.
    people = design.get("people")
    if not isinstance(people, dict):
        return design
    way, came = people.get("way"), {}
    if counted and isinstance(way, str) and (way == "invitations" or not people.get("invited")):
        came = {way: counted}
    totals = people.get("from_platform")
    current = isinstance(totals, list) and all(
        isinstance(each, dict) and each.get("people") == counted for each in totals
    )
    return design | {"people": people | {"came": came, "from_platform": totals if current else []}}


def comparable(
    table: str,
    columns: list[str],
    stored: list[Row],
    computed: list[Row],
    report: Report,
    version: int,
) -> tuple[list[str], list[Row], list[Row]]:
    """The columns and rows of a stored table, and the computed rows, that still mean the same."""
    asked = report.scoring.questionnaire
    if "statistic" in columns:  # Statistics have been added.
        known = {row["statistic"] for row in stored}
        computed = [row for row in computed if row["statistic"] in known]
    if (
        table == "distributions" and asked.comparative
    ):  # A choice was counted under side A's system.
        compared = {question.name for question in asked.questions if question.outputs > 1}
        stored, computed = (
            [row for row in rows if row.get("question") in compared] for rows in (stored, computed)
        )
    if report.excluded and not report.include_excluded:  # What only excluded rows had was listed.
        gone = {*report.everything.systems} - {*report.ratings.systems}
        sides = ("system", "opponent", "first", "second") if table != "pairs" else ()
        stored = [row for row in stored if gone.isdisjoint(map(row.get, sides))]
        columns = [column for column in columns if column not in ("incomplete", "missing_outputs")]
    if UNBEATEN in report.by_system.fit_notes():  # A clean sweep had another test.
        tests = ("p_value", "p_holm", "significant", "_daggers")
        columns = [column for column in columns if not column.endswith(tests)]
    if version == 1 and table == "systems" and not report.by_system.all_tested:
        # Systems that were never compared had a common dagger.
        columns = [column for column in columns if not column.endswith("_daggers")]
    return columns, stored, computed


def without_withdrawn(study: Study) -> Study:
    """Old bundles held the answers of people who had withdrawn, marked as excluded. Their
    stored tables list those people too, so they are checked against all of the judgments."""
    log = list(study.exclusions())
    last = {entry["annotator"]: entry for entry in log}
    gone = {who for who, e in last.items() if e["excluded"] and e["ground"] == "withdrawal"}
    if not gone:
        return study

    def matches_stored(table: str, report: Report) -> bool:
        assert study.matches_stored
        return study.matches_stored(table, whole(include_excluded=report.include_excluded))

    whole = cache(study.report)
    return replace(
        study,
        matches_stored=matches_stored,
        judgments=lambda: (row for row in study.judgments() if row["annotator"] not in gone),
        exclusions=lambda: [entry for entry in log if entry["annotator"] not in gone],
        design={**study.design, "withdrawn": study.design.get("withdrawn", 0) + len(gone)},
    )
