from typing import Any

from django.core.management import CommandParser

from evalsite.rest import commands
from evalsite.results.commands import TableCommand
from evalsite.results.statistics.report import SPECIAL_TABLES, TABLES
from evalsite.results.study import RECORDS


class Command(commands.Command, TableCommand):
    help = "Print the judgments or a table of results of a batch, or of several together."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "names", nargs="+", metavar="NAME", help="of a batch, or of imported ratings"
        )
        self.add_table_arguments(parser, (*RECORDS, *TABLES, *SPECIAL_TABLES))

    def handle(self, *args: Any, names: list[str], **options: Any) -> None:
        self.write(self.site(options).ratings(names), options)
