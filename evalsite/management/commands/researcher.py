from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.models import Role, find_project
from evalsite.projects import members


class Command(commands.Command):
    help = "Create a login, or reset its password, and print the new password."
    uses_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "name", help="a new login with no --project or --role becomes an administrator"
        )
        rights = parser.add_mutually_exclusive_group()
        rights.add_argument(
            "--role",
            choices=[role.name.lower() for role in Role],
            help="in the project: by default the one that they have, or else researcher",
        )
        rights.add_argument(
            "--administrator", action="store_true", help="give every right in every project"
        )

    def handle(
        self, *, name: str, project: str | None, role: str | None, administrator: bool, **_: Any
    ) -> None:
        user, unspecified = members.find_login(name), project is None and role is None
        name = user.username if user else name
        if administrator or (unspecified and user is None):
            password = members.set_up_administrator(name)
            self.say(f"{name} is an administrator, with every right in every project.")
        elif user and unspecified:
            password = members.reset_password(user)
            self.say(f"{name} keeps their rights: {members.describe_rights(user)}.")
            if not (user.is_active and user.is_staff):
                self.say("The login stays switched off. --role or --administrator switches it on.")
        else:
            member, password = members.set_up_member(
                name, project=find_project(project), role=Role[role.upper()] if role else None
            )
            stays = " They also stay an administrator." if member.user.is_superuser else ""
            self.say(f"{name} is now {member}.{stays}")
        self.say(f"The password of {name} is:")
        self.stdout.write(password)
