"""Cohen's kappa for each pair of annotators, and its mean over them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from evalsite.core.wording import amount

from .agreement import Votes
from .figure import Figure, undefined
from .ratings import Floats, Ints
from .table import numbers

MIN_OVERLAP = 10
MEETINGS_AT_ONCE = 250_000
NO_PAIRS = f"No two annotators have {MIN_OVERLAP} items in common."
CONSTANT_PAIR = "Both gave one and the same answer throughout."
CONSTANT_PAIRS = "Each pair gave one and the same answer throughout, so kappa is undefined."


@dataclass(frozen=True)
class Pairs:
    """Pairs of annotators with enough items in common. An undefined kappa is NaN here.

    `used` are the places among the votes of those that went into a kappa.
    """

    first: Ints
    second: Ints
    overlap: Floats
    raw: Floats
    kappa: Floats
    weighted: Floats
    used: Ints


def annotator_pairs(votes: Votes) -> Iterator[Pairs]:
    """Some at a time and in order, since one item can bring millions of pairs together."""
    busy = np.flatnonzero(np.bincount(votes.annotator)[votes.annotator] >= MIN_OVERLAP)
    by_item = busy[np.lexsort((votes.annotator[busy], votes.item[busy]))]
    item, annotator = votes.item[by_item], votes.annotator[by_item]
    # Each vote meets those that follow it within its item.
    later = np.searchsorted(item, item, "right") - np.arange(len(item)) - 1
    turn = np.bincount(annotator, later).cumsum().astype(np.intp)[annotator] // MEETINGS_AT_ONCE
    order = np.argsort(turn, kind="stable")
    for own in np.split(order, np.flatnonzero(np.diff(turn[order])) + 1):
        count = later[own]
        other = np.arange(count.sum()) + np.repeat(own + 1 - (count.cumsum() - count), count)
        yield _pairs(votes, by_item[np.repeat(own, count)], by_item[other])


def _pairs(votes: Votes, one: Ints, other: Ints) -> Pairs:
    """From the two votes of each meeting."""
    key = votes.annotator[one] * votes.annotators + votes.annotator[other]
    keys, times = np.unique(key, return_counts=True)
    keys, overlap = keys[times >= MIN_OVERLAP], times[times >= MIN_OVERLAP].astype(float)
    pair = np.searchsorted(keys, key)
    enough = np.append(keys, -1)[pair] == key
    pair, one, other = pair[enough], one[enough], other[enough]

    given, size = (votes.answer[one], votes.answer[other]), votes.options
    ones, others = (
        np.bincount(pair * size + answer, None, len(keys) * size).reshape(-1, size)
        for answer in given
    )
    steps = np.subtract.outer(np.arange(size), np.arange(size)).astype(float)
    with np.errstate(invalid="ignore"):
        kappa, weighted = (
            1 - np.bincount(pair, cost[given], len(keys)) * overlap / (ones @ cost * others).sum(1)
            for cost in (np.sign(steps) ** 2, steps**2)
        )
    raw = np.bincount(pair, given[0] == given[1], len(keys)) / overlap
    defined = ~np.isnan(kappa[pair])
    first, second = np.divmod(keys, max(votes.annotators, 1))
    return Pairs(first, second, overlap, raw, kappa, weighted, np.r_[one[defined], other[defined]])


@dataclass(frozen=True)
class Kappas:
    """The means over pairs, weighted by their items. `pairs` counts those without a kappa too."""

    plain: Figure
    weighted: Figure
    pairs: int
    representative: bool = False


def mean_kappas(votes: Votes) -> Kappas:
    used, totals, pairs, constant = np.zeros(len(votes.item), bool), np.zeros(3), 0, 0
    for some in annotator_pairs(votes):
        defined = ~np.isnan(some.kappa)
        overlap = some.overlap[defined]
        totals += overlap @ some.kappa[defined], overlap @ some.weighted[defined], overlap.sum()
        pairs, constant = pairs + len(defined), constant + int((~defined).sum())
        used[some.used] = True
    if pairs == constant:
        nothing = undefined(CONSTANT_PAIRS if pairs else NO_PAIRS)
        return Kappas(nothing, nothing, pairs)

    found = Figure(counts={"pairs": pairs - constant, **votes.counts(used)})
    if constant:
        found = found.but(
            f"Kappa leaves out {amount(constant, 'pair')} who agreed perfectly: it is undefined "
            "when both give one answer throughout."
        )
    representative = bool(used.mean() >= 0.5)
    if not representative:
        found = found.but(
            f"Kappa rests on less than half of the judgments, as it needs pairs with {MIN_OVERLAP} "
            "items in common, so go by alpha, which uses every item that was rated twice or more."
        )
    plain, weighted = (replace(found, value=numbers(total / totals[2])) for total in totals[:2])
    return Kappas(plain, weighted, pairs, representative)
