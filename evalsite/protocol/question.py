"""What every kind of question has. Each module of `kinds` fills it in."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool

from evalsite.core.errors import InputError
from evalsite.core.validation import Model, Text
from evalsite.protocol.measures import Measure, Statistic

# Far past any scale, and such that no sum of squares overflows or vanishes.
LARGEST = 1e15


def _noticeable(value: float) -> float:
    return 0.0 if 0 < abs(value) < 1 / LARGEST else value


Score = Annotated[float, Field(ge=-LARGEST, le=LARGEST), AfterValidator(_noticeable)]


def spelled(value: Any) -> Any:
    """TOML lets people write an answer as a number or as true."""
    return str(value).strip() if isinstance(value, str | int | float) else value


Answer = Annotated[Text, BeforeValidator(spelled)]


class Option(Model):
    """`value` is what forms and files hold; `score` is what the statistics average."""

    value: Answer
    label: Answer
    score: Score
    hint: Text = ""


class Span(NamedTuple):
    """In code points of the output, `end` excluded. What the output lacks has no place."""

    start: int | None
    end: int | None
    label: str


class Question(Model):
    """An answer is one text, the same in the form, the database and the judgments file."""

    name: Text
    kind: str
    text: Text = ""
    required: StrictBool = True

    outputs: ClassVar[int] = 1
    "How many outputs the question is about."
    level: ClassVar[Literal["nominal", "ordinal", "interval"] | None] = None
    "How two answers are compared, for agreement."
    statistics: ClassVar[tuple[Statistic, ...]] = ()
    "What a measure can make of its answers. Each gives one by default."
    lower_is_better: ClassVar[bool] = False
    marks: ClassVar[bool] = False
    "Whether its answers have `spans`."
    widget: ClassVar[str]
    "A Django template of the `question`, its `buttons`, `chosen`, and the `output` if it marks."
    sample: ClassVar[str]
    "Its keys, for the editor to start from."
    script: ClassVar[str] = ""
    "A file of static/evalsite that the widget uses."

    def parse(self, typed: str, output: str | None = None) -> str:
        """The answer that a form or a file means by a text that is not blank."""
        raise NotImplementedError

    def score(self, answer: str) -> float | None:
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


def number(text: str) -> float | None:
    """As people type one, with a point or a comma."""
    text = text.strip().replace(",", ".").replace("−", "-")
    try:
        found = float(text)
    except ValueError:
        return None
    return _noticeable(found) if text[-1].isdigit() and abs(found) <= LARGEST else None
