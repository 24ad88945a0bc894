"""Dealing work seat by seat, in a batch that has no packets. `dealing` says what each part does.

A person works on a few seats in turn, so that one source's items are spaced apart, and takes a
seat only at the moment that its first item is shown.
"""

import math
from collections.abc import Collection
from random import Random

from django.db import connection
from django.db.models import Case, Count, Max, Q, QuerySet, Value, When
from django.utils import timezone

from evalsite.studies import sql
from evalsite.studies.models import Annotator, Batch, Item, Judgment, Seat

SEATS_AT_ONCE = 4

State = Seat.State


def welcome(annotator: Annotator) -> bool:
    """Nothing is reserved until their first real item."""
    return True


def next_item(annotator: Annotator) -> int | None:
    """Put the item to show next at the front of the annotator's queue, and return it."""
    if annotator.excluded:  # There may be no limit, and so no end to work that nobody will use.
        return None
    batch, queue = annotator.batch, annotator.queue
    room = batch.share - annotator.rated - sum(len(entry) - 1 for entry in queue)
    # The last few sources join in early; left to the end, their items would come in a row.
    seat_size = batch.item_count / (batch.source_count * batch.views)
    nearly_done = min(batch.source_count - 1 - annotator.cursor, room / seat_size) < SEATS_AT_ONCE
    if room > 0 and (len(queue) < SEATS_AT_ONCE or nearly_done) and (new := _take(annotator)):
        queue.insert(0, new[: room + 1])
    elif queue:
        rested = queue[: (len(queue) + 1) // 2]
        queue.insert(0, queue.pop(queue.index(max(rested, key=len))))
    annotator.reserved_until = timezone.now() + batch.reservation if queue else None
    return queue[0][1] if queue else None


def current_seat(annotator: Annotator) -> int | None:
    """The seat of the item on screen, if it is still theirs."""
    front = annotator.queue[0] if annotator.queue else None
    return front[0] if front and front[1] == annotator.item_id else None


def move_on(annotator: Annotator, judgment: Judgment) -> None:
    """Take the item on screen off the queue, and let go of its seat if that was the last."""
    own = current_seat(annotator)
    if judgment.seat_id not in (own, None):  # It has filled a slot of another seat.
        reconsider(annotator.batch, [judgment.item_id])
    if own:
        _, _, *rest = annotator.queue.pop(0)
        if rest:
            annotator.queue.append([own, *rest])
        elif annotator.excluded:
            return  # The seat may be somebody else's by now.
        elif _unfilled(own):
            reopen(annotator.batch, Seat.objects.filter(pk=own))
        else:
            _close(own)


def is_done(annotator: Annotator) -> bool:
    return annotator.rated >= annotator.batch.share


def reclaim(annotator: Annotator) -> None:
    """After a lapse, take back the seats that nobody else has taken meanwhile."""
    if not annotator.queue or annotator.excluded:
        return
    if annotator.reserved_until is None:
        queued = [entry[0] for entry in annotator.queue]
        free = annotator.seats.filter(pk__in=queued, state=State.REOPENED)
        kept = set(free.values_list("pk", flat=True))
        free.update(state=State.HELD)
        annotator.queue = [entry for entry in annotator.queue if entry[0] in kept]
    annotator.reserved_until = timezone.now() + annotator.batch.reservation


def release(annotator: Annotator) -> None:
    """As after a lapse, the queue stays, so that somebody who is taken back can reclaim it."""
    held = list(annotator.seats.filter(state=State.HELD).values_list("pk", flat=True))
    _settle(annotator.batch, Seat.objects.filter(pk__in=held))
    annotator.reserved_until = None


def reopen(batch: Batch, seats: QuerySet[Seat]) -> None:
    """Offer seats again, but for those that exclusions have emptied too often."""
    spent = When(reoffers__gt=batch.rules.reoffers, then=Value(State.ABANDONED))
    seats.update(state=Case(spent, default=Value(State.REOPENED)))


def reconsider(batch: Batch, items: Collection[int]) -> None:
    """Reopen or close the seats of these items. A holder does so on finishing."""
    sources = Item.objects.filter(pk__in=items).values("source")
    _settle(batch, Seat.objects.filter(source__in=sources).exclude(state=State.HELD))


def has_work(batch: Batch) -> bool:
    free = batch.seats.filter(state__in=[State.UNTOUCHED, State.REOPENED])
    return free.exists() or bool(_lapsed(batch))


def people_wanted(batch: Batch) -> int:
    """A lower bound: nobody gets two seats in a source, or more than their share."""
    lapsed = Q(state=State.HELD, holder__in=_lapsed(batch))
    free = batch.seats.filter(Q(state__in=[State.UNTOUCHED, State.REOPENED]) | lapsed)
    by_source = free.values("source").annotate(count=Count("pk"))
    if not (team := by_source.aggregate(most=Max("count", default=0))["most"]):
        return 0
    missing = batch.slots - batch.judgments.filter(status=Judgment.Status.COUNTED).count()
    at_work = batch.annotators.filter(reserved_until__gt=timezone.now()).count()
    return max(0, max(team, math.ceil(missing / batch.share)) - at_work)


def _settle(batch: Batch, seats: QuerySet[Seat]) -> None:
    reopen(batch, seats.exclude(state=State.UNTOUCHED))
    for seat in seats.values_list("pk", flat=True):
        if not _unfilled(seat):
            _close(seat)


def _lapsed(batch: Batch) -> set[int]:
    if batch.state != Batch.State.OPEN:
        return set()
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    query = "SELECT id FROM studies_annotator WHERE batch_id = %s AND reserved_until < %s"
    return {pk for (pk,) in sql.run(query, batch.pk, now)}


def _take(annotator: Annotator) -> list[int] | None:
    """Take the first free seat in a source that is new to this person: [seat, item, item…]."""
    batch = annotator.batch
    if lapsed := _lapsed(batch) - {annotator.pk}:
        reopen(batch, Seat.objects.filter(holder__in=lapsed, state=State.HELD))
        Annotator.objects.filter(pk__in=lapsed).update(reserved_until=None)

    unclaimed = """NOT EXISTS (
        SELECT 1 FROM studies_claim WHERE annotator_id = %s AND source_id = studies_seat.source_id
    )"""
    while True:
        # They have a claim in every source up to the cursor that still has an untouched seat.
        untouched = _first(batch, State.UNTOUCHED, "position > %s", annotator.cursor)
        reopened = _first(batch, State.REOPENED, unclaimed, annotator.pk)
        # Within a source, untouched seats go first: whoever lapsed may still come back to theirs,
        # and could take no other.
        seat = min(filter(None, [untouched, reopened]), key=lambda s: s.position, default=None)
        if seat is None:
            return None
        if items := _unfilled(seat.pk):
            break
        _close(seat.pk)

    claim = "INSERT INTO studies_claim (annotator_id, source_id) VALUES (%s, %s)"
    sql.run(claim, annotator.pk, seat.source_id)
    seat.state, seat.holder_id = State.HELD, annotator.pk
    sql.update(seat, but=("batch", "source", "position", "view", "number"))
    if seat is untouched:
        annotator.cursor = seat.position
    mixed = [pk for pk, shows_other in items if not shows_other]
    Random(f"{batch.seed} {seat.position} {seat.view} {seat.number}").shuffle(mixed)
    return [seat.pk, *mixed, *(pk for pk, shows_other in items if shows_other)]


def _first(batch: Batch, state: State, condition: str, value: int) -> Seat | None:
    chosen = f"batch_id = %s AND state = %s AND {condition} ORDER BY position, id LIMIT 1"
    [cells] = sql.select((Seat,), f"studies_seat WHERE {chosen}", batch.pk, state, value)
    return sql.instance(Seat, cells)


def _close(seat: int) -> None:
    sql.run("UPDATE studies_seat SET state = %s WHERE id = %s", State.DONE, seat)


def _unfilled(seat: int) -> list[tuple[int, bool]]:
    """The seat's items that lack its judgment, and whether each shows the other sentence."""
    return sql.run(
        """SELECT item.id, item.shows_other
        FROM studies_seat seat JOIN studies_item item USING (source_id, view)
        WHERE seat.id = %s AND NOT item.withdrawn AND item.id NOT IN (
            SELECT item_id FROM studies_judgment WHERE seat_id = seat.id AND status = 'counted'
        )
        ORDER BY item.number""",
        seat,
    )
