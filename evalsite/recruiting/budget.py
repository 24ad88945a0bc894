"""What a batch will cost, and how many places it needs on its platform."""

import math
from dataclasses import dataclass
from decimal import ROUND_UP, Decimal

from django.db.models import Count, Q
from django.utils import timezone

from evalsite.recruiting.models import Recruitment
from evalsite.recruiting.submission_statuses import KEEPS_PLACE, Status
from evalsite.studies.assignment import packets
from evalsite.studies.launch.drafts import minutes_a_person, people_needed
from evalsite.studies.models import Annotator, Batch, ExclusionReason

CENT = Decimal("0.01")
# Prolific pauses a study whose screen-out slots are used up, so there is one for each place.
MIN_SCREEN_OUTS = 10
_MAY_KEEP_PLACE = (Status.NOT_HEARD, Status.ACTIVE, Status.UNKNOWN)


@dataclass(frozen=True)
class Budget:
    people: int
    minutes: int
    reward: Decimal
    currency: str
    screen_outs: int
    screen_out_reward: Decimal

    @property
    def total(self) -> Decimal:
        return self.people * self.reward + self.screen_outs * self.screen_out_reward


def budget(batch: Batch, recruitment: Recruitment) -> Budget:
    def earned(minutes: int) -> Decimal:
        return (Decimal(recruitment.hourly_pay) * minutes / 60).quantize(CENT, ROUND_UP)

    people, minutes = people_needed(batch), minutes_a_person(batch)
    screen_outs = recruitment.screen_outs or max(people, MIN_SCREEN_OUTS)
    # Prolific wants a screen-out to earn less than the whole study.
    for_test = min(earned(minutes_a_person(batch, screened_out=True)), earned(minutes) - CENT)
    return Budget(
        people,
        minutes,
        earned(minutes),
        recruitment.currency,
        screen_outs if batch.checks["qualification"] else 0,
        max(for_test, Decimal(0)),
    )


@dataclass(frozen=True)
class Places:
    """`wanted` is the number of newcomers for whom there is work. The study has `now` places and
    needs `missing` more for certain. `spare` is a margin for newcomers who will be excluded."""

    wanted: int
    now: int
    missing: int
    spare: int

    @property
    def add(self) -> int:
        return self.missing + self.spare

    @property
    def total(self) -> int:
        return self.now + self.add


def places(batch: Batch, recruitment: Recruitment) -> Places:
    wanted, taken = packets.people_wanted(batch), _taken(batch)
    # More places can seem taken than the study has: the platform has then refilled the place of
    # somebody who left without our hearing of it. Their work still needs a place.
    now = recruitment.places or people_needed(batch)
    missing = max(0, taken + recruitment.unmatched_places + wanted - now)
    people = batch.annotators.filter(rated__gt=0).exclude(ground=ExclusionReason.WITHDRAWAL)
    counts = people.aggregate(all=Count("pk"), lost=Count("pk", filter=Q(excluded=True)))
    rate = min(counts["lost"] / max(counts["all"], 1), 0.5)
    # The exclusions before so many people have passed: their mean, and three standard deviations.
    spare = (missing * rate + 3 * math.sqrt(missing * rate)) / (1 - rate)
    return Places(wanted, now, missing, math.ceil(spare))


def _taken(batch: Batch) -> int:
    """Places that are used up, or will be when those who are at work have finished."""
    now, taken = timezone.now(), 0
    people = batch.annotators.filter(participant__isnull=False)
    for reported, stage, held, excluded, shown_at in people.values_list(
        "participant__platform_status", "stage", "reserved_until", "excluded", "shown_at"
    ):
        # An expired reservation counts until somebody takes it over, as in `people_wanted`.
        excluded_at_work = excluded and shown_at and shown_at + batch.reservation > now
        will_submit = stage == Annotator.Stage.FINISHED or held or excluded_at_work
        status = Status.of(reported)
        taken += status in KEEPS_PLACE or (status in _MAY_KEEP_PLACE and bool(will_submit))
    return taken
