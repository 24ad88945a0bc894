"""A batch's study on Prolific: making it as a draft, and following its statuses."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from evalsite.core.errors import InputError
from evalsite.recruiting import identity, submission_statuses
from evalsite.recruiting.budget import budget
from evalsite.recruiting.completion_codes import codes
from evalsite.recruiting.models import Recruitment
from evalsite.recruiting.prolific import client
from evalsite.recruiting.prolific.description import description
from evalsite.server.address import absolute, is_public
from evalsite.studies.models import Batch

SYNC_INTERVAL = timedelta(minutes=1)
CURRENCY_CODES = {"£": "GBP", "$": "USD", "€": "EUR"}


def study_url(recruitment: Recruitment) -> str:
    on_prolific = recruitment.way == Recruitment.Way.PROLIFIC
    return f"{recruitment.link}?{submission_statuses.QUERY}" if on_prolific else recruitment.link


def has_other_link(recruitment: Recruitment) -> bool:
    """Whether Prolific sends people elsewhere, as after a tunnel has got a new address."""
    return recruitment.study_url.partition("?")[0] not in ("", recruitment.link)


def check_address(recruitment: Recruitment) -> None:
    if not is_public(recruitment.link):
        raise InputError(
            f"Participants could not open this batch's link, because {absolute('')} is a local "
            "address. Start `evalsite serve --public https://NAME` behind a tunnel, or set "
            "EVALSITE_URL, before you create the draft."
        )


def create_draft(
    recruitment: Recruitment, project: client.Project, *, pays_screen_outs: bool = True
) -> bool:
    """False if the draft exists, or another request is making it."""
    check_address(recruitment)
    if project.currency != (ours := CURRENCY_CODES[recruitment.currency]):
        raise InputError(
            f"“{project.title}” pays in {project.currency}, but this batch's reward is in {ours}. "
            f"Choose a project that pays in {ours}, or launch the batch in the other currency."
        )
    row = Recruitment.objects.filter(pk=recruitment.pk)
    if not _claim(row.filter(study_id="")):
        return False
    recruitment.pays_screen_outs = pays_screen_outs
    try:
        study = _study(recruitment) | {"project": project.id}
        row.update(
            study_id=client.create_draft(study),
            study_url=study["external_study_url"],
            places=study["total_available_places"],
            pays_screen_outs=pays_screen_outs,
        )
    finally:
        row.update(requested_at=None)
    return True


def fetch_statuses(recruitment: Recruitment) -> submission_statuses.Reconciled:
    """Nothing is stored unless every page has arrived. An error is kept for the batch's page."""
    row = Recruitment.objects.filter(pk=recruitment.pk)
    try:
        study = client.study_state(recruitment.study_id)
        submissions = client.submissions(recruitment.study_id)
    except InputError as error:
        row.update(sync_error=str(error))
        raise
    result = submission_statuses.reconcile(recruitment.batch, submissions, live=True)
    row.update(
        places=study.places,
        study_url=study.url,
        study_status=study.status,
        synced_at=timezone.now(),
        sync_error="",
    )
    return result


def fetch_due() -> None:
    """Any number of workers may call this: each study is fetched once per `SYNC_INTERVAL`."""
    if not settings.PROLIFIC_TOKEN:
        return
    running = Recruitment.objects.exclude(study_id="").exclude(batch__state=Batch.State.CLOSED)
    for recruitment in running.filter(_due()):
        if _claim(Recruitment.objects.filter(pk=recruitment.pk)):
            with suppress(InputError):
                fetch_statuses(recruitment)


def _due() -> Q:
    return Q(requested_at=None) | Q(requested_at__lt=timezone.now() - SYNC_INTERVAL)


def _claim(row: QuerySet[Recruitment]) -> bool:
    return bool(row.filter(_due()).update(requested_at=timezone.now()))


def _study(recruitment: Recruitment) -> dict[str, Any]:
    batch = recruitment.batch
    costs = budget(batch, recruitment)
    allowed = submission_statuses.time_allowed(costs.minutes)
    # Prolific takes each code once, so the first ending that has it names its type.
    used = {code.code: code for code in reversed(codes(recruitment, costs)) if code.action}
    return {
        "name": batch.questionnaire.title,
        "internal_name": f"{batch.name} ({recruitment.key[:6]})",
        "description": description(batch.consent),
        "external_study_url": study_url(recruitment),
        "prolific_id_option": "url_parameters",
        "completion_codes": [
            {"code": code.code, "code_type": code.type, "actions": [code.action]}
            for code in reversed(used.values())
        ],
        "total_available_places": costs.people,
        "estimated_completion_time": costs.minutes,
        "maximum_allowed_time": allowed // timedelta(minutes=1),
        "reward": int(costs.reward * 100),
        "device_compatibility": ["desktop", "tablet", "mobile"],
        "submissions_config": {"max_submissions_per_participant": 1},
        **identity.prolific_filters(batch),
    }
