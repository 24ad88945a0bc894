"""A score for each source and system: section 5.1 of Thadani and McKeown (2011)."""

from dataclasses import dataclass

import numpy as np

from .ratings import Flags, Floats, Ints, Ratings
from .scoring import Scoring

SMALLEST_GROUP_WITH_AN_OUTLIER = 3
NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class SourceScores:
    """`value` is sources by systems, with NaN where a source is left out.

    The rest tells the bootstrap what each row of the ratings did to its source's value: `share`
    is its part of the source, and `pull` how far it moved the value. Over a source and system,
    shares sum to 1 and pulls to 0.
    """

    value: Floats
    share: Floats
    pull: Floats


def score_sources(
    ratings: Ratings, scoring: Scoring, given: Floats, *, mean: str | None
) -> SourceScores:
    """Average each view's scores and combine the views by `mean`, or with None pool them all."""
    score, weight = np.nan_to_num(given), (~np.isnan(given)).astype(float)
    shape = len(ratings.sources), len(ratings.systems)
    units = shape[0] * shape[1]
    unit = ratings.source * shape[1] + ratings.system
    # A grid has a row for each output. Column 0 is for judgments that name no view.
    width = int(ratings.premise.max(initial=0)) + 1
    by_premise = unit * width + ratings.premise
    group = by_premise if mean else unit * width

    seen = np.bincount(by_premise, weight if mean else None, units * width).reshape(-1, width) > 0
    needed = np.ones(units, np.intp)
    may_have_views = scoring.questionnaire.compares_views or ratings.has_views
    if scoring.premises != 1 and (scoring.premises or may_have_views):
        needed[unit] = ratings.premise_count
    complete = seen[:, 0] | (seen.sum(axis=1) >= needed)
    if scoring.plan.drop_outlier:
        weight = _without_outliers(group, score, weight)
    size = np.bincount(group, weight, units * width)
    means = divide(np.bincount(group, weight * score, units * width), size)
    grid, present = means.reshape(units, width), size.reshape(units, width) > 0
    value = _combine(grid, present, mean)

    # A row's pull is the change that leaving it out would make. The slope will not do for the
    # harmonic mean: at 0 it is flat, and annotators' biases would seem smaller than they are.
    rest, without = size[group] - weight, grid[unit]
    moved = divide(weight * (score - means[group]), rest)
    without[np.arange(len(unit)), group % width] -= moved
    change = value[unit] - _combine(without, present[unit], mean)
    share = divide(weight, np.bincount(unit, weight, units)[unit])
    pull = change * divide(rest, size[group]) + share * means[group]
    return SourceScores(
        value=np.where(complete & present.any(axis=1), value, np.nan).reshape(shape),
        share=share,
        pull=pull - share * np.bincount(unit, pull, units)[unit],
    )


def standardized(ratings: Ratings, given: Floats) -> tuple[Floats, Ints]:
    """Each score in standard deviations from its annotator's mean, or 0 where theirs never varied;
    and the rows that those rest on, which have each judgment once."""
    rows = ratings.first_rows()
    rows, people = rows[~np.isnan(given[rows])], len(ratings.annotators)
    count = np.bincount(ratings.annotator[rows], None, people)
    mean = divide(np.bincount(ratings.annotator[rows], given[rows], people), count)
    off = (given - mean[ratings.annotator]).round(9)
    variance = divide(np.bincount(ratings.annotator[rows], off[rows] ** 2, people), count - 1)
    z = divide(off, np.sqrt(variance)[ratings.annotator])
    return np.where(np.isnan(given), np.nan, z), rows


def divide(top: np.ndarray, bottom: np.ndarray) -> Floats:
    """The quotient, and 0 where there is nothing to divide by."""
    zeros = np.zeros(np.broadcast_shapes(top.shape, bottom.shape))
    return np.divide(top, bottom, out=zeros, where=bottom != 0)


def _combine(means: Floats, present: Flags, mean: str | None) -> Floats:
    """Each row's mean over the views that are `present`. A harmonic mean is 0 if any view is."""
    ones = np.ones(means.shape[1])
    count = present @ ones
    if mean != "harmonic":
        return divide(means @ ones, count)
    positive = means > NEGLIGIBLE
    reciprocals = np.divide(1, means, out=np.zeros(means.shape), where=positive)
    return np.where(positive @ ones < count, 0.0, divide(count, reciprocals @ ones))


def harmonic(first: Floats, second: Floats) -> Floats:
    """The harmonic mean, which is 0 if either is."""
    return divide(2 * first * second, first + second)


def _without_outliers(group: Ints, score: Floats, weight: Floats) -> Floats:
    """Answers that tie for furthest share the removal, so that their order cannot matter."""
    size = np.bincount(group, weight)
    mean = divide(np.bincount(group, weight * score), size)
    distance = np.where(weight > 0, np.round(np.abs(score - mean[group]), 9), -1)
    furthest = np.zeros(len(size))
    np.maximum.at(furthest, group, distance)
    outlier = (distance == furthest[group]) & (size[group] >= SMALLEST_GROUP_WITH_AN_OUTLIER)
    return weight - divide(outlier, np.bincount(group, outlier)[group])
