"""From judgments to every table. The page, `export` and `score` all start here."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from evalsite.core.errors import InputError
from evalsite.core.namesakes import namesakes
from evalsite.protocol.kinds.edit import Edit

from .answer_tables import AnswerTables
from .categories import (
    WITHIN_CATEGORIES,
    Categories,
    category_columns,
    find_column,
    sources_by_value,
)
from .estimates import Scores
from .figure import Figure
from .judge_tables import JudgeTables
from .judges import Judge
from .judgments import Judgments, collect
from .leaderboard import Leaderboard
from .notebook import leaderboard_html
from .preference_tables import PreferenceTables
from .preferences import Preferences
from .ratings import Ratings, item_columns, item_key
from .scoring import Scoring
from .sources import standardized
from .system_tables import SystemTables
from .table import Row, Table
from .written_tables import WrittenTables, categorized

TABLES = ("systems", "items", "comparisons", "agreement", "annotators", "pairs", "distributions")
# These are only for questionnaires with some kind of question, or for studies with a judge.
SPECIAL_TABLES = ("wins", "sides", "spans", "penalties", "edits", "comments", "judges")
OWNERS = {
    "judges": "by_judge",
    **dict.fromkeys(("systems", "comparisons"), "by_system"),
    **dict.fromkeys(("wins", "sides"), "by_pair"),
    **dict.fromkeys(("spans", "penalties", "edits", "comments"), "written"),
}
NO_ITEMS = Judgments((), (), {})
NO_JUDGE = "No model has judged these outputs."
INTERIM = "These are interim results, which more judgments may change."
WITH_EXCLUDED = "includes excluded judgments"
OWN_IDS = (
    "No id has outputs of two systems. If they did rewrite the same sources, take the id from the "
    "column that names the source: in a mapping, that is id under [columns]."
)


def scores_of(ratings: Ratings, scoring: Scoring) -> Scores | Preferences:
    return (Preferences if scoring.questionnaire.comparative else Scores)(ratings, scoring)


class Report:
    """The items of `judgments` have the `text_columns`, which the table `items` carries along.
    `records` makes the tables that only list what was stored, by name."""

    def __init__(
        self,
        everything: Ratings,
        scoring: Scoring,
        judgments: Judgments = NO_ITEMS,
        text_columns: Sequence[str] = (),
        *,
        include_excluded: bool = False,
        judges: Sequence[Judge] = (),
        records: Mapping[str, Callable[[], Table]] | None = None,
    ) -> None:
        self.everything, self.judgments, self.text_columns = everything, judgments, text_columns
        self.judges, self._records, self._given_scoring = judges, records or {}, scoring
        self.excluded = len(everything.take(everything.excluded).first_rows())
        self.include_excluded = include_excluded and self.excluded > 0
        self.ratings, outputs = everything, everything.outputs()
        if self.excluded and not include_excluded:
            self.ratings, outputs = _counted(everything, scoring)
        planned = dict(zip(self.ratings.systems, outputs.sum(axis=0).tolist(), strict=True))
        self.scoring = replace(scoring, planned=planned | {**scoring.planned})
        self.scores = scores_of(self.ratings, self.scoring)
        self.by_system = SystemTables(self.scores, self.scoring)
        self._categories: dict[str, Categories] = {}
        self._whole: Report | None = None  # Of which this is a category.

    @classmethod
    def of(
        cls,
        judgments: Iterable[Row],
        scoring: Scoring,
        text_columns: Sequence[str] = (),
        *,
        include_excluded: bool = False,
        judges: Sequence[Judge] = (),
        records: Mapping[str, Callable[[], Table]] | None = None,
    ) -> "Report":
        read = Judgments.of(judgments, scoring.questionnaire, scoring.document)
        return cls(
            *(collect(read, scoring), scoring, read, text_columns),
            include_excluded=include_excluded,
            judges=judges,
            records=records,
        )

    def with_excluded(self) -> "Report":
        arguments = self.everything, self._given_scoring, self.judgments, self.text_columns
        return Report(*arguments, include_excluded=True, judges=self.judges, records=self._records)

    def variants(self) -> list["Report"]:
        """This one and, if any judgments are excluded, the one that counts them too."""
        return [self, self.with_excluded()] if self.excluded else [self]

    @property
    def leaderboard(self) -> Leaderboard:
        return self.by_system.leaderboard

    @property
    def summary(self) -> str:
        """Which system did best and how sure that is, in one or two sentences."""
        return self.leaderboard.summary if len(self.ratings) else self._why_empty

    @property
    def _why_empty(self) -> str:
        if not self.excluded:
            return "There are no judgments to count."
        which = "the only one is" if self.excluded == 1 else f"all {self.excluded:,} are"
        return f"There are no judgments to count, since {which} excluded."

    def __repr__(self) -> str:
        return " ".join([*self.caveat_sentences, self.summary])

    def _repr_html_(self) -> str:
        notes = [f"From {self.basis.basis}.", *self.leaderboard.notes, *self.notes()]
        return leaderboard_html(repr(self), self.leaderboard, notes)

    def by(self, column: str) -> Categories:
        """A report for each value of one of the sources' columns."""
        column = find_column(column, self.text_columns)
        if column not in self._categories:
            self._categories[column] = self._split(column)
        return self._categories[column]

    def _split(self, column: str) -> Categories:
        # What was planned and what was skipped is known only for the whole.
        scoring = replace(self.scoring, planned={}, empty={}, unchanged={}, rules={}, sources=0)
        ratings = self.ratings
        if any(measure.statistic == "z" for measure in self.by_system.measures):
            z_scores = [standardized(ratings, scores)[0] for scores in ratings.scores.T]
            ratings = replace(ratings, z_scores=np.column_stack(z_scores))
        reports = {
            value: Report(
                *(ratings.of_sources(sources), scoring, self.judgments, self.text_columns),
                include_excluded=True,
                judges=self.judges,
            )
            for value, sources in sources_by_value(self.item_rows, column, ratings).items()
        }
        for report in reports.values():
            report._whole = self
        return Categories(column, self, reports, [*self.caveat_sentences, WITHIN_CATEGORIES])

    @cached_property
    def category_columns(self) -> list[str]:
        """The columns by which the page offers to split the scores."""
        texts = ("premise_text", *self.scoring.questionnaire.output_columns)
        own = [column for column in self.text_columns if column not in texts]
        return category_columns(self.judgments.items, own) if own else []

    @property
    def item_rows(self) -> Iterable[Row]:
        """With their texts."""
        read = self.judgments.with_texts
        return read() if read else self.judgments.items

    @cached_property
    def texts(self) -> Mapping[tuple[str, ...], Row]:
        """The `item_rows`, by their `item_key`."""
        if self._whole:
            return self._whole.texts
        columns = item_columns(self.scoring.questionnaire)
        texts: dict[tuple[str, ...], Row] = {}
        for row in self.item_rows:
            texts.setdefault(item_key(row, columns), row)
        return texts

    def sentence(self, key: tuple[str, ...]) -> str:
        """The first text that stood above the outputs of this `item_key`."""
        columns = ("premise_text", *self.scoring.questionnaire.shown)
        return next(filter(None, map(self.texts.get(key, {}).get, columns)), "")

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
        return WrittenTables(self.ratings, self.scoring, self.texts)

    @property
    def tables(self) -> list[str]:
        """The names of those that this questionnaire has."""
        questionnaire = self.scoring.questionnaire
        has = {
            **dict.fromkeys(("wins", "sides"), questionnaire.comparative),
            "judges": bool(self.judges),
            "spans": any(question.marks for question in questionnaire.questions),
            "penalties": bool(categorized(questionnaire)),
            "edits": any(isinstance(question, Edit) for question in questionnaire.questions),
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
            row.update((name, texts.get(column)) for column, name in names.items())
        return Table([*table.columns, *names.values()], table.rows)

    @property
    def caveats(self) -> list[str]:
        return self.scoring.caveats + ([WITH_EXCLUDED] if self.include_excluded else [])

    @property
    def caveat_sentences(self) -> list[str]:
        return [INTERIM if c == "interim" else f"{c[0].upper()}{c[1:]}." for c in self.caveats]

    def table(self, name: str = "systems") -> Table:
        """With a last column of caveats, if there are any."""
        if name in self._records:
            return self._records[name]()
        if name == "judges" and not self.judges:
            raise InputError(NO_JUDGE)
        if name not in self.tables:
            raise InputError(f"There is no table “{name}”. Choose from: {', '.join(self.tables)}.")
        owner = self if name == "items" else getattr(self, OWNERS.get(name, "by_answer"))
        table: Table = getattr(owner, name)
        if not self.caveats:
            return table
        caveats = {"caveats": "; ".join(self.caveats)}
        rows = [row | caveats for row in table.rows]
        return replace(table, columns=[*table.columns, *caveats], rows=rows)

    @cached_property
    def basis(self) -> Figure:
        """What all the figures together rest on."""
        ratings = self.ratings
        codes = {"annotators": ratings.annotator, "items": ratings.item, "sources": ratings.source}
        counts = {"judgments": len(ratings.first_rows())}
        counts |= {noun: int(np.count_nonzero(np.bincount(each))) for noun, each in codes.items()}
        if ratings.documents:
            counts["documents"] = len({ratings.documents[s] for s in np.unique(ratings.source)})
        return Figure(counts=counts, caveats=tuple(self.caveats))

    def score_notes(self) -> list[str]:
        """Why cells of the main table are empty, and what limits the others."""
        if not len(self.ratings):
            return [self._why_empty]
        left_out = self.by_system.left_out
        lacking = "a premise's judgments" if self.ratings.has_views else "judgments"
        rival = ", or none to set against it" if self.scoring.questionnaire.comparative else ""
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
        found = list(namesakes(self.ratings.systems))
        from_elsewhere = not (self.scoring.frozen_plan or self.scoring.questionnaire.comparative)
        if from_elsewhere and self.by_system.tests:
            systems_a_source = self.ratings.outputs().sum(axis=1)
            found += [OWN_IDS] if systems_a_source.max(initial=0) == 1 else []
        return found

    def notes(self) -> list[str]:
        if not len(self.ratings):
            return []
        return [*self.score_notes(), *self.by_system.test_notes(), *self.advice()]


def _counted(everything: Ratings, scoring: Scoring) -> tuple[Ratings, np.ndarray]:
    """The judgments that count, and the outputs that were to be rated, as sources by systems.

    A system or a source that only excluded judgments have, such as a control item's, is no part of
    the study, unless the launch planned it.
    """
    counted = everything.take(~everything.excluded)
    outputs, rated = everything.outputs(), counted.outputs()
    planned = np.array([name in scoring.planned for name in everything.systems], bool)
    unwanted = outputs.any(axis=0) & ~rated.any(axis=0) & ~planned
    return counted.without_systems(unwanted), outputs[rated.any(axis=1)][:, ~unwanted]
