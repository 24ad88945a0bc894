from dataclasses import asdict
from typing import Any

from django import forms

from evalsite.protocol.plan import INTERVALS, MAX_SEED, MEANS
from evalsite.results.statistics.scoring import Scoring


class NamesField(forms.MultipleChoiceField):
    def valid_value(self, value: Any) -> bool:
        return True  # Only the ratings know their systems, and the scorer refuses other names.


class PlanForm(forms.Form):
    """Another analysis than the planned one. It counts as sent when the query has a seed."""

    rank_by = forms.ChoiceField(label="Rank the systems by", required=False)
    mean = forms.ChoiceField(
        label="Score over the premises",
        choices=[(mean, f"{mean} mean") for mean in MEANS],
        required=False,
    )
    drop_outlier = forms.BooleanField(label="Drop each group's largest outlier", required=False)
    oracle = NamesField(
        label="Oracle combination of", widget=forms.CheckboxSelectMultiple, required=False
    )
    intervals = forms.ChoiceField(
        choices=[(method, method) for method in INTERVALS],
        required=False,
        help_text="Plain percentiles are too narrow near the end of a scale.",
    )
    seed = forms.IntegerField(label="Seed of the bootstrap", min_value=0, max_value=MAX_SEED)

    def __init__(self, query: Any, scoring: Scoring) -> None:
        super().__init__(query if "seed" in query else None, initial=asdict(scoring.plan))
        self.plan, measures = scoring.plan, scoring.questionnaire.all_measures
        self.initial["rank_by"] = scoring.plan.measure
        self.fields["rank_by"].choices = [(m.name, m.title) for m in measures]  # type: ignore[attr-defined]
        if len(measures) < 2:
            del self.fields["rank_by"]
        if not any(measure.views == "planned" for measure in scoring.questionnaire.measures):
            del self.fields["mean"]
        if scoring.questionnaire.comparative:
            del self.fields["drop_outlier"], self.fields["oracle"]

    def changes(self) -> dict[str, Any]:
        if not self.is_valid():
            return {}
        data = dict(self.cleaned_data)
        data["measure"] = data.pop("rank_by", "") or None
        choices = {name: data.get(name) or None for name in ("mean", "intervals")}
        oracle = tuple(data.get("oracle", ()))
        # Boxes have no order, and the plan's own decides the oracle's ties.
        return data | choices | {"oracle": None if {*oracle} == {*self.plan.oracle} else oracle}
