from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.tables import NoHeader
from evalsite.core.wording import amount
from evalsite.corpora import files, storage


class Command(commands.Command):
    help = "Store a file of pairs, or of single sentences, as a corpus."
    uses_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--name", help="by default, the file's name")
        parser.add_argument("--sentences", action="store_true", help="single sentences, not pairs")
        commands.add_columns(parser)

    def handle(self, *, file: Path, name: str | None, sentences: bool, **options: Any) -> None:
        count = 1 if sentences or options["columns"].get("sentence") else 2
        try:
            sources = files.read_sources(file, count, options["columns"])
        except NoHeader as error:
            if count == 2:
                error.add_note("For single sentences, add --sentences.")
            raise
        corpus = storage.create_corpus(name=name or file.stem, sources=sources)
        self.say(f"Stored {amount(len(sources), 'source')} as the corpus “{corpus}”.")
