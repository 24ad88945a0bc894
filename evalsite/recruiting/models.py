"""How people come to a batch. Platform ids live here, and nowhere near the results."""

import unicodedata

from django.db import models
from django.db.models import Q
from django.urls import reverse

from evalsite.core.models import Project, Scoped
from evalsite.server.address import absolute
from evalsite.studies.assignment.endings import Ending
from evalsite.studies.models import Annotator, Batch, new_code, new_secret

PLATFORM_ID_LENGTH = 100
ID_CHARACTER = r"[\w.@+:=-]"


def new_codes() -> dict[str, str]:
    return {ending: new_code() for ending in map(str, Ending)}


def label_key(label: str) -> str:
    """Labels that differ only in letter case, spacing or Unicode form name the same person."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())


def _link(route: str, key: str) -> str:
    """Not through the root URLs, which would make a command import the whole admin."""
    return absolute(reverse(route, urlconf="evalsite.recruiting.urls", args=[key]))


class Recruitment(Scoped):
    """How a batch finds its annotators, and what is known of its study on a platform.

    `return_url` has {code} where the completion code goes. `places` is the study's number of
    places, or None while that is still the number stated at launch. `unmatched_places` are held by
    submissions of people who never consented here.

    The remaining fields are for a study that Evalsite drafted on Prolific: its id, the URL that it
    sends people to, its status, when statuses were last requested and received, and the error of
    the last request, if it failed.
    """

    class Way(models.TextChoices):
        OPEN = "open", "An open link, for anyone who has it"
        INVITATIONS = "invitations", "Personal invitations only"
        PROLIFIC = "prolific", "Prolific"
        PLATFORM = "platform", "Another platform that passes an id and takes a completion code"

    batch = models.OneToOneField(Batch, models.CASCADE, related_name="recruitment")
    way = models.CharField(max_length=15, choices=Way, default=Way.OPEN)
    key = models.CharField(max_length=40, unique=True, default=new_secret)
    participant_parameter = models.CharField(max_length=50, blank=True)
    submission_parameter = models.CharField(max_length=50, blank=True)
    return_url = models.CharField(max_length=500, blank=True)
    codes = models.JSONField(default=new_codes)
    currency = models.CharField(max_length=1, default="£")
    hourly_pay = models.DecimalField(max_digits=6, decimal_places=2, default=9)
    screen_outs = models.PositiveIntegerField(null=True)
    places = models.PositiveIntegerField(null=True)
    unmatched_places = models.PositiveIntegerField(default=0)
    pays_screen_outs = models.BooleanField(default=True)
    study_id = models.CharField(max_length=PLATFORM_ID_LENGTH, blank=True)
    study_url = models.TextField(blank=True)
    study_status = models.CharField(max_length=50, blank=True)
    requested_at = models.DateTimeField(null=True)
    synced_at = models.DateTimeField(null=True)
    sync_error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.get_way_display()

    @property
    def on_platform(self) -> bool:
        return self.way in (self.Way.PROLIFIC, self.Way.PLATFORM)

    @property
    def platform_name(self) -> str:
        return "Prolific" if self.way == self.Way.PROLIFIC else "the platform"

    @property
    def link(self) -> str:
        return _link("join", self.key)


class Invitation(Scoped):
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="invitations")
    label = models.CharField(max_length=200)
    key = models.CharField(max_length=40, unique=True, default=new_secret)
    annotator = models.OneToOneField(
        Annotator, models.PROTECT, null=True, related_name="invitation"
    )

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.label

    @property
    def link(self) -> str:
        return _link("invitation", self.key)


class Participant(Scoped):
    """Who an annotator is on the platform. Both ids are blank once they have been erased."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="participants")
    annotator = models.OneToOneField(Annotator, models.PROTECT, related_name="participant")
    participant_id = models.CharField(max_length=PLATFORM_ID_LENGTH, blank=True)
    submission_id = models.CharField(max_length=PLATFORM_ID_LENGTH, blank=True)
    platform_status = models.CharField(max_length=50, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["batch", "participant_id"],
                condition=~Q(participant_id=""),
                name="one_annotator_a_participant",
            )
        ]

    def __str__(self) -> str:
        return self.participant_id or "erased"


class Erased(Scoped):
    """The keyed hash of an id or a label that `erasure.erase` removed."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    digest = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="erased_once")]

    def __str__(self) -> str:
        return self.digest
