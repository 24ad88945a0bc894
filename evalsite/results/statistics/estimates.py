"""A system's scores, by the measures of a questionnaire whose items have one output."""

import math
from dataclasses import dataclass, replace

import numpy as np

from evalsite.core.errors import InputError
from evalsite.protocol.measures import Measure
from evalsite.protocol.question import Question
from evalsite.protocol.questionnaire import Questionnaire

from .ratings import COUNTS, Flags, Floats, Ints, Ratings, distinct
from .scoring import Scoring
from .sources import SourceScores, divide, harmonic, score_sources, standardized

ORACLE = "oracle combination"


@dataclass(frozen=True)
class Estimate:
    """A figure, the sources behind it, and the `influence` on it of some `rows` of the ratings.

    `unasked` is, by source, the influence of what nobody was asked. A figure that is not `bounded`
    can be tested, but has no interval.
    """

    value: float
    sources: Flags
    rows: Ints
    influence: Floats
    unasked: np.ndarray | float = 0.0
    bounded: bool = True

    def __sub__(self, other: "Estimate") -> "Estimate":
        return self.blend(other, self.value - other.value, 1, -1)

    def blend(self, other: "Estimate", value: float, slope: float, others: float) -> "Estimate":
        """A function of two figures, given its value and its slope in each."""
        return Estimate(
            value,
            self.sources | other.sources,
            np.concatenate([self.rows, other.rows]),
            np.concatenate([slope * self.influence, others * other.influence]),
            slope * self.unasked + others * other.unasked,
            self.bounded and other.bounded,
        )


def bounds(measure: Measure, questionnaire: Questionnaire) -> tuple[float, float]:
    """The lowest and the highest value that a measure can have."""
    named = {each.name: each for each in questionnaire.all_measures}
    parts = [bounds(named[name], questionnaire) for name in measure.of]
    match measure.statistic:
        case "mean":
            return questionnaire.question(measure.question).bounds
        case "harmonic":
            low, high = harmonic(*np.array(parts, float)).tolist()
            return low, high
        case "share":
            return parts[0][0] / parts[0][1], 1
        case "wins":
            return 0, 1
        case "best_worst":
            return -1, 1
    return -math.inf, math.inf


def lower_is_better(measure: Measure, questionnaire: Questionnaire) -> bool:
    return bool(measure.question) and questionnaire.question(measure.question).lower_is_better


def ticks(question: Question, written: np.ndarray) -> Floats:
    """Answers by boxes: 1 where the box is ticked, and NaN where there is no answer."""
    answers, code = distinct(written.tolist())
    values = [option.value for option in question.options]
    ticked = [np.isin(values, question.ticked(a)) if a else [np.nan] * len(values) for a in answers]
    return np.array(ticked, float).reshape(-1, len(values))[code]


