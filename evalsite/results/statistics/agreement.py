"""Agreement on one question: Krippendorff's alpha and the raw share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .figure import Figure, undefined
from .ratings import MISSING, Flags, Floats, Ints, Ratings
from .sources import divide
from .table import numbers

ONE_ANSWER = "Everyone gave the same answer, so agreement beyond chance is undefined."
NO_OVERLAP = "No item has two judgments."
UNORDERED = "The options have no order, so there is nothing to weight."
UNSCORED = "The options have no scores, so there are no distances between them."
NUMBERS = "The answers are numbers, which seldom match exactly."


@dataclass(frozen=True)
class Votes:
    """The answers to one question, each judgment once.

    Where an answer has parts, such as a ranking's pairs, each part counts as an item of its own,
    and `whole` has for each the item that it is a part of.
    """

    item: Ints
    annotator: Ints
    answer: Ints
    score: Floats
    items: int
    annotators: int
    options: int
    whole: Ints | None = None

    @classmethod
    def of(cls, once: Ratings, question: int, options: int) -> "Votes":
        given = once.answers[:, question] != MISSING
        columns = once.item, once.annotator, once.answers[:, question], once.scores[:, question]
        item, annotator, answer, score = (column[given] for column in columns)
        return cls(item, annotator, answer, score, len(once.items), len(once.annotators), options)

    def counts(self, used: Flags) -> dict[str, int]:
        annotator, item = self.annotator[used], self.item[used]
        judgments = len(item)
        if self.whole is not None:
            item = self.whole[item]
            judgments = len(np.unique(item * self.annotators + annotator))
        annotators, items = (int(np.count_nonzero(np.bincount(c))) for c in (annotator, item))
        return {"annotators": annotators, "items": items, "judgments": judgments}

    @cached_property
    def judgments(self) -> int:
        return self.counts(np.ones(len(self.item), bool))["judgments"]

    def figure(self, value: float) -> Figure:
        """One that rests on every item with two answers or more."""
        return Figure(numbers(value), self.counts(self.totals[0][self.item] > 1))

    @cached_property
    def tally(self) -> Floats:
        """Items by options."""
        cell = self.item * self.options + self.answer
        counts = np.bincount(cell, minlength=self.items * self.options)
        return counts.reshape(self.items, self.options).astype(float)

    @cached_property
    def totals(self) -> tuple[Ints, Floats]:
        """Each item's number of answers, and the sum of their scores."""
        count = np.bincount(self.item, None, self.items)
        return count, np.bincount(self.item, self.score, self.items).astype(float)

    @cached_property
    def matrix(self) -> Any:
        """Sparse, with a row an item, and a column for each annotator's each option."""
        from scipy.sparse import csr_array

        column = self.annotator * self.options + self.answer
        shape = self.items, self.annotators * self.options
        return csr_array((np.ones(len(column)), (self.item, column)), shape=shape)


def krippendorff_alpha(votes: Votes, *, ordered: bool) -> Figure:
    """With the ordinal distance for a scale, and the nominal one for mere choices."""
    tally = votes.tally[votes.totals[0] > 1]
    totals = tally.sum(axis=0)
    if np.count_nonzero(totals) < 2:
        return undefined(ONE_ANSWER if len(tally) else NO_OVERLAP)
    ranks = totals.cumsum() - totals / 2
    distance = np.subtract.outer(ranks, ranks) ** 2 if ordered else 1 - np.eye(len(totals))
    # An answer's pairs with itself lie on the diagonal, where the distance is 0.
    observed = tally.T @ (tally / (tally.sum(axis=1, keepdims=True) - 1))
    expected = np.outer(totals, totals) / (totals.sum() - 1)
    return votes.figure(1 - (observed * distance).sum() / (expected * distance).sum())


def interval_alpha(votes: Votes) -> Figure:
    """Krippendorff's alpha with the squared difference of two scores as their distance."""
    count, total = votes.totals
    paired = count[votes.item] > 1
    item, score = votes.item[paired], votes.score[paired]
    if not len(score) or not np.ptp(score):
        return undefined(ONE_ANSWER if len(score) else NO_OVERLAP)
    within = (score - total[item] / count[item]) ** 2 * count[item] / (count[item] - 1)
    return votes.figure(1 - within.mean() / score.var(ddof=1))


def box_alpha(votes: Votes, boxes: int) -> Figure:
    """Krippendorff's alpha for sets of ticks, whose distance is the number of boxes in which they
    differ. The `votes` have a part for each box, with the answer 1 where it is ticked."""
    tally = votes.tally.reshape(-1, boxes, 2)
    tally = tally[tally[:, 0].sum(axis=1) > 1]
    if not len(tally):
        return undefined(NO_OVERLAP)
    raters = tally[:, 0].sum(axis=1)
    observed = (tally.prod(axis=2).sum(axis=1) / (raters - 1)).sum()
    expected = tally.sum(axis=0).prod(axis=1).sum() / (raters.sum() - 1)
    return votes.figure(1 - observed / expected) if expected else undefined(ONE_ANSWER)


def correlation_with_others(votes: Votes) -> Floats:
    """For each annotator, Pearson's r between their scores and the others' mean on those items."""
    count, total = votes.totals
    paired = count[votes.item] > 1
    who, item, own = votes.annotator[paired], votes.item[paired], votes.score[paired]

    def summed(values: Floats) -> Floats:
        return np.bincount(who, values, votes.annotators).astype(float)

    size = summed(np.ones(len(who)))
    x, y = (
        (each - divide(summed(each), size)[who]).round(9)
        for each in (own, (total[item] - own) / (count[item] - 1))
    )
    scale = np.sqrt(summed(x * x) * summed(y * y))
    return np.where((size > 2) & (scale > 0), divide(summed(x * y), scale), np.nan)


def raw_agreement(votes: Votes) -> Figure:
    """The share of all pairs of judgments of one item that give the same answer."""
    tally, size = votes.tally, votes.totals[0]
    pairs = (size * (size - 1)).sum()
    return votes.figure((tally * (tally - 1)).sum() / pairs) if pairs else undefined(NO_OVERLAP)


def disagreement(tally: Floats, *, ordered: bool) -> Floats:
    """For each item, the mean distance between two of its answers, from 0 to 1; NaN without two."""
    places = np.linspace(0, 1, tally.shape[1])
    distance = np.abs(np.subtract.outer(places, places)) if ordered else 1 - np.eye(len(places))
    size = tally.sum(axis=1)
    with np.errstate(invalid="ignore"):
        return (tally @ distance * tally).sum(axis=1) / (size * (size - 1))


def score_disagreement(votes: Votes, reach: float) -> Floats:
    """The same for scores, as a share of the scale's `reach`."""
    order, count = np.lexsort((votes.score, votes.item)), votes.totals[0]
    item, score = votes.item[order], votes.score[order]
    # In rising order, a score is above so many of its item's others, and below the rest.
    above = np.arange(len(item)) - (count.cumsum() - count)[item]
    distance = np.bincount(item, score * (2 * above - count[item] + 1), votes.items)
    with np.errstate(invalid="ignore"):
        return 2 * distance / (count * (count - 1) * (reach or 1))
