import secrets
from datetime import timedelta

from django.db import models
from django.db.models.functions import Now
from django.urls import reverse

from evalsite.core.models import (
    InProject,
    Scoped,
    StagedInProject,
)


class Job(InProject):
    """Background work. Its chunks are the record of what is done.

    `state` says whether workers may take them, and if not, why. People are shown `status`.
    """

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=50)
    queue = models.CharField(max_length=20)
    title = models.TextField()
    params = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING, db_index=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField()
    result = models.JSONField(null=True, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        db_table = "generation_job"
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("admin:jobs_job_change", args=[self.pk])

    @property
    def running(self) -> bool:
        return self.state == self.State.RUNNING

    @property
    def status(self) -> str:
        """Waiting, running, done, done with failures, failed or cancelled."""
        if self.running and not self.chunks.filter(leased_until__gt=Now()).exists():
            return "waiting"
        if self.state == self.State.DONE and self.failures.exists():
            return "done with failures"
        return str(self.state)


class Chunk(Scoped):
    """A piece of a job. Whoever raised `attempts` last holds its lease, until `leased_until`.

    The lease outlasts the work, so a job does not seem to wait between two chunks.
    """

    class State(models.TextChoices):
        OPEN = "open"
        DONE = "done"
        FAILED = "failed"

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks")
    payload = models.JSONField(null=True)
    size = models.PositiveIntegerField(default=1)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN, db_index=True)
    attempts = models.PositiveIntegerField(default=0)
    attempts_allowed = models.PositiveIntegerField()
    leased_until = models.DateTimeField(db_default=Now())

    class Meta:
        db_table = "generation_chunk"

    def __str__(self) -> str:
        return f"chunk {self.pk}"


class Failure(Scoped):
    """Something that a job could not do, such as one source, while the rest went on."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="failures")
    subject = models.TextField()
    reason = models.TextField()

    class Meta:
        db_table = "generation_failure"
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.subject}: {self.reason}"


class Worker(models.Model):
    """The last sign of life from any worker on a queue."""

    SILENCE = timedelta(seconds=30)

    queue = models.CharField(max_length=20, primary_key=True)
    seen_at = models.DateTimeField()

    class Meta:
        db_table = "generation_worker"

    def __str__(self) -> str:
        return self.queue

    @classmethod
    def live_queues(cls) -> set[str]:
        return set(cls.objects.filter(seen_at__gt=Now() - cls.SILENCE).values_list("pk", flat=True))


def upload_key() -> str:
    return secrets.token_hex(16)


class StoredUpload(StagedInProject):
    """A file that a form has brought. It is deleted once it has been used, or else after `KEPT`."""

    KEPT = timedelta(days=1)

    key = models.CharField(max_length=32, unique=True, default=upload_key)
    name = models.TextField()
    size = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def read(self, size: int = -1, /) -> bytes:
        """Always the whole content, so that it can be read again and again."""
        return b"".join(self.parts.order_by("pk").values_list("data", flat=True))

    @classmethod
    def expired(cls) -> models.QuerySet["StoredUpload"]:
        running = Job.objects.filter(state=Job.State.RUNNING, params__has_key="uploads")
        needed = [key for keys in running.values_list("params__uploads", flat=True) for key in keys]
        return cls.objects.filter(created_at__lt=Now() - cls.KEPT).exclude(pk__in=needed)


class UploadPart(Scoped):
    """A piece of a file, small enough that writing it keeps nobody waiting."""

    upload = models.ForeignKey(StoredUpload, models.CASCADE, related_name="parts")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"part {self.pk}"
