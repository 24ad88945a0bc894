"""What the commands `score` and `export` share."""

import io
from argparse import BooleanOptionalAction
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core.commands import Command
from evalsite.core.errors import InputError
from evalsite.core.namesakes import namesakes
from evalsite.core.tables import write_table, writing_to
from evalsite.protocol.plan import INTERVALS, MEANS
from evalsite.results.exports.bundle import write_bundle
from evalsite.results.exports.formats import FIGURES, PLOTS, WIDTH, figure
from evalsite.results.statistics.report import Report
from evalsite.results.study import RECORDS, Study

PLAN = ("mean", "drop_outlier", "seed", "intervals")
SUFFIXES = ("csv", "tsv", "xlsx", "jsonl", "json", *FIGURES, "zip")


class TableCommand(Command):
    def add_table_arguments(self, parser: CommandParser, tables: Sequence[str]) -> None:
        parser.add_argument("--table", choices=tables, help="systems by default")
        parser.add_argument(
            "--out",
            type=Path,
            metavar="FILE",
            help="write a .csv, .tsv, .xlsx or .jsonl file instead; for the table systems also "
            ".tex, .md, or a plot as .svg, .pdf or .png; .zip writes the bundle",
        )
        parser.add_argument("--by", metavar="COLUMN", help="split by a column of the sources")
        parser.add_argument(
            "--include-excluded", action="store_true", help="count excluded judgments too"
        )
        plot = parser.add_argument_group("a plot")
        plot.add_argument("--measure", metavar="NAME", help="show only this one")
        plot.add_argument("--width", type=float, metavar="INCHES", help=f"{WIDTH} by default")
        plan = parser.add_argument_group(
            "the plan", "By default, the one that was fixed at launch."
        )
        plan.add_argument("--rank-by", metavar="MEASURE", help="the one that ranks the systems")
        plan.add_argument("--mean", choices=MEANS, help="how a source's premises give its validity")
        plan.add_argument(
            "--drop-outlier", action=BooleanOptionalAction, help="drop each group's largest outlier"
        )
        plan.add_argument(
            "--oracle",
            action="append",
            metavar="SYSTEM",
            help="a system of the oracle combination; give two or more",
        )
        plan.add_argument("--seed", type=int, help="of the bootstrap")
        plan.add_argument("--intervals", choices=INTERVALS, help="their method")

    def write(self, study: Study, options: dict[str, Any]) -> None:
        name, out, by = options["table"] or "systems", options["out"], options["by"] or ""
        suffix, planned = _format(options), study.scoring
        study = study.with_plan(
            **{choice: options[choice] for choice in PLAN},
            oracle=options["oracle"] and tuple(options["oracle"]),
            measure=options["rank_by"],
        )
        for note in study.notes:
            self.say(note)
        if suffix == "zip":
            write_bundle(study, archive := io.BytesIO())
            return _save(out, archive.getvalue())
        if name in RECORDS and suffix not in FIGURES:
            table = study.record(name)
            return write_table(table.columns, table.rows, out)

        report = study.report(include_excluded=options["include_excluded"])
        if suffix in FIGURES:
            look = {"measure": options["measure"] or "", "width": options["width"]}
            _save(out, figure(report, name, suffix, by=by, **look))
        else:
            table = (report.by(by) if by else report).table(name)
            write_table(table.columns, table.rows, out)
        for line in dict.fromkeys(_remarks(report, name, by)):
            self.say(line)
        if study.matches_stored and study.scoring == planned and not by:
            if not study.matches_stored(name, report):
                raise InputError(f"This table differs from the one that is stored in {study.name}.")
            same = "This table equals the one"
            if study.design.get("withdrawn"):  # An old bundle's tables still have those people.
                same = "Apart from anybody who withdrew, this table equals the one"
            self.say(f"{same} that is stored in {study.name}.")
        return None


def _format(options: dict[str, Any]) -> str:
    """The suffix of --out, once it is known to go with the other options."""
    out = options["out"]
    suffix = out.suffix.lower()[1:] if out else ""
    if out and suffix not in SUFFIXES:
        raise InputError(
            f"Cannot tell the format of {out.name}. End its name in one of: "
            f"{', '.join(f'.{each}' for each in SUFFIXES)}."
        )
    if suffix not in PLOTS and (options["measure"] or options["width"] is not None):
        raise InputError(
            "--measure and --width are for a plot, as in --out plot.pdf. To rank the systems by "
            "another measure, give --rank-by."
        )
    if options["by"] and (suffix == "zip" or options["table"] in RECORDS):
        raise InputError("--by splits results. The judgments have the column already.")
    return suffix


def _remarks(report: Report, table: str, by: str) -> Iterator[str]:
    """The answer first, and then what limits it."""
    if table == "judges":
        yield from (each.verdict for each in report.by_judge.comparisons)
    if table in ("systems", "comparisons"):
        yield report.summary
        if by and report.by(by).reports:
            yield report.by(by).summary
    if report.excluded and not len(report.ratings):
        yield report.summary
        yield "To count them all the same, give --include-excluded."
    yield from namesakes(report.ratings.systems)
    yield from report.caveat_sentences
    if table == "systems":
        yield from report.notes()


def _save(out: Path, content: bytes) -> None:
    with writing_to(out):
        out.write_bytes(content)
