"""Dealing work in packets. `dealing` says what each part does.

Everybody rates one whole packet, also where it replaces somebody who did a part. A packet wants
people until its answers, and those that its holders have yet to give, make N for every item.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import timedelta
from random import Random

from django.db.models import Q, Sum
from django.utils import timezone

from evalsite.studies.assignment.seats import SEATS_AT_ONCE
from evalsite.studies.models import Annotator, Batch, ExclusionReason, Item, Judgment, Packet

SILENCE = timedelta(minutes=10)

Status = Judgment.Status


def welcome(annotator: Annotator) -> bool:
    if annotator.queue or annotator.rated:
        return True
    batch = annotator.batch
    if (packet := _offer(batch)) is None:
        return False
    for silent in _silent(batch, packet=packet):
        if not Packet.objects.get(pk=packet.pk).wants:
            release(silent)
    annotator.packet = packet
    annotator.queue = _order(packet, Random(f"{batch.seed} {annotator.number}"))
    annotator.shown_at = timezone.now()
    reclaim(annotator)
    return True


def reclaim(annotator: Annotator) -> None:
    if annotator.queue and not annotator.excluded:
        held = annotator.reserved_until is not None
        annotator.reserved_until = timezone.now() + annotator.batch.reservation
        if not held:
            _recount_for(annotator)


def next_item(annotator: Annotator) -> int | None:
    queue = annotator.queue
    while queue and Item.objects.filter(pk=queue[0], withdrawn=True).exists():
        queue.pop(0)
    return queue[0] if queue else None


def current_seat(annotator: Annotator) -> int | None:
    return None


def move_on(annotator: Annotator, judgment: Judgment) -> None:
    annotator.queue.remove(judgment.item_id)
    if judgment.report:
        _recount_for(annotator)


def is_done(annotator: Annotator) -> bool:
    return not annotator.queue


def release(annotator: Annotator) -> None:
    annotator.reserved_until = None
    _recount_for(annotator)


def reconsider(batch: Batch, items: Collection[int]) -> None:
    for packet in batch.packets.filter(pk__in=Item.objects.filter(pk__in=items).values("packet")):
        _recount(batch, packet)


def has_work(batch: Batch) -> bool:
    return _offer(batch) is not None


def people_wanted(batch: Batch) -> int:
    return batch.packets.aggregate(people=Sum("wants", default=0))["people"]


def _offer(batch: Batch) -> Packet | None:
    """The first free packet, or else that of whoever has been silent longest."""
    if free := batch.packets.filter(wants__gt=0).order_by("number").first():
        return free
    silent = _silent(batch)
    packets = dict.fromkeys(person.packet for person in silent if person.packet)
    return next((packet for packet in packets if _wants(batch, packet, without=silent)), None)


def _silent(batch: Batch, **which: Packet) -> list[Annotator]:
    if batch.state != Batch.State.OPEN:
        return []
    lapsed = batch.annotators.filter(reserved_until__lt=timezone.now(), **which)
    return list(lapsed.select_related("packet").order_by("shown_at"))


def _wants(batch: Batch, packet: Packet, *, without: Iterable[Annotator] = ()) -> int:
    people = packet.annotators.exclude(pk__in=[person.pk for person in without])
    holds = Q(reserved_until__isnull=False)
    given = Judgment.objects.filter(
        item__packet=packet,
        status__in=[Status.COUNTED, Status.SURPLUS, Status.LATE],
        annotator__excluded=False,
    )
    answers = Counter(given.values_list("item", flat=True))
    for queue in people.filter(holds).values_list("queue", flat=True):
        answers.update(queue)
    items = packet.items.filter(withdrawn=False).values_list("pk", flat=True)
    short = batch.raters - min((answers[item] for item in items), default=batch.raters)
    paid = people.filter(holds | Q(stage=Annotator.Stage.FINISHED) | Q(excluded=True, departure=""))
    cap = batch.raters * (1 + batch.rules.reoffers)
    return max(0, min(short, cap - paid.exclude(ground=ExclusionReason.WITHDRAWAL).count()))


def _recount(batch: Batch, packet: Packet) -> None:
    packet.wants = _wants(batch, packet)
    packet.save(update_fields=["wants"])


def _recount_for(annotator: Annotator) -> None:
    annotator.save()
    if annotator.packet:
        _recount(annotator.batch, annotator.packet)


def _order(packet: Packet, random: Random) -> list[int]:
    """A few sources at a time take turns, and what shows the other sentence is last in each."""
    items = list(packet.items.order_by("number").values_list("pk", "source", "shows_other"))
    random.shuffle(items)
    by_source: dict[int, list[int]] = {}
    for item, source, _ in sorted(items, key=lambda item: item[2]):
        by_source.setdefault(source, []).append(item)
    seats = list(by_source.values())
    groups = max(1, len(seats) // SEATS_AT_ONCE)
    return [item for first in range(groups) for item in in_turns(seats[first::groups])]


def in_turns(seats: list[list[int]]) -> list[int]:
    """The seats' items, with those of each seat spread evenly."""
    places = [
        ((place + (turn + 0.5) / len(seats)) / len(seat), item)
        for turn, seat in enumerate(seats)
        for place, item in enumerate(seat)
    ]
    return [item for _, item in sorted(places)]
