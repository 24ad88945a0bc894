"""The main table as it goes into a paper, which the page, LaTeX and Markdown all show."""

import re
from dataclasses import dataclass, replace

from evalsite.core.errors import InputError
from evalsite.results.statistics.categories import BLANK, WITHIN_CATEGORIES
from evalsite.results.statistics.daggers import are_many, as_letters
from evalsite.results.statistics.estimates import lower_is_better
from evalsite.results.statistics.figure import Figure
from evalsite.results.statistics.leaderboard import Leaderboard
from evalsite.results.statistics.report import Report


@dataclass(frozen=True)
class Cell:
    """`detail` is in small print after the text: an interval, and a count that is not its row's."""

    text: str
    detail: str = ""
    daggers: str = ""


def main_table(report: Report, by: str = "") -> tuple[list[str], list[list[Cell]]]:
    """The headings, and the rows from best to worst. Split `by` a column, it has the deciding
    measure over all sources and in each category."""
    if by:
        return _by_category(report, by)
    tables, figures, board = report.by_system, report.by_system.figures, report.leaderboard
    if _lettered(report):
        figures = {key: replace(f, daggers=as_letters(f.daggers)) for key, f in figures.items()}
    rows = [(system, tables.counts[system]) for system in board.order]
    columns = [("System", [Cell(system) for system, _ in rows])]
    columns += [
        (m.title, [_cell(figures[m.name, system], row["sources"]) for system, row in rows])
        for m in tables.measures
    ]
    columns += [
        (title, [_cell(figures[name, system], row["sources"], 2) for system, row in rows])
        for name, title in tables.means.items()
        if any(figures[name, system].value is not None for system, _ in rows)
    ]
    if _has_ranks(report):
        columns.append(("Rank", [Cell(board.rank(system)) for system, _ in rows]))
    if tables.skips_outputs:
        columns.append(("Answered", [Cell(percent(row.get("share_answered"))) for _, row in rows]))
    columns += [
        (title, [Cell("" if row.get(name) is None else str(row[name])) for _, row in rows])
        for name, title in {"sources": "Sources", **tables.left_out}.items()
    ]
    lines = zip(*(cells for _, cells in columns), strict=True)
    return [heading for heading, _ in columns], list(map(list, lines))


def percent(share: float | None) -> str:
    """Nearly all is not called all, and nearly none is not called none."""
    if share is None:
        return ""
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"


def category_boards(report: Report, by: str) -> list[tuple[str, Leaderboard]]:
    """With their headings, and first the one for all sources."""
    if report.leaderboard.measure is None:
        raise InputError("These questions give no score that could be split.")
    reports = report.by(by).reports.items()
    return [("All", report.leaderboard), *((v or BLANK, r.leaderboard) for v, r in reports)]


def _by_category(report: Report, by: str) -> tuple[list[str], list[list[Cell]]]:
    boards = category_boards(report, by)
    return ["System", *(heading for heading, _ in boards)], [
        [Cell(system), *(_cell(replace(b.figures[system], daggers=""), 0) for _, b in boards)]
        for system in report.leaderboard.order
    ]


def _has_ranks(report: Report) -> bool:
    return len(report.leaderboard.ranks) > 1


def _lettered(report: Report) -> bool:
    """Nobody can tell ‡‡‡ from ‡‡‡‡ among a dozen others, so many groups get letters."""
    return any(are_many(figure.daggers) for figure in report.by_system.figures.values())


def _cell(figure: Figure, sources: int, digits: int = 3) -> Cell:
    if figure.value is None:
        return Cell("")
    own = _own_count(figure, sources)
    detail = f"{figure.interval} {f'n={own}' if own else ''}".strip()
    return Cell(figure.text(digits), detail, figure.daggers)


def _own_count(figure: Figure, sources: int) -> int:
    """Its sources or sentences if they are not as many as its row's `sources`, and otherwise 0."""
    count = figure.counts.get("sentences", figure.counts.get("sources", 0))
    return 0 if count == sources else count


def resampled(report: Report) -> str:
    clusters = "documents" if report.scoring.document else "sources"
    several = report.basis.counts["annotators"] > 1
    return f"{clusters} and {report.scoring.rater}s" if several else clusters


def caption(report: Report, by: str = "") -> str:
    tables, board, questionnaire = (
        report.by_system,
        report.leaderboard,
        report.scoring.questionnaire,
    )
    title = f"“{board.measure.title}”" if board.measure else ""
    shown = [board.measure] if by and board.measure else tables.measures
    what = f"{title} by {report.by(by).column}," if by else "Scores"
    how = f" with 95% bootstrap intervals over {resampled(report)}," if tables.any_interval else ""
    basis = report.basis.basis.replace("annotator", report.scoring.rater)
    sentences = [
        *report.caveat_sentences,
        f"{what}{how} from {basis}.",
        *(f"For “{m.title}”, lower is better." for m in shown if lower_is_better(m, questionnaire)),
        *board.notes,
    ]
    if by:
        return " ".join([*sentences, "A score's n counts its sources.", WITHIN_CATEGORIES])
    if _has_ranks(report):
        sentences.append(f"The rank is the range that the tests on {title} leave possible.")
    if tables.skips_outputs:
        sentences.append("Answered is the share of the sources with an output to rate.")
    return " ".join([*sentences, *report.score_notes(), *_about_cells(report)])


def _about_cells(report: Report) -> list[str]:
    tables, sentences = report.by_system, []
    figures = tables.figures.items()
    if any(_own_count(figure, tables.counts[system]["sources"]) for (_, system), figure in figures):
        sentences.append(
            "A figure that rests on other sources than its row gives their number as n."
        )
    if tables.any_tested:
        others = "pairs" if tables.all_tested else "pairs that were compared"
        mark = "letter" if _lettered(report) else "dagger"
        sentences.append(
            f"Within a column, systems that share a {mark} were not found to differ; all other"
            f" {others} differ at the 0.05 level in paired tests with Holm's correction."
        )
    return [*sentences, *tables.test_notes()]


def markdown(report: Report, by: str = "") -> str:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|~&$!#]", r"\\\g<0>", " ".join(text.split()))

    def written(cell: Cell) -> str:
        marks = f"<sup>{cell.daggers}</sup>" if cell.daggers.isalnum() else cell.daggers
        return f"{escape(cell.text)}{marks} {cell.detail}".strip()

    headings, rows = main_table(report, by)
    body = (list(map(written, row)) for row in rows)
    head = list(map(escape, headings))
    lines = (f"| {' | '.join(line)} |\n" for line in (head, ["---"] * len(head), *body))
    return f"{''.join(lines)}\n{escape(caption(report, by))}\n"
