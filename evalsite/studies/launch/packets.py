"""Cutting a batch's items into packets, as few and as even as can be found.

A group is what one person should rate together: the items of one view of a source, or one system's
segments of a document.
"""

import heapq
import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product

from evalsite.core.validation import Fault
from evalsite.studies.models import Batch, Item

PACKET_MINUTES = 15

# A packet's groups. Two groups with the same key, as a source's views have, may not share a packet.
Cut = dict[int, list[Item]]


def packet_limit(batch: Batch) -> int:
    """The most items in a packet. By default, with its gold items it takes about 15 minutes."""
    if batch.items_a_person:
        return batch.items_a_person
    pages, every = PACKET_MINUTES * 60 // batch.seconds_an_item, batch.rules.gold_every
    return max(1, pages - max(pages // every, batch.min_gold) if every else pages)


def cut_into_packets(batch: Batch, items: Sequence[Item], limit: int) -> list[list[Item]]:
    """Items that need one more judgment get packets of their own, which set the others' size."""
    if batch.experts or not items:
        return []
    longest = max(Counter(i.sequence for i in items if i.sequence is not None).values(), default=1)
    if batch.items_a_person and longest > batch.items_a_person:
        cause = f"one person rates a whole document, and the longest has {longest:,} segments"
        raise Fault(["items_a_person"], f"{cause}. Give at least that, or leave it out")
    repeated = split_into_packets([item for item in items if item.repeated], max(limit, longest))
    if 2 * (size := max(map(len, repeated), default=0)) >= limit:
        limit = size
    others = split_into_packets([item for item in items if not item.repeated], max(limit, longest))
    # Repeats come halfway, so that agreement is known before the end and the results early.
    return [*others[: len(others) // 2], *repeated, *others[len(others) // 2 :]]


def split_into_packets(items: Sequence[Item], limit: int) -> list[list[Item]]:
    """No packet has more than `limit` items, or two views of a source."""
    if not items:
        return []
    groups = sorted(_groups(items, limit), key=lambda group: -len(group[1]))
    spread = cache(lambda count: _spread(groups, count))

    def fits(count: int) -> bool:
        return max(map(_size, spread(count))) <= limit

    fewest = max(math.ceil(len(items) / limit), *Counter(source for source, _ in groups).values())
    counts = range(fewest, len(groups) + 1)
    count = fewest if fits(fewest) else counts[bisect_left(counts, True, key=fits)]
    return [[item for group in packet.values() for item in group] for packet in spread(count)]


def _groups(items: Iterable[Item], limit: int) -> Iterable[tuple[int, list[Item]]]:
    """Only a group that is over the limit by itself is split."""
    by_view: dict[tuple[int, int], list[Item]] = {}
    for item in items:
        assert item.source is not None
        key = item.source.position if item.sequence is None else item.sequence
        by_view.setdefault((key, item.view), []).append(item)
    # Every other source begins with its last view, so that a packet has different views.
    for source, view in sorted(
        by_view, key=lambda key: (key[0], -key[1] if key[0] % 2 else key[1])
    ):
        group = by_view[source, view]
        parts = math.ceil(len(group) / limit)
        yield from ((source, group[part::parts]) for part in range(parts))


def _spread(groups: list[tuple[int, list[Item]]], count: int) -> list[Cut]:
    """Each group in turn goes to the smallest packet that lacks its source; then they trade."""
    packets: list[Cut] = [{} for _ in range(count)]
    smallest = [(0, number) for number in range(count)]
    for source, group in groups:
        passed = []
        while source in packets[smallest[0][1]]:
            passed.append(heapq.heappop(smallest))
        size, number = heapq.heappop(smallest)
        packets[number][source] = group
        for entry in (*passed, (size + len(group), number)):
            heapq.heappush(smallest, entry)
    traded = True
    while traded:
        ranked = sorted(packets, key=_size)
        traded = sum(_trade(ranked[place], ranked[-1 - place]) for place in range(count // 2)) > 0
    return packets


def _trade(small: Cut, large: Cut) -> bool:
    """Move a group or swap two, if that brings the packets' sizes closer."""
    gap = _size(large) - _size(small)
    if gap < 2:
        return False
    swaps: list[tuple[int, int | None]] = [(source, source) for source in large.keys() & small]
    given = {len(group): source for source, group in large.items() if source not in small}
    taken = {len(group): source for source, group in small.items() if source not in large}
    swaps += product(given.values(), [None, *taken.values()])
    for one, other in swaps:
        if 0 < len(large[one]) - (0 if other is None else len(small[other])) < gap:
            group = large.pop(one)
            if other is not None:
                large[other] = small.pop(other)
            small[one] = group
            return True
    return False


def _size(packet: Cut) -> int:
    return sum(map(len, packet.values()))
