"""Storing what a form has brought. If that is much, it is a job that the web process works.

That process has the data in its memory, and so the job waits behind no other and needs no worker.
If the process dies, the lease lapses, and the worker that takes the job up can only say so.
"""

from collections.abc import Callable
from threading import Thread
from typing import Any

from django.contrib import messages
from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from evalsite.core import bulk, heap
from evalsite.core.errors import InputError
from evalsite.core.scoping import within
from evalsite.jobs import runner
from evalsite.jobs.models import Chunk, Job

# So many sources, outputs or ratings take about a second.
FEW = 2000

# It returns the thing whose page shows the result, and a sentence about it.
Work = Callable[[], tuple[Any, str]]


def run(request: HttpRequest, work: Work, *, title: str, size: int) -> HttpResponse:
    """Leads to the result, or else to the job's page."""
    if size <= FEW:
        made, news = work()
        messages.success(request, news)
        return redirect(made)
    with transaction.atomic():
        job = runner.start(ERRAND, title=title, params={}, payloads=[[]])
        Job.objects.filter(pk=job.pk).update(total=size)
        job.chunks.update(attempts=1, leased_until=Now() + runner.LEASE)
    Thread(target=_carry_out, args=[job.chunks.get(), work], name="errand", daemon=True).start()
    return redirect(job)


class _Progress(bulk.Observer):
    def __init__(self, chunk: Chunk) -> None:
        self.chunk = chunk

    def expect(self, rows: int) -> None:
        self._update(total=rows)

    def advance(self, rows: int) -> None:
        self._update(done=F("done") + rows)

    def conclude(self) -> None:
        self._update(done=F("total"))
        runner.finish_chunk(self.chunk, _held(self.chunk))

    def _update(self, **values: Any) -> None:
        if not Job.objects.filter(pk=self.chunk.job_id, state=Job.State.RUNNING).update(**values):
            raise runner.Abandoned


def _held(chunk: Chunk) -> QuerySet[Chunk]:
    return Chunk.objects.filter(pk=chunk.pk, attempts=1, state=Chunk.State.OPEN)


def _carry_out(chunk: Chunk, work: Work) -> None:
    bulk.observer.set(_Progress(chunk))
    try:
        with heap.large(), within(chunk.job.project_id), runner.heartbeat(_held(chunk)):
            made, news = work()
        with transaction.atomic():
            runner.finish_chunk(chunk, _held(chunk))  # If there was nothing to publish.
            done = Job.objects.filter(pk=chunk.job_id, state=Job.State.DONE)
            done.update(done=F("total"), params={"page": made.get_absolute_url()}, result=news)
    except runner.Abandoned:
        pass
    except Exception as error:
        runner.finish_chunk(chunk, _held(chunk), error=runner.describe(error))
    finally:
        connection.close()


def _interrupted(job: Job, payload: Any) -> None:
    raise InputError("The web server stopped in the middle of this.")


ERRAND = runner.register(
    runner.Kind(
        "errand",
        _interrupted,
        resume_blocker=lambda job: "" if job.running else "Nothing was kept. Send the form again.",
        notes=lambda job: [job.result] if job.result else [],
    )
)
