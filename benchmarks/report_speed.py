"""The processor time of results pages, bundles and scoring, beside the last release's.

    git worktree add ../baseline 9f8de9a
    python benchmarks/report_speed.py ../baseline [--judgments 72000] [--only page bundle ...]

The baseline launches the simulated batches, and this checkout migrates a copy of its database. So
both work on the same rows, and the script checks that they give the same scores.
"""

import argparse
import csv
import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from importlib import import_module
from itertools import combinations
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parents[1]
SYSTEMS, RATERS, PEOPLE = 4, 3, 300
SENTENCE = "The harbour authority said on day {} that the old ferry would stay until spring."
PARTS = ("page", "bundle", "preference", "small")


def run(checkout, home, *arguments, status=0):
    """A new process's processor seconds, peak megabytes and output. It must end with `status`."""
    env = os.environ | {"EVALSITE_HOME": str(home), "DATABASE_URL": "", "PYTHONPATH": str(checkout)}
    env |= {"OPENBLAS_NUM_THREADS": "1", "DJANGO_SETTINGS_MODULE": "evalsite.settings"}
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        command = [sys.executable, *map(str, arguments)]
        process = subprocess.Popen(command, env=env, cwd=checkout, stdout=out, stderr=errors)
        _, ended, usage = os.wait4(process.pid, 0)
        out.seek(0)
        errors.seek(0)
        if os.waitstatus_to_exitcode(ended) != status:
            sys.exit(f"Failed: {arguments}\n{errors.read()}")
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, out.read()


