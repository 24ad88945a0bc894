"""A draft that is quick whatever the corpus's size, for the launch form's estimate and preview."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from random import Random

from django.db.models import F, QuerySet

from evalsite.corpora.models import Corpus, Output, Run
from evalsite.corpora.outputs import output_records
from evalsite.corpora.records import OutputRecord
from evalsite.protocol.study_file import StudyFile
from evalsite.recruiting import study_files
from evalsite.recruiting.budget import CENT
from evalsite.studies.launch.drafts import Draft
from evalsite.studies.launch.packets import packet_limit
from evalsite.studies.models import Batch, find_batch

# A corpus with more outputs than the first is drafted from about the second number of them.
WHOLE, PART = 5000, 600
# Keys times the golden ratio, modulo 1, are spread evenly and follow no period of a file's rows.
GOLDEN, PRIME = 1_327_217_884, 2**31 - 1


@dataclass(frozen=True)
class Trial:
    """The corpus has so many `outputs`. If only some sources were drafted, `tried` is their
    number, and the batch's counts are theirs times `scale`."""

    draft: Draft
    outputs: int
    tried: int = 0
    scale: float = 1


def trial(study: StudyFile, corpus: Corpus) -> Trial:
    runs = list(corpus.runs.filter(current=True))
    if (outputs := _sources_of(runs).count()) <= WHOLE:
        return Trial(study_files.draft_of(study, list(output_records(corpus))), outputs)
    runs = [run for run in runs if run.name in study.systems or not study.systems]
    sources = _sources_of(runs).distinct().count()
    earlier = find_batch(study.follows).source_count if study.follows else 0
    wanted, small = min(study.sample or earlier or sources, sources), study.changed(follows="")
    if judgments := study_files.most_judgments(study):
        share = min(1, PART / min(judgments, wanted))
        size = math.ceil(min(judgments, wanted) * share)
        small = _with_share_of_budget(small, share)
    else:
        size = min(math.ceil(PART * corpus.sources.count() / outputs), PART)
        small = small.changed(sample=wanted if study.sample or earlier else None)
    records = some_records(corpus, runs, size, seed=study.seed, in_a_row=bool(study.document))
    draft = study_files.draft_of(small, records)
    batch, tried = draft.batch, draft.batch.source_count
    scale = 1 / share if judgments else wanted / tried
    _scale_counts(batch, scale, wanted)
    return Trial(draft, outputs, tried, scale)


def some_records(
    corpus: Corpus, runs: Sequence[Run], size: int, *, seed: int = 0, in_a_row: bool = False
) -> list[OutputRecord]:
    """All outputs of about `size` sources, among which each of these systems has one."""
    covered = _sources_of(runs).distinct()
    if in_a_row:
        some = set(covered.order_by("source_id")[:size])
    else:
        lot = (F("source_id") + Random(seed).randrange(PRIME)) * GOLDEN % PRIME
        some = set(covered.alias(lot=lot).filter(lot__lt=PRIME * size // max(covered.count(), 1)))
    for run in runs:
        some.update(_sources_of([run]).order_by("source_id")[:1])
    return list(output_records(corpus, some))


def _sources_of(runs: Sequence[Run]) -> "QuerySet[Output, int]":
    """The source of each of their outputs, read from an index."""
    return Output._base_manager.filter(run__in=runs).values_list("source", flat=True).order_by()


def _with_share_of_budget(study: StudyFile, share: float) -> StudyFile:
    if study.total_pay:
        return study.changed(total_pay=max(CENT, (study.total_pay * Decimal(share)).quantize(CENT)))
    return study.changed(judgments=round((study.judgments or 0) * share))


def _scale_counts(batch: Batch, scale: float, most_sources: int) -> None:
    batch.source_count = min(round(batch.source_count * scale), most_sources)
    batch.item_count = round(batch.item_count * scale)
    if batch.budget:
        for count in ("repeats", "packet_count", "repeated_packets"):
            setattr(batch, count, int(getattr(batch, count) * scale))
    elif batch.experts:
        batch.share = batch.item_count
    else:
        limit = max(packet_limit(batch), batch.share)  # A document may be longer than the limit.
        batch.packet_count = max(batch.packet_count, math.ceil(batch.item_count / limit))
        batch.share = math.ceil(batch.item_count / batch.packet_count)
