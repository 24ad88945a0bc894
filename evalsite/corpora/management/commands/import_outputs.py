from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.corpora import storage
from evalsite.corpora.command_options import add_output_options, output_options


class Command(commands.Command):
    help = "Add outputs that another system made to a corpus, which may be a new one."
    uses_database = True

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
        imported = storage.import_files(name=corpus, paths=files, options=output_options(options))
        self.say(str(imported))
