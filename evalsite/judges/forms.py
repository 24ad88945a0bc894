from typing import Any

from django import forms

from evalsite.core.errors import InputError
from evalsite.core.names import NAME_LENGTH
from evalsite.judges.judging import AnyJudge, built_in_judges
from evalsite.judges.prompted import PromptedJudge
from evalsite.llm import endpoint
from evalsite.llm.chat import Sampling
from evalsite.llm.forms import SamplingForm
from evalsite.studies.models import Batch

MODEL = "model"


class AskForm(SamplingForm):
    field_order = ["kind", "model", "name"]
    kind = forms.ChoiceField(label="Judge", widget=forms.RadioSelect)
    name = forms.CharField(
        max_length=NAME_LENGTH, required=False, help_text="By default, the model's."
    )
    schema = forms.BooleanField(
        label="Hold its replies to the questions' answers",
        required=False,
        initial=True,
        help_text="This sends a JSON schema. Turn it off if the endpoint refuses one.",
    )

    def __init__(self, batch: Batch, data: Any = None) -> None:
        super().__init__(data)
        kinds = {
            name: judge.description
            for name, judge in built_in_judges().items()
            if judge.fits(batch.questionnaire)
        }
        if endpoint.is_set():
            kinds[MODEL] = "A language model, given the same instructions and screens as a person."
            self.fields["model"].required = False
        else:
            self.fields = {name: self.fields[name] for name in ("kind", "name")}
        self.kinds = list(kinds)
        self.fields["kind"].choices = list(kinds.items())  # type: ignore[attr-defined]
        self.initial["kind"] = next(iter(kinds), None)

    def judge(self) -> AnyJudge:
        if self.cleaned_data["kind"] != MODEL:
            return built_in_judges()[self.cleaned_data["kind"]]
        if not self.cleaned_data["model"]:
            raise InputError("Name the model.")
        return PromptedJudge(Sampling.read(self.given(Sampling)), self.cleaned_data["schema"])
