"""Passages of the output, each marked with a severity and perhaps a category."""

import json
import math
import re
from collections.abc import Sequence
from functools import cached_property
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

from evalsite.core.errors import InputError
from evalsite.core.validation import Fault, Text, at, storable
from evalsite.protocol.kinds.choice import Choice, Options, one_of, worded
from evalsite.protocol.measures import is_empty
from evalsite.protocol.question import (
    Option,
    Question,
    ReplyFormat,
    Score,
    Span,
    Texts,
    object_schema,
)

MAX_SPANS = 200
MAX_CATEGORIES = 200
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
    category: Text | None = None


_LIST = TypeAdapter(Annotated[list[_Written], Field(max_length=MAX_SPANS)])
Penalty = Annotated[Score, Field(ge=0)]


class Spans(Question):
    """A label's score is its penalty, unless `penalties` has another for the mark's category: one
    number, or one for each label. With `omissions`, people can also mark what is missing.

    Imported answers may have `penalties` with no list of `categories`. Any category is then kept.
    """

    kind: str = "spans"
    labels: Options = SEVERITIES
    omissions: StrictBool = True
    categories: Options = Field((), max_length=MAX_CATEGORIES, exclude_if=is_empty)
    penalties: dict[Text, Penalty | dict[Text, Penalty]] = Field({}, exclude_if=is_empty)

    level = "interval"
    statistics = ("mean",)
    lower_is_better = True
    marks = True
    shows_output = True
    script = "spans.js"
    sample = 'text = "Which passages are wrong?"\nlabels = { Minor = 1, Major = 5 }'
    widget = """
<div class="spans"{{ question.omissions|yesno:" data-omissions," }}
  {{ question.required|yesno:"data-required," }}>
  <input type="hidden" name="{{ question.name }}" value="{{ chosen }}">
  <noscript><p class="problem">{% phrase "spans_script" %}</p></noscript>
  <div class="card"><p class="label own">{{ heading }}</p>
    {% if not output.strip %}<p class="empty">{% phrase "empty" %}</p>{% endif %}
    <p class="words sentence" translate="no" dir="{% direction output %}" tabindex="0"
      role="application" aria-label="{{ question.text }}">{{ output|exact }}</p></div>
  <p class="tools">{% if question.categories %}
    <label class="category">{% phrase "spans_category" %} <select><option value=""></option>
      {% for o in question.categories %}<option value="{{ o.value }}" title="{{ o.hint }}"
        >{{ o.label }}</option>{% endfor %}</select></label>{% endif %}
    {% for label, colour in question.palette %}
    <button type="button" data-label="{{ label.value }}" data-colour="{{ colour }}"
      data-key="{{ forloop.counter }}" title="{{ label.hint }}"><span>{{ label.label }}</span>
      {% if forloop.counter < 10 %}<kbd aria-hidden="true">{{ forloop.counter }}</kbd>{% endif %}
    </button>{% endfor %}<span role="status"></span></p>
  <p class="help">{% if question.categories %}{% phrase "spans_help_category" %}{% else %}
    {% phrase "spans_help" %}{% endif %} <span class="by-keys">{% phrase "spans_keys" %}</span></p>
  <ul></ul>
  <label class="none"><input type="checkbox"> {% phrase "spans_none" %}</label>
  <template><li><b></b> <bdi translate="no"></bdi>
    <button type="button" class="link">{% phrase "spans_remove" %}</button></li></template>
  <p hidden><span data-say="missing">{% phrase "spans_missing" %}</span>
    <span data-say="pending">{% phrase "spans_pending" %}</span>
    <span data-say="category">{% phrase "spans_no_category" %}</span>
    <span data-say="unanswered">{% phrase "spans_unanswered" %}</span></p>
</div>"""

    @model_validator(mode="after")
    def _penalties(self) -> Self:
        values = {label.value.casefold() for label in self.labels} - {""}
        if not 0 < len(values) == len(self.labels):
            raise Fault(["labels"], "give one or more that differ, as in {minor = 1, major = 5}")
        if min(label.score for label in self.labels) < 0:
            raise Fault(["labels"], "a penalty cannot be below 0")
        if len({o.value.casefold() for o in self.categories} - {""}) < len(self.categories):
            raise Fault(["categories"], "a category is empty or given twice")
        _ = self._penalty_table
        return self

    @cached_property
    def _penalty_table(self) -> dict[tuple[str, str], float]:
        """By category, in lower case, and label."""
        table: dict[tuple[str, str], float] = {}
        for written, given in self.penalties.items():
            by_label = given if isinstance(given, dict) else {o.value: given for o in self.labels}
            with at("penalties", written):
                category = self._category(written).casefold()
                table |= {(category, self._label(x).value): n for x, n in by_label.items()}
        return table

    def check_askable(self) -> None:
        if self.penalties and not self.categories:
            raise Fault(["categories"], "list them, since the penalties depend on them")

    @property
    def palette(self) -> list[tuple[Option, int]]:
        """Each label with one of the style sheet's colours."""
        return [(label, place % COLOURS) for place, label in enumerate(self.labels)]

    @cached_property
    def _severities(self) -> Choice:
        return Choice.model_construct(name=f"a label of {self.name}", answers=self.labels)

    @cached_property
    def _categories(self) -> Choice:
        return Choice.model_construct(name=f"a category of {self.name}", answers=self.categories)

    def _label(self, typed: str) -> Option:
        return self.labels[self._severities.place(self._severities.parse(typed)) or 0]

    def _category(self, typed: str) -> str:
        if self.categories:
            return self._categories.parse(typed)
        return typed.strip() if self.penalties else ""

    def parse(self, typed: str, output: str | None = None) -> str:
        try:
            written = _LIST.validate_json(typed)
        except ValidationError as error:
            wanted = f"a JSON list of at most {MAX_SPANS} spans with start, end and label"
            raise self.refusal(typed, wanted) from error
        spans = [
            Span(s.start, s.end, self._label(s.label).value, self._category(s.category or ""))
            for s in written
        ]
        length = math.inf if output is None else len(output)
        for start, end, *_ in spans:
            omitted = start is None and end is None and self.omissions
            if not omitted and (start is None or end is None or not start < end <= length):
                raise self.refusal(typed, "spans that lie within the output and are not empty")
        spans.sort(key=lambda span: (span.start is None, *span))
        marks = [{key: v for key, v in span._asdict().items() if v != ""} for span in spans]
        return json.dumps(marks, ensure_ascii=False)

    def spans(self, answer: str) -> list[Span]:
        return [Span(**span) for span in json.loads(answer)]

    def penalty(self, span: Span) -> float:
        usual = self._label(span.label).score
        return self._penalty_table.get((span.category.casefold(), span.label), usual)

    def score(self, answer: str, output: str = "") -> float | None:
        return sum(map(self.penalty, self.spans(answer)))

    @property
    def bounds(self) -> tuple[float, float]:
        return 0, math.inf

    @property
    def options(self) -> Sequence[Option]:
        """An answer falls under its most severe label."""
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

        def tags(span: Span) -> str:
            category = (
                self._categories.describe(span.category) if self.categories else span.category
            )
            return ", ".join(filter(None, (self._label(span.label).label, category)))

        return ", ".join(f"{passage(span)} ({tags(span)})" for span in self.spans(answer))

    def wording(self) -> dict[str, Any]:
        categories = {"categories": worded(self.categories)} if self.categories else {}
        return super().wording() | {"labels": worded(self.labels)} | categories

    def summary(self) -> str:
        penalties = [f"{label.label} = {label.score:g}" for label in self.labels]
        for category, given in self.penalties.items():
            if isinstance(given, dict):
                penalties += [
                    f"{self._label(x).label} {category} = {n:g}" for x, n in given.items()
                ]
            else:
                penalties.append(f"{category} = {given:g}")
        return f"by marking passages, with the penalties {'; '.join(penalties)}"

    def reply_format(self) -> ReplyFormat:
        keys = {"text": {"type": "string"}, "label": one_of(self.labels)}
        if self.categories:
            keys["category"] = one_of(self.categories)
        tags = ", ".join(f'"{key}": ...' for key in keys if key != "text")
        lines = [
            f'a list of {{"text": the exact words that you mark, {tags}}}, or [] to mark nothing',
            *(['for something that is missing, "text" is empty'] if self.omissions else []),
            *(f"label {option.for_prompt()}" for option in self.labels),
            *(f"category {option.for_prompt()}" for option in self.categories),
        ]
        return lines, {"type": "array", "items": object_schema(keys)}

    def from_reply(self, value: Any, texts: Texts) -> str:
        """Models quote better than they count, so they give words, and these are looked up."""
        spans, output = [], texts.get("output", "")
        for mark in value if isinstance(value, list) else [None]:
            if not isinstance(mark, dict) or not isinstance(words := mark.get("text") or "", str):
                raise InputError("The reply's marks are no list of texts and labels.")
            if (start := find_words(words, output)) < 0:
                raise InputError(f"The reply marks {words[:80]!r}, which is not in the output.")
            place = {"start": start, "end": start + len(words)}
            tags = {key: mark.get(key) for key in ("label", "category")}
            spans.append((place if words else dict.fromkeys(place)) | tags)
        return self.parse(storable(json.dumps(spans)), output)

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
