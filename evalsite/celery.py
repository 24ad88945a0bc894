"""The Celery app. The job runner imports it, so that whatever starts no job does without it."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evalsite.settings")
app = Celery("evalsite", include=["evalsite.jobs.worker", "evalsite.recruiting.prolific.worker"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
