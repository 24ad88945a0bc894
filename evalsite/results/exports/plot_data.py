"""What the two plots show. The page draws them as SVG, and `plots` for download."""

from dataclasses import dataclass
from itertools import accumulate, repeat

import numpy as np

from evalsite.protocol.question import Question
from evalsite.results.statistics.answer_tables import classes
from evalsite.results.statistics.figure import Figure
from evalsite.results.statistics.report import Report

ACCENT, INK, WHITE = "#0e7490", "#1f2937", "#ffffff"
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
    """One measure's dots, one a system, on an axis from `lowest` to `highest`."""

    label: str
    lowest: float
    highest: float
    dots: list[Figure]


def panels(report: Report) -> list[Panel]:
    found = []
    for measure in report.by_system.measures:
        dots = [report.by_system.figures[measure.name, system] for system in report.scores.systems]
        # A scale without an end gets a round one, just past the figures.
        furthest = max(
            (abs(x) for dot in dots for x in (dot.value, dot.low, dot.high) if x), default=1
        )
        unit = 10 ** np.floor(np.log10(furthest))
        end = min(unit * times for times in (1, 2, 4, 6, 8, 10) if unit * times >= furthest)
        ends = np.nan_to_num(report.by_system.bounds[measure.name], posinf=end, neginf=-end)
        found.append(Panel(measure.title, ends[0], ends[1], dots))
    return found


def bars(report: Report) -> list[tuple[Question, list[tuple[str, list[Bar]]]]]:
    """For each question and system, the answers' shares end to end."""
    rows = report.by_answer.distributions.rows
    found = {(row["question"], row["system"], row["answer"]): row for row in rows}

    def stack(question: Question, system: str) -> list[Bar]:
        own = [found[question.name, system, option.value] for option in classes(question)]
        labels, shares = [row["label"] for row in own], [row["share"] or 0 for row in own]
        starts, among = accumulate(shares, initial=0), repeat(sum(row["count"] for row in own))
        return list(map(Bar, labels, starts, shares, _colours(question), among))

    return [
        (question, [(system, stack(question, system)) for system in report.ratings.systems])
        for question in report.scoring.questionnaire.questions
        if question.level
    ]


def _colours(question: Question) -> list[str]:
    count = len(question.options)
    if not question.statistics:
        return [CHOICES[place % len(CHOICES)] for place in range(count)]
    ranks = np.argsort(np.argsort([option.score for option in classes(question)])) / (count - 1)
    stops = np.linspace(0, 1, len(SCALE))
    channels = np.array([np.interp(ranks, stops, channel) for channel in SCALE.T], np.uint8)
    return [f"#{colour.tobytes().hex()}" for colour in channels.T]
