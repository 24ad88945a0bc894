"""Scores from preferences and from the pairs of rankings: the strengths of Bradley and Terry
(1952), expected wins, and the bias for one side. Each comes with its influences, so the usual
bootstrap applies."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from evalsite.core.errors import InputError
from evalsite.protocol.kinds.preference import Preference
from evalsite.protocol.kinds.ranking import Ranking
from evalsite.protocol.questionnaire import MAX_PAIRED_SYSTEMS

from .estimates import Estimate
from .rankings import Places
from .ratings import Flags, Floats, Ints, Ratings
from .scoring import Scoring
from .sources import SourceScores, divide

MAX_ROUNDS = 200
APART = "Some systems never met, even through others, so their strengths cannot be compared."
UNBEATEN = (
    "Some systems won every meeting with the rest, so the gap has no finite size. Each pair was "
    "given one imagined tie, and the strengths have no intervals."
)


class Meetings:
    """One question's answers, and after them the ties of equal texts. `won` is side A's part.
    Answers that are `graded` can give it any part from 0 to 1."""

    def __init__(self, ratings: Ratings, question: int, *, graded: bool = False) -> None:
        ties, self.count, self.graded = ratings.ties, len(ratings.systems), graded
        self.rows = np.flatnonzero(~np.isnan(ratings.scores[:, question]))
        self.sources = len(ratings.sources)
        self.source, self.a, self.b = (
            np.concatenate([getattr(ratings, name)[self.rows], getattr(ties, name)])
            for name in ("source", "system", "rival")
        )
        self.won = np.concatenate([ratings.scores[self.rows, question], np.full(len(ties), 0.5)])
        self.asked = np.arange(len(self.won)) < len(self.rows)

    def tally(self, values: np.ndarray) -> Floats:
        """Summed by the system on side A and that on side B."""
        cells = np.bincount(self.a * self.count + self.b, values, self.count**2)
        return cells.reshape(self.count, self.count).astype(float)

    @cached_property
    def wins(self) -> Floats:
        """How often each row's system beat each column's."""
        return self.tally(self.won > 0.5) + self.tally(self.won < 0.5).T

    @cached_property
    def points(self) -> Floats:
        """The same with a tie counting half."""
        return self.tally(self.won) + self.tally(1 - self.won).T

    @cached_property
    def credit(self) -> Floats:
        """What a system's share against another goes by."""
        return self.points if self.graded else self.wins

    @cached_property
    def groups(self) -> Ints:
        """A number for each system, shared by those that met, if only through others."""
        joined = _reachable(self.points + self.points.T > 0)
        return (joined * np.arange(self.count)).max(axis=1, initial=0)

    @cached_property
    def obstacle(self) -> str:
        """Why there is no plain maximum of the likelihood, if there is none."""
        met = (self.points + self.points.T).any(axis=1)
        if len(set(self.groups[met].tolist())) > 1:
            return APART
        return "" if _reachable(self.points[met][:, met] > 0).all() else UNBEATEN

    @cached_property
    def _fit(self) -> tuple[Floats, Floats]:
        """The log-strengths by Newton's method, and the inverse of their information."""
        met = self.points + self.points.T > 0
        points = self.points + (0.5 * met if self.obstacle else 0)
        games, strength = points + points.T, np.zeros(self.count)
        for _ in range(MAX_ROUNDS):
            chance = _logistic(np.subtract.outer(strength, strength))
            weight = games * chance * (1 - chance)
            # The pseudo-inverse keeps every step, and so the strengths, centred on 0.
            inverse = np.linalg.pinv(np.diag(weight.sum(axis=1)) - weight, 1e-12, hermitian=True)
            step = inverse @ (points - games * chance).sum(axis=1)
            strength += step / max(1, np.abs(step).max())
            if np.abs(step).max() < 1e-13:
                break
        return strength, inverse

    @cached_property
    def _surprise(self) -> Floats:
        strength = self._fit[0]
        return self.won - _logistic(strength[self.a] - strength[self.b])

    def strength(self, system: int) -> Estimate | None:
        own = (self.a == system) | (self.b == system)
        if self.obstacle == APART or not (own.any() and len(self.rows)):
            return None
        strength, inverse = self._fit
        influence = self._surprise * (inverse[system][self.a] - inverse[system][self.b])
        found = self._estimate(strength[system], own, np.arange(len(own)), influence)
        return replace(found, bounded=not self.obstacle)

    def expected_wins(self, system: int) -> Estimate | None:
        """The mean over its opponents of its share of the meetings that were not ties. Graded
        answers all count, each by its part."""
        decided = self.credit[system] + self.credit[:, system]
        if not (opponents := np.count_nonzero(decided)):
            return None
        own = ((self.a == system) | (self.b == system)) & (self.graded | (self.won != 0.5))
        share, used = divide(self.credit[system], decided), np.flatnonzero(own)
        a, b, won = self.a[used], self.b[used], self.won[used]
        rival, won = np.where(a == system, b, a), np.where(a == system, won, 1 - won)
        influence = divide(won - share[rival], decided[rival] * opponents)
        return self._estimate(share.sum() / opponents, own, used, influence)

    def side_a(self) -> Estimate | None:
        """Side A's share of the points, where each two systems stand on each side equally often.
        Whatever their strengths, it is a half unless people favour a side."""
        shown = self.tally(self.asked)
        weight = divide(shown * shown.T, shown + shown.T)
        if not weight.any():
            return None
        weight /= weight.sum()
        share, cell = divide(self.tally(self.won * self.asked), shown), (self.a, self.b)
        used = self.asked & (weight[cell] > 0)
        influence = divide(weight, shown)[cell] * (self.won - share[cell])
        return self._estimate((weight * share).sum(), used, np.flatnonzero(used), influence[used])

    def _estimate(self, value: float, own: Flags, used: Ints, influence: Floats) -> Estimate:
        """It rests on the sources of its `own` meetings. Those that are `used` influence it."""
        asked = int(np.searchsorted(used, len(self.rows)))
        return Estimate(
            float(value),
            np.bincount(self.source[own], None, self.sources) > 0,
            self.rows[used[:asked]],
            influence[:asked],
            np.bincount(self.source[used[asked:]], influence[asked:], self.sources),
        )


