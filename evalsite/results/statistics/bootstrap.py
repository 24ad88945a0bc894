"""Intervals and paired tests from a weighted bootstrap over both sources and annotators.

Each resample gives every source and every annotator an exponential weight, and moves a figure by
their weighted influences on it. Weighting both counts the noise of single judgments twice, which
would cost a study much of its power, so the annotators' part is shrunk by that noise, as in
two-way clustered standard errors.

Resamples know only the scores that occurred, and near the end of a scale a sample often lacks the
rare ones from the other end. So a smoothed interval also weights half an imagined source at each
end. For scores of 0 and 1, that is the prior of the Jeffreys interval for a proportion.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .estimates import Estimate
from .ratings import Floats, Ratings
from .sources import NEGLIGIBLE, divide

RESAMPLES = 2000
ALPHA = 0.05
WEIGHTS_AT_ONCE = 2_000_000
IMAGINED_SOURCES = 0.5


@dataclass(frozen=True)
class Spread:
    """Each source's and each annotator's influence on a figure, scaled so that their squares sum
    to its variance. `noise` is the part of the sources' variance that more raters would shrink.

    `unshrunk` is the annotators' variance with its noise. `annotators` is an effective number:
    fewer than their count if some did most of the work. `room` is the way from the figure to each
    end of its scale, if its interval is to be smoothed.
    """

    by_source: Floats
    by_annotator: Floats
    noise: float
    unshrunk: float
    sources: int
    annotators: float
    room: Floats | None = None

    @property
    def variances(self) -> tuple[float, float]:
        return float((self.by_source**2).sum()), float((self.by_annotator**2).sum())


@dataclass(frozen=True)
class Uncertainty:
    """How far a 95% interval reaches `below` and `above` a figure, and its standard `error`."""

    below: float
    above: float
    error: float
    freedom: float
    sources: int

    @property
    def margin(self) -> float:
        return critical_value(self.freedom) * self.error

    def p_value(self, difference: float) -> float:
        from scipy.special import stdtr

        if abs(difference) < NEGLIGIBLE:
            return 1.0
        by_t = 2 * stdtr(self.freedom, -abs(difference) / max(self.error, NEGLIGIBLE))
        return max(float(by_t), smallest_p(self.sources))


def smallest_p(sources: int) -> float:
    """However alike a few sources are, all their signs agree by chance this often."""
    return 0.5 ** (sources - 1)


class Design:
    """Who rated which source."""

    def __init__(self, ratings: Ratings) -> None:
        # Numbered afresh, so that excluded people take no weights and might as well be deleted.
        sources = self._sources = np.union1d(ratings.source, ratings.ties.source)
        source = np.searchsorted(sources, ratings.source)
        annotators, self._annotator = np.unique(ratings.annotator, return_inverse=True)
        self.sources, self.annotators = len(sources), len(annotators)
        cells, self._cell = np.unique(
            source * self.annotators + self._annotator, return_inverse=True
        )
        self._cell_source, self._cell_annotator = np.divmod(cells, max(self.annotators, 1))

    def spread(
        self, estimate: Estimate | None, ends: tuple[float, float] | None = None
    ) -> Spread | None:
        """None for a single source, which says nothing of others. `ends` asks for smoothing."""
        if estimate is None or (sources := int(estimate.sources.sum())) < 2:
            return None
        cell, cells = self._cell[estimate.rows], len(self._cell_source)
        by_cell = np.bincount(cell, estimate.influence, cells)
        by_source = np.bincount(self._cell_source, by_cell, self.sources)
        by_annotator = np.bincount(self._cell_annotator, by_cell, self.annotators)

        work = np.bincount(self._annotator[estimate.rows]) / len(estimate.rows)
        annotators = 1 / float((work**2).sum())
        raw = float((by_annotator**2).sum())
        shrink = 0.0
        if annotators > 1 + NEGLIGIBLE and raw > NEGLIGIBLE**2:
            # Annotators who did not differ would show their cells' noise, less what centring took.
            by_chance = (by_cell**2).sum() - (by_source**2).sum() / annotators
            shrink = np.sqrt(max(raw - by_chance, 0) / raw * annotators / (annotators - 1))

        raters = np.bincount(self._cell_source, np.bincount(cell, None, cells) > 0, self.sources)
        squares = np.bincount(self._cell_source, by_cell**2, self.sources)
        within = squares - divide(by_source**2, raters)
        unasked = np.broadcast_to(estimate.unasked, estimate.sources.shape)[self._sources]
        return Spread(
            by_source=(by_source + unasked) * np.sqrt(sources / (sources - 1)),
            by_annotator=by_annotator.astype(float) * shrink,
            noise=float(divide(within * raters, raters - 1).sum()),
            unshrunk=raw,
            sources=sources,
            annotators=annotators,
            room=np.subtract(ends, estimate.value) if ends else None,
        )


def bootstrap(spreads: Sequence[Spread | None], seed: int) -> list[Uncertainty | None]:
    """For figures of one design, all under the same weights."""
    known = [spread for spread in spreads if spread]
    if not known:
        return [None] * len(spreads)
    influences = np.array([np.concatenate([s.by_source, s.by_annotator]) for s in known]).T
    # NumPy promises that RandomState, unlike Generator, gives the same numbers in every release.
    random = np.random.RandomState(seed)
    step = max(1, WEIGHTS_AT_ONCE // len(influences))
    shifts = np.concatenate(
        [
            random.standard_exponential((min(step, RESAMPLES - done), len(influences))) @ influences
            for done in range(0, RESAMPLES, step)
        ]
    )
    shifts -= influences.sum(axis=0)  # The weights' mean is 1.
    imagined = random.standard_gamma(IMAGINED_SOURCES, (RESAMPLES, 2))
    found = (_uncertainty(*each, imagined) for each in zip(known, shifts.T, strict=True))
    return [next(found) if spread else None for spread in spreads]


def _uncertainty(spread: Spread, shifts: Floats, imagined: Floats) -> Uncertainty:
    # Percentiles alone are too narrow with few sources or annotators, as z is beside t.
    freedom = degrees_of_freedom(
        *spread.variances, spread.unshrunk, spread.sources, spread.annotators
    )
    moves = shifts * critical_value(freedom) / critical_value(np.inf)
    if spread.room is not None:
        moves += imagined @ spread.room / (spread.sources + imagined.sum(axis=1))
    low, high = np.quantile(moves, [ALPHA / 2, 1 - ALPHA / 2]).tolist()
    return Uncertainty(max(-low, 0), max(high, 0), float(shifts.std()), freedom, spread.sources)


def degrees_of_freedom(
    by_source: float, by_annotator: float, unshrunk: float, sources: float, annotators: float
) -> float:
    """Satterthwaite's, for the sum of two variances. The second is no surer for being shrunk."""
    doubt = by_source**2 / (sources - 1) + max(by_annotator, unshrunk) ** 2 / max(annotators - 1, 1)
    return max((by_source + by_annotator) ** 2 / doubt, 1) if doubt else sources - 1


def critical_value(freedom: float, alpha: float = ALPHA) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - alpha / 2))


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values, float)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted.tolist()
