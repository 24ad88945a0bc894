"""What a judge answered, and the file that holds it. A judge is a model or a metric."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from evalsite.corpora.files import Settings
from evalsite.protocol.columns import LETTERS
from evalsite.protocol.question import Question
from evalsite.protocol.questionnaire import Questionnaire

from .ratings import COUNTS, item_columns
from .table import Row, Table

SETTINGS = "judge_settings"


def score_column(question: Question) -> str:
    return f"{question.name}_score"


def is_scored(question: Question) -> bool:
    return bool(question.statistics) and not question.several


def score_bounds(question: Question) -> tuple[float, float]:
    return (0, 1) if question.outputs > 1 else question.bounds


@dataclass(frozen=True)
class Judge:
    """Each row has the `item_columns`, and for a question its answer, or a finer number in its
    `score_column`, or both. Of the `settings`, "metric" says that the numbers have a scale of their
    own, and "partial_to" names a system that runs on the same model."""

    name: str
    rows: Sequence[Row]
    settings: Settings = field(default_factory=dict)

    def score(self, row: Row, question: Question) -> float | None:
        if (finer := row.get(score_column(question))) is not None:
            return finer
        answer = row.get(question.name)
        return question.score(answer, row.get("output") or "") if answer else None

    @property
    def is_metric(self) -> bool:
        return "metric" in self.settings

    @property
    def per_output(self) -> bool:
        """Whether its rows are about one output each, as a metric's are even in a preference."""
        return bool(self.rows) and bool(self.rows[0].get("system"))

    def finer(self, question: Question) -> list[float]:
        return [n for row in self.rows if (n := row.get(score_column(question))) is not None]

    def answers(self, question: Question) -> bool:
        return any(row.get(question.name) for row in self.rows) or bool(self.finer(question))

    def on_scale(self, question: Question) -> bool:
        if not (numbers := self.finer(question)):
            return True
        low, high = score_bounds(question)
        return not self.is_metric and low <= min(numbers) and max(numbers) <= high

    def partial_to(self, system_settings: Mapping[str, Settings]) -> tuple[str, ...]:
        """Those of its systems that its own model wrote."""

        def shares_model(name: str, made_by: Settings) -> bool:
            same = "model" in self.settings and made_by.get("model") == self.settings["model"]
            return same or made_by.get("system", name) == self.settings.get("partial_to")

        sides = ("system", *(f"system_{letter}" for letter in LETTERS))
        systems = {row[side] for row in self.rows for side in sides if row.get(side)}
        return tuple(s for s in sorted(systems) if shares_model(s, system_settings.get(s, {})))


def judges_file(
    judges: Sequence[Judge], questionnaire: Questionnaire, more: Iterable[str] = ()
) -> Table:
    """A judgments file with `judge` in place of `annotator`."""
    given = {column for judge in judges for row in judge.rows for column in row}
    *keys, item = item_columns(questionnaire)
    names = [question.name for question in questionnaire.questions]
    optional = ["system", *map(score_column, questionnaire.questions), *COUNTS]
    if any(question.needs_output for question in questionnaire.questions):
        optional.append("output")
    extra = [column for column in optional if column in given]

    def rows() -> Iterator[Row]:
        for judge in judges:
            settings = json.dumps(judge.settings, ensure_ascii=False, sort_keys=True)
            for place, row in enumerate(judge.rows):
                yield row | {"judge": judge.name, SETTINGS: None if place else settings}

    return Table(
        list(dict.fromkeys([*keys, "judge", *names, *extra, item, *more, SETTINGS])), rows()
    )
