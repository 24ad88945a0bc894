from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.corpora import files, storage


class Command(commands.Command):
    help = "Add outputs that another system made to a corpus, which may be a new one."
    uses_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file with id, system, output")
        commands.add_columns(parser)
        parser.add_argument("--corpus", required=True, metavar="NAME")

    def handle(self, *, file: Path, corpus: str, **options: Any) -> None:
        records = files.read_outputs(file, options["columns"])
        self.say(str(storage.add_outputs(name=corpus, records=records)))
