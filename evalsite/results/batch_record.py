"""What a batch adds to its ratings for the methods text and the bundle."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from django.db.models import Count, Max, Min, Q

from evalsite.recruiting.identity import id_masker
from evalsite.recruiting.reporting import current_study_file, facts
from evalsite.results.imports.cells import is_written
from evalsite.results.statistics.table import Row, Table
from evalsite.results.study import Study
from evalsite.studies import records
from evalsite.studies.models import Annotator, Batch, Item, Judgment


def recorded(study: Study, batch: Batch) -> Study:
    """The batch's study with its design and its study file, and with the platform ids masked
    wherever somebody could have typed one."""
    typed = [question.name for question in batch.questionnaire.questions if is_written(question)]
    changes: dict[str, Any] = {
        "design": _design(batch),
        "study_file": current_study_file(batch),
        "exclusions": lambda: _masked(study.exclusions(), ["reason"], id_masker(batch)),
    }
    if typed:
        changes["judgments"] = lambda: _masked(study.judgments(), typed, id_masker(batch))
    if answers := study.answers:
        columns = ["report", *typed, *(f"answer_{name}" for name in typed)]

        def masked_answers() -> Table:
            table = answers()
            return Table(table.columns, _masked(table.rows, columns, id_masker(batch)))

        changes["answers"] = masked_answers
    return replace(study, **changes)


def _masked(
    rows: Iterable[Row], columns: Sequence[str], mask: Callable[[str], str]
) -> Iterator[Row]:
    for row in rows:
        typed = {c: mask(text) for c in columns if (text := row.get(c)) and isinstance(text, str)}
        yield row | typed if typed else row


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
