"""Installations that are upgraded in the middle of their work.

The releases ec83c74 ("first") and 9f8de9a ("second") wrote the files in running/: a dump of each
kind of database, with half-rated batches and a waiting job, and each batch's bundle. The ratings
are simulated.
"""

import csv
import gzip
import io
import sqlite3
import subprocess
import sys
import zipfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import psycopg2
import pytest

from tests.support.servers import Postgres, Site

HERE = Path(__file__).parent
BATCHES = {"first": ["open"], "second": ["open", "packets", "experts"]}
TABLES = ("systems", "comparisons", "agreement", "annotators")


@pytest.fixture(params=[f"{r}-{kind}" for r in BATCHES for kind in ("sqlite", "postgresql")])
def dump(request):
    return request.param


@pytest.fixture
def restored(dump, start, tmp_path):
    script = gzip.decompress((HERE / f"running/{dump}.sql.gz").read_bytes()).decode()
    if dump.endswith("sqlite"):
        with closing(sqlite3.connect(tmp_path / "db.sqlite3")) as database:
            database.executescript(script)
        return Site(tmp_path)
    url = start(Postgres).database("evalsite")
    with closing(psycopg2.connect(url)) as database, database:
        database.cursor().execute(script)
    return Site(tmp_path, DATABASE_URL=url)


def rows(bundle, name):
    with zipfile.ZipFile(bundle) as archive:
        return list(csv.DictReader(io.StringIO(archive.read(name).decode("utf-8-sig"))))


def figures(table, columns):
    return Counter(tuple(row[column] for column in columns) for row in table)


def test_figures_stay_and_the_work_can_be_finished(dump, restored, tmp_path):
    names = BATCHES[dump.partition("-")[0]]
    command = [sys.executable, HERE / "finish_work.py", *names]
    env = restored.env | {"PYTHONPATH": str(HERE.parents[2])}
    subprocess.run(command, cwd=tmp_path, env=env, check=True)

    for name in names:
        for table in (f"tables/{table}.csv" for table in TABLES):
            before = rows(HERE / f"running/{dump}-{name}.zip", table)
            after = rows(tmp_path / f"{name}-upgraded.zip", table)
            columns = [column for column in before[0] if column != "note"]
            assert not figures(before, columns) - figures(after, columns), (name, table)
        judgments = rows(tmp_path / f"{name}-finished.zip", "judgments.csv")
        assert Counter(Counter(row["item"] for row in judgments).values()) == {2: 24}

    outputs = csv.DictReader(io.StringIO(restored.run("outputs", "news")))
    assert Counter(row["system"] for row in outputs) == {
        "heron": 6,
        "stork": 6,
        "other-sentence": 12,
    }
