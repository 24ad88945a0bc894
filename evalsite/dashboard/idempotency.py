"""Forms that do their work once, however often they are sent."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from evalsite.core import bulk
from evalsite.core.errors import InputError
from evalsite.core.names import clean_name
from evalsite.jobs import form_jobs
from evalsite.recruiting import batch_setup
from evalsite.studies.models import Batch, secret_for

OPENED = "The batch is open."


def form_key(request: HttpRequest) -> str:
    """The CSRF token differs on each page, so only the same form from the same page repeats it."""
    return secret_for(request.path, sorted(request.POST.lists()))


def submit_launch(
    request: HttpRequest, work: form_jobs.Work, *, name: str, params: dict[str, Any], size: int
) -> HttpResponse:
    """`work` also gets the parameters `name` and `key`, and must launch through `open_once`."""
    key, name = form_key(request), clean_name(name)
    if batch := _opened_with(key):
        return redirect(batch)
    if large := size > form_jobs.MANY_ROWS:  # Or only the job's page would say so.
        bulk.check_free(Batch, name)
    params = params | {"name": name, "key": key}
    return form_jobs.submit(request, work, title=f"Launch {name}", params=params, large=large)


def open_once(key: str, launch: Callable[[], Batch]) -> tuple[Batch, str]:
    """`launch` makes `key` that of the batch's link, by which a repeat finds the first batch."""
    try:
        return launch(), OPENED
    except InputError:
        if batch := _opened_with(key):
            return batch, OPENED
        raise


def submit_copy(request: HttpRequest, batch: Batch, *, name: str, pilot: bool) -> HttpResponse:
    params = {"batch": batch.pk, "pilot": pilot}
    return submit_launch(request, open_copy, name=name, params=params, size=batch.item_count)


def open_copy(params: dict[str, Any], uploads: object) -> tuple[Batch, str]:
    def launch() -> Batch:
        if not (batch := Batch.objects.filter(pk=params["batch"]).first()):
            raise InputError("The batch has been deleted.")
        return batch_setup.copy_batch(batch, **{k: params[k] for k in ("name", "pilot", "key")})

    return open_once(params["key"], launch)


def _opened_with(key: str) -> Batch | None:
    return Batch.objects.filter(recruitment__key=key).first()
