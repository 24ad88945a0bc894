"""Running each request to the admin within one of the visitor's projects."""

from collections.abc import Callable
from contextvars import copy_context
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse

from evalsite.core.admin_pages import admin_page
from evalsite.core.models import Project
from evalsite.core.scoping import NO_PROJECT, within
from evalsite.projects.members import roles_of

COOKIE = "project"
COOKIE_SECONDS = 365 * 24 * 3600


class Refusal(HttpResponse):
    """A 403 or 404 whose page is not written yet, since another project may still answer."""


class ProjectMiddleware:
    """Sets `request.roles` for all the visitor's projects, and `project` and `role` for one.

    A request runs in the project that their cookie names. If a URL with an object's id is refused
    there, it is tried in their other projects, so that a colleague's link works. Retrying is safe
    because views look their object up before they change anything.
    """

    def __init__(self, respond: Callable[[Any], Any]) -> None:
        self.respond = respond

    def __call__(self, request: Any) -> Any:
        if not request.path.startswith("/admin/"):
            return self.respond(request)
        request.roles = roles_of(request.user)
        remembered = request.COOKIES.get(COOKIE)
        projects = sorted(request.roles, key=lambda project: str(project.pk) != remembered)
        chosen, *others = projects or [None]

        response = self._run(request, chosen, self.respond)
        if isinstance(response, Refusal):
            named = others if request.resolver_match.kwargs else []
            tried = (self._run(request, project, self.respond) for project in named)
            found = next((each for each in tried if not isinstance(each, Refusal)), None)
            status = response.status_code
            response = found or self._run(request, chosen, lambda _: _refusal(request, status))
        if others and str(request.project.pk) != remembered:
            secure, key = settings.BEHIND_PROXY, request.project.pk
            response.set_cookie(
                COOKIE, key, COOKIE_SECONDS, path="/admin/", secure=secure, samesite="Lax"
            )
        return response

    def process_exception(self, request: Any, error: Exception) -> Refusal | None:
        if hasattr(request, "roles") and isinstance(error, Http404 | PermissionDenied):
            return Refusal(status=404 if isinstance(error, Http404) else 403)
        return None

    def _run(self, request: Any, project: Project | None, respond: Callable[[Any], Any]) -> Any:
        request.project, request.role = project, request.roles.get(project, 0)
        with within(project.pk if project else NO_PROJECT):
            response, scope = respond(request), copy_context()
        if response.streaming:  # Its rows are read after this has returned.
            parts = iter(response.streaming_content)
            response.streaming_content = iter(lambda: scope.run(next, parts, None), None)
        return response


def _refusal(request: Any, status: int) -> HttpResponse:
    title = "Not found" if status == 404 else "Not allowed"
    response = admin_page(request, "projects/refusal.html", title, missing=status == 404)
    response.status_code = status
    return response
