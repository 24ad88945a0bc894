from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.errors import InputError
from evalsite.jobs.runner import QUEUES
from evalsite.server import supervisor
from evalsite.server.address import DEFAULT_PORT, Server, announced, is_origin
from evalsite.server.supervisor import Web, listen

LOOPBACK = "127.0.0.1"


class Command(commands.Command):
    help = "Migrate, then run the web server and the workers until Ctrl-C."
    uses_database = True
    whole_installation = True

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--port", type=int, default=DEFAULT_PORT, metavar="N", help="by default 8000")
        add("--host", default=LOOPBACK, help="to listen on; with --public, for annotators only")
        add(
            "--public",
            metavar="URL",
            help="serve annotators under this address, from a tunnel or proxy, on a port of their "
            "own that has no admin",
        )
        add("--public-port", type=int, metavar="N", help="that port: by default --port plus 1")
        add("--no-worker", action="store_true", help="they run elsewhere")

    def handle(self, *, host: str, port: int, no_worker: bool, **options: Any) -> None:
        public, public_port = options["public"], options["public_port"]
        if public is not None:
            public = _clean_url(public)
            admin = listen(LOOPBACK, port, "--port")
            if public_port is None:
                public_port = admin.getsockname()[1] + 1
            annotators = listen(host, public_port, "--public-port")
            role = {"EVALSITE_URL": public, "EVALSITE_ANNOTATORS_ONLY": "1"}
            sites = [Web(admin, 1), Web(annotators, settings.WEB_PROCESSES, role)]
            self.say(
                f"Annotators: {public}\nPoint the tunnel or proxy at the annotators' port: "
                f"http://{LOOPBACK if host == '0.0.0.0' else host}:{annotators.getsockname()[1]}"
            )
        elif public_port is not None:
            raise InputError("--public-port needs --public, as in --public https://NAME.")
        else:
            sites = [Web(listen(host, port, "--port"), settings.WEB_PROCESSES)]
        self.server = Server(sites[0].listener.getsockname()[1], public or "")
        with announced(self.server), supervisor.running(sites, () if no_worker else QUEUES):
            self.started(**options)
            supervisor.wait_forever()

    def started(self, **options: Any) -> None:
        self.say(f"Admin: {settings.PUBLIC_URL or self.server.local}/admin/")
        if not User.objects.exists():
            self.say("Nobody can log in yet. In another terminal, run: evalsite researcher NAME")
        self.say("Ctrl-C stops everything.")


def _clean_url(text: str) -> str:
    if settings.PUBLIC_URL:
        raise InputError(
            "EVALSITE_URL opens the whole site, with its admin, and --public only the annotators' "
            "pages. Use one or the other."
        )
    if not is_origin(url := text.strip().rstrip("/")):
        raise InputError("--public must look like https://rate.example.org, with no path.")
    return url
