"""Processor time a pair beside spaCy's batched parse, and word F1 against the references.

python benchmarks/syntax/speed.py DATA [--system NAME] [--out OUTPUTS.csv]
"""

import argparse
import csv
import time
from pathlib import Path
from statistics import mean

from evalsite.core.tables import read_table
from generation.intersection.syntax.training import overlap
from generation.language.parser import parse_all
from generation.systems import get_system

WARM_UP = ["Police said the old ferry sank on Monday.", "The ferry sank, officials reported."]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--system", default="syntax")
    parser.add_argument("--out", type=Path, help="Also save the outputs, for the judge.")
    options = parser.parse_args()
    columns = "id", "sentence1", "sentence2", "intersection"
    rows = read_table(options.data / "pairs/intersections-check.csv", required=columns).rows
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

    print("system,pairs,ms_a_pair,slowest_ms,parse_ms_a_pair,ratio,word_f1,empty")
    figures = sum(times) / len(rows), max(times), parsing / len(rows)
    print(system.name, len(rows), *(f"{1000 * f:.1f}" for f in figures), sep=",", end=",")
    texts = [output[-1] for output in outputs]
    f1 = mean(overlap(text, row["intersection"])[0] for text, row in zip(texts, rows, strict=True))
    print(f"{sum(times) / parsing:.1f},{f1:.3f},{texts.count('')}")
    if options.out:
        with options.out.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["id", "system", "premise", "output"], *outputs])


if __name__ == "__main__":
    main()
