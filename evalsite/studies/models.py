"""A batch and all that belongs to it. Nothing here points at a corpus: launching copies the texts.

An item has a slot for each judgment that it needs, and the database lets a slot take one counted
judgment. Items are cut into packets, and a packet is what one person rates in one sitting.
"""

import secrets
from datetime import datetime
from functools import cached_property, lru_cache

from django.db import connection, models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from evalsite.core.errors import InputError
from evalsite.core.models import InProject, Scoped, StagedInProject, unique_name
from evalsite.core.names import NAME_LENGTH
from evalsite.corpora.files import ID_LENGTH, source_cells
from evalsite.protocol.columns import OUTPUT_COLUMNS
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.protocol.rules import Rules
from evalsite.studies import sql
from evalsite.studies.annotation.translations import Translations


def new_secret() -> str:
    return secrets.token_urlsafe(18)


def secret_for(*request: object) -> str:
    """The same secret each time, so that a request which is sent twice makes one thing."""
    return salted_hmac("secret_for", repr(request), algorithm="sha256").hexdigest()[:36]


def new_code() -> str:
    """Something to read and type: it has no characters that look alike."""
    return "".join(secrets.choice("ACDEFHJKLMNPRTUVWXY3479") for _ in range(8))


class CustomQuestionnaire(InProject):
    """A researcher's own questionnaire, while it can still be edited."""

    name = models.SlugField(help_text="For the launch form and --questionnaire.")
    definition = models.TextField("questionnaire, in TOML")

    class Meta:
        verbose_name = "questionnaire"
        ordering = ["name"]
        constraints = [unique_name("questionnaire")]

    def __str__(self) -> str:
        return self.name


class Batch(StagedInProject):
    """One launched study, with its wording and rules frozen.

    - `empty` lists, by system, the ids of the sources whose output is not rated.
    - `output_counts` has, for shortenings and by system, how many outputs are `unchanged`, and
      the `rules` that matched in all its `sentences`, sampled or not.
    - `views` is the most views that any source has.
    - `share` is the number of items in the largest packet. Experts have no packets, and each one's
      share is all the items.
    - `min_gold` is the fewest gold items that anybody is shown.
    - `budget` is the number of judgments that was asked for, if any. `repeats` of the items then
      get one judgment more than `raters`, and are cut into `repeated_packets`.
    - `document` is the column that groups sources into documents, if any.
    - `words` replace our own on the annotator's pages.
    - `pauses` has the Unix times between which it was not open. The last may have no end yet.
    - `study_file` is as it was written. `settings` is the same in full and in one spelling, for
      telling whether a file has changed.
    - `growth` is the log of its growth. `follows` names the batch whose sources it took, and
      `keeps_out` has the keys of the batches whose people may not come.
    - `about` and `statements` are the study file's tables, and `demographics` the totals of a
      platform's export.
    """

    class State(models.TextChoices):
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    TAKEN = "There is already a batch named “{}”."

    name = models.CharField(max_length=NAME_LENGTH)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    pilot = models.BooleanField(default=False)
    simulated = models.BooleanField(default=False)
    wording = models.JSONField()
    study_file = models.TextField(blank=True)
    settings = models.TextField(blank=True)
    outputs_digest = models.CharField(max_length=64, blank=True)
    consent = models.TextField()
    language = models.CharField(max_length=35, default="en")
    words = models.JSONField(default=dict)
    plan = models.JSONField()
    quality_rules = models.JSONField()
    systems = models.JSONField()
    system_settings = models.JSONField(default=dict)
    baseline = models.CharField(max_length=NAME_LENGTH, blank=True)
    empty = models.JSONField()
    output_counts = models.JSONField(default=dict)
    columns = models.JSONField()
    checks = models.JSONField("practice, qualification and gold items")
    seed = models.PositiveIntegerField()
    raters = models.PositiveSmallIntegerField("judgments an item")
    items_a_person = models.PositiveIntegerField(null=True)
    seconds_an_item = models.PositiveIntegerField()
    reservation = models.DurationField()
    views = models.PositiveSmallIntegerField("views a source")
    source_count = models.PositiveIntegerField()
    item_count = models.PositiveIntegerField("items")
    share = models.PositiveIntegerField()
    packet_count = models.PositiveIntegerField("packets", default=0)
    min_gold = models.PositiveSmallIntegerField(default=0)
    budget = models.PositiveIntegerField(null=True)
    repeats = models.PositiveIntegerField(default=0)
    repeated_packets = models.PositiveIntegerField(default=0)
    document = models.TextField(blank=True)
    pauses = models.JSONField(default=list)
    experts = models.BooleanField(default=False)
    growth = models.JSONField(default=list)
    follows = models.CharField(max_length=NAME_LENGTH, blank=True)
    keeps_out = models.JSONField(default=list)
    about = models.JSONField(default=dict)
    statements = models.JSONField(default=dict)
    demographics = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "batches"
        ordering = ["-pk"]
        constraints = [unique_name("batch")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:studies_batch_change", args=[self.pk])

    @cached_property
    def questionnaire(self) -> Questionnaire:
        return Questionnaire.read(self.wording)

    @cached_property
    def rules(self) -> Rules:
        return Rules(**self.quality_rules)

    @cached_property
    def frames(self) -> dict[str, list[str]]:
        """Those that `item_page` has made."""
        return {}

    @property
    def translations(self) -> Translations:
        return Translations(self.language, self.words)

    @property
    def slots(self) -> int:
        """The number of judgments that are planned."""
        return self.item_count * self.raters + self.repeats

    @property
    def pages_a_person(self) -> int:
        return self.share + self.gold_for(self.share)

    def gold_for(self, items: int, *, shown: int = 0) -> int:
        """How many gold items go among so many real ones, for somebody who was `shown` some."""
        if not (every := self.rules.gold_every):
            return 0
        wanted = max(self.min_gold - shown, items // (every - 1))
        return max(0, min(wanted, self.checks["gold"] - shown))

    def was_open(self, time: datetime) -> bool:
        moment = time.timestamp()
        return not any(at <= moment <= (end or moment) for at, end in self.pauses)

    def seconds_open(self, since: datetime, until: datetime) -> float:
        first, last = since.timestamp(), until.timestamp()
        paused = sum(max(0, min(last, end or last) - max(first, at)) for at, end in self.pauses)
        return last - first - paused


def find_batch(name: str) -> Batch:
    if batch := Batch.objects.filter(name=name).first():
        return batch
    newest = ", ".join(Batch.objects.values_list("name", flat=True)[:20]) or "none"
    raise InputError(f"There is no batch “{name}”. The newest are: {newest}.")


class Packet(Scoped):
    """The items that N people are given. It `wants` so many more people, if all who hold it
    finish. Paid people get `padding` more items with it, so that it is as large as the others."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="packets", db_index=False)
    number = models.PositiveIntegerField()
    wants = models.PositiveSmallIntegerField()
    padding = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "number"], name="one_packet")]

    def __str__(self) -> str:
        return f"packet {self.number}"


class FrozenSource(Scoped):
    """A source as it was at launch. `position` is its place in the batch's seeded order. `ties`
    lists, as [view, system, system], who would have met side by side but wrote the same."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="sources")
    position = models.PositiveIntegerField()
    key = models.CharField("id", max_length=ID_LENGTH)
    sentences = models.JSONField()
    extra = models.JSONField()
    ties = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "position"], name="one_position")]

    def __str__(self) -> str:
        return self.key

    @property
    def cells(self) -> dict[str, str]:
        return source_cells(self.sentences, self.extra)


