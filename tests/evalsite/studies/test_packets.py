import re
from collections import Counter
from datetime import timedelta

import pytest
from django.db.models import F
from hypothesis import given
from hypothesis import strategies as st

from evalsite.core.errors import InputError
from evalsite.protocol.questionnaire import Example
from evalsite.protocol.rules import Rules
from evalsite.studies.assignment import lifecycle, next_page, packets
from evalsite.studies.launch.drafts import people_needed
from evalsite.studies.launch.packets import split_into_packets
from evalsite.studies.models import Annotator, FrozenSource, Item
from evalsite.studies.records import counted
from tests.support.batches import (
    arrive,
    exclude,
    finish,
    finish_all,
    join,
    make_batch,
    on_prolific,
    prolific_says,
    rate,
    records,
    report,
    wrong,
)

pytestmark = pytest.mark.django_db


def items_of(sizes):
    sources = [FrozenSource(position=n) for n in range(len(sizes))]
    return [
        Item(source=source, view=premise)
        for source, groups in zip(sources, sizes, strict=True)
        for premise, size in enumerate(groups, 1)
        for _ in range(size)
    ]


def silent_for(person, minutes):
    ago = timedelta(minutes=minutes)
    Annotator.objects.filter(pk=person.pk).update(
        shown_at=F("shown_at") - ago, reserved_until=F("reserved_until") - ago
    )


def to_add(admin_client, batch):
    return int(re.search(r"Add (\d+) place", admin_client.get(batch.get_absolute_url()).text)[1])


@given(
    st.lists(st.lists(st.integers(1, 6), min_size=1, max_size=2), min_size=1), st.integers(1, 40)
)
def test_packets_hold_every_item_once_in_whole_groups_within_the_limit(sizes, limit):
    items = items_of(sizes)
    cut = split_into_packets(items, limit)
    assert sorted(id(item) for packet in cut for item in packet) == sorted(map(id, items))
    for packet in cut:
        assert 0 < len(packet) <= limit
        groups = Counter((item.source.position, item.view) for item in packet)
        assert len({source for source, _ in groups}) == len(groups)
        for (source, premise), size in groups.items():
            assert size == sizes[source][premise - 1] or sizes[source][premise - 1] > limit


@pytest.mark.parametrize(
    ("sizes", "limit", "expected"),
    [
        ([(4, 4)] * 300, 40, {40: 60}),
        ([(4, 4)] * 11, 40, {32: 1, 28: 2}),
        ([(4, 4)] * 30, 15, {12: 20}),
        ([(3,), (3,), (2,), (2,), (2,)], 6, {6: 2}),
        ([(4, 3), (2, 4), (3, 3), (4, 4), (1, 2)] * 20, 40, {40: 15}),
    ],
)
def test_packets_are_as_few_and_as_even_as_they_can_be(sizes, limit, expected):
    assert Counter(map(len, split_into_packets(items_of(sizes), limit))) == expected


def test_people_who_work_at_once_fill_the_places_exactly_and_share_all_their_items():
    batch = make_batch(records(6, other=True), items_a_person=9, raters=2)
    people = [arrive(batch) for _ in range(people_needed(batch))]
    assert arrive(batch).stage == "no_work"
    for _ in range(9):
        people = [rate(person) for person in people]
    assert {person.stage for person in people} == {"finished"}
    assert counted(batch) == batch.slots == batch.judgments.count()
    shares = Counter(frozenset(p.judgments.values_list("item", flat=True)) for p in people)
    assert list(shares.values()) == [2] * 4
    for person in people:
        last = {j.item.source_id: j.item.shows_other for j in person.judgments.order_by("step")}
        assert all(last.values())


def test_a_newcomer_takes_the_packet_of_whoever_is_silent_longest_who_can_still_finish():
    batch = on_prolific(records(2), items_a_person=4, raters=1)
    first, second = rate(join(batch, 1)), rate(join(batch, 2))
    silent_for(second, 9)
    assert join(batch, 3).stage == "no_work"
    silent_for(first, 11), silent_for(second, 3)
    newcomer = finish(join(batch, 4))
    assert (newcomer.packets.get(), newcomer.rated) == (second.packets.get(), 4)
    assert [(p.stage, p.rated) for p in map(finish, (first, second))] == [("finished", 4)] * 2
    assert counted(batch) == batch.slots
    assert batch.judgments.filter(status="surplus").count() == 4


@pytest.mark.parametrize(("seconds", "gold_every"), [(20, 0), (20, 8), (60, 8), (5, 4)])
def test_a_packet_is_about_fifteen_minutes_of_work_by_default(seconds, gold_every):
    rules = Rules(practice=False, gold_every=gold_every)
    batch = make_batch(records(400), seconds_an_item=seconds, rules=rules)
    assert 12 * 60 <= next_page.progress(arrive(batch))[1] * seconds <= 15 * 60


