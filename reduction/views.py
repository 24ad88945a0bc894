"""The admin's forms, buttons and downloads. Its two main pages are in `admin`."""

import io
import zipfile
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from evalsite.core import bulk
from evalsite.core.admin_pages import (
    admin_page,
    admin_view,
    attachment,
    errors_as_messages,
    errors_on,
)
from evalsite.core.column_picker import upload_page
from evalsite.core.errors import InputError
from evalsite.core.models import Role
from evalsite.core.names import clean_name
from evalsite.corpora.models import Corpus
from evalsite.jobs import form_jobs
from evalsite.jobs.models import StoredUpload
from reduction import collection_storage, generators, models, stages
from reduction.forms import CollectionForm, MaterialForm, RuleSetForm, TrialForm
from reduction.mining.news import Document, Pair, read_material
from reduction.rules.ruleset import RuleSet


@admin_view(Role.RESEARCHER)
def create(request: HttpRequest) -> HttpResponse:
    form = CollectionForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            bulk.check_free(models.Collection, name := clean_name(form.cleaned_data["name"]))
            return _submit(request, form, f"Store the collection {name}", name=name)
    return upload_page(request, "New collection", form, "Create", form.picker)


@admin_view(Role.RESEARCHER)
def add(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(models.Collection, pk=pk)
    form = MaterialForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            return _submit(request, form, f"Add to {collection}", collection=pk)
    return upload_page(request, f"Add to {collection}", form, "Add", form.picker)


def _submit(request: HttpRequest, form: MaterialForm, title: str, **target: Any) -> HttpResponse:
    params, uploads = form.job_params() | target, form.cleaned_data["uploads"]
    return form_jobs.submit(request, store_material, title=title, params=params, uploads=uploads)


def store_material(
    params: dict[str, Any], uploads: list[StoredUpload]
) -> tuple[models.Collection, str]:
    material: list[Document | Pair] = []
    feeds = params["feeds"]
    for upload, picked in zip(uploads, params["picked"], strict=True):
        how = (params["columns"], params["header_rows"]) if picked else ()
        material.extend(read_material(upload, *how))
    if not material and not feeds:
        raise InputError("Give at least one file with text in it, or one feed.")
    if "name" in params:
        collection = collection_storage.create_collection(
            name=params["name"], material=material, feeds=feeds
        )
    elif found := models.Collection.objects.filter(pk=params["collection"]).first():
        collection_storage.add(collection=(collection := found), material=material, feeds=feeds)
    else:
        raise InputError("The collection has been deleted.")
    return collection, "Stored."


@admin_view(Role.RESEARCHER)
@require_POST
def run(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(models.Collection, pk=pk)
    stage = request.POST.get("onward") or request.POST.get("alone", "")
    if stage not in ("crawl", *stages.STAGES):
        return HttpResponseBadRequest("There is no such stage.")
    with errors_as_messages(request):
        stages.start(collection=collection, stage=stage, onward="onward" in request.POST)
    return redirect(collection)


@admin_view(Role.RESEARCHER)
@require_POST
def remove_feed(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(models.Collection, pk=pk)
    with errors_as_messages(request):
        collection_storage.remove_feed(collection=collection, feed=request.POST.get("feed", ""))
    return redirect(collection)


@admin_view(Role.RESEARCHER)
def upload_rules(request: HttpRequest) -> HttpResponse:
    form = RuleSetForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            data = RuleSet.load(form.cleaned_data["file"]).to_json()
            return redirect(
                models.RuleSet.objects.create(name=form.cleaned_data["name"], data=data)
            )
    return admin_page(request, "admin/form.html", "Upload a rule set", form=form, submit="Upload")


@admin_view(Role.RESEARCHER)
def choose_corpus(request: HttpRequest, pk: int) -> HttpResponse:
    row = get_object_or_404(models.RuleSet, pk=pk)
    context = {
        "row": row,
        "system": "guarded" if row.data.get("guarded") else "rules",
        "corpora": Corpus.objects.filter(sentences=1),
    }
    return admin_page(request, "reduction/reduce.html", f"Reduce a corpus with {row}", **context)


@admin_view(Role.RESEARCHER)
def try_sentence(request: HttpRequest, pk: int) -> HttpResponse:
    row = get_object_or_404(models.RuleSet, pk=pk)
    form = TrialForm(request.POST or None)
    if form.is_valid():
        job = generators.start_trial(rule_set=row, **form.cleaned_data)
        return redirect(f"{row.get_absolute_url()}?trial={job.pk}")
    return admin_page(request, "admin/form.html", f"Try {row}", form=form, submit="Reduce")


@admin_view(Role.RESEARCHER)
def download_rules(request: HttpRequest, pk: int) -> HttpResponseBase:
    row = get_object_or_404(models.RuleSet, pk=pk)
    response = HttpResponse(RuleSet.from_json(row.data).dumps(), content_type="application/json")
    return attachment(response, row.name, "json")


@admin_view(Role.RESEARCHER)
def download_prolog(request: HttpRequest, pk: int) -> HttpResponseBase:
    """The rules, with the cases that their collection now holds, if there is one."""
    from reduction.rules import prolog

    row = get_object_or_404(models.RuleSet, pk=pk)
    examples = stages.examples(row.collection) if row.collection else ()
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in prolog.export(examples, RuleSet.from_json(row.data).rules).items():
            archive.writestr(name, text)
    response = HttpResponse(content.getvalue(), content_type="application/zip")
    return attachment(response, f"{row.name}-prolog", "zip")
