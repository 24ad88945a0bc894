"""The table `judges` on SummEval: beside SciPy, and how often its intervals cover.

python -m benchmarks.judges DATA [--draws 200] [--sources 30]
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import stats

from evalsite.core.tables import read_table
from evalsite.results.imports.judges import read_judges
from evalsite.results.reading import read_study
from evalsite.results.statistics.report import Report

MAPPING = Path(__file__).resolve().parents[1] / "examples" / "mappings" / "summeval.toml"
SHOWN = ("pearson", "pearson_within", "spearman_within", "kendall", "agreement", "people_agreement")


def means(rows, question):
    """Sources by systems, from the file's own cells."""
    found = defaultdict(list)
    for row in rows:
        found[row["id"], row["system"]].append(int(row[question]))
    systems = len({system for _, system in found})
    return np.reshape([np.mean(found[key]) for key in sorted(found)], (-1, systems))


def by_scipy(x, y):
    found = {"kendall": stats.kendalltau(x.mean(0).round(9), y.mean(0).round(9))[0]}
    for name, measure in {"pearson": stats.pearsonr, "spearman": stats.spearmanr}.items():
        found[name] = measure(x.ravel(), y.ravel())[0]
        varied = [(a, b) for a, b in zip(x.T, y.T, strict=True) if np.ptp(a) and np.ptp(b)]
        found[f"{name}_within"] = np.mean([measure(a, b)[0] for a, b in varied])
    return found


def beside_scipy(comparisons, files):
    people, models = (read_table(file, required=["id"]).rows for file in files)
    gaps, by_judge = [], defaultdict(list)
    for each in comparisons:
        own, question = [r for r in models if r["judge"] == each.judge.name], each.question.name
        expected = by_scipy(means(own, question), means(people, question))
        gaps += [abs(each.figures[name].value - value) for name, value in expected.items()]
        by_judge[each.judge.name].append([each.figures[name].value for name in SHOWN])
    print(f"{len(gaps)} correlations differ from SciPy's by at most {max(gaps):.0e}")
    print(f"{'mean of the questions':22}", *SHOWN)
    for name, figures in by_judge.items():
        print(f"{name:22}", *(f"{value:.3f}" for value in np.mean(figures, axis=0)))
    print(*(each.verdict for each in comparisons), sep="\n")


def coverage(study, judge, draws, sources):
    """Sources are drawn with replacement, so the figure from all of them is the truth."""

    def figures(people, answers, seed):
        scoring, judges = study.scoring.with_plan(seed=seed), [replace(judge, rows=answers)]
        for each in Report.of(people, scoring, judges=judges).by_judge.comparisons:
            yield from (((n, each.question.name, ""), f) for n, f in each.figures.items())
            yield from ((("bias", each.question.name, s), f) for s, f in each.bias.items())

    whole, by_source = (
        dict(figures(study.judgments(), judge.rows, 0)),
        defaultdict(lambda: ([], [])),
    )
    for side, rows in enumerate((study.judgments(), judge.rows)):
        for row in rows:
            by_source[row["id"]][side].append(row)
    random, covers = np.random.default_rng(0), defaultdict(lambda: defaultdict(list))
    for seed in range(draws):
        drawn = list(enumerate(random.choice(sorted(by_source), sources)))
        sides = (
            [r | {"id": str(n)} for n, key in drawn for r in by_source[key][s]] for s in (0, 1)
        )
        for key, figure in figures(*sides, seed):
            covered = figure.low is not None and figure.low <= whole[key].value <= figure.high
            covers[key[0]][key[1]].append(covered)
    print(f"{judge.name}: {draws} draws of {sources} sources; {', '.join(covers['bias'])}")
    for name, questions in covers.items():
        print(f"{name:22}", *(f"{np.mean(each):.3f}" for each in questions.values()))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--sources", type=int, default=30)
    arguments = parser.parse_args()
    files = [arguments.data / "judgments" / f"summeval-{who}.csv" for who in ("human", "judge")]
    study = read_study(files[0], mapping=MAPPING)
    judges, _ = read_judges(files[1], study, "")
    beside_scipy(replace(study, judges=lambda: judges).report().by_judge.comparisons, files)
    [judge] = (each for each in judges if each.name == "gpt-4o")
    coverage(study, judge, arguments.draws, arguments.sources)


if __name__ == "__main__":
    main()
