"""What the commands `score` and `export` share."""

import io
from argparse import BooleanOptionalAction
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core.commands import Command
from evalsite.core.errors import InputError
from evalsite.core.tables import write_table, writing_to
from evalsite.protocol.plan import INTERVALS, MEANS
from evalsite.results.exports import paper_table
from evalsite.results.exports.bundle import write_bundle
from evalsite.results.exports.formats import FIGURES, figure
from evalsite.results.study import RECORDS, Study

PLAN = ("mean", "drop_outlier", "oracle", "seed", "intervals")
SUFFIXES = ("csv", "tsv", "xlsx", "jsonl", *FIGURES, "zip")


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
        parser.add_argument(
            "--include-excluded", action="store_true", help="count excluded judgments too"
        )
        plan = parser.add_argument_group(
            "the plan", "By default, the one that was fixed at launch."
        )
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
        changes = {name: options[name] for name in PLAN}
        planned = study.scoring
        study = study.with_plan(
            **changes | {"oracle": options["oracle"] and tuple(options["oracle"])}
        )
        for note in study.notes:
            self.say(note)
        name, out = options["table"] or "systems", options["out"]
        suffix = out.suffix.lower()[1:] if out else ""
        if out and suffix not in SUFFIXES:
            raise InputError(
                f"Cannot tell the format of {out.name}. End its name in one of: "
                f"{', '.join(f'.{each}' for each in SUFFIXES)}."
            )
        if suffix == "zip":
            write_bundle(study, archive := io.BytesIO())
            return _save(out, archive.getvalue())
        if name in RECORDS and suffix not in FIGURES:
            table = study.record(name)
            return write_table(table.columns, table.rows, out)

        report = study.report(include_excluded=options["include_excluded"])
        if suffix in FIGURES:
            _save(out, figure(report, name, suffix))
        else:
            table = report.table(name)
            write_table(table.columns, table.rows, out)
        for note in paper_table.caveat_sentences(report) + (
            report.notes() if name == "systems" else []
        ):
            self.say(note)
        for each in report.by_judge.comparisons if name == "judges" else ():
            self.say(each.verdict)
        if study.matches_stored and study.scoring == planned:
            if not study.matches_stored(name, report):
                raise InputError(f"This table differs from the one that is stored in {study.name}.")
            self.say(f"This table equals the one that is stored in {study.name}.")
        return None


def _save(out: Path, content: bytes) -> None:
    with writing_to(out):
        out.write_bytes(content)
