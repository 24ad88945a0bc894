"""The main table as it goes into a paper, which the page, LaTeX and Markdown all show."""

import re
from dataclasses import dataclass, replace

from evalsite.results.statistics.daggers import are_many, as_letters
from evalsite.results.statistics.figure import Figure
from evalsite.results.statistics.report import Report


@dataclass(frozen=True)
class Cell:
    """`detail` is in small print after the text: an interval, and a count that is not its row's."""

    text: str
    detail: str = ""
    daggers: str = ""


def main_table(report: Report) -> tuple[list[str], list[list[Cell]]]:
    """The headings and the rows."""
    tables, figures = report.by_system, report.by_system.figures
    if _lettered(report):
        figures = {key: replace(f, daggers=as_letters(f.daggers)) for key, f in figures.items()}
    means = {
        name: title
        for name, title in tables.means.items()
        if any(figures[name, system].value is not None for system in tables.counts)
    }
    counts = {"sources": "Sources", **tables.left_out}
    headings = ["System", *(m.title for m in tables.measures), *means.values(), *counts.values()]
    return headings, [
        [
            Cell(system),
            *(_cell(figures[measure.name, system], row["sources"]) for measure in tables.measures),
            *(_cell(figures[name, system], row["sources"], digits=2) for name in means),
            *(Cell("" if row.get(name) is None else str(row[name])) for name in counts),
        ]
        for system, row in tables.counts.items()
    ]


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
    several = report.basis.counts["annotators"] > 1
    return f"sources and {report.scoring.rater}s" if several else "sources"


def about_scores(report: Report) -> list[str]:
    """The sentences that go with the scores wherever they are shown."""
    tables, questionnaire = report.by_system, report.scoring.questionnaire
    who = report.scoring.rater
    intervals = (
        f" with 95% bootstrap intervals over {resampled(report)}" if tables.any_interval else ""
    )
    falling = (
        measure.title.lower()
        for measure in tables.measures
        if measure.question and questionnaire.question(measure.question).lower_is_better
    )
    return [
        *caveat_sentences(report),
        f"Scores{intervals}, from {report.basis.basis.replace('annotator', who)}.",
        *(f"For {title}, lower is better." for title in falling),
        *report.score_notes(),
    ]


def caption(report: Report) -> str:
    tables, sentences = report.by_system, about_scores(report)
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
    return " ".join([*sentences, *tables.test_notes()])


def caveat_sentences(report: Report) -> list[str]:
    return [f"{caveat[0].upper()}{caveat[1:]}." for caveat in report.caveats]


def markdown(report: Report) -> str:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|~&$!#]", r"\\\g<0>", " ".join(text.split()))

    def written(cell: Cell) -> str:
        marks = f"<sup>{cell.daggers}</sup>" if cell.daggers.isalnum() else cell.daggers
        return f"{escape(cell.text)}{marks} {cell.detail}".strip()

    headings, rows = main_table(report)
    body = (list(map(written, row)) for row in rows)
    head = list(map(escape, headings))
    lines = (f"| {' | '.join(line)} |\n" for line in (head, ["---"] * len(head), *body))
    return f"{''.join(lines)}\n{escape(caption(report))}\n"
