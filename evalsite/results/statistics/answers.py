"""What is known of the answers to one question: how far people agree, and what each item got."""

from functools import cached_property

import numpy as np

from evalsite.protocol.kinds.ranking import Ranking
from evalsite.protocol.question import Question

from . import agreement, kappa
from .agreement import Votes
from .answer_classes import PAIR_SHARES, classes
from .dawid_skene import Consensus, dawid_skene
from .estimates import ticks
from .figure import Figure, undefined
from .ratings import MISSING, Floats, Ints, Ratings
from .sources import divide
from .span_agreement import MarkedCharacters
from .table import ESTIMATED, numbers

STATISTICS = {
    "cohen_kappa": "Cohen's kappa",
    "weighted_kappa": "Weighted kappa",
    "krippendorff_alpha": "Krippendorff's alpha",
    "raw_agreement": "Raw agreement",
    "interval_alpha": "Interval alpha",
    "character_alpha": "Krippendorff's alpha on the marked characters",
    "character_overlap": "The overlap of the marked characters",
}
# The first two are Krippendorff's usual thresholds.
AGREEMENT_WORDS = (
    *((0.8, "high"), (0.667, "fairly high"), (0.4, "moderate"), (0.2, "low")),
    *((0.05, "very low"), (-np.inf, "no better than chance")),
)
SEVERAL_TICKS = "An answer can have several ticks."
ONE_PENALTY = "Everyone's marks came to the same penalty."


class Answers:
    """To a question with options, or to one whose answers are `numeric`."""

    def __init__(self, question: Question, ratings: Ratings, once: Ratings, index: int) -> None:
        """`once` has each judgment of the `ratings` once."""
        self.question, self._ratings, self._once, self._index = question, ratings, once, index
        self.numeric, self.ordered = question.level == "interval", question.level != "nominal"

    @cached_property
    def votes(self) -> Votes:
        return Votes.of(self._once, self._index, len(classes(self.question)))

    @cached_property
    def kappas(self) -> kappa.Kappas:
        return _no_kappas(agreement.NUMBERS) if self.numeric else kappa.mean_kappas(self.votes)

    @cached_property
    def consensus(self) -> Consensus:
        return dawid_skene(self.votes)

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """By the names of STATISTICS."""
        return self._figures()

    def _figures(self) -> dict[str, Figure]:
        votes, ordered = self.votes, self.ordered
        interval = agreement.interval_alpha(votes) if ordered else undefined(agreement.UNSCORED)
        raw = undefined(agreement.NUMBERS) if self.numeric else agreement.raw_agreement(votes)
        weighted = self.kappas.weighted if ordered else undefined(agreement.UNORDERED)
        found = self.kappas.plain, weighted, self._alpha(), raw, interval
        return dict(zip(STATISTICS, found, strict=False))

    def _alpha(self) -> Figure:
        if self.numeric:
            return agreement.interval_alpha(self.votes)
        return agreement.krippendorff_alpha(self.votes, ordered=self.ordered)

    @property
    def leading(self) -> list[str]:
        """The statistics to report, with the one to go by first."""
        return ["cohen_kappa", "krippendorff_alpha"][:: 1 if self.kappas.representative else -1]

    @property
    def summary(self) -> str:
        """One figure, and what it means."""
        return _in_words("krippendorff_alpha", self._alpha())

    def share(self, figure: Figure) -> float | None:
        """Of this question's judgments, the part that a figure rests on."""
        return numbers(figure.counts["judgments"] / self.votes.judgments) if figure.counts else None

    def basis(self, figure: Figure) -> str:
        """With the share, which is rounded down so that nearly half is not called half."""
        percent = 100 * figure.counts["judgments"] // self.votes.judgments
        return f"{figure.basis}: {f'{percent}%' if percent else 'under 1%'} of the judgments"

    def disagreement(self) -> Floats:
        """For each item, from 0 to 1."""
        votes = self.votes
        if self.numeric:
            lowest, highest = self.question.bounds
            highest = highest if np.isfinite(highest) else votes.score.max(initial=lowest)
            return agreement.score_disagreement(votes, highest - lowest)
        found = agreement.disagreement(votes.tally, ordered=self.ordered)
        if votes.whole is None:
            return found
        known, items = ~np.isnan(found), len(self._once.items)
        return means(*(np.bincount(votes.whole[known], w, items) for w in (found[known], None)))

    def item_columns(self, item: Ints) -> dict[str, list]:
        """For the table `items`, by the ending of the column's name."""
        columns = {}
        if self.ordered:
            size, total = self.votes.totals
            columns["mean"] = numbers(means(total[item], size[item]))
        if not self.numeric:
            posterior = self.consensus.posterior[item].round(ESTIMATED)
            values = np.array([option.value for option in self.question.options], object)
            answered = self.votes.tally[item].any(axis=1)
            confidence = np.where(answered, posterior.max(axis=1), np.nan)
            columns["estimate"] = np.where(answered, values[posterior.argmax(axis=1)], "").tolist()
            columns["confidence"] = numbers(confidence, ESTIMATED)
        return columns

    def annotator_columns(self) -> dict[str, list]:
        """The same for the table `annotators`."""
        votes, columns = self.votes, {}
        if self.numeric:
            columns["correlation"] = numbers(agreement.correlation_with_others(votes), ESTIMATED)
        else:
            columns["reliability"] = numbers(self.consensus.reliability, ESTIMATED)
        if self.ordered and votes.whole is None:
            sums = (np.bincount(votes.annotator, w, votes.annotators) for w in (votes.score, None))
            columns["mean"] = numbers(means(*sums))
        return columns


