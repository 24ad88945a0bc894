from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.corpora import files
from generation.catalogue import DEFAULT
from generation.command_options import add_prompts, add_systems, chosen_prompts, chosen_systems
from generation.file_to_file import print_outputs


class Command(commands.Command):
    help = "Print the intersection of each row's two to six sentences."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "pairs", type=Path, help="a file with id, sentence1, sentence2, and up to sentence6"
        )
        commands.add_columns(parser)
        add_systems(parser, DEFAULT[2])
        add_prompts(parser)
        commands.add_out(parser)

    def handle(
        self, *, pairs: Path, names: list[str] | None, out: Path | None, **options: Any
    ) -> None:
        sources = files.read_sources(pairs, 2, options["columns"])
        prompts = chosen_prompts(options)
        print_outputs(sources, chosen_systems(names, 2, prompts), out, prompts, options["name"])
