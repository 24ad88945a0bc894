from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.urls import reverse

from evalsite import demo
from evalsite.core.errors import InputError
from evalsite.core.models import first_project
from evalsite.core.progress import notice
from evalsite.core.scoping import within
from evalsite.management.commands import serve
from evalsite.server.address import absolute
from evalsite.studies.models import Batch


class Command(serve.Command):
    help = "Serve, with a researcher's login, made-up pairs and open batches."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--simulate", action="store_true", help="also fill a batch with simulated annotators"
        )

    def started(self, **options: Any) -> None:
        login = {"Admin": absolute("/admin/"), "Login": demo.LOGIN, "Password": demo.password()}
        self._show(login)
        self.say("The site is up, and a link follows for each batch. Ctrl-C stops everything.")
        with notice(settings.HOME, "Opening the demo's batches"):
            for label, open_batch in demo.batches(simulate=options["simulate"]):
                self._open(label, open_batch)
        self.say("Ready.")

    def _open(self, label: str, open_batch: Callable[[], Batch]) -> None:
        """One batch that cannot be made does not hold up the others."""
        try:
            with within(first_project()):
                batch = open_batch()
        except InputError as error:
            self.say(f"One of the demo's batches could not be opened. {error}")
        else:
            results = absolute(reverse("results:batch", args=[batch.pk]))
            self._show({label: results if batch.simulated else batch.recruitment.link})

    def _show(self, lines: dict[str, str]) -> None:
        for label, value in lines.items():
            self.stdout.write(f"{label + ':':19}{value}")
        self.stdout.flush()
