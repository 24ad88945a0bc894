"""The part of the results page that sets judges beside people."""

from itertools import groupby

import numpy as np

from evalsite.results.statistics.figure import Figure
from evalsite.results.statistics.judge_tables import STATISTICS, Comparison
from evalsite.results.statistics.judges import is_scored, score_bounds
from evalsite.results.statistics.matching import Answered, systems_of
from evalsite.results.statistics.ratings import Floats
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.table import Row

IN_TABLE = list(STATISTICS)[:7]
FURTHEST_ITEMS = 5
# Points that lie closer than one part in so many are drawn as one, by its area.
GRID = 24


def context(report: Report) -> Row:
    questions = groupby(report.by_judge.comparisons, lambda each: each.question)
    return {
        "headings": [STATISTICS[name] for name in IN_TABLE],
        "questions": [(q, [_judge(each, report) for each in some]) for q, some in questions],
    }


def _judge(each: Comparison, report: Report) -> Row:
    return {
        "judge": each.judge,
        "partial": report.by_judge.partial[each.judge.name],
        "verdict": each.verdict,
        "noun": "metric" if each.judge.is_metric else "model",
        "differences": each.question.outputs > 1 and each.judge.per_output,
        "cells": [_cell(each.figures[name]) for name in IN_TABLE],
        "figures": [(label, each.figures[name]) for name, label in STATISTICS.items()],
        "bias": list(each.bias.items()),
        "plot": _plot(each) if is_scored(each.question) and len(each.outputs) else None,
        "furthest": [_item(each, output, report) for output in each.furthest(FURTHEST_ITEMS)],
    }


def _cell(figure: Figure) -> Row:
    interval = "" if figure.low is None else f"[{figure.low:.2f}, {figure.high:.2f}]"
    return {"text": figure.text(2), "interval": interval, "note": figure.note}


def _plot(each: Comparison) -> Row:
    """Places are percentages from the top left. On the question's scale, both axes are alike."""
    x, y = each.matched.people.mean, each.matched.judge.mean
    low, high = score_bounds(each.question)
    if not np.isfinite(high):
        high = max(x.max(), y.max()) if each.on_scale else x.max()
    across, up = (low, high), (low, high) if each.on_scale else (y.min(), y.max())

    def cells(values: Floats, ends: tuple[float, float]) -> Floats:
        return np.round((values - ends[0]) / ((ends[1] - ends[0]) or 1) * GRID) * 100 / GRID

    places, counts = np.unique([cells(x, across), 100 - cells(y, up)], axis=1, return_counts=True)
    radii = np.maximum(1.5, np.sqrt(counts / max(counts.max(), 8)) * 11)
    return {
        "dots": [[f"{n:.1f}" for n in dot] for dot in zip(*places, radii, strict=True)],
        "across": [f"{end:.3g}" for end in across],
        "up": [f"{end:.3g}" for end in up],
        "diagonal": each.on_scale,
    }


def _item(each: Comparison, output: int, report: Report) -> Row:
    question, key = each.question, each.outputs.item_key(output)
    if key not in report.texts:  # People saw the two outputs the other way round.
        key = (key[0], *key[1:-2][::-1], *key[-2:])
    texts = report.texts[key]
    columns = dict(zip(key[1:-2], report.scoring.questionnaire.output_columns, strict=True))
    systems = systems_of(each.outputs, output)

    def said(answers: Answered) -> str:
        score, fine = f"{answers.mean[output]:.3g}", answers is each.matched.judge and finer
        if not answers.shares[output].any() or (fine and not each.on_scale):
            return score
        times = np.round(answers.shares[output] * answers.count[output]).astype(int).tolist()
        given = zip(question.buttons, times, strict=True)
        labels = ", ".join(f"{b.label} × {n}" if n > 1 else b.label for b, n in given if n)
        return f"{labels} (score {score})" if fine else labels

    finer = bool(each.judge.finer(question))
    return {
        "id": key[0],
        "sentence": report.sentence(key),
        "sides": [(side, s, texts.get(columns[s])) for side, s in zip("AB", systems, strict=False)],
        "people": said(each.matched.people),
        "judge": said(each.matched.judge),
    }
