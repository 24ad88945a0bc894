from typing import Any

from django import forms

from evalsite.llm.chat import Sampling


class SamplingForm(forms.Form):
    """The fields of a `Sampling`."""

    model = forms.CharField(help_text="As the endpoint names it.")
    temperature = forms.FloatField(
        required=False, min_value=0, max_value=2, help_text="Left empty, the endpoint decides."
    )
    seed = forms.IntegerField(
        required=False, min_value=0, help_text="Another seed also asks anew for stored replies."
    )
    max_tokens = forms.IntegerField(
        label="Longest reply, in tokens",
        required=False,
        min_value=1,
        help_text="Sent as max_tokens, which some of OpenAI's models refuse.",
    )

    def given(self, model: type[Sampling]) -> dict[str, Any]:
        """The model's fields that were filled in or ticked. A zero counts as filled in."""
        return {
            key: value
            for key, value in self.cleaned_data.items()
            if key in model.model_fields and value not in (None, "") and value is not False
        }
