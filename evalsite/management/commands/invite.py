from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.tables import write_table
from evalsite.recruiting import admission
from evalsite.server import reachability
from evalsite.studies.models import find_batch


class Command(commands.Command):
    help = "Print a personal link to a batch for each label. A label keeps the link that it has."
    uses_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="of the batch")
        parser.add_argument("labels", nargs="+", metavar="LABEL", help="a name or an address")

    def handle(self, *, name: str, labels: list[str], **_: Any) -> None:
        links = admission.links_for(find_batch(name), labels)
        self.say(reachability.check().message)
        write_table(("label", "link"), ({"label": who, "link": to} for who, to in links.items()))
