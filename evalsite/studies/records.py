"""A batch's data as plain rows, for the results.

No token or platform id passes through here, and nothing of anybody who withdrew their consent.
"""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from django.db.models import Count, Max, QuerySet, TextField
from django.db.models.functions import Cast

from evalsite.corpora.files import COUNT_COLUMNS, OWN_CELLS, OWN_PREFIX, source_cells
from evalsite.protocol.columns import VIEW
from evalsite.protocol.kinds.preference import TIE
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.studies.models import Batch, Exclusion, ExclusionReason, Item, Judgment, pseudonym

Row = dict[str, Any]
DETAILS = COUNT_COLUMNS
RATED = (Judgment.Status.COUNTED, Judgment.Status.EXCLUDED)
# People rate the same items at about the same time, so a stream of judgments repeats its items.
REMEMBERED = 30_000


class StoredItem(NamedTuple):
    """An item's fields, with their JSON still as text. Decoding is most of the cost of reading a
    batch, so it is put off until a row is needed."""

    number: int
    view: int
    texts: str
    systems: str
    rivals: str
    key: str
    sentences: str
    extra: str


def as_text(field: str) -> Cast:
    """A JSON field that Django is not to decode."""
    return Cast(field, TextField())


def item_fields(prefix: str = "") -> list[Any]:
    """Those of a `StoredItem`, for `values_list`."""
    own = (as_text(prefix + name) for name in ("texts", "systems", "rivals"))
    source = (as_text(f"{prefix}source__{name}") for name in ("sentences", "extra"))
    return [f"{prefix}number", f"{prefix}view", *own, f"{prefix}source__key", *source]


class RowMaker:
    """Makes a row for each system of an item, or for each two, or one for a whole ranking."""

    def __init__(self, batch: Batch) -> None:
        questionnaire = batch.questionnaire
        self._outputs, self._sides = questionnaire.output_columns, questionnaire.system_columns
        self._columns = [(column, column.removeprefix(OWN_PREFIX)) for column in batch.columns]
        self._cells = lru_cache(REMEMBERED)(
            lambda sentences, extra: source_cells(json.loads(sentences), json.loads(extra))
        )
        self.lineups = lru_cache(REMEMBERED)(self._lineups)

    def rows(self, item: StoredItem) -> list[Row]:
        texts, cells = json.loads(item.texts), self._cells(item.sentences, item.extra)
        shared = {"id": item.key, "premise": item.view, "item": item.number, **self.texts(texts)}
        return [
            self.own_columns(cells | own_cells | texts) | shared | lineup
            for lineup, own_cells in self.lineups(item.systems, item.rivals)
        ]

    def texts(self, texts: Row) -> Row:
        return {"premise_text": texts.get(VIEW, "")} | {c: texts.get(c, "") for c in self._outputs}

    def own_columns(self, cells: Row) -> Row:
        return {column: cells.get(column, cells.get(bare, "")) for column, bare in self._columns}

    def _lineups(self, systems: str, rivals: str) -> list[tuple[Row, Row]]:
        """For each row: its systems with their DETAILS, and its output's own cells."""
        others = json.loads(rivals)
        lineups = [[rival] for rival in others] if len(self._sides) == 2 else [others]
        return [
            (
                dict.fromkeys(self._sides, "")
                | dict(zip(self._sides, (system, *lineup), strict=False))
                | {name: details[name] for name in DETAILS if name in details},
                details.get(OWN_CELLS, {}),
            )
            for (system, details), lineup in product(sorted(json.loads(systems).items()), lineups)
        ]


def counts_deletions(questionnaire: Questionnaire, *, views: int) -> bool:
    """Whether an output can be taken for its sentence shortened, so that DETAILS have a meaning."""
    one_of_each = VIEW in questionnaire.shown and views == 1 and not questionnaire.comparative
    return one_of_each or questionnaire.marks_deletions


def real_items(batch: Batch) -> QuerySet[Item]:
    return batch.items.filter(kind=Item.Kind.REAL)


def consented(batch: Batch) -> QuerySet[Judgment]:
    """All that was stored, but for the answers of those who withdrew."""
    withdrew = batch.annotators.filter(ground=ExclusionReason.WITHDRAWAL)
    return batch.judgments.exclude(annotator__in=withdrew)


def withdrawn(batch: Batch) -> int:
    """How many people withdrew."""
    return batch.annotators.filter(ground=ExclusionReason.WITHDRAWAL).count()


def revised(batch: Batch) -> int:
    """How many of the counted answers were changed after they had been given."""
    return batch.judgments.filter(status=Judgment.Status.COUNTED).exclude(earlier=[]).count()


def sources_by_system(batch: Batch) -> dict[str, int]:
    """For each system, the number of sources on which its output is to be rated."""
    seen: dict[str, set[int]] = {system: set() for system in batch.systems}
    names = lru_cache(REMEMBERED)(json.loads)
    items = real_items(batch).values_list("source_id", as_text("systems"), as_text("rivals"))
    for source, systems, rivals in items.distinct().iterator():
        for system in (*names(systems), *names(rivals)):
            seen[system].add(source)
    for source, ties in batch.sources.exclude(ties=[]).values_list("pk", "ties").iterator():
        for system in (system for _, *pair in ties for system in pair):
            seen[system].add(source)
    return {system: len(sources) for system, sources in seen.items()}


def premise_counts(batch: Batch) -> dict[str, int]:
    """Each source's number of views, by its id, where some have more than the usual two."""
    if batch.views <= 2:
        return {}
    return dict(real_items(batch).values_list("source__key").annotate(Max("view")))


