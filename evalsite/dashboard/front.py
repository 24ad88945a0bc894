"""The admin's front page: running batches, and then the ways to start a study."""

from typing import Any

from django.db.models import Count, Exists, OuterRef
from django.http import HttpRequest

from evalsite.corpora.models import Corpus, Output
from evalsite.dashboard.batches import with_progress
from evalsite.jobs.models import Job
from evalsite.jobs.runner import JOBS
from evalsite.studies.models import Batch

LATEST, RUNNING = 6, 12


def front_page(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    corpora = Corpus.objects.annotate(
        source_count=Count("sources"),
        has_outputs=Exists(Output.objects.filter(source__corpus=OuterRef("pk"))),
    ).order_by("-pk")
    batches = with_progress(Batch.objects.all())
    shown = {
        "corpora": corpora[:LATEST],
        "jobs": Job.objects.filter(queue=JOBS)[:LATEST],
        # A full batch is still running, because it lets in whoever replaces an excluded person.
        "running": batches.exclude(state=Batch.State.CLOSED).order_by("state", "-pk")[:RUNNING],
        "closed": batches.filter(state=Batch.State.CLOSED)[:LATEST],
        "batch_count": Batch.objects.count(),
    }
    return {**context, **shown, "title": "Start", "content_title": "Start"}
