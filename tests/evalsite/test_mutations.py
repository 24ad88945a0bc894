"""Whatever is changed in a file of one of our formats, it gives a result or one message."""

import csv
import io
import json
import tomllib
import zipfile
from pathlib import Path

import pytest
import tomli_w
from django.db import transaction

from evalsite.protocol.study_file import StudyFile
from evalsite.results.batches import batch_study
from evalsite.results.exports.bundle import MANIFEST, write_bundle
from evalsite.results.imports.files import read_study
from evalsite.results.imports.storage import import_ratings, imported_study
from evalsite.results.views.context import page_context
from tests.support.batches import launch_file
from tests.support.mutations import damaged, mutated, survives
from tests.support.uploads import upload

ROOT = Path(__file__).parents[2]
RELEASED = ROOT / "tests/evalsite/releases/first"
SPAN = '"[{""start"": 0, ""end"": 1, ""label"": ""minor""}]"'
RATINGS = "item,who,by,rival,side,text,state,q,grade,r_1,r_2,t.no,t.yes,marks,best\n" + "".join(
    f"{n},{who}{side},{by},z,{side},A b.,{'ok' if n else 'bad'},{1 + (n + side) % 3},"
    f"{'YN'[who == by]},{10 * n + side},7.5,{n % 2},{1 - n % 2},{SPAN},{'LR'[side - 1]}\n"
    for n in range(3)
    for who in "xy"
    for by in "xy"
    for side in (1, 2)
)
KEYS = {"id": "item", "annotator": "who", "system": "by"}
MAPPINGS = [
    {
        "version": 1,
        "header_rows": 1,
        "missing": ["NA", -9],
        "repeats": "first",
        "systems_separator": " ",
        "columns": KEYS | {"output": "text"},
        "exclude": {"state": ["bad"]},
        "questions": {
            "q": {"answers": [1, 2, 3], "where": {"state": "ok"}, "text": "How?"},
            "grade": {"answers": ["Y", "N"], "ordered": False},
            "t": {"column": "t.{}", "answers": {"no": 0, "yes": 1}},
            "marks": {"kind": "spans", "labels": {"minor": 1, "major": 5}},
        },
    },
    {
        "columns": KEYS | {"id": ["item", "{n}"]},
        "each": {"n": [1, 2]},
        "questions": {"r": {"kind": "slider", "column": "r_{n}", "range": [0, 100]}},
    },
    {
        "questionnaire": "intersection",
        "columns": KEYS | {"premise": "side"},
        "questions": {
            "new_information": {"column": "grade", "answers": {"Y": "no", "N": "yes"}},
            "grammaticality": {"column": "q"},
        },
    },
    {
        "columns": {"id": "item", "annotator": "who", "system_a": "by", "system_b": "rival"},
        "questions": {"best": {"kind": "preference", "answers": {"L": "a", "R": "b"}}},
    },
]


def as_toml(data):
    return tomli_w.dumps(data).encode()


def as_json(data):
    return json.dumps(data).encode()


def bundled(study):
    write_bundle(study, file := io.BytesIO())
    return file.getvalue()


def show(study):
    """All that a results page and its downloads compute."""
    page_context(study, study.report())
    bundled(study)


def mapped(mapping):
    return read_study(upload(RATINGS), mapping=upload(mapping, "map.toml"))


@pytest.fixture(autouse=True)
def _few_resamples(monkeypatch):
    monkeypatch.setattr("evalsite.results.statistics.bootstrap.RESAMPLES", 50)


def test_a_mapping():
    for mapping in MAPPINGS:
        mapped(as_toml(mapping))
    survives(lambda mapping: show(mapped(mapping)), mutated(MAPPINGS, as_toml), 120)


def test_a_scoring_cell():
    exports = [list(mapped(as_toml(each)).judgments_table().rows) for each in MAPPINGS]
    for name in ("own.csv", "sentences.csv"):
        exports.append(list(csv.DictReader(io.StringIO((RELEASED / name).read_text("utf-8")))))

    def mutant(random):
        first, *rest = random.choice(exports)
        change, cell = mutated([json.loads(first["scoring"])], as_json)(random)
        writer = csv.DictWriter(text := io.StringIO(), first, extrasaction="ignore")
        writer.writeheader()
        writer.writerows([first | {"scoring": cell.decode("latin-1")}, *rest])
        return change, text.getvalue()

    survives(lambda text: show(read_study(upload(text))), mutant, 120)


@pytest.fixture
def bundles():
    return [bundled(mapped(as_toml(MAPPINGS[2]))), (RELEASED / "sentences.zip").read_bytes()]


def use_bundle(content):
    """As `score` does, and then as the admin does."""
    study = read_study(upload(content, "bundle.zip"))
    show(study)
    with transaction.atomic():
        imported_study(import_ratings(name="Ratings", study=study))
        transaction.set_rollback(True)


def repacked(content, path, change):
    with zipfile.ZipFile(io.BytesIO(content)) as old:
        said, member = change(old.read(path))
        with zipfile.ZipFile(file := io.BytesIO(), "w") as new:
            for name in old.namelist():
                new.writestr(name, member if name == path else old.read(name))
    return f"{path}: {said}", file.getvalue()


def test_a_manifest(db, bundles):
    def mutant(random):
        def change(member):
            return mutated([json.loads(member)], as_json)(random)

        return repacked(random.choice(bundles), MANIFEST, change)

    survives(use_bundle, mutant, 40)


def test_a_bundle(db, bundles):
    def mutant(random):
        content, where = random.choice(bundles), random.randrange(6)
        if where < 3:  # In the zip's directory, or anywhere.
            return damaged(content, random, content.index(b"PK\1\2") if where else 0)
        path = ("judgments.csv", "items.csv", "tables/systems.csv")[where - 3]
        return repacked(content, path, lambda member: damaged(member, random))

    survives(use_bundle, mutant, 40)


def test_a_study_file(db, tmp_path):
    rows = (f"{by},Boat {by} left.,{n} boats left.,A ship left.\n" for n in "23" for by in "xy")
    (tmp_path / "outputs.csv").write_text("system,output,sentence1,sentence2\n" + "".join(rows))
    every_key = StudyFile(name="Study", outputs="outputs.csv").model_dump(
        mode="json", exclude_none=True
    )
    gold = [{"sentence": "A b.", "output": "A.", "new_information": "no", "use": "gold"}]
    studies = [every_key | {"sample": 2, "raters": 2, "items_a_person": 2, "gold": gold}]
    studies[0]["rules"]["gold_misses"] = 1
    for budget in ({"judgments": 12}, {"total_pay": 5}):
        screen = {"questionnaire": "preference", "show": "sentence1", "formats": {"output": "code"}}
        studies.append({"name": "Study", "outputs": ["outputs.csv"], **budget, **screen})
    for name in ("intersection", "preference", "error-spans"):
        written = (ROOT / f"evalsite/protocol/builtin/{name}.toml").read_text("utf-8")
        asked = tomllib.loads(written)
        studies.append({"name": "Study", "outputs": "outputs.csv", "questionnaire": asked})

    def use(content):
        (path := tmp_path / "study.toml").write_bytes(content)
        with transaction.atomic():
            batch = launch_file(path).batch
            assert not launch_file(path).new
            show(batch_study(batch))
            transaction.set_rollback(True)

    for study in studies:
        use(as_toml(study))
    survives(use, mutated([studies[0], *studies], as_toml), 80)
