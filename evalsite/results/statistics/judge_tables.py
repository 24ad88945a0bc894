"""The table `judges`: how far each judge's answers go with people's.

Every statistic is a function of weighted sums, so it is computed for all resamples at once. The
first of each array is the figure itself, under equal weights. Only the sources are resampled, or
the documents where there are any.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from evalsite.protocol.question import Question

from .agreement import NUMBERS
from .bootstrap import ALPHA, NEGLIGIBLE, RESAMPLES, critical_value
from .figure import Figure, undefined
from .judge_verdicts import FEWEST_FOR_INTERVAL, verdict
from .judges import Judge, is_scored
from .matching import Matched, Outputs
from .ratings import Flags, Floats, Ints, Ratings
from .scoring import Scoring, partiality
from .sources import divide
from .table import ESTIMATED, Row, Table, numbers

STATISTICS = {
    "pearson": "Pearson",
    "spearman": "Spearman",
    "pearson_within": "Pearson within systems",
    "spearman_within": "Spearman within systems",
    "kendall": "Kendall's tau of systems",
    "agreement": "Agreement with a person",
    "people_agreement": "People's agreement",
    "agreement_difference": "Difference",
    "same_answer": "Same answer as a person",
    "people_same_answer": "Same answer among people",
}
CORRELATIONS, AGREEMENTS = list(STATISTICS)[:5], list(STATISTICS)[5:]
# More sources than this share weights. They are independent, so that changes no interval.
MOST_WEIGHTS = 500
MOST_SYSTEMS = 200
FEWEST_TO_CORRELATE = 3

NOTHING_SHARED = "No item has both its answer and a person's."
UNSCORED = "The options have no scores."
OWN_SCALE = "Its numbers are not on the question's scale."
CONSTANT = "This needs at least three outputs, and both sets of scores must vary."
NO_RANKING = "This needs two systems whose means differ, for the judge and for people."
ONE_PERSON = "No item that it answered has two people's answers."
ONE_ANSWER = "People always gave the same answer, so agreement beyond chance is undefined."
SEVERAL = "An answer can have several ticks."
TOO_MANY = f"There are more than {MOST_SYSTEMS} systems."
STEADY = "Every resample gave the same, so there is no interval."


class Comparison:
    """One judge on one question."""

    def __init__(self, judge: Judge, question: Question, matched: Matched, weights: Floats) -> None:
        self.judge, self.question, self.matched = judge, question, matched
        self.on_scale, self.outputs = judge.on_scale(question), matched.outputs
        self._weights = weights
        self._unit = self.outputs.source
        if documents := self.outputs.documents:
            self._unit = np.unique(np.array(documents, object), return_inverse=True)[1][self._unit]
        self._column = np.unique(self._unit, return_inverse=True)[1] % MOST_WEIGHTS
        self._systems, self._system = np.unique(self.outputs.system, return_inverse=True)
        self._all = np.ones(len(self.outputs), bool)

    def _means(self, values: Sequence[Floats], group: Ints, weight: Flags | None = None) -> Floats:
        """By value, resample and group."""
        columns, groups = self._column.max() + 1, group.max() + 1
        used = self._all if weight is None else weight
        sums = [
            self._weights[:, :columns]
            @ np.bincount(self._column * groups + group, used * each, columns * groups).reshape(
                columns, groups
            )
            for each in (np.ones(len(group)), *values)
        ]
        return divide(np.array(sums[1:]), sums[0])

    def _figure(self, values: Floats, used: Flags, ends: tuple[float, float] = (-1, 1)) -> Figure:
        items, sources = (len(np.unique(c[used])) for c in (self.outputs.item, self.outputs.source))
        value, counts = float(values[0]), {"items": items, "sources": sources}
        noun = "documents" if self.outputs.documents else "sources"
        units = counts[noun] = len(np.unique(self._unit[used]))
        if units < FEWEST_FOR_INTERVAL or np.ptp(values) < 1e-9:
            few = f"An interval needs {FEWEST_FOR_INTERVAL} {noun}."
            return Figure(numbers(value), counts, (few if units < FEWEST_FOR_INTERVAL else STEADY,))
        # Percentiles alone are too narrow with few sources, as z is beside t.
        widening = critical_value(units - 1) / critical_value(np.inf)
        widening *= np.sqrt((units + 1) / (units - 1))
        moves = np.quantile(values[1:] - values[1:].mean(), [ALPHA / 2, 1 - ALPHA / 2])
        low, high = numbers(np.clip(value + widening * moves, *ends), ESTIMATED)
        return Figure(numbers(value), counts, low=low, high=high)

    def _correlation(self, *, ranked: bool, within: bool) -> Figure:
        """Within systems, it is the mean of each system's own. Resamples keep the ranks."""
        from scipy.stats import rankdata

        group = self._system if within else np.zeros_like(self._system)
        x, y = self.matched.judge.mean.copy(), self.matched.people.mean.copy()
        varied = np.zeros(group.max() + 1, bool)
        for code in range(len(varied)):
            own = group == code
            varied[code] = own.sum() >= FEWEST_TO_CORRELATE and np.ptp(x[own]) and np.ptp(y[own])
            for values in (x, y) if varied[code] else ():
                some = rankdata(values[own]) if ranked else values[own]
                values[own] = (some - some.mean()) / some.std()
        if not varied.any():
            return undefined(CONSTANT)
        a, b, ab, aa, bb = self._means([x, y, x * y, x * x, y * y], group)[..., varied]
        each = divide(ab - a * b, np.sqrt(np.abs((aa - a * a) * (bb - b * b))))
        figure = self._figure(each.mean(axis=1), varied[group])
        if varied.all():
            return figure
        return figure.but(f"It is undefined for {(~varied).sum()} of the {len(varied)} systems.")

    @cached_property
    def _system_means(self) -> Floats:
        return self._means([self.matched.judge.mean, self.matched.people.mean], self._system)

    def _kendall(self) -> Figure:
        """Tau-b."""
        means, sums = self._system_means.round(9), np.zeros((3, RESAMPLES + 1))
        for one in range(1, len(self._systems)):
            a, b = np.sign(means[..., [one]] - means[..., :one])
            sums += np.sum([a * b, a * a, b * b], axis=2)
        if not sums[1:, 0].all():
            return undefined(NO_RANKING)
        return self._figure(divide(sums[0], np.sqrt(sums[1] * sums[2])), self._all)

    def _correlations(self) -> list[Figure]:
        if not is_scored(self.question):
            return [undefined(UNSCORED)] * len(CORRELATIONS)
        overall = [self._correlation(ranked=ranked, within=False) for ranked in (False, True)]
        if len(self._systems) > MOST_SYSTEMS:
            return [*overall, *[undefined(TOO_MANY)] * 3]
        within = [self._correlation(ranked=ranked, within=True) for ranked in (False, True)]
        return [*overall, *within, self._kendall()]

    def _agreements(self) -> list[Figure]:
        """1 less the squared distance between two answers to one item, as a share of that between
        answers to any two. For scores this is kappa with quadratic weights. Options with no order
        are the corners of a simplex, which gives plain kappa."""
        judge, people, rows = self.matched.judge, self.matched.people, self.outputs
        # A text that several systems wrote counts once, but a preference from both sides.
        used = np.full(len(rows), rows.lineup is not None)  # All the pairs of a ranking count.
        used[np.unique(2 * rows.item + (rows.system < rows.rival), return_index=True)[1]] = True
        used &= people.count > 1
        if not (self.on_scale and used.any()):
            return [undefined(ONE_PERSON if self.on_scale else OWN_SCALE)] * len(AGREEMENTS)
        ones = np.ones(len(rows))
        chosen = (judge.shares, ones, people.shares, ones)
        if self.question.several:
            chosen = (judge.shares, judge.square, people.shares, people.square)
        scored = (judge.mean[:, None], judge.square, people.mean[:, None], people.square)

        def distances(x: Floats, xx: Floats, y: Floats, yy: Floats) -> tuple[Floats, Floats]:
            """Found and by chance, each from the judge to a person and between two people."""
            between = 2 * (yy - (y * y).sum(1)) * divide(people.count, people.count - 1)
            values = [xx + yy - 2 * (x * y).sum(1), between, xx, yy, *x.T, *y.T]
            means = self._means(values, np.zeros_like(self._system), used)[..., 0]
            (aa, bb), (a, b) = means[2:4], np.split(means[4:], 2)
            return means[:2], np.array([aa + bb - 2 * (a * b).sum(0), 2 * (bb - (b * b).sum(0))])

        same = [undefined(SEVERAL if self.question.several else NUMBERS)] * 2
        if self.question.buttons and not self.question.several:
            same = [self._figure(1 - d / 2, used, (0, 1)) for d in distances(*chosen)[0]]
        found, chance = distances(*(chosen if self.question.level == "nominal" else scored))
        if chance[1, 0] <= NEGLIGIBLE * max(1, people.square.max()):
            return [*[undefined(ONE_ANSWER)] * 3, *same]
        own, theirs = 1 - divide(found, chance)
        difference = self._figure(own - theirs, used, (-2, 2))
        return [self._figure(own, used), self._figure(theirs, used), difference, *same]

    @cached_property
    def figures(self) -> dict[str, Figure]:
        if not len(self.outputs):
            return dict.fromkeys(STATISTICS, undefined(NOTHING_SHARED))
        return dict(zip(STATISTICS, [*self._correlations(), *self._agreements()], strict=True))

    @cached_property
    def bias(self) -> dict[str, Figure]:
        """By system: its mean score less people's."""
        if not (
            self.on_scale and is_scored(self.question) and 0 < len(self._systems) <= MOST_SYSTEMS
        ):
            return {}
        gaps = np.subtract(*self._system_means).T
        return {
            self.outputs.systems[code]: self._figure(gap, self._system == at, (-np.inf, np.inf))
            for at, (code, gap) in enumerate(zip(self._systems, gaps, strict=True))
        }

    @property
    def verdict(self) -> str:
        return verdict(self.judge, self.question, self.figures, on_scale=self.on_scale)

    def furthest(self, count: int) -> list[int]:
        """The outputs on which it differs most from people, each item once."""
        judge, people = self.matched.judge, self.matched.people
        if self.question.several:
            gap = np.abs(judge.shares - people.shares).sum(axis=1)
        elif not is_scored(self.question):
            gap = 1 - (judge.shares * people.shares).sum(axis=1)
        elif self.on_scale or not len(self.outputs):
            gap = np.abs(judge.mean - people.mean)
        else:
            x, y = (divide(s - s.mean(), np.array(s.std())) for s in (judge.mean, people.mean))
            gap = np.abs(x - y)
        order = np.argsort(-gap.round(ESTIMATED), kind="stable")
        order = order[np.sort(np.unique(self.outputs.item[order], return_index=True)[1])][:count]
        return order[gap[order] > NEGLIGIBLE].tolist()


