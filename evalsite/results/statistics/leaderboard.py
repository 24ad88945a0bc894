"""The systems from best to worst by one measure, their possible ranks, and that in words."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

from evalsite.core.wording import listed
from evalsite.protocol.measures import Measure

from .axis import Axis
from .comparisons import Comparison
from .figure import Figure

MOST_NAMED = 4
# Scores that differ by less are level.
LEVEL = 1e-9
BY_SHARED_SOURCES = (
    "The systems' scores rest on different sources, so the rows are in the order that each two "
    "systems have on the sources that they share."
)


@dataclass(frozen=True)
class Leaderboard:
    """`tests` is None where there are too many systems to compare. If they are `paired_by_source`,
    each two systems are compared on the sources that both have, and that decides their order too.
    So a system gains nothing by skipping the hard sources."""

    measure: Measure | None
    figures: Mapping[str, Figure]
    tests: Sequence[Comparison] | None
    bounds: tuple[float, float]
    lower_is_better: bool = False
    paired_by_source: bool = True
    unranked: Collection[str] = ()
    interim: bool = False

    @cached_property
    def _merit(self) -> dict[str, float]:
        """Each ranked system's score, signed so that higher is better."""
        return {
            system: self._signed(figure.value)
            for system, figure in self.figures.items()
            if figure.value is not None and system not in self.unranked
        }

    def _signed(self, value: float) -> float:
        return -value if self.lower_is_better else value

    @cached_property
    def _tested(self) -> list[Comparison]:
        ranked = self._merit
        return [
            t for t in self.tests or () if t.tested and t.first in ranked and t.second in ranked
        ]

    @cached_property
    def _leads(self) -> dict[tuple[str, str], tuple[float, bool]]:
        """By how much one system is better than another, and whether that is significant."""
        found = {}
        for test in self._tested:
            lead = self._signed(test.difference.value or 0)
            found[test.first, test.second] = lead, test.significant
            found[test.second, test.first] = -lead, test.significant
        return found

    @cached_property
    def _standing(self) -> Mapping[str, float]:
        """The number of systems that each is better than, less those that it is worse than."""
        if not self._on_shared_sources:
            return self._merit
        standing = dict.fromkeys(self._merit, 0)
        for one, other in permutations(self._merit, 2):
            lead, _ = self._leads.get((one, other), (self._merit[one] - self._merit[other], False))
            if lead > LEVEL:
                standing[one] += 1
                standing[other] -= 1
        return standing

    @cached_property
    def _on_shared_sources(self) -> bool:
        return self.paired_by_source and any(
            test.difference.counts["sources"] != self.figures[system].counts["sources"]
            for test in self._tested
            for system in (test.first, test.second)
        )

    @cached_property
    def order(self) -> list[str]:
        """Every system. Those without a rank come last."""
        ranked = sorted(self._merit, key=lambda s: (-self._standing[s], -self._merit[s]))
        return [*ranked, *(system for system in self.figures if system not in self._merit)]

    @cached_property
    def leaders(self) -> list[str]:
        """The first system, and any that are level with it."""
        top = max(self._standing.values(), default=0)
        return [s for s in self.order if s in self._merit and top - self._standing[s] <= LEVEL]

    @cached_property
    def ranks(self) -> dict[str, tuple[int, int]]:
        """The best and the worst rank that the tests leave possible."""
        if self.tests is None:
            return {}
        beats = [pair for pair, (lead, certain) in self._leads.items() if certain and lead > 0]
        won, lost = Counter(one for one, _ in beats), Counter(other for _, other in beats)
        return {s: (1 + lost[s], len(self._merit) - won[s]) for s in self._merit}

    def rank(self, system: str) -> str:
        """Such as "1" or "2–4"."""
        return "–".join(map(str, dict.fromkeys(self.ranks.get(system, ()))))

    @cached_property
    def axis(self) -> Axis:
        return Axis.around(self.figures.values(), self.bounds)

    @property
    def notes(self) -> list[str]:
        """Why the rows do not follow their own scores, if they do not."""
        merits = [self._merit[system] for system in self.order if system in self._merit]
        return [] if merits == sorted(merits, reverse=True) else [BY_SHARED_SOURCES]

    @cached_property
    def summary(self) -> str:
        """One or two sentences that say which system did best, and how sure that is."""
        if self.measure is None:
            return "These questions give no score, so the systems are not ranked."
        ranked = self.order[: len(self._merit)]
        if not ranked:
            return f"There is too little data: no system has a score on “{self.measure.title}”."
        start = "The batch is unfinished; so far, " if self.interim else ""
        if len(ranked) == 1:
            alone = self._alone(ranked[0])
            return start + alone if start else alone[0].upper() + alone[1:]
        leaders = self.leaders
        first = start + self._best(leaders)
        if self.tests is None:
            return f"{first}. There are too many systems to test their differences."
        if all(test.powerless for test in self._tested):
            return f"{first}. There is too little data to rank the systems: {self._lack()}."
        rest = self._against(leaders, ranked[len(leaders) :])
        return f"{first}. {rest[0].upper()}{rest[1:]}." if rest else f"{first}."

    def _alone(self, system: str) -> str:
        assert self.measure
        figure = self.figures[system]
        only = "the only system" if len(self.figures) == 1 else "the only system with a score"
        said = f"{only}, {system}, scores {figure.text()} on “{self.measure.title}”"
        said += ", where lower is better" if self.lower_is_better else ""
        if figure.low is None:
            return f"{said}."
        return f"{said}. The 95% interval is {figure.low:z.3f} to {figure.high:z.3f}."

    def _best(self, leaders: Sequence[str]) -> str:
        assert self.measure
        title, end = f"“{self.measure.title}”", "lowest" if self.lower_is_better else "highest"
        what = f"share of {title}" if self.measure.answer else f"score on {title}"
        if len(leaders) > 1:
            said = f"{_names(leaders, 'systems')} tie for the {end} {what}"
        elif self.measure.answer:
            said = f"{leaders[0]} has the highest {what}"
        else:
            said = f"{leaders[0]} scores {end} on {title}"
        said += ", where lower is better" if self.lower_is_better else ""
        return said + (", on the sources that the systems share" if self._on_shared_sources else "")

    def _lack(self) -> str:
        if not self._tested:
            return "no two have enough in common for a test"
        most = max(self._tested, key=lambda test: test.clusters)
        return f"no test can succeed on {most.clusters} {most.unit}"

    def _against(self, leaders: Sequence[str], others: Sequence[str]) -> str:
        ahead, unsure, untested = list[str](), list[str](), list[str]()
        for other in others:
            leads = [self._leads.get((leader, other)) for leader in leaders]
            if all(lead and lead[0] > 0 and lead[1] for lead in leads):
                ahead.append(other)
            else:
                (unsure if any(leads) else untested).append(other)
        it, its, verb = ("they", "their", "are") if len(leaders) > 1 else ("it", "its", "is")

        def names(systems: Sequence[str]) -> str:
            everyone = len(systems) == len(others) > MOST_NAMED
            return f"the other {len(others)}" if everyone else _names(systems, "other systems")

        clauses = {
            f"{it} {verb} ahead of {names(ahead)}": ahead,
            f"{its} lead over {names(unsure)} is not certain": unsure,
            f"{it} could not be compared with {names(untested)}": untested,
        }
        return "; ".join(clause for clause, systems in clauses.items() if systems)


def _names(systems: Sequence[str], noun: str) -> str:
    return listed(systems) if len(systems) <= MOST_NAMED else f"{len(systems)} {noun}"
