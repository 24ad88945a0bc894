"""The forms of a table that are for readers and not for programs, by a file's suffix."""

from evalsite.core.errors import InputError
from evalsite.results.exports import latex, paper_table
from evalsite.results.statistics.report import Report

TEXT = "text/plain; charset=utf-8"
FIGURES = {
    "tex": TEXT,
    "md": TEXT,
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "png": "image/png",
}
PLOTS = [suffix for suffix, kind in FIGURES.items() if kind != TEXT]
# In inches. The text of a paper is this wide, so the plot's letters keep their size there.
WIDTH, NARROWEST, WIDEST = 6.3, 2.5, 20


def figure(
    report: Report,
    table: str,
    suffix: str,
    *,
    by: str = "",
    measure: str = "",
    width: float | None = None,
) -> bytes:
    """`measure` and `width` are for plots. By default a plot has every measure."""
    if table == "systems" and suffix not in PLOTS:
        return (latex.latex if suffix == "tex" else paper_table.markdown)(report, by).encode()
    if suffix not in PLOTS or table not in ("systems", "distributions"):
        raise InputError(f"The table {table} does not come as .{suffix}. Ask for .csv or .xlsx.")
    if table == "distributions" and (by or measure):
        raise InputError("The plot of the answers cannot be split by a column or a measure.")
    if width is not None and not NARROWEST <= width <= WIDEST:
        raise InputError(f"A plot's width must be from {NARROWEST} to {WIDEST} inches.")
    from evalsite.results.exports.plots import plot  # matplotlib is slow to import.

    return plot(table, report, suffix, measure=measure, by=by, width=width or WIDTH)
