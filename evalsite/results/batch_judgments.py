"""A batch's judgments, as the rows of a file or in columns."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from evalsite.core.tables import ByColumn, column_of
from evalsite.results.statistics.judgments import (
    JudgmentRows,
    Judgments,
    judgment_columns,
    reads_outputs,
)
from evalsite.results.statistics.ratings import Ints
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
        batch, questionnaire = self.batch, self.batch.questionnaire
        rated = records.consented(batch).filter(status__in=records.RATED).order_by("pk")
        fields = ("item_id", "annotator_id", "status", records.as_text("answers"), "seconds")
        item_ids, people, states, answers, seconds = _columns(rated.values_list(*fields), 5)
        pks, items = self._items(set(item_ids))
        # A judgment has a row for each system that wrote its item's text.
        judged = np.array(item_ids, np.intp)
        first, end = (np.searchsorted(pks, judged, side) for side in ("left", "right"))
        judgment = np.arange(len(judged)).repeat(end - first)
        within = np.arange(len(judgment)) - np.searchsorted(judgment, judgment)

        def column(values: Iterable[Any]) -> list[Any]:
            own = list(values)
            return own if len(own) == len(judgment) else [own[at] for at in judgment.tolist()]

        names = {pk: pseudonym(n) for pk, n in batch.annotators.values_list("pk", "number")}
        cells = {
            "annotator": column(map(names.get, people)),
            "excluded": column(map(Judgment.Status.EXCLUDED.value.__eq__, states)),
            "seconds": column(seconds),
        }
        decoded = {text: json.loads(text) for text in set(answers)}
        for name in judgment_columns(questionnaire):
            if name not in cells:
                own = {text: given.get(name) for text, given in decoded.items()}
                cells[name] = column(map(own.get, answers))

        ties = Judgments.of(records.tie_rows(batch), questionnaire)
        with_texts = cache(lambda: [*records.item_rows(batch), *ties.items])
        if reads_outputs(questionnaire):
            outputs = {row.get("item"): row.get("output") for row in with_texts()}
            items["output"] = list(map(outputs.get, items["item"]))
        return Judgments(
            ByColumn({name: [*own, *column_of(ties.items, name)] for name, own in items.items()}),
            np.concatenate([first[judgment] + within, len(pks) + np.array(ties.item, np.intp)]),
            {name: [*own, *ties.cells[name]] for name, own in cells.items()},
            with_texts,
        )

    def _items(self, wanted: set[int]) -> tuple[Ints, dict[str, Sequence[Any]]]:
        """The rows of these items without their texts, and each row's item, in rising order."""
        batch = self.batch
        maker, views = records.RowMaker(batch), records.premise_counts(batch)
        source_of = {
            pk: maker.own_columns(extra) | {"id": key, "premise_count": views.get(key)}
            for pk, key, extra in batch.sources.values_list("pk", "key", "extra")
        }
        real, named = records.real_items(batch), map(records.as_text, ("systems", "rivals"))
        stored = sorted(real.values_list("pk", "source_id", "view", "number", *named))
        rows = (
            (pk, view, number, source_of[source], lineup)
            for pk, source, view, number, systems, rivals in stored
            if pk in wanted
            for lineup, _ in maker.lineups(systems, rivals)
        )
        pks, premises, numbers, sources, lineups = _columns(rows, 5)
        of_lineup = (*batch.questionnaire.system_columns, *records.DETAILS)
        return np.array(pks, np.intp), {
            **{name: column_of(sources, name) for name in (*batch.columns, "id", "premise_count")},
            **{name: column_of(lineups, name) for name in of_lineup},
            "premise": premises,
            "item": numbers,
        }


def _columns(rows: Iterable[tuple[Any, ...]], width: int) -> list[list[Any]]:
    cells = list(chain.from_iterable(rows))
    return [cells[place::width] for place in range(width)]
