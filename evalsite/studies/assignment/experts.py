"""Dealing all of a batch's items to each of N people. `dealing` says what each part does.

An expert goes through the sources twice, with one view of each the first time and the other the
second. Their place is theirs until they are excluded, however long they are away.
"""

from collections.abc import Collection
from random import Random

from django.db.models import QuerySet

from evalsite.studies.assignment import packets
from evalsite.studies.assignment.seats import SEATS_AT_ONCE
from evalsite.studies.models import Annotator, Batch, Item, Judgment

next_item, current_seat, is_done = packets.next_item, packets.current_seat, packets.is_done


def welcome(annotator: Annotator) -> bool:
    if not annotator.queue and not annotator.rated:
        annotator.queue = _order(annotator)
    return True


def reclaim(annotator: Annotator) -> None:
    """Nothing lapses."""


def move_on(annotator: Annotator, judgment: Judgment) -> None:
    annotator.queue.remove(judgment.item_id)


def release(annotator: Annotator) -> None:
    """They hold nothing that others need. If they were taken back, the batch may have grown."""
    if annotator.stage == Annotator.Stage.FINISHED and annotator.batch.growth:
        _deal_the_rest(annotator)


def reconsider(batch: Batch, items: Collection[int]) -> None:
    """Everybody rates every item, whatever answers it has."""


def has_work(batch: Batch) -> bool:
    return people_wanted(batch) > 0


def people_wanted(batch: Batch) -> int:
    return max(0, batch.raters - panel(batch).count())


def panel(batch: Batch) -> QuerySet[Annotator]:
    return batch.annotators.filter(excluded=False).exclude(stage=Annotator.Stage.SCREENED_OUT)


def deal_anew(batch: Batch) -> None:
    """The batch has more sources."""
    for annotator in batch.annotators.all():
        _deal_the_rest(annotator)
        annotator.save()


def _deal_the_rest(annotator: Annotator) -> None:
    """Whoever had finished goes on from the instructions, unless nobody would use their work."""
    if annotator.ended and (annotator.excluded or annotator.stage != Annotator.Stage.FINISHED):
        return
    done = set(annotator.judgments.values_list("item", flat=True))
    annotator.queue = [item for item in _order(annotator) if item not in done]
    if annotator.ended and next_item(annotator):
        annotator.show(None, Annotator.Stage.RATING)


def _order(annotator: Annotator) -> list[int]:
    """The sources keep their order in both rounds, so that half of the batch lies between two
    views. Which view comes first alternates from source to source, and from person to person."""
    batch = annotator.batch
    real = batch.items.filter(kind=Item.Kind.REAL).order_by("number")
    items = list(real.values_list("pk", "source__position", "view", "shows_other"))
    Random(f"{batch.seed} {annotator.number}").shuffle(items)
    rounds: tuple[dict[int, list[int]], ...] = {}, {}
    for item, source, view, _ in sorted(items, key=lambda item: (item[1], item[3])):
        rounds[(source + view + annotator.number) % batch.views].setdefault(source, []).append(item)
    order = []
    for seats in (list(each.values()) for each in rounds):
        groups = max(1, len(seats) // SEATS_AT_ONCE)
        for n in range(groups):
            first, last = (len(seats) * part // groups for part in (n, n + 1))
            order += packets.in_turns(seats[first:last])
    return order
