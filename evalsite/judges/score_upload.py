"""The admin's page for importing a model's answers or a metric's scores."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from evalsite.core.admin_pages import admin_page, admin_view, errors_on
from evalsite.core.errors import InputError
from evalsite.core.models import Role
from evalsite.core.names import NAME_LENGTH
from evalsite.core.tables import Upload
from evalsite.core.wording import listed
from evalsite.jobs import form_jobs
from evalsite.jobs.uploads import UploadField
from evalsite.judges.rated import results_url, study_of
from evalsite.results.imports.judges import AnswersOrMetric, read_judges
from evalsite.results.models import ImportedRatings
from evalsite.results.stored_judges import NameTaken, Rated, import_judges
from evalsite.studies.models import Batch

HOLDS = [
    ("answers", "A model's answers, in a column for each question"),
    ("metrics", "Scores of metrics such as BLEU, in a column for each metric"),
]


class ScoresForm(forms.Form):
    file = UploadField(
        help_text="It needs the columns id and system, and judge if it has several models."
    )
    holds = forms.ChoiceField(
        label="What it holds", choices=HOLDS, widget=forms.RadioSelect, required=False
    )
    name = forms.CharField(
        max_length=NAME_LENGTH,
        required=False,
        help_text="By default, that of the judge, of the metric's column, or of the file.",
    )
    replace = forms.BooleanField(label="Replace earlier scores of the same name", required=False)


@admin_view(Role.RESEARCHER)
def batch_scores(request: HttpRequest, pk: int) -> HttpResponse:
    return _page(request, get_object_or_404(Batch, pk=pk))


@admin_view(Role.RESEARCHER)
def imported_scores(request: HttpRequest, pk: int) -> HttpResponse:
    return _page(request, get_object_or_404(ImportedRatings, pk=pk))


def _page(request: HttpRequest, rated: Rated) -> HttpResponse:
    form = ScoresForm(request.POST, request.FILES) if request.method == "POST" else ScoresForm()
    if not rated.judges.filter(asked=False).exists():
        del form.fields["replace"]
    title = f"Import a model's or a metric's scores for {rated}"
    if form.is_valid():
        with errors_on(form):
            params = {key: form.cleaned_data.get(key) for key in ("holds", "name", "replace")}
            params["batch" if isinstance(rated, Batch) else "ratings"] = rated.pk
            uploads = [form.cleaned_data["file"]]
            return form_jobs.submit(
                request, store_scores, title=title, params=params, uploads=uploads
            )
    intro = "They are compared with people's ratings, and never mixed with them."
    return admin_page(request, "admin/form.html", title, form=form, submit="Import", intro=intro)


class _JudgesTab:
    def __init__(self, rated: Rated) -> None:
        self.rated = rated

    def get_absolute_url(self) -> str:
        return f"{results_url(self.rated)}#judges"


def store_scores(params: dict[str, Any], uploads: Sequence[Upload]) -> tuple[_JudgesTab, str]:
    rated: Rated | None
    if "batch" in params:
        rated = Batch.objects.filter(pk=params["batch"]).first()
    else:
        rated = ImportedRatings.objects.filter(pk=params["ratings"]).first()
    if rated is None:
        raise InputError("The ratings that these scores are for have been deleted.")
    study = study_of(rated)
    try:
        judges, note = read_judges(uploads[0], study, params["name"], params["holds"] or None)
        import_judges(rated, judges, replace=bool(params["replace"]))
    except AnswersOrMetric as error:
        raise InputError(f"{error} Choose which under “What it holds”.") from error
    except NameTaken as error:
        raise InputError(f"{error} Give these another name, or tick “Replace”.") from error
    return _JudgesTab(rated), f"Imported {listed(judge.name for judge in judges)}. {note}".strip()
