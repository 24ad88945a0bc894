from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from evalsite.core.admin_pages import admin_page, admin_view, download, errors_on
from evalsite.core.models import Role
from evalsite.core.typography import plain
from evalsite.corpora.models import Corpus, Output, Source
from evalsite.jobs.models import Failure, Job
from generation.explain import jobs
from generation.explain.drawing import draw_links
from generation.explain.forms import CoverageForm, SentencesForm
from generation.intersection.coverage import CAVEATS, COLUMNS


@admin_view(Role.RESEARCHER)
def pair(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    job = None if pk is None else get_object_or_404(Job, pk=pk, kind=jobs.EXPLAIN.name)
    form = SentencesForm(request.POST or None, job.params["sentences"] if job else ())
    if form.is_valid():
        started = jobs.start_explaining(sentences=form.sentences())
        return redirect("explain:pair", started.pk)
    result = (job.result if job else None) or {}
    is_aligned = "links" in result
    return admin_page(
        request,
        "explain/pair.html",
        "Explain an intersection",
        form=form,
        job=job,
        result=result,
        outputs=list(map(_with_chosen_marked, result["outputs"])) if result else [],
        drawing=draw_links(result["tokens"], result["links"]) if is_aligned else None,
        stored=_stored_outputs(job) if job and result else [],
    )


def _with_chosen_marked(output: dict[str, Any]) -> dict[str, Any]:
    """Candidates have plain punctuation, while the output is typeset like its sentences."""
    text = plain(output["text"])
    candidates = output.get("candidates", [])
    marked = [{**one, "chosen": plain(one["text"]) == text} for one in candidates]
    return {**output, "candidates": marked}


def _stored_outputs(job: Job) -> list[Output]:
    """The source's outputs that this run did not give: imported ones, or those of an older run."""
    fresh = {(output["system"], output["text"]) for output in job.result["outputs"]}
    stored = Output.objects.filter(source=job.params["source"]).order_by("run__name", "premise")
    return [output for output in stored if (output.system, output.text) not in fresh]


@admin_view(Role.RESEARCHER)
def source(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Source, pk=pk, corpus__sentences__gte=2)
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
