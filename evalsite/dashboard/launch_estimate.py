"""A draft that is quick whatever the corpus's size, for the launch form's estimate and preview."""

import math
from dataclasses import dataclass
from random import Random

from django.db.models import F

from evalsite.corpora.models import Corpus, Output
from evalsite.corpora.outputs import output_records
from evalsite.protocol.study_file import StudyFile
from evalsite.recruiting import study_files
from evalsite.studies.launch.drafts import Draft, packet_limit
from evalsite.studies.models import find_batch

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
    stored = Output._base_manager.values_list("source", flat=True).order_by()  # From an index.
    if (outputs := stored.filter(run__in=runs).count()) <= WHOLE:
        return Trial(study_files.draft_of(study, list(output_records(corpus))), outputs)
    chosen = [run for run in runs if run.name in study.systems or not study.systems]
    covered = stored.filter(run__in=chosen).distinct()
    sources, size = covered.count(), min(math.ceil(PART * corpus.sources.count() / outputs), PART)
    lot = (F("source_id") + Random(study.seed).randrange(PRIME)) * GOLDEN % PRIME
    some = set(covered.alias(lot=lot).filter(lot__lt=PRIME * size // max(sources, 1)))
    for run in chosen:  # With a source of each system, however few it has.
        some.update(stored.filter(run=run).order_by("source_id")[:1])
    earlier = find_batch(study.follows).source_count if study.follows else 0
    wanted = min(study.sample or earlier or sources, sources)
    small = study.changed(follows="", sample=wanted if study.sample or earlier else None)
    draft = study_files.draft_of(small, list(output_records(corpus, some)))
    batch, scale = draft.batch, wanted / draft.batch.source_count
    tried, batch.source_count = batch.source_count, wanted
    batch.item_count = round(batch.item_count * scale)
    batch.packet_count = max(batch.packet_count, math.ceil(batch.item_count / packet_limit(batch)))
    batch.share = math.ceil(batch.item_count / batch.packet_count)
    return Trial(draft, outputs, tried, scale)
