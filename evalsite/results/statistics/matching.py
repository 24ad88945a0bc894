"""People's and a judge's answers to one question, side by side for each output."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from evalsite.protocol.kinds.ranking import Ranking
from evalsite.protocol.question import Question
from evalsite.protocol.questionnaire import Questionnaire

from .judges import Judge
from .ratings import MISSING, Floats, Ints, Ratings
from .sources import divide
from .table import Row


@dataclass(frozen=True)
class Answered:
    """For each output: how many answers it has, their scores' `mean` and mean `square`, and the
    `shares` of the question's buttons."""

    count: Ints
    mean: Floats
    square: Floats
    shares: Floats

    @classmethod
    def of(cls, output: Ints, scores: Floats, places: Ints, size: int, buttons: int) -> "Answered":
        count, tally = np.bincount(output, None, size), np.zeros((size, buttons))
        if buttons:
            np.add.at(tally, (output, places), 1)
        mean, square = (divide(np.bincount(output, s, size), count) for s in (scores, scores**2))
        # Sums in another order must not break a tie of ranks.
        return cls(count, mean.round(12), square, divide(tally, count[:, None]))

    @classmethod
    def of_ticks(
        cls, output: Ints, answers: Sequence[str], question: Question, size: int
    ) -> "Answered":
        """For a question with several boxes, `square` is the mean number of ticks."""
        values = [button.value for button in question.buttons]
        ticks = np.array([[v in answer.split("|") for v in values] for answer in answers], float)
        count, tally = np.bincount(output, None, size), np.zeros((size, len(values)))
        np.add.at(tally, output, ticks.reshape(-1, len(values)))
        shares = divide(tally, count[:, None])
        return cls(count, np.zeros(size), shares.sum(axis=1), shares)

    def take(self, some: Ints) -> "Answered":
        return Answered(*(values[some] for values in vars(self).values()))


@dataclass(frozen=True)
class Matched:
    """`outputs` has one row of the ratings for each output that both have answered."""

    outputs: Ratings
    people: Answered
    judge: Answered


class Outputs:
    """Each system's output for a source and view. Two outputs that were compared, in a preference
    or within a ranking, are there once from each side."""

    def __init__(self, ratings: Ratings, questionnaire: Questionnaire) -> None:
        self.questionnaire, self.ratings = questionnaire, ratings
        if questionnaire.comparative:
            twice = ratings.take(np.tile(np.arange(len(ratings)), 2))
            self.ratings = twice.mirrored(np.arange(len(twice)) >= len(ratings), questionnaire)
        rows = self.ratings
        label = np.unique(np.array(rows.items, str), return_inverse=True)[1][rows.item]
        if questionnaire.ranked:  # Two outputs make the same pair on any screen.
            label = np.zeros_like(label)
        keys = np.column_stack([rows.source, rows.system, rows.rival, rows.premise, label])
        _, firsts, output = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        self._output, self.firsts = output.ravel(), rows.take(firsts)
        self._by_name: dict[tuple[str, ...], list[tuple[str, str, int]]] = defaultdict(list)
        for place in range(len(firsts)):
            source, *_, premise, item = self.firsts.item_key(place)
            self._by_name[source, *systems_of(self.firsts, place)].append((premise, item, place))
        # Two launches number their items differently, so a number counts only where it must.
        self._by_item = len(np.unique(keys[firsts, :-1], axis=0)) < len(firsts)

    def _find(self, row: Row) -> Iterator[tuple[int, tuple[int, ...]]]:
        """The outputs that a judge's row is about, each with its systems' places in that row."""
        sides = [row.get(column) or "" for column in self.questionnaire.system_columns]
        own = str(row.get("premise") or ""), str(row.get("item") or "") if self._by_item else ""
        for places in permutations(range(len(sides)), min(len(sides), 2)):
            name = (row["id"], *(sides[place] for place in places))
            for *theirs, output in self._by_name.get(name, ()):
                if all(a == b or not (a and b) for a, b in zip(own, theirs, strict=True)):
                    yield output, places

    def match(self, judge: Judge, question: Question) -> Matched:
        people = self._people(question)
        if question.several:
            found = [
                (output, answer)
                for row in judge.rows
                if (answer := row.get(question.name))
                for output, _ in self._find(row)
            ]
            outputs = np.array([output for output, _ in found], np.intp)
            model = Answered.of_ticks(outputs, [a for _, a in found], question, len(self.firsts))
        else:
            compared = self.questionnaire.comparative and judge.per_output
            answers = (self._differences if compared else self._answers)(judge, question)
            codes, scores, places = np.array(list(answers), float).reshape(-1, 3).T
            shape = len(self.firsts), len(question.buttons)
            model = Answered.of(codes.astype(int), scores, places.astype(int), *shape)
        both = np.flatnonzero(people.count * model.count)
        return Matched(self.firsts.take(both), people.take(both), model.take(both))

    def _people(self, question: Question) -> Answered:
        index, ratings = self.questionnaire.questions.index(question), self.ratings
        given, size = ratings.written[:, index] != "", len(self.firsts)
        if question.several:
            return Answered.of_ticks(
                self._output[given], list(ratings.written[given, index]), question, size
            )
        if question.outputs > 1:  # A choice of the best and the worst leaves some pairs open.
            given &= ~np.isnan(ratings.scores[:, index])
        scores, places = np.nan_to_num(ratings.scores[given, index]), ratings.answers[given, index]
        return Answered.of(self._output[given], scores, places, size, len(question.buttons))

    def _answers(self, judge: Judge, question: Question) -> Iterator[tuple[int, float, int]]:
        """For each of the judge's answers: its output, its score, and the nearest button."""
        levels = [question.score(button.value) or 0 for button in question.buttons]
        for row in judge.rows:
            answer, score = row.get(question.name), judge.score(row, question)
            if not answer and score is None:
                continue
            won = _wins(question, answer, score)
            for output, places in self._find(row):
                seen = won.get(places) if question.outputs > 1 else score or 0
                if seen is None:
                    continue
                if answer and question.outputs == 1:
                    yield output, seen, question.place(answer) or 0
                else:
                    distances = [abs(level - seen) for level in levels]
                    yield output, seen, distances.index(min(distances)) if levels else 0

    def _differences(self, judge: Judge, question: Question) -> Iterator[tuple[int, float, int]]:
        """A metric that scores single outputs prefers a side by the difference of their scores."""
        scores = {
            (row["id"], row["system"], str(row.get("premise") or "")): judge.score(row, question)
            for row in judge.rows
        }
        for (source, *systems), outputs in self._by_name.items():
            for premise, _, output in outputs:
                own, rival = (
                    scores.get((source, system, premise), scores.get((source, system, "")))
                    for system in systems
                )
                if own is not None and rival is not None:
                    yield output, own - rival, 0


def systems_of(ratings: Ratings, row: int) -> list[str]:
    """The row's system, and its rival if it has one."""
    return [ratings.systems[c] for c in (ratings.system[row], ratings.rival[row]) if c != MISSING]


def _wins(
    question: Question, answer: str | None, score: float | None
) -> dict[tuple[int, ...], float]:
    """For two places on a screen, in either order, the first one's share of the win."""
    pairs = [(0, 1, score or 0)]
    if isinstance(question, Ranking):
        pairs = question.pairs(answer) if answer else []
    return {
        places: share for i, j, won in pairs for places, share in (((i, j), won), ((j, i), 1 - won))
    }
