"""How a batch's people were found and paid, and who they were. Nothing here names anybody."""

from statistics import median
from typing import Any

from django.db.models import Max, Sum
from django.db.models.functions import Least

from evalsite.protocol.people import Statements
from evalsite.recruiting import demographics
from evalsite.recruiting.budget import budget
from evalsite.studies.models import Annotator, Batch

# Where people come and go as they like, a page that is open for longer was left open.
LONGEST_PAGE = 600.0


def facts(batch: Batch) -> dict[str, Any]:
    recruitment, stated = batch.recruitment, Statements.read(batch.statements)
    offered = budget(batch, recruitment).reward if recruitment.on_platform else None
    reward = offered if stated.reward is None else stated.reward
    times = _seconds(batch, whole_session=recruitment.on_platform)
    return {
        "way": recruitment.way,
        "invited": batch.invitations.exclude(annotator=None).count(),
        "kept_out": list(
            Batch.objects.filter(pk__in=batch.keeps_out).values_list("name", flat=True)
        ),
        "ethics": stated.ethics,
        "recruited": stated.recruited,
        "currency": recruitment.currency,
        "reward": None if reward is None else float(reward),
        "reward_stated": stated.reward is not None,
        "finished": len(times),
        "median_seconds": round(median(times), 1) if times else None,
        "whole_session": recruitment.on_platform,
        "asked": demographics.asked(batch) if batch.about else [],
        "from_platform": batch.demographics.get("totals", []),
    }


def _seconds(batch: Batch, *, whole_session: bool) -> list[float]:
    """For each person who finished, but for those who found nothing left to do. An exclusion
    changes nobody's pay, and so is ignored."""
    people = batch.annotators.filter(stage=Annotator.Stage.FINISHED, judgments__isnull=False)
    if whole_session:
        ends = people.filter(participant__isnull=False).annotate(last=Max("judgments__created_at"))
        return [batch.seconds_open(*span) for span in ends.values_list("created_at", "last")]
    spent = people.annotate(spent=Sum(Least("judgments__seconds", LONGEST_PAGE)))
    return list(spent.values_list("spent", flat=True))
