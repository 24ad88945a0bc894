"""The report's plots, as SVG or PDF. Importing this imports matplotlib, which takes a while."""

import io
import textwrap
import warnings
from threading import Lock
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import Normal
from matplotlib.text import Text

from evalsite.results.exports import plot_data
from evalsite.results.exports.paper_table import about_scores, caveat_sentences
from evalsite.results.exports.plot_data import ACCENT, INK
from evalsite.results.exports.plot_labels import Lettering
from evalsite.results.statistics.answer_tables import classes
from evalsite.results.statistics.report import Report

LINE, MUTED = "#e5e7eb", "#4b5563"
# In inches: a paper's text is this wide, so the plot's letters keep their size there.
WIDTH, LINE_HEIGHT = 6.3, 0.15
# In letters: a line of a system's name, and what is left for the panels beside it.
NAME, ROOM = 26, 66
UNDERNEATH: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (0, 0)}
STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # A name with $ in it is text.
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.fonttype": "none",
    "svg.hashsalt": "evalsite",
    "font.size": 8,
    "text.color": INK,
    "axes.titlesize": 8,
    "axes.edgecolor": LINE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "legend.fontsize": 7,
    "legend.columnspacing": 1,
    "legend.frameon": False,
    "legend.handlelength": 1,
    "legend.borderaxespad": 0,
    "xtick.color": "#6b7280",
    "ytick.left": False,
}
UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
DOTS_AN_INCH = 300
_drawing = Lock()  # The style is global while it applies.


def plot(name: str, report: Report, suffix: str) -> bytes:
    """Of the table `systems` or `distributions`."""
    with _drawing, matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # A browser has fonts of its own.
        lettering = Lettering(embedded=suffix != "svg")
        figure = (_scores if name == "systems" else _distributions)(report, lettering)
        _set_fonts(figure, lettering)
        figure.savefig(
            file := io.BytesIO(),
            format=suffix,
            metadata=UNDATED[suffix],
            dpi=DOTS_AN_INCH,
            bbox_inches="tight",
        )
    return file.getvalue()


def _set_fonts(figure: Figure, lettering: Lettering) -> None:
    for text in figure.findobj(Text):
        text.set_fontfamily([*lettering.fonts, "sans-serif"])
        if lettering.outlines(text.get_text()):
            text.set_path_effects([Normal()])


def _panels(
    titles: list[str], names: list[str], footer: str, *, across: int, below: int
) -> tuple[Figure, list[Axes]]:
    """As tall as its texts need, with room `below` each panel for so many lines."""
    across = max(1, min(len(titles), across))
    down = max(1, -(-len(titles) // across))
    # A row is as tall as its name, so one long name does not stretch them all.
    heights = np.array([_lines([name]) + 0.7 for name in names] or [1])
    lines = down * (heights.sum() + _lines(titles) + below + 1.5) + _lines([footer]) + 1
    figure = Figure(figsize=(WIDTH, min(LINE_HEIGHT * lines, 190)), layout="constrained")
    figure.get_layout_engine().set(wspace=0.06)  # type: ignore[union-attr,call-arg]
    figure.supxlabel(footer, x=0.005, ha="left", color=MUTED, size=7)
    panels = list(figure.subplots(down, across, sharey=True, squeeze=False).flat)
    for panel, title in zip(panels, titles, strict=False):
        panel.set_title(title, loc="left", y=1)
    for unused in panels[len(titles) :]:
        unused.set_axis_off()
    panels[0].set_yticks((heights.cumsum() - heights / 2)[: len(names)], names)
    panels[0].set_ylim(heights.sum(), 0)
    return figure, panels


def _scores(report: Report, lettering: Lettering) -> Figure:
    found, names = plot_data.panels(report), lettering.names(report.scores.systems, NAME)
    across = 2 if len(found) == 4 else 3
    titles = [lettering.lines(each.label, ROOM // min(len(found), across)) for each in found]
    footer = _footer(about_scores(report), lettering)
    figure, panels = _panels(titles, names, footer, across=across, below=1)
    places = panels[0].get_yticks()
    uneven = len({dot.counts["sources"] for measure in found for dot in measure.dots}) > 1
    for panel, measure in zip(panels, found, strict=False):
        value, low, high = np.array([(d.value, d.low, d.high) for d in measure.dots], float).T
        panel.hlines(places, low, high, color=ACCENT, linewidth=2, alpha=0.55)
        panel.plot(value, places, "o", color=ACCENT, markersize=4.5)
        for place, dot in zip(places, measure.dots, strict=True) if uneven else ():
            _count_beside(panel, place, dot.counts["sources"])
        margin = 0.04 * (measure.highest - measure.lowest) or 0.5
        panel.set_xlim(measure.lowest - margin, measure.highest + margin)
        panel.grid(color=LINE, linewidth=0.6)
        panel.set_axisbelow(True)
    return figure


def _distributions(report: Report, lettering: Lettering) -> Figure:
    found, names = plot_data.bars(report), lettering.names(report.ratings.systems, NAME)
    room = ROOM // min(len(found) or 1, 2)
    titles = [lettering.lines(question.text or question.name, room) for question, _ in found]
    legends = [lettering.names([o.label for o in classes(q)], room - 3) for q, _ in found]
    columns = [max(1, room // (max(map(len, labels)) + 5)) for labels in legends]
    tall = (
        -(-len(labels) // count) if count > 1 else sum(_lines([label]) for label in labels)
        for labels, count in zip(legends, columns, strict=True)
    )
    sentences = [*caveat_sentences(report), f"Shares of answers, from {report.basis.basis}."]
    footer = _footer([*sentences, "A bar's n counts its answers."], lettering)
    figure, panels = _panels(titles, names, footer, across=2, below=max(tall, default=0))
    for panel, (_, stacks), labels, count in zip(panels, found, legends, columns, strict=False):
        for place, (_, bars) in zip(panels[0].get_yticks(), stacks, strict=True):
            shares, starts = [bar.share for bar in bars], [bar.start for bar in bars]
            keys = panel.barh(place, shares, 1.3, starts, color=[bar.colour for bar in bars])
            for bar in (bar for bar in bars if bar.text):
                panel.text(bar.middle, place, bar.text, ha="center", va="center", c=bar.ink, size=6)
            _count_beside(panel, place, bars[0].among)
        # Given afterwards, since a label that starts with _ would be left out of the legend.
        legend = panel.legend(list(keys), ["?"] * len(labels), ncols=count, **UNDERNEATH)
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(label)
        panel.set(xlim=(0, 1), xticks=[])
        panel.spines["bottom"].set_visible(False)
    return figure


def _count_beside(panel: Axes, place: float, count: int) -> None:
    transform = panel.get_yaxis_transform()
    panel.text(1.02, place, f"n={count:,}", c=MUTED, size=6, va="center", transform=transform)


def _footer(sentences: list[str], lettering: Lettering) -> str:
    return textwrap.fill(" ".join(lettering.lines(each, 10**6) for each in sentences), 118)


def _lines(texts: list[str]) -> int:
    return max((text.count("\n") + 1 for text in texts), default=1)
