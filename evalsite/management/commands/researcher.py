from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.models import Role, find_project
from evalsite.projects import members


class Command(commands.Command):
    help = (
        "Create a login, or reset it, and print its new password. With neither --project nor "
        "--role, it becomes an administrator, who has every right in every project."
    )
    uses_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "--role",
            choices=[role.name.lower() for role in Role],
            help="in the project: by default the one that they have, or else researcher",
        )

    def handle(self, *, name: str, project: str | None, role: str | None, **_: Any) -> None:
        if project is None and role is None:
            password = members.set_up_administrator(name)
            self.say(f"{name} is an administrator, with every right in every project.")
        else:
            member, password = members.set_up_member(
                name, project=find_project(project), role=Role[role.upper()] if role else None
            )
            stays = " They also stay an administrator." if member.user.is_superuser else ""
            self.say(f"{name} is now {member}.{stays}")
        self.say(f"The password of {name} is:")
        self.stdout.write(password)
