"""The admin's page on which a prompt is written and tried."""

from difflib import get_close_matches
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from evalsite.core.admin_pages import admin_page, admin_view, attachment, errors_on
from evalsite.core.errors import InputError
from evalsite.core.models import Role
from evalsite.core.validation import Fault
from evalsite.corpora.files import MAX_SENTENCES, SENTENCE_COLUMNS
from evalsite.corpora.models import Corpus, Source
from evalsite.jobs.models import Job
from evalsite.llm import endpoint
from evalsite.llm.forms import SamplingForm
from evalsite.llm.replies import Usage
from generation.models import SavedPrompt
from generation.prompt_trial import TRIAL, start_trial
from generation.prompts.prompt import ALL_SENTENCES, BUILT_IN, Prompt, read_keys


class PromptForm(SamplingForm):
    field_order = ["name", "model", "prompt"]
    name = forms.CharField(help_text="Its outputs get this name.")
    prompt = forms.CharField(
        widget=forms.Textarea({"rows": 18}),
        help_text="A column's name in braces stands for the source's text: {sentence1} and "
        "{sentence2}, {sentence}, or any other column of the corpus. {sentences} lists all of a "
        "source's sentences.",
    )
    nothing = forms.CharField(
        label="Reply that means no output",
        required=False,
        help_text="Such as NONE, if the prompt allows the model to say so.",
    )
    check = forms.BooleanField(
        label="Check that each output follows from every sentence",
        required=False,
        help_text="The entailment model of rewrite checks them, and marks those that fail.",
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
                messages.success(request, "Saved.")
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
        doubt=_unknown_columns(row.prompt) if row.pk else "",
        usage=trial and Usage.of(trial),
        not_set="" if endpoint.is_set() else endpoint.NOT_SET,
    )


def _unknown_columns(prompt: Prompt) -> str:
    """A warning, if the prompt names a column that no corpus has."""
    known = [*SENTENCE_COLUMNS[1], *SENTENCE_COLUMNS[MAX_SENTENCES], ALL_SENTENCES]
    known += (column for corpus in Corpus.objects.all() for column in corpus.source_columns)
    if not (lacking := prompt.lacking(known)):
        return ""
    close = get_close_matches(lacking[0], known, 1)
    advice = f"Did you mean {{{close[0]}}}?" if close else "Upload a corpus that has it."
    return (
        f"No corpus has the column {{{lacking[0]}}}, so this prompt cannot run yet. {advice} For "
        f"a word in braces that is no column, write {{{{{lacking[0]}}}}}."
    )


@admin_view(Role.RESEARCHER)
def download(request: HttpRequest, pk: int) -> HttpResponseBase:
    row = get_object_or_404(SavedPrompt, pk=pk)
    response = HttpResponse(row.prompt.to_toml(), content_type="application/toml")
    return attachment(response, row.name, "toml")
