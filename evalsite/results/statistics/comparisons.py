"""Paired tests between systems, and what a reader must know about those that say nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, log2

from evalsite.core.wording import amount

from .bootstrap import ALPHA, holm, smallest_p
from .figure import Figure
from .table import Row

COLUMNS = (
    *("measure", "first", "second", "difference", "low", "high"),
    *("p_value", "p_holm", "significant", "sources", "note"),
)
PAIRS_NAMED = 5


@dataclass(frozen=True)
class Comparison:
    """Without a `p_value` the two were not compared, and the difference's caveats say why.
    A `powerless` test has too few sources or documents to be significant, whatever they show."""

    measure: str
    first: str
    second: str
    difference: Figure
    p_value: float | None = None
    p_holm: float | None = None
    powerless: bool = False

    @property
    def unit(self) -> str:
        """What was resampled."""
        return "documents" if "documents" in self.difference.counts else "sources"

    @property
    def clusters(self) -> int:
        return self.difference.counts[self.unit]

    @property
    def tested(self) -> bool:
        return self.p_value is not None

    @property
    def significant(self) -> bool:
        return self.p_holm is not None and self.p_holm <= ALPHA

    @property
    def row(self) -> Row:
        row: Row = {"measure": self.measure, "first": self.first, "second": self.second}
        row |= self.difference.cells("difference") | {"significant": None}
        if self.tested:
            row |= {name: float(f"{getattr(self, name):.4g}") for name in ("p_value", "p_holm")}
            row["significant"] = "yes" if self.significant else "no"
        return row


def corrected(family: Sequence[Comparison]) -> list[Comparison]:
    """One measure's tests, which Holm's correction takes together."""
    adjusted = iter(holm([each.p_value for each in family if each.p_value is not None]))
    at_best = iter(holm([smallest_p(each.clusters) for each in family if each.tested]))

    def correct(test: Comparison) -> Comparison:
        test = replace(test, p_holm=next(adjusted))
        if next(at_best) <= ALPHA:
            return test
        why = f"Too few {test.unit} for p to reach {ALPHA}."
        return replace(test, powerless=True, difference=test.difference.but(why))

    return [correct(each) if each.tested else each for each in family]


def notes(comparisons: Sequence[Comparison], titles: dict[str, str], why: str) -> list[str]:
    """`why` completes "… were not compared, as"."""
    tested = [each for each in comparisons if each.tested]
    if not tested:
        return [f"No two systems were compared, as {why}."] if comparisons else []
    untested: dict[str, list[str]] = {}
    for each in (each for each in comparisons if not each.tested):
        untested.setdefault(f"{each.first} and {each.second}", []).append(titles[each.measure])
    names = [
        pair if len(measures) == len(titles) else f"{pair} in {', '.join(measures).lower()}"
        for pair, measures in untested.items()
    ]
    if len(names) > PAIRS_NAMED:
        names[PAIRS_NAMED:] = [amount(len(names) - PAIRS_NAMED, "more pair")]
    found = [f"These were not compared, as {why}: {'; '.join(names)}."] if names else []

    if weak := [each for each in tested if each.powerless]:
        family = max(sum(each.measure == measure for each in tested) for measure in titles)
        which = "no test can" if weak == tested else f"{len(weak)} of {len(tested)} tests cannot"
        most, unit = max(each.clusters for each in weak), weak[0].unit
        found.append(
            f"With only {most} {unit} to compare on, {which} reach {ALPHA}, however large the "
            f"difference. That takes {ceil(1 + log2(family / ALPHA))} {unit}."
        )
    return found
