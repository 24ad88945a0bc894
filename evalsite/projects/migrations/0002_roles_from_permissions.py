"""A login gets the highest role for which it had every permission, so that nobody gains a right.

Superusers stay what they are. The permissions and groups stay stored, and have no effect.
"""

from typing import Any

from django.db import migrations
from django.db.models import Q

from evalsite.core.models import first_project

# What viewers, researchers and owners each need beyond the role before.
NEEDED = [
    {"studies.batch": "view", "studies.judgment": "view", "results.importedratings": "view"},
    {
        "generation.corpus": "view add delete",
        "generation.source": "view delete",
        "generation.output": "view add delete",
        "generation.job": "view add change delete",
        "reduction.collection": "view add change delete",
        "reduction.ruleset": "view add delete",
        "studies.batch": "add change delete",
        "studies.annotator": "view change",
        "studies.customquestionnaire": "view add change delete",
        "studies.customquestion": "add change delete",
        "results.importedratings": "add delete",
    },
    {"recruiting.participant": "view change", "auth.user": "add change"},
]


def role_for(held: set[tuple[str, str]]) -> int:
    for role, needed in enumerate(NEEDED):
        for model, verbs in needed.items():
            app, name = model.split(".")
            if not {(app, f"{verb}_{name}") for verb in verbs.split()} <= held:
                return role
    return len(NEEDED)


def give_roles(apps: Any, _: Any) -> None:
    permissions = apps.get_model("auth", "Permission").objects
    for user in apps.get_model("auth", "User").objects.filter(is_staff=True, is_superuser=False):
        theirs = permissions.filter(Q(user=user) | Q(group__user=user))
        if role := role_for(set(theirs.values_list("content_type__app_label", "codename"))):
            apps.get_model("projects", "Member").objects.get_or_create(
                project_id=first_project(), user=user, defaults={"role": role}
            )


class Migration(migrations.Migration):
    dependencies = [("projects", "0001_initial"), ("auth", "0012_alter_user_first_name_max_length")]

    operations = [migrations.RunPython(give_roles, migrations.RunPython.noop)]
