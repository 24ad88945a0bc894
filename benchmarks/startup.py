"""The processor time of `evalsite --help`, from start to exit, beside another checkout's.

    python benchmarks/startup.py CHECKOUT

The two run in turn. An untimed run of each comes first, which writes the bytecode.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent.parent
RUNS = 7


def children_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def cpu_seconds(checkout, home):
    env = os.environ | {"PYTHONPATH": str(checkout), "EVALSITE_HOME": home}
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, "-m", "evalsite", "--help"]
    before = children_seconds()
    subprocess.run(command, cwd=checkout, env=env, check=True, capture_output=True)
    return children_seconds() - before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    sides = parser.parse_args().checkout.resolve(), HERE
    with tempfile.TemporaryDirectory() as home:
        _, *runs = ([cpu_seconds(side, home) for side in sides] for _ in range(RUNS + 1))
    baseline, this = map(median, zip(*runs, strict=True))
    print(f"baseline {baseline:.3f} s, this {this:.3f} s, {baseline / this:.1f} times as fast")


if __name__ == "__main__":
    main()
