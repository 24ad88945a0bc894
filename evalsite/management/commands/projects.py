from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.models import Project, Role
from evalsite.core.names import clean_name
from evalsite.core.tables import write_table


class Command(commands.Command):
    help = "List the projects with their members, or add a project."
    uses_database = True
    whole_installation = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--add", metavar="NAME", help="unless there is one of this name")

    def handle(self, *, add: str | None, **_: Any) -> None:
        if add is not None:
            Project.objects.get_or_create(name=clean_name(add))
        found = Project.objects.values_list("name", "members__user__username", "members__role")
        rows = (
            {"project": project, "login": login, "role": role and Role(role).label.lower()}
            for project, login, role in found.order_by("pk", "-members__role", "members")
        )
        write_table(("project", "login", "role"), rows)
