"""Scores for each value of a column that describes the sources."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from evalsite.core.errors import InputError
from evalsite.core.tables import column_key, column_of
from evalsite.core.tables.headers import OWN_PREFIX

from .leaderboard import Leaderboard
from .notebook import leaderboard_html
from .ratings import Flags, Ratings, natural, source_values
from .table import Row, Table

MAX_CATEGORIES = 100
BLANK = "(blank)"
WITHIN_CATEGORIES = (
    "Each category is scored and tested by itself, so among many, some difference may be chance."
)


class CategoryReport(Protocol):
    @property
    def leaderboard(self) -> Leaderboard: ...

    @property
    def summary(self) -> str: ...

    def table(self, name: str) -> Table: ...


@dataclass(frozen=True)
class Categories:
    """A report for each value of the `column`. With nothing rated, there is only the `whole`."""

    column: str
    whole: CategoryReport
    reports: Mapping[str, CategoryReport]
    notes: Sequence[str]

    @property
    def summary(self) -> str:
        lines = [f"{value or BLANK}: {report.summary}" for value, report in self.reports.items()]
        return "\n".join(lines) or self.whole.summary

    def table(self, name: str = "systems") -> Table:
        """The categories' tables one after another, with the column in front."""
        tables = {value: report.table(name) for value, report in self.reports.items()}
        columns = list(dict.fromkeys(c for table in tables.values() for c in table.columns))
        columns = columns or list(self.whole.table(name).columns)
        if name == "items":  # It has the sources' columns already.
            return Table.of(columns, (row for table in tables.values() for row in table.rows))
        own = f"source_{self.column}" if self.column in columns else self.column
        rows = (row | {own: value} for value, table in tables.items() for row in table.rows)
        if name == "annotators":  # Only those who rated in the category.
            rows = (row for row in rows if row["judgments"])
        return Table.of([own, *columns], rows)

    def __repr__(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        last = next(reversed(list(self.reports)), None)
        return "".join(
            leaderboard_html(
                report.summary,
                report.leaderboard,
                [*report.leaderboard.notes, *(self.notes if value == last else ())],
                f"{self.column}: {value or BLANK}",
            )
            for value, report in self.reports.items()
        )


def find_column(name: str, columns: Sequence[str]) -> str:
    """As the ratings spell it. An export renames a user's column that has one of our names."""
    spelled = {column_key(column): column for column in columns}
    for key in map(column_key, (name, f"{OWN_PREFIX}{name}")):
        if key in spelled:
            return spelled[key]
    offered = f"Their own columns are: {', '.join(columns)}." if columns else ""
    raise InputError(f"These ratings have no column “{name}”. {offered}".strip())


def sources_by_value(items: Iterable[Row], column: str, ratings: Ratings) -> dict[str, Flags]:
    """The rated sources that have each value, in natural order and with the blank last."""
    named, rated = source_values(items, column), ratings.outputs().any(axis=1)
    values = np.array([named.get(source, "") for source in ratings.sources], object)
    found = sorted(set(values[rated]), key=lambda value: (not value, natural(value)))
    if len(found) > MAX_CATEGORIES:
        raise InputError(
            f"The column {column} has {len(found):,} values, and scores can be split by at most "
            f"{MAX_CATEGORIES}."
        )
    return {value: rated & (values == value) for value in found}


def category_columns(items: Iterable[Row], columns: Sequence[str]) -> list[str]:
    """Those that are worth offering: they put the sources into a few groups."""
    sources, found = len(set(column_of(items, "id"))), []
    for column in columns:
        with suppress(InputError):
            values = set(source_values(items, column).values())
            if 1 < len(values) <= min(MAX_CATEGORIES, sources - 1):
                found.append(column)
    return found
