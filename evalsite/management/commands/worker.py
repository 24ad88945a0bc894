from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.jobs.runner import QUEUES
from evalsite.server import supervisor


class Command(commands.Command):
    help = "Run Celery workers until Ctrl-C: one for each --queue, or one for every queue."
    uses_database = True
    whole_installation = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queue", action="append", dest="queues", choices=QUEUES)

    def handle(self, *, queues: list[str] | None, **_: Any) -> None:
        with supervisor.running([], queues or QUEUES):
            self.say(f"Working on: {', '.join(queues or QUEUES)}. Ctrl-C stops.")
            supervisor.wait_forever()
