"""Knowing a person again in another batch: by their platform's id, or by their invitation's label.

Somebody who came by an open link is never known again.
"""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from evalsite.protocol.study_file import StudyFile
from evalsite.recruiting.models import Invitation, Participant, Recruitment
from evalsite.studies.models import Annotator, Batch, pseudonym, secret_for


def persons(batch: Batch) -> dict[str, str]:
    """By pseudonym, a key that is the same for one person in every batch, and names nobody."""
    way = batch.recruitment.way, batch.recruitment.participant_parameter
    ids = batch.participants.values_list("annotator__number", "participant_id")
    labels = batch.invitations.exclude(annotator=None).values_list("annotator__number", "label")
    known = {pseudonym(number): secret_for(way, who) for number, who in ids if who}
    return known | {pseudonym(n): secret_for(label.casefold()) for n, label in labels if label}


def participant_kept_out(batch: Batch, participant: str) -> bool:
    earlier = Participant.objects.filter(annotator__in=_earlier(batch))
    return bool(batch.keeps_out) and earlier.filter(participant_id=participant).exists()


def invitee_kept_out(invitation: Invitation) -> bool:
    earlier = Invitation.objects.filter(annotator__in=_earlier(invitation.batch)).exclude(label="")
    labels = earlier.values_list("label", flat=True)
    return invitation.label.casefold() in map(str.casefold, labels)


def prolific_filters(batch: Batch) -> dict[str, Any]:
    """For a draft, so that Prolific does not even offer it to them."""
    earlier = Recruitment.objects.filter(batch__in=batch.keeps_out).exclude(study_id="")
    if studies := list(earlier.values_list("study_id", flat=True)):
        return {
            "filters": [{"filter_id": "previous_studies_blocklist", "selected_values": studies}]
        }
    return {}


def find_warnings(batch: Batch, study: StudyFile) -> Iterator[str]:
    way = Recruitment.Way.INVITATIONS if study.experts else study.recruitment.way
    if batch.keeps_out and way == Recruitment.Way.OPEN:
        yield "An open link cannot tell who comes, so it keeps nobody out."
        return
    for earlier in Batch.objects.filter(pk__in=batch.keeps_out):
        if unknown := _earlier(batch).filter(batch=earlier).exclude(entrance="").count():
            yield (
                f"{unknown:,} of the people in “{earlier}” came by its open link, and so cannot "
                "be kept out."
            )


def _earlier(batch: Batch) -> QuerySet[Annotator]:
    """Whoever was shown an item in one of the batches whose people it keeps out."""
    earlier = Annotator.objects.filter(batch__in=batch.keeps_out, step__gt=0)
    return earlier.exclude(stage=Annotator.Stage.NO_WORK, judgments=None)
