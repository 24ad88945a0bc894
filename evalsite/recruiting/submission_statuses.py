"""What is particular to Prolific: its parameters, its rules on time and pay, and its statuses."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from enum import StrEnum
from typing import NamedTuple

from django.db import transaction

from evalsite.core.tables import column_key, read_table
from evalsite.corpora.files import File
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Annotator, Batch, lock

PRESET = {
    "participant_parameter": "PROLIFIC_PID",
    "submission_parameter": "SESSION_ID",
    "return_url": "https://app.prolific.com/submissions/complete?cc={code}",
}
QUERY = "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
HOURLY_MINIMUM = {"£": 6, "$": 8}
COLUMNS = ("Submission id", "Participant id", "Status")


class Status(StrEnum):
    NOT_HEARD = ""
    ACTIVE = "ACTIVE"
    AWAITING_REVIEW = "AWAITING REVIEW"
    APPROVED = "APPROVED"
    PARTIALLY_APPROVED = "PARTIALLY APPROVED"
    REJECTED = "REJECTED"
    RETURNED = "RETURNED"
    TIMED_OUT = "TIMED-OUT"
    SCREENED_OUT = "SCREENED OUT"
    UNKNOWN = "UNKNOWN"

    @classmethod
    def of(cls, text: str | None) -> "Status":
        return _SPELLINGS.get(column_key(text or ""), cls.UNKNOWN)


_SPELLINGS = {column_key(status): status for status in Status} | {"reserved": Status.ACTIVE}
_AT_WORK = (Status.NOT_HEARD, Status.ACTIVE)
_DEPARTURES = {
    Status.RETURNED: Annotator.Departure.RETURNED,
    Status.TIMED_OUT: Annotator.Departure.TIMED_OUT,
}


class Submission(NamedTuple):
    id: str
    participant: str
    status: str


def time_allowed(estimated_minutes: int) -> timedelta:
    return timedelta(minutes=math.ceil(2 + 2 * estimated_minutes + 2 * estimated_minutes**0.5))


@dataclass
class Reconciled:
    """`unknown` holds the submissions that match nobody here, and `absent` the reverse."""

    matched: int = 0
    freed: list[Annotator] = field(default_factory=list)
    unknown: list[Submission] = field(default_factory=list)
    absent: list[Annotator] = field(default_factory=list)


def read_export(file: File) -> list[Submission]:
    rows = read_table(file, required=COLUMNS).rows
    return [Submission(*(row[column] for column in COLUMNS)) for row in rows]


@transaction.atomic
def reconcile(batch: Batch, submissions: Iterable[Submission]) -> Reconciled:
    """Note what Prolific says of each person, and free the work of those who have gone."""
    lock(Batch.objects.filter(pk=batch.pk))  # Before any row, or two of these could deadlock.
    known = batch.participants.exclude(submission_id="").select_related("annotator")
    by_ids = {(p.submission_id.casefold(), p.participant_id.casefold()): p for p in known}
    result, seen = Reconciled(), set()
    for submission in submissions:
        person = by_ids.get((submission.id.casefold(), submission.participant.casefold()))
        if person is None:
            result.unknown.append(submission)
            continue
        seen.add(person.pk)
        status, said = Status.of(submission.status), submission.status.upper()[:50]
        if status in _AT_WORK and person.platform_status:
            continue  # Nobody becomes active again, so this is an older export.
        if said != person.platform_status:
            person.platform_status = said
            person.save(update_fields=["platform_status"])
        departure = _DEPARTURES.get(status, Annotator.Departure.OTHER)
        if status not in (*_AT_WORK, Status.UNKNOWN) and departure != person.annotator.departure:
            person.annotator.departure = departure
            if lifecycle.depart(person.annotator.token, departure):
                result.freed.append(person.annotator)
    result.matched = len(seen)
    result.absent = [person.annotator for person in known if person.pk not in seen]
    return result
