"""What a batch adds to its ratings for the methods text and the bundle."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import Any

from django.db.models import Count, Max, Min, Q

from evalsite.recruiting.identity import id_masker
from evalsite.recruiting.reporting import current_study_file, facts
from evalsite.results.imports.cells import is_written
from evalsite.results.statistics.judgments import JudgmentRows, Judgments
from evalsite.results.statistics.table import Row, Table
from evalsite.results.study import Study
from evalsite.studies import records
from evalsite.studies.models import Annotator, Batch, Item, Judgment

# From a column's name, its cell and its row, the cell without any platform id.
Mask = Callable[[str, Any, Row], Any]


def recorded(study: Study, batch: Batch) -> Study:
    """The batch's study with its design and its study file."""
    return replace(study, design=_design(batch), study_file=current_study_file(batch))


def masked(study: Study, batch: Batch) -> Study:
    """The batch's study with the platform ids masked wherever somebody could have typed one."""
    typed = [question.name for question in batch.questionnaire.questions if is_written(question)]
    edits = {question.name for question in batch.questionnaire.questions if question.needs_output}

    def masker() -> Mask:
        mask = cache(id_masker(batch))

        def cell(column: str, text: Any, row: Row) -> Any:
            # A short id may also be a word of the output, and masking it would count as an edit.
            output = (row.get("output") or "") if column.removeprefix("answer_") in edits else ""
            return mask(text) if isinstance(text, str) and mask(output) == output else text

        return cell

    changes: dict[str, Any] = {
        "exclusions": lambda: _masked(study.exclusions(), ["reason"], masker())
    }
    if typed:
        changes["judgments"] = lambda: _MaskedJudgments(study, typed, masker())
    if answers := study.answers:

        def masked_answers() -> Table:
            table = answers()
            columns = {"report", *typed, *(f"answer_{name}" for name in typed)} & {*table.columns}
            return Table(table.columns, _masked(table.rows, columns, masker()))

        changes["answers"] = masked_answers
    return replace(study, **changes)


@dataclass(frozen=True)
class _MaskedJudgments(JudgmentRows):
    study: Study
    columns: Sequence[str]
    mask: Mask

    def __iter__(self) -> Iterator[Row]:
        return _masked(self.study.judgments(), self.columns, self.mask)

    def in_columns(self) -> Judgments:
        read = Judgments.of(self.study.judgments(), self.study.scoring.questionnaire)
        items = list(read.items)
        cells = {
            column: [
                text and self.mask(column, text, items[item])
                for text, item in zip(read.cells[column], read.item, strict=True)
            ]
            for column in self.columns
        }
        return replace(read, cells={**read.cells, **cells})


def _masked(rows: Iterable[Row], columns: Collection[str], mask: Mask) -> Iterator[Row]:
    for row in rows:
        if any(map(row.get, columns)):
            yield row | {c: mask(c, row[c], row) for c in columns if row.get(c)}
        else:
            yield row


def _design(batch: Batch) -> dict[str, Any]:
    return {
        "launched": batch.created_at.isoformat(timespec="seconds"),
        "state": batch.state,
        "pilot": batch.pilot,
        "seed": batch.seed,
        "baseline": batch.baseline,
        "raters": batch.raters,
        "budget": batch.budget,
        "document": batch.document,
        "slots": batch.slots,
        "items_a_person": batch.items_a_person,
        "packets": batch.packet_count,
        "language": batch.language,
        "words": batch.words,
        "screened_out": batch.annotators.filter(stage=Annotator.Stage.SCREENED_OUT).count(),
        "withdrawn": records.withdrawn(batch),
        "surplus": batch.judgments.filter(status=Judgment.Status.SURPLUS).count(),
        "late": batch.judgments.filter(status=Judgment.Status.LATE).count(),
        "rules": asdict(batch.rules),
        "checks": batch.checks,
        "gold_seen": _gold_seen(batch) if batch.checks["gold"] else None,
        "consent": batch.consent,
        "empty_outputs": batch.empty,
        "experts": batch.experts,
        "revised": records.revised(batch) if batch.experts else None,
        "growth": [{k: v for k, v in entry.items() if k != "by"} for entry in batch.growth],
        "follows": batch.follows,
        "about": batch.about,
        "people": facts(batch),
    }


def _gold_seen(batch: Batch) -> list[int] | None:
    """The fewest and the most gold items that somebody whose judgments count has answered."""
    counting = batch.judgments.filter(status=Judgment.Status.COUNTED).values("annotator")
    gold = Count("judgments", filter=Q(judgments__item__kind=Item.Kind.GOLD))
    people = batch.annotators.filter(pk__in=counting).annotate(gold=gold)
    seen = people.aggregate(fewest=Min("gold"), most=Max("gold"))
    return None if seen["most"] is None else [seen["fewest"], seen["most"]]
