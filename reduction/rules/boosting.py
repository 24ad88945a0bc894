"""Learning guarded rules from spans that were deleted and spans that were kept.

Each round grows the conjunction that best explains what the rules so far get wrong, and gives it
a weight in log odds. So a later rule can mark the exceptions to an earlier, over-general one.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array
from scipy.special import expit

from reduction.rules.induction import PAPER, Clause
from reduction.rules.literals import Literal

ROUNDS = 50
RULES_A_ROUND = 40
MAX_CONDITIONS = 4
STEP = 0.2
# Pulls the weight of a rule with few matches towards nothing.
PRIOR = 3.0
# What a rule, and each further condition, must add to twice the log likelihood.
MIN_GAIN = 1.0
CONDITION_COST = 2.0

_NONE: Literal = ("", "")
_BLOCK = 4096

Rows = NDArray[np.int32]
Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Weighted:
    clause: Clause
    weight: float
    rows: Rows


class Table:
    """A row a span and a column an attribute. A cell holds the number of the literal that is true.

    Numbers keep it small, and it is filled a row at a time, as the literals would not all fit.
    """

    def __init__(self, rows: Iterable[Sequence[Literal]], width: int) -> None:
        columns: dict[str, int] = {}
        numbers = {_NONE: 0}
        cells = array("i")
        for row in rows:
            line = [0] * width
            for literal in row:
                column = columns.setdefault(literal[0], len(columns))
                line[column] = numbers.setdefault(literal, len(numbers))
            cells.extend(line)
        self.cells = np.asarray(cells).reshape(-1, width)[:, : len(columns)]
        self._columns, self._ones = columns, np.ones(_BLOCK * width, np.float32)

        # Most literals are rare words, which no rule can use.
        counts = np.zeros(len(numbers), int)
        for values in self.cells.T:
            counts += np.bincount(values, minlength=len(numbers))
        frequent = (counts >= PAPER.min_coverage) | (np.arange(len(numbers)) == 0)
        self.literals = list(compress(numbers, frequent))
        renumbered = np.where(frequent, np.cumsum(frequent) - 1, 0)
        for column in range(len(columns)):
            self.cells[:, column] = renumbered[self.cells[:, column]]

    def where(self, number: int, rows: Rows) -> Rows:
        """Those of these rows of which a literal is true."""
        return rows[self.cells[rows, self._columns[self.literals[number][0]]] == number]

    def totals(self, rows: Rows, values: NDArray[np.float32]) -> NDArray[np.float64]:
        """For each literal, the sums of `values` over those of these rows of which it is true."""
        totals = np.zeros((len(self.literals), values.shape[1]))
        for block in (rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK)):
            numbers = self.cells[block].ravel()
            starts = np.arange(0, len(numbers) + 1, self.cells.shape[1], dtype=np.int32)
            parts = (self._ones[: len(numbers)], numbers, starts)
            totals += csc_array(parts, shape=(len(self.literals), len(block))) @ values[block]
        totals[0] = 0
        return totals


def boost(
    table: Table, deleted: NDArray[np.bool_], offsets: Vector, importance: Vector
) -> Iterator[Weighted]:
    """Rules whose weights, added to `offsets`, give each row's log odds of being deleted."""
    search = _Search(table, deleted, offsets, importance)
    weights = defaultdict[tuple[int, ...], float](float)
    for _ in range(ROUNDS):
        gains = search.gains(search.everything)
        for first in np.argsort(-gains, kind="stable")[:RULES_A_ROUND].tolist():
            if gains[first] > 0:
                numbers, rows, gain = search.grow(first)
                if gain >= MIN_GAIN:
                    weights[tuple(sorted(numbers))] += search.step(rows)
    for clause, weight in weights.items():
        rows = reduce(lambda rows, number: table.where(number, rows), clause, search.everything)
        yield Weighted(tuple(table.literals[number] for number in clause), weight, rows)


class _Search:
    def __init__(
        self, table: Table, deleted: NDArray[np.bool_], offsets: Vector, importance: Vector
    ) -> None:
        self.table, self.deleted, self.importance = table, deleted, importance
        self.scores = offsets.copy()
        self.everything: Rows = np.arange(len(deleted), dtype=np.int32)
        # For each row: the loss's slope, its curvature, and a one to count matches by.
        self.moments = np.ones((len(deleted), 3), np.float32)
        self._move(self.everything, 0.0)

    def gains(self, rows: Rows) -> Vector:
        """What each literal would gain as the next condition on these rows."""
        return _gain(*self.table.totals(rows, self.moments).T)

    def grow(self, first: int) -> tuple[list[int], Rows, float]:
        numbers, rows = [first], self.table.where(first, self.everything)
        gain = float(_gain(*self.moments[rows].sum(axis=0)))
        while len(numbers) < MAX_CONDITIONS:
            gains = self.gains(rows)
            best = int(gains.argmax())
            if gains[best] < 1.1 * gain + CONDITION_COST:
                break
            numbers.append(best)
            rows, gain = self.table.where(best, rows), float(gains[best])
        return numbers, rows, gain

    def step(self, rows: Rows) -> float:
        slope, curvature, _ = self.moments[rows].sum(axis=0)
        change = float(STEP * slope / (curvature + PRIOR))
        self._move(rows, change)
        return change

    def _move(self, rows: Rows, change: float) -> None:
        self.scores[rows] += change
        chance = expit(self.scores[rows])
        self.moments[rows, 0] = self.importance[rows] * (self.deleted[rows] - chance)
        self.moments[rows, 1] = self.importance[rows] * chance * (1 - chance)


def _gain(slope: Vector, curvature: Vector, count: Vector) -> Vector:
    return np.where(count >= PAPER.min_coverage, slope**2 / (curvature + PRIOR), 0)
