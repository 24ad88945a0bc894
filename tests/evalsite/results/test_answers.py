"""What the exports say of answers that do not count."""

import csv
import io
import zipfile
from collections import Counter

import pytest

from evalsite.protocol.rules import Rules
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Batch
from evalsite.studies.records import answer_table
from tests.support.batches import (
    GOOD,
    arrive,
    exclude,
    finish,
    join,
    lapse,
    make_batch,
    on_prolific,
    prolific_says,
    rate,
    records,
    report,
    wrong,
)
from tests.support.questionnaires import own

pytestmark = pytest.mark.django_db


def test_the_downloads_hold_every_answer_but_those_of_people_who_withdrew(admin_client):
    batch = on_prolific(records(2), items_a_person=4, raters=1, rules=Rules(gold_every=2))
    finish(join(batch, 0), wrong)
    for n in (1, 2):
        finish(join(batch, n))
        prolific_says(batch, n, "RETURNED")
    exclude(finish(join(batch, 3)))
    slow, last = rate(join(batch, 4), 3), rate(join(batch, 5), 3)
    lapse(slow)
    finish(join(batch, 6))
    slow = rate(slow)
    lifecycle.correct(slow.token, step=slow.step - 1, answers={**GOOD, "grammaticality": "1"})
    rate(report(last))
    lifecycle.set_state(batch, Batch.State.CLOSED)
    rate(last)

    def download(name):
        return admin_client.get(f"/admin/results/batch/{batch.pk}/{name}").getvalue()

    bundle = zipfile.ZipFile(io.BytesIO(download("bundle.zip")))
    kept = batch.judgments.exclude(annotator__ground="withdrawal")
    stored = Counter(kept.values_list("status", flat=True))
    assert set(stored) == {"counted", "excluded", "surplus", "late", "report", "practice", "gold"}
    for table in (download("answers.csv"), bundle.read("answers.csv")):
        rows = list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))
        assert Counter(row["status"] for row in rows) == stored + Counter(corrected=1)
        assert {row["ground"] for row in rows} == {"", "checks", "researcher"}
    withdrew = [str(person) for person in batch.annotators.filter(ground="withdrawal")]
    assert len(withdrew) == 2
    for file in (download("judgments.csv"), *map(bundle.read, bundle.namelist())):
        assert not any(name in file.decode() for name in withdrew)
    methods = bundle.read("methods.txt").decode()
    assert "We excluded 8 judgments by 2 annotators: 1 who failed the checks" in methods


def test_a_question_with_the_name_of_a_column_loses_neither():
    asked = own(status={"answers": ["yes", "no"]})
    batch = make_batch(questionnaire=asked)
    rate(arrive(batch), answers=lambda _: {"status": "yes"})
    [row] = answer_table(batch)[1]
    assert (row["status"], row["answer_status"]) == ("counted", "yes")
