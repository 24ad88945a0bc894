"""The results page and its downloads, for a batch or for imported ratings."""

import re
import tempfile
from typing import Any

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from evalsite.core.admin_pages import (
    admin_page,
    admin_view,
    attachment,
    download,
    errors_as_messages,
    errors_on,
)
from evalsite.core.errors import InputError
from evalsite.core.models import Role
from evalsite.results.batches import batch_study, pooled_study
from evalsite.results.exports.bundle import write_bundle
from evalsite.results.exports.formats import FIGURES, figure
from evalsite.results.forms.plan import PlanForm
from evalsite.results.forms.pooling import TogetherForm
from evalsite.results.imports.storage import imported_study
from evalsite.results.models import ImportedRatings
from evalsite.results.stored_judges import Rated
from evalsite.results.study import RECORDS, Study
from evalsite.results.views.context import DOWNLOADS, page_context
from evalsite.studies.models import Batch


@admin_view(Role.VIEWER)
def batch(request: HttpRequest, pk: int, file: str = "") -> HttpResponseBase:
    found = get_object_or_404(Batch, pk=pk)
    study = batch_study(found)
    return study_file(request, study, file) if file else _page(request, study, found)


@admin_view(Role.VIEWER)
def choose_others(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Batch, pk=pk)
    form = TogetherForm(found, request.GET or None)
    if form.is_valid():
        others = ",".join(str(other.pk) for other in form.cleaned_data["others"])
        return redirect("results:together", pk, others)
    return admin_page(request, "results/together.html", f"Score {found} with others", form=form)


@admin_view(Role.VIEWER)
def together(request: HttpRequest, pk: int, others: str, file: str = "") -> HttpResponseBase:
    if not re.fullmatch(r"[0-9]{1,9}(,[0-9]{1,9})*", others):
        raise Http404
    found = [get_object_or_404(Batch, pk=key) for key in (pk, *others.split(","))]
    try:
        study = pooled_study(found)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("results:choose_others", pk)
    return study_file(request, study, file) if file else _page(request, study, None)


@admin_view(Role.VIEWER)
def imported(request: HttpRequest, pk: int, file: str = "") -> HttpResponseBase:
    study = imported_study(found := get_object_or_404(ImportedRatings, pk=pk))
    return study_file(request, study, file) if file else _page(request, study, found)


def _page(request: HttpRequest, study: Study, rated: Rated | None) -> HttpResponse:
    context = study_context(request, study) | {"rated": rated}
    context["stored_judges"] = rated.judges.all() if rated else ()
    context["batch"] = rated if isinstance(rated, Batch) else None
    return admin_page(request, "results/report.html", f"Results of {study.name}", **context)


def study_context(request: HttpRequest, study: Study) -> dict[str, Any]:
    form, report = PlanForm(request.GET, study.scoring), None
    include_excluded = request.GET.get("excluded") == "1"
    with errors_on(form):
        report = study.with_plan(**form.changes()).report(include_excluded=include_excluded)
    report = report or study.report(include_excluded=include_excluded)
    if oracle := form.fields.get("oracle"):
        oracle.choices = [(n, n) for n in report.ratings.systems]  # type: ignore[attr-defined]
    return page_context(study, report) | {"form": form}


def study_file(request: HttpRequest, study: Study, file: str) -> HttpResponseBase:
    form = PlanForm(request.GET, study.scoring)
    with errors_as_messages(request):
        if not form.errors:
            return _download(
                study.with_plan(**form.changes()), file, request.GET.get("excluded") == "1"
            )
    return redirect(f"./?{request.GET.urlencode()}")


def _download(study: Study, file: str, include_excluded: bool) -> HttpResponseBase:
    name, _, suffix = file.partition(".")
    title = f"{study.name} {'simulated' if study.scoring.simulated else ''} {name}"
    if file == "bundle.zip":
        write_bundle(study, archive := tempfile.TemporaryFile())  # noqa: SIM115 - Django closes it.
        archive.seek(0)
        return attachment(FileResponse(archive, content_type="application/zip"), title, suffix)
    if name in RECORDS and suffix in ("csv", "xlsx"):
        table = study.record(name)
        return download(title, table.columns, table.rows, suffix)

    report = study.report(include_excluded=include_excluded)
    title += " with excluded" if report.include_excluded else ""
    if name in DOWNLOADS and suffix in ("csv", "xlsx"):
        table = report.table(name)
        return download(title, table.columns, table.rows, suffix)
    if suffix in FIGURES:
        return attachment(
            HttpResponse(figure(report, name, suffix), FIGURES[suffix]), title, suffix
        )
    raise Http404
