"""What pages are told about the visitor's project and role."""

from typing import Any

from django.urls import reverse

from evalsite.core.admin_pages import has_role
from evalsite.core.models import Role


def rights(request: Any) -> dict[str, Any]:
    """For templates: `may.view`, `may.work` and `may.own` say whether the visitor is at least a
    viewer, a researcher or an owner."""
    roles = {"view": Role.VIEWER, "work": Role.RESEARCHER, "own": Role.OWNER}
    return {"may": {verb: has_role(request, role) for verb, role in roles.items()}}


def subheader(request: Any) -> str:
    """The project's name, shown only to somebody who is in several."""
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
