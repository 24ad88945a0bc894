"""Noticing exports that were joined by hand. Each numbers its items and annotators from 1."""

import re

from evalsite.core import tables
from evalsite.core.tables import given
from evalsite.protocol.questionnaire import Questionnaire

ADVICE = (
    "It looks as if exports were joined, which splits equal items and merges different people who "
    "have the same pseudonym. Score the exports together, as separate files."
)
_PSEUDONYM = re.compile(r"(([0-9]+-)*A[0-9]{3,})?")


def check_not_joined(table: tables.Table, questionnaire: Questionnaire) -> None:
    """A join passes if its items are numbered alike and somebody has renamed its annotators."""
    if not {"item", "seconds", "premise_text", *questionnaire.output_columns} <= {*table.columns}:
        return  # It is no export of a batch, and may number its items in any way.
    own_names = all(_PSEUDONYM.fullmatch(row["annotator"]) for row in table.rows)
    cells = [row for row in table.rows if given(row.get("scoring", ""))]
    filled_down = len(cells) == len(table.rows)
    if own_names and not filled_down and any(row != cells[0] for row in cells):
        raise table.error(cells[1], f"row {cells[0].number} has scoring settings too. {ADVICE}")

    shown = [c for c in ("premise_text", *questionnaire.shown) if c in table.columns]
    by_content: dict[object, tables.Row] = {}
    by_number: dict[object, tuple[object, tables.Row]] = {}
    by_person: dict[object, tables.Row] = {}
    for row in (row for row in table.rows if given(row["item"]) and row["annotator"]):
        source = row["id"], row.get("premise")
        outputs = frozenset(row[column] for column in questionnaire.output_columns)
        content = source, tuple(row[column] for column in shown), outputs
        if (first := by_content.setdefault(content, row))["item"] != row["item"]:
            raise table.error(
                row, f"row {first.number} has this item under another number. {ADVICE}"
            )
        other, first = by_number.setdefault((own_names or source, row["item"]), (content, row))
        if other != content:
            raise table.error(row, f"row {first.number} has another item of this number. {ADVICE}")
        first = by_person.setdefault((content, row["annotator"], row.get("repeat")), row)
        if first["seconds"] != row["seconds"]:
            who = row["annotator"]
            raise table.error(row, f"{who} has already judged this in row {first.number}. {ADVICE}")
