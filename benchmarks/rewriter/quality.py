"""Intersections against references, by counting words: no model judges them.

    evalsite intersect PAIRS --system rewrite --out outputs.csv
    python benchmarks/rewriter/quality.py PAIRS outputs.csv

PAIRS has the columns id, sentence1, sentence2, any more sentences, and intersection, which is empty
where the sentences share no claim.
"""

import re
import sys
from collections import Counter, defaultdict
from statistics import mean

from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from evalsite.core.tables import read_table

SENTENCES = [f"sentence{number}" for number in range(1, 7)]
stem = PorterStemmer().stem


def words(text):
    return re.findall(r"\w+", text.lower())


def content(text):
    return {stem(word) for word in words(text) if word not in ENGLISH_STOP_WORDS and len(word) > 1}


def measures(pair, output):
    ours, theirs = Counter(words(output)), Counter(words(pair["intersection"]))
    both = ours.total() + theirs.total()
    yield "word F1", 2 * (ours & theirs).total() / both if both else 1
    if not theirs:
        yield "silent where it should be", not output
        return
    yield "silent where it should not be", not output
    common = set.intersection(*(content(pair[name]) for name in SENTENCES if pair.get(name)))
    if common:
        yield "common words kept", len(common & content(output)) / len(common)
    if said := content(output):
        yield "unsupported words", len(said - common - content(pair["intersection"])) / len(said)


def main(pairs_path, outputs_path):
    columns = ["id", "sentence1", "sentence2", "intersection"]
    pairs = {row["id"]: row for row in read_table(pairs_path, required=columns).rows}
    found = defaultdict(lambda: defaultdict(list))
    for row in read_table(outputs_path, required=["id", "system", "output"]).rows:
        for name, value in measures(pairs[row["id"]], row["output"]):
            found[row["system"]][name].append(value)
    for system, figures in found.items():
        for name, values in sorted(figures.items()):
            print(f"| {system} | {name} | {mean(values):.3f} | {len(values)} pairs |")


if __name__ == "__main__":
    main(*sys.argv[1:])