class RankingAnswers(Answers):
    """People are compared on each pair of a screen's outputs."""

    @cached_property
    def votes(self) -> Votes:
        pairs, count = self._ratings, len(self._ratings.systems)
        key = (pairs.item * count + pairs.system) * count + pairs.rival
        _, first, part = np.unique(key, return_index=True, return_inverse=True)
        given = pairs.answers[:, self._index] != MISSING
        columns = part, pairs.annotator, pairs.answers[:, self._index], pairs.scores[:, self._index]
        item, annotator, answer, score = (column[given] for column in columns)
        sizes = len(first), len(pairs.annotators), len(PAIR_SHARES)
        return Votes(item, annotator, answer, score, *sizes, whole=pairs.item[first])

    def item_columns(self, item: Ints) -> dict[str, list]:
        return {}


class TickAnswers(Answers):
    """People are compared on each box."""

    @cached_property
    def votes(self) -> Votes:
        once, boxes = self._once, len(self.question.options)
        ticked = ticks(self.question, once.written[:, self._index])
        row, box = np.nonzero(~np.isnan(ticked))
        return Votes(
            *(once.item[row] * boxes + box, once.annotator[row]),
            *(ticked[row, box].astype(np.intp), ticked[row, box]),
            *(len(once.items) * boxes, len(once.annotators), 2),
            whole=np.arange(len(once.items)).repeat(boxes),
        )

    @cached_property
    def kappas(self) -> kappa.Kappas:
        return _no_kappas(SEVERAL_TICKS)

    def _alpha(self) -> Figure:
        return agreement.box_alpha(self.votes, len(self.question.options))

    def item_columns(self, item: Ints) -> dict[str, list]:
        return {}


class SpanAnswers(Answers):
    """People are compared on the characters that they marked, as well as on their penalties."""

    @cached_property
    def characters(self) -> MarkedCharacters:
        given = self._once.take(self._once.answers[:, self._index] != MISSING)
        assert given.length is not None
        written = given.written[:, self._index].tolist()
        return MarkedCharacters(self.question, self.votes, written, given.length)

    def _figures(self) -> dict[str, Figure]:
        figures = {
            name: undefined(ONE_PENALTY) if figure.note == agreement.ONE_ANSWER else figure
            for name, figure in super()._figures().items()
        }
        alpha, overlap = self.characters.alpha(), self.characters.overlap()
        return figures | {"character_alpha": alpha, "character_overlap": overlap}

    @property
    def leading(self) -> list[str]:
        return ["character_alpha", "character_overlap"]

    @property
    def summary(self) -> str:
        alpha, overlap = (self.figures[name].value for name in self.leading)
        if alpha is None and overlap is not None:
            return f"Of the characters that one person marked, another marked {overlap:.0%} too."
        return _in_words("character_alpha", self.figures["character_alpha"])

    def item_columns(self, item: Ints) -> dict[str, list]:
        return super().item_columns(item) | {"overlap": numbers(self.characters.by_item()[item])}


def answers_to(question: Question, ratings: Ratings, once: Ratings, index: int) -> Answers:
    kind = Answers
    if isinstance(question, Ranking):
        kind = RankingAnswers
    elif question.several:
        kind = TickAnswers
    elif question.marks:
        kind = SpanAnswers
    return kind(question, ratings, once, index)


def means(total: np.ndarray, count: np.ndarray) -> Floats:
    """NaN where the count is 0."""
    return np.where(count > 0, divide(total, count), np.nan)


def _in_words(name: str, figure: Figure) -> str:
    if figure.value is None:
        return f"Agreement cannot be measured. {figure.note}"
    word = next(word for least, word in AGREEMENT_WORDS if figure.value >= least)
    return (
        f"Agreement is {word}: {STATISTICS[name]} is {figure.text(2)}, where 0 is chance and 1 is "
        "perfect."
    )


def _no_kappas(why: str) -> kappa.Kappas:
    return kappa.Kappas(undefined(why), undefined(why), pairs=0)
