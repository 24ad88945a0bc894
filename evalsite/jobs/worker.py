"""What runs in a Celery worker: the one task, and a watch for work whose message was lost."""

import logging
import time
from datetime import timedelta
from threading import Thread
from typing import Any

from celery import shared_task, signals
from celery.worker import state
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models.functions import Now

from evalsite.core import bulk
from evalsite.jobs import runner
from evalsite.jobs.models import Chunk, Job, Worker

WATCH_SECONDS = 3
GARBAGE_COLLECTION_SECONDS = 5
INTERACTIVE_JOBS_KEPT = timedelta(days=7)

log = logging.getLogger(__name__)


@shared_task(name=runner.TASK)
def run_chunk(pk: int) -> None:
    runner.run_chunk(pk)


def watch_once(queues: list[str], *, idle: bool) -> None:
    for queue in queues:
        # In no transaction, whose lock would stay held while a model keeps Python to itself.
        if not Worker.objects.filter(queue=queue).update(seen_at=Now()):
            Worker.objects.get_or_create(queue=queue, defaults={"seen_at": Now()})
    if idle:  # Then the broker has nothing for us, so whatever waits has lost its message.
        runner.send(Chunk.objects.filter(job__queue__in=queues))
        old = Now() - INTERACTIVE_JOBS_KEPT
        Job.objects.filter(queue=runner.INTERACTIVE, created_at__lt=old).delete()
        if runner.INTERACTIVE in queues:  # The other worker may not be idle for hours.
            bulk.collect_garbage(GARBAGE_COLLECTION_SECONDS)


@signals.worker_ready.connect
def start_watching(sender: Any, **_: Any) -> None:
    def watch() -> None:
        seen = state.all_total_count[0]
        while True:
            before, seen = seen, state.all_total_count[0]
            try:
                watch_once(queues, idle=before == seen and not state.active_requests)
            except DatabaseError as error:
                log.warning("The worker cannot reach the database: %s", error)
                connection.close()
            time.sleep(WATCH_SECONDS)

    queues = list(sender.app.amqp.queues.consume_from)
    Thread(target=watch, daemon=True).start()
