"""A questionnaire: what a screen shows, the questions, their measures and the automatic checks."""

import math
import re
from collections.abc import Mapping
from functools import cache
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, StrictBool, model_validator

from evalsite.core.errors import InputError
from evalsite.core.tables import column_key
from evalsite.core.validation import Fault, Model, Text, at
from evalsite.protocol.columns import (
    CHECK_COLUMNS,
    ENDINGS,
    FORM_FIELDS,
    LETTERS,
    MAX_VIEWS,
    OUTPUT_COLUMNS,
    PAIR_COLUMNS,
    RESERVED,
    VIEW,
)
from evalsite.protocol.gold_makers import MAKERS
from evalsite.protocol.kinds import question_from
from evalsite.protocol.markup import check_markdown
from evalsite.protocol.measures import DERIVED, Measure, is_empty
from evalsite.protocol.question import Question, Several, listed

MAX_RATERS = 50
# A form can have 1,000 fields, and each ticked box of a question is one.
MAX_QUESTIONS = 100
MAX_BOXES = 300
MAX_PAIRED_SYSTEMS = 100
# The keys that hold items with known answers.
KNOWN = ("examples", "practice", "checks")
SENTENCES = tuple(f"sentence{number}" for number in range(1, MAX_VIEWS + 1))
HEADINGS = {f"output_{letter}": letter.upper() for letter in LETTERS} | {
    column: f"Sentence {number}" for number, column in enumerate(SENTENCES, 1)
}
Format = Literal["text", "markdown", "code", "chat"]


def _named(given: Any) -> Any:
    """TOML has a table of names. JSON has a list, because a database may reorder its keys."""
    if not isinstance(given, dict):
        return given
    return [{**e, "name": name} if isinstance(e, dict) else e for name, e in given.items()]


@cache
def _lettered(column: str, count: int) -> tuple[str, ...]:
    return (column,) if count == 1 else tuple(f"{column}_{letter}" for letter in LETTERS[:count])


Named = BeforeValidator(_named)
Raters = Annotated[int, Field(strict=True, ge=1, le=MAX_RATERS)]


class Example(Model):
    """An item with known answers: its `texts` by column, and for each question that it tests, the
    answers that are right."""

    texts: dict[Text, Text]
    expected: dict[Text, Several]
    explanation: Text = ""


class Check(Model):
    """How gold items are made. "{marked}" in an answer is the passage that the maker spoiled."""

    make: Literal[tuple(MAKERS)]  # type: ignore[valid-type]
    expected: dict[Text, Several]


