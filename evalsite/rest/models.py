from django.conf import settings
from django.db import models

from evalsite.core.models import Project, Scoped
from evalsite.core.names import NAME_LENGTH


class Token(Scoped):
    """A login's key to the HTTP API in one project. Only the hash of its secret is stored."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name or f"token {self.pk}"
