"""A results page is computed once, and again after any change to its data."""

import io
import zipfile
from dataclasses import replace

import pytest
from django.urls import reverse

from evalsite.core.tables import csv_lines, read_table
from evalsite.recruiting.models import Erased
from evalsite.results.batches import batch_study
from evalsite.results.exports.bundle import write_bundle
from evalsite.results.reading import read_study
from evalsite.results.simulate import fill
from evalsite.results.statistics.judges import Judge
from evalsite.results.stored_judges import import_judges
from evalsite.results.study import Study
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Batch, ExclusionReason
from tests.support.batches import GOOD, arrive, exclude, finish, make_batch, rate, records
from tests.support.questionnaires import PREFERENCE
from tests.support.uploads import upload


@pytest.fixture
def scored(monkeypatch):
    """The studies that were scored."""
    calls, report = [], Study.report
    monkeypatch.setattr(Study, "report", lambda s, **keys: calls.append(s) or report(s, **keys))
    return calls


def correct(batch):
    person = batch.annotators.get()
    lifecycle.answer(person.token, step=person.step - 1, answers=GOOD | {"grammaticality": "1"})


def judge(batch):
    row = {"id": "s0", "system": "alpha", "premise": 1, "grammaticality": "2"}
    import_judges(batch, [Judge("model", [row])])


CHANGES = {
    "a judgment": lambda batch: finish(arrive(batch)),
    "a corrected answer": correct,
    "an exclusion": lambda batch: exclude(batch.annotators.first()),
    "a withdrawal": lambda batch: batch.annotators.update(ground=ExclusionReason.WITHDRAWAL),
    "closing": lambda batch: lifecycle.set_state(batch, Batch.State.CLOSED),
    "a statement": lambda batch: Batch.objects.update(statements={"ethics": "Approved."}),
    "a judge": judge,
    "an erasure elsewhere": lambda batch: Erased.objects.create(project=batch.project, digest="0"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_page_and_its_files_are_scored_once_until_the_data_changes(
    admin_client, scored, change
):
    batch = make_batch()
    rate(arrive(batch))
    url = reverse("results:batch", args=[batch.pk])
    for file in ("", "", "systems.csv", "items.xlsx"):
        assert admin_client.get(url + file).status_code == 200
    assert len(scored) == 1
    CHANGES[change](batch)
    assert admin_client.get(url).status_code == 200
    assert len(scored) == 2


def test_a_bundle_is_kept_only_until_the_data_changes(admin_client):
    batch = make_batch()
    rate(arrive(batch))
    url = reverse("results:batch_file", args=[batch.pk, "bundle.zip"])

    def answers():
        study = read_study(upload(admin_client.get(url).getvalue(), "b.zip"))
        return {row["grammaticality"] for row in study.judgments()}

    assert answers() == answers() == {"4"}
    correct(batch)
    assert answers() == {"1"}


@pytest.mark.parametrize("file", ["judgments.csv", "answers.csv", "answers.xlsx"])
def test_a_file_of_records_is_made_once_until_the_data_changes(admin_client, monkeypatch, file):
    made, record = [], Study.record
    monkeypatch.setattr(Study, "record", lambda s, name: made.append(name) or record(s, name))
    monkeypatch.setattr("evalsite.results.cache.PIECE_BYTES", 7)
    batch = make_batch()
    rate(arrive(batch))
    url = reverse("results:batch_file", args=[batch.pk, file])

    def last_answer():
        sent = upload(admin_client.get(url).getvalue(), file)
        return read_table(sent, required=["grammaticality"]).rows[-1]["grammaticality"]

    assert (last_answer(), last_answer(), len(made)) == ("4", "4", 1)
    correct(batch)
    assert last_answer() == "1"


def test_another_analysis_is_not_answered_with_the_kept_one(batch, admin_client):
    url = reverse("results:batch_file", args=[batch.pk, "systems.csv"])
    queries = ("", "?excluded=1", "?seed=1", "")
    first, *others, again = (admin_client.get(url + query).getvalue() for query in queries)
    assert first == again
    assert len({first, *others}) == 3


def test_a_batch_gives_the_same_tables_in_columns_as_row_by_row(batch):
    shared = [replace(r, generated=records(3)[0].generated) for r in records(1, "cd")]
    pairs = make_batch(
        [*records(3, "ab"), *shared], name="p", questionnaire=PREFERENCE, simulated=True
    )
    fill(pairs)
    for study in map(batch_study, (batch, pairs)):
        quick, plain = (
            study.report(),
            replace(study, judgments=lambda s=study: list(s.judgments())).report(),
        )
        assert [quick.table(name) for name in quick.tables] == [
            plain.table(name) for name in plain.tables
        ]
        write_bundle(study, file := io.BytesIO())
        stored = zipfile.ZipFile(file).read("judgments.csv").decode()
        assert stored == "".join(csv_lines(study.judgment_columns, study.table("judgments").rows))
