"""A leaderboard as HTML that needs no style sheet, for a notebook. It takes the text's colour."""

from collections.abc import Iterable
from html import escape

from .leaderboard import Leaderboard

ACCENT = "#0891b2"
LEFT = 'style="text-align: left"'


def leaderboard_html(
    summary: str, board: Leaderboard, notes: Iterable[str], title: str = ""
) -> str:
    """The sentence, the table with its plot, and the notes."""
    heading = f"<h4>{escape(title)}</h4>" if title else ""
    small = f"<p><small>{escape(' '.join(notes))}</small></p>"
    return f"{heading}<p><b>{escape(summary)}</b></p>{_table(board)}{small}"


def _table(board: Leaderboard) -> str:
    if board.measure is None:
        return ""
    ticks = "".join(
        f'<text x="{place}" y="70%" text-anchor="middle" font-size="11">{text}</text>'
        for place, text in board.axis.labels
    )
    headings = ("Rank", "System", escape(board.measure.title), "95% interval", _svg(ticks))
    rows = ["".join(f"<th {LEFT}>{heading}</th>" for heading in headings)]
    for system in board.order:
        figure = board.figures[system]
        value, low, high = board.axis.places(figure)
        line = (
            f'<line x1="{low}" x2="{high}" y1="50%" y2="50%" stroke="{ACCENT}" stroke-width="3"/>'
        )
        dot = f'<circle cx="{value}" cy="50%" r="5" fill="{ACCENT}"/>'
        plot = _svg((line if low else "") + (dot if value else ""))
        cells = (board.rank(system), escape(system), figure.text(), figure.interval, plot)
        rows.append("".join(f"<td {LEFT}>{cell}</td>" for cell in cells))
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _svg(shapes: str) -> str:
    style = "overflow: visible; margin: 0 1em; vertical-align: middle"
    return f'<svg width="260" height="18" fill="currentColor" style="{style}">{shapes}</svg>'
