"""The order in which one person sees their items, and where gold items stand among them."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from random import Random

from evalsite.studies.assignment.queries import Entry
from evalsite.studies.models import Annotator, Item

# So many sources take turns, so that the outputs of one source do not come in a row.
SOURCES_AT_ONCE = 4


def random_for(annotator: Annotator) -> Random:
    return Random(f"{annotator.batch.seed} {annotator.number} {annotator.pages_before}")


def arrange(items: Sequence[Entry], random: Random) -> list[Entry]:
    """A seeded order. A document's segments stay together and in their order."""
    if items and items[0].sequence is not None:
        in_order = sorted(items, key=lambda item: item.sequence or 0)
        documents = [list(own) for _, own in groupby(in_order, key=lambda item: item.sequence)]
        random.shuffle(documents)
        return [item for document in documents for item in document]
    return interleave(list(by_source(items, random).values()))


def by_source(items: Iterable[Entry], random: Random) -> dict[int, list[Entry]]:
    """Each source's items, shuffled. One that shows another view of the source comes last."""
    shuffled = list(items)
    random.shuffle(shuffled)
    groups: dict[int, list[Entry]] = {}
    for item in sorted(shuffled, key=lambda item: item.shows_other):
        groups.setdefault(item.source_id, []).append(item)
    return groups


def interleave(groups: Sequence[Sequence[Entry]]) -> list[Entry]:
    """A few neighbouring groups at a time take turns, with each group's items spread evenly."""
    order: list[Entry] = []
    count = max(1, len(groups) // SOURCES_AT_ONCE)
    for part in range(count):
        some = groups[len(groups) * part // count : len(groups) * (part + 1) // count]
        places = [
            ((place + (turn + 0.5) / len(some)) / len(group), item)
            for turn, group in enumerate(some)
            for place, item in enumerate(group)
        ]
        order += [item for _, item in sorted(places)]
    return order


def with_gold(annotator: Annotator, items: Sequence[Entry], random: Random) -> list[int]:
    """A queue of these items, with one gold item at a seeded place in each run of them.

    Nobody gets the same gold item twice, or one in the middle of a document.
    """
    batch, shown = annotator.batch, annotator.gold_shown
    queue = [item.pk for item in items]
    if not items or not (count := batch.gold_for(len(items), shown=shown)):
        return queue
    pool = batch.items.filter(kind=Item.Kind.GOLD).order_by("number").values_list("pk", flat=True)
    gold = list(pool)
    for run in reversed(range(count)):  # From the end, so that the places before stay as they are.
        first = len(items) * run // count + 1
        place = random.randint(first, max(first, len(items) * (run + 1) // count))
        while place < len(items) and _same_document(items[place - 1], items[place]):
            place += 1
        queue.insert(place, gold[(annotator.number + shown + run) % len(gold)])
    return queue


def _same_document(one: Entry, other: Entry) -> bool:
    return one.sequence is not None and one.sequence == other.sequence
