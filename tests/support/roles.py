"""Projects, and clients that are logged in as their members."""

from django.contrib.auth.models import User
from django.test import Client

from evalsite.core.models import Project, first_project
from evalsite.projects.models import Member


def main():
    return Project.objects.get(pk=first_project())


def another(name="Other"):
    main()
    return Project.objects.create(name=name)


def member(role, project=None, name=None):
    user, _ = User.objects.get_or_create(username=name or role.name.lower(), is_staff=True)
    Member.objects.create(project=project or main(), user=user, role=role)
    (client := Client()).force_login(user)
    return client
