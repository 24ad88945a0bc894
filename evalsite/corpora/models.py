from typing import ClassVar

from django.db import models
from django.urls import reverse

from evalsite.core.models import (
    Scoped,
    ScopedManager,
    Staged,
    StagedInProject,
    unique_name,
)
from evalsite.core.names import NAME_LENGTH
from evalsite.corpora.files import ID_LENGTH, SENTENCE_COLUMNS
from evalsite.corpora.records import SourceRecord
from evalsite.corpora.sentences import MAX_SENTENCES
from evalsite.jobs.models import Job


class Corpus(StagedInProject):
    """A named set of sources. `sentences` is 0, 1, or the most of any source, which has 2 to 6."""

    TAKEN = "There is already a corpus named “{}”. Choose another name."

    name = models.CharField(max_length=NAME_LENGTH)
    sentences = models.PositiveSmallIntegerField("sentences a source")
    columns = models.JSONField("other columns", default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        db_table = "generation_corpus"
        verbose_name_plural = "corpora"
        ordering = ["-pk"]
        constraints = [unique_name("corpus")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:corpora_corpus_change", args=[self.pk])

    @property
    def noun(self) -> str:
        """What each of its sources is."""
        return ("source", "sentence", "pair", "group")[min(self.sentences, 3)]

    @property
    def source_columns(self) -> list[str]:
        """What a prompt can ask for. `columns` also has those that belong to imported outputs."""
        extra = self.sources.values_list("extra", flat=True).first() or ()
        return [*SENTENCE_COLUMNS[self.sentences], *extra]


class Source(Scoped):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="sources")
    key = models.CharField("id", max_length=ID_LENGTH)
    sentences = models.JSONField()
    extra = models.JSONField("other columns", default=dict, blank=True)

    class Meta:
        db_table = "generation_source"
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["corpus", "key"], name="one_source_an_id")]

    def __str__(self) -> str:
        return self.key

    @property
    def record(self) -> SourceRecord:
        return SourceRecord(self.key, tuple(self.sentences), self.extra)


class Run(Staged):
    """One system's outputs in a corpus, with the `settings` of its `Recipe`. Its name stands for
    it while it is `current`. Imported outputs have no job."""

    HIDDEN = {"current": False, "job_id": None}

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="runs")
    name = models.CharField("system", max_length=NAME_LENGTH)
    settings = models.JSONField(default=dict)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="runs")
    current = models.BooleanField(default=True)

    class Meta:
        db_table = "generation_run"
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["corpus", "name"], condition=models.Q(current=True), name="one_run_a_name"
            )
        ]

    def __str__(self) -> str:
        return self.name


class CurrentOutputs(ScopedManager["Output"]):
    def get_queryset(self) -> models.QuerySet["Output"]:
        return super().get_queryset().filter(run__current=True).select_related("run")


class Output(Scoped):
    BOTH = 0

    source = models.ForeignKey(Source, models.CASCADE, related_name="outputs")
    run = models.ForeignKey(
        Run, models.CASCADE, related_name="outputs", verbose_name="system", db_index=False
    )
    premise = models.PositiveSmallIntegerField(
        default=BOTH, choices=[(BOTH, "all"), *((n, str(n)) for n in range(1, MAX_SENTENCES + 1))]
    )
    text = models.TextField(blank=True)
    details = models.JSONField(default=dict, blank=True)

    objects: ClassVar[CurrentOutputs] = CurrentOutputs()

    class Meta:
        db_table = "generation_output"
        ordering = ["pk"]
        indexes = [models.Index(fields=["run", "source"], name="sources_of_a_run")]
        constraints = [
            models.UniqueConstraint(fields=["source", "run", "premise"], name="one_output")
        ]

    def __str__(self) -> str:
        return f"{self.system}: {self.text}"

    @property
    def system(self) -> str:
        return self.run.name