class Item(Scoped):
    """What one screen shows.

    - `texts` has its outputs, and whatever stands above them and is not simply its source's.
    - `view` says which of its source's sentences it shows. Only experts get two views of a source.
      An item that `shows_other` has another view in an output, and so comes last in its source.
    - `systems` gives the details of each system that wrote the first output. In a preference,
      `rivals` wrote the second; in a ranking, it has the system of each later output, in order.
    - A `repeated` item needs one judgment more than the batch's `raters`.
    - Items with the same `sequence` are one system's segments of a document, and `context` has
      the texts `before` and `after` this one.
    - Only real items have a source, and the others have `expected` answers. `number` counts from 1
      within a kind.
    """

    class Kind(models.TextChoices):
        REAL = "real"
        PRACTICE = "practice"
        QUALIFICATION = "qualification"
        GOLD = "gold"

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="items", db_index=False)
    kind = models.CharField(max_length=15, choices=Kind, default=Kind.REAL)
    number = models.PositiveIntegerField()
    source = models.ForeignKey(FrozenSource, models.CASCADE, null=True, related_name="items")
    packet = models.ForeignKey(Packet, models.CASCADE, null=True, related_name="items")
    view = models.PositiveSmallIntegerField(default=1)
    texts = models.JSONField(default=dict)
    systems = models.JSONField(default=dict)
    rivals = models.JSONField(default=list)
    shows_other = models.BooleanField(default=False)
    repeated = models.BooleanField(default=False)
    sequence = models.PositiveIntegerField(null=True)
    context = models.JSONField(default=dict)
    expected = models.JSONField(default=dict)
    explanation = models.TextField(blank=True)
    withdrawn = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "kind", "number"], name="one_item")]

    def __str__(self) -> str:
        return f"{self.kind} item {self.number}"

    @property
    def outputs(self) -> list[str]:
        return [self.texts[column] for column in OUTPUT_COLUMNS if column in self.texts]

    def above(self, questionnaire: Questionnaire) -> dict[str, str]:
        """The texts over the outputs, by column."""
        own = {column: text for column, text in self.texts.items() if column not in OUTPUT_COLUMNS}
        if all(column in own for column in questionnaire.shown) or self.source is None:
            return own
        cells = self.source.cells | own
        return {column: cells.get(column, "") for column in questionnaire.shown}

    def shown(self, questionnaire: Questionnaire) -> dict[str, str]:
        return self.above(questionnaire) | self.texts

    def neighbours(self) -> tuple[list[dict[str, str]], list[dict[str, str]]]:
        """The segments before and after it in its document, each in the form of `shown`."""
        return self.context.get("before", []), self.context.get("after", [])


