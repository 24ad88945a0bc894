"""An axis with round ends, for a plot of scores and their intervals."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from .figure import Figure

MOST_STEPS = 5


@dataclass(frozen=True)
class Axis:
    ticks: tuple[float, ...]

    @classmethod
    def around(cls, figures: Iterable[Figure], bounds: tuple[float, float]) -> "Axis":
        """It has all of the figures. If they are one point, it has the whole scale."""
        seen = [x for f in figures for x in (f.value, f.low, f.high) if x is not None] or [0.0]
        low, high = min(seen), max(seen)
        if math.isclose(low, high):
            low = bounds[0] if math.isfinite(bounds[0]) else low - (abs(low) or 1)
            high = bounds[1] if math.isfinite(bounds[1]) else high + (abs(high) or 1)
        unit = 10.0 ** math.floor(math.log10((high - low) / MOST_STEPS or 1))
        for step in (unit * times for times in (1, 2, 5, 10, 20)):
            first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
            if last - first <= MOST_STEPS:
                break
        return cls(tuple(step * n for n in range(first, max(last, first + 1) + 1)))

    def place(self, value: float | None) -> str:
        """As a percentage of the axis, for SVG."""
        start, end = self.ticks[0], self.ticks[-1]
        return "" if value is None else f"{(value - start) / (end - start):.2%}"

    def places(self, figure: Figure) -> tuple[str, str, str]:
        return self.place(figure.value), self.place(figure.low), self.place(figure.high)

    @property
    def labels(self) -> list[tuple[str, str]]:
        """Each tick's place and text."""
        return [(self.place(tick), f"{tick:z.10g}") for tick in self.ticks]
