import re

import pytest

from evalsite.protocol.rules import Rules
from evalsite.studies import models
from evalsite.studies.assignment import lifecycle
from tests.support.batches import GOOD, arrive, fresh, make_batch, records, right

pytestmark = pytest.mark.django_db


def timeless(page):
    return re.sub(r'data-now="\d+"', "", page)


def test_a_page_from_a_kept_frame_is_the_page_from_a_new_one(client):
    batch = make_batch(records(3), rules=Rules(gold_every=3), language="de")
    people = [arrive(batch), arrive(batch)]
    for person in people * 12:
        kept = client.get(person.link).text
        models._batch.cache_clear()
        assert timeless(client.get(person.link).text) == timeless(kept)
        assert "&lt;span" not in kept.partition("</title>")[0]
        if (person := fresh(person)).stage == "feedback":
            lifecycle.proceed(person.token, step=person.step)
        elif person.item:
            lifecycle.answer(person.token, step=person.step, answers=right(person.item))
    assert all(fresh(person).rated > 2 for person in people)


def test_one_persons_half_given_answers_are_not_ticked_for_the_next(client):
    batch = make_batch()
    one, other = arrive(batch), arrive(batch)
    half = {"step": one.step, "grammaticality": GOOD["grammaticality"]}
    assert "checked" in client.post(one.link, half).text
    assert "checked" not in client.get(other.link).text


def test_a_page_takes_one_query_and_is_not_for_other_hosts(client, django_assert_num_queries):
    person = arrive(make_batch())
    with django_assert_num_queries(1):
        client.get(person.link)
    assert client.get(person.link, headers={"Host": "elsewhere.test"}).status_code == 400