class JudgeTables:
    def __init__(self, ratings: Ratings, judges: Sequence[Judge], scoring: Scoring) -> None:
        outputs = Outputs(ratings, scoring.questionnaire)
        columns = min(len(ratings.sources), MOST_WEIGHTS)
        # By column, so that a source's weights do not depend on how many others there are.
        drawn = np.random.RandomState(scoring.plan.seed).standard_exponential((columns, RESAMPLES))
        weights = np.vstack([np.ones(columns), drawn.T])
        self.partial = {j.name: partiality(j.partial_to(scoring.system_settings)) for j in judges}
        self.comparisons = [
            Comparison(judge, question, outputs.match(judge, question), weights)
            for question in scoring.questionnaire.questions
            for judge in judges
            if question.level and judge.answers(question)
        ]

    @cached_property
    def judges(self) -> Table:
        columns = ("question", "judge", "statistic", "system", "value", "low", "high")
        rows = (row for each in self.comparisons for row in self._rows(each))
        return Table.of((*columns, "items", "sources", "note"), rows)

    def _rows(self, each: Comparison) -> Iterator[Row]:
        named = [(name, "", figure) for name, figure in each.figures.items()]
        named += [("bias", system, figure) for system, figure in each.bias.items()]
        partial = self.partial[each.judge.name]
        for name, system, figure in named:
            marked = figure.but(f"The judge is {partial}.") if partial else figure
            keys = {"question": each.question.name, "judge": each.judge.name, "statistic": name}
            yield keys | {"system": system} | marked.cells("value")
