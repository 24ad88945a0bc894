"""Who belongs to a project. Projects themselves are in `evalsite.core.models`."""

from django.conf import settings
from django.db import models

from evalsite.core.models import Project, Role, Scoped


class Member(Scoped):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        ordering = ["-role", "pk"]
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role")]

    def __str__(self) -> str:
        return f"{self.get_role_display().lower()} of {self.project}"
