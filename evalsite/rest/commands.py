"""The base of the commands that also work on another installation."""

from typing import TYPE_CHECKING, Any, TypeAlias

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.rest import client, schemas

if TYPE_CHECKING:
    from evalsite.rest.local import Local

Site: TypeAlias = "Local | client.Remote"


class Command(commands.Command):
    """`site` is the server that EVALSITE_SERVER names, or else this installation."""

    @property
    def uses_database(self) -> bool:  # type: ignore[override]
        return not client.is_set()

    def create_parser(self, *args: Any, **options: Any) -> CommandParser:
        parser = super().create_parser(*args, **options)
        if not self.uses_database:
            commands.add_project(parser)
        return parser

    def site(self, options: dict[str, Any]) -> Site:
        if client.is_set():
            return client.from_environment(options["project"])
        from evalsite.rest.local import Local

        return Local()

    def report(self, outcome: schemas.Outcome) -> None:
        for message in outcome.messages:
            self.say(message)


class StateCommand(Command):
    """What `pause`, `resume` and `close` share."""

    state: schemas.State

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="of the batch")

    def handle(self, *, name: str, **options: Any) -> None:
        self.report(self.site(options).set_state(name, self.state))