class ExclusionReason(models.TextChoices):
    """Why somebody's answers are left out."""

    CHECKS = "checks", "failed the checks"
    WITHDRAWAL = "withdrawal", "withdrew"
    RESEARCHER = "researcher", "excluded by a researcher"


class Annotator(Scoped):
    """A person in one batch. Three things are kept apart: `stage` is how far they got, and only
    their own requests change it; `departure` is what their platform says; and `excluded`, with its
    `ground`, is whether the analysis leaves them out.

    `item` is on their screen, as page number `step`. `queue` lists the real and gold items that are
    left of their packet, which are theirs until `reserved_until`. `pages_before` counts the pages
    of their earlier `packets`. `exits` gives, by ending, the completion code and the address to
    return to, and `last_ending` is the ending whose code they were last shown.
    `entrance` is the open link that they came by. `about` is what they said of themselves, once
    they have been asked.
    """

    class Stage(models.TextChoices):
        INSTRUCTIONS = "instructions"
        PRACTICE = "practice"
        FEEDBACK = "feedback"
        QUALIFICATION = "qualification"
        RATING = "rating"
        FINISHED = "finished"
        SCREENED_OUT = "screened_out"
        NO_WORK = "no_work"

    class Departure(models.TextChoices):
        TIMED_OUT = "timed_out"
        RETURNED = "returned"
        OTHER = "other"

    ENDED = (Stage.FINISHED, Stage.SCREENED_OUT, Stage.NO_WORK)

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="annotators", db_index=False)
    number = models.PositiveIntegerField()
    token = models.CharField(max_length=40, unique=True, default=new_secret)
    receipt = models.CharField(max_length=8, default=new_code)
    exits = models.JSONField(default=dict)
    entrance = models.CharField(max_length=100, blank=True)
    packets = models.ManyToManyField(Packet, related_name="annotators")
    stage = models.CharField(max_length=15, choices=Stage, default=Stage.INSTRUCTIONS)
    step = models.PositiveIntegerField(default=0)
    item = models.ForeignKey(Item, models.PROTECT, null=True, related_name="+", db_index=False)
    shown_at = models.DateTimeField(null=True)
    # About the page before, so that showing this one needs no second query.
    just_answered = models.BooleanField(default=False)
    last_source = models.BigIntegerField(null=True)
    rated = models.PositiveIntegerField(default=0)
    gold_shown = models.PositiveIntegerField(default=0)
    queue = models.JSONField(default=list)
    pages_before = models.PositiveIntegerField(default=0)
    last_ending = models.CharField(max_length=15, blank=True)
    reserved_until = models.DateTimeField(null=True)
    departure = models.CharField(max_length=10, choices=Departure, blank=True)
    excluded = models.BooleanField(default=False)
    ground = models.CharField(max_length=10, choices=ExclusionReason, blank=True)
    overridden = models.BooleanField(default=False)
    about = models.JSONField(null=True)
    created_at = models.DateTimeField("consented at", auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["batch", "number"], name="one_pseudonym")]

    def __str__(self) -> str:
        return pseudonym(self.number)

    def get_absolute_url(self) -> str:
        return reverse("admin:studies_annotator_change", args=[self.pk])

    @property
    def link(self) -> str:
        return reverse("studies:page", args=[self.token])

    @property
    def ended(self) -> bool:
        return self.stage in self.ENDED

    @property
    def paid(self) -> bool:
        """Whether they came through a platform, which pays a fixed reward."""
        return bool(self.exits)

    @property
    def withdrew(self) -> bool:
        return self.ground == ExclusionReason.WITHDRAWAL

    @property
    def may_correct(self) -> bool:
        """Whether the answer to the page before can still be changed."""
        item = self.item
        knows_other = bool(item and item.shows_other and item.source_id == self.last_source)
        closed = self.batch.state == Batch.State.CLOSED
        return self.just_answered and not (knows_other or closed or self.withdrew)

    @property
    def may_revise(self) -> bool:
        """Whether all of their answers can still be changed."""
        return self.batch.experts and self.batch.state != Batch.State.CLOSED and not self.withdrew

    @classmethod
    def find(cls, token: str) -> "Annotator":
        """The annotator, with their batch and the item on their screen."""
        own, batch, item = sql.select(
            (_ANNOTATOR, _BATCH, _ITEM),
            """studies_annotator
            JOIN studies_batch ON studies_batch.id = studies_annotator.batch_id
            LEFT JOIN studies_item ON studies_item.id = studies_annotator.item_id
            WHERE token = %s""",
            token,
        )
        if own[0] is None:
            raise cls.DoesNotExist
        return _ANNOTATOR.instance(
            own,
            batch=sql.build(Batch, vars(_batch(batch))),
            item=None if item[0] is None else _ITEM.instance(item),
        )

    @classmethod
    def locked(cls, token: str) -> "Annotator":
        """The annotator, read once this transaction holds their batch's lock."""
        if connection.features.has_select_for_update:
            lock(Batch.objects.filter(annotators__token=token))
        return cls.find(token)

    def show(self, item: int | None, stage: str) -> None:
        """Turn the page, which makes every form of an earlier one stale."""
        self.item_id, self.stage, self.just_answered = item, stage, False
        self.step, self.last_ending = self.step + 1, ""
        self.shown_at = timezone.now()


