from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from evalsite.jobs.models import Worker
from evalsite.jobs.runner import QUEUES


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """200 while annotators can be served, which takes the database but no worker."""
    try:
        live = Worker.live_queues()
    except DatabaseError:
        return JsonResponse({"database": False}, status=503)
    return JsonResponse({"database": True, "workers": {queue: queue in live for queue in QUEUES}})
