from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from evalsite.core.errors import InputError
from evalsite.protocol.rules import Rules
from evalsite.protocol.study_file import StudyFile
from evalsite.recruiting import admission
from evalsite.studies.assignment import lifecycle
from evalsite.studies.launch import batch_growth
from evalsite.studies.models import Batch
from evalsite.studies.records import answer_table, counted
from tests.support.batches import (
    GOOD,
    arrive,
    exclude,
    finish,
    fresh,
    make_batch,
    rate,
    records,
    report,
    right,
    wrong,
)

pytestmark = pytest.mark.django_db


def panel(sources=12, **design):
    return make_batch(records(12), raters=2, sample=sources, experts=True, **design)


def views_in_order(expert):
    return list(expert.judgments.order_by("step").values_list("item__source", "item__view"))


def closest_views(expert):
    seen = list(enumerate(views_in_order(expert)))
    return min(b - a for a, x in seen for b, y in seen[a:] if x[0] == y[0] and x != y)


def test_two_experts_fill_the_batch_and_see_a_sources_views_far_apart():
    batch = panel()
    ann, bo = finish(arrive(batch)), finish(arrive(batch))
    assert (ann.rated, bo.rated, counted(batch)) == (48, 48, batch.slots)
    # A round has 24 items, and a source's two stand 4 apart within it.
    assert closest_views(ann) == closest_views(bo) == 20
    firsts = [dict(reversed(views_in_order(each))) for each in (ann, bo)]
    assert all(firsts[0][source] != view for source, view in firsts[1].items())
    assert sorted(firsts[0].values()) == [1] * 6 + [2] * 6


def test_a_place_outlasts_days_away_and_comes_free_only_by_exclusion(client, monkeypatch):
    batch = panel(2)
    ann, _ = rate(arrive(batch), 3), arrive(batch)
    later = timezone.now() + timedelta(days=9)
    monkeypatch.setattr(timezone, "now", lambda: later)
    link = admission.links_for(batch, "C")["C"]
    assert "needs nobody more" in client.get(link).text
    assert finish(ann).rated == 8
    exclude(ann)
    assert "I agree" in client.get(link).text


def test_they_page_through_their_answers_and_change_any(client):
    batch = panel(2)
    ann, bo = rate(arrive(batch), 5), rate(arrive(batch), 1)
    address = f"{ann.link}answers/"
    assert address in client.get(ann.link).text
    assert client.get(address).text.count('href="?item=') == 5
    assert client.get(f"{bo.link}answers/?item=3").text.count('href="?item=') == 1
    changed = GOOD | {"grammaticality": "1", "step": 2}
    for _ in range(2):
        page = client.post(address, changed | {"sent.at": 20}, follow=True).text
    assert ["correction is stored" in page, "Your answer 2 of 5" in page] == [True, True]
    stalled = client.post(address, GOOD | {"step": 2, "sent.at": 10}, follow=True)
    assert "was not stored" in stalled.text
    assert client.post(address, {"step": 2}).status_code == 400
    rows = [row for row in answer_table(batch)[1] if row["page"] == 2]
    assert [(r["status"], r["grammaticality"]) for r in rows] == [
        ("corrected", "4"),
        ("counted", "1"),
    ]
    assert (fresh(ann).step, fresh(ann).item) == (ann.step, ann.item)
    lifecycle.set_state(batch, "closed")
    assert "was not stored" in client.post(address, GOOD | {"step": 2}, follow=True).text
    assert address not in client.get(address, follow=True).text


@pytest.mark.parametrize(
    ("language", "back"), [("en", "Back to where you were"), ("de", "Zurück zur letzten Stelle")]
)
def test_the_list_of_an_expert_who_has_finished_promises_no_current_item(client, language, back):
    ann = finish(arrive(make_batch(experts=True, raters=1, language=language)))
    assert f'href="{ann.link}">{back}</a>' in client.get(f"{ann.link}answers/").text


def test_nobody_else_can_page(client):
    person = rate(arrive(make_batch()), 2)
    assert client.post(f"{person.link}answers/", GOOD | {"step": 1}).status_code == 404
    assert "answers/" not in client.get(person.link).text


def test_answering_a_reported_item_fills_its_slot(client):
    batch = panel(1)
    ann = finish(report(arrive(batch)))
    assert "Reported as broken" in client.get(f"{ann.link}answers/").text
    client.post(f"{ann.link}answers/", GOOD | {"step": 1})
    assert counted(batch) == 4


def test_mending_a_gold_answer_lifts_the_exclusion(client):
    batch = panel(2, rules=Rules(practice=False, gold_every=5, gold_misses=1))
    ann = finish(arrive(batch), wrong)
    assert ann.excluded
    for gold in ann.judgments.filter(status="gold"):
        client.post(f"{ann.link}answers/", right(gold.item) | {"step": gold.step})
    assert (fresh(ann).excluded, counted(batch)) == (False, 8)


def test_new_sources_reach_those_who_finished_were_midway_or_are_taken_back(client):
    batch = panel(4)
    done, midway = finish(arrive(batch)), rate(arrive(batch), 3)
    exclude(out := finish(arrive(batch)))
    batch_growth.grow(batch, raters=3, more=batch_growth.addition(batch, records(12), 12))
    assert "more items for you" in client.get(done.link).text
    assert "You have finished" in client.get(out.link).text
    exclude(out, False)
    for each in (done, midway, out):
        assert finish(lifecycle.proceed(each.token, step=fresh(each).step)).rated == 48
    assert counted(batch) == batch.slots
    assert closest_views(midway) >= 16


def test_the_flag_launches_a_batch_by_invitation(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("evalsite.core.commands.migrate", lambda: None)
    (file := tmp_path / "o.csv").write_text("sentence1,sentence2,output\nOne.,Two.,Both.\n")
    call_command("launch", file, "--name", "Panel", "--raters", "2", "--experts")
    assert "4 judgments from 2 people" in capsys.readouterr().err
    assert Batch.objects.get().recruitment.way == "invitations"


@pytest.mark.parametrize("keys", [{"items_a_person": 5}, {"recruitment": {"way": "prolific"}}])
def test_experts_take_no_packets_and_no_platform(keys):
    with pytest.raises(InputError, match="experts"):
        StudyFile.read({"name": "Panel", "experts": True, **keys})
