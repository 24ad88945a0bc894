from django.db import models
from django.urls import reverse

from evalsite.core.models import InProject, unique_name
from evalsite.core.names import NAME_LENGTH
from generation.prompts.prompt import Prompt


class SavedPrompt(InProject):
    """A researcher's prompt, while it can still be edited. A run keeps its own copy."""

    name = models.CharField(max_length=NAME_LENGTH)
    settings = models.JSONField()

    class Meta:
        verbose_name = "prompt"
        ordering = ["name"]
        constraints = [unique_name("prompt")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("generation:prompt", args=[self.pk])

    @property
    def prompt(self) -> Prompt:
        return Prompt.read({**self.settings, "name": self.name})
