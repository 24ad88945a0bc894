"""Whom to pay, from what they did and what their platform says. Exclusion has no part in it."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any

from django.db.models import F, Max

from evalsite.recruiting.submission_statuses import Status
from evalsite.studies.assignment.endings import Done, Ending, done_by, ending, way_out
from evalsite.studies.models import Annotator, Batch

COLUMNS = (
    *("annotator", "participant_id", "submission_id", "invitation", "completion_code"),
    *("stage", "platform_status", "answered", "minutes", "action", "work", "reported"),
)


class Work(StrEnum):
    FINISHED = "finished"
    REPORTED = "reported most items"
    SCREENED_OUT = "screened out"
    CUT_SHORT = "cut short"
    UNFINISHED = "unfinished"
    NONE = "none"


APPROVE = "approve"
READ = "read their reports before you pay"
TEST = "pay for the test"
TIME = "cut short: pay for the time"
WAIT = "wait until they submit"
UNFINISHED = "unfinished"
NOTHING = "nothing to pay"
PART = "submitted unfinished: ask them to return it, and pay for the time"
RETURN = "submitted with no work: ask them to return it"
LATE = "finished after timing out: pay"
WITHDREW = "finished, then withdrew by returning: pay for the time"
REJECTED = "rejected on the platform: reconsider"
SHORT = "finished, but paid in part: pay the rest"
PAID = "already paid"

# A row has the advice for each kind of work, in the order of `Work`.
ADVICE = {
    Status.NOT_HEARD: (APPROVE, READ, TEST, TIME, UNFINISHED, NOTHING),
    Status.ACTIVE: (WAIT, WAIT, WAIT, WAIT, UNFINISHED, NOTHING),
    Status.AWAITING_REVIEW: (APPROVE, READ, TEST, TIME, PART, RETURN),
    Status.APPROVED: ("already approved",) * len(Work),
    Status.PARTIALLY_APPROVED: (SHORT, READ, PAID, PAID, PAID, PAID),
    Status.SCREENED_OUT: (SHORT, READ, PAID, PAID, PAID, PAID),
    Status.REJECTED: (REJECTED, READ, REJECTED, REJECTED, NOTHING, NOTHING),
    Status.RETURNED: (WITHDREW, READ, TEST, TIME, NOTHING, NOTHING),
    Status.TIMED_OUT: (LATE, READ, TEST, TIME, NOTHING, NOTHING),
    Status.UNKNOWN: ("look this status up on the platform",) * len(Work),
}


def advice(work: Work, status: Status) -> str:
    return dict(zip(Work, ADVICE[status], strict=True))[work]


def work_of(annotator: Annotator, done: Done) -> Work:
    match ending(annotator, done):
        case Ending.FINISHED:
            return Work.REPORTED if done.reported > done.answered else Work.FINISHED
        case Ending.SCREENED_OUT:
            return Work.SCREENED_OUT
    if not done.pages:
        return Work.NONE
    return Work.CUT_SHORT if _was_stopped(annotator, done) else Work.UNFINISHED


def _was_stopped(annotator: Annotator, done: Done) -> bool:
    """Whether the batch, and not the person, ended their work. A platform's clock keeps running in
    a pause, so somebody who met a pause and then left was stopped, even if the batch has reopened.
    """
    turned_at = annotator.shown_at
    if annotator.departure and turned_at and not annotator.batch.was_open(turned_at):
        return True
    gone = annotator.departure in (Annotator.Departure.RETURNED, Annotator.Departure.TIMED_OUT)
    return ending(annotator, done) == Ending.CUT_SHORT and (annotator.ended or not gone)


def payment_rows(batch: Batch) -> Iterator[dict[str, Any]]:
    annotators = batch.annotators.annotate(
        participant_id=F("participant__participant_id"),
        submission_id=F("participant__submission_id"),
        platform_status=F("participant__platform_status"),
        label=F("invitation__label"),
        last=Max("judgments__created_at", default=F("created_at")),
    )
    done = done_by(batch.judgments.all())
    for person in annotators.order_by("number"):
        theirs = done.get(person.pk, Done())
        work = work_of(person, theirs)
        shown = person.exits.get(person.last_ending, {}) if person.paid else way_out(person, theirs)
        yield {
            "annotator": str(person),
            "participant_id": person.participant_id,
            "submission_id": person.submission_id,
            "invitation": person.label,
            "completion_code": shown.get("code"),
            "stage": person.stage,
            "platform_status": person.platform_status,
            "answered": theirs.answered,
            "minutes": round(batch.seconds_open(person.created_at, person.last) / 60, 1),
            "action": advice(work, Status.of(person.platform_status)),
            "work": work.value,
            "reported": theirs.reported,
        }
