"""A batch's data as plain rows, for the results. No token or platform id passes through here."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any

from django.db.models import Count

from evalsite.corpora.files import COUNT_COLUMNS, OWN_CELLS, OWN_PREFIX, source_cells
from evalsite.protocol.columns import VIEW
from evalsite.protocol.kinds.preference import TIE
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.studies.models import Batch, Exclusion, Item, Judgment, pseudonym

Row = dict[str, Any]
DETAILS = COUNT_COLUMNS
_ITEM_FIELDS = (
    *("number", "view", "texts", "systems", "rivals"),
    *("source__key", "source__sentences", "source__extra"),
)


def counts_deletions(questionnaire: Questionnaire, *, views: int) -> bool:
    """Whether an output can be taken for its sentence shortened, so that DETAILS have a meaning."""
    one_of_each = VIEW in questionnaire.shown and views == 1 and not questionnaire.pairwise
    return one_of_each or questionnaire.marks_deletions


def item_rows(batch: Batch) -> Iterator[Row]:
    """A row for each system, or each two, of each real item, with the user's own columns."""
    items = batch.items.filter(kind=Item.Kind.REAL).order_by("number")
    for item in items.values_list(*_ITEM_FIELDS).iterator():
        yield from _rows(batch, item)


def rows_of(batch: Batch, item: Item) -> Iterator[Row]:
    """The same for one item, which need not be stored."""
    return _rows(batch, [attrgetter(field.replace("__", "."))(item) for field in _ITEM_FIELDS])


def judgment_rows(batch: Batch) -> Iterator[Row]:
    """`item_rows` for each counted or excluded judgment, with who gave it and their answers."""
    judgments = batch.judgments.filter(
        status__in=[Judgment.Status.COUNTED, Judgment.Status.EXCLUDED]
    ).order_by("pk")
    fields = [f"item__{field}" for field in _ITEM_FIELDS]
    for *item, number, status, answers, seconds in judgments.values_list(
        *fields, "annotator__number", "status", "answers", "seconds"
    ).iterator():
        own = {
            "annotator": pseudonym(number),
            **answers,
            "excluded": status == Judgment.Status.EXCLUDED,
            "seconds": round(seconds, 1),
        }
        for row in _rows(batch, item):
            yield row | own
    if batch.questionnaire.pairwise:
        yield from _tie_rows(batch)


def _tie_rows(batch: Batch) -> Iterator[Row]:
    """Equal texts tie with no annotator, as often as their source's items have been judged, so that
    they weigh the same. Where it has none, they keep pace with the batch."""
    counts = batch.judgments.filter(status=Judgment.Status.COUNTED).values("item__source", "item")
    times = dict.fromkeys(batch.items.values_list("source", flat=True), 0)
    for pk, count in counts.annotate(n=Count("pk")).values_list("item__source", "n"):
        times[pk] = max(times[pk], count)
    usual = round(counted(batch) / batch.item_count)
    answers = {q.name: TIE for q in batch.questionnaire.questions if q.outputs == 2}
    for source in batch.sources.exclude(ties=[]).order_by("position").iterator():
        for view, a, b in source.ties * times.get(source.pk, usual):
            sides = {"system_a": a, "system_b": b, "annotator": "", "excluded": False}
            yield {"id": source.key, "premise": view, **sides, **answers}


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
    judgments = batch.judgments.order_by("pk").values(
        *("annotator__number", "annotator__ground", "step", "status", "correct", "report"),
        *("seconds", "earlier", "answers", "item__kind", "item__source__key", "item__view"),
        *("item__number", "item__texts"),
    )
    for found in judgments.iterator():
        row = {
            "annotator": pseudonym(found["annotator__number"]),
            "ground": found["annotator__ground"],
            "page": found["step"],
            "kind": found["item__kind"],
            "item": found["item__number"],
            "id": found["item__source__key"],
            "premise": found["item__view"],
            **_texts(batch, found["item__texts"]),
            "caveats": "simulated",
        }
        for answers in found["earlier"]:
            yield row | {"status": "corrected"} | {columns[q]: a for q, a in answers.items()}
        yield row | {
            "status": found["status"],
            "correct": None if found["correct"] is None else int(found["correct"]),
            "report": found["report"],
            "seconds": round(found["seconds"], 1),
            **{columns[question]: answer for question, answer in found["answers"].items()},
        }


def exclusion_rows(batch: Batch) -> Iterator[Row]:
    for entry in Exclusion.objects.filter(annotator__batch=batch).select_related("annotator"):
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


def _texts(batch: Batch, texts: Row) -> Row:
    outputs = {column: texts[column] for column in batch.questionnaire.output_columns}
    return {"premise_text": texts.get(VIEW, ""), **outputs}


def _rows(batch: Batch, item: Sequence[Any]) -> Iterator[Row]:
    number, view, texts, systems, rivals, key, sentences, extra = item
    cells = source_cells(sentences, extra)
    shared = {"id": key, "premise": view, "item": number, **_texts(batch, texts)}
    for system, details in sorted(systems.items()):
        own = cells | details.get(OWN_CELLS, {}) | texts
        row = {c: own.get(c, own.get(c.removeprefix(OWN_PREFIX), "")) for c in batch.columns}
        row |= shared | {name: details[name] for name in DETAILS if name in details}
        if rivals:
            yield from (row | {"system_a": system, "system_b": rival} for rival in rivals)
        else:
            yield row | {"system": system}
