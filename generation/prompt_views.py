"""The admin's page on which a prompt is written and tried."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from evalsite.core.admin_pages import admin_page, admin_view, attachment, errors_on
from evalsite.core.errors import InputError
from evalsite.core.models import Role
from evalsite.core.validation import Fault
from evalsite.corpora.models import Corpus, Source
from evalsite.jobs.models import Job
from evalsite.llm import endpoint
from evalsite.llm.forms import SamplingForm
from evalsite.llm.replies import Usage
from generation.models import SavedPrompt
from generation.prompt_trial import TRIAL, start_trial
from generation.prompts.prompt import BUILT_IN, Prompt, read_keys


class PromptForm(SamplingForm):
    field_order = ["name", "model", "prompt"]
    name = forms.CharField(help_text="Its outputs get this name.")
    prompt = forms.CharField(
        widget=forms.Textarea({"rows": 18}),
        help_text="A column's name in braces stands for the source's text: {sentence1} and "
        "{sentence2}, {sentence}, or any other column of the corpus.",
    )
    nothing = forms.CharField(
        label="Reply that means no output",
        required=False,
        help_text="Such as NONE, if the prompt allows the model to say so.",
    )
    corpus = forms.ModelChoiceField(Corpus.objects.all(), required=False, empty_label=None)
    source = forms.CharField(
        label="Source's id", required=False, help_text="By default, the first."
    )

    def save(self, row: SavedPrompt) -> None:
        keys = self.given(Prompt)
        keys["prompt"] = keys["prompt"].replace("\r\n", "\n")  # So it matches the file's replies.
        prompt = Prompt.read(keys)
        if SavedPrompt.objects.filter(name=prompt.name).exclude(pk=row.pk).exists():
            raise Fault(["name"], "another prompt has this name")
        row.name, row.settings = prompt.name, prompt.settings
        row.save()

    def source_to_try(self) -> Source:
        corpus, key = self.cleaned_data["corpus"], self.cleaned_data["source"]
        if corpus is None:
            raise InputError("Upload a corpus to try it on.")
        if source := (corpus.sources.filter(key=key) if key else corpus.sources).first():
            return source
        raise InputError(f"The corpus “{corpus}” has no source with the id “{key}”.")


@admin_view(Role.RESEARCHER)
def add(request: HttpRequest) -> HttpResponse:
    start = request.GET.get("from", "")
    return _page(request, SavedPrompt(), read_keys(start) if start in BUILT_IN else {})


@admin_view(Role.RESEARCHER)
def change(request: HttpRequest, pk: int) -> HttpResponse:
    row = get_object_or_404(SavedPrompt, pk=pk)
    return _page(request, row, {"name": row.name, **row.settings})


def _page(request: HttpRequest, row: SavedPrompt, initial: dict[str, Any]) -> HttpResponse:
    trials = Job.objects.filter(kind=TRIAL.name, params__prompt=row.pk or 0)
    trial = trials.first() if "tried" in request.GET else None
    if source := trial and Source.objects.filter(pk=trial.params["source"]).first():
        initial |= {"corpus": source.corpus_id, "source": source.key}
    elif "prompt" in initial:
        prompt = Prompt.model_construct(prompt=initial["prompt"])
        fitting = (c for c in Corpus.objects.all() if not prompt.lacking(c.source_columns))
        initial["corpus"] = next(fitting, None)
    form = PromptForm(request.POST or None, initial=initial)
    if form.is_valid():
        with errors_on(form):
            form.save(row)
            try:
                if "try" in request.POST:
                    start_trial(row=row, source=form.source_to_try())
                    return redirect(f"{row.get_absolute_url()}?tried")
                messages.success(request, "Saved. A corpus offers it under “Generate outputs”.")
            except InputError as error:
                messages.warning(request, f"Saved, but not tried. {error}")
            return redirect(row)
    trying = [form["corpus"], form["source"]]
    return admin_page(
        request,
        "generation/prompt.html",
        row.name or "Write a prompt",
        row=row,
        form=form,
        writing=[field for field in form if field not in trying],
        trying=trying,
        trial=trial,
        usage=trial and Usage.of(trial),
        not_set="" if endpoint.is_set() else endpoint.NOT_SET,
    )


@admin_view(Role.RESEARCHER)
def download(request: HttpRequest, pk: int) -> HttpResponseBase:
    row = get_object_or_404(SavedPrompt, pk=pk)
    response = HttpResponse(row.prompt.to_toml(), content_type="application/toml")
    return attachment(response, row.name, "toml")
