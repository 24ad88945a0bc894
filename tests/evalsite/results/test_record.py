"""The methods text and the bundle say only what happened."""

import io
import tomllib
import zipfile
from pathlib import Path

import pytest

from evalsite.protocol.study_file import StudyFile
from evalsite.recruiting.batch_setup import open_batch
from evalsite.recruiting.study_files import draft_of, recruitment_of
from evalsite.results.batches import batch_study, pooled_study
from evalsite.results.exports.bundle import write_bundle
from evalsite.results.exports.methods import methods_paragraph
from evalsite.results.imports.storage import import_ratings, imported_study
from evalsite.results.reading import read_study
from evalsite.studies.assignment import lifecycle, quality_rules
from evalsite.studies.models import Annotator, Batch
from tests.support.batches import arrive, finish, fresh, join, make_batch, records
from tests.support.uploads import upload

RELEASES = Path(__file__).parents[1] / "releases"
COMMENTED = {
    "questions": {
        "q": {"text": "Good?", "answers": [1, 2]},
        "comment": {"kind": "text", "text": "Why?"},
    }
}


def launched(name="study", **keys):
    study = StudyFile.read({"name": name, "checks": False, **keys})
    return open_batch(draft_of(study, records(1, systems=["alpha"])), recruitment_of(study))


def current(batch):
    return batch_study(Batch.objects.get(pk=batch.pk))


def zipped(study):
    write_bundle(study, file := io.BytesIO())
    return file.getvalue()


def members(study):
    archive = zipfile.ZipFile(io.BytesIO(zipped(study)))
    return {name: archive.read(name).decode() for name in archive.namelist()}


def methods(study):
    return methods_paragraph(study, study.report())


def uploaded(study):
    return imported_study(
        import_ratings(name="copy", study=read_study(upload(zipped(study), "b.zip")))
    )


def test_a_batch_that_nobody_rated_claims_nothing_about_people(db):
    text = methods(current(launched(statements={"reward": 5})))
    assert "0 annotators gave 0 judgments" in text
    for claim in ("came by", "was paid", "Each rated item", "is the mean", "two sentences"):
        assert claim not in text


def test_the_workload_is_counted_and_not_taken_from_the_plan(db):
    batch = make_batch(raters=3)
    finish(arrive(batch))
    text = methods(current(batch))
    assert "asked for 3 judgments per item" in text
    assert "Each rated item had 1 judgment," in text


def test_platform_ids_that_people_typed_reach_no_export(db):
    batch = launched(questionnaire=COMMENTED, recruitment={"way": "prolific"})
    people = [finish(join(batch, n), lambda item: {"q": "1", "comment": "No."}) for n in range(2)]
    secret = "5f3c9a7be1d24c0012ab34cd"
    batch.participants.filter(annotator=people[0]).update(participant_id=secret)
    batch.judgments.update(answers={"q": "1", "comment": f"I am {secret}."}, report=secret)
    quality_rules.override(
        annotator=fresh(people[1]), excluded=True, reason=f"As {secret}", by="me"
    )
    study = current(batch)
    files = members(study)
    assert [name for name, text in files.items() if secret in text] == []
    assert "I am [id]." in files["tables/comments.csv"]
    assert "As [id]" in files["exclusions.csv"]
    for record in ("judgments", "answers"):
        assert secret not in str(list(study.record(record).rows))


def test_only_the_number_of_people_who_withdrew_is_shared(db):
    batch = launched(recruitment={"way": "prolific"})
    stayed, left = (finish(join(batch, n)) for n in range(2))
    lifecycle.depart(left.token, Annotator.Departure.RETURNED)
    files = members(current(batch))
    assert str(stayed) in files["judgments.csv"]
    assert [name for name, text in files.items() if str(left) in text] == []
    assert "1 person withdrew consent" in files["methods.txt"]


def test_the_bundles_study_file_has_the_current_statements(db):
    batch = launched(statements={"ethics": "Pending.", "reward": 5})
    Batch.objects.update(statements={"ethics": "Approved.", "reward": 6})
    written = tomllib.loads(members(current(batch))["study.toml"])
    assert written["statements"] == {"ethics": "Approved.", "reward": 6}


@pytest.mark.parametrize("pooled", [False, True])
def test_an_uploaded_bundle_keeps_its_exclusion_log_and_design(db, pooled):
    batches = [launched(name, statements={"ethics": f"Board {name}."}) for name in "ab"]
    for batch in batches:
        person, _ = (finish(arrive(batch)) for _ in range(2))
        quality_rules.override(annotator=fresh(person), excluded=True, reason="=Sleepy", by="me")
    study = pooled_study(batches) if pooled else current(batches[0])
    before, after = members(study), members(uploaded(study))
    assert "Sleepy" in after["exclusions.csv"]
    assert "1 by our own decision" in after["methods.txt"] or pooled
    documents = [n for n in before if n.endswith(("study.toml", "instructions.md", "consent.md"))]
    for name in ("exclusions.csv", "methods.txt", *documents):
        assert after[name] == before[name], name


@pytest.mark.parametrize("path", sorted(RELEASES.glob("*/*.zip")), ids=lambda path: path.stem)
def test_bundles_of_earlier_releases_upload_with_their_design(db, path):
    study = imported_study(import_ratings(name="old", study=read_study(path)))
    assert ("The plan, fixed at launch" in methods(study)) == (path.stem != "imported")
    assert members(study)["methods.txt"].strip() == methods(study)


def test_an_id_that_is_a_word_of_the_output_is_not_made_an_edit(db):
    asked = {"questions": {"fixed": {"kind": "edit", "text": "Correct it."}}}
    batch = launched(questionnaire=asked, recruitment={"way": "prolific"})
    finish(join(batch, 0), lambda item: {"fixed": item.texts["output"]})
    batch.participants.update(participant_id="text")
    [row] = current(batch).report().table("systems").rows
    assert row["fixed"] == 0
