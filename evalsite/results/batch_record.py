"""What a batch adds to its ratings for the methods text and the bundle."""

from dataclasses import asdict, replace

from evalsite.recruiting.reporting import facts
from evalsite.results.study import Study
from evalsite.studies.models import Annotator, Batch, Judgment


def recorded(study: Study, batch: Batch) -> Study:
    """The batch's study, with its design and its study file."""
    design = {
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
    }
    return replace(study, design=design, study_file=batch.study_file)
