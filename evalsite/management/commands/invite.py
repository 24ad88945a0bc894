from typing import Any

from django.core.management import CommandParser

from evalsite.core.tables import write_table
from evalsite.rest import commands


class Command(commands.Command):
    help = "Print a personal link to a batch for each label. A label keeps the link that it has."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="of the batch")
        parser.add_argument("labels", nargs="+", metavar="LABEL", help="a name or an address")

    def handle(self, *, name: str, labels: list[str], **options: Any) -> None:
        self.report(invited := self.site(options).invite(name, labels))
        rows = ({"label": label, "link": link} for label, link in invited.links.items())
        write_table(("label", "link"), rows)
