from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.tables import write_table
from evalsite.corpora import storage
from evalsite.corpora.outputs import output_table


class Command(commands.Command):
    help = "Print a corpus's outputs, as `launch` reads them."
    uses_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", help="the corpus's name")
        commands.add_out(parser)

    def handle(self, *, corpus: str, out: Path | None, **_: Any) -> None:
        write_table(*output_table(storage.find_corpus(corpus)), out)
