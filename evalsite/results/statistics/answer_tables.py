"""The tables that look at answers: `distributions`, `agreement`, `pairs`, `annotators`, `items`."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from evalsite.protocol.kinds.ranking import Ranking
from evalsite.protocol.question import Question

from . import kappa
from .answer_classes import classes
from .answers import Answers, SpanAnswers, answers_to, means
from .estimates import ticks
from .rankings import Places
from .ratings import MISSING, Floats, Ints, Ratings
from .scoring import Scoring
from .sources import SourceScores
from .table import ESTIMATED, Row, Table, numbers

MAX_LISTED_PAIRS = 500_000
NO_RELIABILITY = "Nobody else rated their items, or everyone gave the same answer."
NO_OPTIONS = "Only a question with options has a reliability."


class AnswerTables:
    """Of `ratings`; `everything` also has the judgments that they leave out."""

    def __init__(self, ratings: Ratings, everything: Ratings, scoring: Scoring) -> None:
        self.questionnaire = scoring.questionnaire
        self.ratings, self.everything = ratings.aligned(self.questionnaire), everything
        self.once = self.ratings.once()
        self.answers = [
            answers_to(question, self.ratings, self.once, index)
            for index, question in enumerate(self.questionnaire.questions)
            if question.level
        ]
        self.chosen = [answers for answers in self.answers if not answers.numeric]

    def by_system(self, question: Question) -> bool:
        """A choice under several outputs is about their whole screen, and so about no system."""
        return question.outputs == self.questionnaire.outputs

    def condition(self, question: Question) -> str:
        """What the figures of a question rest on, if it was not always asked."""
        when = self.questionnaire.condition(question)
        return f"It was asked only where {when}." if when else ""

    @cached_property
    def distributions(self) -> Table:
        rows = []
        for question in (answers.question for answers in self.answers):
            systems = self.ratings.systems if self.by_system(question) else [""]
            counts, totals = self._tally(question, len(systems))
            for system, tally, total in zip(systems, counts.tolist(), totals.tolist(), strict=True):
                rows += [
                    {"question": question.name, "system": system, "answer": option.value}
                    | {"label": option.label, "count": count, "answers": total}
                    | {"share": numbers(count / total) if total else None}
                    for option, count in zip(classes(question), tally, strict=True)
                ]
        return Table(("question", "system", "answer", "label", "count", "share", "answers"), rows)

    def _tally(self, question: Question, systems: int) -> tuple[Ints, Ints]:
        """Systems by classes, and each system's number of answers."""
        index = self.questionnaire.questions.index(question)
        ratings = self.ratings if self.by_system(question) else self.once
        system = ratings.system if self.by_system(question) else np.zeros(len(ratings), np.intp)
        counts = np.zeros((systems, len(classes(question))), np.intp)
        if question.several:
            ticked = ticks(question, ratings.written[:, index])
            given = ~np.isnan(ticked[:, 0])
            np.add.at(counts, system[given], ticked[given].astype(np.intp))
            return counts, np.bincount(system[given], None, systems)
        place = ratings.answers[:, index]
        if isinstance(question, Ranking):
            places = Places.of(ratings, index, question)
            system, place = places.system, places.place
        elif question.outputs == 2:
            other = ratings.mirrored(np.ones(len(ratings), bool), self.questionnaire)
            system, place = np.r_[system, other.system], np.r_[place, other.answers[:, index]]
        np.add.at(counts, (system[place != MISSING], place[place != MISSING]), 1)
        return counts, counts.sum(axis=1)

    @cached_property
    def agreement(self) -> Table:
        rows = (
            {"question": answers.question.name, "statistic": name, "share": answers.share(figure)}
            | figure.but(*filter(None, [self.condition(answers.question)])).cells("value")
            for answers in self.answers
            for name, figure in answers.figures.items()
        )
        basis = ("pairs", "annotators", "items", "judgments", "share")
        return Table.of(("question", "statistic", "value", "note", *basis), rows)

    @cached_property
    def pairs(self) -> Table:
        columns = ("question", "first", "second", "items", "cohen_kappa", "weighted_kappa")
        rows = [row for each in self.chosen if each.kappas.pairs for row in self._pairs(each)]
        return Table((*columns, "raw_agreement", "note"), rows)

    def _pairs(self, answers: Answers) -> Iterator[Row]:
        if (count := answers.kappas.pairs) > MAX_LISTED_PAIRS:
            note = (
                f"Its {count:,} pairs are past the limit of {MAX_LISTED_PAIRS:,} that are listed."
            )
            yield {"question": answers.question.name, "note": note}
            return
        for pairs in kappa.annotator_pairs(answers.votes):
            yield from _by_row(
                question=[answers.question.name] * len(pairs.first),
                first=[self.ratings.annotators[code] for code in pairs.first],
                second=[self.ratings.annotators[code] for code in pairs.second],
                items=pairs.overlap.astype(int).tolist(),
                cohen_kappa=numbers(pairs.kappa),
                weighted_kappa=numbers(np.where(answers.ordered, pairs.weighted, np.nan)),
                raw_agreement=numbers(pairs.raw),
                note=np.where(np.isnan(pairs.kappa), kappa.CONSTANT_PAIR, "").tolist(),
            )

    @cached_property
    def annotators(self) -> Table:
        count = len(self.ratings.annotators)
        left_out = self.everything.take(self.everything.excluded).once()
        done = np.bincount(self.once.annotator, minlength=count)
        overall = _mean_of_known([answers.consensus.reliability for answers in self.chosen], count)
        columns = {
            "annotator": list(self.ratings.annotators),
            "judgments": done.tolist(),
            "excluded": np.bincount(left_out.annotator, None, count).tolist(),
            "reliability": numbers(overall, ESTIMATED),
        }
        for answers in self.answers:
            columns |= _named(answers, answers.annotator_columns())
        why = NO_RELIABILITY if self.chosen else NO_OPTIONS
        notes = np.select([done == 0, np.isnan(overall)], ["Excluded.", why], "")
        columns["note"] = notes.tolist()
        return Table(list(columns), list(_by_row(**columns)))

    @cached_property
    def _disagreement(self) -> Floats:
        return _mean_of_known([a.disagreement() for a in self.answers], len(self.ratings.items))

    def most_disputed(self, count: int) -> list[int]:
        """The codes of the items whose answers lie furthest apart, or whose marks do."""
        apart = [self._disagreement]
        apart += [1 - a.characters.by_item() for a in self.answers if isinstance(a, SpanAnswers)]
        distance = np.nansum(apart, axis=0).round(ESTIMATED)
        order = np.argsort(-distance, kind="stable")[:count]
        return order[distance[order] > 0].tolist()

    def items(self, by_source: Mapping[str, SourceScores]) -> Table:
        """A row for each item and each system that wrote it, with that output's own scores. A
        ranking has one row for its whole screen."""
        ratings, count = self.ratings, len(self.ratings.systems) + 1
        pair = (ratings.item * count + ratings.system) * count + ratings.rival + 1
        key = pair if ratings.lineup is None else ratings.item
        firsts = ratings.take(np.sort(np.unique(key, return_index=True)[1]))
        sides = (firsts.system, firsts.rival) if firsts.lineup is None else firsts.lineup.T
        item, names = firsts.item, [*firsts.systems, ""]
        columns = {
            "id": [firsts.sources[code] for code in firsts.source.tolist()],
            **{
                column: [names[code] for code in codes.tolist()]
                for column, codes in zip(self.questionnaire.system_columns, sides, strict=False)
            },
            "premise": [premise or None for premise in firsts.premise.tolist()],
            "item": [firsts.items[code] for code in item.tolist()],
            "judgments": np.bincount(self.once.item)[item].tolist(),
        }
        for name, scores in by_source.items():
            columns[name] = numbers(scores.value[firsts.source, firsts.system])
        for answers in self.answers:
            columns |= _named(answers, answers.item_columns(item))
        columns["disagreement"] = numbers(self._disagreement[item])
        return Table(list(columns), list(_by_row(**columns)))


def _named(answers: Answers, columns: dict[str, list]) -> dict[str, list]:
    return {f"{answers.question.name}_{ending}": cells for ending, cells in columns.items()}


def _by_row(**columns: list) -> Iterator[Row]:
    return (dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True))


def _mean_of_known(arrays: list[Floats], length: int) -> Floats:
    stacked = np.reshape(arrays, (len(arrays), length))
    return means(np.nansum(stacked, axis=0), (~np.isnan(stacked)).sum(axis=0))
