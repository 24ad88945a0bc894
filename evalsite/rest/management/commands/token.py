from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.errors import InputError
from evalsite.core.models import Project, current_project
from evalsite.projects import members
from evalsite.rest import tokens


class Command(commands.Command):
    help = "Print a new API token for a login, with that login's role in the project."
    uses_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("login", metavar="LOGIN")
        parser.add_argument("--name", default="", help="to tell it from others in the admin")

    def handle(self, *, login: str, name: str, **_: Any) -> None:
        if (user := members.find_login(login)) is None:
            raise InputError(f"There is no login “{login}”. `evalsite researcher` makes one.")
        project = Project.objects.get(pk=current_project())
        secret = tokens.create(user=user, project=project, name=name)
        role = members.roles_of(user)[project].label.lower()
        self.say(f"This token acts as {user}, {role} of “{project}”. It is not shown again:")
        self.stdout.write(secret)
