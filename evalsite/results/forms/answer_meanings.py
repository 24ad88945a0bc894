"""The step of an import in which the researcher gives each answer its score or its side.

Nothing here puts words in an order. A field starts filled only where the answer itself says what
it means, as a number or the word "left" does.
"""

import hashlib
import re
from collections.abc import Callable, Mapping
from typing import Any

from django import forms

from evalsite.core.errors import InputError
from evalsite.core.tables import column_key
from evalsite.protocol.kinds.choice import MAX_OPTIONS
from evalsite.protocol.question import number

NO_ANSWER = "-"
SIDES = {"a": "Side A wins", "tie": "A tie", "b": "Side B wins", NO_ANSWER: "No answer"}
# Django takes a thousand fields in one form, and the columns need up to 800 of them.
MAX_FIELDS = 180
_SIDE = re.compile(r"(?:model|system|output|response|text)?([ab])(?:isbetter|wins)?")
_TIE = re.compile(r"^=$|\b(tied?|draw|same|equal(ly)?|no (preference|difference))\b", re.I)


def evident_side(answer: str) -> str:
    key = column_key(answer)
    if found := _SIDE.fullmatch(key):
        return found[1]
    return {"left": "a", "right": "b"}.get(key, "tie" if _TIE.search(answer) else "")


def evident_score(answer: str) -> str:
    return "" if number(answer) is None else answer


class Meanings:
    """Collects a table of fields for each question. The import is `settled` once every field has
    been shown and has come back filled."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.data = data
        self.form = forms.Form()
        self.groups: list[dict[str, Any]] = []
        self.settled = True

    def scores(
        self, title: str, counts: Mapping[str, int], heading: str = "Score", *, more: bool = True
    ) -> dict[str, float | None]:
        """None stands for a value that is no answer. With `more`, others can be added."""
        hint = f"Give each a number, or {NO_ANSWER} if it is no answer." if more else ""
        typed = self._ask(title, heading, hint, counts, None, evident_score, more)
        for answer, text in typed.items():
            if text and text != NO_ANSWER and number(text) is None:
                raise InputError(f"“{answer}” needs a number, and not “{text}”.")
        return {answer: number(text) for answer, text in typed.items()}

    def choices(
        self,
        title: str,
        counts: Mapping[str, int],
        offered: Mapping[str, str],
        evident: Callable[[str], str],
        *,
        more: bool = True,
    ) -> dict[str, str]:
        """An empty text stands for a value that is no answer."""
        chosen = self._ask(title, "Means", "", counts, offered, evident, more)
        return {answer: "" if value == NO_ANSWER else value for answer, value in chosen.items()}

    def _ask(
        self,
        title: str,
        heading: str,
        hint: str,
        counts: Mapping[str, int],
        offered: Mapping[str, str] | None,
        evident: Callable[[str], str],
        more: bool,
    ) -> dict[str, str]:
        group: dict[str, Any] = {"title": title, "heading": heading, "hint": hint, "rows": []}
        if more:
            name = self._name(title, heading, None)
            typed = str(self.data.get(name, ""))
            label = "Other possible answers, with | between them"
            group["more"] = self._add(name, forms.CharField(label=label), typed)
            added = filter(None, map(str.strip, typed.split("|")))
            counts = {**counts, **{answer: 0 for answer in added if answer not in counts}}
        if len(counts) > MAX_OPTIONS or len(self.form.fields) + len(counts) > MAX_FIELDS:
            raise InputError(
                f"“{title}” has {len(counts):,} different answers, more than this page can "
                "list. Is it the right column? If so, describe the file in a mapping."
            )
        found = {}
        for answer, count in counts.items():
            name, attrs = self._name(title, heading, answer), {"aria-label": f"{title}: {answer}"}
            found[answer] = str(self.data.get(name, evident(answer))).strip()
            field: forms.Field = forms.CharField(widget=forms.TextInput(attrs | {"size": "6"}))
            if offered:
                choices = [("", "Choose"), *offered.items()]
                field = forms.ChoiceField(choices=choices, widget=forms.Select(attrs))
                found[answer] = found[answer] if found[answer] in offered else ""
            self.settled = self.settled and name in self.data and bool(found[answer])
            bound = self._add(name, field, found[answer])
            group["rows"].append({"answer": answer, "count": count, "field": bound})
        self.groups.append(group)
        return found

    def _add(self, name: str, field: forms.Field, value: str) -> forms.BoundField:
        field.required, field.initial = False, value
        self.form.fields[name] = field
        return self.form[name]

    @staticmethod
    def _name(*parts: str | None) -> str:
        """A choice stays with its answer when the researcher changes other columns."""
        return f"means_{hashlib.sha256(repr(parts).encode()).hexdigest()[:16]}"
