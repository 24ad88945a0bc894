"""The work that a form asks for, such as storing a file. If it is large, it becomes a job.

Such jobs have their own queue, so that they do not wait behind hours of generation.
"""

from collections.abc import Callable, Sequence
from pkgutil import resolve_name
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from evalsite.core import bulk
from evalsite.jobs import runner
from evalsite.jobs.models import Chunk, Job, StoredUpload
from evalsite.jobs.uploads import are_large

# So many sources, outputs or ratings take about a second.
MANY_ROWS = 2000

# A module-level function. It gets a form's JSON parameters and uploads, and stores its rows by
# `bulk.staged`. It returns the object whose page shows the result, and a sentence about it.
Work = Callable[[dict[str, Any], list[StoredUpload]], tuple[Any, str]]


def submit(
    request: HttpRequest,
    work: Work,
    *,
    title: str,
    params: dict[str, Any],
    uploads: Sequence[StoredUpload] = (),
    large: bool | None = None,
) -> HttpResponse:
    """Redirect to the result, or else to the job. By default, the uploads' size says what is large.

    Small work is done at once, so its InputError reaches the form.
    """
    if not (are_large(uploads) if large is None else large):
        made, message = work(params, list(uploads))
        _discard([upload.pk for upload in uploads])
        messages.success(request, message)
        return redirect(made)
    said = {
        "work": f"{work.__module__}:{work.__qualname__}",
        "form": params,
        "uploads": [upload.pk for upload in uploads],
    }
    with bulk.write_lock(), transaction.atomic():
        running = Job.objects.filter(kind=FORM.name, state=Job.State.RUNNING)
        same = next((job for job in running if job.params == said), None)  # A form sent twice.
        return redirect(same or runner.start(FORM, title=title, params=said, payloads=[[]]))


class _Progress(bulk.Observer):
    """Finishes the job in the transaction that publishes its rows. So a job that is cancelled or
    interrupted has stored nothing, and one that is done never runs again."""

    def __init__(self, chunk: Chunk) -> None:
        self.chunk = chunk
        self.held = Chunk.objects.filter(pk=chunk.pk, attempts=chunk.attempts, state="open")

    def expect(self, rows: int) -> None:
        self._update(total=rows, done=0)

    def advance(self, rows: int) -> None:
        self._update(done=F("done") + rows)

    def conclude(self) -> None:
        self._update(done=F("total"))
        runner.finish_chunk(self.chunk, self.held)

    def _update(self, **values: Any) -> None:
        running = Job.objects.filter(state=Job.State.RUNNING, pk__in=self.held.values("job"))
        if not running.update(**values):
            raise runner.Abandoned


def _work(job: Job, payload: Any) -> None:
    keys, progress = job.params["uploads"], _Progress(job.chunks.get())
    stored = StoredUpload.objects.in_bulk(keys)
    token = bulk.observer.set(progress)
    try:
        made, message = resolve_name(job.params["work"])(
            job.params["form"], [stored[k] for k in keys]
        )
    finally:
        bulk.observer.reset(token)
    with bulk.write_lock(), transaction.atomic():
        runner.finish_chunk(progress.chunk, progress.held)  # If there was nothing to publish.
        done = Job.objects.filter(pk=job.pk, state=Job.State.DONE)
        if done.update(params={"page": made.get_absolute_url()}, result=message):
            _discard(keys)


def _discard(keys: list[int]) -> None:
    with bulk.write_lock():
        bulk.discard(StoredUpload.objects.filter(pk__in=keys))


def _resume_blocker(job: Job) -> str:
    keys = set(job.params.get("uploads", ()))
    if "work" in job.params and StoredUpload.objects.filter(pk__in=keys).count() == len(keys):
        return ""
    return "Nothing was kept. Send the form again."


FORM = runner.register(
    runner.Kind(
        "form",
        _work,
        queue=runner.UPLOADS,
        resume_blocker=_resume_blocker,
        notes=lambda job: [job.result] if job.result else [],
    )
)
