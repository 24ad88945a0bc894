"""How many references the vetoes stop, and how many near misses, which do claim too much.

python benchmarks/syntax/vetoes.py DATA [--split train]
"""

import argparse
from pathlib import Path

from evalsite.core.tables import read_table
from generation.intersection.syntax.vetoes import veto


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="check", choices=["check", "train"])
    options = parser.parse_args()
    path = options.data / f"pairs/intersections-{options.split}.csv"
    rows = read_table(path, required=("sentence1", "sentence2")).rows
    vetoed = {"intersection": [], "near_miss": []}
    for row in rows:
        for column, verdicts in vetoed.items():
            if row[column]:
                verdicts.append(bool(veto(row[column], [row["sentence1"], row["sentence2"]])))
    print("column,texts,vetoed")
    for column, verdicts in vetoed.items():
        print(f"{column},{len(verdicts)},{sum(verdicts) / len(verdicts):.3f}")


if __name__ == "__main__":
    main()
