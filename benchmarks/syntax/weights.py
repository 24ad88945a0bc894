"""Learn the ranking that `syntax` ships with, from pairs with a reference intersection.

python benchmarks/syntax/weights.py DATA
"""

import argparse
import json
import zlib
from pathlib import Path

from evalsite.core.tables import read_table
from evalsite.core.typography import plain
from generation.intersection.syntax import ranking, training
from generation.language.parser import parse

COLUMNS = "id", "sentence1", "sentence2", "intersection"


def is_held_out(row):
    """One pair in 14 is for development."""
    return zlib.crc32(row["id"].encode()) % 14 == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pairs", type=int, default=1200, help="How many to learn from.")
    options = parser.parse_args()
    rows = read_table(options.data / "pairs/intersections-train.csv", required=COLUMNS).rows
    rows = [row for row in rows if row["intersection"] and not is_held_out(row)][: options.pairs]
    pairs = [
        ([parse(plain(row[column])) for column in ("sentence1", "sentence2")], row["intersection"])
        for row in rows
    ]
    weights = training.learn(pairs)
    ranking.SHIPPED_WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")
    print(f"Learned {len(weights)} weights from {len(pairs):,} pairs.")


if __name__ == "__main__":
    main()
