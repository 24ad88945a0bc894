"""What the commands `pause`, `resume` and `close` share."""

from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.wording import amount
from evalsite.studies import records
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Batch, find_batch


class StateCommand(commands.Command):
    uses_database = True
    state: Batch.State

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="of the batch")

    def handle(self, *, name: str, **_: Any) -> None:
        lifecycle.set_state(batch := find_batch(name), self.state)
        counted = records.counted(batch)
        planned = amount(batch.slots, "judgment")
        self.say(f"“{batch}” is {self.state}, with {counted:,} of its {planned}.")
