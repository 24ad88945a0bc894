"""Letting people in, each by the way that they came."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction

from evalsite.core.errors import InputError
from evalsite.recruiting import erasure
from evalsite.recruiting.models import Invitation, Participant, Recruitment
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Annotator, Batch, lock, new_secret, secret_for

MAX_INVITATIONS = 500


def exits(recruitment: Recruitment) -> dict[str, Any]:
    """By ending, the completion code and the way back to the platform."""
    if not recruitment.on_platform:
        return {}
    platform = "Prolific" if recruitment.way == Recruitment.Way.PROLIFIC else "the platform"
    url = recruitment.return_url
    return {
        ending: {"code": code, "url": url.replace("{code}", code), "platform": platform}
        for ending, code in recruitment.codes.items()
    }


@transaction.atomic
def admit_participant(
    recruitment: Recruitment, *, participant: str, submission: str
) -> Participant:
    batch = recruitment.batch
    lock(Batch.objects.filter(pk=batch.pk))
    return batch.participants.filter(participant_id=participant).first() or (
        batch.participants.create(
            annotator=lifecycle.admit(batch, exits=exits(recruitment)),
            participant_id=participant,
            submission_id=submission,
        )
    )


@transaction.atomic
def admit_invited(invitation: Invitation) -> Annotator:
    lock(Batch.objects.filter(pk=invitation.batch_id))
    invitation.refresh_from_db()
    if invitation.annotator is None:
        invitation.annotator = lifecycle.admit(invitation.batch)
        invitation.save()
    return invitation.annotator


def clean_labels(typed: Iterable[str]) -> list[str]:
    labels = list(filter(None, map(str.strip, typed)))
    if not 0 < len(labels) <= MAX_INVITATIONS or max(map(len, labels)) > 200:
        raise InputError(f"Give 1 to {MAX_INVITATIONS} labels of at most 200 characters.")
    return labels


@transaction.atomic
def links_for(batch: Batch, labels: Iterable[str]) -> dict[str, str]:
    """Invites only those who have no invitation yet, so that a script can be run again."""
    wanted = dict.fromkeys(clean_labels(labels))
    lock(Batch.objects.filter(pk=batch.pk))
    known = set(map(str.casefold, batch.invitations.values_list("label", flat=True)))
    new = {label.casefold(): label for label in wanted if label.casefold() not in known}
    invite(batch, new.values())
    links = {each.label: each.link for each in batch.invitations.reverse()}
    any_case = {label.casefold(): link for label, link in links.items()}
    return {label: links.get(label) or any_case[label.casefold()] for label in wanted}


def invite(batch: Batch, labels: Iterable[str], *, once: str = "") -> list[Invitation]:
    """A second call with the same `once` adds nothing."""
    once, labels = once or new_secret(), list(labels)
    if refused := erasure.erased(batch.project_id, labels):
        raise InputError(
            f"Nobody was invited. These were erased on request: {', '.join(refused)}. Leave them "
            "out, or use another label if you mean somebody else."
        )
    invitations = (
        Invitation(batch=batch, label=label, key=secret_for(once, number))
        for number, label in enumerate(labels)
    )
    return Invitation.objects.bulk_create(invitations, ignore_conflicts=True)
