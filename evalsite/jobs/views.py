from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from evalsite.core.admin_pages import admin_view, errors_as_messages
from evalsite.core.models import Role
from evalsite.jobs import runner
from evalsite.jobs.models import Job


@admin_view(Role.RESEARCHER)
def workers(request: HttpRequest) -> HttpResponse:
    """The notice that no worker is alive, by itself: every open page asks for it."""
    return render(request, "jobs/workers.html")


@admin_view(Role.RESEARCHER)
@require_POST
def cancel_or_resume(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    with errors_as_messages(request):
        if "action" in request.POST:
            return redirect(runner.act(job, request.POST["action"]))
        (runner.cancel if "cancel" in request.POST else runner.resume)(job)
    return redirect(job)
