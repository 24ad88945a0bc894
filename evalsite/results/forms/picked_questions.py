"""A mapping's questions, from the picked columns and from what their answers mean."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from evalsite.core.errors import InputError
from evalsite.core.tables import Row, given
from evalsite.core.tables.reading import MISSING
from evalsite.protocol.question import Question, number
from evalsite.results.forms.answer_meanings import NO_ANSWER, SIDES, Meanings, evident_side
from evalsite.results.imports.cells import YES, answer_text, json_in, place_of_system

Entry = dict[str, Any]
MAX_LISTED = 11
SEPARATORS = "|;,"
BY_NAME = "The name of one of the row's two systems"
A_WINS, B_WINS = "The number that means A wins", "The number that means B wins"
_RANGE = re.compile(r"(\S+) to (\S+)")


def counted(answers: Iterable[str]) -> dict[str, int]:
    """The commonest first, each in its commonest spelling."""
    counts: Counter[str] = Counter()
    spellings: dict[str | float, str] = {}
    for answer, times in Counter(filter(given, answers)).most_common():
        key = " ".join(answer.casefold().split()) if (n := number(answer)) is None else n
        counts[spellings.setdefault(key, answer)] += times
    return dict(counts.most_common())


def numbers_seen(cells: Iterable[str]) -> str:
    """For a column of numbers, the scale that they seem to lie on. For any other, nothing."""
    found = [number(answer) for answer in counted(map(answer_text, cells))]
    numbers = sorted(n for n in found if n is not None)
    if not numbers or len(numbers) < len(found):
        return ""
    low, high = numbers[0], numbers[-1]
    if high - low < MAX_LISTED and high < MAX_LISTED and all(n.is_integer() for n in numbers):
        return " | ".join(map(str, range(min(int(low), 1), int(high) + 1)))
    return "0 to 100" if low >= 0 and 10 < high <= 100 else f"{low:.12g} to {high:.12g}"


def stem(column: str) -> str:
    """All of a column's name but its last word."""
    return re.sub(r"[^._ ]*$", "", column)


