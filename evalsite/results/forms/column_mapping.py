"""The admin's way to a mapping: the researcher says what each column holds."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from django import forms

from evalsite.core.column_picker import Picker
from evalsite.core.errors import InputError
from evalsite.core.tables import Row, Table, Upload, column_key, read_table
from evalsite.core.validation import Fault
from evalsite.protocol.columns import LETTERS, OUTPUT_COLUMNS, PAIR_COLUMNS, RESERVED
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.forms.answer_meanings import Meanings
from evalsite.results.forms.picked_questions import Entry, PickedQuestions, numbers_seen, stem
from evalsite.results.imports.cells import empty_answer, identifier
from evalsite.results.imports.mapping import mapping_of
from evalsite.results.imports.rankings import SYSTEM_COLUMNS

COLUMNS = {
    "id": "The source's id",
    "annotator": "Who rated",
    "judge": "Which model rated",
    "system": "The system",
    **{f"system_{x}": f"The system on side {x.upper()}" for x in LETTERS},
    "premise": "Which premise was shown, from 1",
    "premise_text": "The source's text",
    "output": "The output's text",
    "words_removed": "The number of words removed",
}
OTHERS = {
    "systems": "Several systems that wrote one text",
    "status": "A status: “Rejected” or true excludes the row",
    "document": "The document that the source is part of",
    "keep": "Something to keep, such as a category",
}
ANSWERS = {
    "answers_scale": "Ratings",
    "answers_item": "Ratings of the item that this column names",
    "answers_system": "Ratings of the system that this column names",
    "answers_choice": "Labels that have no order",
    "answers_multiple": "Several ticked answers in one cell",
    "answers_ticked": "One answer of a question, true or false",
    "answers_preference": "A preference",
    "answers_graded": "A preference, as a number within a range",
    "answers_ranking": "A ranking such as b>a=c, or this row's rank",
    "answers_rank": "The rank of side A, B, C… in the columns' order",
    "best": "The best of the row's outputs",
    "worst": "The worst of the row's outputs",
    "answers_spans": "Marked spans, as JSON",
    "answers_edit": "The corrected output",
    "comments": "Comments",
    "question": "Which question the row answers",
}
USUAL_NAMES = {
    **{column_key(role): role for role in COLUMNS if role != "judge"},
    **dict.fromkeys(("item", "itemid"), "id"),
    **dict.fromkeys(("rater", "raterid", "worker", "workerid", "responseid"), "annotator"),
    **dict.fromkeys(("model", "inputsystem"), "system"),
    **dict.fromkeys(("assignmentstatus", "excluded"), "status"),
}
EXCLUDING = ["rejected", "true", "1", "yes"]
MAX_QUESTIONS = 50
# The answers are listed from so many rows, which keeps the page quick.
ROWS_READ = 20_000
REPEATS = [("", "Refuse the file"), ("first", "Keep the first"), ("last", "Keep the last")]
BLANKS = [
    ("", "Refuse the file"),
    ("nothing", "Nothing was marked"),
    ("missing", "It was not rated"),
]
_TAKEN_NAMES = {*map(column_key, ("", *RESERVED, *PAIR_COLUMNS, *SYSTEM_COLUMNS, *OUTPUT_COLUMNS))}


class RatingsPicker(Picker):
    """The first file is shown, and the choices hold for all. With a questionnaire, a column can
    answer one of its questions and no other."""

    def __init__(
        self, uploads: Sequence[Upload], data: Any, questionnaire: Questionnaire | None
    ) -> None:
        self.uploads, self.questionnaire = uploads, questionnaire
        self.meanings = Meanings(data)
        self.asks_about_blanks = bool(data.get("blank"))
        asked = questionnaire.questions if questionnaire else ()
        answers = {f"to_{question.name}": f"Answers to {question.name}" for question in asked}
        roles = {"": "Nothing needed", **COLUMNS, **(answers or ANSWERS), **OTHERS}
        super().__init__(uploads[0], data, roles, max_rows=ROWS_READ)

    @cached_property
    def _rows(self) -> list[Row]:
        """The first rows of all the files, since one person may use only part of a scale."""
        assert self.table
        rows, most = list(self.table.rows), max(ROWS_READ // len(self.uploads), 200)
        for upload in self.uploads[1:]:
            with suppress(InputError):  # The import itself names the fault.
                table = read_table(
                    upload,
                    required=(),
                    paths=self.table.columns,
                    header_rows=self.header_rows,
                    max_rows=most,
                )
                rows += table.rows
        return rows

    def guess(self, table: Table) -> dict[str, Any]:
        asked = {column_key(role[3:]): role for role in self.roles if role.startswith("to_")}
        values = {}
        for place, column in enumerate(table.columns):
            values[f"holds_{place}"] = (USUAL_NAMES | asked).get(column_key(column), "")
            values[f"its_{place}"] = numbers_seen(row.get(column, "") for row in self._rows)
        return values

    def more_fields(self, table: Table) -> dict[str, forms.Field]:
        fields: dict[str, forms.Field] = {
            "by_file": forms.BooleanField(
                label="No column says who rated: each file is one person's", required=False
            ),
            "repeats": forms.ChoiceField(
                label="If somebody rated one item twice", choices=REPEATS, required=False
            ),
        }
        if self.asks_about_blanks:
            label = "If a cell of spans or ticked answers is blank"
            fields["blank"] = forms.ChoiceField(label=label, choices=BLANKS, required=False)
        for place, column in enumerate(() if self.questionnaire else table.columns):
            if numbers_seen(row.get(column, "") for row in self._rows):
                box = forms.TextInput({"aria-label": f"The scale of {column}"})
                fields[f"its_{place}"] = forms.CharField(required=False, widget=box)
        return fields

    def context(self) -> dict[str, Any]:
        shown = super().context()
        return shown and shown | {"meanings": self.meanings.groups}

    def mapping(self) -> dict[str, Any]:
        """What the choices say, as a mapping's data."""
        mapping = self._layout() | {"questions": self._questions()}
        if not self.meanings.settled:
            raise InputError("Nothing is stored yet. Say below what each answer means.")
        try:
            checked = mapping_of(mapping, self.questionnaire)
        except Fault as error:
            subject = self.roles.get(error.path[1], error.path[1]) if error.path[1:] else self.name
            raise InputError(f"“{subject}”: {error.cause}") from error
        for question in filter(empty_answer, checked.questionnaire.questions):
            self.asks_about_blanks = True
            mapping["questions"][question.name]["blank"] = self.data.get("blank") or None
        return mapping

    def _layout(self) -> dict[str, Any]:
        picks = self.picks()
        columns = {role: list(picks[role]) for role in COLUMNS if picks[role]}
        mapping: dict[str, Any] = {
            "columns": columns,
            "header_rows": self.header_rows,
            "exclude": dict.fromkeys(picks["status"], EXCLUDING),
            "repeats": self.data.get("repeats") or None,
            "keep": picks["keep"],
            "document": self.one("document"),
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
        needed = ["id"]
        if not (self.data.get("by_file") or "judge" in columns):
            needed.append("annotator")
        if self.questionnaire and self.questionnaire.compares_views:
            needed.append("premise")
        for role in needed:
            if role not in columns:
                raise InputError(f"Choose a column for “{self.roles[role]}”.")
        return mapping

    def _questions(self) -> dict[str, Entry]:
        assert self.table
        rows = self._rows
        scales = {c: str(self.data.get(f"its_{n}", "")) for n, c in enumerate(self.table.columns)}
        picked = PickedQuestions(rows, self.picks(), scales, self.meanings)
        if self.questionnaire:
            return {
                question.name: picked.answering(
                    question, self.one(f"to_{question.name}", required=True)
                )
                for question in self.questionnaire.questions
            }
        questions: dict[str, Entry] = {}
        for title, entry in self._by_question([*picked.own(), *self._families(picked)], rows):
            name = re.sub(r"\W+", "_", title.removeprefix("Answer.")).strip("_")
            if column_key(name) in _TAKEN_NAMES:
                name = f"answer_{name}".strip("_")
            if questions.setdefault(name, entry) != entry:
                raise InputError(f"Two questions would be called “{name}”. Rename one in the file.")
        if not questions:
            raise InputError("Choose at least one column that holds answers.")
        return questions

    def _families(self, picked: PickedQuestions) -> Iterator[tuple[str, Entry]]:
        """The questions that have a column for each item or system."""
        families: dict[str, list[str]] = {}
        for column, (start, _, end) in self._spread().items():
            families.setdefault(f"{start}{{n}}{end}", []).append(column)
        for pattern, columns in families.items():
            title = pattern.replace("{n}", "").strip("._ ") or "rating"
            yield title, picked.scale(title, columns) | {"column": pattern}

    def _by_question(
        self, entries: list[tuple[str, Entry]], rows: Sequence[Row]
    ) -> list[tuple[str, Entry]]:
        if not (column := self.one("question")):
            return entries
        names = filter(None, (identifier(row.get(column, "")) for row in rows))
        titles = {name.casefold(): name for name in names}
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
            raise InputError("There can be a column for each item or for each system, not both.")
        chosen = picks.get("answers_item") or picks.get("answers_system") or []
        starts = Counter(map(stem, chosen))
        parts: dict[str, tuple[str, ...]] = {}
        for column in chosen:
            start = stem(column) if starts[stem(column)] > 1 else ""
            numbered = re.fullmatch(r"(.*?)(\d+)(\D*)", column) if picks["answers_item"] else None
            parts[column] = numbered.groups() if numbered else (start, column[len(start) :], "")
        return parts
