"""The admin's page for importing ratings."""

import json
from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponse

from evalsite.core import bulk
from evalsite.core.admin_pages import admin_page, admin_view, errors_on
from evalsite.core.models import Role
from evalsite.core.names import NAME_LENGTH, clean_name
from evalsite.jobs import form_jobs
from evalsite.results.forms.column_mapping import RatingsPicker
from evalsite.results.forms.upload import ImportForm
from evalsite.results.imports.files import check_columns
from evalsite.results.imports.job import store_ratings
from evalsite.results.models import ImportedRatings
from evalsite.studies.questionnaires import find_questionnaire


@admin_view(Role.RESEARCHER)
def upload(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    picker = None
    if form.is_valid():
        data = form.cleaned_data
        with errors_on(form):
            if data["mapping"] or data["spans"]:
                return _submit(request, data, None)
            asked = find_questionnaire(data["questionnaire"]) if data["questionnaire"] else None
            picker = RatingsPicker(data["file"], request.POST, asked)
            if picker.sent:
                return _submit(request, data, picker.mapping())
            with picker.offered():
                check_columns(data["file"], asked)
                return _submit(request, data, None)
    context = {"form": form, "picker": picker and picker.context()}
    return admin_page(request, "results/import.html", "Import ratings", **context)


def _submit(
    request: HttpRequest, data: dict[str, Any], picked: dict[str, Any] | None
) -> HttpResponse:
    name = clean_name(data["name"] or Path(data["file"][0].name).stem[:NAME_LENGTH])
    bulk.check_free(ImportedRatings, name)
    also = [key for key in ("mapping", "spans") if data[key]]
    params = {
        "name": name,
        "questionnaire": data["questionnaire"],
        "same_annotators": data["same_annotators"],
        "also": also,
        "picked": json.dumps(picked) if picked else "",
    }
    uploads = [*data["file"], *(data[key] for key in also)]
    title = f"Import the ratings {name}"
    return form_jobs.submit(request, store_ratings, title=title, params=params, uploads=uploads)
