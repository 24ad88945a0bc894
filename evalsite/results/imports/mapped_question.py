"""One question of a mapping: where its answers are in a file, and what they mean."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from operator import attrgetter
from typing import Annotated, Any, Literal

from pydantic import Field, StrictBool

from evalsite.core.errors import InputError
from evalsite.core.tables import given
from evalsite.core.validation import Fault, Model, Text, at
from evalsite.protocol.columns import LETTERS
from evalsite.protocol.kinds import question_from
from evalsite.protocol.kinds.choice import Choice
from evalsite.protocol.kinds.ranking import Ranking
from evalsite.protocol.question import Answer, Question, Several, number, spelled
from evalsite.results.imports import rankings
from evalsite.results.imports.cells import (
    answer_in,
    answer_text,
    empty_answer,
    identifier,
    is_true,
    is_written,
    place_of_system,
)

_score = attrgetter("score")
_ONLY_LETTERS = re.compile(r"\s*[a-f](\s*[>=]\s*[a-f])*\s*", re.IGNORECASE)


def comparable(cell: str) -> str | float:
    """The same for "Yes" and "yes", and for "2" and "2.0"."""
    return identifier(cell).casefold() if (found := number(cell)) is None else found


@dataclass(frozen=True)
class Values:
    """The values that a mapping lists for a column."""

    listed: Sequence[str]

    @cached_property
    def holds(self) -> Callable[[str], bool]:
        wanted = set(map(comparable, self.listed))
        return cache(lambda cell: comparable(answer_text(cell)) in wanted)


class SpanRows(Model):
    """The columns of a table that has one row for each span."""

    start: Answer = "start"
    end: Answer = "end"
    label: Answer = "label"
    category: Answer = ""


class Layout(Model):
    """The keys of a mapping's question that describe the file. Its other keys are those of a
    questionnaire's question. See docs/reference/mappings.md."""

    column: Answer | None = None
    ordered: StrictBool = True
    where: dict[Text, Several] = {}
    missing: Several | None = None
    blank: Literal["nothing", "missing"] | None = None
    rows: SpanRows | None = None
    separator: Annotated[Text, Field(min_length=1)] = "|"
    winner: Literal["name", "side"] | None = None
    best: Answer = ""
    worst: Answer = ""
    ranks: Several = ()
    in_order: StrictBool = False


# The keys that only some kinds of question take.
KINDS_OF_KEY = {
    "rows": ("spans",),
    "blank": ("spans", "multiple"),
    "separator": ("multiple",),
    "winner": ("preference", "ranking"),
    **dict.fromkeys(("best", "worst", "ranks", "in_order"), ("ranking",)),
}


