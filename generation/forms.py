from pkgutil import resolve_name
from typing import Any

from django import forms
from django.db.models import Model
from django.urls import reverse
from django.utils.functional import lazy
from django.utils.html import format_html
from django.utils.safestring import SafeString

from evalsite.core.names import NAME_LENGTH
from evalsite.corpora import runs
from evalsite.corpora.models import Corpus
from evalsite.llm import endpoint
from evalsite.llm.replies import forecast
from generation.catalogue import DEFAULT
from generation.models import SavedPrompt
from generation.options import OPTION_FIELDS, OPTION_MODELS
from generation.prompts.prompt import Prompt
from generation.systems import all_systems


class GenerateForm(forms.Form):
    def __init__(self, corpus: Corpus, data: Any = None) -> None:
        super().__init__(data)
        self.corpus = corpus
        if systems := all_systems(corpus.sentences):
            self.fields["systems"] = forms.MultipleChoiceField(
                widget=forms.CheckboxSelectMultiple,
                required=False,
                choices=[(name, _choice(name, each.description)) for name, each in systems.items()],
                initial=[DEFAULT.get(corpus.sentences)],
            )
        for name, make in OPTION_FIELDS[corpus.sentences].items():
            self.fields[name] = resolve_name(make)()
        columns = corpus.source_columns
        rows = SavedPrompt.objects.all()
        saved = {str(row.pk): row.prompt.for_sentences(corpus.sentences) for row in rows}
        self._prompts = {pk: each for pk, each in saved.items() if not each.misfit(columns)}
        misfits = [(each.name, each.misfit(columns)) for each in saved.values()]
        self.fields["prompts"] = forms.MultipleChoiceField(
            widget=forms.CheckboxSelectMultiple,
            required=False,
            choices=[(pk, lazy(self._label, SafeString)(pk)) for pk in self._prompts],
            help_text=format_html(
                '<a href="{}">Write a prompt</a> to run a language model as a system.{}',
                reverse("admin:generation_savedprompt_changelist"),
                "".join(f" Not offered: “{name}” {why}." for name, why in misfits if why),
            )
            if endpoint.is_set()
            else endpoint.NOT_SET,
        )
        self.fields["name"] = forms.CharField(
            label="Name for the outputs",
            max_length=NAME_LENGTH,
            required=False,
            help_text="By default, the system's or the prompt's. When the job has finished, its "
            "outputs replace those that were generated under the same name; give another name to "
            "keep both. Batches keep theirs.",
        )
        if imported := sorted(runs.imported_names(corpus)):
            self.fields["replace"] = forms.BooleanField(
                label="Replace imported outputs of the same name",
                required=False,
                help_text=f"These cannot be generated again: {', '.join(imported)}.",
            )

    def clean(self) -> None:
        """Refuse a chosen row, such as a rule set, that none of the chosen systems would use."""
        if self.errors:
            return
        options, offered = self.options(), all_systems(self.corpus.sentences)
        for option in OPTION_MODELS.keys() & options.keys():
            users = [name for name, each in offered.items() if option in each.settings(**options)]
            if options[option] and not set(users) & set(self.cleaned_data.get("systems", ())):
                cause = f"None of the chosen systems uses this. Choose one of {', '.join(users)}"
                self.add_error(option, f"{cause}, or leave this out.")

    def _label(self, pk: str) -> str:
        """It reads the whole corpus, so it is made only when the form is shown."""
        prompt = self._prompts[pk]
        requests = prompt.requests(source.record for source in self.corpus.sources.iterator())
        return _choice(prompt.name, f"Asks {prompt.model}. It makes {forecast(requests)}.")

    def prompts(self) -> list[Prompt]:
        return [self._prompts[pk] for pk in self.cleaned_data["prompts"]]

    def saved_prompts(self) -> dict[str, int]:
        return {self._prompts[pk].name: int(pk) for pk in self.cleaned_data["prompts"]}

    def options(self) -> dict[str, Any]:
        values = {name: self.cleaned_data[name] for name in OPTION_FIELDS[self.corpus.sentences]}
        return {k: v.pk if isinstance(v, Model) else v for k, v in values.items()}


def _choice(name: str, description: str) -> str:
    return format_html("<b>{}</b> {}", name, description)
