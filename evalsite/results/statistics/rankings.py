"""Where each ranking put each of its systems, and the counting score of best-worst scaling."""

from dataclasses import dataclass

import numpy as np

from evalsite.protocol.kinds.ranking import Ranking

from .estimates import Estimate
from .ratings import MISSING, Ints, Ratings, distinct


@dataclass(frozen=True)
class Places:
    """An entry for each judgment and each system on its screen. `row` is one of the judgment's
    rows in the ratings. `place` is an index in the question's `classes`: the number of outputs that
    were ranked higher, or else 0 for the best, 1 for the middle and 2 for the worst."""

    row: Ints
    source: Ints
    system: Ints
    place: Ints
    sources: int

    @classmethod
    def of(cls, ratings: Ratings, index: int, question: Ranking) -> "Places":
        assert ratings.lineup is not None
        rows = ratings.first_rows()
        answers, code = distinct(ratings.written[rows, index].tolist())
        places = np.full((len(answers), question.outputs), MISSING)
        for at, answer in enumerate(answers):
            groups, higher = question.groups(answer) if answer else [], 0
            for group in groups:
                is_worst = question.best_worst and group is groups[-1]
                places[at, group] = 2 if is_worst else higher
                higher += len(group)
        lineup, places = ratings.lineup[rows], places[code]
        judgment, _ = found = np.nonzero((places != MISSING) & (lineup != MISSING))
        row = rows[judgment]
        return cls(row, ratings.source[row], lineup[found], places[found], len(ratings.sources))

    def best_minus_worst(self, system: int) -> Estimate | None:
        """The times that it was best, less those that it was worst, over those that it was
        shown."""
        own = self.system == system
        if not own.any():
            return None
        score = 1 - self.place[own]
        sources = np.bincount(self.source[own], None, self.sources) > 0
        mean = float(score.mean())
        return Estimate(mean, sources, self.row[own], (score - mean) / len(score))