@dataclass(frozen=True)
class MappedQuestion:
    """`theirs` has the answers as the file spells them, and `ours` the value that each becomes.
    A `column` with {} in it stands for one true-or-false column for each answer."""

    question: Question
    layout: Layout
    column: str
    theirs: Question
    ours: Mapping[str, str]

    @property
    def rows(self) -> SpanRows | None:
        return self.layout.rows

    @cached_property
    def where(self) -> dict[str, Values]:
        """Only the rows that have these values answer the question."""
        return {column: Values(listed) for column, listed in self.layout.where.items()}

    @cached_property
    def missing(self) -> Values | None:
        """The file's own words for no answer, in place of the usual ones."""
        return None if self.layout.missing is None else Values(self.layout.missing)

    @cached_property
    def boxes(self) -> dict[str, str]:
        """For each true-or-false column, its answer."""
        spread = self.ours if "{}" in self.column else {}
        return {self.column.replace("{}", theirs): ours for theirs, ours in spread.items()}

    @cached_property
    def columns(self) -> list[str]:
        layout = self.layout
        if layout.in_order:
            return []
        named = [*self.boxes, *layout.ranks, *filter(None, (layout.best, layout.worst))]
        return named or [self.column]

    def is_missing(self, cell: str) -> bool:
        if self.missing is None:
            return not given(cell.strip())
        return not cell.strip() or self.missing.holds(cell)

    def is_blank(self, cells: Mapping[str, str]) -> bool:
        """Whether its cells are empty, as opposed to holding one of the `missing` words."""
        return not any(
            given(cells[column].strip()) or (self.missing and self.missing.holds(cells[column]))
            for column in self.columns
        )

    def answer(self, cells: Mapping[str, str], row: Mapping[str, str]) -> str:
        """`row` has our columns, and so the systems that an answer may name."""
        question = self.question
        if isinstance(question, Ranking):
            return self._ranking(question, cells, row)
        if self.boxes:
            return self._ticked(cells)
        cell = cells[self.column]
        if question.marks or question.needs_output:  # These are parsed later, with their output.
            return "" if self.is_missing(cell) else cell
        if question.several:
            return self._several(cell)
        if question.kind == "preference" and self.layout.winner != "side":
            return self._winner(cell, row)
        return self._translate(cell)

    def _ticked(self, cells: Mapping[str, str]) -> str:
        ticked = [column for column in self.boxes if is_true(column, cells[column])]
        if self.question.several:
            answer = "|".join(self.boxes[column] for column in ticked)
            return answer or ("" if self.is_blank(cells) else empty_answer(self.question))
        if len(ticked) > 1:
            raise InputError(f"{' and '.join(ticked)} are both true.")
        return self.boxes[ticked[0]] if ticked else ""

    def _several(self, cell: str) -> str:
        text = answer_text(cell)
        if text == "[]" or text.casefold() == empty_answer(self.question):
            return empty_answer(self.question)
        whole = self.theirs.place(text) is not None
        parts = [text] if whole else text.replace(self.layout.separator, "|").split("|")
        found = "|".join(filter(None, map(self._translate, parts)))
        return found and self.question.parse(found)

    def _winner(self, cell: str, row: Mapping[str, str]) -> str:
        name, winner = answer_text(cell), self.layout.winner
        if (place := place_of_system(name, row, ("system_a", "system_b"))) is None:
            found = self._translate(cell)
            if winner == "name" and found in ("a", "b"):
                raise InputError(f"{self.column} is “{name}”, which is neither of its two systems.")
            return found
        side = "ab"[place]
        also_an_answer = not winner and self.theirs.place(name) is not None
        if also_an_answer and self._translate(cell) != side:
            raise InputError(
                f"{self.column} is “{name}”. That names the system on side {side.upper()}, but as "
                "an answer it means something else. Say which under the question: "
                'winner = "name" or winner = "side".'
            )
        return side

    def _ranking(self, question: Ranking, cells: Mapping[str, str], row: Mapping[str, str]) -> str:
        layout, count = self.layout, rankings.systems_shown(row)
        if layout.in_order:
            return question.from_ranks(range(count)) if count else ""
        own = [(column, cells[column]) for column in self.columns]
        if all(self.is_missing(cell) for _, cell in own):
            return ""
        if layout.best:
            return rankings.from_best_and_worst(question, own, row, layout.winner)
        if layout.ranks:
            return rankings.from_ranks(question, own[:count])
        cell = cells[self.column]
        if "system" in row:  # One system's rank. The rows of a screen are joined later.
            return cell
        by_name = None if layout.winner == "side" else rankings.from_names(question, cell, row)
        if by_name is None or layout.winner == "name":
            return by_name or self.theirs.parse(cell)
        if _ONLY_LETTERS.fullmatch(cell) and by_name != question.parse(cell):
            raise InputError(
                f"{self.column} is “{cell}”, whose letters may be systems or places. Say which "
                'under the question: winner = "name" or winner = "side".'
            )
        return by_name

    @cached_property
    def _translate(self) -> Callable[[str], str]:
        @cache
        def translate(cell: str) -> str:
            if self.missing is None:
                found = answer_in(cell, self.theirs)
            elif self.is_missing(cell):
                return ""
            else:
                found = self.theirs.parse(cell if is_written(self.theirs) else answer_text(cell))
            return self.ours.get(found, found)

        return translate


