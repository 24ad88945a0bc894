"""The admin's pages for asking a judge, importing one, and seeing its own scores."""

from contextlib import suppress
from dataclasses import replace

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from evalsite.core.admin_pages import admin_page, admin_view, errors_on
from evalsite.core.errors import InputError
from evalsite.core.models import Role
from evalsite.jobs import runner
from evalsite.judges import judge_job, judging
from evalsite.judges.forms import AskForm
from evalsite.judges.rated import results_url, study_of
from evalsite.llm import endpoint
from evalsite.llm.replies import forecast
from evalsite.results.imports.judged import judged_study
from evalsite.results.models import StoredJudge
from evalsite.results.statistics.scoring import partiality
from evalsite.results.views import pages as results
from evalsite.studies.models import Batch


@admin_view(Role.RESEARCHER)
def ask(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    form, calls = AskForm(batch, request.POST or None), ""
    if form.is_valid() and "ask" in request.POST:
        with errors_on(form):
            chosen = form.judge()
            name = form.cleaned_data["name"] or judging.usual_name(chosen)
            return redirect(judge_job.start(batch=batch, judge=chosen, name=name))
    if form.is_valid():
        with suppress(InputError):
            requests = judging.requests(form.judge(), batch, judge_job.items_of(batch))
            calls = forecast(requests) if requests else "no call"
    items = judge_job.items_of(batch).count()
    return admin_page(
        request,
        "judges/ask.html",
        f"Ask a judge about {batch}",
        form=form,
        batch=batch,
        items=items,
        most=items * len(judging.orders(batch.questionnaire)),
        calls=calls,
        not_set="" if endpoint.is_set() else endpoint.NOT_SET,
    )


@admin_view(Role.VIEWER)
def judge(request: HttpRequest, pk: int, file: str = "") -> HttpResponseBase:
    stored = get_object_or_404(StoredJudge, pk=pk)
    own, rated = stored.judge(), study_of(stored.rated)
    if file.startswith("judge_answers."):
        return results.study_file(request, replace(rated, judges=lambda: [own]), file)
    context = {"stored": stored, "back": results_url(stored.rated)}
    context["partial"] = partiality(own.partial_to(rated.scoring.system_settings))
    try:
        if own.rows:
            study = judged_study(f"{rated.name} by {own.name}", [own], rated.scoring)
            if file:
                return results.study_file(request, study, file)
            context |= results.study_context(request, study)
    except InputError as error:
        context["problem"] = str(error)
    return admin_page(request, "judges/judge.html", f"{rated.name}, by {stored}", **context)


@admin_view(Role.RESEARCHER)
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    stored = get_object_or_404(StoredJudge, pk=pk)
    if request.method != "POST":
        intro = f"Its answers for “{stored.rated}” will be gone. People's ratings stay."
        context = {"form": forms.Form(), "submit": "Delete", "intro": intro}
        return admin_page(request, "admin/form.html", f"Delete the judge {stored}?", **context)
    if stored.job:
        runner.cancel(stored.job)
    stored.delete()
    messages.success(request, f"Deleted the judge {stored}.")
    return redirect(results_url(stored.rated))
