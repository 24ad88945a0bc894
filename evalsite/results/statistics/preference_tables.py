"""The tables `wins` and `sides`."""

from functools import cached_property
from itertools import permutations

import numpy as np

from .bootstrap import Design, bootstrap
from .preferences import Preferences
from .scoring import Scoring
from .system_tables import NO_SPREAD, one_cluster
from .table import ESTIMATED, EXACT, Row, Table, numbers

ONE_SIDED = "No two systems were shown on both sides, so a bias cannot be told from their strength."


class PreferenceTables:
    def __init__(self, preferences: Preferences, scoring: Scoring) -> None:
        self.preferences, self.scoring = preferences, scoring

    @cached_property
    def wins(self) -> Table:
        rows: list[Row] = []
        for question, meetings in self.preferences.meetings.items():
            wins, tied, equal = (
                meetings.wins,
                meetings.tally(meetings.won == 0.5),
                meetings.tally(~meetings.asked),
            )
            for (i, system), (j, opponent) in permutations(enumerate(self.preferences.systems), 2):
                won, lost = int(wins[i, j]), int(wins[j, i])
                own, both = meetings.credit[i, j], meetings.credit[i, j] + meetings.credit[j, i]
                rows.append(
                    {"question": question, "system": system, "opponent": opponent}
                    | {"wins": won, "ties": int(tied[i, j] + tied[j, i]), "losses": lost}
                    | {"share": round(float(own / both), EXACT) if both else None}
                    | {"equal_texts": int(equal[i, j] + equal[j, i])}
                )
        counts = ("wins", "ties", "losses", "share", "equal_texts")
        return Table(("question", "system", "opponent", *counts), rows)

    @cached_property
    def sides(self) -> Table:
        ratings, rows = self.preferences.ratings, []
        design = Design(ratings)
        once = ratings if self.scoring.questionnaire.ranked else ratings.once()
        names = [question.name for question in self.scoring.questionnaire.questions]
        for question, meetings in self.preferences.meetings.items():
            won = once.scores[:, names.index(question)]
            row: Row = {"question": question}
            leanings = {"a": won > 0.5, "tie": won == 0.5, "b": won < 0.5}
            row |= {side: int(leans.sum()) for side, leans in leanings.items()}
            share = meetings.side_a()
            [found] = bootstrap([design.spread(share, symmetric=True)], self.scoring.plan.seed)
            row["share_a"] = numbers(share.value) if share else None
            row["note"] = "" if found else one_cluster(self.scoring) if share else ONE_SIDED
            if share and found:
                ends = np.clip([share.value - found.margin, share.value + found.margin], 0, 1)
                low, high = numbers(ends, ESTIMATED)
                row |= {"low": low, "high": high} if low < high else {"note": NO_SPREAD}
                row["p_value"] = float(f"{found.p_value(share.value - 0.5):.4g}")
            rows.append(row)
        columns = ("question", "a", "tie", "b", "share_a", "low", "high", "p_value", "note")
        return Table(columns, rows)