class Scores:
    """The measures of each system, the oracle combination last."""

    def __init__(self, ratings: Ratings, scoring: Scoring) -> None:
        self.ratings, self._questionnaire = ratings, scoring.questionnaire
        self._measures = {measure.name: measure for measure in self._questionnaire.all_measures}
        self._z: dict[str, tuple[Floats, Ints]] = {}
        self._ticks = {
            question.name: ticks(question, ratings.written[:, index])
            for index, question in enumerate(self._questionnaire.questions)
            if question.several
        }
        self.by_source = {
            name: self._score_sources(measure, scoring)
            for name, measure in self._measures.items()
            if measure.question
        }
        count = len(ratings.sources)
        self._choice = {name: np.full(count, code) for code, name in enumerate(ratings.systems)}
        if scoring.plan.oracle and self.by_source:
            self._choice[ORACLE] = self._oracle(scoring.plan.oracle)
        self.rows = {
            name: np.flatnonzero(ratings.system == choice[ratings.source])
            for name, choice in self._choice.items()
        }

    @property
    def systems(self) -> list[str]:
        return list(self._choice)

    def notes(self, measure: str) -> list[str]:
        return []

    def _score_sources(self, measure: Measure, scoring: Scoring) -> SourceScores:
        question = self._questionnaire.question(measure.question)
        index = self._questionnaire.questions.index(question)
        given = self.ratings.scores[:, index]
        if question.several:
            box = [option.value for option in question.options].index(measure.answer)
            given = self._ticks[question.name][:, box]
        elif measure.statistic == "z" and self.ratings.z_scores is not None:
            given = self.ratings.z_scores[:, index]
        elif measure.statistic == "z":
            given, _ = self._z[measure.name] = standardized(self.ratings, given)
        mean = {"planned": scoring.plan.mean, "pooled": None}.get(measure.views, measure.views)
        return score_sources(self.ratings, scoring, given, mean=mean)

    def _oracle(self, names: tuple[str, ...]) -> Ints:
        """For each source, the best rated of these systems; of equals, the one named first."""
        systems = list(self.ratings.systems)
        if ORACLE in systems:
            raise InputError(f"A system is already called “{ORACLE}”.")
        if unknown := [name for name in names if name not in systems]:
            raise InputError(
                f"The oracle combination names “{unknown[0]}”, but the systems are: "
                f"{', '.join(systems)}."
            )
        codes = np.array([systems.index(name) for name in names])
        by = self._questionnaire.oracle_by or next(iter(self.by_source))
        sign = -1 if lower_is_better(self._measures[by], self._questionnaire) else 1
        merit = sign * self.by_source[by].value[:, codes].round(9)
        return codes[np.where(np.isnan(merit), -np.inf, merit).argmax(axis=1)]

    def values(self, measure: str, system: str) -> Floats:
        """One for each source."""
        choice = self._choice[system]
        return self.by_source[measure].value[np.arange(len(choice)), choice]

    def scored(self, system: str) -> Flags:
        """The sources that have a score."""
        if not self.by_source:
            return np.isin(range(len(self.ratings.sources)), self.ratings.source[self.rows[system]])
        return np.isfinite([self.values(name, system) for name in self.by_source]).sum(axis=0) > 0

    def counts(self, column: int, system: str) -> Floats:
        """One of the ratings' COUNTS for each source, or NaN."""
        found = np.full(len(self.ratings.sources), np.nan)
        rows = self.rows[system]
        found[self.ratings.source[rows]] = self.ratings.counts[rows, column]
        return found

    def estimate(self, measure: str, system: str, among: Flags | None = None) -> Estimate | None:
        """Over all of a system's sources, or only some. None where there are none."""
        if measure in self.by_source:
            return self._mean(measure, system, among)
        derived = self._measures[measure]
        parts = [found for name in derived.of if (found := self._mean(name, system, among))]
        if len(parts) < len(derived.of):
            return None
        if derived.statistic == "share":
            top = bounds(self._measures[derived.of[0]], self._questionnaire)[1]
            return replace(parts[0], value=parts[0].value / top, influence=parts[0].influence / top)
        one, other = (part.value for part in parts)
        value = float(harmonic(np.array(one), np.array(other)))
        squared = (one + other) ** 2 or 1
        return parts[0].blend(parts[1], value, 2 * other**2 / squared, 2 * one**2 / squared)

    def shared(self, measure: str, first: str, second: str) -> Flags:
        """The sources on which both systems have a score, and so are compared."""
        if measure in self.by_source:
            return ~np.isnan(self.values(measure, first) + self.values(measure, second))
        return self.scored(first) & self.scored(second)

    def difference(self, measure: str, first: str, second: str) -> Estimate | None:
        shared = self.shared(measure, first, second)
        one, other = (self.estimate(measure, system, shared) for system in (first, second))
        return one - other if one and other else None

    def _mean(self, measure: str, system: str, among: Flags | None) -> Estimate | None:
        values, scores = self.values(measure, system), self.by_source[measure]
        weight = np.where(np.isnan(values), 0.0, 1.0 if among is None else among)
        if column := self._measures[measure].weight:
            weight *= np.nan_to_num(self.counts(COUNTS.index(column), system))
        if not weight.any():
            return None
        values = np.nan_to_num(values)
        mean = float((weight * values).sum() / weight.sum())
        weight /= weight.sum()
        rows = self.rows[system]
        rows = rows[(weight[self.ratings.source[rows]] > 0) & (scores.share[rows] > 0)]
        source = self.ratings.source[rows]
        deviation = scores.share[rows] * (values[source] - mean) + scores.pull[rows]
        found = Estimate(mean, weight > 0, rows, weight[source] * deviation)
        if measure in self._z:
            return self._with_rescaling(
                found, weight[source] * scores.share[rows], *self._z[measure]
            )
        return found

    def _with_rescaling(self, found: Estimate, part: Floats, z: Floats, basis: Ints) -> Estimate:
        """A judgment also moves its annotator's mean and deviation, and so all their z-scores."""
        annotator, people = self.ratings.annotator, len(self.ratings.annotators)
        total, moment = (
            np.bincount(annotator[found.rows], part * each, people) for each in (1, z[found.rows])
        )
        who, own = annotator[basis], z[basis]
        count = np.bincount(who, None, people)
        square = divide(np.bincount(who, own**2, people), count)
        moved = (total[who] * own + moment[who] * (own**2 - square[who]) / 2) / count[who]
        rescaling = replace(found, rows=basis, influence=moved)
        return found.blend(rescaling, found.value, 1, -1)
