"""The page behind a link: consent for a newcomer, or a redirect to the visitor's own page."""

import re
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse

from evalsite.core.bulk import write_lock
from evalsite.recruiting import admission, erasure, identity, shared_browser
from evalsite.recruiting.models import ID_CHARACTER, PLATFORM_ID_LENGTH, Invitation, Recruitment
from evalsite.server.rate_limits import too_many_arrivals
from evalsite.studies.assignment import lifecycle, packets
from evalsite.studies.assignment.endings import Ending
from evalsite.studies.launch.drafts import minutes_a_person
from evalsite.studies.models import Annotator, Batch, lock, new_secret, secret_for
from evalsite.studies.views.base import annotator_view, notice, page, see_other, unknown_link

_ID = re.compile(rf"{ID_CHARACTER}{{1,{PLATFORM_ID_LENGTH}}}")


class AlreadyTookPart(Exception):
    pass


@annotator_view
def join(request: HttpRequest, key: str) -> HttpResponse:
    open_ways = Recruitment.objects.select_related("batch").exclude(way=Recruitment.Way.INVITATIONS)
    if (recruitment := open_ways.filter(key=key, batch__kept_until=None).first()) is None:
        return unknown_link()
    remembered = _by_token(recruitment.batch, request.COOKIES.get(shared_browser.CURRENT, ""))
    if recruitment.on_platform:
        return _from_platform(request, recruitment, remembered)
    return _from_open_link(request, recruitment, remembered)


@annotator_view
def invitation(request: HttpRequest, key: str) -> HttpResponse:
    if (invited := Invitation.objects.filter(key=key, batch__kept_until=None).first()) is None:
        return unknown_link()
    batch = invited.batch
    return _enter(
        request,
        batch.recruitment,
        find=batch.annotators.filter(invitation=invited).first,
        admit=lambda: admission.admit_invited(invited),
        kept_out=lambda: "took_part" if identity.invitee_kept_out(invited) else "",
        exits={},
    )


def _by_token(batch: Batch, token: str) -> Annotator | None:
    return batch.annotators.filter(token=token).first() if _ID.fullmatch(token) else None


def _from_open_link(
    request: HttpRequest, recruitment: Recruitment, remembered: Annotator | None
) -> HttpResponse:
    batch = recruitment.batch
    if earlier := _by_token(batch, request.POST.get("earlier", "")):
        return shared_browser.hand_back(earlier, request.path, remembered)
    # “Not you?” leads to ?new=1. The address that stays in the browser's history names the person
    # who is being replaced, so that it offers no second consent once somebody has replaced them.
    if "new" in request.GET and request.method != "POST":
        return see_other(
            f"{request.path}?after={remembered.number}" if remembered else request.path
        )
    previous = None
    if remembered and ("new" in request.GET or request.GET.get("after") == str(remembered.number)):
        previous, remembered = remembered, None
    # Both taps of a double tap send the same visit, and the second has no cookie yet.
    token = secret_for(recruitment.key, request.POST.get("visit") or new_secret())
    return _enter(
        request,
        recruitment,
        find=lambda: remembered or batch.annotators.filter(token=token).first(),
        admit=lambda: lifecycle.admit(batch, token=token, entrance=request.path),
        exits={},
        replacing=previous,
    )


def _from_platform(
    request: HttpRequest, recruitment: Recruitment, remembered: Annotator | None
) -> HttpResponse:
    batch = recruitment.batch
    names = [recruitment.participant_parameter, recruitment.submission_parameter]
    participant, submission = (request.GET.get(name, "").strip() for name in names)
    if not all(_ID.fullmatch(request.GET.get(n, "").strip()) for n in names if n):
        if remembered and not participant:
            return see_other(remembered.link)
        return notice(batch.translations, "no_id", status=400)

    def find() -> Annotator | None:
        if (person := batch.participants.filter(participant_id=participant).first()) is None:
            return None
        # A participant's id is no secret. Without the submission's id or the cookie, it resumes
        # only a session in which nothing has been done yet.
        proved = person.submission_id == submission if submission else not person.annotator.step
        if not proved and person.annotator != remembered:
            raise AlreadyTookPart
        return person.annotator

    def kept_out() -> str:
        if erasure.erased(batch.project_id, [participant]):
            return "not_again"
        return "took_part" if identity.participant_kept_out(batch, participant) else ""

    def admit() -> Annotator:
        ids = {"participant": participant, "submission": submission}
        return admission.admit_participant(recruitment, **ids).annotator

    try:
        return _enter(
            request,
            recruitment,
            find=find,
            admit=admit,
            exits=admission.exits(recruitment),
            kept_out=kept_out,
        )
    except AlreadyTookPart:
        return notice(batch.translations, "started", status=409)


def _enter(
    request: HttpRequest,
    recruitment: Recruitment,
    *,
    find: Callable[[], Annotator | None],
    admit: Callable[[], Annotator],
    exits: Mapping[str, Any],
    kept_out: Callable[[], str] | None = None,
    replacing: Annotator | None = None,
) -> HttpResponse:
    """Redirect to the annotator whom `find` returns, or ask for consent and then `admit` one.

    `kept_out` gives the key of the notice that turns this newcomer away, if there is one.
    """
    batch, agreed = recruitment.batch, request.POST.get("consent") == "yes"
    with (
        write_lock() if agreed else nullcontext(),
        transaction.atomic() if agreed else nullcontext(),
    ):
        if agreed:  # So that two people cannot both be let in for the last packet.
            lock(Batch.objects.filter(pk=batch.pk))
        if (annotator := find()) is None:
            if kept_out and (reason := kept_out()):
                ending = Ending.NO_WORK
                return notice(batch.translations, reason, ending=ending, exit=exits.get(ending))
            if response := _before_consent(request, batch, exits):
                return response
            annotator = admit()
    response = see_other(annotator.link)
    shared_browser.remember(response, annotator, request.path, replacing=replacing)
    return response


def _before_consent(
    request: HttpRequest, batch: Batch, exits: Mapping[str, Any]
) -> HttpResponse | None:
    """The page for a newcomer, or None once they have agreed and may come in."""

    def turn_away(key: str, ending: Ending = Ending.NO_WORK, status: int = 200) -> HttpResponse:
        return notice(batch.translations, key, status=status, ending=ending, exit=exits.get(ending))

    if request.POST.get("consent") == "no":
        return turn_away("refused", Ending.NO_CONSENT)
    if batch.state != Batch.State.OPEN:
        return turn_away("not_yet" if batch.state == Batch.State.PAUSED else "shut")
    if not packets.has_work(batch):
        return turn_away(
            "taken" if batch.annotators.exclude(reserved_until=None).exists() else "full"
        )
    if request.POST.get("consent") != "yes":
        return page(
            "recruiting/consent.html",
            batch=batch,
            translations=batch.translations,
            questionnaire=batch.questionnaire,
            minutes=minutes_a_person(batch),
            visit=new_secret(),
        )
    return turn_away("crowded", status=429) if too_many_arrivals(request) else None
