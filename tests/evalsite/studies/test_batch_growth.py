import tomllib
from collections import Counter
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from evalsite.core.errors import InputError
from evalsite.corpora.records import OutputRecord, SourceRecord
from evalsite.protocol.library import builtin
from evalsite.recruiting import growth
from evalsite.recruiting.budget import budget, places
from evalsite.studies.assignment import lifecycle, next_page, packets
from evalsite.studies.launch import batch_growth
from evalsite.studies.models import Batch
from evalsite.studies.records import counted, item_rows
from generation.systems import Generated
from tests.support.batches import (
    arrive,
    finish,
    import_records,
    join,
    lapse,
    make_batch,
    on_prolific,
    rate,
    records,
)

pytestmark = pytest.mark.django_db
OUTPUTS = "id,system,sentence1,sentence2,output\n" + "".join(
    f"s{n},{system},First of pair {n}.,Second of pair {n}.,Text {n} {place}.\n"
    for n in range(9)
    for place, system in enumerate(["alpha", "beta"])
)


def fill(batch):
    """Returns how many people it took."""
    people = 0
    while packets.has_work(batch):
        assert finish(arrive(batch)).rated
        people += 1
    return people


def grow(batch, raters=None, sample=None, outputs=None):
    more = (
        batch_growth.addition(batch, outputs or records(9), sample)
        if sample
        else batch_growth.NOTHING
    )
    return growth.grow(batch, raters=raters or batch.raters, more=more)


@pytest.mark.parametrize("limit", [None, 4])
@pytest.mark.parametrize("midway", [False, True])
def test_a_grown_batch_keeps_its_judgments_and_fills_every_new_slot(limit, midway):
    batch = make_batch(records(9), raters=1, sample=4, items_a_person=limit)
    slow = rate(arrive(batch), 3)
    if not midway:
        finish(slow), fill(batch)
    before = set(batch.judgments.values_list("pk", "status"))
    grow(batch, raters=2, sample=6)
    finish(slow), fill(batch)
    assert before <= set(batch.judgments.values_list("pk", "status"))
    assert set(Counter(batch.judgments.values_list("item", flat=True)).values()) == {2}
    assert counted(batch) == batch.slots == 6 * 2 * 2 * 2
    seen = set(batch.judgments.values_list("annotator", "item__source", "item__view"))
    assert len(seen) == len({(person, source) for person, source, _ in seen})


def test_more_raters_cost_the_same_queries_however_large_the_batch_is():
    def queries(sources):
        batch = make_batch(records(sources), name=str(sources), raters=1, items_a_person=4)
        finish(arrive(batch))
        with CaptureQueriesContext(connection) as asked:
            grow(batch, raters=3)
        assert packets.people_wanted(batch) == batch.packet_count * 3 - 1
        return len(asked)

    assert queries(4) == queries(80)


def test_whoever_had_finished_can_come_back_for_new_sources():
    batch = make_batch(records(9), raters=1, sample=1)
    done = finish(arrive(batch))
    grow(batch, sample=2)
    assert next_page.may_ask_for_more(done)
    assert finish(lifecycle.proceed(done.token, step=done.step)).rated == 4


@pytest.mark.parametrize("questionnaire", ["intersection", "preference"])
def test_it_ends_with_the_items_that_a_larger_launch_has(questionnaire):
    design = {"questionnaire": builtin(questionnaire), "seed": 5}
    batch = make_batch(records(9), sample=3, **design)
    grow(batch, sample=7)
    larger = make_batch(records(9), name="larger", sample=7, **design)
    assert list(item_rows(batch)) == list(item_rows(larger))
    assert batch.slots == larger.slots


def test_unrated_outputs_of_new_sources_are_counted():
    sources = [SourceRecord(f"s{n}", (f"A long sentence {n}.",), {}) for n in range(6)]
    texts = {"cuts": "A sentence.", "silent": "", "idle": None}
    outputs = [
        OutputRecord(source, system, Generated(source.sentences[0] if text is None else text))
        for source in sources
        for system, text in texts.items()
    ]
    batch = make_batch(outputs, sample=2)
    grow(batch, sample=5, outputs=outputs)
    larger = make_batch(outputs, name="larger", sample=5)
    assert (batch.empty, batch.output_counts) == (larger.empty, larger.output_counts)


def test_whoever_has_a_smaller_packet_is_told_its_own_size(client):
    batch = make_batch(records(9), raters=1, sample=4, items_a_person=8)
    fill(batch)
    grow(batch, sample=5)
    assert "Item 2 of about 2<" in client.get(rate(arrive(batch)).link).text


