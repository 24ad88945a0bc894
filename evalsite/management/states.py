"""What the commands `pause`, `resume` and `close` share."""

from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.wording import amount
from evalsite.studies import records
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Batch, find_batch


def change_state(batch: Batch, state: Batch.State) -> str:
    """Returns a sentence that says where the batch now stands."""
    lifecycle.set_state(batch, state)
    planned = amount(batch.slots, "judgment")
    return f"“{batch}” is {state}, with {records.counted(batch):,} of its {planned}."


class StateCommand(commands.Command):
    uses_database = True
    state: Batch.State

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="of the batch")

    def handle(self, *, name: str, **_: Any) -> None:
        self.say(change_state(find_batch(name), self.state))
