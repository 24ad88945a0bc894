"""Jobs in leased chunks. The database holds what is left to do; a message only wakes a worker.

A chunk that is delivered twice is therefore stored once, and one whose message or worker is lost is
taken up again. Leases run on the database's clock, which all machines share.
"""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from importlib import import_module
from threading import Event, Thread
from typing import Any

from django.apps import apps
from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Model, QuerySet
from django.db.models.functions import Now
from django.dispatch import receiver

from evalsite.core.errors import InputError, Stop
from evalsite.core.scoping import within
from evalsite.core.signals import rows_deleted
from evalsite.jobs.models import Chunk, Job

JOBS, UPLOADS, INTERACTIVE = QUEUES = ("jobs", "uploads", "interactive")
LEASE = timedelta(seconds=20)
ATTEMPTS = 5
TASK = "evalsite.run_chunk"

Needs = Mapping[type[Model], int]
Link = tuple[str, str]  # A label and an address.

log = logging.getLogger(__name__)


class Abandoned(Exception):
    """Work left off because its job had stopped. The chunk stays open."""


@dataclass(frozen=True)
class Action:
    """A choice that a job offers once it has stopped. `run` may return a job that it started."""

    name: str
    label: str
    run: Callable[[Job], Job | None]


def _result_page(job: Job) -> Link | None:
    return ("See the result", page) if (page := job.params.get("page")) else None


def _keep_result(job: Job, result: Any) -> None:
    job.result = result


@dataclass(frozen=True)
class Kind:
    """What a kind of job does.

    `work(job, payload)` runs outside any transaction and must write nothing, as it may run twice.
    `store(job, what work returned)` runs once a chunk, in the transaction that marks the chunk
    done; by default it keeps the value as `job.result`. `finish(job)` runs in the last chunk's
    transaction, and may start the next job. Keep both short: on SQLite annotators wait for them.
    An exception fails the chunk with its message; the other chunks go on, and `resume` retries it.
    `Stop` fails all that are left.

    `why_empty(job)` is asked after the last chunk, and says so if the job has made nothing. The job
    then fails, and `resume` starts it over. It also fails once a row that it `needs` is deleted.
    `resume_blocker(job)` gives any other reason why resuming cannot work. Its page shows
    `notes(job)`, a button for each of `actions(job)`, and `link(job)`, by default to
    `params["page"]`.
    """

    name: str
    work: Callable[[Job, Any], Any]
    store: Callable[[Job, Any], None] = _keep_result
    finish: Callable[[Job], None] = lambda job: None
    queue: str = JOBS
    resume_blocker: Callable[[Job], str] = lambda job: ""
    notes: Callable[[Job], Iterable[str]] = lambda job: ()
    needs: Callable[[Job], Needs] = lambda job: {}
    why_empty: Callable[[Job], str] = lambda job: ""
    link: Callable[[Job], Link | None] = _result_page
    actions: Callable[[Job], Iterable[Action]] = lambda job: ()


_kinds: dict[str, Kind] = {}
_progress: ContextVar[Callable[[float], None]] = ContextVar("progress")
# Functions that add notes to a job of any kind.
COMMON_NOTES: list[Callable[[Job], Iterable[str]]] = []


def register(kind: Kind) -> Kind:
    _kinds[kind.name] = kind
    return kind


def _kind(job: Job) -> Kind:
    _import_job_modules()
    return _kinds[job.kind]


@cache
def _import_job_modules() -> None:
    """An app's config lists as `job_modules` those that call `register`. They are imported only
    when a job is met, so that other commands start sooner."""
    for config in apps.get_app_configs():
        for module in getattr(config, "job_modules", ()):
            import_module(module)


@transaction.atomic
def start(
    kind: Kind, *, title: str, params: dict[str, Any], payloads: Iterable[Any] = (None,)
) -> Job:
    """Start a job with a chunk for each payload. A list counts towards progress by its length."""
    chunks = [
        Chunk(payload=payload, size=_full_size(payload), attempts_allowed=ATTEMPTS)
        for payload in list(payloads) or [[]]
    ]
    total = sum(chunk.size for chunk in chunks)
    job = Job.objects.create(
        kind=kind.name, queue=kind.queue, title=title, params=params, total=total
    )
    for chunk in chunks:
        chunk.job = job
    Chunk.objects.bulk_create(chunks)
    transaction.on_commit(lambda: send(job.chunks.all()))
    return job