def item_rows(batch: Batch) -> Iterator[Row]:
    """The rows of each real item, with the user's own columns."""
    maker = RowMaker(batch)
    for item in real_items(batch).order_by("number").values_list(*item_fields()).iterator():
        yield from maker.rows(StoredItem(*item))


def rows_of(batch: Batch, item: Item) -> list[Row]:
    """The same for one item, which need not be stored."""
    assert item.source
    own = map(json.dumps, (item.texts, item.systems, item.rivals))
    source = item.source.key, json.dumps(item.source.sentences), json.dumps(item.source.extra)
    return RowMaker(batch).rows(StoredItem._make([item.number, item.view, *own, *source]))


def judgment_rows(batch: Batch) -> Iterator[Row]:
    """`item_rows` for each counted or excluded judgment, with who gave it and their answers."""
    maker, views = RowMaker(batch), premise_counts(batch)
    decoded, name = lru_cache(REMEMBERED)(json.loads), lru_cache(REMEMBERED)(pseudonym)

    @lru_cache(REMEMBERED)
    def rows(item: Sequence[Any]) -> list[Row]:
        found = maker.rows(StoredItem(*item))
        return [row | {"premise_count": views.get(row["id"])} for row in found] if views else found

    judgments = consented(batch).filter(status__in=RATED).order_by("pk")
    fields: list[Any] = ["annotator__number", "status", as_text("answers"), "seconds"]
    fields += item_fields("item__")
    excluded = Judgment.Status.EXCLUDED.value
    for found in judgments.values_list(*fields).iterator():
        number, status, answers, seconds = found[:4]
        for row in rows(found[4:]):
            yield {
                **row,
                "annotator": name(number),
                **decoded(answers),
                "excluded": status == excluded,
                "seconds": round(seconds, 1),
            }
    yield from tie_rows(batch)


def tie_rows(batch: Batch) -> Iterator[Row]:
    """Equal texts tie with no annotator, as often as their source's items have been judged, so that
    they weigh the same. Where it has none, they keep pace with the batch."""
    if not batch.questionnaire.pairwise:
        return
    counts = batch.judgments.filter(status=Judgment.Status.COUNTED).values("item__source", "item")
    times = dict.fromkeys(batch.items.values_list("source", flat=True), 0)
    for pk, count in counts.annotate(n=Count("pk")).values_list("item__source", "n"):
        times[pk] = max(times[pk], count)
    usual, maker = round(counted(batch) / batch.item_count), RowMaker(batch)
    answers = {q.name: TIE for q in batch.questionnaire.questions if q.outputs == 2}
    for source in batch.sources.exclude(ties=[]).order_by("position").iterator():
        own = maker.own_columns(source.cells) | {"id": source.key}
        for view, a, b in source.ties * times.get(source.pk, usual):
            sides = {"system_a": a, "system_b": b, "annotator": "", "excluded": False}
            yield own | {"premise": view, **sides, **answers}


def answer_table(batch: Batch) -> tuple[list[str], Iterator[Row]]:
    """The columns, and a row for everything that anybody sent and that was stored."""
    ours = [
        *("annotator", "page", "status", "ground", "kind", "item", "id", "premise"),
        *("premise_text", *batch.questionnaire.output_columns, "correct", "report", "seconds"),
    ]
    columns = {
        q.name: f"answer_{q.name}" if q.name in ours else q.name
        for q in batch.questionnaire.questions
    }
    caveats = ["caveats"] if batch.simulated else []
    return [*ours, *columns.values(), *caveats], _answer_rows(batch, columns)


def _answer_rows(batch: Batch, columns: dict[str, str]) -> Iterator[Row]:
    maker, name = RowMaker(batch), lru_cache(REMEMBERED)(pseudonym)

    @lru_cache(REMEMBERED)
    def item_cells(item: Sequence[Any]) -> Row:
        cells = dict(zip(("kind", "item", "id", "premise"), item, strict=False))
        return cells | maker.texts(json.loads(item[4])) | {"caveats": "simulated"}

    def renamed(answers: Row) -> Row:
        return {columns[question]: answer for question, answer in answers.items()}

    answer_cells = lru_cache(REMEMBERED)(lambda answers: renamed(json.loads(answers)))
    fields = (
        *("annotator__number", "annotator__ground", "step", "status", "correct", "report"),
        *("seconds", as_text("earlier"), as_text("answers")),
        *("item__kind", "item__number", "item__source__key", "item__view", as_text("item__texts")),
    )
    for found in consented(batch).order_by("pk").values_list(*fields).iterator():
        number, ground, page, status, correct, report, seconds, earlier, answers = found[:9]
        row = {**item_cells(found[9:]), "annotator": name(number), "ground": ground, "page": page}
        for version in json.loads(earlier) if earlier != "[]" else ():
            yield row | {"status": "corrected"} | renamed(version)
        row["status"], row["report"], row["seconds"] = status, report, round(seconds, 1)
        row["correct"] = None if correct is None else int(correct)
        row.update(answer_cells(answers))
        yield row


def exclusion_rows(batch: Batch) -> Iterator[Row]:
    log = Exclusion.objects.filter(annotator__batch=batch).select_related("annotator")
    for entry in log.exclude(annotator__ground=ExclusionReason.WITHDRAWAL):
        yield {
            "annotator": str(entry.annotator),
            "excluded": entry.excluded,
            "reason": entry.reason,
            "by": "researcher" if entry.by else "rule",
            "ground": entry.ground,
            "at": entry.created_at.isoformat(timespec="seconds"),
        }


def counted(batch: Batch) -> int:
    """How many of `batch.slots` are filled."""
    return batch.judgments.filter(status=Judgment.Status.COUNTED).count()
