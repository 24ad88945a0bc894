"""Write the files that the shipped adapter learned from, and those held out to tune on.

python benchmarks/rewriter/split.py DATA FOLDER
"""

import sys
import zlib
from pathlib import Path

from evalsite.core.tables import read_table, write_table

TAUGHT_REDUCTIONS, HELD_OUT_REDUCTIONS = 5_000, 500


def main(data: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    pairs = read_table(data / "pairs/intersections-train.csv", required=["id"])
    held_out = {row["id"] for row in pairs.rows if zlib.crc32(row["id"].encode()) % 14 == 0}
    for name, held in (("pairs", False), ("pairs-dev", True)):
        rows = [row for row in pairs.rows if (row["id"] in held_out) == held]
        write_table(pairs.columns, rows, folder / f"{name}.csv")
    cuts = read_table(data / "compression/google-train.csv", required=["id"])
    write_table(cuts.columns, cuts.rows[:TAUGHT_REDUCTIONS], folder / "reductions.csv")
    write_table(cuts.columns, cuts.rows[-HELD_OUT_REDUCTIONS:], folder / "reductions-dev.csv")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