def _full_size(payload: Any) -> int:
    return len(payload) if isinstance(payload, list) else 1


def in_chunks(items: list[Any], size: int) -> list[list[Any]]:
    """Payloads for `start`, of so many items each."""
    return [items[first : first + size] for first in range(0, len(items), size)]


def cancel(job: Job) -> None:
    """What is stored stays; chunks under way are dropped."""
    Job.objects.filter(pk=job.pk, state=Job.State.RUNNING).update(state=Job.State.CANCELLED)


def is_running(job: Job) -> bool:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING).exists()


def missing_dependency(job: Job) -> str:
    """Says so if something that the job needs has been deleted."""
    for model, pk in _kind(job).needs(job).items():
        if not model._default_manager.filter(pk=pk).exists():
            return f"The {model._meta.verbose_name} that this job needs has been deleted."
    return ""


def resume_blocker(job: Job) -> str:
    return missing_dependency(job) or _kind(job).resume_blocker(job)


def can_resume(job: Job) -> bool:
    return job.state in (Job.State.CANCELLED, Job.State.FAILED) and not resume_blocker(job)


def needing(things: QuerySet[Any]) -> list[Job]:
    """The jobs that could still finish, but not without these things."""
    unfinished = (
        Job.objects.exclude(queue=INTERACTIVE).exclude(state=Job.State.DONE).defer("result")
    )
    return [
        job
        for job in unfinished
        if (pk := job.pk if things.model is Job else _kind(job).needs(job).get(things.model))
        and things.filter(pk=pk).exists()
        and (job.running or can_resume(job))
    ]


@receiver(rows_deleted)
def stop_orphans(**_: Any) -> None:
    """Fail the jobs that needed what was deleted, so that none waits for a worker only to fail."""
    running = Job.objects.filter(state=Job.State.RUNNING)
    for job in running.defer("result"):
        if reason := missing_dependency(job):
            running.filter(pk=job.pk).update(state=Job.State.FAILED, error=reason)


def link(job: Job) -> Link | None:
    return _kind(job).link(job)


def notes(job: Job) -> list[str]:
    own = _kind(job).notes
    return [note for give in (*COMMON_NOTES, own) for note in give(job)]


def actions(job: Job) -> list[Action]:
    return [] if job.running or missing_dependency(job) else list(_kind(job).actions(job))


@transaction.atomic
def act(job: Job, name: str) -> Job:
    """Take one of the job's `actions`. Returns the job that this started, or else the same one."""
    current = Job.objects.select_for_update().get(pk=job.pk)
    for action in actions(current):
        if action.name == name:
            return action.run(current) or current
    raise InputError(f"Job {job.pk} does not offer this choice, or no longer does.")


@transaction.atomic
def resume(job: Job) -> None:
    stopped = Job.objects.filter(pk=job.pk, state__in=[Job.State.CANCELLED, Job.State.FAILED])
    if stopped.exists() and (reason := resume_blocker(job)):
        raise InputError(f"Job {job.pk} cannot be resumed. {reason}")
    if stopped.filter(state=Job.State.FAILED, done=0).exists():
        job.failures.all().delete()  # All of it is tried again.
    if stopped.update(state=Job.State.RUNNING, error=""):
        job.chunks.exclude(state=Chunk.State.DONE).update(
            state=Chunk.State.OPEN, leased_until=Now(), attempts_allowed=F("attempts") + ATTEMPTS
        )
        transaction.on_commit(lambda: send(job.chunks.all()))


def waiting(chunks: QuerySet[Chunk]) -> QuerySet[Chunk]:
    running = Job.objects.filter(state=Job.State.RUNNING)
    return chunks.filter(state=Chunk.State.OPEN, leased_until__lte=Now(), job__in=running)


