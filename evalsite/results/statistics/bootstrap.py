"""Intervals and paired tests from a weighted bootstrap over both sources and annotators.

Each resample gives every source and every annotator an exponential weight, and moves a figure by
their weighted influences on it. Weighting both counts the noise of single judgments twice, which
would cost a study much of its power, so the annotators' part is shrunk by that noise, as in
two-way clustered standard errors. Where sources are the segments of documents, a whole document
takes one weight. The pairs of one ranking have one source and one annotator, and so move together.

Resamples know only the scores that occurred, and near the end of a scale a sample often lacks the
rare ones from the other end. So a smoothed interval also weights half an imagined source at each
end. For scores of 0 and 1, that is the prior of the Jeffreys interval for a proportion.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .estimates import Estimate
from .ratings import Flags, Floats, Ints, Ratings
from .sources import NEGLIGIBLE, divide

RESAMPLES = 2000
ALPHA = 0.05
WEIGHTS_AT_ONCE, RESAMPLES_AT_ONCE = 2_000_000, 100
IMAGINED_SOURCES = 0.5


@dataclass(frozen=True)
class Spread:
    """Each cluster's and each annotator's influence on a figure, scaled so that their squares sum
    to its variance.

    `unshrunk` is the annotators' variance with its noise. `annotators` is an effective number:
    fewer than their count if some did most of the work. `effective_clusters` is the same for
    documents of unequal length. `room` is the way from the figure to each end of its scale, if its
    interval is to be smoothed. A `symmetric` interval is a multiple of the standard error.
    """

    by_source: Floats
    by_annotator: Floats
    unshrunk: float
    sources: int
    clusters: int
    effective_clusters: float
    annotators: float
    room: Floats | None = None
    symmetric: bool = False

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
    clusters: int

    @property
    def margin(self) -> float:
        return critical_value(self.freedom) * self.error

    def p_value(self, difference: float) -> float:
        from scipy.special import stdtr

        if abs(difference) < NEGLIGIBLE:
            return 1.0
        by_t = 2 * stdtr(self.freedom, -abs(difference) / max(self.error, NEGLIGIBLE))
        return max(float(by_t), smallest_p(self.clusters))


def smallest_p(clusters: int) -> float:
    """However alike a few clusters are, all their signs agree by chance this often."""
    return 0.5 ** (clusters - 1)


@dataclass(frozen=True)
class Sums:
    """An estimate's influences, summed in each way that the bootstrap needs. A cell is one
    annotator's rows in one cluster. `work` counts each annotator's rows."""

    value: float
    sources: Flags
    bounded: bool
    by_cell: Floats
    by_cluster: Floats
    by_annotator: Floats
    unasked: Floats
    work: Ints

    def __sub__(self, other: "Sums") -> "Sums":
        return Sums(
            self.value - other.value,
            self.sources | other.sources,
            self.bounded and other.bounded,
            self.by_cell - other.by_cell,
            self.by_cluster - other.by_cluster,
            self.by_annotator - other.by_annotator,
            self.unasked - other.unasked,
            self.work + other.work,
        )


class Design:
    """Who rated which cluster. A cluster is what is resampled: a document, or else a source."""

    def __init__(self, ratings: Ratings) -> None:
        # Numbered afresh, so that excluded people take no weights and might as well be deleted.
        self._sources = np.flatnonzero(ratings.outputs().any(axis=1))
        self._in_documents = bool(ratings.documents)
        names = np.array(ratings.documents)[self._sources] if ratings.documents else self._sources
        clusters, self._cluster = np.unique(names, return_inverse=True)
        cluster = self._cluster[np.searchsorted(self._sources, ratings.source)]
        annotators, self._annotator = np.unique(ratings.annotator, return_inverse=True)
        self.clusters, self.annotators = len(clusters), len(annotators)
        cells, self._cell = np.unique(
            cluster * self.annotators + self._annotator, return_inverse=True
        )
        self._cell_cluster, self._cell_annotator = np.divmod(cells, max(self.annotators, 1))

    def sizes(self, sources: Flags) -> Ints:
        """How many of these sources each cluster has that has any."""
        sizes = np.bincount(self._cluster[sources[self._sources]])
        return sizes[sizes > 0]

    def sums(self, estimate: Estimate) -> Sums:
        by_cell = np.bincount(
            self._cell[estimate.rows], estimate.influence, len(self._cell_cluster)
        )
        unasked = np.broadcast_to(estimate.unasked, estimate.sources.shape)[self._sources]
        return Sums(
            *(estimate.value, estimate.sources, estimate.bounded),
            by_cell=by_cell.astype(float),
            by_cluster=np.bincount(self._cell_cluster, by_cell, self.clusters).astype(float),
            by_annotator=np.bincount(self._cell_annotator, by_cell, self.annotators).astype(float),
            unasked=np.bincount(self._cluster, unasked, self.clusters).astype(float),
            work=np.bincount(self._annotator[estimate.rows], None, self.annotators),
        )

    def spread(
        self,
        estimate: Estimate | Sums | None,
        ends: tuple[float, float] | None = None,
        *,
        symmetric: bool = False,
    ) -> Spread | None:
        """None for a single cluster, which says nothing of others. `ends` asks for smoothing."""
        if estimate is None or len(sizes := self.sizes(estimate.sources)) < 2:
            return None
        sums = estimate if isinstance(estimate, Sums) else self.sums(estimate)
        work = sums.work / max(sums.work.sum(), 1)
        annotators = 1 / (float(work @ work) or 1)
        raw, shrink = float(sums.by_annotator @ sums.by_annotator), 0.0
        if annotators > 1 + NEGLIGIBLE and raw > NEGLIGIBLE**2:
            # Annotators who did not differ would show their cells' noise, less what centring took.
            cells, clusters = (float(each @ each) for each in (sums.by_cell, sums.by_cluster))
            by_chance = cells - clusters / annotators
            shrink = np.sqrt(max(raw - by_chance, 0) / raw * annotators / (annotators - 1))

        # Centring hides some of the variance: 1 / n of it if the clusters are of one size.
        effective, seen = float(len(sizes)), 1 - 1 / len(sizes)
        if self._in_documents:
            shares = sizes / sizes.sum()
            squares = float(shares @ shares)
            cubes = float(shares**2 @ shares)
            effective, seen = max(1 / squares, 2), 1 - 2 * cubes / squares + squares
        return Spread(
            by_source=(sums.by_cluster + sums.unasked) / np.sqrt(seen),
            by_annotator=sums.by_annotator * shrink,
            unshrunk=raw,
            sources=int(sizes.sum()),
            clusters=len(sizes),
            effective_clusters=effective,
            annotators=annotators,
            room=np.subtract(ends, sums.value) if ends else None,
            symmetric=symmetric,
        )

    def noise(self, estimate: Estimate) -> float:
        """The part of the clusters' variance that more raters would shrink."""
        sums, used = self.sums(estimate), np.unique(self._cell[estimate.rows])
        raters = np.bincount(self._cell_cluster[used], None, self.clusters)
        squares = np.bincount(self._cell_cluster, sums.by_cell**2, self.clusters)
        within = squares - divide(sums.by_cluster**2, raters)
        return float(divide(within * raters, raters - 1).sum())


