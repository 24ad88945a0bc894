"""Do the intervals and tests for preferences keep their promises on simulated annotators?

    python benchmarks/preference_calibration.py [--studies 1000] [--annotators 30 6] [--sources 60]

Four systems, two of them equal, meet in every pair or each meet the first. Outputs differ in
quality, and annotators in noise, in their taste for each system, in how soon they call a tie and in
their liking for a side. The truth comes from 200,000 sources, each rated by new annotators.
"""

import argparse
from itertools import combinations

import numpy as np
from scipy.optimize import minimize

from evalsite.protocol.library import builtin
from evalsite.results.statistics.bootstrap import ALPHA
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.scoring import Scoring

SCORING = Scoring(builtin("preference"))
LEVELS, RATERS = np.array([0.0, 0.3, 0.3, 0.8]), 3
OUTPUT_SD, TASTE_SD, SIDE_SD = 0.7, 0.2, 0.15
DESIGNS = {"every pair": list(combinations(range(4), 2)), "a baseline": [(0, n) for n in (1, 2, 3)]}


def simulate(random, pairs, seats):
    """The source, the annotator, the two systems and side A's part of the win, for each answer."""
    sources, people = len(seats), seats.max() + 1
    source, pair, seat = np.indices((sources, len(pairs), RATERS)).reshape(3, -1)
    who, sides = seats[source, seat], np.array(pairs)[pair]
    a, b = np.where((source + pair) % 2, sides.T, sides.T[::-1])
    quality = LEVELS + random.normal(0, OUTPUT_SD, (sources, 4))
    taste = random.normal(0, TASTE_SD, (people, 4))
    noise, width = (size * random.lognormal(0, 0.3, people)[who] for size in (0.7, 0.3))
    seen = quality[source, a] + taste[who, a] - quality[source, b] - taste[who, b]
    seen += random.normal(0, SIDE_SD, people)[who] + noise * random.standard_normal(len(who))
    return source, who, a, b, 0.5 + 0.5 * np.sign(seen) * (np.abs(seen) > width)


def strengths(points):
    """Those of Bradley and Terry, from each row's system's points against each column's."""
    start = np.zeros(len(points))
    fit = minimize(lambda s: (points * np.logaddexp(0, s - s[:, None])).sum(), start, tol=1e-9)
    return fit.x - fit.x.mean()


def truth(pairs):
    """Strengths and expected wins, by arithmetic that shares nothing with the scorer."""
    seats = np.arange(200_000 * RATERS).reshape(-1, RATERS)
    _, _, a, b, won = simulate(np.random.default_rng(0), pairs, seats)
    points, wins = np.zeros((2, 4, 4))
    for first, second, part in ((a, b, won), (b, a, 1 - won)):
        np.add.at(points, (first, second), part / len(won))
        np.add.at(wins, (first, second), part == 1)
    with np.errstate(invalid="ignore"):
        expected = np.nanmean(wins / (wins + wins.T), axis=1)
    return {"preference": strengths(points), "preference_wins": expected}


def study(random, pairs, true, sources, people, seed):
    seats = random.random((sources, people)).argsort(axis=1)[:, :RATERS]
    rows = [
        {"id": source, "annotator": f"p{who}", "system_a": f"s{a}", "system_b": f"s{b}"}
        | {"preference": {1: "a", 0.5: "tie", 0: "b"}[won]}
        for source, who, a, b, won in np.array(simulate(random, pairs, seats), object).T.tolist()
    ]
    report = Report.of([row | {"id": str(row["id"])} for row in rows], SCORING.with_plan(seed=seed))
    systems = list(report.table("systems").rows)
    covered = [
        np.mean(
            [r[f"{m}_low"] <= t <= r[f"{m}_high"] for r, t in zip(systems, values, strict=True)]
        )
        for m, values in true.items()
    ]
    equal = (
        r for r in report.table("comparisons").rows if (r["first"], r["second"]) == ("s1", "s2")
    )
    [sides] = report.table("sides").rows
    return [*covered, next(equal)["p_value"] <= ALPHA, sides["p_value"] <= ALPHA]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--studies", type=int, default=1000)
    parser.add_argument("--annotators", type=int, nargs="+", default=[30, 6])
    parser.add_argument("--sources", type=int, default=60)
    arguments = parser.parse_args()
    print("strengths covered, expected wins covered, equal systems called different, a bias found")
    for name, pairs in DESIGNS.items():
        true = truth(pairs)
        for people in arguments.annotators:
            random = np.random.default_rng(people)
            found = [
                study(random, pairs, true, arguments.sources, people, seed)
                for seed in range(arguments.studies)
            ]
            shares = (f"{share:7.1%}" for share in np.mean(found, axis=0))
            print(f"{name}, {people:2} annotators", *shares)


if __name__ == "__main__":
    main()
