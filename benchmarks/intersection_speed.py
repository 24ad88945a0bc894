"""A system's CPU time against spaCy's batched parse of the same pairs, and a worker's memory.

    OMP_NUM_THREADS=1 python benchmarks/intersection_speed.py DATA [--system segmented]

The system's time includes its own parse. Loading the models is left out on both sides. The process
loads Django and Celery first, as a worker does. Last comes a hard case at the limit of 200 tokens.
"""

import argparse
import os
import random
import resource
import sys
import tempfile
from pathlib import Path
from time import process_time

import django

from evalsite.core.tables import read_table
from evalsite.corpora.sentences import MAX_TOKENS
from generation.language.parser import parse_all
from generation.systems import get_system


def peak_megabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def timed(system, pair):
    start = process_time()
    outputs = system.generate(pair)
    return process_time() - start, outputs[0]


def hard_pair(pairs):
    """The longest sentence allowed, against its own words with every three shuffled as a block."""
    words = [word for pair in pairs for word in pair[0].split() if word.isalpha()][:MAX_TOKENS]
    blocks = [" ".join(words[start : start + 3]) for start in range(0, MAX_TOKENS, 3)]
    return " ".join(blocks), " ".join(random.Random(0).sample(blocks, len(blocks)))


def measure(pairs, system):
    system.generate(["The ferry sank on Monday.", "On Monday a boat sank."])
    results = []
    for number, pair in enumerate(pairs, 1):
        results.append(timed(system, pair))
        if number in (100, 1000):
            print(f"peak memory after {number} pairs: {peak_megabytes():.0f} MB")

    start = process_time()
    for _ in parse_all(sentence for pair in pairs for sentence in pair):
        pass
    parsing = process_time() - start

    times, outputs = zip(*results, strict=True)
    print(f"batched parse: {1000 * parsing / len(pairs):.1f} ms a pair, over {len(pairs)} pairs")
    print(f"{system.name}: {1000 * sum(times) / len(pairs):.1f} ms a pair")
    print(f"ratio: {sum(times) / parsing:.1f}; slowest pair: {max(times):.2f} s")
    print(f"empty: {sum(not output.text for output in outputs)}")
    print(f"at the time limit: {sum('timed_out' in output.details for output in outputs)}")
    print(f"hard case: {timed(system, hard_pair(pairs))[0]:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--system", default="segmented")
    args = parser.parse_args()
    rows = read_table(args.data / "pairs/train.csv", required=["sentence1", "sentence2"]).rows
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(EVALSITE_HOME=home, DJANGO_SETTINGS_MODULE="evalsite.settings")
        django.setup()
        measure([(row["sentence1"], row["sentence2"]) for row in rows], get_system(args.system, 2))


if __name__ == "__main__":
    main()