class PickedQuestions:
    """`picks` has the columns chosen for each role, and `scales` what was typed beside each column
    of numbers. `rows` are those of all the files."""

    def __init__(
        self,
        rows: Sequence[Row],
        picks: Mapping[str, Sequence[str]],
        scales: Mapping[str, str],
        meanings: Meanings,
    ) -> None:
        self.rows, self.picks, self.scales, self.meanings = rows, picks, scales, meanings

    def own(self) -> Iterator[tuple[str, Entry]]:
        """What each of the file's own questions is called, and its keys."""
        makers = {
            "answers_scale": lambda column: self.scale(column, [column]),
            "answers_choice": self._choice,
            "answers_preference": self._preference,
            "answers_graded": self._graded,
            "answers_ranking": lambda column: {"kind": "ranking"},
            "answers_multiple": self._multiple,
            "answers_spans": self._spans,
            "answers_edit": lambda column: {"kind": "edit"},
            "comments": lambda column: {"kind": "text"},
        }
        for role, make in makers.items():
            for column in self.picks[role]:
                yield column, make(column) | {"column": column}
        if ranks := self.picks["answers_rank"]:
            yield "ranking", {"kind": "ranking", "ranks": list(ranks)}
        if self.picks["best"] or self.picks["worst"]:
            if len(self.picks["best"]) != 1 or len(self.picks["worst"]) != 1:
                raise InputError("Choose one column for the best output, and one for the worst.")
            ends = {end: self.picks[end][0] for end in ("best", "worst")}
            yield "ranking", {"kind": "ranking", **ends}
        boxes: dict[str, dict[str, int]] = {}
        for column in self.picks["answers_ticked"]:
            ticks = sum(row.get(column, "").strip().casefold() in YES for row in self.rows)
            boxes.setdefault(stem(column), {})[column.removeprefix(stem(column))] = ticks
        for start, counts in boxes.items():
            scores = self.meanings.scores(start.strip("._ "), counts, more=False)
            yield start, {"column": f"{start}{{}}", "answers": scores}

    def answering(self, question: Question, column: str) -> Entry:
        """For a column that answers a questionnaire's question."""
        if question.kind == "preference":
            return self._preference(column) | {"column": column}
        separator = self._separator(column) if question.several else ""
        entry: Entry = {"column": column, **({"separator": separator} if separator else {})}
        counts = self._counts([column], separator)
        if not question.buttons or all(_own_value(question, answer) for answer in counts):
            return entry
        offered = {button.value: button.label for button in question.buttons}
        answers = self.meanings.choices(
            column,
            counts,
            offered | {NO_ANSWER: "No answer"},
            lambda answer: _own_value(question, answer),
        )
        return entry | {"answers": answers}

    def scale(self, title: str, columns: Sequence[str]) -> Entry:
        """One scale for the answers of all these columns."""
        counts = self._counts(columns)
        if any(number(answer) is None for answer in counts):
            scores = self.meanings.scores(title, counts)
            entry: Entry = {"answers": {a: n for a, n in scores.items() if n is not None}}
            skipped = [answer for answer, score in scores.items() if score is None]
            return entry | {"missing": [*skipped, *sorted(MISSING)]} if skipped else entry
        typed = [self.scales.get(column, "").strip() for column in columns]
        ranges = filter(None, map(_RANGE.fullmatch, typed))
        if ends := [n for found in ranges for n in map(number, found.groups()) if n is not None]:
            return {"kind": "slider", "range": [min(ends), max(ends)]}
        listed = counted(part.strip() for text in typed for part in text.split("|"))
        if len(listed) < 2 or None in map(number, listed):
            raise InputError(
                f"Give “{title}” its scale, as numbers with | between them, or as in 0 to 100."
            )
        return {"answers": sorted(listed, key=lambda answer: number(answer) or 0)}

    def _counts(self, columns: Sequence[str], separator: str = "") -> dict[str, int]:
        answers = (answer_text(row.get(column, "")) for row in self.rows for column in columns)
        if not separator:
            return counted(answers)
        parts = (
            part.strip() for text in answers for part in text.replace(separator, "|").split("|")
        )
        return counted(part for part in parts if part != "[]")

    def _choice(self, column: str) -> Entry:
        return {"kind": "choice", "answers": list(self._counts([column]))}

    def _separator(self, column: str) -> str:
        answers = "".join(self._counts([column]))
        return next((mark for mark in SEPARATORS if mark in answers), "|")

    def _multiple(self, column: str) -> Entry:
        separator = self._separator(column)
        counts = self._counts([column], separator)
        offered = {"box": "A box that can be ticked", NO_ANSWER: "No answer"}
        kept = self.meanings.choices(column, counts, offered, lambda answer: "box")
        entry = {
            "kind": "multiple",
            "separator": separator,
            "answers": [a for a in kept if kept[a]],
        }
        skipped = [answer for answer in kept if not kept[answer]]
        return entry | {"missing": skipped} if skipped else entry

    def _preference(self, column: str) -> Entry:
        sides = [self.picks[side][0] for side in ("system_a", "system_b") if self.picks[side]]
        answers = [answer_text(row.get(column, "")) for row in self.rows]
        others = [
            answer
            for answer, row in zip(answers, self.rows, strict=True)
            if place_of_system(answer, row, sides) is None
        ]
        winner = "side"
        if named := len(answers) - len(others):
            offered = {"name": "That system wins", "side": "A side, whichever system stood there"}
            chosen = self.meanings.choices(
                f"{column}, by name", {BY_NAME: named}, offered, lambda _: "name", more=False
            )
            winner = chosen[BY_NAME]
        counts = counted(answers if winner == "side" else others)
        meant = self.meanings.choices(column, counts, SIDES, evident_side) if counts else {}
        entry: Entry = {"kind": "preference", **({"answers": meant} if meant else {})}
        mixed = winner == "name" and {"a", "b"} & {*meant.values()}
        return entry if mixed else entry | {"winner": winner}

    def _graded(self, column: str) -> Entry:
        ends = self.meanings.scores(column, {A_WINS: 0, B_WINS: 0}, "Number", more=False)
        return {"kind": "preference", "range": [ends[A_WINS], ends[B_WINS]]}

    def _spans(self, column: str) -> Entry:
        cells = (json_in(row.get(column, "")) for row in self.rows)
        spans = [s for cell in cells if isinstance(cell, list) for s in cell if isinstance(s, dict)]
        labels = (span.get("label", span.get("labels")) for span in spans)
        counts = counted(
            answer_text(json.dumps(x)) if isinstance(x, list) else str(x or "") for x in labels
        )
        penalties = self.meanings.scores(column, counts, "Penalty")
        return {"kind": "spans", "labels": {label: n or 0 for label, n in penalties.items()}}


def _own_value(question: Question, answer: str) -> str:
    try:
        return question.parse(answer)
    except InputError:
        return ""
