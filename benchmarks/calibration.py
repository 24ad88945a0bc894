"""Do the intervals, tests and power forecasts keep their promises on simulated studies?

    python benchmarks/calibration.py [--studies 1000] [--annotators 30 6] [--sources 100]

Each study is a default intersection batch of two systems. Sources differ in difficulty, outputs in
quality, and simulated annotators in bias, in noise and in their taste for each system. The truth is
the score of a study with a million sources, each rated by new annotators.
"""

import argparse
from dataclasses import replace

import numpy as np

from evalsite.protocol.library import builtin
from evalsite.results.statistics.bootstrap import ALPHA, Design, bootstrap, critical_value
from evalsite.results.statistics.estimates import Scores
from evalsite.results.statistics.power import POWER, pilot_variances, smallest_difference
from evalsite.results.statistics.ratings import MISSING, Ratings
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.statistics.simulation import Crowd, answers

SCORING = Scoring(builtin("intersection"))
MEASURES = [measure.name for measure in SCORING.questionnaire.all_measures]
RATERS = 3
SOURCE_SD, OUTPUT_SD, PREMISE_SD, TASTE_SD = 0.4, 0.4, 0.2, 0.1
LABELS = (
    *("smoothed intervals cover", "percentile intervals cover", "those over sources alone"),
    *("equal systems called different", "smoothing widens by, median"),
)


def simulate(random, crowd, sources, people, seats, level, gap):
    """Answers by source, system, premise, rater and question. `seats` names each one's rater."""
    quality = (
        level
        + np.array([0, gap]).reshape(1, 2, 1, 1, 1)
        + random.normal(0, SOURCE_SD, (sources, 1, 1, 1, 2))
        + random.normal(0, OUTPUT_SD, (sources, 2, 1, 1, 2))
        + random.normal(0, PREMISE_SD, (sources, 2, 2, 1, 2)) * [1, 0]
    )
    who = np.broadcast_to(seats[:, None], (sources, 2, 2, RATERS))
    system = np.arange(2).reshape(1, 2, 1, 1)
    columns = []
    for question, options in enumerate((3, 4)):
        bias, noise = crowd.people(random, people)
        bias = bias[who] + random.normal(0, TASTE_SD, (people, 2))[who, system]
        hidden = np.broadcast_to(quality[..., question], who.shape)
        columns.append(answers(random, hidden, bias, noise[who], options))
    return who, np.stack(columns, axis=-1)


def study(random, crowd, sources, people, level, gap=0.0):
    seats = random.random((sources, people)).argsort(axis=1)[:, : 2 * RATERS]
    who, given = simulate(random, crowd, sources, people, seats.reshape(-1, 2, RATERS), level, gap)
    source, system, premise, _ = np.indices(who.shape).reshape(4, -1)
    return Ratings(
        *(range(sources), ["a", "b"], range(people), range(4 * sources)),
        *(
            source,
            system,
            premise + 1,
            np.full(len(source), 2),
            who.ravel(),
            (source * 2 + system) * 2 + premise,
        ),
        excluded=np.zeros(len(source), bool),
        answers=given.reshape(-1, 2),
        counts=np.zeros((len(source), 2)),
        rival=np.full(len(source), MISSING),
        scores=given.reshape(-1, 2) / [2, 3],
        written=given.reshape(-1, 2),
    )


def truth(crowd, level, gap, sources):
    """The second system's measures, by arithmetic that shares nothing with the scorer."""
    seats = np.arange(sources * 2 * RATERS).reshape(sources, 2, RATERS)
    _, both = simulate(np.random.default_rng(0), crowd, sources, seats.size, seats, level, gap)
    given = both[:, 1]
    first, second = (given[..., 0].mean(axis=2) / 2).T
    validity = np.mean(2 * first * second / np.maximum(first + second, 1e-12))
    fluency = given[..., 1].mean() / 3
    return np.array([validity, fluency, 2 * validity * fluency / (validity + fluency)])


