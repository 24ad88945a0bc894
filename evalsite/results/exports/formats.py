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


def figure(report: Report, table: str, suffix: str) -> bytes:
    if table == "systems" and FIGURES[suffix] == TEXT:
        return (latex.latex if suffix == "tex" else paper_table.markdown)(report).encode()
    if table in ("systems", "distributions") and FIGURES[suffix] != TEXT:
        from evalsite.results.exports.plots import plot  # matplotlib is slow to import.

        return plot(table, report, suffix)
    raise InputError(f"The table {table} does not come as .{suffix}. Ask for .csv or .xlsx.")
