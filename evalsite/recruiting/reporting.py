"""How a batch's people were found and paid, and who they were. Nothing here names anybody."""

import tomllib
from statistics import median
from typing import Any

from django.db.models import Max, Sum
from django.db.models.functions import Least

from evalsite.protocol.library import builtins
from evalsite.protocol.people import Statements
from evalsite.protocol.study_file import to_toml
from evalsite.recruiting import demographics
from evalsite.recruiting.budget import budget
from evalsite.studies.models import Annotator, Batch, ExclusionReason

# In seconds. Unpaid people come and go, so a page that took longer was probably just left open.
LONGEST_PAGE = 600.0


def facts(batch: Batch) -> dict[str, Any]:
    """What the methods text and the checklist print, derived from the batch as it is now."""
    recruitment, stated = batch.recruitment, Statements.read(batch.statements)
    offered = budget(batch, recruitment).reward if recruitment.on_platform else None
    reward = offered if stated.reward is None else stated.reward
    times = _seconds(batch, whole_session=recruitment.on_platform)
    came, from_platform = _ways_in(batch), demographics.from_platform(batch)
    return {
        "way": recruitment.way,
        "came": came,
        "invited": came.get("invitations", 0),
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
        "from_platform": from_platform,
        "from_platform_outdated": bool(batch.demographics) and not from_platform,
    }


def current_study_file(batch: Batch) -> str:
    """The batch's study file, with its statements as they are now, and with the full text of a
    questionnaire that only this installation knows by name. Otherwise it is as it was written."""
    if not batch.settings:
        return batch.study_file
    launched = tomllib.loads(batch.settings)
    current = {key: value for key, value in launched.items() if key != "statements"}
    statements = Statements.read(batch.statements).model_dump(mode="json")
    if stated := {key: value for key, value in statements.items() if value not in ("", None)}:
        current["statements"] = stated
    name = launched.get("questionnaire")
    if isinstance(name, str) and builtins().get(name) != batch.questionnaire:
        current["questionnaire"] = batch.questionnaire.model_dump(mode="json", exclude_none=True)
    return batch.study_file if current == launched else to_toml(current)


def _ways_in(batch: Batch) -> dict[str, int]:
    """How many of the people whose judgments count came by each way of recruiting."""
    people = demographics.counted_annotators(batch)
    counts = {
        "open": people.exclude(entrance="").count(),
        # An erased invitee has no invitation any more, so they are found by elimination.
        "invitations": people.filter(entrance="", participant=None).count(),
    }
    if batch.recruitment.on_platform:
        counts[batch.recruitment.way] = people.exclude(participant=None).count()
    return {way: count for way, count in counts.items() if count}


def _seconds(batch: Batch, *, whole_session: bool) -> list[float]:
    """The working time of each person who finished with at least one answer. Excluded people are
    included, because they are paid the same; people who withdrew are not."""
    people = batch.annotators.filter(stage=Annotator.Stage.FINISHED, judgments__isnull=False)
    people = people.exclude(ground=ExclusionReason.WITHDRAWAL)
    if whole_session:
        ends = people.filter(participant__isnull=False).annotate(last=Max("judgments__created_at"))
        return [batch.seconds_open(*span) for span in ends.values_list("created_at", "last")]
    spent = people.annotate(spent=Sum(Least("judgments__seconds", LONGEST_PAGE)))
    return list(spent.values_list("spent", flat=True))
