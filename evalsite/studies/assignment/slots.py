"""Which answers count: for each item, the first N of people who are not excluded.

That depends only on the answers and on who is excluded now, not on the order of exclusions.
Everything here runs under the batch's lock.
"""

from collections import defaultdict
from collections.abc import Collection

from evalsite.studies import sql
from evalsite.studies.assignment.strategy import dealer
from evalsite.studies.models import Batch, Item, Judgment, Seat

Status = Judgment.Status
# A late answer came after the batch had closed, and stays out of the results unless it reopens.
IN_TIME = (Status.COUNTED, Status.EXCLUDED, Status.SURPLUS)
REAL = (*IN_TIME, Status.LATE)


def store(judgment: Judgment) -> None:
    """Save a new answer to a real item, in the slot of its own seat if it can."""
    if judgment.batch.state == Batch.State.CLOSED:
        judgment.status = Status.LATE
    elif judgment.annotator.excluded:
        judgment.status = Status.EXCLUDED
    else:
        judgment.status = Status.COUNTED
        if judgment.seat_id and sql.insert(judgment):  # The database refuses a slot that is filled.
            return
        if free := _free_seats(judgment.item):
            judgment.seat_id = free[0]
        else:
            judgment.status = Status.SURPLUS
    judgment.save()


def refill(batch: Batch, items: Collection[int]) -> None:
    """Give every answer to these items the status that it should have now."""
    judgments = Judgment.objects.filter(item__in=items, status__in=IN_TIME).order_by("pk")
    eligible: dict[int, int] = defaultdict(int)
    changes: dict[str, list[int]] = defaultdict(list)
    for pk, item, status, excluded in judgments.values_list(
        "pk", "item", "status", "annotator__excluded"
    ):
        eligible[item] += not excluded
        due = Status.COUNTED if eligible[item] <= batch.raters else Status.SURPLUS
        if (due := Status.EXCLUDED if excluded else due) != status:
            changes[due].append(pk)
    promoted = changes.pop(Status.COUNTED, [])
    for status, demoted in changes.items():
        Judgment.objects.filter(pk__in=demoted).update(status=status)
    for judgment in Judgment.objects.filter(pk__in=promoted).select_related("item"):
        if judgment.seat_id not in (free := _free_seats(judgment.item)):
            judgment.seat_id = free[0]
        judgment.status = Status.COUNTED
        judgment.save(update_fields=["seat", "status"])
    dealer(batch).reconsider(batch, items)


def admit_late(batch: Batch) -> None:
    late = batch.judgments.filter(status=Status.LATE)
    items = set(late.values_list("item", flat=True))
    late.update(status=Status.SURPLUS)
    refill(batch, items)


def _free_seats(item: Item) -> list[int]:
    filled = item.judgments.filter(status=Status.COUNTED).values("seat")
    seats = Seat.objects.filter(source=item.source_id, view=item.view).exclude(pk__in=filled)
    return list(seats.order_by("number").values_list("pk", flat=True))
