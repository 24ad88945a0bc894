"""The page that monitors poll."""

import shutil
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import never_cache

from evalsite.jobs.models import Worker
from evalsite.jobs.runner import QUEUES

MIN_FREE_BYTES = 5 * 2**20  # SQLite's write-ahead log grows to about 4 MB.
INSTALLATION_HEADER = "X-Evalsite-Installation"


def installation_id() -> str:
    """Tells this installation from whatever else may answer at an address."""
    return salted_hmac(__name__, "installation").hexdigest()[:16]


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """200 while answers can be stored, which takes the database and disk space but no worker."""
    headers = {INSTALLATION_HEADER: installation_id()}
    try:
        live = Worker.live_queues()
    except DatabaseError:
        return JsonResponse({"database": False}, status=503, headers=headers)
    disk = all(shutil.disk_usage(folder).free >= MIN_FREE_BYTES for folder in _data_folders())
    report = {"database": True, "disk": disk, "workers": {queue: queue in live for queue in QUEUES}}
    return JsonResponse(report, status=200 if disk else 503, headers=headers)


def _data_folders() -> list[Path]:
    if connection.vendor == "sqlite":
        return [settings.HOME, Path(connection.settings_dict["NAME"]).parent]
    return [settings.HOME]
