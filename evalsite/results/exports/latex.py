"""The main table for LaTeX, laid out to fit a page with no package but booktabs.

What is too wide gets its intervals on a second line, and then goes on in another table, as does
what is too long.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from evalsite.results.exports import paper_table
from evalsite.results.exports.latex_text import escape, spelled, width
from evalsite.results.exports.paper_table import Cell
from evalsite.results.statistics.report import Report

DAGGERS = {"†": r"\dagger ", "‡": r"\ddagger ", "§": r"\S ", "¶": r"\P ", "‖": r"\| "}
IN_CELLS = str.maketrans({"-": "$-$", "–": "--", "%": r"\%"})
# In em and lines of \footnotesize. The class article has the least room, in any of its sizes.
PAGE_WIDTH, PAGE_LINES = 38.5, 41
GAP, WIDEST_WORD = 0.8, 8.0
AMPLE_FOR_NAMES, ENOUGH_FOR_NAMES = 12.0, 6.0
SMALL_PRINT, CAPTION_LINE = 0.94, 26


@dataclass(frozen=True)
class Column:
    """`stacked` puts each cell's detail under its text."""

    heading: str
    cells: Sequence[Cell]
    stacked: bool

    @property
    def width(self) -> float:
        word = min(max(map(width, self.heading.split()), default=0), WIDEST_WORD)
        # A long heading widens its column rather than run over more than a few lines.
        return max(word, min(width(self.heading) / 3, WIDEST_WORD), *map(self._needs, self.cells))

    def _needs(self, cell: Cell) -> float:
        above = width(cell.text) + sum(map(_mark_width, cell.daggers))
        detail = SMALL_PRINT * width(cell.detail)
        return max(above, detail) if self.stacked else above + detail + 0.4


def _mark_width(mark: str) -> float:
    return 0.45 if mark in DAGGERS else 0.17 if mark == " " else 0.9 * width(mark)


def latex(report: Report, by: str = "") -> str:
    (first, *headings), rows = paper_table.main_table(report, by)
    names, caption = [row[0].text for row in rows], paper_table.caption(report, by)
    room, groups = _layout(max(map(width, (first, *names))), headings, rows)
    lines = [r"% Needs \usepackage{booktabs}.", *_lost_letters([*names, *headings])]
    for group in groups:
        head = [_text(first, room), *(_text(column.heading, column.width) for column in group)]
        tall = max(_lines(column.heading, column.width) for column in group)
        waiting = [_row(name, room, group, place) for place, name in enumerate(names)]
        while True:
            body = _take(waiting, PAGE_LINES - tall - width(caption) / CAPTION_LINE)
            lines += _table(head, body, caption)
            caption = " ".join([*report.caveat_sentences, "The scores, continued."])
            if not waiting:
                break
    return "\n".join(lines) + "\n"


def _layout(
    longest_name: float, headings: Sequence[str], rows: Sequence[Sequence[Cell]]
) -> tuple[float, list[list[Column]]]:
    """The room for the systems' names, and the columns of each table."""
    for stacked, least in ((False, AMPLE_FOR_NAMES), (True, ENOUGH_FOR_NAMES)):
        columns = [Column(h, [r[n] for r in rows], stacked) for n, h in enumerate(headings, 1)]
        left = PAGE_WIDTH - GAP - sum(column.width + GAP for column in columns)
        if left >= min(longest_name, least):
            return min(longest_name, left), [columns]
    room = min(longest_name, AMPLE_FOR_NAMES)
    return room, _side_by_side(columns, PAGE_WIDTH - room - GAP)


def _lost_letters(texts: Sequence[str]) -> Iterator[str]:
    for text in texts:
        if any(spelled(letter) is None for letter in "".join(text.split())):
            whole = "".join(filter(str.isprintable, text))
            yield f"% pdflatex lacks a font for this, so the table has (U+...) in it: {whole}"


def _side_by_side(columns: Sequence[Column], room: float) -> list[list[Column]]:
    groups: list[list[Column]] = [[]]
    for column in columns:
        if groups[-1] and sum(each.width + GAP for each in (*groups[-1], column)) > room:
            groups.append([])
        groups[-1].append(column)
    return groups


def _take(waiting: list[tuple[str, int]], room: float) -> list[str]:
    """Takes off as many rows as there are lines for, and at least one."""
    taken: list[str] = []
    while waiting and (not taken or waiting[0][1] <= room):
        row, lines = waiting.pop(0)
        taken.append(row)
        room -= lines
    return taken


def _row(name: str, room: float, columns: Sequence[Column], place: int) -> tuple[str, int]:
    """With the number of lines that it takes."""
    cells, lines = [_text(name, room)], _lines(name, room)
    for column in columns:
        cell = column.cells[place]
        marks = "".join(DAGGERS.get(mark, r"\,") for mark in cell.daggers).strip()
        marks = rf"\mathrm{{{cell.daggers}}}" if cell.daggers.isalnum() else marks
        text = cell.text.translate(IN_CELLS) + (f"$^{{{marks}}}$" if marks else "")
        detail = rf"{{\scriptsize {cell.detail.replace('-', '$-$')}}}"
        if cell.detail and column.stacked:
            text = rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}}{text}\\{detail}\end{{tabular}}"
            lines = max(lines, 2)
        elif cell.detail:
            text += f" {detail}"
        cells.append(text)
    return " & ".join(cells), lines


def _text(text: str, room: float) -> str:
    return escape(text) if width(text) <= room else _box(escape(text, room), room)


def _box(text: str, room: float) -> str:
    return rf"\parbox[t]{{{room:.2f}em}}{{\raggedright {text}\strut}}"


def _lines(text: str, room: float) -> int:
    """A ragged edge leaves part of each line empty."""
    return 1 if width(text) <= room else ceil(1.3 * width(text) / room)


def _table(head: Sequence[str], body: Sequence[str], caption: str) -> Iterator[str]:
    yield from (
        r"\begin{table*}",
        rf"\centering\footnotesize\setlength{{\tabcolsep}}{{{GAP / 2}em}}",
    )
    yield from (rf"\begin{{tabular}}{{{'l' * len(head)}}}", r"\toprule")
    yield from (rf"{' & '.join(head)} \\", r"\midrule", *(rf"{row} \\" for row in body))
    yield from (
        r"\bottomrule",
        r"\end{tabular}",
        rf"\caption{{{escape(caption)}}}",
        r"\end{table*}",
    )
