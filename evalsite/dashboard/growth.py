"""After a pilot: growing a batch, and starting a follow-up."""

import tomllib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from evalsite.core.admin_pages import admin_page, admin_view, errors_on
from evalsite.core.errors import InputError
from evalsite.core.models import Role
from evalsite.corpora import files
from evalsite.corpora.models import Corpus
from evalsite.corpora.outputs import output_records, systems_of
from evalsite.corpora.records import OutputRecord
from evalsite.jobs import form_jobs
from evalsite.jobs.models import StoredUpload
from evalsite.jobs.uploads import UploadField, are_large
from evalsite.protocol.questionnaire import MAX_RATERS
from evalsite.protocol.study_file import StudyFile
from evalsite.recruiting import batch_setup, growth
from evalsite.studies import questionnaires
from evalsite.studies.launch import batch_growth
from evalsite.studies.models import Batch


class GrowForm(forms.Form):
    raters = forms.IntegerField(label="Judgments per item", max_value=MAX_RATERS)
    sample = forms.IntegerField(label="Sources", max_value=10**7)
    corpus = forms.ModelChoiceField(
        Corpus.objects.all(),
        label="Take further sources from the corpus",
        required=False,
        empty_label="None",
    )
    file = UploadField(
        several=True,
        label="… or from files of outputs",
        required=False,
        help_text="With the batch's systems. Whatever it shares with the batch must be unchanged.",
    )

    def __init__(self, batch: Batch, data: Any, files: Any) -> None:
        initial = {"raters": batch.raters, "sample": batch.source_count}
        super().__init__(data, files, initial=initial | {"corpus": _corpus_of(batch)})
        self.batch = batch
        for name, now in initial.items():
            self.fields[name].help_text = f"It has {now:,}."
            self.fields[name].widget.attrs["min"] = now

    def submit(self, request: HttpRequest) -> HttpResponse:
        data, corpus = self.cleaned_data, self.cleaned_data["corpus"]
        adds_sources = data["sample"] > self.batch.source_count
        uploads = data["file"] if adds_sources else []
        if adds_sources and not (uploads or corpus):
            raise InputError("Choose the corpus or the file that has the further sources.")
        searched = sum(systems_of(corpus).values()) if adds_sources and not uploads else 0
        params = {"batch": self.batch.pk, "corpus": corpus and corpus.pk}
        params |= {key: data[key] for key in ("raters", "sample")}
        return form_jobs.submit(
            request,
            grow_batch,
            title=f"Grow {self.batch}",
            params=params | {"by": request.user.get_username()},
            uploads=uploads,
            large=are_large(uploads) or searched > form_jobs.MANY_ROWS,
        )


def grow_batch(params: dict[str, Any], uploads: list[StoredUpload]) -> tuple[Batch, str]:
    if not (batch := Batch.objects.filter(pk=params["batch"]).first()):
        raise InputError("The batch has been deleted.")
    more = batch_growth.NOTHING
    if params["sample"] != batch.source_count:
        corpus = None if uploads else Corpus.objects.filter(pk=params["corpus"]).first()
        records: Iterable[OutputRecord] = output_records(corpus) if corpus else []
        more = batch_growth.addition(batch, _read(batch, uploads) or records, params["sample"])
        if not more.sources:
            where = uploads[0] if len(uploads) == 1 else corpus or "What you chose"
            raise InputError(f"{where} has no source that the batch lacks.")
    changes = growth.grow(batch, raters=params["raters"], more=more, by=params["by"])
    return batch, " ".join(changes) or "The batch already has that size."


def _read(batch: Batch, uploads: list[StoredUpload]) -> list[OutputRecord]:
    """A lone file that names no system is that of a batch's only one."""
    records = files.read_outputs(uploads) if uploads else []
    if len(batch.systems) == 1 and {r.system for r in records} == {
        *files.system_names(uploads[:1])
    }:
        return [replace(record, system=batch.systems[0]) for record in records]
    return records


class CorpusForm(forms.Form):
    corpus = forms.ModelChoiceField(
        Corpus.objects.all(),
        label="The corpus with the outputs",
        empty_label="Choose one",
        help_text="If they are in a file, first upload it under Corpora.",
    )


@admin_view(Role.RESEARCHER)
def grow(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    form = GrowForm(batch, request.POST or None, request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            return form.submit(request)
    intro = (
        "Every judgment stays, and so does the link. This cannot be undone, and the methods text "
        "will say when it happened. Growing until a difference is significant makes the tests "
        "unreliable."
    )
    title = f"Grow {batch}"
    return admin_page(request, "admin/form.html", title, form=form, intro=intro, submit="Grow")


@admin_view(Role.RESEARCHER)
def follow_up(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    form = CorpusForm(request.POST or None, initial={"corpus": _corpus_of(batch)})
    if form.is_valid():
        launch = reverse("dashboard:launch", args=[form.cleaned_data["corpus"].pk])
        return redirect(f"{launch}?follows={batch.pk}")
    intro = (
        "A new system or new wording needs a new batch. The launch form comes next, filled in with "
        "this batch's sources and settings, and with the systems that it lacks. Tick one of its "
        "systems too, as a baseline, so that the same people rate both."
    )
    title = f"Follow up {batch}"
    return admin_page(request, "admin/form.html", title, form=form, intro=intro, submit="Continue")


def earlier_batch(request: HttpRequest) -> Batch | None:
    pk = request.GET.get("follows", "")
    return get_object_or_404(Batch, pk=pk) if pk.isdecimal() and len(pk) < 10 else None


def follow_up_of(batch: Batch, corpus: Corpus) -> StudyFile:
    """The batch's own settings, for the systems that it lacks or else for its own."""
    offered, kept_out = systems_of(corpus), Batch.objects.filter(pk__in=batch.keeps_out)
    systems = [name for name in offered if name not in batch.systems or name == batch.baseline]
    settings = _settings(batch)
    settings.pop("sample", None)
    settings.get("plan", {}).pop("oracle", None)
    named = batch.recruitment.way != "open" and not batch.experts
    return StudyFile.read(
        settings
        | {"name": f"{batch} follow-up", "follows": batch.name, "pilot": False}
        | {"systems": systems if set(systems) - {batch.baseline} else []}
        | {"keep_out": [each.name for each in (batch, *kept_out)] if named else []}
        | ({} if batch.budget else {"raters": batch.raters})
        | {"statements": batch.statements | {"reward": None}}
    )


def _settings(batch: Batch) -> dict[str, Any]:
    """A batch of the first release or of the demo has no study file, but its follow-up needs the
    same consent, pay and rules. A questionnaire of the admin can have gone."""
    paying = {key: getattr(batch.recruitment, key) for key in batch_setup.COPIED}
    settings = tomllib.loads(batch.settings) or {
        **{key: getattr(batch, key) for key in ("consent", "items_a_person", "seed")},
        "rules": batch.quality_rules,
        "recruitment": paying | {"seconds_an_item": batch.seconds_an_item},
        "questionnaire": batch.questionnaire.name,
    }
    named = settings.get("questionnaire")
    if isinstance(named, str) and named not in questionnaires.questionnaire_names():
        del settings["questionnaire"]
    return settings


def _corpus_of(batch: Batch) -> Corpus | None:
    return Corpus.objects.filter(name=tomllib.loads(batch.settings).get("corpus", "")).first()
