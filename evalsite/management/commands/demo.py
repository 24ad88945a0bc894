from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from evalsite import demo
from evalsite.core.errors import InputError
from evalsite.core.models import first_project
from evalsite.core.progress import notice
from evalsite.core.scoping import within
from evalsite.management.commands import serve
from evalsite.server.address import admin_url


class Command(serve.Command):
    help = "Serve, with a researcher's login, made-up pairs and articles, and open batches."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--simulate", action="store_true", help="also fill a batch with simulated annotators"
        )

    def started(self, **options: Any) -> None:
        login = {"Admin": admin_url("/admin/"), "Login": demo.LOGIN, "Password": demo.password()}
        self._show(login)
        self.say(
            "The site is up, and links follow as their pages get ready. Ctrl-C stops everything."
        )
        with notice(settings.HOME, "Preparing the demo"):
            for label, prepare in demo.links(simulate=options["simulate"]):
                self._open(label, prepare)
        self.say("Ready.")

    def _open(self, label: str, prepare: Callable[[], str]) -> None:
        """One part that cannot be made does not hold up the others."""
        try:
            with within(first_project()):
                self._show({label: prepare()})
        except InputError as error:
            self.say(f"A part of the demo could not be prepared. {error}")

    def _show(self, lines: dict[str, str]) -> None:
        for label, value in lines.items():
            self.stdout.write(f"{label + ':':19}{value}")
        self.stdout.flush()