def send(chunks: QuerySet[Chunk]) -> None:
    """Send a message for each waiting chunk. If the broker is down, a worker does so later."""
    from evalsite.celery import app  # Slow to import, and most commands start no job.

    for pk, queue in waiting(chunks).order_by("pk").values_list("pk", "job__queue"):
        try:
            app.send_task(TASK, [pk], queue=queue, ignore_result=True)
        except Exception as error:  # Each transport has errors of its own.
            log.warning("The broker took no message (%s); a worker will find the work.", error)
            return


def report_progress(share: float) -> None:
    """Called from a kind's `work`: count this share of its chunk towards the job's progress."""
    _progress.get()(share)


def _count_progress(chunk: Chunk, held: QuerySet[Chunk], share: float) -> None:
    """A chunk's `size` is what it has still to add to its job's `done`. One is left for the end."""
    size = max(round(_full_size(chunk.payload) * (1 - share)), 1)
    if size < chunk.size:
        with transaction.atomic():
            job = Job.objects.filter(pk=chunk.job_id)
            list(job.select_for_update().only("pk"))  # In the order in which `finish_chunk` locks.
            if held.update(size=size):
                job.update(done=F("done") + chunk.size - size)
                chunk.size = size


def run_chunk(pk: int, on_progress: Callable[[], None] = lambda: None) -> None:
    """Do a chunk, unless it is done or somebody else is at it."""
    chunk = Chunk.objects.select_related("job").filter(pk=pk).first()
    if chunk is None or not waiting(Chunk.objects.filter(pk=pk, attempts=chunk.attempts)).update(
        attempts=chunk.attempts + 1, leased_until=Now() + LEASE
    ):
        return
    held = Chunk.objects.filter(pk=pk, attempts=chunk.attempts + 1, state=Chunk.State.OPEN)

    def report(share: float) -> None:
        _count_progress(chunk, held, share)
        on_progress()

    token = _progress.set(report)
    try:
        if chunk.attempts >= chunk.attempts_allowed:
            raise InputError("Workers keep stopping in the middle of this. Is memory short?")
        with within(chunk.job.project_id):
            if reason := missing_dependency(chunk.job):
                raise Stop(reason)
            with heartbeat(held):
                result = _kinds[chunk.job.kind].work(chunk.job, chunk.payload)
            finish_chunk(chunk, held, result=result)
    except (OperationalError, InterfaceError):
        raise  # The database's fault, not the chunk's: the lease lapses, and it is tried again.
    except Abandoned:
        held.update(leased_until=Now())  # The job may have been resumed meanwhile.
    except Exception as error:
        finish_chunk(chunk, held, error=describe(error), stop=isinstance(error, Stop))
    finally:
        _progress.reset(token)


def describe(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    log.error("A job met an unexpected error.", exc_info=error)
    return f"{type(error).__name__}: {error}"


@transaction.atomic
def finish_chunk(
    chunk: Chunk, held: QuerySet[Chunk], *, result: Any = None, error: str = "", stop: bool = False
) -> None:
    job = Job.objects.select_for_update().filter(pk=chunk.job_id, state=Job.State.RUNNING).first()
    if job is None or not held.update(state=Chunk.State.FAILED if error else Chunk.State.DONE):
        return
    kind = _kind(job)
    if not error and (reason := missing_dependency(job)):
        raise Stop(reason)
    if stop:
        job.chunks.filter(state=Chunk.State.OPEN).update(state=Chunk.State.FAILED)
    if error:
        job.error = error
    else:
        kind.store(job, result)
        job.done += chunk.size
    if not job.chunks.filter(state=Chunk.State.OPEN).exists():
        if not job.error and (reason := kind.why_empty(job)):
            for pk, payload in job.chunks.values_list("pk", "payload"):
                job.chunks.filter(pk=pk).update(state=Chunk.State.FAILED, size=_full_size(payload))
            job.error, job.done = reason, 0
        job.state = Job.State.FAILED if job.error else Job.State.DONE
    job.save()
    if job.state == Job.State.DONE:
        kind.finish(job)


@contextmanager
def heartbeat(held: QuerySet[Chunk]) -> Iterator[None]:
    """Keep the lease for as long as this process lives and works."""
    finished = Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 4):
            try:
                held.update(leased_until=Now() + LEASE)
            except DatabaseError as error:
                log.warning("Could not renew a lease: %s", error)
            connection.close()

    Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