# The wording never changes, and an annotator's pages have no use for the rest.
_DEFERRED = {
    *("wording", "study_file", "settings", "outputs_digest", "consent", "plan", "systems"),
    *("system_settings", "baseline", "empty", "output_counts", "columns", "follows"),
    *("keeps_out", "statements", "demographics"),
}
_ANNOTATOR, _ITEM = sql.Columns(Annotator), sql.Columns(Item)
_BATCH = sql.Columns(Batch, but=_DEFERRED)


@lru_cache(maxsize=16)
def _batch(cells: sql.Cells) -> Batch:
    """Every page needs its batch, so a row is decoded only when it has changed. Copies of the
    result share its lists and dicts, which nobody may change."""
    batch = _BATCH.instance(cells)
    _ = batch.questionnaire, batch.rules, batch.frames
    return batch


def lock(batches: models.QuerySet[Batch]) -> None:
    """Changes within a batch take turns. On SQLite every transaction already does."""
    if connection.features.has_select_for_update:
        list(batches.select_for_update(of=["self"], no_key=True).values_list("pk"))


def pseudonym(number: int) -> str:
    return f"A{number:03}"


class Judgment(Scoped):
    """One answered page. Only a counted one fills a slot; all of them are credited. `sent` tells
    which of two submits was made last."""

    class Status(models.TextChoices):
        COUNTED = "counted"
        EXCLUDED = "excluded"
        SURPLUS = "surplus"
        LATE = "late"
        REPORT = "report"
        PRACTICE = "practice"
        QUALIFICATION = "qualification"
        GOLD = "gold"

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="judgments", db_index=False)
    annotator = models.ForeignKey(
        Annotator, models.PROTECT, related_name="judgments", db_index=False
    )
    item = models.ForeignKey(Item, models.PROTECT, related_name="judgments", db_index=False)
    slot = models.PositiveSmallIntegerField(null=True)
    step = models.PositiveIntegerField()
    status = models.CharField(max_length=15, choices=Status)
    answers = models.JSONField(default=dict)
    correct = models.BooleanField(null=True)
    report = models.TextField(blank=True)
    seconds = models.FloatField()
    sent = models.BigIntegerField(null=True)
    earlier = models.JSONField("answers before a correction", default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(fields=["batch", "status"], name="judgments_by_status"),
            models.Index(fields=["batch"], condition=~Q(earlier=[]), name="judgments_revised"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["annotator", "step"], name="one_judgment_a_page"),
            models.UniqueConstraint(fields=["item", "annotator"], name="one_judgment_a_person"),
            models.UniqueConstraint(
                fields=["item", "slot"], condition=Q(status="counted"), name="one_judgment_a_slot"
            ),
            models.CheckConstraint(
                condition=~Q(status="counted", slot=None), name="counted_has_slot"
            ),
        ]

    def __str__(self) -> str:
        return f"judgment {self.pk}"


class Exclusion(Scoped):
    """The log of who was left out or taken back. `by` is a researcher, or empty for a rule."""

    annotator = models.ForeignKey(Annotator, models.PROTECT, related_name="exclusions")
    excluded = models.BooleanField()
    ground = models.CharField(
        max_length=10, choices=ExclusionReason, default=ExclusionReason.CHECKS
    )
    reason = models.TextField()
    by = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.reason
