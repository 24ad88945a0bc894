"""Writing questionnaires, and the plain list of judgments."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.text import Truncator

from evalsite.core.admin_pages import ListAdmin, has_role
from evalsite.core.models import Role
from evalsite.studies.models import Annotator, CustomQuestionnaire, ExclusionReason, Judgment
from evalsite.studies.views import editor


@admin.register(CustomQuestionnaire)
class QuestionnaireAdmin(ListAdmin):
    search_fields = ["name"]
    list_before_template = "studies/questionnaire_actions.html"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_view_permission(request)

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return editor.edit(request, CustomQuestionnaire())

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        return editor.edit(request, self.shown(request, object_id))


@admin.register(Judgment)
class JudgmentAdmin(ListAdmin):
    list_display = ["id", "batch", "annotator", "output", "answered", "status", "report"]
    list_filter = ["batch", "status"]
    list_select_related: list[str] = []
    ordering = ["-pk"]
    sortable_by = ["id"]
    show_facets = admin.ShowFacets.NEVER
    seen_by = Role.VIEWER

    def get_queryset(self, request: HttpRequest) -> Any:
        withdrew = Annotator.objects.filter(ground=ExclusionReason.WITHDRAWAL)
        judgments = super().get_queryset(request).exclude(annotator__in=withdrew)
        # A join would be made for every row before the page's few are picked.
        return judgments.prefetch_related("batch", "annotator", "item")

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        """Django shows an annotator as a link to their page, which is not for viewers."""
        shown = {} if has_role(request, Role.RESEARCHER) else {"annotator": "pseudonym"}
        return [shown.get(str(name), name) for name in super().get_fields(request, obj)]

    @admin.display(description="annotator")
    def pseudonym(self, judgment: Judgment) -> str:
        return str(judgment.annotator)

    @admin.display(description="answers")
    def answered(self, judgment: Judgment) -> str:
        said = "; ".join(f"{question}: {answer}" for question, answer in judgment.answers.items())
        return Truncator(said).chars(300)

    def output(self, judgment: Judgment) -> str:
        return Truncator(" ‖ ".join(judgment.item.outputs)).chars(300)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
