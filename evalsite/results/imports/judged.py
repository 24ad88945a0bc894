"""Judges' answers scored as people's would be, and marked as a model's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isfinite

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.core.tables import column_key
from evalsite.protocol.columns import RESERVED
from evalsite.protocol.kinds.slider import Slider
from evalsite.protocol.measures import Measure
from evalsite.protocol.question import Question
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.imports.validation import checked_study
from evalsite.results.statistics.judges import Judge
from evalsite.results.statistics.ratings import COUNTS, item_columns
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.study import Study


def judged_study(name: str, judges: Sequence[Judge], scoring: Scoring) -> Study:
    """It has only the questions that they answered."""
    if len(judges) == 1 and judges[0].is_metric and judges[0].per_output:
        return _metric_study(name, judges[0], scoring)
    asked = [q for q in scoring.questionnaire.questions if any(j.answers(q) for j in judges)]
    asked = [question.changed(when={}) if question.when else question for question in asked]
    counts = [c for c in COUNTS if any(row.get(c) is not None for j in judges for row in j.rows)]
    questionnaire = scoring.questionnaire.changed(
        questions=[_as_answered(question, judges) for question in asked],
        measures=list(_measures(scoring.questionnaire, asked, judges)),
        **{"oracle_by": "", "examples": (), "practice": (), "checks": (), "raters": 1},
    )
    columns = (*item_columns(questionnaire), *counts)
    outputs = ["output"] if any(q.needs_output for q in questionnaire.questions) else []
    columns += tuple(outputs)
    lines: list[tables.Row] = []
    for judge in judges:
        for row in judge.rows:
            line = tables.Row({c: "" if row.get(c) is None else str(row[c]) for c in columns})
            line.number, line["annotator"] = len(lines) + 2, judge.name
            for question, now in zip(asked, questionnaire.questions, strict=True):
                score = judge.score(row, question)
                if now is question or score is None:
                    line[now.name] = row.get(now.name) or _nearest(question, score)
                else:
                    line[now.name] = repr(score)
            lines.append(line)
    marked = _as_models(scoring, questionnaire, judges)
    return checked_study(tables.Table(name, columns, lines), marked, outputs)


def _metric_study(name: str, metric: Judge, scoring: Scoring) -> Study:
    """A metric answers none of the questions, so its numbers stand under its own name."""
    question = next(q for q in scoring.questionnaire.questions if metric.finer(q))
    scores = metric.finer(question)
    title = metric.name
    if not column_key(title) or column_key(title) in map(column_key, RESERVED):
        title = "metric"
    low, high = min(scores), max(scores)
    slider = _slider(title, "", low, high)
    questionnaire = Questionnaire.read(
        {"name": "metric", "questions": [slider], "measures": slider.measures()[:1]}
    )
    columns = item_columns(questionnaire)
    lines = []
    for number, row in enumerate(metric.rows, 2):
        if (score := metric.score(row, question)) is not None:
            lines.append(tables.Row({column: str(row.get(column) or "") for column in columns}))
            lines[-1].number = number
            lines[-1].update({"annotator": metric.name, title: repr(score)})
    marked = _as_models(scoring, questionnaire, [metric])
    return checked_study(tables.Table(name, columns, lines), marked, ())


def _as_models(scoring: Scoring, questionnaire: Questionnaire, judges: Sequence[Judge]) -> Scoring:
    plan = replace(scoring.plan, oracle=(), drop_outlier=False, measure="")
    return replace(
        scoring,
        frozen_plan=None,
        default_plan=None,
        closed_at=None,
        questionnaire=questionnaire,
        plan=plan,
        interim=False,
        simulated=False,
        document="",
        judges={judge.name: judge.partial_to(scoring.system_settings) for judge in judges},
    )


def _as_answered(question: Question, judges: Sequence[Judge]) -> Question:
    """A slider, where some gave finer numbers than the question has answers."""
    on_scale = all(judge.on_scale(question) for judge in judges)
    if question.outputs > 1 and not on_scale:
        error = InputError(
            f"The numbers under {question.name} are not side A's share of the win, from 0 to 1."
        )
        error.add_note(
            'Give a --mapping whose question has kind = "preference" and a range: the number that '
            "means A wins, and the one that means B wins, as in range = [1, 2]."
        )
        raise error
    if question.outputs > 1 or not any(judge.finer(question) for judge in judges):
        return question
    scores = [s for j in judges for row in j.rows if (s := j.score(row, question)) is not None]
    bounded = on_scale and isfinite(question.bounds[1])
    low, high = question.bounds if bounded else (min(scores), max(scores))
    return _slider(question.name, question.text, low, high)


def _slider(name: str, text: str, low: float, high: float) -> Slider:
    return Slider.read(
        {"name": name, "text": text, "range": (low, high if low < high else low + 1)}
    )


def _nearest(question: Question, score: float | None) -> str:
    if score is None:
        return ""
    return min(question.buttons, key=lambda b: abs((question.score(b.value) or 0) - score)).value


def _measures(
    questionnaire: Questionnaire, asked: Sequence[Question], judges: Sequence[Judge]
) -> Iterator[Measure]:
    """Those that can be had. Otherwise a question has the plain mean of its numbers."""
    fitting = {q.name for q in asked if all(judge.on_scale(q) for judge in judges)}
    kept, measured = set[str](), set[str | None]()
    for measure in questionnaire.all_measures:
        rows = (row for judge in judges for row in judge.rows)
        weighted = not measure.weight or all(row.get(measure.weight) is not None for row in rows)
        if set(measure.of) <= kept if measure.of else measure.question in fitting and weighted:
            kept.add(measure.name)
            measured.add(measure.question)
            yield measure
    for question in asked:
        if question.name not in measured:
            yield from question.measures()[:1]
