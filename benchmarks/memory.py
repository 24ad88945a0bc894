"""Peak memory on small files that could take a great deal of it, each beside an ordinary one.

    python benchmarks/memory.py [--crowd 6000] [--headers 993] [--rows 100000]

Each measurement is a new process, so it includes starting Python and every import.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from report_speed import HERE, run

from evalsite.core.tables.formats import MAX_CELLS

MAPPING = 'columns = {id = "id", annotator = "who"}\nquestions.q.answers = [1, 2, 3]'


def agreement(home, text, status=0):
    """CPU seconds and peak MB of `score`, which must end with this status."""
    file, mapping, out = (Path(home) / name for name in ("in.csv", "mapping.toml", "out.csv"))
    file.write_text(text)
    mapping.write_text(MAPPING)
    command = "score", file, "--mapping", mapping, "--table", "agreement", "--out", out
    cpu, memory, _ = run(HERE, home, "-m", "evalsite", *command, status=status)
    return cpu, memory


def show(label, found, baseline):
    cpu, memory = np.divide(found, baseline)
    print(f"{label}: {found[1]:.0f} MB; {memory:.2f} times the memory, {cpu:.1f} times the CPU")


def shared_item(home, people):
    """Everybody rates one item, and nine more that they share with one other person."""

    def ratings(common):
        random = np.random.default_rng(0)
        return "id,who,q\n" + "".join(
            f"{'common' if common and not k else f'{n // 2} {k}'},p{n},{random.integers(1, 4)}\n"
            for n in range(people)
            for k in range(10)
        )

    baseline = agreement(home, ratings(common=False))
    show(f"{people:,} people who share items in twos", baseline, baseline)
    show("  and all share one", agreement(home, ratings(common=True)), baseline)


def short_rows(home, headers, rows):
    """Rows of three cells, under ever more headers."""
    body = "".join(f"{n // 3},{n % 3},{1 + n % 7 % 3}\n" for n in range(rows))

    def under(width):
        head = ",".join(["id", "who", "q", *(f"c{n}" for n in range(width - 3))])
        return agreement(home, f"{head}\n{body}", status=int(width * rows > MAX_CELLS))

    baseline = under(3)
    show(f"{rows:,} rows under 3 headers", baseline, baseline)
    for width in (MAX_CELLS // rows, headers):
        show(f"  under {width}", under(width), baseline)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--crowd", type=int, default=6000, help="people who share one item")
    parser.add_argument("--headers", type=int, default=993)
    parser.add_argument("--rows", type=int, default=100_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        shared_item(home, arguments.crowd)
        short_rows(home, arguments.headers, arguments.rows)


if __name__ == "__main__":
    main()
