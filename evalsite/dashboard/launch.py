"""The launch page: one form that can be costed, previewed and sent."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from evalsite.core.admin_pages import admin_page, admin_view, attachment, errors_on
from evalsite.core.errors import InputError
from evalsite.core.models import Role
from evalsite.core.tables import read_text
from evalsite.corpora.models import Corpus
from evalsite.corpora.outputs import output_records
from evalsite.dashboard.growth import earlier_batch, follow_up_of
from evalsite.dashboard.idempotency import open_once, submit_launch
from evalsite.dashboard.launch_estimate import Trial, trial
from evalsite.dashboard.launch_form import LaunchForm, filled_in
from evalsite.jobs.uploads import UploadField
from evalsite.protocol.study_file import StudyFile, parse_study
from evalsite.recruiting import batch_setup, study_files
from evalsite.recruiting.budget import budget
from evalsite.recruiting.models import Recruitment
from evalsite.results import power_analysis
from evalsite.studies.annotation import screens
from evalsite.studies.launch import drafts
from evalsite.studies.models import Batch, Item

PREVIEWED_ITEMS = 5
TOML = "application/toml; charset=utf-8"


class UploadForm(forms.Form):
    study = UploadField(
        several=True,
        label="The study file",
        help_text="Select it together with the files that it names, except the outputs: those "
        "always come from this corpus.",
    )

    def read(self) -> StudyFile:
        files = {file.name: file for file in self.cleaned_data["study"]}

        def find(path: str) -> Any:
            if PurePath(path).name not in files:
                raise InputError(f"choose {path} too, together with the study file.")
            return files[PurePath(path).name]

        # A file of words or a questionnaire is TOML too, but needs no `name`.
        texts = [read_text(file) for name, file in files.items() if name.lower().endswith(".toml")]
        studies = [
            each for each in texts if len(texts) == 1 or re.search(r"(?m)^\s*name\s*=", each[1])
        ]
        if len(studies) != 1:
            raise InputError("Choose one study file, whose name ends in .toml.")
        return parse_study(*studies[0], find)


@admin_view(Role.RESEARCHER)
def launch(request: HttpRequest, pk: int) -> HttpResponseBase:
    corpus = get_object_or_404(Corpus, pk=pk)
    reading = "read" in request.POST
    upload = UploadForm(request.POST, request.FILES) if reading else UploadForm()
    if request.POST and not reading:
        data = request.POST.copy()
        if previewed := data.get("preview"):  # The button beside one of the questionnaires.
            data["questionnaire"], data["baseline"], data["measure"] = previewed, "", ""
        form = LaunchForm(corpus, data, request.FILES)
    else:  # Bound to its defaults, the form opens with an estimate.
        values = {field.name: field.value() for field in LaunchForm(corpus)}
        if earlier := earlier_batch(request):
            values |= filled_in(follow_up_of(earlier, corpus), corpus)
        if upload.is_valid():
            with errors_on(upload):
                values |= filled_in(upload.read(), corpus)
        form = LaunchForm(corpus, values)
    estimate = None
    if form.is_valid():
        try:
            tried, recruitment = trial(form.study, corpus), study_files.recruitment_of(form.study)
            drafted = tried.draft
            if "preview" in request.POST:
                real = [item for item in drafted.items if item.kind == Item.Kind.REAL]
                some = real[:: len(real) // PREVIEWED_ITEMS or 1]
                return preview(request, drafted.batch, [*some, *drafted.items[len(real) :]])
            if "download" in request.POST:
                return attachment(HttpResponse(form.study.to_toml(), TOML), form.study.name, "toml")
            if "launch" in request.POST:
                return _submit(request, form, tried)
            estimate = _estimate(form, tried, recruitment)
        except InputError as error:
            form.refuse(error)
    title, context = f"Launch a batch from {corpus}", {"form": form, "upload": upload}
    return admin_page(request, "dashboard/launch.html", title, estimate=estimate, **context)


def _submit(request: HttpRequest, form: LaunchForm, tried: Trial) -> HttpResponse:
    params = {"study": form.study.to_toml(), "corpus": form.corpus.pk}
    size = max(tried.outputs, tried.draft.batch.item_count)
    return submit_launch(request, open_study, name=form.study.name, params=params, size=size)


def open_study(params: dict[str, Any], uploads: object) -> tuple[Batch, str]:
    def launch() -> Batch:
        if not (corpus := Corpus.objects.filter(pk=params["corpus"]).first()):
            raise InputError("The corpus has been deleted.")
        study = StudyFile.read(tomllib.loads(params["study"]))
        recruitment = study_files.recruitment_of(study)
        recruitment.key = params["key"]
        drafted = study_files.draft_of(study, list(output_records(corpus)))
        return batch_setup.open_batch(drafted, recruitment)

    return open_once(params["key"], launch)


def _estimate(form: LaunchForm, tried: Trial, recruitment: Recruitment) -> dict[str, Any]:
    drafted = tried.draft
    batch, costs = drafted.batch, budget(drafted.batch, recruitment)
    sizes = {
        "batch": batch,
        "budget": costs,
        "worst": costs.total + costs.people * costs.reward * batch.rules.reoffers,
        "warnings": drafted.warnings,
        "smallest": batch.share if tried.tried else min(map(len, drafted.packets), default=0),
        "unrated": round(sum(map(len, batch.empty.values())) * tried.scale),
        "tried": tried.tried,
    }
    # The forecast assumes that every system is rated on every source, each on its own.
    if batch.budget or batch.document:
        return sizes
    return sizes | {"power": _power(batch, costs.people, form.cleaned_data["earlier_pilot"])}


def _power(batch: Batch, people: int, pilot: Batch | None) -> dict[str, Any]:
    difference = power_analysis.detectable_difference(
        questionnaire=batch.questionnaire,
        sources=batch.source_count,
        raters=batch.raters,
        annotators=people,
        systems=len(batch.systems),
        pilot=pilot,
    )
    return {
        "difference": difference,
        "foreseeable": power_analysis.can_forecast(pilot, batch.questionnaire),
        "measure": power_analysis.measure_label(batch.questionnaire),
        "pilot": pilot if power_analysis.tells_variance(pilot, batch.questionnaire) else None,
    }


def preview(request: HttpRequest, batch: Batch, items: Iterable[Item]) -> HttpResponse:
    """All that annotators read, with the first few of these items of each kind."""
    questionnaire, first = batch.questionnaire, defaultdict[str, list[Item]](list)
    for item in items:
        first[item.kind] = [*first[item.kind], item][:PREVIEWED_ITEMS]
    real = first.pop(Item.Kind.REAL, [])
    texts = [item.shown(questionnaire) for item in real]
    neighbours = [item.neighbours() for item in real]
    known = (
        (kind, screens.worked(questionnaire, item.texts, item.expected, item.explanation))
        for kind, some in first.items()
        for item in some
    )
    context = {
        "batch": batch,
        "translations": batch.translations,
        "minutes": drafts.minutes_a_person(batch),
        **screens.preview(questionnaire, texts, known, neighbours),
    }
    return render(request, "dashboard/preview.html", context)
