"""Write the files that the shipped adapter learned from, and those held out to tune on.

python benchmarks/rewriter/split.py DATA FOLDER
"""

import re
import sys
import zlib
from pathlib import Path

from evalsite.core.tables import read_table, write_table

TRAINING_REDUCTIONS, HELD_OUT_REDUCTIONS = 5_000, 500
COLUMNS = ["id", "sentence1", "sentence2", "sentence3", "intersection"]
DOUBT = re.compile(r"\b(?:alleg|claim|accus|rumou?r|suspect|believ|report)", re.IGNORECASE)


def one_in(count, row):
    return zlib.crc32(row["id"].encode()) % count == 0


def without_added_hedge(rows):
    """Some labels add a "reportedly" that no input has, mostly for a routine "police said".

    The word is removed. Where an input may cast real doubt, the row is left out instead.
    """
    for row in rows:
        row = {column: row.get(column, "") for column in COLUMNS}
        inputs = " ".join(row[column] for column in COLUMNS[1:-1]).lower()
        label = row["intersection"]
        if "reportedly" not in label.lower() or "reportedly" in inputs:
            yield row
        elif not DOUBT.search(inputs):
            label = re.sub(r"^Reportedly,? | reportedly", "", label)
            yield row | {"intersection": label[0].upper() + label[1:], "corrected": True}


def main(data: Path, folder: Path) -> None:
    def read(path):
        return list(without_added_hedge(read_table(path, required=["id"]).rows))

    def write(name, rows):
        write_table(COLUMNS, [{c: row[c] for c in COLUMNS} for row in rows], folder / f"{name}.csv")

    folder.mkdir(parents=True, exist_ok=True)
    leads = read(data / "pairs/leads-train.csv")
    write("leads", [row for row in leads if not one_in(9, row)])
    write("leads-dev", [row for row in leads if one_in(9, row)])

    pairs = read(data / "pairs/intersections-train.csv")
    write("pairs-dev", [row for row in pairs if one_in(14, row)])
    pairs = [row for row in pairs if not one_in(14, row)]
    pairs += read(Path(__file__).with_name("made-up-pairs.csv"))
    write("pairs", pairs)
    # What a second stage of training repeats, so that the writer does not forget close paraphrases.
    made_up = ("made-", "own-")
    review = [r for r in pairs if "corrected" in r or r["id"].startswith(made_up) or one_in(3, r)]
    write("review", review)

    cuts = read_table(data / "compression/google-train.csv", required=["id"])
    write_table(cuts.columns, cuts.rows[:TRAINING_REDUCTIONS], folder / "reductions.csv")
    write_table(cuts.columns, cuts.rows[-HELD_OUT_REDUCTIONS:], folder / "reductions-dev.csv")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
