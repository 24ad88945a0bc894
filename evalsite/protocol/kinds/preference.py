"""Which of two outputs is better."""

from typing import Self

from pydantic import field_validator, model_validator

from evalsite.core.validation import Fault
from evalsite.protocol.kinds.choice import Choice, Options
from evalsite.protocol.measures import Measure
from evalsite.protocol.question import Option

TIE = "tie"
ANSWERS = (
    Option(value="a", label="A is better", score=1),
    Option(value=TIE, label="About the same", score=0.5),
    Option(value="b", label="B is better", score=0),
)


class Preference(Choice):
    """An answer's score is how much of the win goes to A. Without `tie`, people must choose."""

    kind: str = "preference"
    answers: Options = ANSWERS

    outputs = 2
    statistics = ("strength", "wins")
    sample = 'text = "Which is better?"'

    @field_validator("answers")
    @classmethod
    def _in_words(cls, answers: tuple[Option, ...]) -> tuple[Option, ...]:
        """An option that is given by its value alone has the usual label."""
        usual = {option.value: option.label for option in ANSWERS}
        bare = {o.value for o in answers if o.label == o.value} & set(usual)
        return tuple(o.changed(label=usual[o.value]) if o.value in bare else o for o in answers)

    @model_validator(mode="after")
    def _fixed_values(self) -> Self:
        if {option.value for option in self.answers} - {TIE} != {"a", "b"}:
            cause = 'their values must be a and b, with or without tie: {a = "Left", b = "Right"}'
            raise Fault(["answers"], cause)
        return self

    def score(self, answer: str) -> float | None:
        return next((option.score for option in ANSWERS if option.value == answer), None)

    def measures(self) -> list[Measure]:
        labels = (f"{self.name.replace('_', ' ')}: {s}" for s in ("strength", "expected wins"))
        return [m.changed(label=label) for m, label in zip(super().measures(), labels, strict=True)]


KIND = Preference
