from typing import Any

from django.db import models
from django.urls import reverse

from evalsite.core.models import Scoped, StagedInProject, unique_name
from evalsite.core.names import NAME_LENGTH
from evalsite.core.wording import amount
from evalsite.corpora.system_settings import describe_settings
from evalsite.jobs.models import Job
from evalsite.results.statistics.judges import Judge


class ImportedRatings(StagedInProject):
    """Ratings that were collected elsewhere, with their annotators already under pseudonyms."""

    TAKEN = "There are already ratings named “{}”."

    name = models.CharField(max_length=NAME_LENGTH)
    scoring = models.TextField()
    text_columns = models.JSONField()
    details = models.JSONField()
    # What an uploaded bundle said about its design and exclusions, as an `imports.record.Record`.
    record = models.JSONField(default=dict)
    count = models.PositiveIntegerField("rows")
    created_at = models.DateTimeField("imported at", auto_now_add=True)

    class Meta:
        verbose_name, verbose_name_plural = "set of imported ratings", "imported ratings"
        ordering = ["-pk"]
        constraints = [unique_name("import")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("results:imported", args=[self.pk])


class ImportedRows(Scoped):
    """A few hundred rows of an import, so that no one write is long."""

    SIZE = 200

    imported = models.ForeignKey(ImportedRatings, models.CASCADE, related_name="parts")
    rows = models.JSONField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"part {self.pk}"


class StoredJudge(StagedInProject):
    """A `Judge` of a batch or of imported ratings. It was `asked` here, or else imported."""

    HIDDEN = dict.fromkeys(["project_id", "batch", "ratings", "job"])

    batch = models.ForeignKey("studies.Batch", models.CASCADE, null=True, related_name="judges")
    ratings = models.ForeignKey(ImportedRatings, models.CASCADE, null=True, related_name="judges")
    name = models.CharField(max_length=NAME_LENGTH)
    settings = models.JSONField()
    asked = models.BooleanField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    class Meta:
        verbose_name = "judge"
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["batch", "name"], name="one_judge_a_batch"),
            models.UniqueConstraint(fields=["ratings", "name"], name="one_judge_an_import"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("judges:judge", args=[self.pk])

    @property
    def rated(self) -> Any:
        return self.batch or self.ratings

    @property
    def noun(self) -> str:
        return "metric" if "metric" in self.settings else "model"

    @property
    def origin(self) -> str:
        if "built_in" in self.settings:
            return "It is the built-in entailment model."
        told = {
            key: value for key, value in self.settings.items() if key not in ("schema", "metric")
        }
        how = f", with {describe_settings(told, '')}" if told else ""
        return f"It was {'asked here' if self.asked else 'imported'}{how}."

    @property
    def has_answers(self) -> bool:
        return self.parts.exclude(rows=[]).exists()

    @property
    def unfinished(self) -> str:
        """Why it lacks some answers, if its job can tell."""
        if self.job is None:
            return ""
        if self.job.state != Job.State.DONE:
            return f"job {self.job.status}"
        if (
            self.batch
            and self.batch.items.filter(kind="real", withdrawn=False).count() > self.job.total
        ):
            return "the batch has grown since"
        failed = self.job.failures.count()
        return f"{amount(failed, 'item')} failed" if failed else ""

    def judge(self) -> Judge:
        parts = self.parts.order_by("pk").values_list("rows", flat=True)
        return Judge(self.name, [row for rows in parts for row in rows], self.settings)


class JudgePart(Scoped):
    """Some of a judge's rows: a few hundred of a file's, or one chunk of its job."""

    judge = models.ForeignKey(StoredJudge, models.CASCADE, related_name="parts")
    rows = models.JSONField()

    def __str__(self) -> str:
        return f"part {self.pk}"
