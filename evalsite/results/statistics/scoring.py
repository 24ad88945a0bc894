"""All that the scorer needs besides the judgments, in a form that travels with an export."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StrictBool

from evalsite.core.validation import Count, Model, Text, parse_json, up_to, within
from evalsite.core.wording import listed
from evalsite.corpora.files import Settings
from evalsite.protocol.first_format import upgraded
from evalsite.protocol.plan import Plan
from evalsite.protocol.questionnaire import Questionnaire

VERSION = 2


def _upgraded_plan(stored: Any) -> Any:
    """Files of version 1 name no method for the intervals, which were all plain percentiles."""
    return {"intervals": "percentile", **stored} if isinstance(stored, Mapping) else stored


StoredPlan = Annotated[Plan, BeforeValidator(_upgraded_plan)]


class StoredScoring(Model):
    """The `scoring` cell of an export, and the same key of a bundle's manifest."""

    version: up_to(VERSION)  # type: ignore[valid-type]
    questionnaire: Annotated[Questionnaire, BeforeValidator(upgraded)]
    plan: StoredPlan
    planned: dict[Text, Count]
    empty: dict[Text, Count]
    premises: Annotated[int, Field(strict=True, ge=1, le=6)] | None = None
    interim: StrictBool = False
    simulated: StrictBool = False
    frozen_plan: StoredPlan | None = None
    default_plan: StoredPlan | None = None
    sources: Count = 0
    unchanged: dict[Text, Count] = Field(default_factory=dict)
    rules: dict[Text, tuple[Count, Count]] = Field(default_factory=dict)
    closed_at: tuple[Count, Count] | None = None
    system_settings: dict[Text, Settings] = Field(default_factory=dict)
    judges: dict[Text, tuple[Text, ...]] = Field(default_factory=dict)
    document: Text = ""
    budget: Count | None = None

    def scoring(self) -> "Scoring":
        return Scoring(**{name: value for name, value in self if name != "version"})


@dataclass(frozen=True)
class Scoring:
    """Of a batch's `sources`, `planned` counts for each system those to be rated, and `empty` and
    `unchanged` those that it left so. `rules` counts matching rules, and all its sentences.

    `premises` is the largest number of views that a source has, where that is known. `frozen_plan`
    is the plan at launch, which `plan` may depart from. Ratings from elsewhere have none, so once
    their plan is changed they keep the `default_plan` that they came with. A batch that was closed
    unfinished has `closed_at`: the judgments that it had, and those that were planned. Where models
    rated in place of people, `judges` has their names, each with the systems to which it is
    partial. `document` names the column that groups sources into documents, which are then
    resampled whole. With a `budget` of judgments, not every system is rated on every source.
    """

    questionnaire: Questionnaire
    plan: Plan = field(default_factory=Plan)
    planned: Mapping[str, int] = field(default_factory=dict)
    empty: Mapping[str, int] = field(default_factory=dict)
    premises: int | None = None
    interim: bool = False
    simulated: bool = False
    frozen_plan: Plan | None = None
    default_plan: Plan | None = None
    sources: int = 0
    unchanged: Mapping[str, int] = field(default_factory=dict)
    rules: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    closed_at: tuple[int, int] | None = None
    system_settings: Mapping[str, Settings] = field(default_factory=dict)
    judges: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    document: str = ""
    budget: int | None = None

    @property
    def departure(self) -> str:
        now, first = asdict(self.plan), asdict(self.frozen_plan or self.default_plan or self.plan)
        usual = next((measure.name for measure in self.questionnaire.all_measures), "")
        for plan in (now, first):
            plan["measure"] = plan["measure"] or usual
        changes = (
            f"{name.replace('_', ' ')} {_spelled(value)} instead of {_spelled(first[name])}"
            for name, value in now.items()
            if value != first[name]
        )
        return ", ".join(changes)

    @property
    def rater(self) -> str:
        return "model" if self.judges else "annotator"

    @property
    def models(self) -> str:
        names = (f"{n} ({partiality(own)})" if own else n for n, own in self.judges.items())
        return f"the model{'s' if len(self.judges) > 1 else ''} {listed(names)}"

    @property
    def caveats(self) -> list[str]:
        """What a reader of any figure must be told."""
        had, planned = self.closed_at or (0, 0)
        origin = "plan" if self.frozen_plan else "default analysis"
        flags = {
            "simulated": self.simulated,
            f"rated by {self.models}, and not by people": self.judges,
            "interim": self.interim,
            f"closed early, with {had:,} of {planned:,} planned judgments": self.closed_at,
            f"departs from the {origin}: {self.departure}": self.departure,
        }
        return [caveat for caveat, applies in flags.items() if applies]

    def with_plan(self, **changes: Any) -> "Scoring":
        """Under another plan. A change that is None leaves that choice as it is."""
        given = {name: value for name, value in changes.items() if value is not None}
        first = next((measure.name for measure in self.questionnaire.all_measures), "")
        if given.get("measure") == (self.plan.measure or first):
            del given["measure"]
        plan = replace(self.plan, **given)
        if self.frozen_plan or self.default_plan or plan == self.plan:
            return replace(self, plan=plan)
        return replace(self, plan=plan, default_plan=self.plan)

    def to_json(self) -> str:
        # Instructions and examples play no part in scoring, and could overfill a spreadsheet cell.
        bare = self.questionnaire.changed(instructions="", examples=(), practice=(), checks=())
        stored = StoredScoring.read({"version": VERSION, **vars(self), "questionnaire": bare})
        return json.dumps(stored.model_dump(mode="json"), ensure_ascii=False, sort_keys=True)

    @classmethod
    def from_json(cls, text: str) -> "Scoring":
        with within("its cell scoring"):
            return StoredScoring.read(parse_json(text)).scoring()


def partiality(systems: Sequence[str]) -> str:
    uses = "uses" if len(systems) == 1 else "use"
    return f"partial to {listed(systems)}, which {uses} the same model" if systems else ""


def _spelled(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return (" + ".join(value) or "none") if isinstance(value, tuple) else str(value)
