"""A thread in each Celery worker that polls Prolific for submission statuses."""

import logging
import time
from threading import Thread
from typing import Any

from celery import signals
from django.conf import settings
from django.db import connection

from evalsite.recruiting.prolific import sync

POLL_SECONDS = 5

log = logging.getLogger(__name__)


@signals.worker_ready.connect
def start_polling(**_: Any) -> None:
    def poll() -> None:
        while True:
            try:
                sync.fetch_due()
            except Exception:  # One bad round must not end the thread.
                log.exception("Prolific's statuses could not be stored.")
                connection.close()
            time.sleep(POLL_SECONDS)

    if settings.PROLIFIC_TOKEN:
        Thread(target=poll, daemon=True).start()
