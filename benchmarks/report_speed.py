"""The time of a full report, and the memory of an export, on simulated batches in SQLite.

    python benchmarks/report_speed.py [--report 100000] [--export 1000000]

Each measurement is a new process, so it includes starting Python and every import.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

SYSTEMS, RATERS, PEOPLE = 5, 3, 300
SENTENCE = (
    "The harbour authority said on day {} that the old ferry would stay in service until spring."
)


def build(judgments):
    """A finished batch, named for its size. Its judgments go in by SQL, for speed."""
    from django.db import connection, transaction

    from evalsite.corpora.records import OutputRecord, SourceRecord
    from evalsite.protocol.rules import NO_CHECKS
    from evalsite.results.statistics.simulation import Crowd, answers
    from evalsite.studies.launch import drafts
    from evalsite.studies.models import Annotator, Judgment
    from generation.systems import Generated

    records = [
        OutputRecord(source, f"system-{k}", Generated(f"The ferry stays for {k} days, said {n}."))
        for n in range(-(-int(judgments) // (2 * SYSTEMS * RATERS)))
        for source in [SourceRecord(str(n), (SENTENCE.format(n), SENTENCE.format(-n - 1)), {})]
        for k in range(SYSTEMS)
    ]
    design = drafts.Design(judgments, rules=NO_CHECKS, simulated=True)
    batch = drafts.launch(drafts.draft(design, records))
    people = Annotator.objects.bulk_create(Annotator(batch=batch, number=n) for n in range(PEOPLE))
    seats = batch.seats.values_list("source_id", "view", "number", "pk")
    seat = {(source, premise, number): pk for source, premise, number, pk in seats}
    items = list(batch.items.values_list("pk", "source_id", "view"))
    random = np.random.default_rng(0)
    bias, noise = Crowd().people(random, PEOPLE)
    teams = {source: random.choice(PEOPLE, (2, RATERS), replace=False) for source, _, _ in seat}
    who = np.array([teams[source][premise - 1] for _, source, premise in items])
    first, second = (
        answers(
            random, random.normal(0.3, 0.6, (len(items), 1)) + 0 * who, bias[who], noise[who], n
        )
        for n in (3, 4)
    )

    def row(index, place):
        item, source, premise = items[index]
        given = {
            "new_information": ("yes", "maybe", "no")[first[index, place]],
            "grammaticality": str(second[index, place] + 1),
        }
        person = people[who[index, place]].pk
        return batch.pk, person, item, seat[source, premise, place + 1], index, json.dumps(given)

    with transaction.atomic(), connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {Judgment._meta.db_table} (batch_id, annotator_id, item_id, seat_id,"
            " step, answers, status, report, seconds, earlier, created_at)"
            " VALUES (%s, %s, %s, %s, %s, %s, 'counted', '', 9.5, '[]', '2026-01-01')",
            (row(*slot) for slot in np.ndindex(who.shape)),
        )


def read(name):
    from evalsite.studies.models import Batch
    from evalsite.studies.records import judgment_rows

    sum(1 for _ in judgment_rows(Batch.objects.get(name=name)))


def report(name):
    """The page, with its two plots, and every table."""
    from django.template.loader import render_to_string
    from django.test import RequestFactory

    from evalsite.results.batches import batch_study
    from evalsite.results.statistics.report import TABLES
    from evalsite.results.views.context import page_context
    from evalsite.studies.models import Batch

    study = batch_study(Batch.objects.get(name=name))
    found = study.report()
    context = page_context(study, found)
    for part in ("scores", "answers", "downloads"):
        render_to_string(f"results/{part}.html", context, RequestFactory().get("/"))
    for table in TABLES:
        found.table(table)


def measure(home, *arguments, status=0):
    """CPU seconds, wall seconds and peak MB of one process."""
    env = {**os.environ, "EVALSITE_HOME": home, "DATABASE_URL": ""}
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], env=env)
    _, ended, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(ended) != status:
        sys.exit(f"Failed: {arguments}")
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--report", type=int, default=100_000)
    parser.add_argument("--export", type=int, default=1_000_000)
    parser.add_argument("--step", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.step:
        import django

        os.environ["DJANGO_SETTINGS_MODULE"] = "evalsite.settings"
        django.setup()
        return globals()[arguments.step[0]](arguments.step[1])

    with tempfile.TemporaryDirectory() as home:
        measure(home, "-m", "evalsite", "migrate", "-v0")
        sizes = sorted({arguments.report, arguments.export})
        for size in sizes:
            measure(home, __file__, "--step", "build", size)
        runs = [
            [
                measure(home, __file__, "--step", step, arguments.report)
                for step in ("read", "report")
            ]
            for _ in range(3)
        ]
        reading, whole = np.median(runs, axis=0)
        print(
            f"Full report of {arguments.report:,} judgments: {whole[0]:.1f} s of CPU "
            f"({whole[1]:.1f} s in all), {whole[2]:.0f} MB; "
            f"{whole[0] / reading[0]:.1f} times as long as only reading them"
        )
        for size in sizes:
            out = Path(home) / "judgments.csv"
            command = "-m", "evalsite", "export", size, "--table", "judgments", "--out", out
            cpu, _, memory = measure(home, *command)
            with out.open() as file:
                rows = sum(1 for _ in file) - 1
            print(f"Export of {rows:,} judgments: {cpu:.1f} s of CPU, {memory:.0f} MB")
    return None


if __name__ == "__main__":
    main()
