"""Logins and their roles. An administrator is a superuser, and counts as every project's owner."""

import secrets
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from evalsite.core.errors import InputError
from evalsite.core.models import Project, Role, first_project
from evalsite.projects.models import Member


def roles_of(user: Any) -> dict[Project, Role]:
    if not (user.is_active and user.is_staff):
        return {}
    if user.is_superuser:
        projects = list(Project.objects.all()) or [Project.objects.get(pk=first_project())]
        return dict.fromkeys(projects, Role.OWNER)
    memberships = user.memberships.select_related("project").order_by("project")
    return {member.project: Role(member.role) for member in memberships}


def clean_login(name: str) -> str:
    try:
        return User._meta.get_field("username").clean(User.normalize_username(name), None)
    except ValidationError as error:
        raise InputError(error.messages[0]) from error


def find_login(name: str) -> User | None:
    """The login with this name, or else one that differs from it only in letter case."""
    name = clean_login(name)
    exact = User.objects.filter(username=name).first()
    return exact or User.objects.filter(username__iexact=name).first()


def describe_rights(user: User) -> str:
    roles = ["administrator"] if user.is_superuser else map(str, user.memberships.all())
    return ", ".join(roles) or "in no project"


def set_up_administrator(name: str) -> str:
    """Give this login, new or not, every right and a new random password."""
    return _reset(name, is_superuser=True)[1]


@transaction.atomic
def set_up_member(name: str, *, project: int, role: Role | None) -> tuple[Member, str]:
    """Give this login, new or not, a place in the project and a new random password."""
    user, password = _reset(name)
    member, _ = Member.objects.update_or_create(
        project_id=project,
        user=user,
        defaults={"role": role} if role else {},
        create_defaults={"role": role or Role.RESEARCHER},
    )
    return member, password


def _reset(name: str, **rights: bool) -> tuple[User, str]:
    rights |= {"is_staff": True, "is_active": True}
    user, _ = User.objects.update_or_create(username=clean_login(name), defaults=rights)
    return user, reset_password(user)


def reset_password(user: User) -> str:
    user.set_password(password := secrets.token_hex(8))
    user.save()
    return password


class LoginExists(InputError):
    """The name belongs to a login outside the project, which may be another person's."""

    def __init__(self, user: User) -> None:
        super().__init__(f"There is already a login named {user}.")
        self.user = user


@transaction.atomic
def add(*, project: int, name: str, role: Role, password: str, confirmed: str = "") -> Member:
    """A new name gets a login with this password. Whoever is a member already keeps their role.
    Any other existing login is added only if its name is `confirmed`."""
    existing = find_login(name)
    user = existing or User.objects.create_user(clean_login(name), password=password, is_staff=True)
    if not (user.is_active and user.is_staff):
        raise InputError(f"The login {user} is switched off. An administrator can switch it on.")
    if existing and confirmed != user.username and not user.memberships.filter(project=project):
        raise LoginExists(user)
    return Member.objects.get_or_create(project_id=project, user=user, defaults={"role": role})[0]


@transaction.atomic
def change(member: Member, *, role: Role | None, by: Any) -> None:
    """With no role, the member is removed. Only an administrator may leave a project ownerless."""
    Project.objects.select_for_update().get(pk=member.project_id)
    row = Member.objects.filter(pk=member.pk)
    if role:
        row.update(role=role)
    else:
        row.delete()
    owners = member.project.members.filter(role=Role.OWNER, user__is_active=True)
    if not (by.is_superuser or owners.exists()):
        raise InputError("A project needs an owner. Make somebody else one first.")
