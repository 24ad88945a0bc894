"""The parts of the results page that only some kinds of question have. One with nothing in it is
left out."""

import heapq
from collections import Counter, defaultdict
from typing import Any

from evalsite.results.statistics.ratings import item_columns, item_key
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.table import Row
from evalsite.results.views import marks

LARGEST_MATRIX = 20
MARKED_OUTPUTS = 10
MARKED_PASSAGES = 20
EDITS = 20
COMMENTS = 30


def context(report: Report) -> dict[str, Any]:
    parts = {
        "spans": _marked,
        "penalties": _penalties,
        "edits": _edits,
        "comments": _comments,
    }
    return {name: make(report) for name, make in parts.items() if name in report.tables}


def matrices(report: Report) -> list[Row]:
    """For each preference or ranking, the wins of each system against each, and the sides' bias."""
    order = report.leaderboard.order
    systems = order if len(order) <= LARGEST_MATRIX else []
    wins = report.by_pair.wins.rows if systems else ()
    cells = {(row["question"], row["system"], row["opponent"]): row for row in wins}
    found = []
    for sides in report.by_pair.sides.rows:
        question = report.scoring.questionnaire.question(sides["question"])
        rows = [(a, [cells.get((question.name, a, b)) for b in systems]) for a in systems]
        graded = report.by_pair.preferences.meetings[question.name].graded
        matrix = {"question": question, "systems": systems, "rows": rows, "graded": graded}
        found += [matrix | {"sides": sides}] if sides["a"] + sides["tie"] + sides["b"] else []
    return found


def _marked(report: Report) -> Row | None:
    """The passages that were marked most often, and the outputs that have the most marks."""
    rows, columns = list(report.written.spans.rows), item_columns(report.scoring.questionnaire)
    items: dict[tuple[str, ...], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:  # Systems that wrote one text share its marks, which count once.
        system = row.get("system", "")
        items[row["id"], row["premise"], row["item"] or system][system].append(row)
    once = [(list(systems), next(iter(systems.values()))) for systems in items.values()]
    passages = Counter(row["text"].strip() for _, spans in once for row in spans if row["text"])
    outputs = [
        {"id": spans[0]["id"], "systems": systems, "runs": _runs(output, spans)}
        | {"missing": sum(span["start"] is None for span in spans)}
        | {"categories": Counter(filter(None, (s["category"] for s in spans))).most_common()}
        for systems, spans in heapq.nlargest(MARKED_OUTPUTS, once, key=lambda each: len(each[1]))
        if (output := report.texts[item_key(spans[0], columns)].get("output"))
    ]
    count = sum(len(spans) for _, spans in once)
    found = {"count": count, "passages": passages.most_common(MARKED_PASSAGES), "outputs": outputs}
    return found if count else None


def _runs(output: str, spans: list[Row]) -> list[marks.Run]:
    people = defaultdict(list)
    for span in spans:
        people[span["annotator"]].append((span["start"], span["end"]))
    return marks.marked_by(people.values(), output)


def _penalties(report: Report) -> Row | None:
    """A row for each category, the costliest first, and a column for each system."""
    systems = [system for system in report.leaderboard.order if system in report.ratings.systems]
    cells: dict[tuple[str, str], dict[str, Row]] = defaultdict(dict)
    for row in report.written.penalties.rows:
        cells[row["question"], row["category"]][row["system"]] = row
    several = len({question for question, _ in cells}) > 1
    rows = [
        (f"{question}: " if several else "", category, [own[system] for system in systems])
        for (question, category), own in cells.items()
    ]
    rows.sort(key=lambda row: (row[0], -sum(cell["penalty"] or 0 for cell in row[2])))
    return {"systems": systems, "rows": rows} if rows else None


def _edits(report: Report) -> Row | None:
    """The corrections that changed the most. Systems that wrote one text share its corrections."""
    changed: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    for row in report.written.edits.rows:
        if row["answer"] != row["output"]:
            item = row["id"], row["premise"], row["item"] or row["system"]
            changed[*item, row["annotator"], row["question"]].append(row)
    question = report.scoring.questionnaire.question
    shown = [
        first
        | {"systems": [row["system"] for row in (first, *others)]}
        | {"runs": marks.runs(question(first["question"]), first["answer"], first["output"])}
        for first, *others in heapq.nlargest(EDITS, changed.values(), key=lambda r: r[0]["ter"])
    ]
    return {"count": len(changed), "rows": shown} if shown else None


def _comments(report: Report) -> Row | None:
    rows, sides = list(report.written.comments.rows), report.scoring.questionnaire.system_columns
    shown = [row | {"systems": [row[s] for s in sides if row[s]]} for row in rows[:COMMENTS]]
    return {"count": len(rows), "rows": shown} if rows else None
