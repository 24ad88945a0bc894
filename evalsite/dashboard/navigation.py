"""The admin's sidebar."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse

from evalsite.core.admin_pages import has_role
from evalsite.core.extensions import MENU, MenuEntry
from evalsite.core.models import Role

START = MenuEntry("Start", "home", "admin:index", Role.VIEWER)
TEXTS = [
    MenuEntry("Corpora", "dataset", "admin:corpora_corpus_changelist"),
    MenuEntry("Outputs", "subject", "admin:corpora_output_changelist"),
    MenuEntry("Jobs", "pending_actions", "admin:jobs_job_changelist"),
]
RATING = [
    MenuEntry("Batches", "ballot", "admin:studies_batch_changelist", Role.VIEWER),
    MenuEntry("Annotators", "group", "admin:studies_annotator_changelist"),
    MenuEntry("Judgments", "fact_check", "admin:studies_judgment_changelist", Role.VIEWER),
    MenuEntry("Questionnaires", "quiz", "admin:studies_customquestionnaire_changelist"),
    MenuEntry(
        "Imported ratings", "upload_file", "admin:results_importedratings_changelist", Role.VIEWER
    ),
]
MEMBERS = MenuEntry("Members", "person", "projects:members", Role.OWNER)


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    own = {"": [START], "Texts": TEXTS, "Rating": RATING}
    sections = {
        title: [e for e in [*own.get(title, ()), *MENU.get(title, ())] if has_role(request, e.role)]
        for title in own | MENU
    }
    members = [MEMBERS] if has_role(request, MEMBERS.role) else []
    sections["Access"] = members + sections.pop("Access", [])
    if request.user.is_superuser or len(getattr(request, "roles", ())) > 1:
        sections["Access"].append(MenuEntry("Projects", "folder", "projects:list"))
    if request.user.is_superuser:
        sections["Access"].append(MenuEntry("Users", "key", "admin:auth_user_changelist"))
    return [
        {"title": title, "items": [_item(entry) for entry in entries]}
        for title, entries in sections.items()
        if entries
    ]


def _item(entry: MenuEntry) -> dict[str, str]:
    return {"title": entry.title, "icon": entry.icon, "link": reverse(entry.route)}
