from typing import ClassVar

from django.db import models
from django.urls import reverse

from evalsite.core.models import InProject, Scoped, ScopedManager, StagedInProject, unique_name
from evalsite.core.names import NAME_LENGTH
from evalsite.corpora.models import Corpus
from evalsite.jobs.models import Job


class Collection(StagedInProject):
    """News, or sentences with references, with what each stage has made of them so far."""

    TAKEN = "There is already a collection named “{}”."

    name = models.CharField(max_length=NAME_LENGTH)
    feeds = models.JSONField(default=list)
    # The documents' primary keys by topic, and the fingerprints of the sentences to ignore.
    clusters = models.JSONField(default=list)
    boilerplate = models.JSONField(default=list)
    # The only job that may change the collection, and how many stages have current results.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    stages_done = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [unique_name("collection")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:reduction_collection_change", args=[self.pk])

    @property
    def empty(self) -> bool:
        return not (self.documents.exists() or self.pairs.exists())


class Document(Scoped):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="documents")
    title = models.TextField(blank=True)
    cluster = models.TextField(blank=True)
    url = models.TextField(blank=True)
    outlet = models.TextField(blank=True, default="")
    text = models.TextField()

    def __str__(self) -> str:
        return self.title or self.text[:80]


class Pair(Scoped):
    """A paraphrase, a title with its sentence, or a reference. `examples` are its parsed cases."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="pairs")
    digest = models.CharField(max_length=64)
    kind = models.CharField(max_length=20)
    cases = models.PositiveIntegerField(default=0)
    longer = models.TextField()
    shorter = models.TextField()
    examples = models.JSONField(default=list)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["collection", "digest"], name="one_pair")]

    def __str__(self) -> str:
        return self.longer


class Event(Scoped):
    """The articles behind those sources of a corpus that have this `cluster`.

    Each of the `articles` has its `outlet`, `name` and `title`, and its sentences that are in no
    group, as `similar` and `unmatched`.
    """

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="events")
    cluster = models.TextField()
    title = models.TextField(blank=True)
    articles = models.JSONField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title or self.cluster


class RuleSetManager(ScopedManager["RuleSet"]):
    def get_queryset(self) -> models.QuerySet["RuleSet"]:
        return super().get_queryset().defer("data")  # It runs to megabytes.


class RuleSet(InProject):
    """Never changed once stored. `data` is the JSON of `reduction.rules.ruleset`."""

    name = models.CharField(max_length=NAME_LENGTH)
    collection = models.ForeignKey(Collection, models.SET_NULL, null=True, related_name="rule_sets")
    created_at = models.DateTimeField(auto_now_add=True)
    data = models.JSONField()

    objects: ClassVar[RuleSetManager] = RuleSetManager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.name} (rule set {self.pk})"

    def get_absolute_url(self) -> str:
        return reverse("admin:reduction_ruleset_change", args=[self.pk])
