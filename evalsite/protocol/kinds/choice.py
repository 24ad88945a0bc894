"""One of several answers that have no order."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, model_validator

from evalsite.core.validation import Fault
from evalsite.protocol.question import Option, Question, ReplyFormat, Texts, number

MAX_OPTIONS = 101


def option_keys(entry: Any) -> dict[str, Any]:
    """What a table of answers says of one value: its score, its label, or any of its keys."""
    if isinstance(entry, dict):
        return entry
    return {"label" if isinstance(entry, str) and number(entry) is None else "score": entry}


def _options(given: Any) -> Any:
    """From a list of answers or of tables, or from a table by value."""
    if isinstance(given, dict):
        given = [{"value": value} | option_keys(entry) for value, entry in given.items()]
        scored = ["score" in table for table in given]
        if any(scored) and not all(scored):
            raise Fault([given[scored.index(False)]["value"], "score"], "it must be a number")
    if not isinstance(given, list | tuple) or all(isinstance(entry, Option) for entry in given):
        return given
    tables = [entry if isinstance(entry, dict) else {"value": entry} for entry in given]
    values = [table.get("value", table.get("label", "")) for table in tables]
    numbers = [value if isinstance(value, int) else number(str(value)) for value in values]
    scores = range(1, len(tables) + 1) if None in numbers else numbers
    return [
        {"value": value, "label": value, "score": score} | table
        for table, value, score in zip(tables, values, scores, strict=True)
    ]


Options = Annotated[tuple[Option, ...], BeforeValidator(_options)]


class Choice(Question):
    kind: str = "choice"
    answers: Options

    level: ClassVar[Any] = "nominal"
    sample = 'text = "What is its tone?"\nanswers = ["Formal", "Casual"]'
    widget = """
<div class="options{% if row %} row-{{ row }}{% endif %}"
  {% if question.outputs > 1 %}dir="{{ translations.direction|default:'ltr' }}"{% endif %}>
  {% for option, key in buttons %}
  <label><input type="radio" name="{{ question.name }}" value="{{ option.value }}"
    {% if key %}aria-keyshortcuts="{{ key }}"{% endif %}{{ question.required|yesno:" required," }}
    {% if option.value == chosen %}checked{% endif %}>
    <span{% if question.outputs > 1 %} dir="{% direction option.label %}"{% endif %}
      ><strong>{{ option.label }}</strong><small>{{ option.hint }}</small></span>
    {% if key and key != option.label %}<kbd aria-hidden="true">{{ key }}</kbd>{% endif %}
  </label>{% endfor %}
</div>{% if not question.required %}
<label class="clear"><input type="radio" name="{{ question.name }}" value="">
  {% phrase "clear" %}</label>{% endif %}"""

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if not 2 <= len(self.answers) <= MAX_OPTIONS:
            raise Fault(["answers"], f"give 2 to {MAX_OPTIONS}, as in answers = [1, 2, 3]")
        values = [_plain(option.value) for option in self.answers]
        if "" in values or len(set(values)) < len(values):
            raise Fault(["answers"], "an answer is empty or given twice")
        return self

    @property
    def options(self) -> Sequence[Option]:
        return self.answers

    @property
    def buttons(self) -> Sequence[Option]:
        return self.answers

    @cached_property
    def _places(self) -> dict[str | float, int]:
        """By value, or else by label, as in "Yes " or "4.0"."""
        backwards = list(enumerate(self.answers))[::-1]
        by_label = {_plain(option.label): place for place, option in backwards}
        return by_label | {_plain(option.value): place for place, option in backwards}

    def place(self, answer: str) -> int | None:
        return self._places.get(_plain(answer))

    def parse(self, typed: str, output: str | None = None) -> str:
        if (place := self.place(typed)) is None:
            raise self.refusal(typed, f"one of: {', '.join(o.value for o in self.answers)}")
        return self.answers[place].value

    def from_screen(self, typed: str, texts: Texts) -> str:
        """A form sends an option's own value, and none of the spellings that a file may have."""
        if typed not in [option.value for option in self.answers]:
            raise self.refusal(typed, "one of its buttons")
        return typed

    def reply_format(self) -> ReplyFormat:
        return [option.for_prompt() for option in self.answers], one_of(self.answers)

    def describe(self, answer: str, output: str = "") -> str:
        return self.answers[self._places[_plain(answer)]].label

    def wording(self) -> dict[str, Any]:
        return super().wording() | {"answers": worded(self.answers)}

    def summary(self) -> str:
        return "; ".join(option.label for option in self.answers)


def one_of(options: Sequence[Option]) -> dict[str, Any]:
    return {"type": "string", "enum": [option.value for option in options]}


def worded(options: Sequence[Option]) -> dict[str, Any]:
    """All entries have one form, because TOML writes plain keys before tables and would reorder a
    mixture. A label that is a number takes a table too, or it would be read back as a score."""
    if any(option.hint or number(option.label) is not None for option in options):
        return {option.value: {"label": option.label, "hint": option.hint} for option in options}
    return {option.value: option.label for option in options}


def _plain(answer: str) -> str | float:
    found = number(answer)
    return " ".join(answer.casefold().split()) if found is None else found


KIND = Choice
