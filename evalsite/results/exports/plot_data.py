"""What the two plots show. The page draws them as SVG, and `plots` for download."""

from dataclasses import dataclass
from itertools import accumulate, repeat

import numpy as np

from evalsite.core.errors import InputError
from evalsite.protocol.question import Question
from evalsite.results.exports.paper_table import category_boards
from evalsite.results.statistics.answer_classes import classes
from evalsite.results.statistics.axis import Axis
from evalsite.results.statistics.figure import Figure
from evalsite.results.statistics.leaderboard import Leaderboard
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.table import Row

ACCENT, INK, GREY, WHITE = "#0e7490", "#1f2937", "#dedede", "#ffffff"
WHOLE_SCREEN = (
    "This question is about the whole screen, on which the systems change places, so its answers "
    "belong to no system."
)
# From brown for the worst to teal for the best, which colour-blind readers can tell apart.
SCALE = np.array([(150, 90, 24), (228, 196, 136), (222, 222, 222), (140, 205, 195), (15, 118, 110)])
CHOICES = (ACCENT, "#f0b35b", "#6d4c9f", "#9bcf8f", "#b4432f", "#a9c9ee", "#57534e", "#eeb0cf")
SMALLEST_LABELLED_SHARE = 0.08


@dataclass(frozen=True)
class Bar:
    answer: str
    start: float
    share: float
    colour: str
    among: int  # The answers in its whole stack.

    @property
    def middle(self) -> float:
        return self.start + self.share / 2

    @property
    def text(self) -> str:
        return f"{self.share:.0%}" if self.share >= SMALLEST_LABELLED_SHARE else ""

    @property
    def ink(self) -> str:
        return WHITE if sum(bytes.fromhex(self.colour[1:])) < 3 * 128 else INK


@dataclass(frozen=True)
class Panel:
    """One measure's dots, one a system."""

    label: str
    axis: Axis
    dots: list[Figure]


@dataclass(frozen=True)
class Chart:
    """The answers to one question. Each of its `stacks` has a name and the bars end to end."""

    title: str
    note: str
    stacks: list[tuple[str, list[Bar]]]


def panels(report: Report, measure: str = "", by: str = "") -> tuple[list[str], list[Panel]]:
    """The systems from best to worst, and a panel for each measure, for the one that is named, or
    for each category. Categories share one axis."""
    tables = report.by_system
    board = tables.ranked_by(tables.measure(measure)) if measure else report.leaderboard
    if by:
        if board.measure != report.leaderboard.measure:
            raise InputError("A plot by category shows the measure that ranks the systems.")
        boards = category_boards(report, by)
        axis = Axis.around((f for _, b in boards for f in b.figures.values()), board.bounds)
        shown = [(f"{label}: {_title(each)}", axis, each) for label, each in boards]
    else:
        chosen = [board] if measure else map(tables.ranked_by, tables.measures)
        shown = [(_title(each), each.axis, each) for each in chosen]
    return board.order, [
        Panel(label, axis, [each.figures[system] for system in board.order])
        for label, axis, each in shown
    ]


def _title(board: Leaderboard) -> str:
    title = board.measure.title if board.measure else ""
    return f"{title} (lower is better)" if board.lower_is_better else title


def charts(report: Report) -> list[Chart]:
    """One for each question that has answers, or for each box of one with several ticks."""
    tables, found = report.by_answer, []
    rows = {(r["question"], r["system"], r["answer"]): r for r in tables.distributions.rows}
    for question in (answers.question for answers in tables.answers):
        options, title = classes(question), question.text or question.name
        names = {s: s for s in report.leaderboard.order if s in report.ratings.systems}
        note = tables.condition(question)
        if not tables.by_system(question):
            names, note = {"": "All screens"}, f"{WHOLE_SCREEN} {note}".strip()
        own = {
            name: [rows[question.name, s, o.value] for o in options] for s, name in names.items()
        }
        if not any(cells[0]["answers"] for cells in own.values()):
            continue
        if question.several:
            found += [
                Chart(f"{title} {option.label}", note, [(n, _box(c[at])) for n, c in own.items()])
                for at, option in enumerate(options)
            ]
        else:
            colours = _colours(question)
            found.append(Chart(title, note, [(n, _stack(c, colours)) for n, c in own.items()]))
    return found


def _stack(cells: list[Row], colours: list[str]) -> list[Bar]:
    labels, shares = [row["label"] for row in cells], [row["share"] or 0 for row in cells]
    starts = accumulate(shares, initial=0)
    return list(map(Bar, labels, starts, shares, colours, repeat(cells[0]["answers"])))


def _box(row: Row) -> list[Bar]:
    rest = row | {"label": "Not ticked", "share": row["answers"] and 1 - row["share"]}
    return _stack([row | {"label": "Ticked"}, rest], [ACCENT, GREY])


def _colours(question: Question) -> list[str]:
    options = classes(question)
    if not question.statistics:
        return [CHOICES[place % len(CHOICES)] for place in range(len(options))]
    ranks = np.argsort(np.argsort([option.score for option in options])) / (len(options) - 1)
    stops = np.linspace(0, 1, len(SCALE))
    channels = np.array([np.interp(ranks, stops, channel) for channel in SCALE.T], np.uint8)
    return [f"#{colour.tobytes().hex()}" for colour in channels.T]
