"""Erasing a platform id or an invitation's label from a project, and refusing it from then on.

All that remains of the id is a keyed hash, which points to no batch and no annotator.
"""

import re
from collections.abc import Callable

from django.db import transaction
from django.db.models import Q

from evalsite.recruiting.models import Erased, Invitation, Participant, label_key
from evalsite.studies.models import (
    Annotator,
    Batch,
    Exclusion,
    lock,
    new_code,
    new_secret,
    secret_for,
)


def id_of(annotator: Annotator) -> str:
    """Their platform id or their invitation's label. Somebody from an open link has neither."""
    theirs = Annotator.objects.filter(pk=annotator.pk)
    found = theirs.values_list("participant__participant_id", "invitation__label").get()
    return found[0] or found[1] or ""


def batches_with(project: int, who: str) -> list[Batch]:
    return _batches(*_find_records(project, who))


def erased(project: int | None, ids: list[str]) -> list[str]:
    return list(filter(erased_checker(project), dict.fromkeys(ids)))


def erased_checker(project: int | None) -> Callable[[str], bool]:
    """For many texts, with one query."""
    digests = set(Erased.objects.filter(project=project).values_list("digest", flat=True))

    def was_erased(who: str) -> bool:
        # A hash cannot be migrated, and earlier releases hashed a label with its own spacing.
        spellings = {label_key(who), who.strip().casefold()} if digests else ()
        return any(_digest(project, each) in digests for each in spellings)

    return was_erased


@transaction.atomic
def erase(project: int, who: str) -> list[Batch]:
    """Returns the batches that knew the id. Answers stay, under their pseudonyms.

    The person's links and completion codes are replaced too, since whoever sent or received those
    could tell the pseudonym by them.
    """
    lock(Batch.objects.filter(project=project).order_by("pk"))
    participants, invitations = _find_records(project, who)
    if not (batches := _batches(participants, invitations)):
        return []
    Erased.objects.get_or_create(project_id=project, digest=_digest(project, label_key(who)))
    theirs = Q(participant__in=participants) | Q(invitation__in=invitations)
    words = r"\s+".join(map(re.escape, who.split()))
    mention = re.compile(rf"(?<!\w){words}(?!\w)", re.IGNORECASE)
    for annotator in Annotator.objects.filter(theirs).values_list("pk", flat=True):
        Annotator.objects.filter(pk=annotator).update(token=new_secret(), receipt=new_code())
        for entry in Exclusion.objects.filter(annotator=annotator):
            entry.reason = mention.sub("[erased]", entry.reason)
            entry.save(update_fields=["reason"])
    Participant.objects.filter(pk__in=participants).update(participant_id="", submission_id="")
    Invitation.objects.filter(pk__in=invitations).delete()
    return batches


def _find_records(project: int, who: str) -> tuple[list[int], list[int]]:
    """The keys of the participants and of the invitations with this id, however it is typed."""

    def matching(model: type[Participant | Invitation], field: str) -> list[int]:
        rows = model.objects.filter(batch__project=project).values_list("pk", field)
        return [pk for pk, text in rows if text and label_key(text) == label_key(who)]

    return matching(Participant, "participant_id"), matching(Invitation, "label")


def _batches(participants: list[int], invitations: list[int]) -> list[Batch]:
    joined = Participant.objects.filter(pk__in=participants).values("batch")
    invited = Invitation.objects.filter(pk__in=invitations).values("batch")
    return list(Batch.objects.filter(Q(pk__in=joined) | Q(pk__in=invited)).order_by("pk"))


def _digest(project: int | None, key: str) -> str:
    return secret_for("erased", project, key)
