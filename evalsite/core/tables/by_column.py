"""Rows that are held as columns, so that a large table needs no dictionary for each row."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any


@dataclass(frozen=True)
class ByColumn:
    """`cells` has a list for each column, and all are equally long."""

    cells: Mapping[str, Sequence[Any]]

    @classmethod
    def of(cls, columns: Iterable[str], rows: Sequence[Mapping[str, Any]]) -> "ByColumn":
        return cls({column: column_of(rows, column) for column in columns})

    def __len__(self) -> int:
        return len(next(iter(self.cells.values()), ()))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return map(dict, map(zip, repeat(list(self.cells)), zip(*self.cells.values(), strict=True)))


def column_of(rows: Iterable[Mapping[str, Any]], name: str) -> Sequence[Any]:
    """Each row's cell of this name, or None where it has none."""
    if isinstance(rows, ByColumn):
        return rows.cells.get(name) or [None] * len(rows)
    return [row.get(name) for row in rows]
