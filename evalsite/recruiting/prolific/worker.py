"""What runs in a Celery worker: a watch on the statuses of studies on Prolific."""

import logging
import time
from threading import Thread
from typing import Any

from celery import signals
from django.conf import settings
from django.db import connection

from evalsite.recruiting.prolific import sync

WATCH_SECONDS = 5

log = logging.getLogger(__name__)


@signals.worker_ready.connect
def start_watching(**_: Any) -> None:
    def watch() -> None:
        while True:
            try:
                sync.fetch_due()
            except Exception:  # One bad round must not end the watch.
                log.exception("Prolific's statuses could not be taken over.")
                connection.close()
            time.sleep(WATCH_SECONDS)

    if settings.PROLIFIC_TOKEN:
        Thread(target=watch, daemon=True).start()
