"""How many judgments a second are stored, beside other products and in a large batch?

    python -m benchmarks.rating --turkle ENVIRONMENT --potato ENVIRONMENT --earlier ENVIRONMENT

docs/methods/benchmarks/rating.md has the method, and the commands that install the peers.
"""

import argparse
import os
import statistics
import sys
from collections import Counter
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.rating.items import RATERS
from benchmarks.rating.load import CLIENTS, Crowd
from benchmarks.rating.products import Evalsite, Potato, Turkle

ITEMS, MANY_ITEMS = 1_500, 150_000
# Near the end of a batch some clients would find nothing left.
MAX_JUDGMENTS = ITEMS * RATERS * 2 // 3
ROUNDS = 5
OTHERS = {"earlier": Evalsite, "turkle": Turkle, "potato": Potato}
COLUMNS = "{:<24}{:>8}{:>9}{:>10}{:>11}{:>9}{:>14}{:>8}"
SHORTCUTS = ("frames", "shared_commits", "sql")


def beside_others(options):
    products = {"ours": Evalsite} | {
        key: partial(product, environment=getattr(options, key).absolute())
        for key, product in OTHERS.items()
        if getattr(options, key)
    }
    rates, names, errors = {key: [] for key in products}, {}, Counter()
    for run in range(options.runs):
        heading(f"Run {run + 1}: {ITEMS:,} items, {RATERS} judgments each")
        for key in reversed(products) if run % 2 else products:
            with ExitStack() as stack:
                crowd = gather(stack, products[key], ITEMS)
                crowd.work(seconds=options.seconds, judgments=options.judgments)
                names[key] = crowd.product.name
                rates[key].append(report(names[key], crowd))
                errors[names[key]] += len(crowd.tally.errors)
    print(f"\nThe median of {options.runs} runs, with their range")
    for key, name in names.items():
        print(f"{name}: {spread(rates[key], '.1f')} judgments a second")
    for title, keys in {
        "the faster peer": ("turkle", "potato"),
        "the earlier": ["earlier"],
    }.items():
        if others := [rates[key] for key in keys if key in rates]:
            ratios = [
                ours / max(theirs) for ours, *theirs in zip(rates["ours"], *others, strict=True)
            ]
            print(f"Evalsite to {title}: {spread(ratios, '.2f')} times")
    return errors


def spread(values, style):
    return f"{statistics.median(values):{style}} ({min(values):{style}} to {max(values):{style}})"


def at_scale(options):
    heading("Evalsite by the size of its batch")
    with ExitStack() as stack:
        small, large = (gather(stack, Evalsite, items) for items in (ITEMS, MANY_ITEMS))
        in_turns((small, large), options)
        ratio = report(f"{ITEMS:,} items", small) / report(f"{MANY_ITEMS:,} items", large)
    print(f"A cycle in the large batch: {ratio:.2f} times as long")
    print(f"Launching the large batch: {large.product.launch_seconds:.1f} s")
    return Counter({small.product.name: len(small.tally.errors + large.tally.errors)})


def ablation(options):
    """Each run has a new batch for every variant, and they are rated in turns."""
    gains, errors = {shortcut: [] for shortcut in SHORTCUTS}, Counter()
    for run in range(options.runs):
        heading(f"Run {run + 1}: Evalsite with and without each shortcut")
        with ExitStack() as stack:
            variants = (partial(Evalsite, without=shortcut) for shortcut in (None, *SHORTCUTS))
            crowds = [gather(stack, variant, ITEMS) for variant in variants]
            in_turns(crowds, options)
            whole, *rates = (report(crowd.product.name, crowd) for crowd in crowds)
            errors.update({crowd.product.name: len(crowd.tally.errors) for crowd in crowds})
        for shortcut, rate in zip(SHORTCUTS, rates, strict=True):
            gains[shortcut].append(whole / rate)
    for shortcut, ratios in gains.items():
        print(f"With {shortcut.replace('_', ' ')}: {spread(ratios, '.2f')} times as fast")
    return errors


def in_turns(crowds, options):
    """So that a change in the machine's other work falls on all of them."""
    for crowd in crowds * ROUNDS:
        crowd.work(seconds=options.seconds / ROUNDS, judgments=options.judgments // ROUNDS)


def gather(stack, product, items):
    folder = Path(stack.enter_context(TemporaryDirectory(prefix="evalsite-rating-")))
    return Crowd(product(stack, folder, items))


def heading(title):
    print(f"\n{title}")
    times = "median ms", "95% ms", "processor ms"
    print(COLUMNS.format("", "stored", "seconds", "a second", *times, "errors"))


def report(name, crowd):
    """Print the crowd's row, and return its stored judgments a second."""
    stored, tally = crowd.stored(), crowd.tally
    if len(tally.cycles) < 2:
        sys.exit(f"{name} finished under two cycles. Errors: {dict(Counter(tally.errors))}")
    rate, cuts = stored / tally.seconds, statistics.quantiles(tally.cycles, n=20)
    figures = f"{tally.seconds:.1f}", f"{rate:.1f}", round(cuts[9] * 1000), round(cuts[18] * 1000)
    used = f"{tally.processor_seconds / stored * 1000:.1f}"
    print(COLUMNS.format(name, stored, *figures, used, len(tally.errors)), flush=True)
    for error, times in Counter(tally.errors).most_common(3):
        print(f"  {times} × {error}")
    return rate


def main():
    parts = {"peers": beside_others, "scale": at_scale, "ablation": ablation}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.rating", description=__doc__)
    add = parser.add_argument
    add("--only", choices=parts, help="run one part; only the first needs peers")
    add("--turkle", type=Path, metavar="ENVIRONMENT", help="a virtual environment with Turkle")
    add("--potato", type=Path, metavar="ENVIRONMENT", help="a virtual environment with Potato")
    add("--earlier", type=Path, metavar="ENVIRONMENT", help="one with an earlier Evalsite")
    add("--runs", type=int, default=ROUNDS, help="how often each product is set up and rated")
    add("--seconds", type=float, default=30, help="the longest that a product is rated for")
    add("--judgments", type=int, default=MAX_JUDGMENTS, help="the most that a product is sent")
    options = parser.parse_args()
    if not CLIENTS * ROUNDS <= options.judgments <= MAX_JUDGMENTS:
        parser.error(f"--judgments must be {CLIENTS * ROUNDS} to {MAX_JUDGMENTS}")
    given = {key: folder for key in OTHERS if (folder := getattr(options, key))}
    if options.only in (None, "peers") and not (given and options.runs > 0):
        parser.error("give --turkle, --potato or --earlier and at least one run, or another part")
    for key, folder in given.items():
        if not (
            folder / "bin" / (program := "evalsite" if key == "earlier" else "gunicorn")
        ).exists():
            parser.error(f"--{key} must name a virtual environment that has {program}")
    print(f"{CLIENTS} clients, {os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")
    errors = sum(
        (parts[name](options) for name in parts if options.only in (None, name)), Counter()
    )
    if errors:
        sys.exit("Errors: " + ", ".join(f"{count} in {name}" for name, count in errors.items()))


if __name__ == "__main__":
    main()
