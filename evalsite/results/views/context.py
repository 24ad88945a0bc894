"""What the results page shows of a report."""

from typing import Any

from evalsite.results.exports import checklist, paper_table, plot_data
from evalsite.results.exports.methods import methods_paragraph
from evalsite.results.statistics.categories import BLANK
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.table import Row
from evalsite.results.study import Study
from evalsite.results.views import agreement_section, judge_section, sections

# The first table gives so many measures beside the one that decides.
OTHER_MEASURES = 3
MOST_TESTS = 120
DOWNLOADS = {
    "systems": "Scores, intervals and ranks",
    "comparisons": "Paired tests",
    "wins": "Wins, ties and losses",
    "sides": "How often each side won",
    "distributions": "How often each answer was given",
    "items": "Items, with their texts and scores",
    "spans": "Marked passages",
    "penalties": "Penalties by category",
    "edits": "Corrections",
    "comments": "Comments",
    "agreement": "Agreement",
    "pairs": "Kappa of each two annotators",
    "annotators": "Annotators' reliability",
    "judges": "Judges beside people",
    "judge_answers": "Judges' answers",
    "judgments": "Judgments, with their texts",
    "answers": "Every stored answer, checks too",
}


def page_context(study: Study, report: Report) -> dict[str, Any]:
    """The answer, and all of the details."""
    return answer_context(study, report) | details_context(study, report)


def answer_context(study: Study, report: Report) -> dict[str, Any]:
    """For the top of the page, and for the details that cost little."""
    context = {"study": study, "report": report, "scoring": report.scoring}
    if not len(report.ratings):
        return context
    headings, rows = paper_table.main_table(report)
    offered = [*report.tables, "judgments", *(["answers"] if study.answers else [])]
    offered += ["judge_answers"] if report.judges else []
    return context | {
        "judgments": report.basis.counts["judgments"],
        "people": report.basis.counts["annotators"],
        "standings": _standings(report),
        "category_columns": report.category_columns if report.leaderboard.measure else [],
        "headings": headings,
        "rows": rows,
        "caption": paper_table.caption(report),
        "tests": _tests(report),
        "charts": plot_data.charts(report),
        "downloads": [each for each in DOWNLOADS.items() if each[0] in offered],
        "agreement_summary": agreement_section.summary(report),
        "wins": sections.matrices(report) if "wins" in report.tables else [],
    }


def details_context(study: Study, report: Report) -> dict[str, Any]:
    if not len(report.ratings):
        return {}
    return {
        "detailed": True,
        "methods": methods_paragraph(study, report),
        "checklist": checklist.items(study),
        "compared": judge_section.context(report) if report.judges else None,
        **agreement_section.context(report),
        **sections.context(report),
    }


def category_context(report: Report, by: str) -> dict[str, Any]:
    """The deciding measure in each category, with the best of each marked."""
    boards, categories = paper_table.category_boards(report, by), report.by(by)
    rows = [
        (system, [(b.figures[system], b.rank(system), system in b.leaders) for _, b in boards])
        for system in report.leaderboard.order
    ]
    return {
        "split": {
            "column": categories.column,
            "headings": [heading for heading, _ in boards],
            "rows": rows,
            "summaries": [(v or BLANK, each.summary) for v, each in categories.reports.items()],
            "note": categories.notes[-1],
        }
    }


def _standings(report: Report) -> Row | None:
    """The first table: the deciding measure with its plot, and the others as bare numbers."""
    board, tables = report.leaderboard, report.by_system
    if board.measure is None:
        return None
    others = [measure for measure in tables.measures if measure != board.measure][:OTHER_MEASURES]
    rows = [
        {
            "system": system,
            "rank": board.rank(system),
            "figure": board.figures[system],
            "places": board.axis.places(board.figures[system]),
            "others": [tables.figures[measure.name, system].text() for measure in others],
            "answered": paper_table.percent(tables.counts[system].get("share_answered")),
        }
        for system in board.order
    ]
    own = (caveat for figure in board.figures.values() for caveat in figure.caveats)
    notes = [caveat for caveat in dict.fromkeys(own) if caveat in tables.score_notes()]
    return {
        "board": board,
        "rows": rows,
        "others": others,
        "ranked": len(board.ranks) > 1,
        "answered": tables.skips_outputs,
        "intervals": any(figure.low is not None for figure in board.figures.values()),
        "notes": [*board.notes, *notes],
    }


def _tests(report: Report) -> Row:
    """Those of the deciding measure come first."""
    tables = report.by_system
    measures = {measure.name: measure for measure in tables.measures}
    tests = sorted(tables.tests, key=lambda test: measures[test.measure] != tables.deciding)
    return {
        "count": len(tests),
        "rows": [(measures[t.measure].title, t) for t in tests[:MOST_TESTS]],
    }
