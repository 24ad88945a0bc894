"""Recognizing a person across batches, by their platform id or their invitation's label.

Somebody who came by an open link cannot be recognized.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from django.db.models import QuerySet

from evalsite.protocol.study_file import StudyFile
from evalsite.recruiting import erasure
from evalsite.recruiting.models import ID_CHARACTER, Invitation, Participant, Recruitment, label_key
from evalsite.studies.models import Annotator, Batch, pseudonym, secret_for

MASK = "[id]"
_ID_RUN = re.compile(f"{ID_CHARACTER}+")
_UNMISTAKABLE_LENGTH = 10


def persons(batch: Batch) -> dict[str, str]:
    """By pseudonym, a key that is the same for one person in every batch, and names nobody."""
    way = batch.recruitment.way, batch.recruitment.participant_parameter
    ids = batch.participants.values_list("annotator__number", "participant_id")
    labels = batch.invitations.exclude(annotator=None).values_list("annotator__number", "label")
    known = {pseudonym(number): secret_for(way, who) for number, who in ids if who}
    return known | {pseudonym(n): secret_for(label_key(label)) for n, label in labels}


def id_masker(batch: Batch) -> Callable[[str], str]:
    """A function that replaces the batch's own ids in a free text, in any letter case.

    These are its participant and submission ids, its study's id, the e-mail addresses among its
    invitations' labels, and the project's erased ids.
    """
    pairs = batch.participants.values_list("participant_id", "submission_id")
    addresses = batch.invitations.filter(label__contains="@").values_list("label", flat=True)
    known = {who.casefold() for pair in pairs for who in pair} | {batch.recruitment.study_id}
    known |= {w.casefold() for label in addresses for w in _ID_RUN.findall(label) if "@" in w}
    was_erased = erasure.erased_checker(batch.project_id)
    long_ids = {who for who in known if len(who) >= _UNMISTAKABLE_LENGTH}
    lengths = sorted(set(map(len, long_ids)), reverse=True)

    @cache
    def mask_run(run: str) -> str:
        bare = run.strip(".@+:=-")
        if bare and (bare.casefold() in known or was_erased(bare)):
            return run.replace(bare, MASK)
        for length in lengths:  # Such an id may touch other letters, as in "myid5f3a…".
            windows = (run[start : start + length] for start in range(len(run) - length + 1))
            for window in [each for each in windows if each.casefold() in long_ids]:
                run = run.replace(window, MASK)
        return re.sub(r"\w+", lambda word: word[0] if keeps(word[0]) else MASK, run)

    def keeps(word: str) -> bool:
        return word.casefold() not in known and not was_erased(word)

    return lambda text: _ID_RUN.sub(lambda run: mask_run(run[0]), text)


def participant_kept_out(batch: Batch, participant: str) -> bool:
    earlier = Participant.objects.filter(annotator__in=_earlier(batch))
    return bool(batch.keeps_out) and earlier.filter(participant_id=participant).exists()


def invitee_kept_out(invitation: Invitation) -> bool:
    earlier = Invitation.objects.filter(annotator__in=_earlier(invitation.batch))
    labels = earlier.values_list("label", flat=True)
    return label_key(invitation.label) in map(label_key, labels)


def prolific_filters(batch: Batch) -> dict[str, Any]:
    """A draft's filter that hides the study from the people whom the batch keeps out."""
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
