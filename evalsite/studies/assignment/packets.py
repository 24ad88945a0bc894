"""Handing out packets, and counting how many more people each one needs.

A packet wants people until each of its items has N answers, counting those that its holders have
yet to give. Whatever changes something here runs under the batch's lock, and the caller saves the
annotator. docs/methods/assignment.md has the rules in full.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from django.db.models import Sum
from django.utils import timezone

from evalsite.studies.assignment import experts, order, queries
from evalsite.studies.assignment.queries import Entry
from evalsite.studies.models import Annotator, Batch, Item, Judgment, Packet

PACKETS_A_QUERY = 4

Status = Judgment.Status


class Offer(NamedTuple):
    """A packet, those of its `items` that the person may see, and those that `lack` answers.

    `replaces` has the silent annotators who lose their hold if the offer is taken.
    """

    packet: int
    items: list[Entry]
    lack: set[int]
    replaces: Collection[int]


def has_work(batch: Batch) -> bool:
    """Whether a newcomer would find any."""
    return people_wanted(batch) > 0 or (not batch.experts and bool(_offer(batch, None)))


def has_more_for(annotator: Annotator) -> bool:
    return bool(_offer(annotator.batch, annotator))


def people_wanted(batch: Batch) -> int:
    """How many newcomers fill the batch if each rates one packet, and all holders finish."""
    if batch.experts:
        return experts.people_wanted(batch)
    return batch.packets.aggregate(people=Sum("wants", default=0))["people"]


def assign(annotator: Annotator) -> bool:
    """Fill the empty queue of an annotator with their next packet. False if there is none."""
    batch = annotator.batch
    if batch.experts:
        experts.assign_all(annotator)
        return True
    if (offer := _offer(batch, annotator)) is None:
        return False
    for silent in batch.annotators.filter(pk__in=offer.replaces) if offer.replaces else ():
        release(silent)
    annotator.packets.add(offer.packet)
    if annotator.paid:  # The reward is the same for everybody, and so is the work.
        items = offer.items + _padding(annotator, offer)
    else:
        items = [item for item in offer.items if item.pk in offer.lack]
    annotator.pages_before = annotator.rated + annotator.gold_shown
    random = order.random_for(annotator)
    annotator.queue = order.with_gold(annotator, order.arrange(items, random), random)
    annotator.shown_at, annotator.reserved_until = timezone.now(), None
    hold(annotator)
    return True


def hold(annotator: Annotator) -> None:
    """They have shown that they are still there, so their queue is reserved for them."""
    if annotator.queue and not annotator.excluded and not annotator.batch.experts:
        held = annotator.reserved_until is not None
        annotator.reserved_until = timezone.now() + annotator.batch.reservation
        if not held:
            queries.save_progress(annotator)
            recount(annotator.batch, annotator.queue)


def release(annotator: Annotator) -> None:
    """Offer their queue to others. They keep it, and hold it again if they go on."""
    if annotator.reserved_until is not None:
        annotator.reserved_until = None
        queries.save_progress(annotator)
        recount(annotator.batch, annotator.queue)


def next_item(annotator: Annotator) -> int | None:
    """Drop what needs no answer from the front of their queue, and return its first item."""
    batch, queue = annotator.batch, annotator.queue
    skips_full = not (annotator.paid or annotator.excluded or batch.experts)
    while queue:
        withdrawn, repeated, counted = queries.item_state(queue[0])
        if not withdrawn and not (skips_full and counted >= batch.raters + repeated):
            return queue[0]
        queue.pop(0)
    return None


def recount(batch: Batch, items: Collection[int]) -> None:
    """Update the packets of these items, which have gained or lost answers or holders."""
    if not items:
        return
    own = Item.objects.filter(pk__in=items, packet__isnull=False)
    for packet in set(own.values_list("packet", flat=True)):
        wants = max(shortfalls(batch, packet).values(), default=0)
        Packet.objects.filter(pk=packet).update(wants=wants)


def shortfalls(batch: Batch, packet: int, *, without: Collection[int] = ()) -> dict[int, int]:
    """How many more people each of a packet's items needs, for those that need any.

    The holds of the annotators in `without` are ignored. Work by excluded people is replaced at
    most `reoffers` times, so that a batch in which everybody fails stops spending.
    """
    usable, wasted = Counter[int](), Counter[int]()
    for item, status, excluded in queries.answers_in(packet):
        if excluded:
            wasted[item] += 1
        elif status != Status.REPORT:
            usable[item] += 1
    for pk, queue, excluded in queries.queues_in(packet):
        if pk not in without:
            (wasted if excluded else usable).update(queue)
    found = {}
    for item in queries.entries("packet_id", [packet]):
        planned = batch.raters + item.repeated
        affordable = planned * (1 + batch.rules.reoffers) - wasted[item.pk]
        if (short := min(planned, affordable) - usable[item.pk]) > 0:
            found[item.pk] = short
    return found


def _offer(batch: Batch, annotator: Annotator | None) -> Offer | None:
    """The first packet that wants this person, or else that of whoever has been silent longest."""
    may_see = _may_see(annotator)
    if free := next(_offers(batch, queries.wanted_packets(batch), may_see), None):
        return free
    if batch.state != Batch.State.OPEN:
        return None
    lapsed = batch.annotators.filter(reserved_until__lt=timezone.now()).order_by("shown_at")
    silent: dict[int, list[int]] = {}
    for pk, packet in lapsed.filter(packets__isnull=False).values_list("pk", "packets"):
        holders = silent.setdefault(packet, [])
        holders.append(pk)
        if taken_over := next(_offers(batch, [packet], may_see, holders), None):
            return taken_over
    return None


def _offers(
    batch: Batch,
    packets: Sequence[int],
    may_see: Callable[[Entry], bool],
    without: Collection[int] = (),
) -> Iterator[Offer]:
    for first in range(0, len(packets), PACKETS_A_QUERY):
        some = packets[first : first + PACKETS_A_QUERY]
        visible = list(filter(may_see, queries.entries("packet_id", some)))
        for packet in some:
            if items := [item for item in visible if item.packet_id == packet]:
                short = shortfalls(batch, packet, without=without)
                if lack := {item.pk for item in items if item.pk in short}:
                    yield Offer(packet, items, lack, without)


def _may_see(annotator: Annotator | None) -> Callable[[Entry], bool]:
    """Nobody gets an item twice or two views of a source, also not as one of its outputs."""
    answered, views, spoiled = set(), {}, set()
    if annotator and annotator.rated:
        for item, source, view, shows_other in queries.answered_by(annotator):
            answered.add(item)
            views[source] = view
            if shows_other:
                spoiled.add(source)
    return lambda item: (
        item.pk not in answered
        and item.source_id not in spoiled
        and views.get(item.source_id, item.view) == item.view
    )


def _padding(annotator: Annotator, offer: Offer) -> list[Entry]:
    """Items of the first full packet, which bring a small one up to the usual size."""
    if not (count := Packet.objects.get(pk=offer.packet).padding):
        return []
    full = annotator.batch.packets.filter(padding=0).earliest("number")
    annotator.packets.add(full)
    views = {item.source_id: item.view for item in offer.items}
    others = queries.entries("packet_id", [full.pk])
    return [item for item in others if views.get(item.source_id, item.view) == item.view][:count]