def write(path, columns, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([columns, *rows])
    return path


def launch(checkout, home, name, judgments):
    """A finished batch of intersections. Its judgments go in by SQL, for speed."""
    sources = judgments // (2 * SYSTEMS * RATERS)
    rows = (
        (n, SENTENCE.format(n), SENTENCE.format(-n - 1), f"s{k}", f"It stays {k} days, said {n}.")
        for n in range(sources)
        for k in range(SYSTEMS)
    )
    file = write(home / "outputs.csv", ("id", "sentence1", "sentence2", "system", "output"), rows)
    run(checkout, home, "-m", "evalsite", "launch", file, "--name", name, "--no-checks")
    random = np.random.default_rng(0)
    with closing(sqlite3.connect(home / "db.sqlite3")) as db, db:
        [(batch,)] = db.execute("SELECT id FROM studies_batch WHERE name = ?", [name])
        db.executemany(
            "INSERT INTO studies_annotator (id, batch_id, number, token, receipt, exits, entrance,"
            " stage, step, just_answered, rated, gold_shown, queue, cursor, departure, excluded,"
            " ground, overridden, created_at) VALUES (?, ?, ?, ?, '', '{}', '', 'finished', 0, 0,"
            " 0, 0, '[]', 0, '', 0, '', 0, '2026-01-01')",
            [(batch * PEOPLE + n, batch, n + 1, f"{batch}-{n}") for n in range(PEOPLE)],
        )
        slots = db.execute(
            "SELECT item.id, seat.id, item.source_id, item.view, seat.number FROM studies_item item"
            " JOIN studies_seat seat USING (source_id, view) WHERE item.batch_id = ?",
            [batch],
        ).fetchall()
        teams = {slot[2]: random.choice(PEOPLE, (2, RATERS), replace=False) for slot in slots}
        quality = {slot[0]: random.normal(0.3, 0.6, 2) for slot in slots}
        bias = random.normal(0, 0.4, PEOPLE)

        def row(step, item, seat, source, view, number):
            person = int(teams[source][view - 1, number - 1])
            seen = quality[item] + bias[person] + random.normal(0, 0.5, 2)
            answers = {
                "new_information": ("yes", "maybe", "no")[sum(seen[0] > (-1 / 3, 1 / 3))],
                "grammaticality": str(1 + sum(seen[1] > (-0.5, 0, 0.5))),
            }
            return batch, batch * PEOPLE + person, item, seat, step, json.dumps(answers)

        db.executemany(
            "INSERT INTO studies_judgment (batch_id, annotator_id, item_id, seat_id, step, answers,"
            " status, report, seconds, earlier, created_at)"
            " VALUES (?, ?, ?, ?, ?, ?, 'counted', '', 9.5, '[]', '2026-01-01')",
            (row(step, *slot) for step, slot in enumerate(slots)),
        )


def preferences(path, systems, sources):
    """Every pair of systems meets once on each source."""
    random = np.random.default_rng(0)
    level, pairs = random.normal(0, 0.5, systems), np.array([*combinations(range(systems), 2)])
    rows = []
    for source in range(sources):
        a, b = random.permuted(pairs, axis=1).T
        quality = level + random.normal(0, 0.5, systems)
        seen = np.digitize(quality[a] - quality[b] + random.normal(0, 0.7, len(a)), (-0.2, 0.2))
        people = random.integers(PEOPLE, size=len(a))
        rows += [
            (source, f"s{x}", f"s{y}", f"p{who}", ("b", "tie", "a")[answer])
            for x, y, who, answer in zip(a, b, people, seen, strict=True)
        ]
    return write(path, ("id", "system_a", "system_b", "annotator", "preference"), rows), len(rows)


def load_pages():
    """In the measured process. A small batch's page first brings in the libraries."""
    import_module("evalsite.wsgi")  # It sets Django up as in a web process.
    from django.contrib.auth.models import User
    from django.test import Client

    client = Client(HTTP_HOST="localhost")
    client.force_login(User.objects.get_or_create(username="me", is_staff=1, is_superuser=1)[0])

    def load(path):
        start = time.process_time()
        response = client.get(f"/admin/results/batch/{path}")
        assert response.status_code == 200 and response.getvalue()
        return time.process_time() - start

    load("1/")
    paths = {
        "the results page": "2/",
        "the same page again": "2/",
        "its scores as CSV": "2/systems.csv",
        "its items as CSV": "2/items.csv",
        "its items again": "2/items.csv",
        "the page with every tab, after those": "2/?details=1",
        "its bundle, after those": "2/bundle.zip",
        "its bundle again": "2/bundle.zip",
        "its judgments as CSV": "2/judgments.csv",
        "its judgments again": "2/judgments.csv",
    }
    print(json.dumps({label: load(path) for label, path in paths.items()}))


def show(label, pairs):
    before, now = np.median(pairs, axis=0)
    print(f"{label:52} {before:7.2f} s {now:7.3f} s {before / now:7.1f} times", flush=True)


def compare(runs, sides, label, *arguments):
    """One command on both sides. Whatever figures the baseline prints must stay the same."""
    found = [[run(*side, "-m", "evalsite", *arguments) for side in sides] for _ in range(runs)]
    show(label, [[seconds for seconds, _, _ in pair] for pair in found])
    before, now = ({r["system"]: r for r in csv.DictReader(io.StringIO(x[2]))} for x in found[0])
    for system, row in before.items():
        for column, cell in row.items():
            new = now[system][column]
            if new != cell and abs(float(new) - float(cell)) > 2e-6:
                sys.exit(f"{system} has {new} for {column}, and had {cell}.")


def measure(arguments, folder):
    sides = [(arguments.baseline.resolve(), folder / "baseline"), (HERE, folder / "now")]
    if not sides[0][1].exists():
        sides[0][1].mkdir(parents=True)
        launch(*sides[0], "small", 240)
        launch(*sides[0], "large", arguments.judgments)
    shutil.copytree(sides[0][1], sides[1][1], dirs_exist_ok=sides[1][1].exists())
    run(*sides[1], "-m", "evalsite", "migrate", "-v0")
    print(f"{f'{arguments.judgments:,} judgments':52}  baseline       now")
    runs = arguments.runs
    timed = partial(compare, runs, sides)
    if "page" in arguments.only:
        loads = [
            [json.loads(run(*side, __file__, "-", "--pages")[2]) for side in sides]
            for _ in range(runs)
        ]
        for label in loads[0][0]:
            show(label, [[times[label] for times in pair] for pair in loads])
        timed("export", "export", "large")
    if "bundle" in arguments.only:
        timed("export --out bundle.zip", "export", "large", "--out", folder / "bundle.zip")
    for sources in (10, 100) if "preference" in arguments.only else ():
        file, rows = preferences(folder / "preferences.csv", 50, sources)
        timed(f"score, a preference of 50 systems and {rows:,} rows", "score", file)
    if "small" in arguments.only:
        file = folder / "small.csv"
        run(*sides[0], "-m", "evalsite", "export", "small", "--table", "judgments", "--out", file)
        timed("score, 240 judgments", "score", file)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("baseline", type=Path)
    parser.add_argument("--judgments", type=int, default=72_000)
    parser.add_argument("--runs", type=int, default=5, help="each time is the median of so many")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the batches for a rerun")
    parser.add_argument("--pages", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.pages:
        return load_pages()
    with tempfile.TemporaryDirectory() as folder:
        return measure(arguments, arguments.keep or Path(folder))


if __name__ == "__main__":
    main()
