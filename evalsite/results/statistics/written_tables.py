"""The tables `spans`, `penalties`, `edits` and `comments`, of the answers that people wrote."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from evalsite.protocol.kinds.edit import Edit
from evalsite.protocol.kinds.spans import Spans
from evalsite.protocol.question import Question
from evalsite.protocol.questionnaire import Questionnaire

from .answers import means
from .ratings import Ratings, distinct, item_columns, natural
from .scoring import Scoring
from .sources import score_sources
from .table import Row, Table, numbers

NUMBERS = ["premise"]


def categorized(questionnaire: Questionnaire) -> list[Spans]:
    """The questions whose marks have a category."""
    marking = (question for question in questionnaire.questions if isinstance(question, Spans))
    return [question for question in marking if question.categories or question.penalties]


class WrittenTables:
    def __init__(
        self, ratings: Ratings, scoring: Scoring, texts: Mapping[tuple[str, ...], Row]
    ) -> None:
        self.questionnaire, self.scoring, self.texts = scoring.questionnaire, scoring, texts
        self.ratings = ratings.once() if self.questionnaire.ranked else ratings
        self._columns = (*item_columns(self.questionnaire), "annotator", "question")

    def _given(self, question: Question) -> Iterator[tuple[Row, str, str, float]]:
        """Whose answer each is, the answer, its item's output where known, and its score."""
        ratings, index = self.ratings, self.questionnaire.questions.index(question)
        for place in np.flatnonzero(ratings.written[:, index] != "").tolist():
            key, person = ratings.item_key(place), ratings.annotators[ratings.annotator[place]]
            row = dict(zip(self._columns, (*key, person, question.name), strict=True))
            output = self.texts[key].get("output") or ""
            yield row, ratings.written[place, index], output, ratings.scores[place, index]

    @cached_property
    def spans(self) -> Table:
        rows = [
            row | span._asdict() | {"text": output[span.start or 0 : span.end or 0]}
            for question in self.questionnaire.questions
            if question.marks
            for row, answer, output, _ in self._given(question)
            for span in question.spans(answer)
        ]
        category = ["category"] if categorized(self.questionnaire) else []
        return Table((*self._columns, "start", "end", "label", *category, "text"), rows, NUMBERS)

    @cached_property
    def penalties(self) -> Table:
        rows = [row for q in categorized(self.questionnaire) for row in self._penalties(q)]
        return Table(("question", "system", "category", "marks", "penalty"), rows)

    def _penalties(self, question: Spans) -> Iterator[Row]:
        """Each category's part of a system's mean penalty, so that the parts sum to it."""
        ratings, index = self.ratings, self.questionnaire.questions.index(question)
        answers, code = distinct(ratings.written[:, index].tolist())
        # By category: each distinct answer's number of marks, and their penalty.
        parts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((2, len(answers))))
        for at, answer in enumerate(answers):
            for span in question.spans(answer) if answer else ():
                parts[span.category][:, at] += 1, question.penalty(span)
        unanswered = np.isnan(ratings.scores[:, index])
        for category in sorted(parts, key=natural):
            marks, penalty = parts[category][:, code]
            given = np.where(unanswered, np.nan, penalty)
            value = score_sources(ratings, self.scoring, given, mean="arithmetic").value
            mean = numbers(means(np.nansum(value, axis=0), np.isfinite(value).sum(axis=0)))
            counts = np.bincount(ratings.system, marks, len(ratings.systems))
            for system, count, own in zip(ratings.systems, counts.tolist(), mean, strict=True):
                keys = {"question": question.name, "system": system, "category": category}
                yield keys | {"marks": int(count), "penalty": own}

    @cached_property
    def edits(self) -> Table:
        rows = [
            row | {"output": output, "answer": answer, "ter": numbers(score)}
            for question in self.questionnaire.questions
            if isinstance(question, Edit)
            for row, answer, output, score in self._given(question)
        ]
        return Table((*self._columns, "output", "answer", "ter"), rows, NUMBERS)

    @cached_property
    def comments(self) -> Table:
        rows = [
            row | {"answer": answer}
            for question in self.questionnaire.questions
            if not question.level
            for row, answer, *_ in self._given(question)
        ]
        return Table((*self._columns, "answer"), rows, NUMBERS)
