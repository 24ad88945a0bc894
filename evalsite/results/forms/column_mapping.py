"""The admin's way to a mapping: the researcher says what each column holds."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from django import forms

from evalsite.core.column_picker import Picker
from evalsite.core.errors import InputError
from evalsite.core.tables import Table, Upload, column_key, given
from evalsite.core.validation import Fault
from evalsite.protocol.columns import PAIR_COLUMNS, RESERVED
from evalsite.protocol.question import number
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.imports.files import read_study
from evalsite.results.imports.mapped import read_mapped
from evalsite.results.imports.mapping import mapping_of
from evalsite.results.imports.repeats import Repeated
from evalsite.results.study import Study

COLUMNS = {
    "id": "The source's id",
    "annotator": "Who rated",
    "system": "The system",
    "system_a": "The system on side A",
    "system_b": "The system on side B",
    "premise": "Which premise was shown, 1 or 2",
    "premise_text": "The source's text",
    "output": "The output's text",
    "words_removed": "The number of words removed",
}
OTHERS = {
    "systems": "Several systems that wrote one text",
    "status": "A status: “Rejected” or true excludes the row",
}
ANSWERS = {
    "answers_scale": "Ratings",
    "answers_item": "Ratings of the item that this column names",
    "answers_system": "Ratings of the system that this column names",
    "answers_choice": "Labels that have no order",
    "answers_preference": "A preference",
    "answers_ticked": "One answer of a question, true or false",
    "comments": "Comments",
    "question": "Which question the row answers",
}
USUAL_NAMES = {
    **{column_key(role): role for role in COLUMNS},
    **dict.fromkeys(("item", "itemid"), "id"),
    **dict.fromkeys(("rater", "raterid", "worker", "workerid", "responseid"), "annotator"),
    **dict.fromkeys(("model", "inputsystem"), "system"),
    **dict.fromkeys(("assignmentstatus", "excluded"), "status"),
}
EXCLUDING = ["rejected", "true", "1", "yes"]
MAX_LISTED, MAX_QUESTIONS = 11, 50
REPEATS = [("", "Refuse the file"), ("first", "Keep the first"), ("last", "Keep the last")]
_TIE = re.compile(
    r"^=$|\b(tied?|draw|same|equal(ly)?|both|neither|no (preference|difference))\b", re.I
)
_RANGE = re.compile(r"(\S+) to (\S+)")


class RatingsPicker(Picker):
    """With a questionnaire, a column can answer one of its questions, and no other."""

    def __init__(self, upload: Upload, data: Any, questionnaire: Questionnaire | None) -> None:
        self.questionnaire = questionnaire
        asked = questionnaire.questions if questionnaire else ()
        answers = {f"to_{question.name}": f"Answers to {question.name}" for question in asked}
        super().__init__(
            upload, data, {"": "Nothing needed", **COLUMNS, **(answers or ANSWERS), **OTHERS}
        )

    def guess(self, table: Table) -> dict[str, Any]:
        asked = {column_key(role[3:]): role for role in self.roles if role.startswith("to_")}
        values = {}
        for place, column in enumerate(table.columns):
            values[f"holds_{place}"] = (USUAL_NAMES | asked).get(column_key(column), "")
            values[f"its_{place}"] = _answers_seen(table, column)
        return values

    def more_fields(self, table: Table) -> dict[str, forms.Field]:
        label = "If somebody rated one item twice"
        return {"repeats": forms.ChoiceField(choices=REPEATS, required=False, label=label)} | {
            f"its_{place}": forms.CharField(
                required=False, widget=forms.TextInput({"aria-label": f"The answers of {column}"})
            )
            for place, column in enumerate(table.columns)
        }

    def study(self) -> Study:
        try:
            if not self.sent:
                with self.offered():
                    return read_study(self.file(), questionnaire=self.questionnaire)
            return read_mapped(self.file(), mapping_of(self._mapping(), self.questionnaire))
        except Repeated as error:
            raise InputError(f"{error.fact} Choose below which of the two to keep.") from error
        except Fault as error:
            subject = self.roles.get(error.path[1], error.path[1]) if error.path[1:] else self.name
            raise InputError(f"“{subject}”: {error.cause}") from error

    def _mapping(self) -> dict[str, Any]:
        picks = self.picks()
        columns = {role: picks[role] for role in COLUMNS if picks[role]}
        mapping: dict[str, Any] = {
            "columns": columns,
            "questions": self._questions(),
            "header_rows": self.header_rows,
        }
        if systems := self.one("systems"):
            columns["system"] = [systems]
            cells = "".join(row[systems] for row in self.table.rows) if self.table else ""
            mapping["systems_separator"] = next((mark for mark in "|;," if mark in cells), " ")
        for role, ours in (("answers_item", "id"), ("answers_system", "system")):
            if picks.get(role):
                columns.setdefault(ours, []).append("{n}")
        if spread := self._spread():
            mapping["each"] = {"n": [parts[1] for parts in spread.values()]}
        two_premises = bool(self.questionnaire and self.questionnaire.compares_views)
        for role in ("id", "annotator", *(["premise"] if two_premises else [])):
            if role not in columns:
                raise InputError(f"Choose a column for “{self.roles[role]}”.")
        exclude = dict.fromkeys(picks["status"], EXCLUDING)
        return mapping | {"exclude": exclude, "repeats": self.data.get("repeats") or None}

    def _questions(self) -> dict[str, Any]:
        if self.questionnaire:
            names = (question.name for question in self.questionnaire.questions)
            return {name: {"column": self.one(f"to_{name}", required=True)} for name in names}
        questions: dict[str, Any] = {}
        for title, entry in self._by_question(list(self._entries())):
            name = re.sub(r"\W+", "_", title.removeprefix("Answer.")).strip("_")
            if column_key(name) in map(column_key, ("", *RESERVED, *PAIR_COLUMNS)):
                name = f"answer_{name}".strip("_")
            if questions.setdefault(name, entry) != entry:
                raise InputError(f"Two questions would be called “{name}”. Rename one in the file.")
        if not questions:
            raise InputError("Choose at least one column that holds answers.")
        return questions

    def _entries(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """What each question is called, and its keys."""
        picks = self.picks()
        for column in picks["answers_scale"]:
            yield column, self._scale(column) | {"column": column}
        for column in picks["answers_choice"]:
            yield column, {"column": column, "kind": "choice", "answers": self._listed(column)}
        for column in picks["comments"]:
            yield column, {"column": column, "kind": "text"}
        for column in picks["answers_preference"]:
            sides = ("a", "tie", "b") if len(listed := self._listed(column)) > 2 else ("a", "b")
            if len(listed) > 3 or _TIE.search(listed[0]) or _TIE.search(listed[-1]):
                raise InputError(f"Give “{column}” its words for A, for a tie, and for B.")
            answers = dict(zip(listed, sides, strict=True))
            yield column, {"column": column, "kind": "preference", "answers": answers}
        families: dict[str, list[str]] = {}
        for column, (start, _, end) in self._spread().items():
            families.setdefault(f"{start}{{n}}{end}", []).append(column)
        for pattern, family in families.items():
            yield pattern.replace("{n}", "") or "rating", self._scale(*family) | {"column": pattern}
        ticked: dict[str, dict[str, Any]] = {}
        for column in picks["answers_ticked"]:
            if (score := number(self._typed(column))) is None:
                raise InputError(f"Give “{column}” the one number that it scores when it is true.")
            ticked.setdefault(start := _start(column), {})[column[len(start) :]] = score
        for start, scores in ticked.items():
            yield start, {"column": f"{start}{{}}", "answers": scores}

    def _by_question(self, entries: list[tuple[str, dict[str, Any]]]) -> list[tuple[str, Any]]:
        if not (column := self.one("question")) or not self.table:
            return entries
        titles = {row[column].casefold(): row[column] for row in self.table.rows if row[column]}
        if len(entries) != 1 or len(titles) > MAX_QUESTIONS:
            raise InputError(
                f"“{column}” can name up to {MAX_QUESTIONS} questions, whose answers are all in "
                "one column."
            )
        return [(title, entries[0][1] | {"where": {column: title}}) for title in titles.values()]

    def _spread(self) -> dict[str, tuple[str, ...]]:
        """Each column of one item or system, cut before and after the part that names it."""
        picks = self.picks()
        if picks.get("answers_item") and picks.get("answers_system"):
            raise InputError("The columns of ratings can be one an item or one a system, not both.")
        chosen = picks.get("answers_item") or picks.get("answers_system") or []
        starts = Counter(map(_start, chosen))
        parts: dict[str, tuple[str, ...]] = {}
        for column in chosen:
            start = _start(column) if starts[_start(column)] > 1 else ""
            numbered = re.fullmatch(r"(.*?)(\d+)(\D*)", column) if picks["answers_item"] else None
            parts[column] = numbered.groups() if numbered else (start, column[len(start) :], "")
        return parts

    def _scale(self, *columns: str) -> dict[str, Any]:
        """One that has the answers of all these columns."""
        ranges = filter(None, (_RANGE.fullmatch(self._typed(column)) for column in columns))
        ends = [n for found in ranges for n in map(number, found.groups()) if n is not None]
        if ends:
            return {"kind": "slider", "range": [min(ends), max(ends)]}
        lists = sorted(map(self._listed, columns), key=len, reverse=True)
        return {"answers": list(dict.fromkeys(chain.from_iterable(lists)))}

    def _listed(self, column: str) -> list[str]:
        answers = [part.strip() for part in self._typed(column).split("|") if part.strip()]
        if len(answers) < 2:
            raise InputError(f"List the answers of “{column}”, with | between them.")
        return answers

    def _typed(self, column: str) -> str:
        assert self.table
        return str(self.data.get(f"its_{self.table.columns.index(column)}", "")).strip()


def _start(column: str) -> str:
    """All but its last word."""
    return re.sub(r"[^._ ]*$", "", column)


def _in_order(words: Iterable[str]) -> list[str]:
    """By the alphabet, but with a tie between the two sides, where a preference reads it."""
    ordered = sorted(words, key=str.casefold)
    ties = list(filter(_TIE.search, ordered))
    sides = [word for word in ordered if word not in ties]
    return [sides[0], *ties, sides[1]] if len(sides) == 2 else ordered


def _answers_seen(table: Table, column: str) -> str:
    cells = {cell.casefold(): cell for row in table.rows if (cell := given(row[column]))}
    numbers = sorted({found for found in map(number, cells) if found is not None})
    if not cells or None in map(number, cells):
        return " | ".join(_in_order(cells.values())) if len(cells) <= MAX_LISTED else ""
    low, high = numbers[0], numbers[-1]
    if high - low < MAX_LISTED and high < MAX_LISTED and all(n.is_integer() for n in numbers):
        return " | ".join(map(str, range(min(int(low), 1), int(high) + 1)))
    return "0 to 100" if low >= 0 and 10 < high <= 100 else f"{low:.12g} to {high:.12g}"
