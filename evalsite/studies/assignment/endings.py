"""How somebody's part has ended, which decides their last page and their completion code."""

from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Count, Q, QuerySet

from evalsite.studies.models import Annotator, Batch, Judgment

Stage, Status = Annotator.Stage, Judgment.Status


class Ending(StrEnum):
    """Each has its own code on a platform."""

    FINISHED = "finished"
    SCREENED_OUT = "screened_out"
    CUT_SHORT = "cut_short"
    NO_WORK = "no_work"
    NO_CONSENT = "no_consent"


@dataclass(frozen=True)
class Done:
    """The pages that somebody has sent. Practice is neither answered nor reported."""

    pages: int = 0
    answered: int = 0
    reported: int = 0


def done_by(judgments: QuerySet[Judgment]) -> dict[int, Done]:
    """By annotator, for those who have any of these judgments."""
    counts = judgments.values_list("annotator").annotate(
        pages=Count("pk"),
        answered=Count("pk", filter=~Q(status__in=[Status.PRACTICE, Status.REPORT])),
        reported=Count("pk", filter=Q(status=Status.REPORT) & ~Q(item__kind="practice")),
    )
    return {annotator: Done(*numbers) for annotator, *numbers in counts}


def ending(annotator: Annotator, done: Done) -> Ending | None:
    """By what they did and whether the batch let them go on, and never by whether they count."""
    if annotator.stage in (Stage.FINISHED, Stage.SCREENED_OUT):
        return Ending(annotator.stage)
    if annotator.stage == Stage.NO_WORK or annotator.batch.state == Batch.State.CLOSED:
        return when_stopped(pages=done.pages)
    return None


def when_stopped(*, pages: int) -> Ending:
    return Ending.CUT_SHORT if pages else Ending.NO_WORK


def way_out(annotator: Annotator, done: Done) -> dict[str, str]:
    """The code that their last page shows, if any, and the way back to their platform."""
    if annotator.withdrew:
        return {}
    found = ending(annotator, done)
    if annotator.exits:
        return annotator.exits.get(found, {})
    return {} if found == Ending.NO_WORK else {"code": annotator.receipt}
