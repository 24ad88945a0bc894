"""A batch as the scorer sees it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from evalsite.core.errors import InputError
from evalsite.protocol.plan import Plan
from evalsite.recruiting.identity import persons
from evalsite.results.batch_judgments import BatchJudgments
from evalsite.results.batch_record import masked, recorded
from evalsite.results.imports.storage import imported_study
from evalsite.results.models import ImportedRatings
from evalsite.results.pooling import pool
from evalsite.results.statistics.categories import find_column
from evalsite.results.statistics.ratings import FEWEST_VIEWS
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.statistics.table import Table
from evalsite.results.stored_judges import judges_of
from evalsite.results.study import Study, text_columns
from evalsite.studies import records
from evalsite.studies.models import Batch, find_batch


def batch_study(batch: Batch) -> Study:
    return recorded(unrecorded_study(batch), batch)


def unrecorded_study(batch: Batch) -> Study:
    """Without the facts that only the methods text and the bundle need."""
    counts_deletions = records.counts_deletions(batch.questionnaire, views=batch.views)
    study = Study(
        batch.name,
        _scoring(batch),
        judgments=partial(BatchJudgments, batch),
        text_columns=[*text_columns(batch.questionnaire), *batch.columns],
        details=[
            *(records.DETAILS if counts_deletions else ()),
            *(["premise_count"] if batch.views > FEWEST_VIEWS else []),
            "seconds",
        ],
        items=partial(records.item_rows, batch),
        exclusions=partial(records.exclusion_rows, batch),
        answers=lambda: Table(*records.answer_table(batch)),
        judges=partial(judges_of, batch),
    )
    return masked(study, batch)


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
        document=batch.document and find_column(batch.document, batch.columns),
        budget=batch.budget,
    )


def _scoring(batch: Batch) -> Scoring:
    counted, closed = records.counted(batch), batch.state == Batch.State.CLOSED
    return replace(
        drafted_scoring(batch),
        planned=records.sources_by_system(batch),
        interim=counted < batch.slots and not closed,
        closed_at=(counted, batch.slots) if counted < batch.slots and closed else None,
    )
