"""Experts: N named people each hold all of a batch's items, until they are excluded."""

from evalsite.studies.assignment import order, queries
from evalsite.studies.models import Annotator, Batch

Stage = Annotator.Stage


def people_wanted(batch: Batch) -> int:
    panel = batch.annotators.filter(excluded=False).exclude(stage=Stage.SCREENED_OUT)
    return max(0, batch.raters - panel.count())


def assign_all(annotator: Annotator) -> None:
    """Queue every item that they have not answered. The caller saves them.

    An expert who had finished goes on from the instructions, unless they are excluded.
    """
    if annotator.ended and (annotator.excluded or annotator.stage != Stage.FINISHED):
        return
    answered = set(annotator.judgments.values_list("item", flat=True))
    left = [item for item in _in_rounds(annotator) if item.pk not in answered]
    annotator.queue = order.with_gold(annotator, left, order.random_for(annotator))
    if annotator.ended and annotator.queue:
        annotator.show(None, Stage.RATING)


def _in_rounds(annotator: Annotator) -> list[queries.Entry]:
    """One round through the sources for each view, so that a source's views lie far apart.

    Which view comes first changes from source to source, and from one expert to the next.
    """
    batch, random = annotator.batch, order.random_for(annotator)
    items = queries.entries("batch_id", [batch.pk])
    if batch.document:
        return order.arrange(items, random)
    position = dict(batch.sources.values_list("pk", "position"))
    rounds: list[list[queries.Entry]] = [[] for _ in range(batch.views)]
    for item in items:
        turn = position[item.source_id] + item.view + annotator.number
        rounds[turn % batch.views].append(item)
    arranged = []
    for each in rounds:
        groups = order.by_source(each, random)
        arranged += order.interleave(
            [groups[pk] for pk in sorted(groups, key=position.__getitem__)]
        )
    return arranged
