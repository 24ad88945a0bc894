"""Asking annotators a few questions about themselves. The answers leave only as `totals`."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from evalsite.protocol.people import About, AboutQuestion
from evalsite.studies.models import Annotator, Batch

DUE_AT = {"before": Annotator.Stage.INSTRUCTIONS, "after": Annotator.Stage.FINISHED}


def questions(batch: Batch) -> Sequence[AboutQuestion]:
    return About.read(batch.about).questions


def to_ask(annotator: Annotator) -> Sequence[AboutQuestion]:
    """The questions, if they are what this person sees next."""
    batch = annotator.batch
    waiting = batch.about and annotator.about is None and not annotator.withdrew
    due = waiting and annotator.stage == DUE_AT[batch.about["when"]]
    return questions(batch) if due and batch.state == Batch.State.OPEN else ()


@transaction.atomic
def store(token: str, given: Mapping[str, Any]) -> None:
    """A field is named by its question's place, so that no name can clash with one of ours."""
    annotator = Annotator.locked(token)
    if asked := questions(annotator.batch):
        annotator.about = {
            question.name: answer
            for place, question in enumerate(asked, 1)
            if (answer := given.get(f"about{place}")) in [each.value for each in question.options]
        }
        annotator.save(update_fields=["about"])
