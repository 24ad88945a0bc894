"""The parts of the results page that only some kinds of question have."""

import heapq
from collections import Counter, defaultdict
from itertools import groupby
from typing import Any

import numpy as np

from evalsite.results.statistics.ratings import item_columns, item_key
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.table import Row

LARGEST_MATRIX = 20
MARKED_OUTPUTS = 10
MARKED_PASSAGES = 20
COMMENTS = 30


def context(report: Report) -> dict[str, Any]:
    parts = {"wins": _matrices, "spans": _marked, "comments": _comments}
    return {name: make(report) for name, make in parts.items() if name in report.tables}


def _matrices(report: Report) -> list[Row]:
    """For each preference, its systems from the most wins to the fewest, and its bias."""
    cells = {(r["question"], r["system"], r["opponent"]): r for r in report.by_pair.wins.rows}
    found = []
    for sides in report.by_pair.sides.rows:
        question = report.scoring.questionnaire.question(sides["question"])
        first = next(m.name for m in report.by_system.measures if m.question == question.name)
        ranked = sorted(report.by_system.systems.rows, key=lambda row: -(row[first] or 0))
        systems = [row["system"] for row in ranked] if len(ranked) <= LARGEST_MATRIX else []
        rows = [(a, [cells.get((question.name, a, b)) for b in systems]) for a in systems]
        found.append({"question": question, "systems": systems, "rows": rows, "sides": sides})
    return found


def _marked(report: Report) -> Row:
    """The passages that were marked most often, and the outputs that have the most marks."""
    rows, columns = list(report.written.spans.rows), item_columns(report.scoring.questionnaire)
    items: dict[tuple[str, ...], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:  # Systems that wrote one text share its marks, which count once.
        items[row["id"], row["premise"], row["item"] or row["system"]][row["system"]].append(row)
    once = [(list(systems), next(iter(systems.values()))) for systems in items.values()]
    passages = Counter(row["text"].strip() for _, spans in once for row in spans if row["text"])
    outputs = [
        {"id": spans[0]["id"], "systems": systems, "runs": _runs(output, spans)}
        | {"missing": sum(span["start"] is None for span in spans)}
        for systems, spans in heapq.nlargest(MARKED_OUTPUTS, once, key=lambda each: len(each[1]))
        if (output := report.texts[item_key(spans[0], columns)].get("output"))
    ]
    count = sum(len(spans) for _, spans in once)
    return {"count": count, "passages": passages.most_common(MARKED_PASSAGES), "outputs": outputs}


def _runs(output: str, spans: list[Row]) -> list[tuple[str, int]]:
    """The output in runs of text, each with the number of people who marked it."""
    people: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(output), bool))
    for span in spans:
        people[span["annotator"]][span["start"] or 0 : span["end"] or 0] = True
    counts = zip(output, np.sum(list(people.values()), axis=0).tolist(), strict=True)
    return [("".join(c for c, _ in run), n) for n, run in groupby(counts, lambda pair: pair[1])]


def _comments(report: Report) -> Row:
    rows, sides = list(report.written.comments.rows), report.scoring.questionnaire.system_columns
    shown = [row | {"systems": [row[side] for side in sides]} for row in rows[:COMMENTS]]
    return {"count": len(rows), "rows": shown}
