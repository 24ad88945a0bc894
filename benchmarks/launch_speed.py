"""The processor time of launching a batch for `reduction`, beside an earlier checkout's.

git worktree add ../baseline 9f8de9a
python -m benchmarks.launch_speed ../baseline [--sources 3000]
"""

import argparse
import csv
import resource
import statistics
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from evalsite.protocol.library import builtin
from tests.support.servers import Site

HERE = Path(__file__).resolve().parents[1]
SYSTEMS = 4


def write_outputs(path, sources):
    """Sentences of 15 to 40 words, from each of which every system cuts one or two passages."""
    random, words = Random(0), builtin("reduction").instructions.split()
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "sentence", "system", "output"])
        for source in range(sources):
            sentence = random.choices(words, k=random.randint(15, 40))
            for system in range(SYSTEMS):
                kept = list(sentence)
                for _ in range(random.randint(1, 2)):
                    first = random.randrange(len(kept))
                    del kept[first : first + random.randint(1, 6)]
                writer.writerow([source, " ".join(sentence), f"s{system}", " ".join(kept)])


def processor_seconds(site, *arguments):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    site.run(*arguments)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("baseline", type=Path)
    parser.add_argument("--sources", type=int, default=3000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    command = [sys.executable, "-P", "-m", "evalsite"]
    with TemporaryDirectory() as folder:
        write_outputs(file := Path(folder, "outputs.csv"), options.sources)
        compiled = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{folder}/compiled"}
        sites = [
            Site(Path(folder, name), command, PYTHONPATH=str(checkout.resolve()), **compiled)
            for name, checkout in (("baseline", options.baseline), ("now", HERE))
        ]
        write_outputs(small := Path(folder, "small.csv"), 10)
        for site in sites:  # This makes the database, and compiles the modules.
            site.run("launch", small, "--name", "first", "--questionnaire", "reduction")
        ratios = []
        for run in range(options.runs):
            launch = "launch", file, "--name", f"run {run}", "--questionnaire", "reduction"
            before, now = (processor_seconds(site, *launch) for site in sites)
            ratios.append(before / now)
            print(f"baseline {before:.2f} s, now {now:.2f} s, {ratios[-1]:.1f} times", flush=True)
    print(f"{options.sources:,} sources: {statistics.median(ratios):.1f} times as fast")


if __name__ == "__main__":
    main()
