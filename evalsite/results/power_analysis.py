"""What the launch form shows of a planned batch's power."""

from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.batches import batch_study
from evalsite.results.statistics import power
from evalsite.results.statistics.estimates import bounds
from evalsite.results.statistics.judgments import collect
from evalsite.results.statistics.ratings import FEWEST_VIEWS
from evalsite.results.statistics.scoring import Scoring
from evalsite.studies.models import Batch


def detectable_difference(
    *,
    questionnaire: Questionnaire,
    sources: int,
    raters: int,
    annotators: int,
    systems: int,
    pilot: Batch | None,
    views: float | None = None,
) -> float | None:
    """In the questionnaire's first measure, with 80% power; None if none that it allows would do.

    The variances are a pilot's if it had the same questionnaire and enough ratings. `views` is
    the mean number that a source has: by default two, if the questionnaire has views.
    """
    if (variances := _variances(pilot, questionnaire)) is None:
        return None
    difference = power.smallest_difference(
        variances,
        sources=sources,
        raters=raters,
        annotators=annotators,
        systems=systems,
        views=views or (FEWEST_VIEWS if questionnaire.views else 1),
    )
    lowest, highest = bounds(questionnaire.all_measures[0], questionnaire)
    return difference if difference is not None and difference <= highest - lowest else None


def can_forecast(pilot: Batch | None, questionnaire: Questionnaire) -> bool:
    return _variances(pilot, questionnaire) is not None


def tells_variance(pilot: Batch | None, questionnaire: Questionnaire) -> bool:
    return _measured(pilot, questionnaire) is not None


def measure_label(questionnaire: Questionnaire) -> str:
    """What the difference is a difference in."""
    return next((measure.title for measure in questionnaire.all_measures), "")


def _variances(pilot: Batch | None, questionnaire: Questionnaire) -> power.Variances | None:
    return _measured(pilot, questionnaire) or power.assumed_variances(Scoring(questionnaire))


def _measured(pilot: Batch | None, questionnaire: Questionnaire) -> power.Variances | None:
    if pilot is None or pilot.questionnaire.questions != questionnaire.questions:
        return None
    study = batch_study(pilot)
    return power.pilot_variances(collect(study.judgments(), study.scoring), study.scoring)
