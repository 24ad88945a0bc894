"""The admin's front page: a study's steps in order, each with where things stand."""

from typing import Any

from django.db.models import Count, Exists, OuterRef
from django.http import HttpRequest

from evalsite.corpora.models import Corpus, Output
from evalsite.dashboard.batches import with_progress
from evalsite.jobs.models import Job
from evalsite.jobs.runner import JOBS
from evalsite.studies.models import Batch

LATEST = 6


def front_page(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    corpora = Corpus.objects.annotate(
        source_count=Count("sources"),
        has_outputs=Exists(Output.objects.filter(source__corpus=OuterRef("pk"))),
    ).order_by("-pk")
    shown = {
        "corpora": corpora[:LATEST],
        "jobs": Job.objects.filter(queue=JOBS)[:LATEST],
        "batches": with_progress(Batch.objects.all())[:LATEST],
    }
    return {**context, **shown, "title": "Start", "content_title": "From sentences to results"}
