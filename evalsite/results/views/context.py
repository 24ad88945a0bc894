"""What the results page shows of a report."""

import heapq
from collections import Counter
from statistics import mean
from typing import Any

from evalsite.protocol.question import Question
from evalsite.results.exports import checklist, paper_table, plot_data
from evalsite.results.exports.methods import methods_paragraph
from evalsite.results.statistics.answer_tables import STATISTICS, Answers
from evalsite.results.statistics.ratings import MISSING, Ratings
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.table import Row
from evalsite.results.study import Study
from evalsite.results.views import judge_section, sections
from evalsite.studies.annotation.deletions import mark_deletions

DISPUTED_ITEMS = 10
LEAST_RELIABLE = 15
NO_CORRELATION = "They share too few scores with others, or those never varied."
DOWNLOADS = {
    "systems": "Scores, counts and intervals",
    "comparisons": "Paired tests between systems",
    "items": "Each item with its texts, scores and likeliest answer",
    "distributions": "How often each answer was given",
    "agreement": "Kappa, alpha and raw agreement",
    "pairs": "Kappa for each pair of annotators",
    "annotators": "Each annotator's reliability",
    "wins": "Each system's wins, ties and losses against each other",
    "sides": "How often each side was preferred",
    "spans": "Every marked passage, with its words",
    "comments": "Every answer in free text",
    "judges": "How far each model's ratings go with people's",
    "judge_answers": "Every answer of the models",
    "judgments": "The counted and the excluded judgments, with their texts",
    "answers": "All that was stored, with its status: also surplus, checks and reports",
}


def page_context(study: Study, report: Report) -> dict[str, Any]:
    context = {"study": study, "report": report, "scoring": report.scoring}
    if not len(report.ratings):
        return context
    headings, rows = paper_table.main_table(report)
    people, panels = _people(report), list(map(_panel, plot_data.panels(report)))
    offered = [*report.tables, "judgments", *(["answers"] if study.answers else [])]
    offered += ["judge_answers"] if report.judges else []
    labels = {measure.name: measure.title for measure in report.by_system.measures}
    return context | {
        "judgments": report.basis.counts["judgments"],
        "headings": headings,
        "rows": rows,
        "caption": paper_table.caption(report),
        "panels": panels,
        "dots": [(row[0].text, [(p, p["dots"][n]) for p in panels]) for n, row in enumerate(rows)],
        "bars": plot_data.bars(report),
        "comparisons": [(labels[each.measure], each) for each in report.by_system.tests],
        "agreement": list(map(_agreement, report.by_answer.answers)),
        "disputed": _disputed(report),
        "people": len(people),
        "annotators": heapq.nsmallest(LEAST_RELIABLE, people, key=_least_reliable_first),
        "methods": methods_paragraph(study, report),
        "checklist": checklist.items(study),
        "downloads": [each for each in DOWNLOADS.items() if each[0] in offered],
        "by_correlation": not report.by_answer.chosen,
        "compared": judge_section.context(report) if report.judges else None,
        **sections.context(report),
    }


def _panel(measure: plot_data.Panel) -> Row:
    """With every figure as a percentage of the scale."""
    reach = (measure.highest - measure.lowest) or 1

    def place(value: float | None) -> str:
        return "" if value is None else f"{(value - measure.lowest) / reach:.2%}"

    ticks = [measure.lowest + reach * quarter / 4 for quarter in range(5)]
    return {
        "label": measure.label,
        "ticks": [(place(tick), f"{round(tick, 2):g}") for tick in ticks],
        "dots": [(place(dot.value), place(dot.low), place(dot.high)) for dot in measure.dots],
    }


def _agreement(answers: Answers) -> Row:
    """The statistic to go by comes first. What a figure shares with an earlier one is said once."""
    rows, said = [], set()
    for name in dict.fromkeys([*answers.leading, *STATISTICS]):
        figure = answers.figures[name]
        basis = answers.basis(figure) if figure.counts else ""
        note = "" if figure.note in said and figure.counts else figure.note
        rows.append(
            {"label": STATISTICS[name], "text": figure.text(), "basis": basis, "note": note}
        )
        said.add(figure.note)
    return {"question": answers.question, "rows": rows}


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
    questionnaire, ratings, shown = report.scoring.questionnaire, report.by_answer.ratings, []
    for item in report.by_answer.most_disputed(DISPUTED_ITEMS):
        its = ratings.take(ratings.item == item)
        texts = report.texts.get(its.item_key(0), {})
        outputs = [texts.get(column) or "" for column in questionnaire.output_columns]
        sentence = report.sentence(its.item_key(0))
        marks = questionnaire.marks_deletions and outputs[0]
        sides = [
            (side, sorted({ratings.systems[code] for code in codes.tolist()}), output)
            for side, codes, output in zip("AB", (its.system, its.rival), outputs, strict=False)
        ]
        answers = [
            (question.name.replace("_", " "), _tally(question, its.once(), index))
            for index, question in enumerate(questionnaire.questions)
            if question.level
        ]
        shown.append(
            {"id": ratings.sources[its.source[0]], "sides": sides, "answers": answers}
            | {"sentence": mark_deletions(sentence, outputs[0]) if marks else [(sentence, False)]}
        )
    return shown


def _tally(question: Question, once: Ratings, index: int) -> list[tuple[str, int]]:
    given = once.take(once.answers[:, index] != MISSING)
    if question.level == "interval":
        return [(f"{s:g}", n) for s, n in sorted(Counter(given.scores[:, index].tolist()).items())]
    counts = sorted(Counter(given.answers[:, index].tolist()).items())
    return [(question.options[place].label, count) for place, count in counts]
