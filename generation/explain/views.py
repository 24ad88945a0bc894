from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from evalsite.core.admin_pages import admin_page, admin_view, download, errors_on
from evalsite.core.models import Role
from evalsite.corpora.models import Corpus, Output, Source
from evalsite.jobs.models import Failure, Job
from generation.explain import jobs
from generation.explain.drawing import draw_links
from generation.explain.forms import CoverageForm, PairForm
from generation.intersection.coverage import CAVEATS, COLUMNS


@admin_view(Role.RESEARCHER)
def pair(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    job = None if pk is None else get_object_or_404(Job, pk=pk, kind=jobs.EXPLAIN.name)
    initial = dict(zip(PairForm.base_fields, job.params["sentences"], strict=True)) if job else {}
    form = PairForm(request.POST or None, initial=initial)
    if form.is_valid():
        started = jobs.start_explaining(sentences=list(form.cleaned_data.values()))
        return redirect("explain:pair", started.pk)
    result = job.result if job else None
    return admin_page(
        request,
        "explain/pair.html",
        "Explain a pair",
        form=form,
        job=job,
        result=result,
        drawing=draw_links(result["tokens"], result["links"]) if result else None,
        stored=_stored_outputs(job) if job and result else [],
    )


def _stored_outputs(job: Job) -> list[Output]:
    """The source's outputs that this run did not give: imported ones, or those of an older run."""
    fresh = {(output["system"], output["text"]) for output in job.result["outputs"]}
    stored = Output.objects.filter(source=job.params["source"]).order_by("run__name", "premise")
    return [output for output in stored if (output.system, output.text) not in fresh]


@admin_view(Role.RESEARCHER)
def source(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Source, pk=pk, corpus__sentences=2)
    job = jobs.start_explaining(sentences=found.sentences, source=found)
    return redirect("explain:pair", job.pk)


@admin_view(Role.RESEARCHER)
def coverage(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = get_object_or_404(Corpus, pk=pk)
    form = CoverageForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with errors_on(form):
            jobs.start_coverage(corpus=corpus, systems=form.cleaned_data["systems"])
            return redirect("explain:coverage", pk)
    own = Job.objects.filter(params__corpus=pk, kind__in=[jobs.ABSORB.name, jobs.SCORE.name])
    return admin_page(
        request,
        "explain/coverage.html",
        f"Coverage of {corpus}",
        form=form,
        corpus=corpus,
        unfinished=own.exclude(state=Job.State.DONE).defer("result")[:5],
        scored=[_scores(job) for job in own.filter(kind=jobs.SCORE.name, state=Job.State.DONE)[:5]],
    )


def _scores(job: Job) -> dict[str, Any]:
    return {
        "job": job,
        "rows": [{**row, "caveat": CAVEATS.get(row["system"])} for row in job.result["rows"]],
        "failures": Failure.objects.filter(job=job.params["absorbed"]).count(),
    }


@admin_view(Role.RESEARCHER)
def download_coverage(request: HttpRequest, pk: int) -> HttpResponseBase:
    job = get_object_or_404(Job, pk=pk, kind=jobs.SCORE.name, state=Job.State.DONE)
    return download("coverage", COLUMNS, job.result["rows"])