def equal_systems(random, crowd, true, arguments, people, level):
    """By what is counted, study and measure."""
    found = {label: [] for label in LABELS}
    for seed in range(arguments.studies):
        ratings = study(random, crowd, arguments.sources, people, level=level)
        scores, design = Scores(ratings, SCORING), Design(ratings)
        own = [scores.estimate(name, "b") for name in MEASURES]
        gaps = [scores.difference(name, "a", "b") for name in MEASURES]
        spreads = [design.spread(estimate, (0, 1)) for estimate in own]
        spreads += [*(replace(spread, room=None) for spread in spreads), *map(design.spread, gaps)]
        sure = bootstrap(spreads, seed)
        errors = true - [estimate.value for estimate in own]
        below, above = np.array([(each.below, each.above) for each in sure[:6]]).T.reshape(2, 2, 3)
        t = critical_value(arguments.sources - 1)
        cells = (
            *((-below <= errors) & (errors <= above)),
            np.abs(errors) <= [t * spread.variances[0] ** 0.5 for spread in spreads[:3]],
            [each.p_value(gap.value) <= ALPHA for gap, each in zip(gaps, sure[6:], strict=True)],
            (below + above)[0] / np.maximum((below + above)[1], 1e-9) - 1,
        )
        for label, cell in zip(LABELS, cells, strict=True):
            found[label].append(cell)
    return found


def power(random, crowd, curve, arguments, people):
    """Run a pilot, forecast from it, then run the batch with just the forecast difference."""
    detected, forecasts = [], []
    for seed in range(arguments.studies):
        pilot = study(random, crowd, arguments.pilot, max(6, people // 3), arguments.level)
        forecast = smallest_difference(
            pilot_variances(pilot, SCORING),
            sources=arguments.sources,
            raters=RATERS,
            views=2,
            annotators=people,
            systems=2,
        )
        gap = np.interp(forecast, *curve)
        ratings = study(random, crowd, arguments.sources, people, arguments.level, gap)
        difference = Scores(ratings, SCORING).difference("validity", "b", "a")
        [found] = bootstrap([Design(ratings).spread(difference)], seed)
        detected.append(difference.value > 0 and found.p_value(difference.value) <= ALPHA)
        forecasts.append(forecast)
    return np.mean(detected), np.mean(forecasts)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--studies", type=int, default=1000)
    parser.add_argument("--annotators", type=int, nargs="+", default=[30, 6])
    parser.add_argument("--sources", type=int, default=100)
    parser.add_argument("--pilot", type=int, default=30, help="the pilot's sources, or 0 for none")
    parser.add_argument("--level", type=float, default=0.3, help="the outputs' hidden quality")
    parser.add_argument("--bias", type=float, default=Crowd.bias)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    crowd = replace(Crowd(), bias=arguments.bias)
    level = arguments.level
    true = truth(crowd, level, 0, 1_000_000)
    gaps = np.linspace(0, 1, 11 if arguments.pilot else 1)
    validities = np.array([truth(crowd, level, gap, 100_000)[0] for gap in gaps])
    curve = validities - validities[0], gaps

    print(f"{arguments.studies} simulated studies; columns: {', '.join(MEASURES)}")
    print("the truth", *(f"{value:.3f}" for value in true))
    for people in arguments.annotators:
        random = np.random.default_rng([arguments.seed, people])
        print(f"\n{people} annotators, {arguments.sources} sources")
        for label, cells in equal_systems(random, crowd, true, arguments, people, level).items():
            average = np.median if "median" in label else np.mean
            print(f"  {label:32}", *(f"{share:7.1%}" for share in average(cells, axis=0)))
        if arguments.pilot:
            detected, forecast = power(random, crowd, curve, arguments, people)
            print(f"  forecast {forecast:.3f}: power {detected:.1%}, promised {POWER:.0%}")


if __name__ == "__main__":
    main()