def mapped_question(
    name: str, entry: dict[str, Any], known: Question | None, systems: int
) -> MappedQuestion:
    """`known` is the questionnaire's question of this name, if the mapping has a questionnaire.
    `systems` is the number of systems that a row names side by side."""
    layout = Layout.read({key: entry[key] for key in entry if key in Layout.model_fields})
    own = {key: entry[key] for key in entry if key not in Layout.model_fields} | {"name": name}
    own.setdefault("kind", known.kind if known else "scale" if layout.ordered else "choice")
    if own["kind"] == "ranking" and not known:
        outputs = max(systems, 3) if systems else len(LETTERS)
        own = {"outputs": outputs, "best_worst": bool(layout.best)} | own
    # Where the values are settled already, `answers` says what the file calls them.
    settled = known or own["kind"] == "preference"
    translation: Any = own.pop("answers", None) if settled else None
    question = question_from({**dict(known), **own, "kind": known.kind} if known else own)
    question, column = known or question, layout.column or name
    _check_layout(layout, question, systems)
    theirs = question.changed(name=column)
    ours: dict[str, str] = {}
    if translation is not None:
        theirs, ours = _translated(column, translation, question)
    elif not settled and isinstance(question, Choice) and not question.several:
        if question.kind == "scale":
            _check_unmixed(own["answers"])
        by_score = {option.score: option for option in reversed(question.answers)}
        ours = {o.value: by_score[o.score].value for o in sorted(question.answers, key=_score)}
        question = question.changed(answers=sorted(by_score.values(), key=_score))
    elif isinstance(question, Choice):
        ours = {option.value: option.value for option in question.answers}
    return MappedQuestion(question, layout, column, theirs, ours)


def _check_layout(layout: Layout, question: Question, systems: int) -> None:
    for key, kinds in KINDS_OF_KEY.items():
        if key in layout.model_fields_set and question.kind not in kinds:
            raise Fault([key], f"it is only for the kind {' or '.join(kinds)}")
    if layout.blank and layout.rows:
        raise Fault(["blank"], "it is for a column of spans, and not for rows")
    if bool(layout.best) != bool(layout.worst):
        raise Fault(["worst" if layout.best else "best"], "give both best and worst")
    ways = [key for key in ("column", "best", "ranks", "in_order") if getattr(layout, key)]
    if ways[1:]:
        raise Fault([ways[1]], f"give either this or {ways[0]}")
    if ways not in ([], ["column"]) and not systems:
        raise Fault([ways[0]], "it needs system_a, system_b and so on under [columns]")
    if layout.ranks and len(layout.ranks) != systems:
        raise Fault(["ranks"], f"give {systems} columns, one for each system under [columns]")


def _translated(column: str, names: Any, question: Question) -> tuple[Question, dict[str, str]]:
    renames = isinstance(names, dict)
    if renames and question.kind == "preference":
        named = {str(word).strip().casefold() for word in (*names, *names.values())}
        names = names | {side: side for side in "ab" if side not in named}
    theirs = Choice.read({"name": column, "answers": list(names) if renames else names})
    spellings = [option.value for option in theirs.answers]
    targets = map(str, map(spelled, names.values())) if renames else spellings
    with at("answers"):
        values = [target and question.parse(target) for target in targets]
    return theirs, dict(zip(spellings, values, strict=True))


def _check_unmixed(answers: Any) -> None:
    """In a list with one word, every answer scores as its place. That only suits named ends."""
    if not isinstance(answers, list) or any(isinstance(each, dict) for each in answers):
        return
    numbers = [number(str(each)) for each in answers]
    in_place = all(found in (None, place) for place, found in enumerate(numbers, 1))
    named_ends = in_place and numbers[0] is numbers[-1] is None
    mixed = 0 < numbers.count(None) < len(numbers) and not named_ends
    words = [str(each) for each, found in zip(answers, numbers, strict=True) if found is None]
    if odd := [word for word in words if mixed or not given(word)]:
        raise Fault(
            ["answers"],
            f"“{odd[0]}” would score as its place in the list. If it is no answer, move it to "
            f'missing = ["{odd[0]}"]. If it is one, give each answer its score, as in '
            "{ low = 1, 2 = 2 }",
        )
