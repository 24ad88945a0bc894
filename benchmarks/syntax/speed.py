"""Processor time a pair for `syntax` or `verified`, beside spaCy's batched parse of the same pairs.

python benchmarks/syntax/speed.py DATA [--system verified] [--out OUTPUTS.csv]
"""

import argparse
import csv
import time
from pathlib import Path

from generation.language.parser import parse_all
from generation.systems import get_system
from generation.tables import read_table

WARM_UP = ["Police said the old ferry sank on Monday.", "The ferry sank, officials reported."]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--system", default="syntax")
    parser.add_argument("--out", type=Path, help="Also save the outputs, for the judge.")
    options = parser.parse_args()
    rows = read_table(
        options.data / "pairs/check.csv", required=("id", "sentence1", "sentence2")
    ).rows
    system = get_system(options.system)
    system.generate(WARM_UP)

    times, outputs = [], []
    for row in rows:
        start = time.process_time()
        (output,) = system.generate([row["sentence1"], row["sentence2"]])
        times.append(time.process_time() - start)
        outputs.append([row["id"], system.name, "", output.text])
    start = time.process_time()
    for _ in parse_all(row[column] for row in rows for column in ("sentence1", "sentence2")):
        pass
    parsing = time.process_time() - start

    print("system,pairs,ms_a_pair,slowest_ms,parse_ms_a_pair,ratio")
    figures = sum(times) / len(rows), max(times), parsing / len(rows)
    print(system.name, len(rows), *(f"{1000 * f:.1f}" for f in figures), sep=",", end=",")
    print(f"{sum(times) / parsing:.1f}")
    if options.out:
        with options.out.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["id", "system", "premise", "output"], *outputs])


if __name__ == "__main__":
    main()
