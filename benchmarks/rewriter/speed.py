"""The time and memory of `rewrite`, beside those of another checkout in the same run.

    python benchmarks/rewriter/speed.py PAIRS [--baseline CHECKOUT] [--cores 1 2]

Each measurement is a new process. It gets the first two sentences of every row, since a baseline
may take only pairs, in batches as `evalsite intersect` makes them. Times are taken after the
models have loaded.
"""

import argparse
import csv
import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

BATCH = 32


def measure(path):
    # As in a default install. spaCy and CTranslate2 would import these if they found them.
    sys.modules.update(torch=None, transformers=None)
    from generation.systems import get_system

    with path.open(encoding="utf-8-sig", newline="") as file:
        pairs = [(row["sentence1"], row["sentence2"]) for row in csv.DictReader(file)]
    system = get_system("rewrite")
    system.generate(["It rained all day.", "It rained on Monday."])
    processor, clock = time.process_time(), time.perf_counter()
    for first in range(0, len(pairs), BATCH):
        system.generate_all(pairs[first : first + BATCH])
    seconds = time.process_time() - processor, time.perf_counter() - clock
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps([*(total / len(pairs) for total in seconds), megabytes]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--baseline", type=Path)
    parser.add_argument("--cores", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        measure(options.pairs)
        return
    runs = [("baseline", options.baseline, 1)] if options.baseline else []
    runs += [("this checkout", Path(__file__).parents[2], cores) for cores in options.cores]
    print("| code | cores | processor s a pair | clock s a pair | peak MB |")
    for name, checkout, cores in runs:
        settings = {
            "PYTHONPATH": str(checkout.resolve()),
            "OMP_NUM_THREADS": str(cores),
            "OPENBLAS_NUM_THREADS": "1",
        }
        command = [sys.executable, __file__, options.pairs, "--child"]
        processor, clock, peak = json.loads(
            subprocess.check_output(command, env=os.environ | settings)
        )
        print(f"| {name} | {cores} | {processor:.3f} | {clock:.3f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
