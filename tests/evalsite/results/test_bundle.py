import csv
import io
import json
import zipfile
from pathlib import Path

import pytest
from django.core.management import call_command

from evalsite.core.errors import InputError
from evalsite.protocol.plan import Plan
from evalsite.results.exports.bundle import write_bundle
from evalsite.results.reading import read_study
from evalsite.results.statistics.report import TABLES
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.study import Study
from tests.support.questionnaires import INTERSECTION
from tests.support.rating_rows import crowd
from tests.support.uploads import upload

ROWS = [
    row | {"excluded": row["annotator"] == "p0", "output": "'=1+1", "topic": "NA"}
    for row in crowd(0, sources=12, people=8, systems={"=a": 2, "b": 3})
]
PLAN = Plan(seed=5, mean="arithmetic", drop_outlier=True, oracle=("b", "=a"))
SCORING = Scoring(INTERSECTION, PLAN, empty={"=a": 2, "b": 0}, simulated=True)
STUDY = Study("study", SCORING, lambda: ROWS, text_columns=["output", "topic"])


@pytest.fixture(scope="module")
def files():
    write_bundle(STUDY, file := io.BytesIO())
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def unbundle(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return read_study(upload(file.getvalue(), "study.zip"))


@pytest.mark.parametrize("include_excluded", [False, True])
def test_a_bundle_reproduces_every_table(files, include_excluded):
    study = unbundle(files)
    before, after = (each.report(include_excluded=include_excluded) for each in (STUDY, study))
    for name in TABLES:
        assert after.table(name) == before.table(name)
        assert study.matches_stored(name, after)


@pytest.mark.parametrize("name", ["bundle-1", "choice-2", "controls-2", "spans-2"])
def test_a_bundle_of_an_earlier_version_still_gives_its_stored_tables(name):
    study = read_study(Path(__file__).with_name(f"simulated-{name}.zip"))
    for report in study.report().variants():
        assert [name for name in report.tables if not study.matches_stored(name, report)] == []


def test_changed_judgments_no_longer_match_the_stored_table(files):
    study = unbundle(files | {"judgments.csv": files["judgments.csv"].replace(b",no,", b",yes,")})
    assert not study.matches_stored("systems", study.report())


def test_no_cell_of_a_bundle_is_a_formula_and_its_texts_come_back_unchanged(files):
    for name in (name for name in files if name.endswith(".csv")):
        lines = csv.reader(io.StringIO(files[name].decode()))
        assert not any(cell.startswith("=") for line in lines for cell in line), name
    rows = list(unbundle(files).judgments())
    assert {(row["system"], row["output"]) for row in rows} == {("=a", "'=1+1"), ("b", "'=1+1")}


def test_a_bundle_lists_the_items_that_nobody_has_rated():
    items = [ROWS[0] | {"item": 1}, {"id": "unrated", "system": "b", "premise": 1, "item": 2}]
    study = Study("study", Scoring(INTERSECTION), lambda: items[:1], items=lambda: items)
    write_bundle(study, file := io.BytesIO())
    assert zipfile.ZipFile(file).read("items.csv").endswith(b"\nunrated,b,1,2\n")


def test_a_bundle_tells_how_it_was_made(files):
    assert json.loads(files["wording.json"])["instructions"] == INTERSECTION.instructions
    assert set(json.loads(files["manifest.json"])["versions"]) >= {"evalsite", "numpy", "python"}
    methods = files["methods.txt"].decode()
    excluded = sum(row["excluded"] for row in ROWS)
    for fact in ("simulated", "arithmetic mean", "seed 5", "outlier", f"excluded {excluded} judg"):
        assert fact in methods


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"manifest.json": b'{"version": 99}'}, "newer Evalsite"),
        ({"manifest.json": b"[]"}, "manifest.json in study.zip: it must be a table"),
        ({"items.csv": None}, "has no items.csv"),
        ({"manifest.json": b"[" + b"{}," * 4_000_000 + b"{}]"}, "past the limit of 10 MB"),
        (dict.fromkeys(map(str, range(10_001)), b"x"), "limit of 10,000 files"),
    ],
)
def test_a_damaged_bundle_is_refused(files, change, message):
    with pytest.raises(InputError, match=message):
        unbundle({name: content for name, content in (files | change).items() if content})


@pytest.mark.parametrize("change", [(b",12,", b",13,"), (b"\nb,0.", b"\nb,1."), (b"\n", b"\n\n")])
def test_a_changed_table_no_longer_matches_its_judgments(files, change):
    study = unbundle(files | {"tables/systems.csv": files["tables/systems.csv"].replace(*change)})
    assert not study.matches_stored("systems", study.report())


def test_a_bundle_that_is_cut_short_or_expands_too_far_is_refused(files, monkeypatch):
    with pytest.raises(InputError, match="not a whole zip"):
        read_study(upload(b"PK\3\4 and no more", "study.zip"))
    monkeypatch.setattr(
        "evalsite.results.imports.bundle.MAX_BYTES", len(files["judgments.csv"]) - 1
    )
    with pytest.raises(InputError, match="expands past the limit"):
        unbundle(files)


@pytest.mark.parametrize(
    ("limit", "rows", "message"),
    [("MAX_ROWS", len(ROWS), "rows together"), ("MAX_EXCLUSIONS", 2, "limit of 2 rows")],
)
def test_a_bundles_rows_are_limited(files, monkeypatch, limit, rows, message):
    monkeypatch.setattr(f"evalsite.results.imports.bundle.{limit}", rows)
    with pytest.raises(InputError, match=message):
        unbundle(files | {"exclusions.csv": b"annotator,excluded\n" + b"p0,1\n" * 3})


def test_an_old_bundles_changed_judgments_no_longer_match():
    with zipfile.ZipFile(Path(__file__).with_name("simulated-controls-2.zip")) as archive:
        old = {name: archive.read(name) for name in archive.namelist()}
    study = unbundle(old | {"judgments.csv": old["judgments.csv"].replace(b",p,3,", b",p,4,")})
    assert not study.matches_stored("systems", study.report())


def test_whoever_withdrew_in_an_old_bundle_is_in_no_table_or_export(files, tmp_path, capsys):
    log, old = b"annotator,excluded,ground\np0,1,withdrawal\n", tmp_path / "old.zip"
    with zipfile.ZipFile(old, "w") as archive:
        for name, content in (files | {"exclusions.csv": log}).items():
            archive.writestr(name, content)
    for table in ("annotators", "pairs", "judgments"):
        call_command("score", str(old), "--table", table, "--include-excluded")
    printed = capsys.readouterr()
    assert "p1" in printed.out and "p0" not in printed.out
    assert printed.err.count("withdrew, this table equals the one") == 2
    call_command("score", str(old), "--out", str(tmp_path / "new.zip"))
    again = read_study(tmp_path / "new.zip")
    assert "p0" not in {row["annotator"] for row in again.judgments()}
    assert again.design["withdrawn"] == 1
