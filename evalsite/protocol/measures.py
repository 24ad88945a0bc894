"""A measure: one column of the results table, and how it comes from the answers."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from evalsite.core.validation import Fault, Model, Text

Statistic = Literal["mean", "z", "strength", "wins", "best_worst", "harmonic", "share"]
DERIVED = ("harmonic", "share")


def is_empty(value: object) -> bool:
    """A key with this test is stored only where it is used."""
    return not value


class Measure(Model):
    """A `statistic` of one `question`'s answers, or else `of` other measures.

    `views` says how a source's views give its score: by a mean of their means, which the analysis
    plan chooses where it is "planned", or with all answers "pooled". `weight` is what a source
    counts by. The "harmonic" mean is of two measures, and a "share" is one over its highest value.
    For a question with several ticks, the mean is the share of the answers that tick `answer`.
    """

    name: Text
    label: Text = ""
    statistic: Statistic = "mean"
    question: Text = ""
    answer: Text = Field(default="", exclude_if=is_empty)
    views: Literal["arithmetic", "harmonic", "planned", "pooled"] = "arithmetic"
    weight: Literal["words_removed"] | None = None
    of: Annotated[tuple[Text, ...], Field(max_length=2)] = ()

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        needed = {"harmonic": 2, "share": 1}.get(self.statistic, 0)
        if len(self.of) != needed:
            raise Fault(["of"], f"the statistic {self.statistic} takes {needed} other measures")
        if bool(self.question) == bool(needed):
            cause = "leave it out beside `of`" if needed else "it is missing"
            raise Fault(["question"], cause)
        return self

    @property
    def title(self) -> str:
        return self.label or self.name.replace("_", " ")

    @property
    def compares_views(self) -> bool:
        """Whether one view alone could never give its score."""
        return self.views in ("harmonic", "planned")
