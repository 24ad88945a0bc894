"""Agreement on where the marks are, character by character and whatever their labels."""

from dataclasses import replace

import numpy as np

from evalsite.protocol.question import Question

from .agreement import NO_OVERLAP, Votes
from .figure import Figure, undefined
from .ratings import Floats, Ints, distinct
from .sources import divide

NO_MARKS = "Nobody marked a passage in an item that has two judgments."
ALL_MARKED = "Everyone marked every character, so agreement beyond chance is undefined."
NO_OUTPUTS = "These ratings came without their outputs, so the unmarked characters are unknown."


class MarkedCharacters:
    """For each item, `marked` sums the characters that each person marked. `matched` is the same,
    with a character weighted by the share of the other people who marked it too."""

    def __init__(
        self, question: Question, votes: Votes, written: list[str], length: Floats
    ) -> None:
        """`written` and `length` have each vote's answer, and the length of its output."""
        self.votes, raters = votes, votes.totals[0]
        answers, code = distinct(written)
        passages = [_passages(question, answer) for answer in answers]
        edges = [
            (item, place, step)
            for item, answer in zip(votes.item.tolist(), code.tolist(), strict=True)
            for start, end in passages[answer]
            for place, step in ((start, 1), (end, -1))
        ]
        item, place, step = np.array(sorted(edges), np.intp).reshape(-1, 3).T
        # From each edge to the next, the same people have marked every character.
        people, width = step.cumsum(), np.diff(place, append=0)

        def by_item(values: Ints) -> Floats:
            return np.bincount(item, values * width, votes.items).astype(float) * (raters > 1)

        self.marked = by_item(people)
        self.matched = divide(by_item(people * (people - 1)), raters - 1)
        self._characters = float(length[raters[votes.item] > 1].sum())

    def overlap(self) -> Figure:
        """The chance that a character which one person marked was marked by another. For two
        people this is the F1 of one against the other."""
        if not self.marked.any():
            return undefined(NO_MARKS if (self.votes.totals[0] > 1).any() else NO_OVERLAP)
        return self.votes.figure(self.matched.sum() / self.marked.sum())

    def alpha(self) -> Figure:
        """Krippendorff's nominal alpha, with each character as a unit that is marked or not."""
        overlap, marked = self.overlap(), self.marked.sum()
        if overlap.value is None or np.isnan(self._characters):
            return overlap if overlap.value is None else undefined(NO_OUTPUTS)
        if marked >= self._characters:
            return undefined(ALL_MARKED)
        by_chance = marked * (self._characters - marked) / (self._characters - 1)
        alpha = 1 - (marked - self.matched.sum()) / by_chance
        return replace(overlap, value=self.votes.figure(alpha).value)

    def by_item(self) -> Floats:
        """Each item's overlap; NaN where nothing is marked or only one person rated it."""
        return np.where(self.marked > 0, divide(self.matched, self.marked), np.nan)


def _passages(question: Question, answer: str) -> list[tuple[int, int]]:
    """An answer's marks, with those that overlap joined."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted((s.start or 0, s.end) for s in question.spans(answer) if s.end):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
