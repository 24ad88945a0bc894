from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.jobs.runner import QUEUES
from evalsite.server import supervisor
from evalsite.server.address import DEFAULT_PORT, absolute


class Command(commands.Command):
    help = "Migrate, then run the web server and the workers until Ctrl-C."
    uses_database = True
    whole_installation = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=DEFAULT_PORT)
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--no-worker", action="store_true", help="they run elsewhere")

    def handle(self, *, host: str, port: int, no_worker: bool, **options: Any) -> None:
        with supervisor.running(supervisor.listen(host, port), () if no_worker else QUEUES):
            self.started(**options)
            supervisor.wait_for_ever()

    def started(self, **options: Any) -> None:
        self.say(f"Admin: {absolute('/admin/')}")
        if not User.objects.exists():
            self.say("Nobody can log in yet. In another terminal, run: evalsite researcher NAME")
        self.say("Ctrl-C stops everything.")
