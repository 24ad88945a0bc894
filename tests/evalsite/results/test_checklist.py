import io
import zipfile
from collections import Counter
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import Max
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from evalsite.core.errors import InputError
from evalsite.protocol.study_file import StudyFile
from evalsite.recruiting import growth
from evalsite.recruiting.batch_setup import open_batch
from evalsite.recruiting.demographics import totals
from evalsite.recruiting.study_files import draft_of, recruitment_of
from evalsite.results.batches import batch_study
from evalsite.results.exports.bundle import write_bundle
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Batch
from tests.support.batches import (
    arrive,
    exclude,
    finish,
    fresh,
    join,
    launch_file,
    make_batch,
    rate,
    records,
)

NATIVE = {"native": {"text": "First language?", "answers": ["English", "Welsh", "Manx"]}}


def launched(**keys):
    study = StudyFile.read({"name": "study", "checks": False, **keys})
    return open_batch(draft_of(study, records(1, systems=["alpha"])), recruitment_of(study))


def bundle(batch):
    write_bundle(batch_study(Batch.objects.get(pk=batch.pk)), file := io.BytesIO())
    archive = zipfile.ZipFile(file)
    return {name: archive.read(name).decode() for name in archive.namelist()}


def test_a_prolific_batch_answers_all_of_section_d_in_totals(db, client, admin_client):
    batch = launched(
        raters=7,
        consent="Our own consent.",
        recruitment={"way": "prolific", "seconds_an_item": 480},
        about={"questions": NATIVE},
        statements={"ethics": "Approved by our board as 12/34"},
    )
    for n, language in enumerate(["English"] * 11 + ["Welsh", "Manx", "Manx"]):
        person = finish(join(batch, n))
        assert "completion code" not in client.get(person.link).text
        page = client.post(person.link, {"action": "about", "about1": language}, follow=True)
        assert "completion code" in page.text
        last = person.judgments.aggregate(last=Max("created_at"))["last"]
        batch.annotators.filter(pk=person.pk).update(created_at=last - timedelta(minutes=6 + n))
    exclude(person)
    rows = "".join(
        f"s{n},P{n},{28 + n},{'CONSENT_REVOKED' if n > 7 else 'Wales'}\n" for n in range(15)
    )
    export = f"Submission id,Participant id,Age,Country of residence\n{rows}"
    address = reverse("dashboard:demographics", args=[batch.pk])
    page = admin_client.post(
        address, {"file": SimpleUploadedFile("e.csv", export.encode())}, follow=True
    )
    files = bundle(batch)
    for sentence in (
        "recruited on Prolific",
        "was offered £1.50",  # Ten minutes at £9.
        "median of 12.5 minutes from consent to the last answer, which makes £7.20 an hour",
        "agreed to a consent text",
        "Approved by our board as 12/34.",
        "Of 13 annotators whose judgments counted, by their own answers",
        "“First language?”: English (at least 8).",
        "“Age”: 30 to 39 (at least 8); “Country of residence”: Wales (8).",
    ):
        assert [
            sentence in t for t in (files["methods.txt"], files["checklist.md"], page.text)
        ] == [True] * 3, sentence
    assert files["consent.md"] == "Our own consent.\n"
    assert batch.questionnaire.instructions in files["instructions.md"]
    naming = {name for name, text in files.items() if "Welsh" in text}
    assert naming == {"study.toml", "instructions.md", "manifest.json"}  # As an option only.
    assert "Welsh" not in str(batch_study(batch).design["people"])


@given(st.lists(st.sampled_from(["", "a", "a", "a", "a", "b", "b", "c"]), max_size=40))
def test_no_total_and_no_remainder_is_under_five(values):
    groups, true = totals("topic", values)["groups"], Counter(values)
    for group in groups:
        assert 5 <= group["people"] <= true[group["value"]]
        assert group["at_least"] == (group["people"] < true[group["value"]])
    rest = len(values) - sum(group["people"] for group in groups)
    assert not groups or not 0 < rest < 5


def test_what_is_not_known_is_not_claimed_and_can_be_stated_later(db, admin_client):
    batch = make_batch(raters=1)
    finish(arrive(batch))
    batch.judgments.update(seconds=5 * 3600)  # Left open over lunch.
    files = bundle(batch)
    assert "£" not in files["methods.txt"]
    assert files["checklist.md"].count("recorded") == 3
    address = reverse("dashboard:statements", args=[batch.pk])
    assert "not paid for this task" in admin_client.post(address, {"reward": 0}, follow=True).text
    assert "makes £12.00 an hour" in admin_client.post(address, {"reward": 8}, follow=True).text
    Batch.objects.update(simulated=True)
    assert "consent" not in bundle(batch)["methods.txt"]


def test_a_study_files_statements_can_change_and_leave_the_pages_alone(db, tmp_path):
    (tmp_path / "o.csv").write_text("sentence1,sentence2,output\nOne.,Two.,Both.\n")
    (file := tmp_path / "s.toml").write_text(text := 'name = "s"\noutputs = "o.csv"\n')
    launch_file(file)
    Batch.objects.update(statements={"reward": 2})
    file.write_text(f'{text}statements.ethics = "Exempt."')
    assert [bool(launch_file(file).changes) for _ in range(2)] == [True, False]
    assert Batch.objects.get().statements == {"reward": 2, "ethics": "Exempt."}


def test_questions_before_rating_can_be_left_open(db, client):
    person = lifecycle.admit(launched(about={"when": "before", "questions": NATIVE}))
    assert "First language?" in client.get(person.link).text
    page = client.post(person.link, {"action": "about", "about1": "Klingon"}, follow=True)
    assert ("Before you start" in page.text, fresh(person).about) == (True, {})
    with pytest.raises(InputError, match=r"about\.questions\.job\.kind"):
        launched(about={"questions": {"job": {"kind": "text", "text": "Job?"}}})


def test_the_methods_text_says_when_a_batch_grew_and_that_experts_saw_both_sentences(db):
    batch = make_batch(raters=1, experts=True)
    growth.grow(batch, raters=2, by="a-login")
    expert = rate(arrive(batch), 3)
    growth.grow(batch, raters=3, by="a-login")
    finish(expert)
    files = bundle(batch)
    for sentence in (
        "fixed at launch, asked for 1 judgment per item, 8 together",
        "Before any judgment had come in, we raised the judgments per item from 1 to 2",
        "With 3 judgments in, and so after results could be seen, we raised",
        "judged against each sentence of their source separately, by the same annotators",
    ):
        assert sentence in files["methods.txt"]
    assert not any("a-login" in text or "different people" in text for text in files.values())


def test_a_value_is_one_group_in_any_case():
    [group] = totals("Country", ["WALES", *["Wales"] * 4])["groups"]
    assert (group["value"], group["people"]) == ("Wales", 5)


@pytest.mark.parametrize("way", ["open", "prolific"])
def test_somebody_who_found_nothing_left_to_do_has_no_time_to_report(db, way):
    batch = launched(raters=1, recruitment={"way": way})
    worker, late = (join(batch, n) if way == "prolific" else arrive(batch) for n in range(2))
    finish(worker)
    batch.annotators.filter(pk=late.pk).update(stage="finished")
    assert batch_study(batch).design["people"]["finished"] == 1