def test_only_somebody_who_is_not_paid_can_take_another_packet():
    batch = on_prolific(records(6), items_a_person=4, raters=1)
    paid, invited = finish(join(batch, 0)), finish(arrive(batch))
    assert [next_page.may_ask_for_more(person) for person in (paid, invited)] == [False, True]
    assert lifecycle.proceed(paid.token, step=paid.step).stage == "finished"
    invited = lifecycle.proceed(invited.token, step=invited.step)
    assert next_page.progress(invited) == (1, 4)


@pytest.mark.parametrize("limit", [3, 5, 9])
def test_twice_n_volunteers_fill_a_batch_of_pairs_and_see_one_view_of_each_source(limit):
    batch = make_batch(records(7, other=True), items_a_person=limit, raters=2)
    for _ in range(4):
        person = finish_all(arrive(batch))
        views = set(person.judgments.values_list("item__source", "item__view"))
        assert len(views) == len(dict(views)) == 7
    assert counted(batch) == batch.slots == batch.judgments.count()


@pytest.mark.parametrize("limit", [1, 2, 14])
def test_every_packet_has_enough_gold_to_exclude_whoever_misses_it_all(limit):
    batch = on_prolific(records(14), items_a_person=limit, rules=Rules(practice=False))
    person = finish(join(batch, 0), wrong)
    assert (person.excluded, person.gold_shown) == (True, 3)
    assert person.judgments.count() == batch.pages_a_person


def test_too_few_gold_items_for_the_rule_are_refused():
    own = Example(texts={"sentence": "A.", "output": "A."}, expected={"new_information": "no"})
    with pytest.raises(InputError, match="takes 3 missed gold items, but there would be only 2"):
        make_batch(rules=Rules(), checks={"gold": [own, own]})


def test_a_silent_holder_is_not_replaced_in_a_packet_that_has_its_answers():
    batch = make_batch(records(1), items_a_person=2, raters=1)
    slow, _ = arrive(batch), finish(arrive(batch))
    silent_for(slow, 11)
    silent_for(arrive(batch), 11)
    finish(slow)
    assert not packets.has_work(batch)


def test_whoever_fails_gold_does_the_whole_packet_and_is_replaced_up_to_the_cap():
    rules = Rules(practice=False, gold_every=2, reoffers=1)
    batch, people = make_batch(records(4), items_a_person=8, raters=1, rules=rules), []
    while (person := finish(arrive(batch), wrong)).rated:
        people.append((person.rated, person.excluded))
    assert people == [(8, True)] * 4


def test_a_screen_out_frees_its_packet_and_nobody_takes_the_test_in_vain():
    rules = Rules(practice=False, qualification_items=1, gold_every=0)
    batch = make_batch(records(1), items_a_person=2, raters=1, rules=rules)
    failing, _, late = (lifecycle.admit(batch) for _ in range(3))
    assert (late := lifecycle.proceed(late.token, step=0)).stage == "no_work"
    assert finish(lifecycle.proceed(failing.token, step=0), wrong).stage == "screened_out"
    assert finish(lifecycle.proceed(late.token, step=late.step)).rated == 2


def test_a_reported_item_brings_another_person_until_it_is_withdrawn():
    batch, people = make_batch(records(1, "a"), items_a_person=1, raters=1), 0
    while not (person := arrive(batch)).ended:
        people += report(person).ended
    assert people == 6


def test_the_list_of_judgments_leaves_out_whoever_withdrew(admin_client):
    batch = on_prolific(records(2), raters=1)
    stayed, _ = rate(join(batch, 0)), rate(join(batch, 1))
    prolific_says(batch, 1, "RETURNED")
    listed = admin_client.get("/admin/studies/judgment/").context["cl"].result_list
    assert [judgment.annotator for judgment in listed] == [stayed]


def test_the_page_says_how_many_places_to_add(admin_client):
    batch = on_prolific(records(4), items_a_person=4, raters=2)
    people = [rate(join(batch, n)) for n in range(8)]
    assert to_add(admin_client, batch) == 0
    prolific_says(batch, 0, "RETURNED")  # Prolific fills this place again by itself.
    assert to_add(admin_client, batch) == 0
    for person in [*people[1:], join(batch, 8)]:
        finish(person)
    assert (to_add(admin_client, batch), counted(batch)) == (0, batch.slots)

    exclude(people[1])
    places = admin_client.get(batch.get_absolute_url()).context["places"]
    # One in eight was excluded: (1/8 + 3√(1/8)) / (7/8) is 1.36.
    assert (places.missing, places.spare, to_add(admin_client, batch)) == (1, 2, 3)
    admin_client.post(f"/admin/batches/{batch.pk}/places/", {"places": places.total})
    assert to_add(admin_client, batch) == 0
    assert finish(join(batch, 9)).packets.get() == people[1].packets.get()
    assert counted(batch) == batch.slots
