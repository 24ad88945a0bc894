"""From judgments to every table. The page, `export` and `score` all start here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from evalsite.core.errors import InputError

from .answer_tables import AnswerTables
from .estimates import Scores
from .figure import Figure
from .judge_tables import JudgeTables
from .judges import Judge
from .preference_tables import PreferenceTables
from .preferences import Preferences
from .ratings import MISSING, Ratings, collect, item_columns, item_key
from .scoring import Scoring
from .system_tables import SystemTables
from .table import Row, Table
from .written_tables import WrittenTables

TABLES = ("systems", "items", "comparisons", "agreement", "annotators", "pairs", "distributions")
# These are only for questionnaires with some kind of question, or for studies with a judge.
SPECIAL_TABLES = ("wins", "sides", "spans", "comments", "judges")
OWNERS = {
    "judges": "by_judge",
    **dict.fromkeys(("systems", "comparisons"), "by_system"),
    **dict.fromkeys(("wins", "sides"), "by_pair"),
    **dict.fromkeys(("spans", "comments"), "written"),
}
NO_JUDGE = "No model has judged these outputs."
WITH_EXCLUDED = "includes excluded judgments"
OWN_IDS = (
    "No id has outputs of two systems. If they did rewrite the same sources, take the id from the "
    "column that names the source: in a mapping, that is id under [columns]."
)

Texts = Mapping[tuple[str, ...], Row]


def scores_of(ratings: Ratings, scoring: Scoring) -> Scores | Preferences:
    return (Preferences if scoring.questionnaire.pairwise else Scores)(ratings, scoring)


class Report:
    """`texts` gives, by `item_key`, the `text_columns` that the table `items` carries along."""

    def __init__(
        self,
        everything: Ratings,
        scoring: Scoring,
        texts: Texts,
        text_columns: Sequence[str],
        *,
        include_excluded: bool = False,
        judges: Sequence[Judge] = (),
    ) -> None:
        self.judges = judges
        self.everything, self.texts, self.text_columns = everything, texts, text_columns
        self.excluded = int(everything.once().excluded.sum())
        self.include_excluded = include_excluded and self.excluded > 0
        self.ratings = everything if include_excluded else everything.take(~everything.excluded)
        seen = np.zeros((len(everything.systems), len(everything.sources)), bool)
        for rated in (everything, everything.ties):
            for side in (rated.system, rated.rival):
                seen[side[side != MISSING], rated.source[side != MISSING]] = True
        counts = seen.sum(axis=1)
        planned = dict(zip(everything.systems, counts.tolist(), strict=True)) | {**scoring.planned}
        self.scoring = replace(scoring, planned=planned)
        self.scores = scores_of(self.ratings, self.scoring)

    @classmethod
    def of(
        cls,
        judgments: Iterable[Row],
        scoring: Scoring,
        text_columns: Sequence[str] = (),
        *,
        include_excluded: bool = False,
        judges: Sequence[Judge] = (),
    ) -> "Report":
        texts: dict[tuple[str, ...], Row] = {}
        columns = item_columns(scoring.questionnaire)

        def noting_texts() -> Iterator[Row]:
            for row in judgments:
                if (key := item_key(row, columns)) not in texts:
                    texts[key] = {column: row.get(column) for column in text_columns}
                yield row

        ratings = collect(noting_texts(), scoring)
        return cls(
            ratings, scoring, texts, text_columns, include_excluded=include_excluded, judges=judges
        )

    def with_excluded(self) -> "Report":
        arguments = self.everything, self.scoring, self.texts, self.text_columns
        return Report(*arguments, include_excluded=True, judges=self.judges)

    def variants(self) -> list["Report"]:
        """This one and, if any judgments are excluded, the one that counts them too."""
        return [self, self.with_excluded()] if self.excluded else [self]

    def sentence(self, key: tuple[str, ...]) -> str:
        """The first text that stood above the outputs of this `item_key`."""
        columns = ("premise_text", *self.scoring.questionnaire.shown)
        return next(filter(None, map(self.texts.get(key, {}).get, columns)), "")

    @cached_property
    def by_system(self) -> SystemTables:
        return SystemTables(self.scores, self.scoring)

    @cached_property
    def by_answer(self) -> AnswerTables:
        return AnswerTables(self.ratings, self.everything, self.scoring)

    @cached_property
    def by_pair(self) -> PreferenceTables:
        assert isinstance(self.scores, Preferences)
        return PreferenceTables(self.scores, self.scoring)

    @cached_property
    def by_judge(self) -> JudgeTables:
        return JudgeTables(self.ratings, self.judges, self.scoring)

    @cached_property
    def written(self) -> WrittenTables:
        return WrittenTables(self.ratings, self.scoring.questionnaire, self.texts)

    @property
    def tables(self) -> list[str]:
        """The names of those that this questionnaire has."""
        questionnaire = self.scoring.questionnaire
        has = {
            **dict.fromkeys(("wins", "sides"), questionnaire.pairwise),
            "judges": bool(self.judges),
            "spans": any(question.marks for question in questionnaire.questions),
            "comments": any(not question.level for question in questionnaire.questions),
        }
        return [*TABLES, *(name for name in SPECIAL_TABLES if has[name])]

    @cached_property
    def items(self) -> Table:
        table = self.by_answer.items(self.scores.by_source)
        names = {c: f"source_{c}" if c in table.columns else c for c in self.text_columns}
        columns = item_columns(self.scoring.questionnaire)
        for row in table.rows if names else ():
            texts = self.texts.get(item_key(row, columns), {})
            row.update((names[column], text) for column, text in texts.items())
        return Table([*table.columns, *names.values()], table.rows)

    @property
    def caveats(self) -> list[str]:
        return self.scoring.caveats + ([WITH_EXCLUDED] if self.include_excluded else [])

    def table(self, name: str) -> Table:
        """With a last column of caveats, if there are any."""
        if name == "judges" and not self.judges:
            raise InputError(NO_JUDGE)
        if name not in self.tables:
            raise InputError(f"There is no table “{name}”. Choose from: {', '.join(self.tables)}.")
        owner = self if name == "items" else getattr(self, OWNERS.get(name, "by_answer"))
        table: Table = getattr(owner, name)
        if not self.caveats:
            return table
        caveats = {"caveats": "; ".join(self.caveats)}
        return Table([*table.columns, *caveats], [row | caveats for row in table.rows])

    @cached_property
    def basis(self) -> Figure:
        """What all the figures together rest on."""
        once = self.ratings.once()
        codes = {"annotators": once.annotator, "items": once.item, "sources": once.source}
        counts = {noun: len(np.unique(column)) for noun, column in codes.items()}
        return Figure(counts={"judgments": len(once), **counts}, caveats=tuple(self.caveats))

    def score_notes(self) -> list[str]:
        """Why cells of the main table are empty, and what limits the others."""
        if not len(self.ratings):
            return ["There are no judgments to count."]
        left_out = self.by_system.left_out
        lacking = "a premise's judgments" if self.ratings.has_views else "judgments"
        rival = ", or none to set against it" if self.scoring.questionnaire.pairwise else ""
        notes = {
            "incomplete": f"Sources that lack {lacking} are counted as incomplete and left out.",
            "empty": f"{left_out.get('empty')} outputs are not rated, and count in no score.",
            "unchanged_outputs": "Unchanged sentences are not rated, and count in no score.",
            "missing_outputs": f"A source is missing where a system has no output for it{rival}. "
            "It counts in no score, so the rows rest on different sources.",
        }
        return [*(notes[name] for name in left_out), *self.by_system.score_notes()]

    def advice(self) -> list[str]:
        """For the researcher, and not for the readers of their paper."""
        tests, ratings = self.by_system.tests, self.ratings
        from_elsewhere = not (self.scoring.frozen_plan or self.scoring.questionnaire.pairwise)
        outputs = np.unique(ratings.source * len(ratings.systems) + ratings.system)
        apart = len(outputs) == len(np.unique(ratings.source))
        return [OWN_IDS] if from_elsewhere and tests and apart else []

    def notes(self) -> list[str]:
        if not len(self.ratings):
            return self.score_notes()
        return [*self.score_notes(), *self.by_system.test_notes(), *self.advice()]
