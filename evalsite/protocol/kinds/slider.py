"""A number within a range. Without JavaScript it is typed, since a slider cannot be untouched."""

import math
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from evalsite.core.validation import Fault, Text
from evalsite.protocol.question import Option, Question, ReplyFormat, Score, number

BANDS = 5
FEWEST_STOPS = 25
_BETWEEN = re.compile(r"(.*?\d)\s*(?:\.\.|to|-|–)\s*(.+)")


class Slider(Question):
    """`anchors` are words spread evenly under the slider. `step` binds people, but no file."""

    kind: str = "slider"
    range: tuple[Score, Score] = (0, 100)
    step: Annotated[Score, Field(gt=0)] | None = None
    anchors: tuple[Text, ...] = ()

    level = "interval"
    statistics = ("mean", "z")
    sample = 'text = "How good is it?"\nrange = [0, 100]\nanchors = ["Useless", "Perfect"]'
    script = "slider.js"
    widget = """
<div class="slider" data-step="{{ question.stride }}">
  <input type="number" name="{{ question.name }}" value="{{ chosen }}"
    step="{% if question.step %}{{ question.stride }}{% else %}any{% endif %}"
    min="{{ question.ends.0 }}" max="{{ question.ends.1 }}" aria-label="{{ question.text }}"
    placeholder="{{ question.ends|join:'–' }}"{% if question.required %} required{% endif %}>
  <p class="anchors">{% for anchor in question.anchors|default:question.ends %}
    <span>{{ anchor }}</span>{% endfor %}</p>
</div>"""

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if self.range[0] >= self.range[1]:
            raise Fault(["range"], "give the lowest number first, as in range = [0, 100]")
        steps = (self.range[1] - self.range[0]) / self.step if self.step else 1
        if not math.isclose(steps, round(min(steps, 1e15))):
            raise Fault(["step"], f"it must lead from {' to '.join(self.ends)} in whole steps")
        return self

    @property
    def ends(self) -> list[str]:
        return list(map(_short, self.range))

    @property
    def stride(self) -> str:
        """Unless a step is given, one that stops at the round numbers and at both ends."""
        low, high = self.range
        round_step = min(1, 10 ** math.floor(math.log10(high - low) - math.log10(FEWEST_STOPS)))
        steps = (high - low) / round_step
        usual = round_step if math.isclose(steps, round(steps)) else (high - low) / 100
        return _short(self.step or usual)

    def parse(self, typed: str, output: str | None = None) -> str:
        found = number(typed)
        if found is None or not self.range[0] <= found <= self.range[1]:
            raise self.refusal(typed, f"a number from {' to '.join(self.ends)}")
        return _short(found)

    def score(self, answer: str, output: str = "") -> float | None:
        return float(answer)

    @property
    def bounds(self) -> tuple[float, float]:
        return self.range

    @cached_property
    def _edges(self) -> list[float]:
        low, high = self.range
        return [float(_short(low + (high - low) * n / BANDS)) for n in range(BANDS + 1)]

    @property
    def options(self) -> Sequence[Option]:
        """Bands of equal width, each with its lower end. The last has the highest number too."""
        return [
            Option(value=_short(low), label=f"{_short(low)} to {_short(high)}", score=low)
            for low, high in pairwise(self._edges)
        ]

    def place(self, answer: str) -> int | None:
        return sum(float(answer) >= edge for edge in self._edges[1:-1])

    def wording(self) -> dict[str, Any]:
        return super().wording() | {"anchors": list(self.anchors)}

    def summary(self) -> str:
        return f"on a slider from {' to '.join(self.ends)}"

    def reply_format(self) -> ReplyFormat:
        anchors = f". From lowest to highest: {'; '.join(self.anchors)}" if self.anchors else ""
        return [f"a number from {' to '.join(self.ends)}{anchors}"], {"type": "number"}

    def expectations(self, cell: str, output: str | None = None) -> list[str]:
        """Ranges, as in "70 to 100"."""
        found = []
        for part in filter(None, map(str.strip, cell.split("|"))):
            ends = match.groups() if (match := _BETWEEN.fullmatch(part)) else (part, part)
            found.append(" to ".join(sorted(map(self.parse, ends), key=float)))
        return found

    def carried(self, expected: str, origin: Self) -> str:
        """The same stretch of the slider, whatever its range."""
        (low, high), (start, end) = origin.range, self.range
        shares = ((float(each) - low) / (high - low) for each in expected.split(" to "))
        return " to ".join(_short(start * (1 - share) + end * share) for share in shares)

    def trigger_rules(self, listed: Sequence[str]) -> list[Any]:
        ranges = self.expectations("|".join(listed))
        return [list(map(float, each.split(" to "))) for each in ranges]

    def meets(self, answer: str, expected: str) -> bool:
        low, high = map(float, expected.split(" to "))
        return low <= float(answer) <= high


def _short(value: float) -> str:
    return f"{value + 0.0:.12g}"


KIND = Slider
