"""The smallest difference between two systems that a planned batch would detect."""

from dataclasses import dataclass
from itertools import combinations
from math import comb, isfinite, sqrt

import numpy as np

from .bootstrap import ALPHA, Design, critical_value, degrees_of_freedom, smallest_p
from .estimates import ORACLE, bounds
from .ratings import Ratings
from .report import scores_of
from .scoring import Scoring

POWER = 0.8
SMALLEST_PILOT = 5
# Assumed where there is no pilot: standard deviations as shares of the scale's range.
OUTPUT_DEVIATION = 0.2
JUDGMENT_DEVIATION = 0.3


@dataclass(frozen=True)
class Variances:
    """What one source, one rater an item on one source, and one annotator's taste each add to the
    variance of the difference between two systems, on a questionnaire's first measure. `rater` is
    for a source with one view: each further view brings as many judgments again."""

    source: float
    rater: float
    annotator: float = 0.0


def assumed_variances(scoring: Scoring) -> Variances | None:
    """None unless the first measure is a mean on a scale with two ends."""
    questionnaire = scoring.questionnaire
    for first in questionnaire.all_measures[:1]:
        lowest, highest = bounds(first, questionnaire)
        if first.statistic == "mean" and isfinite(twice_squared := 2 * (highest - lowest) ** 2):
            return Variances(
                twice_squared * OUTPUT_DEVIATION**2, twice_squared * JUDGMENT_DEVIATION**2
            )
    return None


def pilot_variances(ratings: Ratings, scoring: Scoring) -> Variances | None:
    """The mean over a pilot's pairs of systems, or None if it is too small to tell."""
    ratings = ratings.take(~ratings.excluded)
    if not len(ratings) or not (measures := scoring.questionnaire.all_measures):
        return None
    scores, design, name = scores_of(ratings, scoring), Design(ratings), measures[0].name
    systems = [system for system in scores.systems if system != ORACLE]
    estimates = [scores.difference(name, *pair) for pair in combinations(systems, 2)]
    # With one system, take a rival to vary as much, and independently.
    times = 1 if estimates else 2
    estimates = estimates or [scores.estimate(name, systems[0])]
    views = len(np.unique([ratings.source, ratings.premise], axis=1).T) / len(set(ratings.source))
    raters = views * len(ratings.once()) / len(np.unique(ratings.item))
    found = []
    for estimate in estimates:
        spread = design.spread(estimate)
        if estimate and spread and spread.sources >= SMALLEST_PILOT:
            by_source, by_annotator = spread.variances
            noise = min(design.noise(estimate), by_source) * spread.sources
            # With one system, the annotators' variance is their bias, which a difference cancels.
            taste = by_annotator * spread.annotators if times == 1 else 0
            found.append((by_source * spread.sources - noise, noise * raters, taste))
    return Variances(*(times * np.mean(found, axis=0)).tolist()) if np.any(found) else None


def smallest_difference(
    variances: Variances,
    *,
    sources: int,
    raters: int,
    annotators: int,
    systems: int,
    views: float = 1,
) -> float | None:
    """Detected 80% of the time, at the strictest level that Holm's correction can ask for.
    `views` is the mean number that a source has."""
    if systems < 2 or sources < 2 or raters < 1:
        return None
    alpha = ALPHA / comb(systems, 2)
    if smallest_p(sources) > alpha:
        return None
    noise = variances.rater / (raters * views)
    by_source = (variances.source + noise) / sources
    by_annotator = variances.annotator / max(annotators, 1)
    unshrunk = by_annotator + noise / sources
    freedom = degrees_of_freedom(by_source, by_annotator, unshrunk, sources, annotators)
    errors = critical_value(freedom, alpha) + critical_value(freedom, 2 * (1 - POWER))
    return errors * sqrt(by_source + by_annotator)