class Preferences:
    """The measures of each system, as `Scores` gives them for single outputs."""

    def __init__(self, ratings: Ratings, scoring: Scoring) -> None:
        if scoring.plan.oracle or scoring.plan.drop_outlier:
            raise InputError("Preferences have no oracle combination, and no outlier to drop.")
        if len(ratings.systems) > MAX_PAIRED_SYSTEMS:
            raise InputError(f"Preferences can be scored for at most {MAX_PAIRED_SYSTEMS} systems.")
        questionnaire = scoring.questionnaire
        self.ratings, self.systems = ratings, list(ratings.systems)
        self.by_source: dict[str, SourceScores] = {}
        self.meetings = {
            q.name: Meetings(ratings, index, graded=isinstance(q, Preference) and bool(q.range))
            for index, q in enumerate(questionnaire.questions)
            if q.outputs > 1
        }
        self._places = {
            question.name: Places.of(ratings, index, question)
            for index, question in enumerate(questionnaire.questions)
            if isinstance(question, Ranking) and question.best_worst
        }
        self._measures = {measure.name: measure for measure in questionnaire.all_measures}
        self._outputs = ratings.outputs()
        self.rows = {name: self._rows(code) for code, name in enumerate(self.systems)}

    def _rows(self, code: int) -> Ints:
        """One for each judgment that a system has a part in, however many rivals it met there."""
        ratings = self.ratings
        rows = np.flatnonzero((ratings.system == code) | (ratings.rival == code))
        return rows[ratings.take(rows).first_rows()]

    def scored(self, system: str) -> Flags:
        return self._outputs[:, self.systems.index(system)]

    def estimate(self, measure: str, system: str, among: Flags | None = None) -> Estimate | None:
        """One fit gives every system's score, so it is `among` all sources or none."""
        found, code = self._measures[measure], self.systems.index(system)
        if among is not None and not among.any():
            return None
        if found.statistic == "best_worst":
            return self._places[found.question].best_minus_worst(code)
        meetings = self.meetings[found.question]
        estimate = meetings.strength if found.statistic == "strength" else meetings.expected_wins
        return estimate(code)

    def shared(self, measure: str, first: str, second: str) -> Flags:
        """All sources, if the two systems met at least through others."""
        groups = self.meetings[self._measures[measure].question].groups
        met = groups[self.systems.index(first)] == groups[self.systems.index(second)]
        return np.full(len(self.ratings.sources), met)

    def difference(self, measure: str, first: str, second: str) -> Estimate | None:
        shared = self.shared(measure, first, second)
        one, other = (self.estimate(measure, system, shared) for system in (first, second))
        return one - other if one and other else None

    def swept(self, measure: str, winner: str, loser: str) -> Flags:
        """The sources on which two systems met, if the one won every meeting there."""
        meetings = self.meetings[self._measures[measure].question]
        i, j = self.systems.index(winner), self.systems.index(loser)
        if meetings.points[j, i]:
            return np.zeros(meetings.sources, bool)
        met = ((meetings.a == i) & (meetings.b == j)) | ((meetings.a == j) & (meetings.b == i))
        return np.bincount(meetings.source[met], None, meetings.sources) > 0

    def notes(self, measure: str) -> list[str]:
        """What stood in the way of a strength. With several questions, it says whose."""
        found = self._measures[measure]
        if found.statistic != "strength" or not (why := self.meetings[found.question].obstacle):
            return []
        if len(self.meetings) > 1:
            why = f"For “{found.title}”, {why[0].lower()}{why[1:]}"
        return [why]


def _reachable(links: Flags) -> Flags:
    """Whether a chain of links leads from each row to each column, by Warshall's algorithm.
    Importing SciPy's graphs would take longer than scoring most studies."""
    reached = links | np.eye(len(links), dtype=bool)
    for through in range(len(links)):
        reached |= np.outer(reached[:, through], reached[through])
    return reached


def _logistic(gap: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(gap / 2)
