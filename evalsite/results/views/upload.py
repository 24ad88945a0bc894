"""The admin's page for importing ratings."""

from pathlib import Path

from django.http import HttpRequest, HttpResponse

from evalsite.core import bulk
from evalsite.core.admin_pages import admin_page, admin_view, errors_on
from evalsite.core.column_picker import keeps_files
from evalsite.core.models import Role
from evalsite.core.names import clean_name
from evalsite.core.wording import amount
from evalsite.jobs import errands
from evalsite.results.forms.column_mapping import RatingsPicker
from evalsite.results.forms.upload import ImportForm
from evalsite.results.imports.files import read_study
from evalsite.results.imports.storage import import_ratings
from evalsite.results.models import ImportedRatings
from evalsite.studies.questionnaires import find_questionnaire


@admin_view(Role.RESEARCHER)
@keeps_files
def upload(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    picker = None
    if form.is_valid():
        with errors_on(form):
            data = form.cleaned_data
            asked = find_questionnaire(data["questionnaire"]) if data["questionnaire"] else None
            if data["mapping"] or data["spans"]:
                others = {"mapping": data["mapping"], "spans": data["spans"]}
                study = read_study(data["file"], questionnaire=asked, **others)
            else:
                picker = RatingsPicker(data["file"], request.POST, asked)
                study = picker.study()
            name = clean_name(data["name"] or Path(study.name).stem)
            size = sum(1 for _ in study.judgments())
            bulk.check_free(ImportedRatings, name)
            return errands.run(
                request,
                lambda: (import_ratings(name=name, study=study), f"Stored {amount(size, 'row')}."),
                title=f"Import the ratings {name}",
                size=size,
            )
    context = {"form": form, "picker": picker and picker.context()}
    return admin_page(request, "results/import.html", "Import ratings", **context)
