"""Real crowd ratings, read as they were published through the mappings in examples/mappings.

python benchmarks/real_ratings.py DATA [--draws 200] [--sources 30]
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from evalsite.core.tables import NamedBytes, read_table
from evalsite.protocol.plan import INTERVALS
from evalsite.results.exports.paper_table import markdown
from evalsite.results.reading import read_study
from evalsite.results.statistics.judgments import collect
from evalsite.results.statistics.report import Report

MAPPINGS = Path(__file__).resolve().parents[1] / "examples" / "mappings"
QUESTIONS = ("coherence", "consistency", "fluency", "relevance")
SUMMEVAL = 'columns = { id = "id", system = "system", annotator = "annotator" }\n' + "".join(
    f"questions.{name}.answers = [1, 2, 3, 4, 5]\n" for name in QUESTIONS
)


def snow(file):
    votes = read_table(file, required=["orig_id", "response", "gold"]).rows
    gold = {row["orig_id"]: row["gold"] for row in votes}
    tally = Counter((row["orig_id"], row["response"]) for row in votes)
    margins = [
        2 * tally[item, truth] - tally[item, "0"] - tally[item, "1"] for item, truth in gold.items()
    ]
    majority = sum((margin > 0) + (margin == 0) / 2 for margin in margins) / len(gold)
    items = read_study(file, mapping=MAPPINGS / "snow.toml").report().table("items").rows
    right = sum(row["entailed_estimate"] == gold[row["id"]] for row in items)
    print(f"{file.name}: {len(votes):,} votes on {len(gold)} items")
    print(f"Dawid-Skene {right / len(gold):.4f}; majority, a tie counting half, {majority:.4f}\n")


def scored(file, mapping):
    report = read_study(file, mapping=MAPPINGS / mapping).report()
    print(f"{file.name}: {len(report.ratings)} judgments\n{markdown(report)}")
    for row in report.table("agreement").rows:
        print(row["statistic"], row["value"], row["pairs"], row["share"], row["note"])
    print()


def coverage(file, draws, sources):
    """How often the interval from some of the sources holds a system's mean over all of them."""
    study = read_study(file, mapping=NamedBytes("summeval.toml", SUMMEVAL.encode()))
    whole, by_source = study.report().by_system, defaultdict(list)
    for row in study.judgments():
        by_source[row["id"]].append(row)
    ids = sorted(by_source)
    print(f"{file.name}: {draws} draws of {sources} sources; columns: {', '.join(QUESTIONS)}")
    for again in (False, True):
        print("with replacement" if again else "without replacement")
        random, found = np.random.default_rng(0), defaultdict(list)
        for seed in range(draws):
            drawn = enumerate(random.choice(ids, sources, replace=again))
            rows = [row | {"id": str(place)} for place, key in drawn for row in by_source[key]]
            ratings = collect(rows, study.scoring)
            for method in INTERVALS:
                scoring = study.scoring.with_plan(seed=seed, intervals=method)
                tables = Report(ratings, scoring).by_system
                # The 120 differences take most of the time, and both methods give the same.
                tables.pairs = tables.pairs * (method == INTERVALS[-1] and seed % 4 == 0)
                for key, figure in tables.figures.items():
                    _tally(found, method, key[0], figure, whole.figures[key])
                for test, true in zip(tables.tests, whole.tests, strict=False):
                    _tally(found, "difference", test.measure, test.difference, true.difference)
        for label in dict.fromkeys(label for label, _ in found):
            print(f"  {label:24}", *(f"{np.mean(found[label, q]):7.3f}" for q in QUESTIONS))


def _tally(found, name, question, figure, true):
    """A missing interval counts as one that has no width and misses."""
    low, high = (np.inf, -np.inf) if figure.low is None else (figure.low, figure.high)
    found[f"{name} covers", question].append(low <= true.value <= high)
    found[f"{name} has no width", question].append(low >= high)
    found[f"{name} mean width", question].append(max(high - low, 0))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--sources", type=int, default=30)
    arguments = parser.parse_args()
    data = arguments.data
    snow(data / "judgments" / "snow2008-rte-votes.tsv")
    scored(data / "judgments" / "rankme-quality.csv", "rankme.toml")
    scored(data / "platform-exports" / "mturk-results.csv", "mturk.toml")
    coverage(data / "judgments" / "summeval-human.csv", arguments.draws, arguments.sources)


if __name__ == "__main__":
    main()
