"""The facts about how a batch was run, from which the methods text and the checklist are written.

`Study.design` and a bundle's manifest hold them as plain data. A fact that is None is not known.
"""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from evalsite.core.validation import Count, Model, Text
from evalsite.protocol.rules import Rules
from evalsite.results.study import Study

Amount = Annotated[float, Field(ge=0, le=1e12)]
Way = Literal["open", "invitations", "prolific", "platform"]


class Facts(Model):
    """Other keys are kept, but no sentence rests on them."""

    model_config = ConfigDict(extra="allow")


class Size(Facts):
    raters: Count
    slots: Count
    sources: Count


class Growth(Facts):
    before: Size
    after: Size
    answered: Count


class Checks(Facts):
    """How many items of each kind with known answers the batch has."""

    practice: Count = 0
    qualification: Count = 0
    gold: Count = 0


class Group(Facts):
    value: Text
    people: Count
    at_least: bool


class Totals(Facts):
    topic: Text
    people: Count
    groups: list[Group]


class People(Facts):
    """`came` counts the people whose judgments count, by the way that they were recruited."""

    came: dict[Way, Count] = {}
    kept_out: list[Text] = []
    ethics: Text = ""
    recruited: Text = ""
    currency: Text = ""
    reward: Amount | None = None
    reward_stated: bool = False
    finished: Count = 0
    median_seconds: Amount | None = None
    whole_session: bool = False
    asked: list[Totals] = []
    from_platform: list[Totals] = []
    from_platform_outdated: bool = False


class Design(Facts):
    """`gold_seen` has the fewest and the most gold items that an annotator who counts answered.
    `revised` counts the counted answers that were changed, and `withdrawn` the people who withdrew
    their consent. `surplus` and `late` count judgments that were stored but do not count."""

    raters: Count
    slots: Count
    seed: Annotated[int, Field(ge=0)]
    budget: Count | None = None
    baseline: Text = ""
    document: Text = ""
    follows: Text = ""
    growth: list[Growth] = []
    packets: Count = 0
    items_a_person: Count | None = None
    experts: bool = False
    revised: Count | None = None
    rules: Rules
    checks: Checks
    gold_seen: tuple[Count, Count] | None = None
    screened_out: Count | None = None
    withdrawn: Count = 0
    surplus: Count = 0
    late: Count = 0
    consent: Text = ""
    about: dict[Text, Any] = {}
    people: People | None = None


def design_of(study: Study) -> Design | None:
    """None for a pool, whose parts have their own, and for ratings from elsewhere."""
    return Design.read(study.design) if "raters" in study.design else None
