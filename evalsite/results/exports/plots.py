"""The report's plots, as SVG, PDF or PNG. Importing this imports matplotlib, which is slow."""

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
from evalsite.results.exports.plot_data import ACCENT, INK
from evalsite.results.exports.plot_labels import Lettering
from evalsite.results.statistics.report import Report

LINE, MUTED = "#e5e7eb", "#4b5563"
# In inches.
LINE_HEIGHT, NARROWEST_PANEL = 0.15, 1.5
# In letters: an inch of text, and the longest line of a system's name.
LETTERS_AN_INCH, NAME = 14.6, 26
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
DOTS_AN_INCH, MOST_DOTS = 300, 12_000
_drawing = Lock()  # The style is global while it applies.


def plot(name: str, report: Report, suffix: str, *, measure: str, by: str, width: float) -> bytes:
    """Of the table `systems` or `distributions`, `width` inches wide. It has no caption, but it
    keeps the caveats, such as that its ratings are simulated."""
    with _drawing, matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # A browser has fonts of its own.
        lettering = Lettering(embedded=suffix != "svg")
        sheet = _Sheet(width, lettering, report.caveat_sentences)
        if name == "systems":
            figure = _scores(sheet, *plot_data.panels(report, measure, by))
        else:
            figure = _distributions(sheet, plot_data.charts(report))
        _set_fonts(figure, lettering)
        dots = min(DOTS_AN_INCH, MOST_DOTS / figure.get_figheight())
        figure.savefig(file := io.BytesIO(), format=suffix, metadata=UNDATED[suffix], dpi=dots)
    return file.getvalue()


def _set_fonts(figure: Figure, lettering: Lettering) -> None:
    for text in figure.findobj(Text):
        text.set_fontfamily([*lettering.fonts, "sans-serif"])
        if lettering.outlines(text.get_text()):
            text.set_path_effects([Normal()])


class _Sheet:
    """Lays out panels within a width. Lengths of text are in letters."""

    def __init__(self, width: float, lettering: Lettering, caveats: list[str]) -> None:
        self.width, self.lettering = width, lettering
        self._letters = int(width * LETTERS_AN_INCH)
        self._name = min(NAME, self._letters // 3)
        said = " ".join(lettering.lines(caveat, 10**6) for caveat in caveats)
        self._footer = textwrap.fill(said, self._letters)

    def across(self, panels: int, most: int) -> int:
        """How many stand side by side."""
        fitting = int((self.width - self._name / LETTERS_AN_INCH) / NARROWEST_PANEL + 0.01)
        return max(1, min(panels, most, fitting))

    def room(self, across: int) -> int:
        return (self._letters - self._name) // across

    def panels(
        self, titles: list[str], rows: list[list[str]], *, across: int, below: int
    ) -> tuple[Figure, list[Axes]]:
        """Each with its title and the names of its `rows`, and room `below` it for so many lines.
        The figure is as tall as its texts need."""
        titles = [self.lettering.lines(title, self.room(across)) for title in titles]
        names = [self.lettering.names(own, self._name) for own in rows]
        # A row is as tall as its name, so one long name does not stretch them all.
        heights = [np.array([_lines([name]) + 0.7 for name in own] or [1]) for own in names]
        down = max(1, -(-len(titles) // across))
        tallest = max((own.sum() for own in heights), default=1)
        lines = down * (tallest + _lines(titles) + below + 1.5) + _lines([self._footer])
        figure = Figure(figsize=(self.width, min(LINE_HEIGHT * lines, 190)), layout="constrained")
        figure.get_layout_engine().set(wspace=0.06)  # type: ignore[union-attr,call-arg]
        if self._footer:
            figure.supxlabel(self._footer, x=0.005, ha="left", color=MUTED, size=7)
        panels = list(figure.subplots(down, across, squeeze=False).flat)
        for at, (panel, title, own) in enumerate(zip(panels, titles, heights, strict=False)):
            panel.set_title(title, loc="left", y=1)
            panel.set_yticks((own.cumsum() - own / 2)[: len(names[at])], names[at])
            panel.set_ylim(tallest, 0)
            panel.tick_params(labelleft=at % across == 0 or names[at] != names[at - 1])
        for unused in panels[len(titles) :]:
            unused.set_axis_off()
        return figure, panels


def _scores(sheet: _Sheet, systems: list[str], found: list[plot_data.Panel]) -> Figure:
    across = sheet.across(len(found), 2 if len(found) == 4 else 3)
    titles = [each.label for each in found]
    figure, panels = sheet.panels(titles, [systems] * len(found), across=across, below=1)
    uneven = len({dot.counts["sources"] for measure in found for dot in measure.dots}) > 1
    for panel, measure in zip(panels, found, strict=False):
        places, ticks = panel.get_yticks(), measure.axis.ticks
        points = [(dot.value, dot.low, dot.high) for dot in measure.dots]
        value, low, high = np.array(points, float).reshape(-1, 3).T
        panel.hlines(places, low, high, color=ACCENT, linewidth=2, alpha=0.55)
        panel.plot(value, places, "o", color=ACCENT, markersize=4.5)
        for place, dot in zip(places, measure.dots, strict=True) if uneven else ():
            _count_beside(panel, place, dot.counts["sources"])
        margin = 0.04 * (ticks[-1] - ticks[0])
        panel.set_xlim(ticks[0] - margin, ticks[-1] + margin)
        panel.locator_params(axis="x", nbins=4)
        panel.grid(color=LINE, linewidth=0.6)
        panel.set_axisbelow(True)
    return figure


def _distributions(sheet: _Sheet, charts: list[plot_data.Chart]) -> Figure:
    across = sheet.across(len(charts), 2)
    room = sheet.room(across)
    answers = ([bar.answer for bar in chart.stacks[0][1]] for chart in charts)
    legends = [sheet.lettering.names(labels, room - 3) for labels in answers]
    columns = [max(1, room // (max(map(len, labels)) + 5)) for labels in legends]
    tall = (
        -(-len(labels) // count) if count > 1 else sum(_lines([label]) for label in labels)
        for labels, count in zip(legends, columns, strict=True)
    )
    titles = [f"{chart.title} {chart.note}" for chart in charts]
    rows = [[name for name, _ in chart.stacks] for chart in charts]
    figure, panels = sheet.panels(titles, rows, across=across, below=max(tall, default=0))
    for panel, chart, labels, count in zip(panels, charts, legends, columns, strict=False):
        for place, (_, bars) in zip(panel.get_yticks(), chart.stacks, strict=True):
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


def _lines(texts: list[str]) -> int:
    return max((text.count("\n") + 1 for text in texts), default=1)