def bootstrap(spreads: Sequence[Spread | None], seed: int) -> list[Uncertainty | None]:
    """For figures of one design, all under the same weights."""
    known = [spread for spread in spreads if spread]
    if not known:
        return [None] * len(spreads)
    influences = np.array([np.concatenate([s.by_source, s.by_annotator]) for s in known]).T
    # NumPy promises that RandomState, unlike Generator, gives the same numbers in every release.
    random = np.random.RandomState(seed)
    # A symmetric interval needs only the standard error, and a thousand pairs' shifts are large.
    percentile = [place for place, spread in enumerate(known) if not spread.symmetric]
    total, squares, kept = np.zeros(len(known)), np.zeros(len(known)), []
    for weights in _centred_weights(random, len(influences)):
        shifts = weights @ influences
        total += shifts.sum(axis=0)
        squares += (shifts**2).sum(axis=0)
        kept.append(shifts[:, percentile])
    errors = np.sqrt(squares / RESAMPLES - (total / RESAMPLES) ** 2).tolist()
    shifts_of = dict(zip(percentile, np.concatenate(kept).T, strict=True))
    imagined = random.standard_gamma(IMAGINED_SOURCES, (RESAMPLES, 2))
    found = (_uncertainty(s, shifts_of.get(at), errors[at], imagined) for at, s in enumerate(known))
    return [next(found) if spread else None for spread in spreads]


def _centred_weights(random: np.random.RandomState, count: int) -> Iterator[Floats]:
    """Some resamples at a time: exponential weights, less their mean of 1. They are those that
    `standard_exponential` gives, in half of its time."""
    step = min(max(WEIGHTS_AT_ONCE // count, 1), RESAMPLES_AT_ONCE)
    for done in range(0, RESAMPLES, step):
        weights = random.random_sample((min(step, RESAMPLES - done), count))
        np.log(np.subtract(1, weights, out=weights), out=weights)
        yield np.subtract(-1, weights, out=weights)


def _uncertainty(
    spread: Spread, shifts: Floats | None, error: float, imagined: Floats
) -> Uncertainty:
    # Percentiles alone are too narrow with few sources or annotators, as z is beside t.
    freedom = degrees_of_freedom(
        *spread.variances, spread.unshrunk, spread.effective_clusters, spread.annotators
    )
    if shifts is None:
        margin = critical_value(freedom) * error
        return Uncertainty(margin, margin, error, freedom, spread.clusters)
    moves = shifts * critical_value(freedom) / critical_value(np.inf)
    if spread.room is not None:
        moves += imagined @ spread.room / (spread.sources + imagined.sum(axis=1))
    low, high = np.quantile(moves, [ALPHA / 2, 1 - ALPHA / 2]).tolist()
    return Uncertainty(max(-low, 0), max(high, 0), error, freedom, spread.clusters)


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
