"""The part of the results page on agreement: its figures, the disputed items and the annotators."""

import heapq
from collections import Counter
from statistics import mean

from evalsite.protocol.columns import LETTERS
from evalsite.protocol.question import Question
from evalsite.results.statistics.answers import STATISTICS, Answers
from evalsite.results.statistics.ratings import MISSING, Ratings
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.table import Row
from evalsite.results.views import marks
from evalsite.studies.annotation.deletions import mark_deletions

DISPUTED_ITEMS = 10
VERSIONS_OF_AN_ITEM = 4
LEAST_RELIABLE = 15
NO_CORRELATION = "They share too few scores with others, or those never varied."


def summary(report: Report) -> str:
    """For the question of the measure that decides, or else for the first."""
    every, measure = report.by_answer.answers, report.leaderboard.measure
    if measure and measure.of:
        measure = report.by_system.measure(measure.of[0])
    deciding = [a for a in every if measure and a.question.name == measure.question] or every
    return deciding[0].summary if deciding else ""


def context(report: Report) -> Row:
    measured = [_figures(answers, report) for answers in report.by_answer.answers]
    people = _people(report)
    return {
        "agreement": [each for each in measured if each["rows"]],
        "disputed": _disputed(report),
        "annotators": heapq.nsmallest(LEAST_RELIABLE, people, key=_least_reliable_first),
        "any_reliability": any(row["reliability"] is not None for row in people),
        "by_correlation": not report.by_answer.chosen,
    }


def _figures(answers: Answers, report: Report) -> Row:
    """Those that have a value, with the one to go by first. What one shares with an earlier one is
    said once."""
    rows, said = [], set[str]()
    for name in dict.fromkeys([*answers.leading, *answers.figures]):
        figure = answers.figures[name]
        if figure.value is None or (name == "interval_alpha" and answers.numeric):
            continue
        remarks = [r for r in (f"From {answers.basis(figure)}.", figure.note) if r not in said]
        said.update(remarks)
        on_penalties = answers.question.marks and name not in answers.leading
        label = STATISTICS[name] + (" on the penalties" if on_penalties else "")
        rows.append({"label": label, "text": figure.text(), "note": " ".join(remarks)})
    condition = report.by_answer.condition(answers.question)
    return {"question": answers.question, "condition": condition, "rows": rows}


def _people(report: Report) -> list[Row]:
    """With no question that has options, a person's reliability is their mean correlation."""
    people = [row for row in report.by_answer.annotators.rows if row["judgments"]]
    if report.by_answer.chosen:
        return people
    columns = [f"{answers.question.name}_correlation" for answers in report.by_answer.answers]
    known = ([row[column] for column in columns if row[column] is not None] for row in people)
    return [
        row | ({"reliability": mean(own), "note": ""} if own else {"note": NO_CORRELATION})
        for row, own in zip(people, known, strict=True)
    ]


def _least_reliable_first(row: Row) -> float:
    return 2 if row["reliability"] is None else row["reliability"]


def _disputed(report: Report) -> list[Row]:
    ratings = report.by_answer.ratings
    items = report.by_answer.most_disputed(DISPUTED_ITEMS)
    return [_item(report, ratings.take(ratings.item == item)) for item in items]


def _item(report: Report, rows: Ratings) -> Row:
    questionnaire, key, once = report.scoring.questionnaire, rows.item_key(0), rows.once()
    texts, sentence = report.texts.get(key, {}), report.sentence(key)
    outputs = [texts.get(column) or "" for column in questionnaire.output_columns]
    systems = [[name] if name else [] for name in key[1:-2]]
    if not questionnaire.ranked:  # Several systems may have written one text.
        both = (sorted(set(side.tolist()) - {MISSING}) for side in (rows.system, rows.rival))
        systems = [[rows.systems[code] for code in codes] for codes in both]
    answers, versions = [], []
    for index, question in enumerate(questionnaire.questions):
        given = once.take(once.written[:, index] != "")
        if question.level:
            answers.append((question.name.replace("_", " "), _tally(question, given, index)))
        for at in range(min(len(given), VERSIONS_OF_AN_ITEM)) if question.shows_output else ():
            runs = marks.runs(question, given.written[at, index], outputs[0])
            versions += [(given.annotators[given.annotator[at]], runs)] if runs else []
    struck = questionnaire.marks_deletions and outputs[0]
    return {
        "id": key[0],
        "sides": [s for s in zip(LETTERS.upper(), systems, outputs, strict=False) if s[1]],
        "sentence": mark_deletions(sentence, outputs[0]) if struck else [(sentence, False)],
        "answers": answers,
        "versions": versions,
    }


def _tally(question: Question, given: Ratings, index: int) -> list[tuple[str, int]]:
    """Each different answer in words, with how often it was given."""
    if question.level == "interval":
        scores = Counter(given.scores[:, index].tolist())
        return [(f"{score:.4g}", count) for score, count in sorted(scores.items())]
    written = given.written[:, index].tolist()
    if question.outputs > 2:  # By name, since people may have seen the outputs in other places.
        screens = (given.item_key(at)[1:-2] for at in range(len(given)))
        return Counter(map(_ranking, written, screens)).most_common()
    if question.several:
        return Counter(question.describe(answer) or "None" for answer in written).most_common()
    counts = sorted(Counter(given.answers[:, index].tolist()).items())
    return [(question.options[place].label, count) for place, count in counts if place != MISSING]


def _ranking(answer: str, systems: tuple[str, ...]) -> str:
    names = dict(zip(LETTERS, systems, strict=False))
    return " > ".join(", ".join(sorted(names[x] for x in g.split("="))) for g in answer.split(">"))
