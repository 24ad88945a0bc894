"""A mapping: a TOML file that says which of a file's columns and answers are which."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from operator import attrgetter
from typing import Annotated, Any

from pydantic import Field, StrictBool

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.core.tables import given
from evalsite.core.validation import Fault, Model, Text, at, up_to, whole, within
from evalsite.protocol.kinds import question_from
from evalsite.protocol.kinds.choice import Choice
from evalsite.protocol.library import builtin
from evalsite.protocol.question import Answer, Question, number, spelled
from evalsite.protocol.questionnaire import Questionnaire, Several
from evalsite.results.imports.repeats import Keep, Repeats
from evalsite.results.imports.validation import answer_in, is_true

VERSION = 1
_score = attrgetter("score")
Required = Annotated[Several, Field(min_length=1)]


def comparable(cell: str) -> str | float:
    """The same for "Yes" and "yes", and for "2" and "2.0"."""
    return cell.casefold() if (found := number(cell)) is None else found


@dataclass(frozen=True)
class Values:
    """What a mapping lists for a column."""

    listed: Sequence[str]

    @cached_property
    def holds(self) -> Callable[[str], bool]:
        wanted = set(map(comparable, self.listed))
        return cache(lambda cell: comparable(cell) in wanted)


class Columns(Model):
    """For each of our columns, the file's columns that make it up."""

    id: Required
    annotator: Required
    system: Several = ()
    system_a: Several = ()
    system_b: Several = ()
    premise: Several = ()
    item: Several = ()
    premise_text: Several = ()
    output: Several = ()
    output_a: Several = ()
    output_b: Several = ()
    words_removed: Several = ()
    rules_matched: Several = ()


class SpanRows(Model):
    """The columns of a table that has a row a span."""

    start: Answer = "start"
    end: Answer = "end"
    label: Answer = "label"


class Place(Model):
    """Where a question's answers are. Its other keys are those of a study file's questions."""

    column: Answer | None = None
    ordered: StrictBool = True
    rows: SpanRows | None = None
    where: dict[Text, Several] = {}
    missing: Several | None = None


class Written(Model):
    version: up_to(VERSION) = VERSION  # type: ignore[valid-type]
    questionnaire: Text = ""
    header_rows: Annotated[int, whole(0, 10)] = 1
    missing: Several | None = None
    repeats: Keep | None = None
    systems_separator: Text = ""
    each: dict[Text, Several] = {}
    columns: Columns
    questions: Annotated[dict[Text, dict[Text, Any]], Field(min_length=1)]
    exclude: dict[Text, Several] = {}


@dataclass(frozen=True)
class MappedQuestion:
    """`theirs` has the answers as the file spells them, and `ours` the value that each becomes.
    A `column` with {} in it stands for one true-or-false column an answer. Only the rows that
    meet `where` answer it. Without `missing`, the usual words for no value are."""

    question: Question
    column: str
    theirs: Question
    ours: Mapping[str, str]
    rows: SpanRows | None
    where: Mapping[str, Values]
    missing: Values | None

    @cached_property
    def radios(self) -> dict[str, str]:
        spread = self.ours if "{}" in self.column else {}
        return {self.column.replace("{}", theirs): ours for theirs, ours in spread.items()}

    def answer(self, cells: Mapping[str, str]) -> str:
        if radios := self.radios:
            ticked = [column for column in radios if is_true(column, cells[column])]
            if len(ticked) > 1:
                raise InputError(f"{' and '.join(ticked)} are both true.")
            return radios[ticked[0]] if ticked else ""
        return self._translate(cells[self.column])

    @cached_property
    def _translate(self) -> Callable[[str], str]:
        @cache
        def translate(cell: str) -> str:
            if self.missing is None:
                found = answer_in(cell, self.theirs)
            else:
                found = "" if not cell or self.missing.holds(cell) else self.theirs.parse(cell)
            return self.ours.get(found, found)

        return translate


@dataclass(frozen=True)
class FileMapping:
    """A row is excluded if a column named in `exclude` holds one of the values listed for it."""

    questionnaire: Questionnaire
    columns: Mapping[str, Sequence[str]]
    questions: Sequence[MappedQuestion]
    exclude: Mapping[str, Values]
    header_rows: int
    repeats: Repeats
    systems_separator: str
    each: Mapping[str, Sequence[str]]


def read_mapping(source: Any, questionnaire: Questionnaire | None = None) -> FileMapping:
    name, text = tables.read_text(source)
    with within(name):
        return mapping_of(tomllib.loads(text), questionnaire)


def mapping_of(data: Any, questionnaire: Questionnaire | None) -> FileMapping:
    written = Written.read(data)
    if not questionnaire and written.questionnaire:
        with at("questionnaire"):
            questionnaire = builtin(written.questionnaire)
    known = {q.name: q for q in questionnaire.questions} if questionnaire else {}
    if known and set(written.questions) != set(known):
        sections = " and ".join(f"[questions.{name}]" for name in known)
        raise Fault(["questions"], f"they must be given as {sections}")
    questions = []
    for name, entry in written.questions.items():
        with at("questions", name):
            questions.append(_question(name, {"missing": written.missing} | entry, known.get(name)))
    questionnaire = questionnaire or Questionnaire.read(
        {"name": "mapped", "questions": [mapped.question for mapped in questions]}
    )
    columns = {name: parts for name, parts in written.columns if parts}
    for side in ("system_a", "system_b"):
        if (side in columns) != questionnaire.pairwise:
            cause = "a preference needs it" if questionnaire.pairwise else "it is for a preference"
            raise Fault(["columns", side], cause)
    if written.systems_separator and "system" not in columns:
        raise Fault(["systems_separator"], "it needs system under [columns]")
    repeats = Repeats(written.repeats, partial=any(mapped.where for mapped in questions))
    exclude = {column: Values(listed) for column, listed in written.exclude.items()}
    return FileMapping(
        questionnaire,
        columns,
        questions,
        exclude,
        written.header_rows,
        repeats,
        written.systems_separator,
        written.each,
    )


def _question(name: str, entry: dict[str, Any], known: Question | None) -> MappedQuestion:
    place = Place.read({key: entry[key] for key in entry if key in Place.model_fields})
    own = {key: entry[key] for key in entry if key not in Place.model_fields} | {"name": name}
    own.setdefault("kind", "scale" if place.ordered else "choice")
    # Where the values are settled already, `answers` says what the file calls them.
    settled = known or own["kind"] == "preference"
    translation: Any = own.pop("answers", None) if settled else None
    question = question_from({**dict(known), **own, "kind": known.kind} if known else own)
    question, column = known or question, place.column or name
    if place.rows and not question.marks:
        raise Fault(["rows"], "it is only for spans")
    theirs = question.changed(name=column)
    ours: dict[str, str] = {}
    if translation is not None:
        theirs, ours = _translated(column, translation, question)
    elif not settled and isinstance(question, Choice):
        if question.kind == "scale":
            _check_unmixed(own["answers"])
        by_score = {option.score: option for option in reversed(question.answers)}
        ours = {o.value: by_score[o.score].value for o in sorted(question.answers, key=_score)}
        question = question.changed(answers=sorted(by_score.values(), key=_score))
    elif isinstance(question, Choice):
        ours = {option.value: option.value for option in question.answers}
    where = {column: Values(listed) for column, listed in place.where.items()}
    missing = None if place.missing is None else Values(place.missing)
    return MappedQuestion(question, column, theirs, ours, place.rows, where, missing)


def _translated(column: str, names: Any, question: Question) -> tuple[Question, dict[str, str]]:
    renames = isinstance(names, dict)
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
