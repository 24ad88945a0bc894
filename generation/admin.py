from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from evalsite.core.admin_pages import PageAdmin
from generation.models import SavedPrompt


@admin.register(SavedPrompt)
class PromptAdmin(PageAdmin):
    list_display = ["name", "asks"]
    list_before_template = "generation/prompt_actions.html"

    @admin.display(description="model")
    def asks(self, row: SavedPrompt) -> str:
        return row.settings["model"]

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        return redirect(self.shown(request, object_id))
