"""Cutting a batch's items into packets of whole seats, as few and as even as can be found."""

import heapq
import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product

from evalsite.studies.models import Item

# A packet has, for each of its sources, the items of one view.
Cut = dict[int, list[Item]]


def split_into_packets(items: Sequence[Item], limit: int) -> list[list[Item]]:
    """No packet has more than `limit` items, or both views of a source."""
    seats = sorted(_seats(items, limit), key=lambda seat: -len(seat[1]))
    spread = cache(lambda count: _spread(seats, count))

    def fits(count: int) -> bool:
        return max(map(_size, spread(count))) <= limit

    fewest = max(math.ceil(len(items) / limit), *Counter(source for source, _ in seats).values())
    counts = range(fewest, len(seats) + 1)
    count = fewest if fits(fewest) else counts[bisect_left(counts, True, key=fits)]
    return [[item for seat in packet.values() for item in seat] for packet in spread(count)]


def _seats(items: Iterable[Item], limit: int) -> Iterable[tuple[int, list[Item]]]:
    """Only a seat that is over the limit by itself is split."""
    by_view: dict[tuple[int, int], list[Item]] = {}
    for item in items:
        assert item.source is not None
        by_view.setdefault((item.source.position, item.view), []).append(item)
    for (source, _), seat in by_view.items():
        parts = math.ceil(len(seat) / limit)
        yield from ((source, seat[part::parts]) for part in range(parts))


def _spread(seats: list[tuple[int, list[Item]]], count: int) -> list[Cut]:
    """Each seat in turn goes to the smallest packet that lacks its source; then they trade."""
    packets: list[Cut] = [{} for _ in range(count)]
    smallest = [(0, number) for number in range(count)]
    for source, seat in seats:
        passed = []
        while source in packets[smallest[0][1]]:
            passed.append(heapq.heappop(smallest))
        size, number = heapq.heappop(smallest)
        packets[number][source] = seat
        for entry in (*passed, (size + len(seat), number)):
            heapq.heappush(smallest, entry)
    traded = True
    while traded:
        ranked = sorted(packets, key=_size)
        traded = sum(_trade(ranked[place], ranked[-1 - place]) for place in range(count // 2)) > 0
    return packets


def _trade(small: Cut, large: Cut) -> bool:
    """Move a seat or swap two, if that brings the packets' sizes closer."""
    gap = _size(large) - _size(small)
    if gap < 2:
        return False
    swaps: list[tuple[int, int | None]] = [(source, source) for source in large.keys() & small]
    given = {len(seat): source for source, seat in large.items() if source not in small}
    taken = {len(seat): source for source, seat in small.items() if source not in large}
    swaps += product(given.values(), [None, *taken.values()])
    for one, other in swaps:
        if 0 < len(large[one]) - (0 if other is None else len(small[other])) < gap:
            seat = large.pop(one)
            if other is not None:
                large[other] = small.pop(other)
            small[one] = seat
            return True
    return False


def _size(packet: Cut) -> int:
    return sum(map(len, packet.values()))
