"""Leaving annotators out of the analysis, and taking them back.

Nothing here changes how far somebody got, and so nothing here bears on pay.
"""

from django.db import transaction
from django.db.models import Count, Q

from evalsite.core.errors import InputError
from evalsite.protocol.rules import Conduct
from evalsite.studies.assignment import experts, packets, slots
from evalsite.studies.models import Annotator, Batch, Exclusion, ExclusionReason, Item, Judgment

REPORTS_TO_WITHDRAW = 3

Status = Judgment.Status


def conduct(batch: Batch, judgments: Q) -> dict[int, Conduct]:
    """By annotator, for those who have any of these judgments."""
    real, gold = Q(status__in=slots.REAL), Q(item__kind=Item.Kind.GOLD)
    rows = Judgment.objects.filter(judgments).values_list("annotator")
    counts = rows.annotate(
        answered=Count("pk", filter=real),
        fast=Count("pk", filter=real & Q(seconds__lt=batch.rules.min_seconds)),
        patterns=Count("answers", filter=real, distinct=True),
        gold_seen=Count("pk", filter=gold),
        gold_missed=Count("pk", filter=gold & Q(correct=False)),
    )
    return {annotator: Conduct(*numbers) for annotator, *numbers in counts}


def review(annotator: Annotator, *, before_step: int) -> None:
    """Apply the batch's rules either way, unless the person or a researcher has had the last
    word. The caller holds the lock."""
    batch = annotator.batch
    if batch.rules.excludes and not annotator.overridden and not annotator.withdrew:
        for found in conduct(batch, Q(annotator=annotator, step__lt=before_step)).values():
            reason = batch.rules.reason_to_exclude(found)
            if bool(reason) != annotator.excluded:
                why = reason or "passes the checks after all"
                _decide(annotator, excluded=bool(reason), ground=ExclusionReason.CHECKS, reason=why)


def withdraw(annotator: Annotator, *, reason: str) -> None:
    """The person's own decision, which replaces any other. The caller holds the lock."""
    if not annotator.withdrew:
        _decide(annotator, excluded=True, ground=ExclusionReason.WITHDRAWAL, reason=reason)


@transaction.atomic
def override(*, annotator: Annotator, excluded: bool, reason: str, by: str) -> None:
    """A researcher's decision, which no rule undoes."""
    if not reason.strip():
        raise InputError("Give a reason. It goes into the exclusion log, and so into the bundle.")
    annotator = Annotator.locked(annotator.token)
    if annotator.excluded == excluded:
        raise InputError(f"{annotator} is {'already' if excluded else 'not'} excluded.")
    if annotator.withdrew and annotator.departure == Annotator.Departure.RETURNED:
        raise InputError(f"{annotator} has returned the study, and so has withdrawn their answers.")
    annotator.overridden = True
    _decide(annotator, excluded=excluded, ground=ExclusionReason.RESEARCHER, reason=reason, by=by)


def weigh_reports(batch: Batch, item: Item) -> None:
    """An item is withdrawn for as long as enough people who are not excluded have reported it."""
    reports = item.judgments.filter(status=Status.REPORT, annotator__excluded=False)
    if item.withdrawn != (reports.count() >= REPORTS_TO_WITHDRAW):
        Item.objects.filter(pk=item.pk).update(withdrawn=not item.withdrawn)
        packets.recount(batch, [item.pk])


def _decide(
    annotator: Annotator, *, excluded: bool, ground: ExclusionReason, reason: str, by: str = ""
) -> None:
    batch, theirs = annotator.batch, annotator.judgments
    annotator.excluded, annotator.ground = excluded, ground if excluded else ""
    annotator.reserved_until = None
    if batch.experts and annotator.ended:  # The batch may have grown while they were excluded.
        experts.assign_all(annotator)
    annotator.save()
    Exclusion.objects.create(
        annotator=annotator, excluded=excluded, ground=ground, reason=reason, by=by
    )
    answered = theirs.filter(item__kind=Item.Kind.REAL).values_list("item", flat=True)
    slots.refill(batch, [*answered, *annotator.queue])
    reported = theirs.filter(status=Status.REPORT).values("item")
    for item in Item.objects.filter(pk__in=reported, kind=Item.Kind.REAL):
        weigh_reports(batch, item)
