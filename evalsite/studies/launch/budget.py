"""Spreading a budget of judgments over sources and systems. This module needs no database.

Sources differ more than raters do, so an interval narrows most when nearly every judgment goes to
a new item, and the items cover as many sources as possible. Outputs that are rated one at a time
are compared on the sources that their systems share, so there a source is taken with all of them.
"""

import math
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

# A tenth of the judgments repeat an item, for agreement, but no fewer and no more than these.
MIN_REPEATS, MAX_REPEATS = 30, 200
# So many sources are considered for each lineup.
CANDIDATES = 8

# The systems whose outputs stand on one screen, sorted by name.
Lineup = tuple[str, ...]


class Pick(NamedTuple):
    """These systems' outputs for this source get `times` judgments."""

    source: str
    systems: Lineup
    times: int = 1


def spread(
    systems_by_source: Mapping[str, Collection[str]],
    judgments: int,
    *,
    size: int = 1,
    baseline: str = "",
    raters: int | None = None,
    seed: int = 0,
    cost: Callable[[str, Lineup], int] = lambda source, systems: 1,
) -> list[Pick]:
    """Choose what is rated, with `size` outputs on a screen, for at most `judgments` in all.

    With `raters`, every pick gets that many judgments. Otherwise most get one, and some two.
    `cost` is the number of items that a pick makes: one for each view, or none for a tie.
    """
    repeats = min(max(judgments // 10, MIN_REPEATS), MAX_REPEATS, judgments // 4)
    room = judgments // raters if raters else judgments - repeats
    random = Random(f"budget {seed}")
    if size == 1:
        groups = _whole_sources(systems_by_source, random)
    else:
        groups = ([pick] for pick in _comparisons(systems_by_source, size, baseline, random))
    picks, spent = list[Pick](), 0
    for group in groups:
        price = sum(cost(pick.source, pick.systems) for pick in group)
        # The repeats give way if nothing could be rated otherwise.
        if spent >= room or spent + price > (room if spent or raters else judgments):
            break
        picks += group
        spent += price
    if raters or not spent:
        return [pick._replace(times=raters or 1) for pick in picks]
    times, left = divmod(judgments, spent)
    repeated = _repeated(picks, left, cost, random)
    return [pick._replace(times=times + 1 if pick in repeated else times) for pick in picks]


class Rankings:
    """Chooses who is ranked together, so that all systems, and all pairs, meet equally often."""

    def __init__(self, size: int, random: Random) -> None:
        self._size, self._random = size, random
        self._systems, self._pairs = Counter[str](), Counter[tuple[str, str]]()

    def next(self, systems: Collection[str], *, last: Collection[str] = ()) -> Lineup:
        """Those in `last` are taken only to fill the screen."""
        left, chosen = self._random.sample(sorted(systems), len(systems)), list[str]()

        def use(system: str) -> tuple[bool, int, int]:
            met = sum(self._pairs[system, other] for other in chosen)
            return system in last, self._systems[system], met

        while left and len(chosen) < self._size:
            left.remove(system := min(left, key=use))
            chosen.append(system)
        self._systems.update(chosen)
        self._pairs.update((a, b) for a in chosen for b in chosen)
        return tuple(sorted(chosen))

    def covering(self, systems: Collection[str]) -> list[Lineup]:
        """As few lineups as show each of these systems once."""
        lineups: list[Lineup] = []
        for _ in range(math.ceil(len(systems) / self._size)):
            lineups.append(self.next(systems, last={s for lineup in lineups for s in lineup}))
        return lineups


def _whole_sources(
    systems_by_source: Mapping[str, Collection[str]], random: Random
) -> Iterator[list[Pick]]:
    for source in random.sample(list(systems_by_source), len(systems_by_source)):
        yield [Pick(source, (system,)) for system in sorted(systems_by_source[source])]


def _comparisons(
    systems_by_source: Mapping[str, Collection[str]], size: int, baseline: str, random: Random
) -> Iterator[Pick]:
    """The lineups take turns, and each goes to one of the sources that have had the fewest."""
    available = {source: set(systems) for source, systems in systems_by_source.items()}
    systems = sorted(set[str]().union(*available.values()))
    usable = [source for source, own in available.items() if len(own) >= size]
    waiting = deque(random.sample(usable, len(usable)))
    taken: dict[str, set[Lineup]] = {source: set() for source in usable}

    def rank(source: str, lineup: Lineup) -> tuple[int, int]:
        overlap = sum(system in other for other in taken[source] for system in lineup)
        return len(taken[source]), overlap

    # Two whole rounds of lineups for which no source is left mean that all are used up.
    failures, patience = 0, 2 * len(systems) ** 2
    for lineup in _lineups(systems, size, baseline, random):
        if not waiting or failures > patience:
            return
        fitting = (s for s in waiting if available[s].issuperset(lineup) and lineup not in taken[s])
        if not (some := list(islice(fitting, CANDIDATES))):
            failures += 1
            continue
        failures, source = 0, min(some, key=lambda source: rank(source, lineup))
        taken[source].add(lineup)
        waiting.remove(source)
        if len(taken[source]) < math.comb(len(available[source]), size):
            waiting.append(source)
        yield Pick(source, lineup)


def _lineups(systems: Sequence[str], size: int, baseline: str, random: Random) -> Iterator[Lineup]:
    """Without end, and so that wherever it stops, all have had their turn equally often."""
    rankings = Rankings(size, random)
    while len(systems) >= size:
        if size == 2:
            shuffled = random.sample(systems, len(systems))
            pairs = (tuple(sorted(pair)) for pair in _round_robin(shuffled))
            yield from (pair for pair in pairs if not baseline or baseline in pair)
        else:
            yield rankings.next(systems)


def _round_robin(systems: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Every pair once, by the circle method: within a round, no system appears twice."""
    fixed, *circle = [None, *systems] if len(systems) % 2 else systems
    for turn in range(len(circle)):
        table = [fixed, *circle[turn:], *circle[:turn]]
        for place in range(len(table) // 2):
            if (one := table[place]) is not None and (other := table[-1 - place]) is not None:
                yield one, other


def _repeated(
    picks: Sequence[Pick], judgments: int, cost: Callable[[str, Lineup], int], random: Random
) -> set[Pick]:
    """The picks that get one more judgment. The lineup that has had the fewest comes first."""
    met = Counter(pick.systems for pick in picks)
    queue, earlier = [], Counter[Lineup]()
    for place, pick in enumerate(random.sample(picks, len(picks))):
        if price := cost(pick.source, pick.systems):
            queue.append((met[pick.systems] + earlier[pick.systems], place, price, pick))
            earlier[pick.systems] += 1
    repeated = set()
    for _, _, price, pick in sorted(queue):
        if price <= judgments:
            repeated.add(pick)
            judgments -= price
    return repeated
