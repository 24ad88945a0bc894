"""A batch's study on Prolific: making it as a draft, and following its statuses."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.html import linebreaks

from evalsite.core.errors import InputError
from evalsite.recruiting import identity, submission_statuses
from evalsite.recruiting.budget import budget
from evalsite.recruiting.completion_codes import codes
from evalsite.recruiting.models import Recruitment
from evalsite.recruiting.prolific import client
from evalsite.studies.models import Batch

EVERY = timedelta(minutes=1)


def study_url(recruitment: Recruitment) -> str:
    on_prolific = recruitment.way == Recruitment.Way.PROLIFIC
    return f"{recruitment.link}?{submission_statuses.QUERY}" if on_prolific else recruitment.link


def create_draft(recruitment: Recruitment) -> bool:
    """False if the draft exists, or another request is making it."""
    row = Recruitment.objects.filter(pk=recruitment.pk)
    if not _claim(row.filter(study_id="")):
        return False
    try:
        row.update(study_id=client.create_draft(_study(recruitment)))
    finally:
        row.update(asked_at=None)
    return True


def fetch_statuses(recruitment: Recruitment) -> submission_statuses.Reconciled:
    """Nothing is taken over unless every page has come. A failure is kept for the batch's page."""
    row = Recruitment.objects.filter(pk=recruitment.pk)
    try:
        places = client.places(recruitment.study_id)
        submissions = client.submissions(recruitment.study_id)
    except InputError as error:
        row.update(trouble=str(error))
        raise
    result = submission_statuses.reconcile(recruitment.batch, submissions)
    row.update(places=places, heard_at=timezone.now(), trouble="")
    return result


def fetch_due() -> None:
    """Any number of workers may call this: each study is asked about once in `EVERY`."""
    if not settings.PROLIFIC_TOKEN:
        return
    running = Recruitment.objects.exclude(study_id="").exclude(batch__state=Batch.State.CLOSED)
    for recruitment in running.filter(_due()):
        if _claim(Recruitment.objects.filter(pk=recruitment.pk)):
            with suppress(InputError):
                fetch_statuses(recruitment)


def _due() -> Q:
    return Q(asked_at=None) | Q(asked_at__lt=timezone.now() - EVERY)


def _claim(row: QuerySet[Recruitment]) -> bool:
    return bool(row.filter(_due()).update(asked_at=timezone.now()))


def _study(recruitment: Recruitment) -> dict[str, Any]:
    batch = recruitment.batch
    costs = budget(batch, recruitment)
    return {
        "name": batch.questionnaire.title,
        "internal_name": f"{batch.name} ({recruitment.key[:6]})",
        "description": linebreaks(batch.consent, autoescape=True),
        "external_study_url": study_url(recruitment),
        "prolific_id_option": "url_parameters",
        "completion_codes": [
            {"code": code.code, "code_type": code.type, "actions": [code.action]}
            for code in codes(recruitment, costs)
            if code.action
        ],
        "total_available_places": costs.people,
        "estimated_completion_time": costs.minutes,
        "reward": int(costs.reward * 100),
        "device_compatibility": ["desktop", "tablet", "mobile"],
        "submissions_config": {"max_submissions_per_participant": 1},
        **identity.prolific_filters(batch),
    }
