from typing import Any

from django import template
from django.conf import settings
from django.db.models import Model, QuerySet
from django.db.models.functions import Now

from evalsite.core.extensions import NOTICE_FOLDERS
from evalsite.core.progress import notices
from evalsite.jobs import runner
from evalsite.jobs.models import Chunk, Worker

register = template.Library()


@register.simple_tag
def silent_queues() -> list[str]:
    """A command that does a job's chunks itself counts as a worker while it does."""
    held = Chunk.objects.filter(state=Chunk.State.OPEN, leased_until__gt=Now())
    live = {*Worker.live_queues(), *held.values_list("job__queue", flat=True)}
    return [queue for queue in runner.QUEUES if queue not in live]


@register.inclusion_tag("jobs/needed.html")
def jobs_warning(things: Model | QuerySet[Any]) -> dict[str, Any]:
    if isinstance(things, Model):
        things = type(things)._default_manager.filter(pk=things.pk)
    return {"jobs": runner.needing(things)}


register.filter("can_resume", runner.can_resume)


@register.inclusion_tag("jobs/preparations.html")
def preparations() -> dict[str, Any]:
    return {"notices": notices(settings.HOME, *NOTICE_FOLDERS)}
