"""Ratings and what is known about them, wherever they come from: a batch, a file or a bundle."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from evalsite.core.errors import InputError
from evalsite.protocol.question import Question
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.statistics.judges import Judge, judges_file
from evalsite.results.statistics.report import NO_JUDGE, Report
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.statistics.table import Row, Streamed, Table

Rows = Callable[[], Iterable[Row]]
RECORDS = ("judgments", "answers", "judge_answers")


def text_columns(questionnaire: Questionnaire) -> tuple[str, ...]:
    return ("premise_text", *questionnaire.output_columns)


@dataclass(frozen=True)
class Study:
    """Rows are read afresh at each call, so a large study need not fit in memory.

    Each of the `judgments` has its item's `text_columns`. `details` are further columns that belong
    to the judgments file. `items` may list some that nobody rated. `design` holds the facts of a
    launch, for the bundle. Read from one, a study can tell if a table `matches_stored` figures.
    Only a batch has `answers`: all that was stored, whether it counts or not. A pool has the
    studies that are its `parts`, and `notes` on how they were matched.
    """

    name: str
    scoring: Scoring
    judgments: Rows
    text_columns: Sequence[str] = ()
    details: Sequence[str] = ()
    items: Rows | None = None
    exclusions: Rows = tuple
    design: Mapping[str, Any] = field(default_factory=dict)
    study_file: str = ""
    matches_stored: Callable[[str, Report], bool] | None = None
    answers: Callable[[], Table] | None = None
    parts: Sequence["Study"] = ()
    notes: Sequence[str] = ()
    judges: Callable[[], Sequence[Judge]] = tuple

    def with_plan(self, **changes: Any) -> "Study":
        return replace(self, scoring=self.scoring.with_plan(**changes))

    def report(self, *, include_excluded: bool = False) -> Report:
        return Report.of(
            *(self.judgments(), self.scoring, self.text_columns),
            include_excluded=include_excluded,
            judges=self.judges(),
            records={name: partial(self.record, name) for name in RECORDS},
        )

    def table(self, name: str = "systems") -> Table:
        """Any table by its name. For several, ask one `report`, which scores only once."""
        return self.record(name) if name in RECORDS else self.report().table(name)

    def __repr__(self) -> str:
        return f"<Study {self.name!r}>"

    def _repr_html_(self) -> str:
        return self.report()._repr_html_()

    @property
    def judgment_columns(self) -> list[str]:
        questions = (question.name for question in self.scoring.questionnaire.questions)
        return [
            "id",
            *self.scoring.questionnaire.system_columns,
            "premise",
            "annotator",
            *questions,
            *self.details,
            "item",
            "excluded",
            *filter(None, [self.scoring.document]),
        ]

    def record(self, name: str) -> Table:
        """One of the `RECORDS`, which list what was stored and compute nothing."""
        make = {"judgments": self.judgments_table, "judge_answers": self._judge_answers}
        if (table := make.get(name, self.answers)) is None:
            raise InputError("Only a batch has the table answers. Use judgments.")
        questions = filter(_has_numbers, self.scoring.questionnaire.questions)
        return Table(table().columns, Streamed(lambda: table().rows), [q.name for q in questions])

    def _judge_answers(self) -> Table:
        if not (judges := self.judges()):
            raise InputError(NO_JUDGE)
        table = judges_file(judges, self.scoring.questionnaire, ["scoring"])
        first, *others = table.rows
        return Table(table.columns, [first | {"scoring": self.scoring.to_json()}, *others])

    def judgments_table(self) -> Table:
        caveats = ["caveats"] if self.scoring.simulated else []
        columns = [*self.judgment_columns, *self.text_columns, *caveats, "scoring"]
        return Table(list(dict.fromkeys(columns)), self._exported())

    def _exported(self) -> Iterator[Row]:
        # Once is enough for `score`, and on every row it would be most of the file.
        scoring: str | None = self.scoring.to_json()
        for row in self.judgments():
            yield row | {
                "excluded": int(row["excluded"]),
                "caveats": "simulated",
                "scoring": scoring,
            }
            scoring = None


def _has_numbers(question: Question) -> bool:
    """Whether every answer to it is a number."""
    if question.buttons:
        plain = (re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", b.value) for b in question.buttons)
        return not question.several and all(plain)
    return question.kind == "slider"
