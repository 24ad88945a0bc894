"""Passages of the output, each marked with a label that has a penalty."""

import json
import math
import re
from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    Field,
    StrictBool,
    StrictInt,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from evalsite.core.validation import Fault
from evalsite.protocol.kinds.choice import Choice, Options, worded
from evalsite.protocol.question import Option, Question, Span

MAX_SPANS = 200
COLOURS = 5
# What a gold item can expect besides a passage.
NONE, MISSING = "none", "missing"
SEVERITIES = (
    Option(value="minor", label="Minor", score=1),
    Option(value="major", label="Major", score=5),
)


class _Written(BaseModel):
    start: Annotated[StrictInt, Field(ge=0)] | None
    end: Annotated[StrictInt, Field(lt=2**31)] | None
    label: str


_LIST = TypeAdapter(Annotated[list[_Written], Field(max_length=MAX_SPANS)])


class Spans(Question):
    """A label's score is its penalty. With `omissions`, people can also mark what is missing."""

    kind: str = "spans"
    labels: Options = SEVERITIES
    omissions: StrictBool = True

    level = "interval"
    statistics = ("mean",)
    lower_is_better = True
    marks = True
    script = "spans.js"
    sample = 'text = "Which passages are wrong?"\nlabels = { Minor = 1, Major = 5 }'
    widget = """
<div class="spans"{{ question.omissions|yesno:" data-omissions," }}
  {{ question.required|yesno:"data-required," }}>
  <input type="hidden" name="{{ question.name }}" value="{{ chosen }}">
  <noscript><p class="problem">{% phrase "spans_script" %}</p></noscript>
  <div class="card"><p class="label own">{{ heading }}</p>
    <p class="words sentence" translate="no" dir="{% direction output %}" tabindex="0"
      role="application" aria-label="{{ question.text }}">{{ output }}</p></div>
  <p class="help">{% phrase "spans_help" %}
    <span class="by-keys">{% phrase "spans_keys" %}</span></p>
  <p class="tools">{% for label, colour in question.palette %}
    <button type="button" data-label="{{ label.value }}" data-colour="{{ colour }}"
      data-key="{{ forloop.counter }}" title="{{ label.hint }}"><span>{{ label.label }}</span>
      {% if forloop.counter < 10 %}<kbd aria-hidden="true">{{ forloop.counter }}</kbd>{% endif %}
    </button>{% endfor %}
    <label><input type="checkbox"> {% phrase "spans_none" %}</label><span role="status"></span></p>
  <ul></ul>
  <template><li><b></b> <bdi translate="no"></bdi>
    <button type="button">{% phrase "spans_remove" %}</button></li></template>
  <p hidden><span data-say="missing">{% phrase "spans_missing" %}</span>
    <span data-say="pending">{% phrase "spans_pending" %}</span>
    <span data-say="unanswered">{% phrase "spans_unanswered" %}</span></p>
</div>"""

    @model_validator(mode="after")
    def _penalties(self) -> Self:
        values = {label.value.casefold() for label in self.labels} - {""}
        if not 0 < len(values) == len(self.labels):
            raise Fault(["labels"], "give one or more that differ, as in {minor = 1, major = 5}")
        if min(label.score for label in self.labels) < 0:
            raise Fault(["labels"], "a penalty cannot be below 0")
        return self

    @property
    def palette(self) -> list[tuple[Option, int]]:
        """Each label with one of the style sheet's colours."""
        return [(label, place % COLOURS) for place, label in enumerate(self.labels)]

    def _label(self, typed: str) -> Option:
        found = Choice.model_construct(name=f"a label of {self.name}", answers=self.labels)
        return self.labels[found.place(found.parse(typed)) or 0]

    def parse(self, typed: str, output: str | None = None) -> str:
        try:
            written = _LIST.validate_json(typed)
        except ValidationError as error:
            wanted = f"a JSON list of at most {MAX_SPANS} spans with start, end and label"
            raise self.refusal(typed, wanted) from error
        spans = [Span(s.start, s.end, self._label(s.label).value) for s in written]
        length = math.inf if output is None else len(output)
        for start, end, _ in spans:
            omitted = start is None and end is None and self.omissions
            if not omitted and (start is None or end is None or not start < end <= length):
                raise self.refusal(typed, "spans that lie within the output and are not empty")
        spans.sort(key=lambda span: (span.start is None, span.start, span.end, span.label))
        return json.dumps([span._asdict() for span in spans], ensure_ascii=False)

    def spans(self, answer: str) -> list[Span]:
        return [Span(**span) for span in json.loads(answer)]

    def score(self, answer: str) -> float | None:
        penalties = {label.value: label.score for label in self.labels}
        return sum(penalties[span.label] for span in self.spans(answer))

    @property
    def bounds(self) -> tuple[float, float]:
        return 0, math.inf

    @property
    def options(self) -> Sequence[Option]:
        """An answer falls under its gravest label."""
        gravest = sorted(self.labels, key=lambda label: -label.score)
        worst = [o.changed(label=f"At worst: {o.label}", score=-o.score) for o in gravest]
        return [*worst, Option(value="[]", label="Nothing marked", score=1)]

    def place(self, answer: str) -> int | None:
        gravest = [label.value for label in sorted(self.labels, key=lambda label: -label.score)]
        return min((gravest.index(span.label) for span in self.spans(answer)), default=len(gravest))

    def describe(self, answer: str, output: str = "") -> str:
        def passage(span: Span) -> str:
            if span.start is None:
                return "[…]"
            return f"“{output[span.start : span.end]}”" if output else f"{span.start}–{span.end}"

        marked = (f"{passage(s)} ({self._label(s.label).label})" for s in self.spans(answer))
        return ", ".join(marked)

    def wording(self) -> dict[str, Any]:
        return super().wording() | {"labels": worded(self.labels)}

    def summary(self) -> str:
        penalties = "; ".join(f"{label.label} = {label.score:g}" for label in self.labels)
        return f"by marking passages, with the penalties {penalties}"

    def expectations(self, cell: str, output: str | None = None) -> list[str]:
        """From "none" or "missing", the words to mark, offsets as in "4-9", or an answer."""
        if cell.lstrip().startswith("["):
            spans = self.spans(self.parse(cell, output))
            return [MISSING if s.start is None else f"{s.start}-{s.end}" for s in spans] or [NONE]
        found = []
        for part in filter(None, map(str.strip, cell.split("|"))):
            offsets = re.fullmatch(r"(\d{1,9})-(\d{1,9})", part)
            if part.casefold() in (NONE, MISSING):
                found.append(part.casefold())
            elif offsets and int(offsets[1]) < int(offsets[2]) <= len(output or ""):
                found.append(part)
            elif output and part in output:
                start = find_words(part, output)
                found.append(f"{start}-{start + len(part)}")
            else:
                raise self.refusal(part, f"words of the output, offsets as in 4-9, or {NONE}")
        return found

    def meets(self, answer: str, expected: str) -> bool:
        """Some mark overlaps the passage, whatever its label."""
        spans = self.spans(answer)
        if expected == NONE:
            return not spans
        if expected == MISSING:
            return any(span.start is None for span in spans)
        low, high = map(int, expected.split("-"))
        return any((span.start or 0) < high and low < (span.end or 0) for span in spans)

    def describe_expected(self, expected: str, output: str = "") -> str:
        if expected in (NONE, MISSING):
            return "" if expected == NONE else "[…]"
        low, high = map(int, expected.split("-"))
        return f"“{output[low:high]}”"


def find_words(words: str, output: str) -> int:
    """Where they first stand whole, or else as part of a word; -1 if nowhere."""
    whole = re.search(rf"(?<!\w){re.escape(words)}(?!\w)", output)
    return whole.start() if whole else output.find(words)


KIND = Spans
