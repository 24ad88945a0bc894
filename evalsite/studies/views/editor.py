"""The admin's page on which a questionnaire is written, beside a preview of it."""

import hashlib
import json
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from evalsite.core.admin_pages import admin_page
from evalsite.core.errors import InputError
from evalsite.core.forms import field_errors
from evalsite.core.validation import parse_toml, within
from evalsite.protocol.kinds import all_kinds
from evalsite.protocol.library import NAMES, builtin, read_questionnaire
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.protocol.study_file import to_toml
from evalsite.studies.annotation import screens
from evalsite.studies.models import CustomQuestionnaire

START = '''title = "Rate a text"
instructions = """
Read each text, and answer the questions. You can use **Markdown** here.
"""
# The columns to show above the output. Without this line: the source's sentences.
# show = ["source", "reference"]
'''
SOURCE = "The harbour ferry was cancelled on Friday morning because of strong winds."
OUTPUTS = (
    "The ferry was cancelled because of strong winds.",
    "Friday's ferry did not sail.",
    "Strong winds kept the harbour ferry from sailing on Friday morning.",
    "The ferry sailed on Friday despite the wind.",
    "It was windy in the harbour.",
    "Ferry cancelled Friday, wind.",
)
CHAT = json.dumps([{"role": "user", "content": f"Shorten this: {SOURCE}"}])


def parse(definition: str) -> Questionnaire:
    with within("The questionnaire"):
        return read_questionnaire(parse_toml(definition)).ready()


def _version(stored: CustomQuestionnaire) -> str:
    return hashlib.sha256(f"{stored.name}\n{stored.definition}".encode()).hexdigest()


class QuestionnaireForm(forms.ModelForm):
    """`version` says which saved text the edit started from, so that nobody overwrites a
    colleague's changes unawares. After a conflict, `theirs` is what the colleague saved."""

    version = forms.CharField(required=False, widget=forms.HiddenInput)
    theirs = ""

    class Meta:
        model = CustomQuestionnaire
        fields = ["name", "definition"]
        help_texts = {"name": "Use this name in the launch form and in study files."}
        widgets = {"definition": forms.Textarea({"rows": 26, "spellcheck": "false"})}

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if name.casefold() in NAMES and name != self.instance.name:
            raise forms.ValidationError("A built-in questionnaire has this name.")
        return name

    def clean_definition(self) -> str:
        definition = self.cleaned_data["definition"].replace("\r\n", "\n") + "\n"
        with field_errors():
            parse(definition)
        return definition

    def clean(self) -> dict[str, Any]:
        given, saved = self.cleaned_data, self.instance
        outdated = saved.pk and given.get("version") not in ("", _version(saved))
        same = (given.get("name"), given.get("definition")) == (saved.name, saved.definition)
        if outdated and not same:
            self.theirs = saved.definition
            self.data = {**{key: self.data[key] for key in self.data}, "version": _version(saved)}
            raise forms.ValidationError(
                f"This questionnaire was changed while you were editing it, so your text has not "
                f"been saved. The saved version, named {saved.name}, is shown below yours. Take "
                "what you need from it. Saving again replaces it."
            )
        return super().clean() or given


def edit(request: HttpRequest, stored: CustomQuestionnaire) -> HttpResponse:
    if "preview" in request.POST:
        return _preview(request, request.POST.get("definition", ""))
    title = f"The questionnaire {stored}" if stored.pk else "Write a questionnaire"
    if not stored.pk:
        base = request.GET.get("based_on", "")
        if base in NAMES:
            stored.definition = to_toml({"based_on": base} | builtin(base).wording())
        else:
            stored.definition = START + _sample("scale")
    form = QuestionnaireForm(instance=stored, initial={"version": _version(stored)})
    if request.method == "POST":
        with transaction.atomic():
            latest = CustomQuestionnaire.objects.select_for_update().filter(pk=stored.pk).first()
            form = QuestionnaireForm(request.POST, instance=latest or CustomQuestionnaire())
            if form.is_valid():
                messages.success(request, f"Saved. Choose {form.save()} when you launch a batch.")
                return redirect("admin:studies_customquestionnaire_change", form.instance.pk)
    samples = {kind: _sample(kind) for kind in all_kinds()}
    context = {"form": form, "samples": samples, "builtins": NAMES}
    return admin_page(request, "studies/editor.html", title, stored=stored, **context)


def _sample(kind: str) -> str:
    return f'\n[questions.my_{kind}]\nkind = "{kind}"\n{all_kinds()[kind].sample}\n'


def _preview(request: HttpRequest, definition: str) -> HttpResponse:
    try:
        asked = parse(definition)
    except InputError as error:
        return render(request, "studies/preview.html", {"error": error}, status=400)
    return preview_page(request, asked)


def preview_page(request: HttpRequest, asked: Questionnaire) -> HttpResponse:
    """The instructions, an item with made-up texts, and the practice items."""
    columns = asked.shown or (["source"] if asked.show is None else [])
    texts = {column: CHAT if asked.format_of(column) == "chat" else SOURCE for column in columns}
    texts |= zip(asked.output_columns, OUTPUTS, strict=False)
    practice = (("practice", screens.solved(asked, each)) for each in asked.practice)
    return render(request, "studies/preview.html", screens.preview(asked, [texts], practice))
