from django.db import models

from evalsite.core.models import Project, Scoped
from evalsite.jobs.models import Job


class StoredReply(Scoped):
    """A `Reply`, under its endpoint and the digest of its request, with the job that paid for it.

    The `endpoint` is empty where it was not recorded. The first to ask for that reply claims it.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    endpoint = models.CharField(max_length=64, default="")
    digest = models.CharField(max_length=64)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="replies")
    text = models.TextField()
    finish_reason = models.TextField()
    refusal = models.TextField()
    input_tokens = models.BigIntegerField()
    output_tokens = models.BigIntegerField()

    class Meta:
        db_table = "generation_storedreply"
        constraints = [
            models.UniqueConstraint(
                fields=["project", "digest", "endpoint"], name="one_reply_an_endpoint"
            )
        ]

    def __str__(self) -> str:
        return self.text