def test_a_paid_person_gets_as_many_items_in_a_small_new_packet_as_in_the_others():
    batch = on_prolific(raters=1, sample=4)
    grow(batch, sample=5)
    people = [finish(join(batch, n)) for n in range(4)]
    assert [person.rated for person in people] == [8] * 4
    assert (counted(batch), packets.people_wanted(batch)) == (batch.slots, 0)
    for person in people:
        views = set(person.judgments.values_list("item__source", "item__view"))
        assert len(views) == len(dict(views))


def test_a_surplus_answer_counts_once_there_is_room_for_it():
    batch = on_prolific(records(1), raters=1, items_a_person=2)
    slow, _ = join(batch, 0), finish(join(batch, 1))
    lapse(slow)
    finish(join(batch, 2)), finish(slow)
    assert counted(batch) == 4
    grow(batch, raters=2)
    assert (counted(batch), packets.people_wanted(batch)) == (6, 1)


@pytest.mark.parametrize("limit", [None, 6])
def test_on_a_platform_the_reward_buys_no_more_work_and_the_places_are_stated(limit):
    batch = on_prolific(raters=1, sample=2, items_a_person=limit)
    finish(join(batch, 0)), finish(join(batch, 1))
    reward = budget(batch, batch.recruitment).reward
    news = grow(batch, raters=2, sample=4)
    assert (news[1], budget(batch, batch.recruitment).reward) == (
        "Raise the study to 8 places on the platform.",
        reward,
    )
    assert places(batch, Batch.objects.get().recruitment).total == 8
    assert [finish(join(batch, n)).rated for n in range(2, 8)] == [4] * 6
    assert counted(batch) == batch.slots


def test_a_closed_batch_stays_closed_and_a_second_request_changes_nothing():
    batch = make_batch(raters=1)
    lifecycle.set_state(batch, "closed")
    assert "until you open it again" in grow(batch, raters=2)[1]
    assert grow(batch, raters=2) == []
    assert (len(batch.growth), batch.state) == (1, "closed")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda r: replace(r, generated=Generated("Anew.")), "is not the one in the batch"),
        (lambda r: replace(r, source=replace(r.source, sentences=("A", "B"))), "other sentences"),
        (lambda r: replace(r, system="gamma"), "no outputs of alpha, beta"),
    ],
)
def test_outputs_that_are_not_the_batchs_own_are_refused(change, message):
    batch = make_batch(records(9), sample=2)
    with pytest.raises(InputError, match=message):
        grow(batch, sample=4, outputs=list(map(change, records(9))))


@pytest.fixture
def launch(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("evalsite.core.commands.migrate", lambda: None)

    def run(keys, outputs=OUTPUTS):
        (tmp_path / "o.csv").write_text(outputs)
        (tmp_path / "s.toml").write_text(f'name = "Pilot"\noutputs = "o.csv"\n{keys}')
        call_command("launch", tmp_path / "s.toml")
        return capsys.readouterr()

    return run


def test_a_study_file_grows_its_batch_and_never_shrinks_it(launch):
    link = launch("raters = 1\nsample = 2", OUTPUTS[: OUTPUTS.index("s4")]).out
    grown = launch("raters = 2\nsample = 5  # More.")
    assert (grown.out, "grown from 8 to 40 judgments" in grown.err) == (link, True)
    assert "# More." in Batch.objects.get().study_file
    assert "Nothing has changed" in launch("raters = 2\nsample = 5").err
    for keys, message in {
        "raters = 1\nsample = 5": "raters: was 2, and is now 1",
        "raters = 2\nsample = 4": "sample: was 5, and is now 4",
        "raters = 3\nsample = 5\nseed = 1": "seed: was 0, and is now 1",
    }.items():
        with pytest.raises(InputError, match=message):
            launch(keys)
    assert "3 per item, on 9 sources" in launch("").err
    assert len(Batch.objects.get().growth) == 2


def test_the_page_grows_a_batch_from_a_file_or_a_corpus_and_logs_it(launch, admin_client):
    launch("raters = 1\nsample = 2")
    batch, corpus = Batch.objects.get(), import_records(name="c", records=records(9))

    def send(**data):
        return admin_client.post(reverse("dashboard:grow", args=[batch.pk]), data, follow=True).text

    assert "Choose the corpus or the file" in send(raters=1, sample=3)
    assert "cannot shrink" in send(raters=1, sample=1)
    file = SimpleUploadedFile("o.csv", OUTPUTS.encode())
    assert "the sources from 2 to 3." in send(raters=1, sample=3, file=file)
    assert "admin raised" in send(raters=2, sample=20, corpus=corpus.pk)
    assert "no source that the batch lacks" in send(raters=2, sample=20, corpus=corpus.pk)
    assert "cannot shrink" in send(raters=1, sample=9)
    stored = tomllib.loads(Batch.objects.get().study_file)
    assert (stored["raters"], stored["sample"]) == (2, 9)
    assert "Nothing has changed" in launch("raters = 2\nsample = 9").err
