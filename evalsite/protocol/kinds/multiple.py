"""Any number of several answers, each with a box to tick."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from pydantic import model_validator

from evalsite.core.validation import Fault
from evalsite.protocol.kinds.choice import Choice
from evalsite.protocol.measures import Measure
from evalsite.protocol.question import ReplyFormat, Texts

NONE = "none"


class Multiple(Choice):
    """An answer is the ticked values joined by "|". Ticking none of them is an answer too, which
    takes a box of its own, so that it differs from a question that was overlooked."""

    kind: str = "multiple"

    several = True
    statistics = ("mean",)
    sample = 'text = "What is wrong with it?"\nanswers = ["Facts", "Grammar", "Tone"]'
    script = "multiple.js"
    widget = """
<div class="options multiple"{{ question.required|yesno:" data-required," }}>
  {% for option, key in buttons %}
  <label><input type="checkbox" name="{{ question.name }}" value="{{ option.value }}"
    {% if key %}aria-keyshortcuts="{{ key }}"{% endif %}
    {% if option.value in ticked %}checked{% endif %}>
    <span><strong>{{ option.label }}</strong><small>{{ option.hint }}</small></span>
    {% if key %}<kbd aria-hidden="true">{{ key }}</kbd>{% endif %}
  </label>{% endfor %}{% if question.offers_none %}
  <label><input type="checkbox" name="{{ question.name }}" value="none" data-none
    {% if "none" in ticked %}checked{% endif %}><span>{% phrase "multiple_none" %}</span></label>
  {% endif %}<p hidden data-say>{% phrase "multiple_unanswered" %}</p>
</div>"""

    @model_validator(mode="after")
    def _separable(self) -> Self:
        if any("|" in option.value for option in self.answers):
            raise Fault(["answers"], "a value cannot hold “|”, which separates them in a file")
        return self

    @property
    def offers_none(self) -> bool:
        """Whether the screen adds "None of these", as it does unless `answers` has such a value."""
        return super().place(NONE) is None

    def typed(self, form: Mapping[str, Any], texts: Texts) -> str:
        if hasattr(form, "getlist"):
            return "|".join(form.getlist(self.name))
        return super().typed(form, texts)

    def widget_context(self, chosen: str, texts: Texts) -> dict[str, Any]:
        return {"ticked": chosen.split("|")}

    def from_screen(self, typed: str, texts: Texts) -> str:
        return self.parse(typed)

    def parse(self, typed: str, output: str | None = None) -> str:
        if self.offers_none and typed.strip().casefold() == NONE:
            return NONE
        values = {Choice.parse(self, part) for part in typed.split("|") if part.strip()}
        if not values:
            raise self.refusal(typed, "one or more of its answers, joined by |")
        return "|".join(option.value for option in self.answers if option.value in values)

    def ticked(self, answer: str) -> list[str]:
        return [] if not answer or (answer == NONE and self.offers_none) else answer.split("|")

    def place(self, answer: str) -> int | None:
        """Only an answer with exactly one tick falls under an option."""
        return None if "|" in answer else super().place(answer)

    @property
    def bounds(self) -> tuple[float, float]:
        return 0, 1

    def describe(self, answer: str, output: str = "") -> str:
        return ", ".join(Choice.describe(self, value) for value in self.ticked(answer))

    def summary(self) -> str:
        return f"by ticking any of: {super().summary()}"

    def expectations(self, cell: str, output: str | None = None) -> list[str]:
        """Exactly these boxes must be ticked."""
        return [self.parse(cell)] if cell.strip() else []

    def triggers(self, answer: str, listed: Sequence[str]) -> bool:
        wanted = {self.parse(each) for each in listed}
        return not wanted.isdisjoint(answer.split("|"))

    def measures(self) -> list[Measure]:
        """For each option, the share of the answers that tick it."""
        return [
            Measure(
                name=f"{self.name}_{o.value}", label=o.label, question=self.name, answer=o.value
            )
            for o in self.answers
        ]

    def reply_format(self) -> ReplyFormat:
        lines, one = super().reply_format()
        return ["a list of all that apply, or []", *lines], {"type": "array", "items": one}

    def from_reply(self, value: Any, texts: Texts) -> str:
        values = value if isinstance(value, list) else [value]
        return super().from_reply("|".join(map(str, values)) or NONE, texts)


KIND = Multiple