class Questionnaire(Model):
    """`show` names the columns above the output; None leaves that to the file of outputs.

    A source is rated once for each of its `views`, which are columns that nobody may see together.
    A screen has one of them, as the column `sentence`. With `marks_deletions`, the words of that
    sentence that the output lacks are struck out. With `skips_empty`, an empty output is not rated.
    """

    name: Text = "own"
    based_on: Text = ""
    title: Text = ""
    description: Text = Field("", exclude_if=is_empty)
    instructions: Text = ""
    show: Annotated[tuple[Text, ...], BeforeValidator(listed)] | None = None
    views: tuple[Text, ...] = ()
    headings: dict[Text, Text] = {}
    formats: dict[Text, Format] = Field({}, exclude_if=is_empty)
    marks_deletions: StrictBool = False
    skips_empty: StrictBool = Field(False, exclude_if=is_empty)
    raters: Raters = 3
    questions: Annotated[
        tuple[Annotated[SerializeAsAny[Question], BeforeValidator(question_from)], ...], Named
    ]
    measures: Annotated[tuple[Measure, ...], Named] = ()
    oracle_by: Text = ""
    checks: tuple[Check, ...] = ()
    examples: tuple[Example, ...] = ()
    practice: tuple[Example, ...] = ()

    @property
    def outputs(self) -> int:
        """The most outputs that an item has."""
        return max((question.outputs for question in self.questions), default=1)

    @property
    def pairwise(self) -> bool:
        """Whether it asks for a preference between two outputs."""
        return self.outputs == 2

    @property
    def ranked(self) -> bool:
        """Whether it asks for a ranking of three or more outputs."""
        return self.outputs > 2

    @property
    def comparative(self) -> bool:
        return self.outputs > 1

    @property
    def output_columns(self) -> tuple[str, ...]:
        return _lettered("output", self.outputs)

    @property
    def system_columns(self) -> tuple[str, ...]:
        return _lettered("system", self.outputs)

    @property
    def _comparison_columns(self) -> tuple[str, ...]:
        if not self.comparative:
            return ()
        return (*PAIR_COLUMNS, *self.system_columns, *self.output_columns)

    @property
    def shown(self) -> tuple[str, ...]:
        needs_view = (self.views or self.marks_deletions) and VIEW not in (self.show or ())
        return (*([VIEW] if needs_view else []), *dict.fromkeys(self.show or ()))

    @property
    def taken_keys(self) -> set[str]:
        """The `column_key` of each column that a file of its judgments keeps for itself."""
        names = (question.name for question in self.questions)
        return set(map(column_key, (*RESERVED, *self._comparison_columns, *names)))

    @property
    def all_measures(self) -> list[Measure]:
        """Its own, and then the usual ones of each question that they leave out."""
        measured = {measure.question for measure in self.measures}
        # Boxes that are ticked about several outputs at once belong to no one system.
        outputs = self.outputs
        scored = (q for q in self.questions if q.name not in measured and q.outputs == outputs)
        usual = (measure for question in scored for measure in question.measures())
        return [*self.measures, *usual]

    @property
    def compares_views(self) -> bool:
        return any(measure.compares_views for measure in self.measures)

    def question(self, name: str) -> Question:
        return next(question for question in self.questions if question.name == name)

    def asks(self, question: Question, answers: Mapping[str, str]) -> bool:
        """Whether the question is shown after these answers to the earlier ones."""
        return all(
            self.question(name).triggers(answers.get(name) or "", listed)
            for name, listed in question.when.items()
        )

    def condition(self, question: Question) -> str:
        """Its `when` in words, as in "quality is 1 or 2"."""
        return " and ".join(
            f"{name} {'includes' if self.question(name).several else 'is'} {' or '.join(listed)}"
            for name, listed in question.when.items()
        )

    def for_sentences(self, count: int) -> Self:
        """For sources of up to `count` sentences: what has the first two gets all of them."""
        pair, every = SENTENCES[:2], SENTENCES[: max(count, 2)]
        if self.views == pair:
            return self.changed(views=every)
        return self.changed(show=every) if self.show == pair else self

    def for_systems(self, count: int) -> Self:
        """For a batch of `count` systems: a ranking has no more places than that."""
        if not self.ranked or count >= self.outputs:
            return self
        if count < 3:
            cause = f"A ranking needs at least 3 systems, not {count}. For two, use preference."
            raise InputError(cause)
        fewer = [q.changed(outputs=count) if q.outputs > 1 else q for q in self.questions]
        beyond = f"output_{LETTERS[count]}"
        fitting = {
            key: [each for each in getattr(self, key) if beyond not in each.texts]
            for key in ("examples", "practice")
        }
        return self.changed(questions=fewer, **fitting)

    def format_of(self, column: str) -> Format:
        """The format of `output` holds for outputs side by side too."""
        usual = self.formats.get("output", "text") if column in OUTPUT_COLUMNS else "text"
        return self.formats.get(column, usual)

    def heading(self, column: str) -> str:
        words = column.replace("_", " ")
        return self.headings.get(column, HEADINGS.get(column, words[:1].upper() + words[1:]))

    @property
    def scripts(self) -> list[str]:
        own = sorted({question.script for question in self.questions} - {""})
        return [*own, "when.js"] if self.has_conditions else own

    @property
    def has_conditions(self) -> bool:
        return any(question.when for question in self.questions)

    def ready(self) -> Self:
        """To be put before people, which asks for more than scoring does."""
        if not self.questions:
            raise Fault(["questions"], "there must be at least one")
        if len(self.questions) > MAX_QUESTIONS:
            raise Fault(["questions"], f"there can be at most {MAX_QUESTIONS}")
        if sum(len(q.options) for q in self.questions if q.several) > MAX_BOXES:
            raise Fault(["questions"], f"they can have at most {MAX_BOXES} boxes to tick in all")
        with at("instructions"):
            check_markdown(self.instructions)
        taken = set(map(column_key, (*FORM_FIELDS, *CHECK_COLUMNS, VIEW, *self.shown)))
        for question in self.questions:
            where = ["questions", question.name]
            if column_key(question.name) in taken:
                raise Fault(where, "a form or a file needs this name for something else")
            if not re.fullmatch(r"[\w-]{1,50}", question.name):
                raise Fault(where, "a name takes up to 50 letters, digits, dashes and underscores")
            if not question.text.strip():
                raise Fault([*where, "text"], "it is missing")
            with at(*where):
                question.check_askable()
        self._check_columns()
        return self if self.title.strip() else self.changed(title="Rate some texts")

    def wording(self) -> dict[str, Any]:
        """All the words that annotators read, except the examples, as `based_on` takes them."""
        questions = {question.name: question.wording() for question in self.questions}
        words = {"title": self.title, "instructions": self.instructions, "headings": self.headings}
        return words | {"questions": questions}

    def to_data(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def expectations(self, cells: Mapping[str, str], output: str | None) -> dict[str, list[str]]:
        """The right answers in the form that `is_right` takes, from what people write."""
        found = {q.name: q.expectations(cells.get(q.name, ""), output) for q in self.questions}
        return {name: right for name, right in found.items() if right}

    def expected_of(self, example: Example) -> dict[str, list[str]]:
        cells = {name: "|".join(right) for name, right in example.expected.items()}
        return self.expectations(cells, example.texts.get("output"))

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if len(set(self.views)) != len(self.views) or len(self.views) not in (
            0,
            *range(2, MAX_VIEWS + 1),
        ):
            raise Fault(["views"], "name two to six different columns, or leave it out")
        if both := set(self.views) & set(self.shown):
            raise Fault(["show"], f"{min(both)} is a view, so not every screen may show it")
        if own := set(self.shown) & set(OUTPUT_COLUMNS):
            raise Fault(["show"], f"leave out {min(own)}: this names the columns above the output")
        if self.marks_deletions and self.comparative:
            raise Fault(
                ["marks_deletions"], "it needs one output, but this screen compares several"
            )
        if self.marks_deletions and {self.format_of(VIEW), self.format_of("output")} != {"text"}:
            raise Fault(["formats"], "deleted words can only be struck out in plain text")
        self._check_questions()
        self._check_conditions()
        self._check_measures()
        for key in KNOWN:
            for place, each in enumerate(getattr(self, key), 1):
                self._check_known_answers(each, [key, str(place)])
        return self

    def _check_questions(self) -> None:
        taken = set(map(column_key, ("", *RESERVED, *self._comparison_columns)))
        names: set[str] = set()
        outputs = self.outputs
        for question in self.questions:
            where, key = ["questions", question.name], column_key(question.name)
            if key in taken:
                cause = f"a question cannot be called “{question.name}”, as an export's column is"
                raise Fault(where, cause)
            if key in names:
                raise Fault(where, "questions' names must differ by more than case or dashes")
            names.add(key)
            if question.outputs != outputs and question.statistics and not question.several:
                other = next(q for q in self.questions if q.outputs == outputs)
                scored = "one output" if question.outputs == 1 else f"{question.outputs} outputs"
                cause = (
                    f"a {question.kind} scores {scored}, but the {other.kind} {other.name} shows "
                    f"{outputs}. Remove one of them, or ask them in two studies"
                )
                raise Fault([*where, "kind"], cause)

    def _check_conditions(self) -> None:
        earlier: dict[str, Question] = {}
        for question in self.questions:
            for name, answers in question.when.items():
                with at("questions", question.name, "when", name):
                    if name not in earlier:
                        raise InputError("it must name a question that stands before this one")
                    if not earlier[name].buttons and earlier[name].kind != "slider":
                        raise InputError("it must name a slider, or a question with answers")
                    if not earlier[name].trigger_rules(answers):
                        raise InputError("list the answers after which this question is shown")
            earlier[question.name] = question

    def _check_measures(self) -> None:
        questions = {question.name: question for question in self.questions}
        earlier: dict[str, Measure] = {}
        for measure in self.all_measures:
            where = ["measures", measure.name]
            if measure.name in earlier or measure.name in RESERVED:
                raise Fault(where, "another column of the results has this name")
            asked = questions.get(measure.question)
            ticks = [option.value for option in asked.options] if asked and asked.several else [""]
            if measure.answer not in ticks:
                cause = f"choose from {', '.join(ticks)}" if any(ticks) else "leave it out"
                raise Fault([*where, "answer"], cause)
            if measure.weight and not self.marks_deletions:
                raise Fault([*where, "weight"], "it needs marks_deletions = true")
            if measure.statistic in DERIVED:
                if any(n not in earlier or earlier[n].statistic != "mean" for n in measure.of):
                    raise Fault([*where, "of"], "it must name means that stand before it")
                ranges = [questions[earlier[name].question].bounds for name in measure.of]
                if not all(0 <= low < high < math.inf for low, high in ranges):
                    raise Fault([*where, "of"], "their scores must lie between 0 and some highest")
            elif (question := questions.get(measure.question)) is None:
                raise Fault([*where, "question"], f"choose from {', '.join(questions)}")
            elif measure.statistic not in question.statistics:
                offered = " or ".join(question.statistics) or "none"
                raise Fault([*where, "statistic"], f"a {question.kind} has {offered}")
            elif measure.compares_views and (measure.statistic != "mean" or question.bounds[0] < 0):
                raise Fault([*where, "views"], "a harmonic mean needs scores of 0 or more")
            earlier[measure.name] = measure
        means = [name for name, measure in earlier.items() if measure.statistic == "mean"]
        if self.oracle_by and self.oracle_by not in means:
            raise Fault(["oracle_by"], f"choose from {', '.join(means)}")

    def _check_columns(self) -> None:
        measures = [measure.name for measure in self.all_measures]
        asked = [question.name for question in self.questions]
        for name, ending in product([*asked, *measures], ENDINGS):
            if (column := f"{name}_{ending}") in measures:
                where = ["questions" if column in asked else "measures", column]
                raise Fault(where, f"the results need this name for a column about “{name}”")

    def _check_known_answers(self, each: Example | Check, where: list[str]) -> None:
        names = [question.name for question in self.questions]
        if not each.expected or set(each.expected) - set(names):
            raise Fault([*where, "expected"], f"give right answers to some of {', '.join(names)}")
        if isinstance(each, Check):
            if MAKERS[each.make].outputs != min(self.outputs, 3):
                raise Fault([*where, "make"], "its items have another number of outputs")
            expected = {
                n: [r for r in right if "{marked}" not in r] for n, right in each.expected.items()
            }
            each = Example.model_construct(texts={}, expected=expected)
        elif lacking := [column for column in self.output_columns[:2] if column not in each.texts]:
            raise Fault([*where, "texts", lacking[0]], "it is missing")
        with at(*where, "expected"):
            self.expected_of(each)
