"""The Celery app. The app config imports it, so that the package itself stays free of Django."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evalsite.settings")
app = Celery("evalsite", include=["evalsite.jobs.worker", "evalsite.recruiting.prolific.worker"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
