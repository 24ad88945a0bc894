"""Creating annotators for platform participants and invitees, and creating invitations."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db import transaction

from evalsite.core.errors import InputError
from evalsite.recruiting import erasure
from evalsite.recruiting.models import Invitation, Participant, Recruitment, label_key
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Annotator, Batch, lock, new_secret, secret_for

MAX_INVITATIONS = 500


def exits(recruitment: Recruitment) -> dict[str, Any]:
    """For each ending, the completion code and the URL that returns to the platform."""
    if not recruitment.on_platform:
        return {}
    platform, url = recruitment.platform_name, recruitment.return_url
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


def links_for(batch: Batch, labels: Iterable[str]) -> dict[str, str]:
    """The link for each label, whether it is invited now or was before."""
    labels = clean_labels(labels)
    invite(batch, labels)
    # Reversed, so that the first of several invitations with one label wins.
    links = {label_key(each.label): each.link for each in batch.invitations.reverse()}
    return {label: links[label_key(label)] for label in labels}


class Invited(NamedTuple):
    new: list[Invitation]
    earlier: list[str]


@transaction.atomic
def invite(batch: Batch, labels: Iterable[str], *, request_key: str = "") -> Invited:
    """Create one invitation for each label that has none, so that nobody becomes two annotators.

    A second call with the same `request_key` gives the same result as the first.
    """
    request_key, labels = request_key or new_secret(), list(labels)
    if refused := erasure.erased(batch.project_id, labels):
        raise InputError(
            f"Nobody was invited. These were erased on request: {', '.join(refused)}. Leave them "
            "out, or use another label if you mean somebody else."
        )
    lock(Batch.objects.filter(pk=batch.pk))
    known = {label_key(each.label): each for each in batch.invitations.all()}
    wanted: dict[str, Invitation] = {}
    for label in labels:
        name = label_key(label)
        key = secret_for(request_key, batch.pk, name)
        wanted.setdefault(name, Invitation(batch=batch, label=label, key=key))
    Invitation.objects.bulk_create(each for name, each in wanted.items() if name not in known)
    result = Invited([], [])
    for name, invitation in wanted.items():
        if known.get(name, invitation).key == invitation.key:
            result.new.append(invitation)
        else:
            result.earlier.append(invitation.label)
    return result
