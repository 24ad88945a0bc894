from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.errors import InputError
from evalsite.core.progress import track
from evalsite.core.tables import check_destination, write_table
from evalsite.corpora.files import source_cells
from reduction import grouping
from reduction.mining.events import as_sources, find_events, summary
from reduction.mining.news import Document, read_material


class Command(commands.Command):
    help = "Print groups of sentences in which different outlets report the same thing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "files",
            nargs="+",
            type=Path,
            metavar="NEWS",
            help="a table with text (and cluster, title, url and outlet, where known), an article "
            "as .txt, or a folder of these",
        )
        commands.add_columns(parser)
        commands.add_out(parser)
        parser.add_argument(
            "--corpus", metavar="NAME", help="store them as a corpus, with a page for each event"
        )
        commands.add_project(parser)

    def handle(
        self, *, files: list[Path], out: Path | None, corpus: str | None, **options: Any
    ) -> None:
        if out:
            check_destination(out)
            if any(out.resolve() == file.resolve() for file in files):
                raise InputError(f"{out} is one of the news files. Give --out another name.")
        documents = [each for file in files for each in _articles(file, options["columns"])]
        events = list(track(find_events(documents), "Grouping sentences"))
        sources = as_sources(events)
        if corpus is not None:
            with commands.in_project(options["project"]):
                stored = grouping.store_events(name=corpus, events=events)
            self.say(f"Stored the corpus “{stored}”. Its page leads to “Who says what”.")
        if out or corpus is None:
            size = max((len(source.sentences) for source in sources), default=2)
            own = (f"{c}{n + 1}" for n in range(size) for c in ("sentence", "outlet", "article"))
            rows = ({"id": s.key, **source_cells(s.sentences, s.extra)} for s in sources)
            write_table(["id", "cluster", *own], rows, out)
        self.say(summary(events) if sources else grouping.NO_GROUPS)


def _articles(file: Path, columns: dict[str, str]) -> list[Document]:
    found = [each for each in read_material(file, columns) if isinstance(each, Document)]
    if not found:
        raise InputError(f"{file.name} holds no article. A table of news needs a column text.")
    return found
