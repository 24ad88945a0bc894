"""A batch's judgments, as the rows of a file or in columns."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import repeat

import numpy as np

from evalsite.results.statistics.judgments import (
    JudgmentRows,
    Judgments,
    judgment_columns,
    reads_outputs,
)
from evalsite.results.statistics.ratings import distinct
from evalsite.results.statistics.table import Row
from evalsite.studies import records
from evalsite.studies.models import Batch, Judgment, pseudonym


class BatchJudgments(JudgmentRows):
    def __init__(self, batch: Batch) -> None:
        self.batch = batch

    def __iter__(self) -> Iterator[Row]:
        return records.judgment_rows(self.batch)

    def in_columns(self) -> Judgments:
        """Each item, each person and each distinct set of answers is decoded only once."""
        batch = self.batch
        rated = records.consented(batch).filter(status__in=records.RATED)
        found = list(
            rated.values_list("item_id", "annotator_id", "status", records.as_text("answers"))
        )
        item_ids, person_ids, states, answers = zip(*found, strict=True) if found else repeat((), 4)
        judged, item = distinct(item_ids)
        texts_now = reads_outputs(batch.questionnaire)
        rows_of = self._rows_with_texts() if texts_now else self._bare_rows()
        items = [row for pk in judged for row in rows_of[pk]]
        # A judgment has a row for each system that wrote its item's text.
        sizes = np.array([len(rows_of[pk]) for pk in judged], np.intp)
        judgment = np.arange(len(found)).repeat(sizes[item])
        within = np.arange(len(judgment)) - np.searchsorted(judgment, judgment)
        of_item = (sizes.cumsum() - sizes)[item][judgment] + within

        def column(values: list, code: np.ndarray) -> list:
            return np.array(values, object)[code[judgment]].tolist()

        numbers = dict(batch.annotators.values_list("pk", "number"))
        (people, person), (statuses, status) = distinct(person_ids), distinct(states)
        texts, answer = distinct(answers)
        given = list(map(json.loads, texts))
        cells = {
            "annotator": column([pseudonym(numbers[pk]) for pk in people], person),
            "excluded": column([each == Judgment.Status.EXCLUDED for each in statuses], status),
        }
        for name in judgment_columns(batch.questionnaire):
            if name not in cells:
                cells[name] = column([each.get(name) for each in given], answer)
        ties = Judgments.of(records.tie_rows(batch), batch.questionnaire)

        @cache
        def with_texts() -> list[Row]:
            whole = self._rows_with_texts()
            return [*(row for pk in judged for row in whole[pk]), *ties.items]

        return Judgments(
            [*items, *ties.items],
            np.concatenate([of_item, len(items) + np.array(ties.item, np.intp)]),
            {name: [*own, *ties.cells[name]] for name, own in cells.items()},
            None if texts_now else with_texts,
        )

    def _bare_rows(self) -> dict[int, list[Row]]:
        """By item: what says which outputs it has, and its source's own columns."""
        maker, views = records.RowMaker(self.batch), records.premise_counts(self.batch)
        sources = {
            pk: maker.own_columns(extra) | {"id": key, "premise_count": views.get(key)}
            for pk, key, extra in self.batch.sources.values_list("pk", "key", "extra")
        }
        lineups = map(records.as_text, ("systems", "rivals"))
        stored = records.real_items(self.batch).values_list(
            "pk", "source_id", "view", "number", *lineups
        )
        return {
            pk: [
                {**sources[source], **lineup, "premise": view, "item": number}
                for lineup, _ in maker.lineups(systems, rivals)
            ]
            for pk, source, view, number, systems, rivals in stored
        }

    def _rows_with_texts(self) -> dict[int, list[Row]]:
        maker, views = records.RowMaker(self.batch), records.premise_counts(self.batch)
        stored = records.real_items(self.batch).values_list("pk", *records.item_fields())
        rows_of = {pk: maker.rows(records.StoredItem(*item)) for pk, *item in stored}
        for row in (row for rows in rows_of.values() for row in rows) if views else ():
            row["premise_count"] = views.get(row["id"])
        return rows_of
