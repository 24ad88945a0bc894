"""Do the intervals of rankings hold, and how many screens does a ranking of four save?

    python benchmarks/ranking_calibration.py [--studies 400] [--annotators 30 6] [--screens 240]

The four systems, their outputs and the annotators are those of preference_calibration.py. Each
screen has a source of its own and one judgment. The truth comes from 200,000 such screens.
"""

import argparse
from itertools import combinations

import numpy as np
from preference_calibration import LEVELS, OUTPUT_SD, TASTE_SD, strengths

from evalsite.protocol.library import read_questionnaire
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.scoring import Scoring

KINDS = {
    "ranking": {"kind": "ranking", "outputs": 4},
    "best-worst": {"kind": "ranking", "outputs": 4, "best_worst": True},
    "pairs": {"kind": "preference"},
}
PAIRS = np.array(list(combinations(range(4), 2)))
# Two outputs that seem closer than this are called equal. The noise is that of one output.
TIE, NOISE = 0.3, 0.5


def simulate(random, kind, who):
    """For each screen, its systems in their places, and their ranks from 0."""
    screens, people = len(who), who.max() + 1
    lineups = PAIRS[np.arange(screens) % 6] if kind == "pairs" else np.tile(range(4), (screens, 1))
    shown = random.permuted(lineups, axis=1)
    taste = random.normal(0, TASTE_SD, (people, 4))[who[:, None], shown]
    noise = NOISE * random.lognormal(0, 0.3, people)[who, None] * random.normal(size=shown.shape)
    seen = LEVELS[shown] + random.normal(0, OUTPUT_SD, shown.shape) + taste + noise
    order = np.argsort(-seen, axis=1)
    steps = -np.diff(np.take_along_axis(seen, order, axis=1), prepend=np.inf) > TIE
    in_order = np.array([[0, 1, 1, 2]]) if kind == "best-worst" else steps.cumsum(axis=1) - 1
    ranks = np.empty(shown.shape, int)
    np.put_along_axis(ranks, order, in_order, axis=1)
    return shown, ranks


def truth(kind):
    """By arithmetic that shares nothing with the scorer. The first is the strength."""
    shown, ranks = simulate(np.random.default_rng(0), kind, np.arange(200_000))
    points = np.zeros((4, 4))
    for i, j in np.ndindex(shown.shape[1], shown.shape[1]):
        tie = 0.5 if i != j and kind != "best-worst" else 0
        won = np.where(ranks[:, i] == ranks[:, j], tie, ranks[:, i] < ranks[:, j])
        np.add.at(points, (shown[:, i], shown[:, j]), won)
    found = strengths(points / points.sum())
    if kind != "best-worst":
        return {"q": found}
    return {"q_strength": found, "q": [np.mean(1 - ranks[shown == system]) for system in range(4)]}


def study(random, kind, true, screens, people):
    """For each measure, the share of its intervals that cover, and their mean width."""
    questionnaire = read_questionnaire({"questions": {"q": {"text": "?"} | KINDS[kind]}})
    who, rows = random.integers(people, size=screens), []
    for source, (shown, ranks) in enumerate(zip(*simulate(random, kind, who), strict=True)):
        if kind == "pairs":
            answer = ("b", "tie", "a")[1 + np.sign(ranks[1] - ranks[0])]
        else:
            answer = questionnaire.questions[0].from_ranks(ranks.tolist())
        systems = zip(questionnaire.system_columns, (f"s{n}" for n in shown), strict=True)
        rows.append(
            {"id": str(source), "annotator": f"p{who[source]}", "q": answer, **dict(systems)}
        )
    scoring = Scoring(questionnaire).with_plan(seed=int(random.integers(2**32)))
    figures = Report.of(rows, scoring).by_system.figures
    for name, values in true.items():
        own = [(figures[name, f"s{system}"], value) for system, value in enumerate(values)]
        yield np.mean([(f.low <= value <= f.high, f.high - f.low) for f, value in own], axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--studies", type=int, default=400)
    parser.add_argument("--annotators", type=int, nargs="+", default=[30, 6])
    parser.add_argument("--screens", type=int, default=240)
    arguments = parser.parse_args()
    truths = {kind: truth(kind) for kind in KINDS}

    def run(kind, screens, people):
        random, true = np.random.default_rng(people), truths[kind]
        found = [list(study(random, kind, true, screens, people)) for _ in range(arguments.studies)]
        means = np.mean(found, axis=0)
        cells = (
            f"{n} {c:.1%} covered, width {w:.3f};" for n, (c, w) in zip(true, means, strict=True)
        )
        print(f"{kind:10} {screens:4} screens, {people:2} annotators:", *cells, flush=True)
        return means[0, 1]

    for people in arguments.annotators:
        for kind in ("ranking", "best-worst"):
            run(kind, arguments.screens // 4, people)
    people = arguments.annotators[0]
    wanted, screens = run("pairs", arguments.screens, people), arguments.screens // 4
    # A width falls about as the root of the screens. Two steps find the number that matches.
    for _ in range(3):
        screens = round(screens * (run("ranking", screens, people) / wanted) ** 2)
    print(f"{screens} rankings of four give intervals as narrow as {arguments.screens} pairs.")


if __name__ == "__main__":
    main()
