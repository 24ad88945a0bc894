from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.corpora.command_options import add_output_options, output_options
from evalsite.rest import commands


class Command(commands.Command):
    help = "Add outputs that another system made to a corpus, which may be a new one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "files",
            nargs="+",
            type=Path,
            metavar="FILE",
            help="a table with id, system and output, or plain text with one output a line",
        )
        parser.add_argument("--corpus", required=True, metavar="NAME")
        add_output_options(parser)

    def handle(self, *, files: list[Path], corpus: str, **options: Any) -> None:
        how = output_options(options), options["encoding"] or ""
        self.report(self.site(options).import_outputs(corpus, files, *how))
