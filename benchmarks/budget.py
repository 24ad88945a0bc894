"""What a budget of judgments gains over a sample of sources, replayed on real ratings.

    python benchmarks/budget.py DATA [--draws 400] [--judgments 600]

A study has six systems and 200 sources, which are drawn with replacement from the rated ones. Each
judgment that a design asks for is drawn from those that people gave to that item. So the truth is
the score over all the real ratings, with every item weighing the same.
"""

import argparse
import csv
from collections import defaultdict
from itertools import combinations
from math import comb
from pathlib import Path
from random import Random

import numpy as np
from preference_calibration import strengths

from evalsite.protocol.library import builtin, read_questionnaire
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.scoring import Scoring
from evalsite.studies.launch.budget import Pick, spread

SYSTEMS, SOURCES, PEOPLE = 6, 200, 20
QUESTIONS = ("coherence", "consistency", "fluency", "relevance")
SHARES = {"a": 1, "tie": 0.5, "b": 0}


def read(file, sides):
    """The first six systems by name, and by source and lineup the rows, where all lineups have
    some."""
    with file.open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines))
    systems = sorted({row[side] for row in rows for side in sides})[:SYSTEMS]
    found = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if {row[side] for side in sides} <= set(systems):
            found[row["id"]][tuple(sorted(row[side] for side in sides))].append(row)
    return systems, [own for own in found.values() if len(own) == comb(SYSTEMS, len(sides))]


class Gec:
    """Judgments keep their real annotators."""

    size, raters, scoring = 2, (1,), Scoring(builtin("preference"))

    def __init__(self, data):
        self.systems, self.sources = read(
            data / "designs" / "gec2015-preferences.csv", ("system_a", "system_b")
        )
        points = np.zeros((SYSTEMS, SYSTEMS))
        for rows in (rows for source in self.sources for rows in source.values()):
            for row in rows:
                a, b = (self.systems.index(row[side]) for side in ("system_a", "system_b"))
                points[a, b] += SHARES[row["answer"]] / len(rows)
                points[b, a] += (1 - SHARES[row["answer"]]) / len(rows)
        self.truth = {"preference": strengths(points / points.sum())}

    def judgments(self, random, picks, sources):
        for pick in picks:
            for repeat in range(pick.times):
                row = random.choice(sources[int(pick.source)][pick.systems])
                yield row | {"id": pick.source, "preference": row["answer"], "repeat": repeat + 1}


class GecRenamed(Gec):
    """The same judgments, each under a random one of 300 names. The truth comes from GEC's eight
    annotators, so this shows the coverage without the allowance for having had others."""

    def judgments(self, random, picks, sources):
        for row in list(super().judgments(random, picks, sources)):
            yield row | {"annotator": f"p{random.randrange(300)}"}


class SummEval:
    """Each of 20 raters answers as one of the three experts did, and rates whole sources."""

    size, raters = 1, (3, 1)
    scoring = Scoring(
        read_questionnaire(
            {"questions": {name: {"text": name, "answers": [1, 2, 3, 4, 5]} for name in QUESTIONS}}
        )
    )

    def __init__(self, data):
        self.systems, self.sources = read(data / "judgments" / "summeval-human.csv", ("system",))
        self.truth = {
            name: [
                np.mean([int(row[name]) for source in self.sources for row in source[system,]])
                for system in self.systems
            ]
            for name in QUESTIONS
        }

    def judgments(self, random, picks, sources):
        experts = [random.randrange(3) for _ in range(PEOPLE)]
        teams = [random.sample(range(PEOPLE), 3) for _ in sources]
        for pick in picks:
            for system in pick.systems:
                rows = sorted(sources[int(pick.source)][system,], key=lambda row: row["annotator"])
                for person in teams[int(pick.source)][: pick.times]:
                    yield rows[experts[person]] | {"id": pick.source, "annotator": f"p{person}"}


def sampled(ratings, judgments, raters):
    """Every lineup on as many sources as the judgments allow."""
    lineups = list(combinations(ratings.systems, ratings.size))
    count = judgments // (len(lineups) * raters)
    return [Pick(str(source), lineup, raters) for source in range(count) for lineup in lineups]


def replay(ratings, picks, seed):
    """By measure: the scores' coverage and mean width, and the same for the differences."""
    random = Random(seed)
    rows = list(ratings.judgments(random, picks, random.choices(ratings.sources, k=SOURCES)))
    tables = Report.of(rows, ratings.scoring.with_plan(seed=seed)).by_system
    for name, values in ratings.truth.items():
        true = dict(zip(ratings.systems, values, strict=True))
        scores = [(tables.figures[name, system], true[system]) for system in true]
        tests = (test for test in tables.tests if test.measure == name)
        gaps = [(test.difference, true[test.first] - true[test.second]) for test in tests]
        yield [*_held(scores), *_held(gaps)]


def _held(figures):
    """A missing interval counts as one that misses."""
    known = [(f.low <= true <= f.high, f.high - f.low) for f, true in figures if f.low is not None]
    covered, widths = np.reshape(known, (-1, 2)).T
    return covered.sum() / len(figures), widths.mean() if known else np.nan


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--draws", type=int, default=400)
    parser.add_argument("--judgments", type=int, default=600)
    arguments = parser.parse_args()
    for ratings in (kind(arguments.data) for kind in (Gec, GecRenamed, SummEval)):
        print(f"{type(ratings).__name__}: {len(ratings.sources)} sources;", *ratings.systems)
        print("  design, measure: scores covered, their width, differences covered, their width")
        available = dict.fromkeys(map(str, range(SOURCES)), ratings.systems)
        designs = {
            f"sample, {raters} an item": sampled(ratings, arguments.judgments, raters)
            for raters in ratings.raters
        }
        designs["budget"] = spread(available, arguments.judgments, size=ratings.size)
        for design, picks in designs.items():
            found = [list(replay(ratings, picks, seed)) for seed in range(arguments.draws)]
            label = f"{design} ({len({pick.source for pick in picks})} sources)"
            means, errors = np.nanmean(found, axis=0), np.nanstd(found, axis=0) / len(found) ** 0.5
            for name, row, error in zip(ratings.truth, means, errors, strict=True):
                cells = " ".join(
                    f"{row[i]:6.1%} ± {error[i]:.1%} {row[i + 1]:6.3f}" for i in (0, 2)
                )
                print(f"  {label:32} {name:12} {cells}", flush=True)


if __name__ == "__main__":
    main()
