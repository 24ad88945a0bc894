from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from evalsite.core.admin_pages import ListAdmin, has_role, list_link
from evalsite.core.models import Role
from evalsite.results.models import ImportedRatings


@admin.register(ImportedRatings)
class ImportedRatingsAdmin(ListAdmin):
    list_display = ["name", "count", "created_at", "results"]
    fields = list_display
    readonly_fields = ["results"]
    search_fields = ["name"]
    list_before_template = "results/imported_actions.html"
    seen_by = Role.VIEWER

    def has_add_permission(self, request: HttpRequest) -> bool:
        return has_role(request, Role.RESEARCHER)

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return redirect("results:import")

    def results(self, imported: ImportedRatings) -> str:
        return list_link(imported.get_absolute_url(), "See the results")
