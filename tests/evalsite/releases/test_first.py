"""What the first release stored. It wrote the files in first/, from simulated ratings."""

import csv
import gzip
import io
import json
import os
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from evalsite.results.exports.bundle import as_csv
from evalsite.results.reading import read_study
from evalsite.results.statistics.report import TABLES

FIRST = Path(__file__).with_name("first")
BATCHES = ("pairs", "sentences", "own", "imported", "half")
# Run on a copy of its database, which `export` migrates.
UPGRADED = f"""
import django
django.setup()
from django.core.management import call_command
from django.test import Client
for name in {BATCHES}:
    call_command("export", name, "--out", name + ".zip")

from evalsite.studies.questionnaires import find_questionnaire
from evalsite.studies.models import Batch
from evalsite.studies.records import counted
tone = find_questionnaire("tone").ready()
assert [[(o.value, o.label, o.score) for o in q.options] for q in tone.questions] == [
    [("0", "0", 0), ("10", "10", 10), ("20", "20", 20)],
    [("1", "Murky", 1), ("2", "Fair", 2), ("3", "Clear", 3)],
    [("w", "Warm", 1), ("c", "Cold", 7)],
]
launched = Batch.objects.get(name="own").questionnaire
assert tone.changed(questions=launched.questions, skips_empty=True) == launched

client, half = Client(HTTP_HOST="localhost"), Batch.objects.get(name="half")
assert 0 < counted(half) < half.slots
for person in half.annotators.all():
    while not person.ended:
        page = client.get(person.link).text
        assert person.item.texts["sentence"].split()[1] in page
        answers = {{"new_information": "no", "grammaticality": "4"}}
        answers |= {{name: right[0] for name, right in person.item.expected.items()}}
        answers = {{"action": "proceed"}} if person.stage == "feedback" else answers
        client.post(person.link, {{"step": person.step, **answers}})
        person.refresh_from_db()
assert counted(half) == half.slots

from evalsite.jobs import runner
from evalsite.jobs.models import Job
assert [runner.notes(job) for job in Job.objects.order_by("pk")] == [
    ["Something newer has taken the place of this job's outputs."],
    [],
    ["The earlier outputs of syntax stay until this job has finished."],
]
"""
# A corpus whose outputs two jobs wrote in turn, and a rerun with one more system.
GENERATED = """
INSERT INTO generation_corpus (id, name, sentences, columns, created_at)
    VALUES (1, 'c', 2, '[]', date());
INSERT INTO generation_source (id, corpus_id, key, sentences, extra)
    VALUES (1, 1, '1', '["A.", "B."]', '{}');
INSERT INTO generation_output (source_id, system, premise, text, details)
    VALUES (1, 'syntax', 0, 'C.', '{}');
"""
JOBS = [("done", ["syntax"]), ("done", ["syntax"]), ("cancelled", ["syntax", "beam"])]


def figures(text):
    return [r for r in csv.DictReader(io.StringIO(text)) if r.get("statistic") != "interval_alpha"]


def like(stored, rows):
    """Without the columns that came later, and whatever the wording of a note."""
    return [
        {c: row[c] for c in old} | ({"note": old["note"]} if row.get("note") else {})
        for old, row in zip(stored, rows, strict=True)
    ]


def tables(bundle):
    with zipfile.ZipFile(bundle) as archive:
        names = [n for n in archive.namelist() if n.startswith("tables/") and n.endswith(".csv")]
        return {name: figures(archive.read(name).decode()) for name in (*names, "items.csv")}


@pytest.mark.parametrize("name", BATCHES)
def test_its_bundles_give_their_stored_tables(name):
    study = read_study(FIRST / f"{name}.zip")
    for report in (study.report(), study.report(include_excluded=True)):
        assert [table for table in TABLES if not study.matches_stored(table, report)] == []


@pytest.mark.parametrize("name", BATCHES[:3])
def test_its_exports_give_the_same_figures(name):
    report, stored = read_study(FIRST / f"{name}.csv").report(), tables(FIRST / f"{name}.zip")
    for table in TABLES:
        old = stored[f"tables/{table}.csv"]
        assert like(old, figures(as_csv(report.table(table)))) == old


def test_its_database_gives_the_same_figures_and_its_half_finished_batch_can_be_finished(tmp_path):
    (tmp_path / "db.sqlite3").write_bytes(gzip.decompress((FIRST / "db.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(tmp_path / "db.sqlite3", isolation_level=None)) as db:
        db.executescript(GENERATED)
        for state, systems in JOBS:
            db.execute(
                "INSERT INTO generation_job (kind, queue, title, params, state, done, total, error,"
                " created_at) VALUES ('generate', 'jobs', '', ?, ?, 1, 1, '', date())",
                (json.dumps({"corpus": 1, "systems": systems, "options": {}}), state),
            )
    env = os.environ | {"EVALSITE_HOME": str(tmp_path), "DATABASE_URL": ""}
    env |= {"DJANGO_SETTINGS_MODULE": "evalsite.settings", "PYTHONPATH": str(FIRST.parents[3])}
    subprocess.run([sys.executable, "-c", UPGRADED], cwd=tmp_path, env=env, check=True)
    for name in BATCHES:
        now, stored = tables(tmp_path / f"{name}.zip"), tables(FIRST / f"{name}.zip")
        assert {path: like(stored[path], rows) for path, rows in now.items()} == stored
