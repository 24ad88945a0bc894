"""Which answers count: for each item, the first N of people who are not excluded.

That depends only on the answers and on who is excluded now, not on the order of exclusions.
Everything here runs under the batch's lock.
"""

from collections import defaultdict
from collections.abc import Collection

from evalsite.studies.assignment import packets, queries
from evalsite.studies.models import Batch, Item, Judgment

Status = Judgment.Status
# A late answer came after the batch had closed, and stays out of the results unless it reopens.
IN_TIME = (Status.COUNTED, Status.EXCLUDED, Status.SURPLUS)
REAL = (*IN_TIME, Status.LATE)


def store(judgment: Judgment) -> None:
    """Save a new answer to a real item, in the item's first free slot if it has one."""
    if judgment.batch.state == Batch.State.CLOSED:
        judgment.status = Status.LATE
    elif judgment.annotator.excluded:
        judgment.status = Status.EXCLUDED
    else:
        judgment.slot = _free_slot(judgment.batch, judgment.item)
        judgment.status = Status.COUNTED if judgment.slot else Status.SURPLUS
    queries.insert(judgment)


def refill(batch: Batch, items: Collection[int]) -> None:
    """Give every answer to these items the status that it should have now."""
    judgments = Judgment.objects.filter(item__in=items, status__in=IN_TIME).order_by("pk")
    eligible: dict[int, int] = defaultdict(int)
    changes: dict[str, list[int]] = defaultdict(list)
    fields = ("pk", "item", "item__repeated", "status", "annotator__excluded")
    for pk, item, repeated, status, excluded in judgments.values_list(*fields):
        if not excluded:
            eligible[item] += 1
        due = Status.COUNTED if eligible[item] <= batch.raters + repeated else Status.SURPLUS
        if (due := Status.EXCLUDED if excluded else due) != status:
            changes[due].append(pk)
    promoted = changes.pop(Status.COUNTED, [])
    for status, demoted in changes.items():
        Judgment.objects.filter(pk__in=demoted).update(status=status, slot=None)
    for judgment in Judgment.objects.filter(pk__in=promoted).select_related("item"):
        judgment.status, judgment.slot = Status.COUNTED, _free_slot(batch, judgment.item)
        judgment.save(update_fields=["slot", "status"])
    packets.recount(batch, items)


def admit_late(batch: Batch) -> None:
    late = batch.judgments.filter(status=Status.LATE)
    items = set(late.values_list("item", flat=True))
    late.update(status=Status.SURPLUS)
    refill(batch, items)


def _free_slot(batch: Batch, item: Item) -> int | None:
    filled = queries.filled_slots(item.pk)
    return min(set(range(1, batch.raters + item.repeated + 1)) - filled, default=None)
