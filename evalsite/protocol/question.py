"""What every kind of question has. Each module of `kinds` fills it in."""

import json
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool

from evalsite.core.errors import InputError
from evalsite.core.validation import Model, Text, storable, whole
from evalsite.protocol.measures import Measure, Statistic, is_empty

# Far past any scale, and such that no sum of squares overflows or vanishes.
LARGEST = 1e15


def _noticeable(value: float) -> float:
    return 0.0 if 0 < abs(value) < 1 / LARGEST else value


Score = Annotated[float, Field(ge=-LARGEST, le=LARGEST), AfterValidator(_noticeable)]


def spelled(value: Any) -> Any:
    """TOML lets people write an answer as a number or as true."""
    return str(value).strip() if isinstance(value, str | int | float) else value


Answer = Annotated[Text, BeforeValidator(spelled)]


def listed(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


Several = Annotated[tuple[Answer, ...], BeforeValidator(listed)]
# What an item shows, by column.
Texts = Mapping[str, str]
# How a model is told to answer: lines for its prompt, and a JSON schema.
ReplyFormat = tuple[list[str], dict[str, Any]]


class Option(Model):
    """`value` is what forms and files hold; `score` is what the statistics average."""

    value: Answer
    label: Answer
    score: Score
    hint: Text = ""

    def for_prompt(self) -> str:
        label = f": {self.label}" if self.label != self.value else ""
        hint = f" ({self.hint})" if self.hint else ""
        return f"{json.dumps(self.value, ensure_ascii=False)}{label}{hint}"


class Span(NamedTuple):
    """In code points of the output, `end` excluded. What the output lacks has no place."""

    start: int | None
    end: int | None
    label: str
    category: str = ""


class Question(Model):
    """An answer is one text, the same in the database and in the judgments file.

    `outputs` is how many outputs the question is about. With `when`, it is shown only after one of
    the listed answers to each of those earlier questions.
    """

    name: Text
    kind: str
    text: Text = ""
    required: StrictBool = True
    when: dict[Text, Several] = Field({}, exclude_if=is_empty)
    outputs: Annotated[int, whole(1, 1)] = Field(1, exclude=True)

    level: ClassVar[Literal["nominal", "ordinal", "interval"] | None] = None
    "How two answers are compared, for agreement."
    statistics: ClassVar[tuple[Statistic, ...]] = ()
    "What a measure can make of its answers. Each gives one by default."
    lower_is_better: ClassVar[bool] = False
    marks: ClassVar[bool] = False
    "Whether its answers have `spans`."
    several: ClassVar[bool] = False
    "Whether an answer can have several of its options `ticked`."
    needs_output: ClassVar[bool] = False
    "Whether an answer's score depends on the output."
    shows_output: ClassVar[bool] = False
    "Whether its widget holds the output's text."
    widget: ClassVar[str]
    "A Django template of the `question`, its `buttons`, `chosen`, and its `widget_context`."
    sample: ClassVar[str]
    "Its keys, for the editor to start from."
    script: ClassVar[str] = ""
    "A file of static/evalsite that the widget uses."

    def parse(self, typed: str, output: str | None = None) -> str:
        """The answer that a form or a file means by a text that is not blank."""
        raise NotImplementedError

    def typed(self, form: Mapping[str, Any], texts: Texts) -> str:
        """What the fields of its widget hold, as one text."""
        return str(form.get(self.name, ""))

    def from_screen(self, typed: str, texts: Texts) -> str:
        """As `parse`, but it takes only what this item's screen offers."""
        return self.parse(typed, texts.get("output"))

    def widget_context(self, chosen: str, texts: Texts) -> dict[str, Any]:
        """What else its widget needs. `chosen` is what was typed before, and may be no answer."""
        return {}

    def reply_format(self) -> ReplyFormat:
        return ["your own words"], {"type": "string"}

    def from_reply(self, value: Any, texts: Texts) -> str:
        """The answer that a model means by a JSON value in the `reply_format`."""
        return self.parse(storable(str(value)), texts.get("output"))

    def score(self, answer: str, output: str = "") -> float | None:
        return None

    @property
    def bounds(self) -> tuple[float, float]:
        """The lowest and the highest score."""
        raise NotImplementedError

    @property
    def options(self) -> Sequence[Option]:
        """The classes into which a distribution sorts the answers."""
        return ()

    @property
    def buttons(self) -> Sequence[Option]:
        """The options that people choose from, each by a key too."""
        return ()

    def place(self, answer: str) -> int | None:
        """Which of the `options` an answer falls under."""
        return None

    def spans(self, answer: str) -> list[Span]:
        """What an answer marks in the output."""
        return []

    def ticked(self, answer: str) -> list[str]:
        """The values of the options that an answer ticks, where it can tick `several`."""
        return []

    def describe(self, answer: str, output: str = "") -> str:
        """An answer in words for people."""
        return answer

    def wording(self) -> dict[str, Any]:
        """The keys whose words people read, for somebody who rewords or translates them."""
        return {"text": self.text}

    def summary(self) -> str:
        """How it is answered, for the methods text."""
        raise NotImplementedError

    def expectations(self, cell: str, output: str | None = None) -> list[str]:
        """The right answers that a cell of a file of gold items gives."""
        return [self.parse(part, output) for part in cell.split("|") if part.strip()]

    def carried(self, expected: str, origin: Self) -> str:
        """A right answer to the question that this one is based on, as one to this one."""
        return expected

    def meets(self, answer: str, expected: str) -> bool:
        return answer == expected

    def triggers(self, answer: str, listed: Sequence[str]) -> bool:
        """Whether an answer is among those that a later question's `when` lists."""
        expected = self.expectations("|".join(listed))
        return bool(answer) and any(self.meets(answer, each) for each in expected)

    def trigger_rules(self, listed: Sequence[str]) -> list[Any]:
        """The same for when.js: options' values, or ranges of numbers."""
        return list(map(self.parse, listed))

    def check_askable(self) -> None:
        """Raises a Fault if it has keys that only imported answers can have."""

    def describe_expected(self, expected: str, output: str = "") -> str:
        return self.describe(expected, output)

    def measures(self) -> list[Measure]:
        """Those of a questionnaire that names none for it."""
        return [
            Measure(
                name=f"{self.name}_{statistic}" if place else self.name,
                statistic=statistic,
                question=self.name,
            )
            for place, statistic in enumerate(self.statistics)
        ]

    def refusal(self, typed: str, wanted: str) -> InputError:
        return InputError(f"{self.name} is “{typed[:80]}”, but must be {wanted}.")


def object_schema(keys: dict[str, Any]) -> dict[str, Any]:
    """The JSON schema of an object that has exactly these keys."""
    return {
        "type": "object",
        "properties": keys,
        "required": [*keys],
        "additionalProperties": False,
    }


def number(text: str) -> float | None:
    """As people type one, with a point or a comma."""
    text = text.strip().replace(",", ".").replace("−", "-")
    try:
        found = float(text)
    except ValueError:
        return None
    return _noticeable(found) if text[-1].isdigit() and abs(found) <= LARGEST else None
