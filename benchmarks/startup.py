"""The CPU time of `evalsite intersect` on one pair, from start to exit, beside another checkout's.

    python benchmarks/startup.py CHECKOUT [--python PYTHON]

PYTHON has the packages that CHECKOUT needs. Each of the demo's first pairs is given to the two in
turn. An untimed run comes first, which gets the language data and writes the bytecode.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from evalsite.core.tables import read_table, write_table

HERE = Path(__file__).resolve().parent.parent
PAIRS = 7


def cpu_seconds(python, checkout, pairs, home):
    env = os.environ | {"PYTHONPATH": str(checkout), "EVALSITE_HOME": str(home)}
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [python, "-m", "evalsite", "intersect", pairs]
    before = sum(os.times()[2:4])  # The user and the system time of child processes.
    subprocess.run(command, cwd=checkout, env=env, check=True, capture_output=True)
    return sum(os.times()[2:4]) - before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--python", default=sys.executable)
    args = parser.parse_args()
    sides = {"baseline": (args.python, args.checkout.resolve()), "this": (sys.executable, HERE)}
    table = read_table(HERE / "generation/demo_pairs.csv", required=["sentence1", "sentence2"])

    with tempfile.TemporaryDirectory() as folder:

        def both(row):
            write_table(table.columns, [row], pairs := Path(folder, "pair.csv"))
            return [cpu_seconds(*side, pairs, Path(folder, name)) for name, side in sides.items()]

        both(table.rows[0])
        runs = list(map(both, table.rows[:PAIRS]))

    columns = dict(zip(sides, zip(*runs, strict=True), strict=True))
    for name, values in (columns | {"ratio": [theirs / ours for theirs, ours in runs]}).items():
        print(f"{name}: median {median(values):.2f}, from {min(values):.2f} to {max(values):.2f}")


if __name__ == "__main__":
    main()
