from itertools import chain
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.errors import InputError
from evalsite.core.progress import track
from evalsite.core.tables import check_destination, writing_to
from reduction import funnel, pipeline
from reduction.mining.cases import Examples, find_examples
from reduction.mining.news import read_material
from reduction.rules import prolog


class Command(commands.Command):
    help = "Learn a rule set from news, or from sentences with references."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "files",
            nargs="+",
            type=Path,
            metavar="FILE",
            help="a table with text, a table with sentence and reference, an article as .txt, "
            "or a folder of these",
        )
        commands.add_columns(parser)
        parser.add_argument("--out", type=Path, required=True, metavar="RULES", help="a JSON file")
        parser.add_argument(
            "--prolog",
            type=Path,
            dest="folder",
            metavar="FOLDER",
            help="also write the cases and the paper's rules there, for Aleph",
        )
        parser.add_argument(
            "--no-quotations",
            action="store_true",
            help="leave out the rules' examples, and the cases that occur only once",
        )

    def handle(
        self,
        *,
        files: list[Path],
        out: Path,
        folder: Path | None,
        no_quotations: bool,
        **options: Any,
    ) -> None:
        check_destination(out)
        if any(out.resolve() == file.resolve() for file in files):
            raise InputError(f"{out} is one of the files to learn from. Give --out another name.")
        self.say("Finding paraphrases…")
        material = (read_material(file, options["columns"]) for file in files)
        pairs, counts = pipeline.mine(chain.from_iterable(material))
        batches = track(pipeline.batches(pairs), "Aligning and parsing")
        examples = Examples(chain.from_iterable(map(find_examples, batches)))
        self.say("Inducing rules…")
        rule_set = pipeline.learn(examples, counts)
        if no_quotations:
            rule_set = pipeline.without_quotations(rule_set)
        with writing_to(out):
            out.write_text(rule_set.dumps(), encoding="utf-8")
            if folder:
                folder.mkdir(parents=True, exist_ok=True)
                for name, text in prolog.export(examples, rule_set.rules).items():
                    (folder / name).write_text(text, encoding="ascii")
        self.say(
            funnel.shortage(rule_set.funnel) or f"Wrote {out}: {funnel.describe(rule_set.funnel)}."
        )
