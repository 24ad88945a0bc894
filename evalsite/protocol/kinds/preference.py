"""Which of two outputs is better."""

from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from evalsite.core.validation import Fault, whole
from evalsite.protocol.kinds.choice import Choice, Options
from evalsite.protocol.measures import Measure, is_empty
from evalsite.protocol.question import Option, Score, number

TIE = "tie"
ANSWERS = (
    Option(value="a", label="A is better", score=1),
    Option(value=TIE, label="About the same", score=0.5),
    Option(value="b", label="B is better", score=0),
)


class Preference(Choice):
    """An answer's score is how much of the win goes to A. Without `tie`, people must choose.

    Imported answers can also be numbers within a `range`, whose ends mean "A wins" and "B wins".
    """

    kind: str = "preference"
    answers: Options = ANSWERS
    range: tuple[Score, Score] | None = Field(None, exclude_if=is_empty)
    outputs: Annotated[int, whole(2, 2)] = Field(2, exclude=True)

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
        if self.range and self.range[0] == self.range[1]:
            raise Fault(["range"], "give the number for “A wins”, and another for “B wins”")
        return self

    def check_askable(self) -> None:
        if self.range:
            raise Fault(["range"], "it is only for imported answers, since people choose a side")

    def parse(self, typed: str, output: str | None = None) -> str:
        if self.range is None or (found := number(typed)) is None:
            return super().parse(typed)
        if not min(self.range) <= found <= max(self.range):
            raise self.refusal(typed, f"a number from {min(self.range):g} to {max(self.range):g}")
        return f"{found + 0.0:.12g}"

    def score(self, answer: str, output: str = "") -> float | None:
        if self.range and (found := number(answer)) is not None:
            return (found - self.range[1]) / (self.range[0] - self.range[1]) + 0.0
        return next((option.score for option in ANSWERS if option.value == answer), None)

    def place(self, answer: str) -> int | None:
        """A number falls under the side to which it leans."""
        if self.range and number(answer) is not None:
            share = self.score(answer) or 0
            answer = TIE if share == 0.5 else "a" if share > 0.5 else "b"
        return super().place(answer)

    def describe(self, answer: str, output: str = "") -> str:
        return answer if self.range and number(answer) is not None else super().describe(answer)

    def summary(self) -> str:
        if not self.range:
            return super().summary()
        return (
            f"by a number from {self.range[0]:g} (A is better) to {self.range[1]:g} (B is better)"
        )

    def measures(self) -> list[Measure]:
        labels = (f"{self.name.replace('_', ' ')}: {s}" for s in ("strength", "expected wins"))
        return [m.changed(label=label) for m, label in zip(super().measures(), labels, strict=True)]


KIND = Preference
