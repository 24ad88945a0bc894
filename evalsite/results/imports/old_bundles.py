"""Bringing what bundles of versions 1 and 2 hold up to today's form."""

from typing import Any

from evalsite.results.statistics.table import Row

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


def withdrawn_annotators(exclusions: list[Row]) -> set[str]:
    """Old bundles held the answers of people who had withdrawn, marked as excluded."""
    last = {entry["annotator"]: entry for entry in exclusions}
    return {who for who, e in last.items() if e["excluded"] and e["ground"] == "withdrawal"}
