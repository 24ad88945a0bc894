"""Each system's figures and their differences, and the tables `systems` and `comparisons`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np

from evalsite.core.errors import InputError
from evalsite.core.wording import listed
from evalsite.protocol.measures import Measure

from . import comparisons
from .bootstrap import Design, Sums, Uncertainty, bootstrap, smallest_p
from .comparisons import Comparison
from .daggers import daggers
from .estimates import ORACLE, Scores, bounds, lower_is_better
from .figure import Figure
from .leaderboard import Leaderboard
from .preferences import Preferences
from .ratings import COUNTS, Flags, Ints
from .scoring import Scoring
from .table import ESTIMATED, Row, Table, numbers

MAX_COMPARED = 50
FEW_ANNOTATORS = 10
ENDS = ("low", "high")
BASIS = ("sources", "judgments", "annotators")
DELETION_MEANS = {
    "mean_removed": "Words removed",
    "rules_matched": "Rules per reduction",
    "rules_per_sentence": "Rules per sentence",
}
NO_SCORE = "A score is empty where no source can be counted towards it."
ONE_SOURCE = "An interval needs at least two sources."
ONE_DOCUMENT = "An interval needs at least two documents."
NO_WIDTH = "An interval of no width only shows that the ratings never varied."
NO_SPREAD = "Ratings that never varied give no interval here."
ONE_PERSON = "Where a score has one annotator, its interval says nothing of how others would rate."
FEW_PEOPLE = (
    f"Where a score has fewer than {FEW_ANNOTATORS} annotators, its interval allows only roughly "
    "for how others would rate."
)
POOLED = "Judgments that name no premise are pooled, so their score is no mean over the premises."
CAVEATS = (POOLED, NO_SCORE, ONE_SOURCE, ONE_DOCUMENT, NO_WIDTH, NO_SPREAD, ONE_PERSON, FEW_PEOPLE)

# A measure and a system, or a measure and two systems for their difference.
Key = tuple[str, ...]


def one_cluster(scoring: Scoring) -> str:
    return ONE_DOCUMENT if scoring.document else ONE_SOURCE


class SystemTables:
    def __init__(self, scores: Scores | Preferences, scoring: Scoring) -> None:
        questionnaire = scoring.questionnaire
        self.scores, self.scoring, self.measures = scores, scoring, questionnaire.all_measures
        self.bounds = {measure.name: bounds(measure, questionnaire) for measure in self.measures}
        self.compared = len(scores.systems) <= MAX_COMPARED
        self.pairs = list(combinations(scores.systems, 2)) if self.compared else []
        self.means = DELETION_MEANS if questionnaire.marks_deletions else {}
        self._smoothed = scoring.plan.intervals == "smoothed"
        self.deciding = self.measure(scoring.plan.measure)

    def measure(self, name: str = "") -> Measure | None:
        """The measure of this name, or else the first, if there is any."""
        named = {measure.name: measure for measure in self.measures}
        if name and name not in named:
            offered = f"Choose from: {', '.join(named)}" if named else "These questions have none"
            raise InputError(f"There is no measure “{name}”. {offered}.")
        return named[name] if name else next(iter(self.measures), None)

    @cached_property
    def _design(self) -> Design:
        return Design(self.scores.ratings)

    @cached_property
    def _resampled(self) -> dict[Key, tuple[Figure, Uncertainty | None, bool]]:
        """Each figure before its interval, how sure it is, and whether it can have one."""
        design, spreads, points = self._design, [], []
        nowhere = np.zeros(len(self.scores.ratings.sources), bool)
        for key, sums, ends in self._estimates(design):
            sources = sums.sources if sums else nowhere
            counts = {"sources": int(np.count_nonzero(sources))}
            counts |= self._basis(*key, sources) if len(key) == 2 else {}
            counts |= {"documents": len(design.sizes(sources))} if self.scoring.document else {}
            figure = Figure(sums.value if sums else None, counts)
            points.append((key, figure, bool(sums and sums.bounded)))
            spreads.append(design.spread(sums, ends, symmetric=len(key) == 3))
        found = zip(points, bootstrap(spreads, self.scoring.plan.seed), strict=True)
        return {key: (figure, sure, bounded) for (key, figure, bounded), sure in found}

    def _estimates(
        self, design: Design
    ) -> Iterator[tuple[Key, Sums | None, tuple[float, float] | None]]:
        """A difference is that of the two systems' sums. They are only computed again where a
        system has sources that the other lacks."""

        def summed(name: str, system: str, among: Flags | None = None) -> Sums | None:
            estimate = self.scores.estimate(name, system, among)
            return design.sums(estimate) if estimate else None

        for name in (measure.name for measure in self.measures):
            ends, own = self._ends(name) if self._smoothed else None, {}
            for system in self.scores.systems:
                yield (name, system), (sums := summed(name, system)), ends
                own[system] = sums if self.compared else None
            for pair in self.pairs:
                shared = self.scores.shared(name, *pair)
                first, second = (
                    summed(name, system, shared) if sums and (sums.sources > shared).any() else sums
                    for system in pair
                    for sums in [own[system]]
                )
                yield (name, *pair), first - second if first and second else None, None

    def _ends(self, name: str) -> tuple[float, float] | None:
        """A scale without an end has it at the furthest score of any output."""
        lowest, highest = self.bounds[name]
        if scores := self.scores.by_source.get(name):
            seen = scores.value[~np.isnan(scores.value)]
            lowest = lowest if np.isfinite(lowest) else seen.min(initial=np.inf)
            highest = highest if np.isfinite(highest) else seen.max(initial=-np.inf)
        return (lowest, highest) if np.isfinite([lowest, highest]).all() else None

    def _basis(self, name: str, system: str, sources: np.ndarray) -> dict[str, int]:
        """The judgments that answer a measure's questions for these sources, and their people."""
        named = {measure.name: measure for measure in self.measures}
        asked = {named[part].question for part in named[name].of or [name]}
        columns = [question.name in asked for question in self.scoring.questionnaire.questions]
        rows = self._rows(system, sources)
        return self._people(rows[self._answered[rows][:, columns].any(axis=1)])

    @cached_property
    def _answered(self) -> Flags:
        return self.scores.ratings.written != ""

    def _rows(self, system: str, sources: np.ndarray) -> Ints:
        rows = self.scores.rows[system]
        return rows[sources[self.scores.ratings.source[rows]]]

    def _people(self, rows: Ints) -> dict[str, int]:
        annotators = np.count_nonzero(np.bincount(self.scores.ratings.annotator[rows]))
        return {"judgments": len(rows), "annotators": int(annotators)}

    def _between(self, figure: Figure, low: float, high: float) -> Figure:
        if low < high:
            return replace(figure, low=low, high=high)
        if self._smoothed:
            return figure.but(NO_SPREAD)
        return replace(figure, low=low, high=high).but(NO_WIDTH)

    def _score(self, measure: Measure, system: str) -> Figure:
        figure, sure, bounded = self._resampled[measure.name, system]
        value, figure = figure.value, replace(figure, value=numbers(figure.value))
        figure = figure.but(*self._notes(measure))
        if measure.compares_views and 0 in self.scores.ratings.premise[self.scores.rows[system]]:
            figure = figure.but(POOLED)
        if value is None or not sure:
            return figure.but(NO_SCORE if value is None else one_cluster(self.scoring))
        if not bounded:
            return figure
        lowest, highest = self.bounds[measure.name]
        low = max(numbers(value - sure.below, ESTIMATED), lowest)
        high = min(numbers(value + sure.above, ESTIMATED), highest)
        low, high = numbers([min(low, value), max(high, value)])
        figure, people = self._between(figure, low, high), figure.counts["annotators"]
        if figure.low is None or people >= FEW_ANNOTATORS or self.scoring.judges:
            return figure
        return figure.but(ONE_PERSON if people == 1 else FEW_PEOPLE)

    def _compare(self, name: str, first: str, second: str) -> Comparison:
        figure, sure, bounded = self._resampled[name, first, second]
        value, figure = figure.value, replace(figure, value=numbers(figure.value))
        if value is None or not sure:
            why = self._why_untested(figure.counts["sources"])
            return Comparison(name, first, second, figure.but(f"{why.capitalize()}."))
        p_value = sure.p_value(value)
        if bounded:
            reach = self.bounds[name][1] - self.bounds[name][0]
            ends = max(value - sure.below, -reach), min(value + sure.above, reach)
            figure = self._between(figure, *numbers(ends, ESTIMATED))
        elif isinstance(self.scores, Preferences):
            # A gap with no finite size has a poor standard error, so a sweep gets a sign test.
            swept = self.scores.swept(name, *((first, second) if value > 0 else (second, first)))
            p_value = min(p_value, smallest_p(len(self._design.sizes(swept))))
        return Comparison(name, first, second, figure, p_value)

    def _why_untested(self, shared: int) -> str:
        if self.scoring.document and shared:
            return "they share fewer than two documents"
        if self.scoring.questionnaire.comparative:
            return "they have too few meetings"
        return "they share fewer than two sources" if shared else "they share no source"

    @cached_property
    def tests(self) -> list[Comparison]:
        families = ([self._compare(m.name, *pair) for pair in self.pairs] for m in self.measures)
        return [each for family in families for each in comparisons.corrected(family)]

    @property
    def any_tested(self) -> bool:
        return any(each.tested for each in self.tests)

    @property
    def all_tested(self) -> bool:
        return all(each.tested for each in self.tests)

    @property
    def any_interval(self) -> bool:
        return any(figure.low is not None for figure in self.figures.values())

    @property
    def any_smoothed(self) -> bool:
        return self._smoothed and any(self._ends(measure.name) for measure in self.measures)

    @cached_property
    def figures(self) -> dict[tuple[str, str], Figure]:
        """By the name of a measure or of one of the `means`, and system."""
        found: dict[tuple[str, str], Figure] = {}
        for measure in self.measures:
            column = {system: self._score(measure, system) for system in self.scores.systems}
            found |= {(measure.name, s): f for s, f in self._marked(measure, column).items()}
        for name in self.means:
            found |= {(name, system): self._mean(name, system) for system in self.scores.systems}
        return found

    @cached_property
    def leaderboard(self) -> Leaderboard:
        """By the measure that decides."""
        return self.ranked_by(self.deciding)

    def ranked_by(self, measure: Measure | None) -> Leaderboard:
        name, questionnaire = measure.name if measure else "", self.scoring.questionnaire
        tests = [test for test in self.tests if test.measure == name]
        return Leaderboard(
            measure,
            {system: self.figures.get((name, system), Figure()) for system in self.scores.systems},
            tests if self.compared else None,
            bounds=self.bounds.get(name, (0, 1)),
            lower_is_better=bool(measure and lower_is_better(measure, questionnaire)),
            paired_by_source=not questionnaire.comparative,
            unranked=[ORACLE] if self.scoring.plan.oracle else [],
            interim=self.scoring.interim,
        )

    def _marked(self, measure: Measure, column: dict[str, Figure]) -> dict[str, Figure]:
        """With their daggers. One that lacks a test says so, or it would seem to differ."""
        family = [each for each in self.tests if each.measure == measure.name]
        ranked = [system for system, figure in column.items() if figure.value is not None]
        ranked.sort(key=lambda system: -(column[system].value or 0))
        untested = [each for each in family if not each.tested]
        apart = {frozenset((t.first, t.second)) for t in family if t.significant or not t.tested}
        for system, marks in daggers(ranked, apart).items() if family else ():
            own = (t for t in untested if system in (t.first, t.second))
            others = listed(t.second if t.first == system else t.first for t in own)
            figure = replace(column[system], daggers=" ".join(marks))
            column[system] = figure.but(f"Not compared with {others}.") if others else figure
        return column

    def _mean(self, name: str, system: str) -> Figure:
        if name == "rules_per_sentence":
            rules, sentences = self.scoring.rules.get(system, (0, 0))
            return (
                Figure(numbers(rules / sentences), {"sentences": sentences})
                if sentences
                else Figure()
            )
        assert isinstance(self.scores, Scores)  # No preference marks deletions.
        column = COUNTS.index("words_removed" if name == "mean_removed" else name)
        values = self.scores.counts(column, system)[self.scores.scored(system)]
        known = values[~np.isnan(values)]
        return Figure(numbers(known.mean()), {"sources": len(known)}) if len(known) else Figure()

    @cached_property
    def counts(self) -> dict[str, Row]:
        """For each system, what became of every source of the study, and who rated it."""
        scoring, found = self.scoring, {}
        had = {
            system: planned + scoring.empty.get(system, 0) + scoring.unchanged.get(system, 0)
            for system, planned in scoring.planned.items()
        }
        rated = int(self.scores.ratings.outputs().any(axis=1).sum())
        total = max(scoring.sources, rated, *had.values())
        for system in self.scores.systems:
            scored = self.scores.scored(system)
            row: Row = {"sources": int(scored.sum()), **self._people(self._rows(system, scored))}
            if system != ORACLE or not scoring.plan.oracle:
                row["incomplete"] = max(scoring.planned[system] - row["sources"], 0)
                # A judgments file from elsewhere has no trace of empty outputs.
                row["empty"] = scoring.empty.get(system)
                row["unchanged_outputs"] = scoring.unchanged.get(system)
                # Under a budget, most sources lack most systems by design.
                row["missing_outputs"] = None if scoring.budget else total - had[system]
                if system in scoring.empty and had[system]:
                    row["share_answered"] = numbers(scoring.planned[system] / had[system])
            found[system] = row
        return found

    @property
    def left_out(self) -> dict[str, str]:
        """The headings of those `counts` of unrated sources that any system has."""
        counted_apart = self.scoring.unchanged or not self.means
        headings = {
            "incomplete": "Incomplete",
            "empty": "Empty" if counted_apart else "Empty or unchanged",
            "unchanged_outputs": "Unchanged",
            "missing_outputs": "Missing",
        }
        rows = self.counts.values()
        return {name: text for name, text in headings.items() if any(row.get(name) for row in rows)}

    @property
    def skips_outputs(self) -> bool:
        """Whether some system's scores leave out sources for which it wrote nothing to rate."""
        return any(row.get("empty") or row.get("unchanged_outputs") for row in self.counts.values())

    def _notes(self, measure: Measure) -> list[str]:
        questionnaire, notes = self.scoring.questionnaire, self.scores.notes(measure.name)
        if measure.question and (question := questionnaire.question(measure.question)).when:
            notes.append(
                f"The question {question.name} was asked only where "
                f"{questionnaire.condition(question)}, so its scores rest on those answers alone."
            )
        return notes

    def fit_notes(self) -> list[str]:
        return list(dict.fromkeys(note for each in self.measures for note in self._notes(each)))

    def score_notes(self) -> list[str]:
        given = {caveat for figure in self.figures.values() for caveat in figure.caveats}
        return [caveat for caveat in (*self.fit_notes(), *CAVEATS) if caveat in given]

    def test_notes(self) -> list[str]:
        if not self.compared:
            return [f"More than {MAX_COMPARED} systems are not compared."]
        titles = {measure.name: measure.title for measure in self.measures}
        shared = (each.difference.counts["sources"] for each in self.tests if not each.tested)
        return comparisons.notes(self.tests, titles, self._why_untested(max(shared, default=0)))

    @cached_property
    def systems(self) -> Table:
        names, means = [measure.name for measure in self.measures], list(self.means)
        rows = [{"system": system, **counts} for system, counts in self.counts.items()]
        ranks = self.leaderboard.ranks
        # The interval of a measure that is itself called "rank" leaves its columns to the ranks.
        intervals = ["rank_interval" if name == "rank" else name for name in names]
        for row in rows:
            for name in (*names, *means):
                row |= self.figures[name, row["system"]].cells(name, f"{name}_")
            row |= {f"rank_interval_{end}": row.get(f"rank_{end}") for end in ENDS}
            row["rank_low"], row["rank_high"] = ranks.get(row["system"], (None, None))
        deletions = ("unchanged_outputs", "rules_per_sentence", "rules_per_sentence_sentences")
        columns = [
            *("system", *names, *means[:2]),
            *("sources", "incomplete", "empty", "judgments", "annotators"),
            *(f"{name}_{end}" for name in intervals for end in ENDS),
            *(f"{name}_daggers" for name in names),
            *("missing_outputs", *(deletions if means else ())),
            *(f"{name}_{part}" for name in names for part in (*BASIS, "note")),
            *(f"{name}_documents" for name in names if self.scoring.document),
            *("rank_low", "rank_high", *(["share_answered"] if self.skips_outputs else [])),
        ]
        return Table.of(columns, rows)

    @cached_property
    def comparisons(self) -> Table:
        columns = [*comparisons.COLUMNS, *(["documents"] if self.scoring.document else [])]
        return Table.of(columns, (each.row for each in self.tests))
