"""What a study file says about its annotators, for the reviewers of a paper."""

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, field_serializer, model_validator

from evalsite.core.validation import Fault, FilledText, Model, Text
from evalsite.protocol.kinds.choice import Choice
from evalsite.protocol.questionnaire import Named

MAX_QUESTIONS = 10
Sentences = Annotated[Text, Field(max_length=2000)]


class AboutQuestion(Choice):
    """Anybody may leave it open. It has no free text, which could not be reported as a total."""

    kind: Literal["choice"] = "choice"
    text: FilledText
    required: Literal[False] = False


class About(Model):
    """Questions about the annotators themselves."""

    when: Literal["before", "after"] = "after"
    questions: Annotated[tuple[AboutQuestion, ...], Named] = ()

    @model_validator(mode="after")
    def _a_few(self) -> Self:
        names = {question.name for question in self.questions}
        if not len(names) == len(self.questions) <= MAX_QUESTIONS:
            raise Fault(["questions"], f"ask at most {MAX_QUESTIONS}, each under its own name")
        return self


class Statements(Model):
    """What only the researcher knows. It changes nothing that annotators see, so it is not frozen.

    `reward` is what somebody who finished was paid.
    """

    ethics: Sentences = ""
    recruited: Sentences = ""
    reward: Annotated[Decimal, Field(ge=0, max_digits=9, decimal_places=2)] | None = None

    @field_serializer("reward")
    def _as_a_number(self, reward: Decimal | None) -> float | None:
        return None if reward is None else float(reward)
