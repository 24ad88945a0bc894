"""A figure with its basis. The tables, the page, the plots and the methods text all print these."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from evalsite.core.wording import amount, listed

from .table import Row


@dataclass(frozen=True)
class Figure:
    """`counts` says what the value rests on, by plural nouns such as "sources". `caveats` are whole
    sentences: what limits the value, or why it or its interval is missing."""

    value: float | None = None
    counts: Mapping[str, int] = field(default_factory=dict)
    caveats: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None
    daggers: str = ""

    def but(self, *caveats: str) -> "Figure":
        return replace(self, caveats=(*self.caveats, *caveats))

    @property
    def note(self) -> str:
        return " ".join(self.caveats)

    @property
    def basis(self) -> str:
        """Such as "1 pair, 2 annotators and 40 judgments"."""
        return listed(amount(count, noun[:-1]) for noun, count in self.counts.items())

    @property
    def interval(self) -> str:
        return "" if self.low is None else f"[{self.low:z.3f}, {self.high:z.3f}]"

    def text(self, digits: int = 3) -> str:
        return "" if self.value is None else f"{self.value:z.{digits}f}"

    def cells(self, name: str, prefix: str = "") -> Row:
        """For a table: the value under `name`, and each other part under its own after `prefix`."""
        parts = {"low": self.low, "high": self.high, "daggers": self.daggers, "note": self.note}
        return {name: self.value} | {
            prefix + part: cell for part, cell in (parts | dict(self.counts)).items()
        }


def undefined(why: str) -> Figure:
    return Figure(caveats=(why,))
