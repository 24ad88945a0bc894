"""A batch as the scorer sees it."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

from evalsite.core.errors import InputError
from evalsite.protocol.plan import Plan
from evalsite.recruiting.identity import persons
from evalsite.recruiting.reporting import facts
from evalsite.results.imports.storage import imported_study
from evalsite.results.models import ImportedRatings
from evalsite.results.pooling import pool
from evalsite.results.statistics.ratings import FEWEST_VIEWS
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.statistics.table import Table
from evalsite.results.stored_judges import judges_of
from evalsite.results.study import Study, text_columns
from evalsite.studies import records
from evalsite.studies.models import Annotator, Batch, Judgment, find_batch


def batch_study(batch: Batch) -> Study:
    scoring = _scoring(batch)
    counts_deletions = records.counts_deletions(batch.questionnaire, views=batch.views)
    return Study(
        batch.name,
        scoring,
        judgments=partial(records.judgment_rows, batch),
        text_columns=[*text_columns(batch.questionnaire), *batch.columns],
        details=[
            *(records.DETAILS if counts_deletions else ()),
            *(["premise_count"] if batch.views > FEWEST_VIEWS else []),
            "seconds",
        ],
        items=partial(records.item_rows, batch),
        exclusions=partial(records.exclusion_rows, batch),
        answers=lambda: Table(*records.answer_table(batch)),
        study_file=batch.study_file,
        judges=partial(judges_of, batch),
        design={
            "launched": batch.created_at.isoformat(timespec="seconds"),
            "state": batch.state,
            "pilot": batch.pilot,
            "seed": batch.seed,
            "baseline": batch.baseline,
            "raters": batch.raters,
            "slots": batch.slots,
            "items_a_person": batch.items_a_person,
            "packets": batch.packet_count,
            "language": batch.language,
            "words": batch.words,
            "screened_out": batch.annotators.filter(stage=Annotator.Stage.SCREENED_OUT).count(),
            "surplus": batch.judgments.filter(status=Judgment.Status.SURPLUS).count(),
            "late": batch.judgments.filter(status=Judgment.Status.LATE).count(),
            "rules": asdict(batch.rules),
            "checks": batch.checks,
            "consent": batch.consent,
            "empty_outputs": batch.empty,
            "experts": batch.experts,
            "revised": batch.judgments.exclude(earlier=[]).count() if batch.experts else None,
            "growth": [{k: v for k, v in entry.items() if k != "by"} for entry in batch.growth],
            "follows": batch.follows,
            "about": batch.about,
            "people": facts(batch),
        },
    )


def pooled_study(found: Sequence[Batch | ImportedRatings]) -> Study:
    """People are the same where their platform's id or their invitation's label is."""
    if twice := [each for place, each in enumerate(found) if each in found[:place]]:
        raise InputError(f"“{twice[0]}” is named twice.")
    studies = [batch_study(e) if isinstance(e, Batch) else imported_study(e) for e in found]
    return pool(studies, known=[persons(e) if isinstance(e, Batch) else {} for e in found])


def named_study(names: Sequence[str]) -> Study:
    """The batches or imported ratings of these names, scored together."""
    return pooled_study(list(map(_find, names)))


def _find(name: str) -> Batch | ImportedRatings:
    imported = ImportedRatings.objects.filter(name=name).first()
    if imported and not Batch.objects.filter(name=name).exists():
        return imported
    return find_batch(name)


def drafted_scoring(batch: Batch) -> Scoring:
    """What is known before anybody has rated. The batch need not be stored."""
    plan, counts = Plan.from_dict(batch.plan), batch.output_counts
    unchanged = {system: own["unchanged"] for system, own in counts.items()}
    return Scoring(
        batch.questionnaire.changed(raters=batch.raters),
        plan,
        sources=batch.source_count,
        empty={s: len(batch.empty.get(s, ())) - unchanged.get(s, 0) for s in batch.systems},
        unchanged=unchanged,
        rules={system: (own["rules"], own["sentences"]) for system, own in counts.items()},
        premises=batch.views,
        simulated=batch.simulated,
        frozen_plan=plan,
        system_settings=batch.system_settings,
    )


def _scoring(batch: Batch) -> Scoring:
    counted, closed = records.counted(batch), batch.state == Batch.State.CLOSED
    return replace(
        drafted_scoring(batch),
        planned=_planned(batch),
        interim=counted < batch.slots and not closed,
        closed_at=(counted, batch.slots) if counted < batch.slots and closed else None,
    )


def _planned(batch: Batch) -> dict[str, int]:
    """For each system, the sources for which it wrote something to rate. It may lack some."""
    seen: dict[str, set[int]] = {system: set() for system in batch.systems}
    items = batch.items.filter(source__isnull=False).values_list("source_id", "systems", "rivals")
    for source, systems, rivals in items.iterator():
        for system in (*systems, *rivals):
            seen[system].add(source)
    for source, ties in batch.sources.exclude(ties=[]).values_list("pk", "ties").iterator():
        for system in (system for _, *pair in ties for system in pair):
            seen[system].add(source)
    return {system: len(sources) for system, sources in seen.items()}
