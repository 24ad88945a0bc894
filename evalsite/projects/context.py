"""What pages are told about the visitor's project and role."""

from typing import Any

from django.urls import reverse

from evalsite.core.admin_pages import has_role
from evalsite.core.models import Role


def rights(request: Any) -> dict[str, Any]:
    """Templates put what is not for viewers under `may.work`, or under `may.own`."""
    roles = {"view": Role.VIEWER, "work": Role.RESEARCHER, "own": Role.OWNER}
    return {"may": {verb: has_role(request, role) for verb, role in roles.items()}}


def subheader(request: Any) -> str:
    """Somebody with one project is not told of projects."""
    return request.project.name if len(getattr(request, "roles", ())) > 1 else ""


def dropdown(request: Any) -> list[dict[str, str]]:
    return [
        {
            "title": project.name,
            "icon": "folder_open" if project == request.project else "folder",
            "link": reverse("projects:open", args=[project.pk]),
        }
        for project in (request.roles if subheader(request) else ())
    ]
