from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.corpora import files
from generation.catalogue import DEFAULT, DEFAULT_WITH_RULES
from generation.command_options import add_prompts, add_systems, chosen_prompts, chosen_systems
from generation.file_to_file import print_outputs
from reduction.generators import reducer
from reduction.rules.catalogue import IGNORE_RATIO, check_ratio


class Command(commands.Command):
    help = "Print reductions of sentences."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "sentences", type=Path, help="a file with id, sentence, or one per line"
        )
        commands.add_columns(parser)
        parser.add_argument(
            "--rules", type=Path, help="a rule set from induce, or the built-in one"
        )
        add_systems(parser, f"{DEFAULT[1]}, or with --rules {DEFAULT_WITH_RULES},")
        add_prompts(parser)
        parser.add_argument(
            "--ratio",
            type=float,
            metavar="R",
            help="for trim and guarded, the share of words to keep; by default they decide",
        )
        commands.add_out(parser)

    def handle(
        self,
        *,
        sentences: Path,
        rules: Path | None,
        names: list[str] | None,
        ratio: float | None,
        out: Path | None,
        columns: dict[str, str],
        **options: Any,
    ) -> None:
        check_ratio(ratio)
        if rules:
            reducer(rules)  # A bad file is refused before any work is done.
        sources, prompts = files.read_sources(sentences, 1, columns), chosen_prompts(options)
        systems = chosen_systems(names, 1, prompts, rules=rules)
        if ratio and all(system.name in IGNORE_RATIO for system in systems):
            self.say("Only trim and guarded heed --ratio. Rules and cases delete one span.")
        print_outputs(sources, systems, out, prompts, options["name"], rule_set=rules, ratio=ratio)
