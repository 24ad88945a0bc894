"""Forms that do their work once, however often they are sent."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from evalsite.core import bulk
from evalsite.core.errors import InputError
from evalsite.core.names import clean_name
from evalsite.jobs import errands
from evalsite.studies.models import Batch, secret_for

OPENED = "The batch is open."


def form_key(request: HttpRequest) -> str:
    """The CSRF token differs on each page, so only the same form from the same page repeats it."""
    return secret_for(request.path, sorted(request.POST.lists()))


def launch_once(
    request: HttpRequest, launch: Callable[[str], Batch], *, name: str, size: int
) -> HttpResponse:
    """`launch` gets the key for the batch's link, by which a repeat finds the first batch."""
    key, name = form_key(request), clean_name(name)
    first = Batch.objects.filter(recruitment__key=key)

    def work() -> tuple[Batch, str]:
        try:
            return launch(key), OPENED
        except InputError:
            if batch := first.first():
                return batch, OPENED
            raise

    if batch := first.first():
        return redirect(batch)
    if size > errands.FEW:  # Or only the job's page would say so.
        bulk.check_free(Batch, name)
    return errands.run(request, work, title=f"Launch {name}", size=size)
