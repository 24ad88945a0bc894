import re
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from evalsite.protocol.rules import Rules
from evalsite.studies.annotation.hotkeys import keys
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Batch
from tests.support import questionnaires
from tests.support.batches import GOOD, arrive, finish, fresh, make_batch, rate, records, report

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("answer", ["banana", "", "5", "4.0", None])
def test_a_blank_or_off_scale_answer_stores_nothing_and_names_the_question(client, answer):
    person = arrive(make_batch())
    data = {"step": person.step, "new_information": "maybe", "grammaticality": answer}
    response = client.post(person.link, {k: v for k, v in data.items() if v is not None})
    assert response.status_code == 400
    assert "Please answer: How grammatical is the new sentence? <" in response.text
    assert re.search(r'value="maybe"[^>]* checked', response.text)
    assert not person.judgments.exists()


@pytest.mark.parametrize("step", ["", "x", "-1", "9" * 5000, "²"])
def test_a_form_with_no_usable_step_changes_nothing(client, step):
    person = arrive(make_batch())
    assert client.post(person.link, {"step": step, **GOOD}).status_code == 303
    assert not person.judgments.exists()


def test_a_gold_page_differs_from_a_real_one_only_in_its_texts_and_numbers(client):
    batch = make_batch(records(6), rules=Rules(practice=False, gold_every=2))
    person, pages = rate(arrive(batch)), {}
    for _ in range(2):
        item, html = person.item, client.get(person.link).text
        assert not re.search("alpha|beta|gold", html.replace(person.token, ""))
        shape = re.sub(r'(<div class="sentence[^>]*>).*?</div>', r"\1", html)
        pages[item.kind] = re.sub(r"\d+", "", shape)
        person = rate(person)
    assert pages["gold"] == pages["real"]


def test_pages_carry_a_strict_policy_and_no_referrer(client):
    response = client.get(arrive(make_batch()).link)
    assert response["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in response["Content-Security-Policy"]
    assert (response["Referrer-Policy"], response["Cache-Control"]) == ("no-referrer", "no-store")


def test_a_submit_that_the_database_fails_can_be_sent_again(client, monkeypatch):
    def full_disk(*args, **kwargs):
        raise OperationalError("database or disk is full")

    person = arrive(make_batch())
    with monkeypatch.context() as patch:
        patch.setattr(lifecycle, "answer", full_disk)
        response = client.post(person.link, {"step": person.step, **GOOD})
    assert response.status_code == 503
    client.post(person.link, dict(re.findall(r'name="(\w+)" value="(\w+)"', response.text)))
    assert person.judgments.get().answers == GOOD


def test_the_way_back_shows_the_last_answer_and_saves_the_new_one(client):
    person = rate(arrive(make_batch()))
    assert re.search(r'value="no"[^>]* checked', client.get(f"{person.link}last/").text)
    response = client.post(f"{person.link}last/", {"step": 1, **GOOD, "new_information": "yes"})
    assert "Your correction is stored" in client.get(response["Location"]).text
    assert person.judgments.get().answers["new_information"] == "yes"
    assert fresh(person).step == person.step


def test_the_ending_gives_credit_and_a_code(client):
    person = finish(arrive(make_batch()))
    html = client.get(person.link).text
    assert "You answered 4 items" in html
    assert person.receipt in html


def test_a_paused_batch_shows_no_item(client):
    batch = make_batch()
    person = arrive(batch)
    lifecycle.set_state(batch, Batch.State.PAUSED)
    html = client.get(person.link).text
    assert "paused" in html
    assert person.item.outputs[0] not in html


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["Bad\nFair\nGood"] * 2 + ["win | Win\ntie | Tie"], ["123", "qwe", "rt"]),
        (["0\n1\n2"], ["012"]),
        (["3 (best)\n2\n1 (worst)\nCannot say"], ["321q"]),
        (["Bad\nGood", "1\n2\n3", "١\n٢\n٣"], ["qw", "123", "123"]),
        (["0\n50\n100", "-1\n0\n1"], ["qwe", "rty"]),
    ],
)
def test_every_option_has_a_key_that_agrees_with_its_label(options, expected):
    questions = [
        questionnaires.question(answers=questionnaires.options(lines)) for lines in options
    ]
    assert ["".join(own) for own in keys(questions)] == expected


def send(client, person, step, address="", **fields):
    data = {"step": step, **GOOD, **fields}
    return client.post(person.link + address, data, follow=True).text


def test_a_changed_answer_that_is_sent_again_is_stored_or_the_page_says_that_it_was_not(client):
    person = arrive(make_batch())
    for _ in range(2):
        assert "stored" not in send(client, person, 1)
    assert "Your correction is stored" in send(client, person, 1, grammaticality="2")
    assert "was not stored" in send(client, person, 1, action="report")
    send(client, person, 2)
    assert "was not stored" in send(client, person, 1, grammaticality="3")
    assert "was not stored" in send(client, person, 9)
    first = person.judgments.get(step=1)
    assert (first.answers["grammaticality"], first.earlier) == ("2", [GOOD])


def test_a_submit_that_stalled_does_not_replace_the_one_that_was_sent_after_it(client):
    person = arrive(make_batch())
    send(client, person, 1, grammaticality="2", **{"sent.at": 2000})
    assert "was not stored" in send(client, person, 1, **{"sent.at": 1000})
    assert person.judgments.get().answers["grammaticality"] == "2"


def test_after_the_close_an_answer_is_stored_and_a_correction_is_refused_aloud(client):
    batch = make_batch()
    person = rate(arrive(batch))
    lifecycle.set_state(batch, Batch.State.CLOSED)
    assert "was not stored" in send(client, person, 1, "last/", grammaticality="2")
    page = send(client, person, 2)
    assert "closed before you could finish" in page
    assert "You answered 2 items" in page
    assert "Correct my last" not in page


def test_a_correction_is_offered_exactly_where_it_works(client):
    rules = Rules(qualification_items=2, gold_every=3)
    person, offers = arrive(make_batch(records(2, other=True), rules=rules)), []
    while True:
        offers.append("Correct my last answer" in client.get(person.link).text)
        assert (client.get(f"{person.link}last/").status_code == 200) == offers[-1]
        if person.ended:
            break
        person = report(person) if person.rated == 2 else rate(person)
    # Three practice items, two test items, and the first real one.
    assert offers[:7] == [False, False, False, False, True, False, True]
    assert False in offers[7:]


def test_a_report_is_confirmed_once_and_warned_of_where_it_counts(client):
    person = arrive(make_batch(rules=Rules(practice=False, qualification_items=2)))
    assert "reporting it counts as a wrong answer" in client.get(person.link).text
    address = client.post(person.link, {"step": 1, "action": "report"})["Location"]
    assert "Your report is stored" in client.get(address).text
    rate(person)
    assert "Your report is stored" not in client.get(address).text


def test_time_in_a_pause_is_not_in_the_seconds(monkeypatch):
    batch, clock = make_batch(), [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: clock[0])
    person = arrive(batch)
    for seconds, state in [(5, "paused"), (600, "closed"), (600, "open"), (7, "paused")]:
        clock[0] += timedelta(seconds=seconds)
        lifecycle.set_state(batch, Batch.State(state))
    clock[0] += timedelta(seconds=60)
    assert rate(person).judgments.get().seconds == pytest.approx(12)
