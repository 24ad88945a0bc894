"""The results page and its downloads, for a batch or for imported ratings."""

import io
import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect

from evalsite.core.admin_pages import (
    admin_page,
    admin_view,
    attachment,
    download,
    errors_as_messages,
)
from evalsite.core.errors import InputError
from evalsite.core.models import Role
from evalsite.protocol.question import number
from evalsite.results.batch_record import recorded
from evalsite.results.batches import pooled_study, unrecorded_study
from evalsite.results.cache import Recent, fingerprint
from evalsite.results.exports.bundle import write_bundle
from evalsite.results.exports.formats import FIGURES, figure
from evalsite.results.forms.plan import PlanForm
from evalsite.results.forms.pooling import TogetherForm
from evalsite.results.models import ImportedRatings
from evalsite.results.statistics.categories import Categories
from evalsite.results.statistics.report import Report
from evalsite.results.stored_judges import Rated
from evalsite.results.study import RECORDS, Study
from evalsite.results.views.analysis import Analyses
from evalsite.results.views.context import (
    DOWNLOADS,
    answer_context,
    category_context,
    details_context,
)
from evalsite.studies.models import Batch

# With more rows than this, the page computes its costly tabs only when one is opened.
DETAILED_UNASKED = 10_000
_studies: Recent[Analyses] = Recent(4)


@admin_view(Role.VIEWER)
def batch(request: HttpRequest, pk: int, file: str = "") -> HttpResponseBase:
    return _results(request, [get_object_or_404(Batch, pk=pk)], file)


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
        return _results(request, found, file)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("results:choose_others", pk)


@admin_view(Role.VIEWER)
def imported(request: HttpRequest, pk: int, file: str = "") -> HttpResponseBase:
    return _results(request, [get_object_or_404(ImportedRatings, pk=pk)], file)


def _results(request: HttpRequest, found: Sequence[Rated], file: str) -> HttpResponseBase:
    version = tuple(map(fingerprint, found))
    analyses = _studies.get(tuple(found), lambda: _read(found), version)
    if file:
        return _file(request, analyses, file)
    rated = None if found[1:] else found[0]
    context = _context(request, analyses) | {
        "rated": rated,
        "stored_judges": rated.judges.all() if rated else (),
        "batch": rated if isinstance(rated, Batch) else None,
    }
    title = f"Results of {analyses.study.name}"
    return admin_page(request, "results/report.html", title, **context)


def _read(found: Sequence[Rated]) -> Analyses:
    first, *others = found
    if isinstance(first, Batch) and not others:
        return Analyses(unrecorded_study(first), partial(recorded, batch=first))
    return Analyses(pooled_study(found))


def study_context(request: HttpRequest, study: Study) -> dict[str, Any]:
    """For another page that shows scores, such as a judge's."""
    return _context(request, Analyses(study))


def study_file(request: HttpRequest, study: Study, file: str) -> HttpResponseBase:
    return _file(request, Analyses(study), file)


def _context(request: HttpRequest, analyses: Analyses) -> dict[str, Any]:
    form, report = analyses.asked(request)
    context = analyses.once(report, "answer", lambda: answer_context(analyses.study, report))
    if len(report.ratings) <= DETAILED_UNASKED or "details" in request.GET:
        context = context | analyses.once(
            report, "details", lambda: details_context(analyses.recorded, report)
        )
    if (by := request.GET.get("by")) and len(report.ratings):
        with errors_as_messages(request):
            context = context | category_context(report, by)
    return context | {"form": form}


def _file(request: HttpRequest, analyses: Analyses, file: str) -> HttpResponseBase:
    form = PlanForm(request.GET, analyses.study.scoring)
    with errors_as_messages(request):
        if not form.errors:
            return _download(request, analyses, form.changes(), file)
    return redirect(f"./?{request.GET.urlencode()}")


def _download(
    request: HttpRequest, analyses: Analyses, changes: dict[str, Any], file: str
) -> HttpResponseBase:
    study, (name, _, suffix) = analyses.study.with_plan(**changes), file.partition(".")
    title = f"{study.name} {'simulated' if study.scoring.simulated else ''} {name}"
    key: tuple[Any, ...] = (file, study.scoring.plan)
    if file == "bundle.zip":
        make = partial(_bundle, analyses, changes)
    elif name in RECORDS and suffix in ("csv", "xlsx"):
        make = partial(_table, study, name, suffix)
    elif suffix in FIGURES or (name in DOWNLOADS and suffix in ("csv", "xlsx")):
        report = analyses.report(changes, include_excluded=request.GET.get("excluded") == "1")
        look = by, _, _ = tuple(request.GET.get(each, "") for each in ("by", "measure", "width"))
        key, make = (*key, report.include_excluded, look), partial(_written, report, file, *look)
        title += f" by {by}" if by else ""
        title += " with excluded" if report.include_excluded else ""
    else:
        raise Http404
    response = StreamingHttpResponse if name in RECORDS else HttpResponse
    return attachment(response(*analyses.file(key, make)), title, suffix)


def _bundle(analyses: Analyses, changes: dict[str, Any]) -> HttpResponseBase:
    report = analyses.report(changes, include_excluded=False)
    write_bundle(analyses.recorded.with_plan(**changes), file := io.BytesIO(), report)
    return HttpResponse(file.getvalue(), "application/zip")


def _table(owner: Study | Report | Categories, name: str, suffix: str) -> HttpResponseBase:
    table = owner.table(name)
    return download(name, table.columns, table.rows, suffix)


def _written(report: Report, file: str, by: str, measure: str, width: str) -> HttpResponseBase:
    name, _, suffix = file.partition(".")
    if suffix not in FIGURES:
        return _table(report.by(by) if by else report, name, suffix)
    inches = (number(width) or 0) if width else None
    content = figure(report, name, suffix, by=by, measure=measure, width=inches)
    return HttpResponse(content, FIGURES[suffix])
