"""Prolific's URL parameters, rules on time and pay, and submission statuses."""

import math
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from enum import StrEnum
from typing import NamedTuple

from django.db import transaction

from evalsite.core.bulk import needs_write_lock, write_lock
from evalsite.core.tables import column_key, read_table
from evalsite.corpora.files import File
from evalsite.recruiting.models import Participant, Recruitment
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Annotator, Batch, ExclusionReason, lock

PRESET = {
    "participant_parameter": "PROLIFIC_PID",
    "submission_parameter": "SESSION_ID",
    "return_url": "https://app.prolific.com/submissions/complete?cc={code}",
}
QUERY = "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
HOURLY_MINIMUM = {"£": 6, "$": 8}
COLUMNS = ("Submission id", "Participant id", "Status")
ROWS_PER_TRANSACTION = 200


class Status(StrEnum):
    """In the order in which a submission can pass through them. For example, a researcher can
    approve one that was rejected or returned, but an approval is final."""

    NOT_HEARD = ""
    ACTIVE = "ACTIVE"
    TIMED_OUT = "TIMED-OUT"
    AWAITING_REVIEW = "AWAITING REVIEW"
    UNKNOWN = "UNKNOWN"
    REJECTED = "REJECTED"
    SCREENED_OUT = "SCREENED OUT"
    RETURNED = "RETURNED"
    PARTIALLY_APPROVED = "PARTIALLY APPROVED"
    APPROVED = "APPROVED"

    @classmethod
    def of(cls, text: str | None) -> "Status":
        return _SPELLINGS.get(column_key(text or ""), cls.UNKNOWN)


# Prolific itself offers the place of a returned, timed-out, rejected or screened-out submission
# to somebody else.
KEEPS_PLACE = (Status.AWAITING_REVIEW, Status.APPROVED, Status.PARTIALLY_APPROVED)
_SPELLINGS = {column_key(status): status for status in Status} | {"reserved": Status.ACTIVE}
_ORDER = {status: place for place, status in enumerate(Status)}
_DEPARTURES = {
    **dict.fromkeys(
        [*KEEPS_PLACE, Status.REJECTED, Status.SCREENED_OUT], Annotator.Departure.OTHER
    ),
    Status.RETURNED: Annotator.Departure.RETURNED,
    Status.TIMED_OUT: Annotator.Departure.TIMED_OUT,
}


class Submission(NamedTuple):
    id: str
    participant: str
    status: str


def time_allowed(estimated_minutes: int) -> timedelta:
    """The least `maximum_allowed_time` that Prolific accepts for a study of this length."""
    return timedelta(minutes=math.ceil(2 + 2 * estimated_minutes + 2 * estimated_minutes**0.5))


@dataclass
class Reconciled:
    """`unknown` holds the submissions that match nobody here, and `absent` the reverse.
    `outdated` counts the statuses that were ignored because a later one is known."""

    matched: int = 0
    outdated: int = 0
    freed: list[Annotator] = field(default_factory=list)
    unknown: list[Submission] = field(default_factory=list)
    absent: list[Annotator] = field(default_factory=list)


def read_export(file: File) -> list[Submission]:
    rows = read_table(file, required=COLUMNS, trimmed=True).rows
    return [Submission(*(row[column] for column in COLUMNS)) for row in rows]


def reconcile(batch: Batch, submissions: Iterable[Submission], *, live: bool = False) -> Reconciled:
    """Store each person's status, and release the work of those who have left.

    A file can be of any age, so its statuses only move a submission forward. `live` statuses come
    straight from Prolific and always apply. The work is split into short transactions, so that
    annotators do not wait for it; after an interruption, running it again completes it.
    """
    known = batch.participants.exclude(submission_id="").select_related("annotator")
    by_ids = {(p.submission_id.casefold(), p.participant_id.casefold()): p for p in known}
    result, statuses = Reconciled(), {}
    for submission in sorted(submissions, key=lambda each: _ORDER[Status.of(each.status)]):
        if person := by_ids.get((submission.id.casefold(), submission.participant.casefold())):
            statuses[person.pk] = submission.status.upper()[:50]
        else:
            result.unknown.append(submission)
    result.matched = len(statuses)
    result.absent = [person.annotator for person in known if person.pk not in statuses]

    changed = [p for p in known if statuses.get(p.pk, p.platform_status) != p.platform_status]
    quick = {p.pk for p in changed if not _affects_work(p.annotator, Status.of(statuses[p.pk]))}
    in_order = sorted(quick)
    starts = range(0, len(in_order), ROWS_PER_TRANSACTION)
    groups = [in_order[start : start + ROWS_PER_TRANSACTION] for start in starts]
    for group in [*groups, *([p.pk] for p in changed if p.pk not in quick)]:
        with write_lock(), transaction.atomic():
            started = time.monotonic()
            _store(batch, {pk: statuses[pk] for pk in group}, result, live=live)
        if needs_write_lock():  # Writers that poll for SQLite's lock need to find it free.
            time.sleep((time.monotonic() - started) / 2)

    lacks_known = any(p.platform_status and p.pk not in statuses for p in known)
    if live or (result.matched and not result.outdated and not lacks_known):
        _count_unmatched_places(batch, result.unknown)
    return result


def _affects_work(annotator: Annotator, status: Status) -> bool:
    """Whether this status can change which answers count, or which packets are free."""
    holds_work = annotator.reserved_until is not None
    return status == Status.RETURNED or (status in _DEPARTURES and holds_work)


def _store(batch: Batch, statuses: dict[int, str], result: Reconciled, *, live: bool) -> None:
    lock(Batch.objects.filter(pk=batch.pk))  # Before any row, or two uploads could deadlock.
    by_status, by_departure = defaultdict(list), defaultdict(list)
    for person in batch.participants.filter(pk__in=statuses).select_related("annotator"):
        annotator, status = person.annotator, Status.of(statuses[person.pk])
        if not live and _ORDER[status] < _ORDER[Status.of(person.platform_status)]:
            result.outdated += 1
            if status == Status.RETURNED:
                _withdraw_belatedly(annotator)
            continue
        by_status[statuses[person.pk]].append(person.pk)
        departure = _DEPARTURES.get(status)
        if departure is None or departure == annotator.departure:
            continue
        if not _affects_work(annotator, status):
            by_departure[departure].append(annotator.pk)
        elif lifecycle.depart(annotator.token, departure):
            result.freed.append(annotator)
    for text, people in by_status.items():
        Participant.objects.filter(pk__in=people).update(platform_status=text)
    for departure, people in by_departure.items():
        Annotator.objects.filter(pk__in=people).update(departure=departure)


def _withdraw_belatedly(annotator: Annotator) -> None:
    """A return withdraws consent, even if we hear of it only after the approval that followed."""
    if not annotator.exclusions.filter(ground=ExclusionReason.WITHDRAWAL).exists():
        lifecycle.depart(annotator.token, Annotator.Departure.RETURNED)
        lifecycle.depart(annotator.token, Annotator.Departure.OTHER)


def _count_unmatched_places(batch: Batch, unknown: list[Submission]) -> None:
    """Somebody who refused consent or found no work holds a place until they return the study."""
    # An erased person's submission matches nobody either, but their place is counted already.
    erased = batch.participants.filter(participant_id="").values_list("platform_status", flat=True)
    held = sum(Status.of(submission.status) in KEEPS_PLACE for submission in unknown)
    held -= sum(Status.of(status) in KEEPS_PLACE for status in erased)
    Recruitment.objects.filter(batch=batch).update(unmatched_places=max(0, held))
