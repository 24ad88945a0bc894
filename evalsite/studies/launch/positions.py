"""Where on the screen each system's output stands. Positions are balanced, and follow the seed."""

from collections import Counter
from collections.abc import Sequence
from random import Random


class Positions:
    def __init__(self, seed: int) -> None:
        self._random = Random(f"sides {seed}")
        self._on_the_left = Counter[tuple[str, str]]()
        self._stood = Counter[tuple[str, int]]()

    def swaps(self, pairs: Sequence[tuple[str, str]]) -> bool:
        """Whether two outputs change sides, given the pairs of systems that wrote them. Each two
        systems take turns on the left."""
        lead = sum(self._on_the_left[a, b] - self._on_the_left[b, a] for a, b in pairs)
        swap = lead > 0 if lead else self._random.random() < 0.5
        self._on_the_left.update((b, a) if swap else (a, b) for a, b in pairs)
        return swap

    def arrange(self, systems: Sequence[str]) -> list[str]:
        """Each system goes where it has stood least often. Ranking the same k systems k times
        therefore gives a Latin square."""
        if len(systems) < 3:
            swap = len(systems) == 2 and self.swaps([(systems[0], systems[1])])
            return list(reversed(systems) if swap else systems)
        from scipy.optimize import linear_sum_assignment  # Slow to import, and rarely needed.

        # The noise of all places together is under 1, so it only breaks ties.
        places = range(len(systems))
        costs = [
            [self._stood[system, place] + self._random.random() / len(places) for system in systems]
            for place in places
        ]
        arranged = [systems[column] for column in linear_sum_assignment(costs)[1]]
        self._stood.update(zip(arranged, places, strict=True))
        return arranged
