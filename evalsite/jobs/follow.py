"""Following a job from a command."""

import sys
import time

from evalsite.core.errors import InputError
from evalsite.core.progress import progress_bar
from evalsite.jobs import runner
from evalsite.jobs.models import Job, Worker


def follow(job: Job, *, work_here: bool = True) -> None:
    """Show a job's progress until it ends. With `work_here` and no worker alive, work here."""
    job.refresh_from_db()
    with progress_bar(job.title, job.total) as advance:
        shown = 0

        def show() -> None:
            nonlocal shown
            job.refresh_from_db()
            advance(job.done - shown)
            shown = job.done

        show()
        while job.running:
            chunk = runner.waiting(job.chunks.order_by("pk")).first()
            if work_here and chunk and job.queue not in Worker.live_queues():
                runner.run_chunk(chunk.pk, show)
            else:
                time.sleep(0.3)
            show()
    for failure in job.failures.all():
        print(f"Failed: {failure}", file=sys.stderr)
    for note in runner.notes(job):
        print(note, file=sys.stderr)
    for action in runner.actions(job):
        print(f"{action.label}: evalsite jobs --{action.name} {job.pk}", file=sys.stderr)
    if job.state != Job.State.DONE:
        ending = "has failed" if job.state == Job.State.FAILED else "was cancelled"
        raise InputError(f"Job {job.pk} {ending}. {job.error}".strip())
