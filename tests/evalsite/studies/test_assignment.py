from collections import Counter
from itertools import pairwise
from random import Random

import pytest
from django.db import IntegrityError, transaction

from evalsite.corpora.records import OutputRecord
from evalsite.studies.assignment import lifecycle, quality_rules
from evalsite.studies.launch.drafts import people_needed
from evalsite.studies.models import Batch, Judgment
from evalsite.studies.records import counted, judgment_rows
from generation.systems import Generated
from tests.support.batches import GOOD, arrive, finish, fresh, lapse, make_batch, rate, records

pytestmark = pytest.mark.django_db


def seen(annotator):
    return [j.item for j in annotator.judgments.select_related("item").order_by("step")]


@pytest.mark.parametrize("seed", range(4))
def test_six_annotators_finish_in_any_order_and_despite_breaks(seed):
    batch, random = make_batch(records(6, other=True)), Random(seed)
    working = [lifecycle.admit(batch) for _ in range(6)]
    while working:
        person = working.pop(random.randrange(len(working)))
        person = rate(lifecycle.proceed(person.token, step=0), random.choice([1, 1, 2, 9]))
        if random.random() < 0.3:
            lapse(person)
        working += [] if person.ended else [person]
    assert counted(batch) == batch.judgments.count() == 6 * 2 * 3 * 3
    assert arrive(batch).stage == "no_work"


def test_the_other_sentence_comes_last_in_its_source():
    person = finish(arrive(make_batch(records(5, other=True))))
    last = {item.source_id: item for item in seen(person)}
    assert [list(item.systems) for item in last.values()] == [["other-sentence"]] * 5


@pytest.mark.parametrize("sources", [2, 3, 5, 9, 13])
@pytest.mark.parametrize("limit", [None, 20])
def test_a_sources_outputs_never_come_in_a_row(sources, limit):
    batch = make_batch(records(sources, "abcd"), items_a_person=limit)
    order = [item.source_id for item in seen(finish(arrive(batch)))]
    assert len(order) >= batch.share - 4
    assert all(one != other for one, other in pairwise(order))


def test_the_order_follows_the_seed_and_mixes_systems():
    def order(name, seed):
        batch = make_batch(records(8, "abc"), name=name, seed=seed)
        return [item.outputs[0] for item in seen(finish(arrive(batch)))]

    first = order("one", 1)
    assert first == order("two", 1) != order("three", 2)
    opening = {text.split()[1]: text.split()[2] for text in reversed(first)}
    assert len(set(opening.values())) > 1


def test_a_text_that_two_systems_wrote_is_rated_once_and_listed_for_both():
    [alpha] = records(1, ["alpha"])
    batch = make_batch([alpha, OutputRecord(alpha.source, "twin", alpha.generated)], raters=1)
    finish(arrive(batch))
    assert batch.judgments.count() == 1
    assert [row["system"] for row in judgment_rows(batch)] == ["alpha", "twin"]


def test_an_empty_output_is_counted_but_not_rated():
    [alpha] = records(1, ["alpha"])
    batch = make_batch([alpha, OutputRecord(alpha.source, "mute", Generated(""))])
    assert (batch.item_count, batch.empty) == (2, {"mute": ["s0"]})


def test_a_lapsed_packet_goes_to_the_next_person_and_the_late_answer_is_surplus():
    batch = make_batch(records(1), raters=1)
    slow, _ = arrive(batch), finish(arrive(batch))
    assert arrive(batch).stage == "no_work"
    lapse(slow)
    assert finish(arrive(batch)).rated == 2
    slow = finish(slow)  # The item on their screen, and not the other one, which is full.
    assert [j.status for j in slow.judgments.all()] == ["surplus"]
    assert (slow.rated, counted(batch)) == (1, batch.slots)


def test_an_unpaid_person_who_takes_over_a_packet_rates_only_what_is_left():
    batch = make_batch(records(1, "abc"), raters=1)
    lapse(rate(arrive(batch), 2))
    finish(arrive(batch))
    assert finish(arrive(batch)).rated == 1
    assert counted(batch) == batch.slots


def test_a_repeated_submit_stores_one_judgment_and_reserves_nothing_more():
    batch = make_batch(records(9))
    person = arrive(batch)
    for _ in range(3):
        lifecycle.answer(person.token, step=person.step, answers=GOOD)
        lifecycle.proceed(person.token, step=0)
    assert batch.judgments.count() == 1
    assert len(fresh(person).queue) == len(person.queue) - 1


def test_the_database_itself_refuses_a_second_judgment_in_a_slot():
    batch = make_batch(records(1))
    first, other = rate(arrive(batch)), lifecycle.admit(batch)
    judgment = first.judgments.get()
    judgment.pk, judgment.annotator = None, other
    with pytest.raises(IntegrityError), transaction.atomic():
        judgment.save()


def test_a_reported_item_goes_to_others_until_three_have_reported_it():
    batch = make_batch(records(1, ["alpha"]), raters=1)
    reports = Counter()
    while not (person := arrive(batch)).ended:
        reports[person.item_id] += 1
        lifecycle.answer(person.token, step=person.step, answers={}, report="Not English")
    assert list(reports.values()) == [3, 3]
    assert counted(batch) == 0


def test_a_correction_replaces_the_last_answer_and_keeps_the_old_one():
    person = rate(arrive(make_batch()), 2)
    changed = {**GOOD, "grammaticality": "2"}
    assert lifecycle.correct(person.token, step=1, answers=changed) == "earlier_kept"
    assert lifecycle.correct(person.token, step=2, answers=changed) == "corrected"
    rows = person.judgments.order_by("step").values_list("answers", "earlier")
    assert list(rows) == [(GOOD, []), (changed, [GOOD])]


def test_endless_corrections_keep_the_first_answer_and_only_the_latest_others():
    person = rate(arrive(make_batch()))
    versions = [{**GOOD, "grammaticality": "123"[n % 3]} for n in range(30)]
    for version in versions:
        lifecycle.correct(person.token, step=1, answers=version)
    assert person.judgments.get().earlier == [GOOD, *versions[-10:-1]]


def test_nothing_of_a_source_can_be_corrected_once_its_other_sentence_is_on_screen():
    person = rate(arrive(make_batch(records(1, ["alpha"], other=True))))
    assert person.item.shows_other
    changed = {**GOOD, "grammaticality": "2"}
    assert lifecycle.correct(person.token, step=1, answers=changed) == "earlier_kept"


def test_an_answer_to_a_closed_batch_is_stored_and_counts_only_once_it_reopens():
    batch = make_batch()
    person = arrive(batch)
    lifecycle.set_state(batch, Batch.State.CLOSED)
    assert rate(person).item is None
    assert [j.status for j in batch.judgments.all()] == ["late"]
    lifecycle.set_state(batch, Batch.State.OPEN)
    assert (
        finish(lifecycle.proceed(person.token, step=fresh(person).step)).rated
        == counted(batch)
        == 4
    )


def test_a_pause_costs_nobody_their_packet():
    batch = make_batch(records(1), raters=1)
    person, _ = arrive(batch), arrive(batch)
    lifecycle.set_state(batch, Batch.State.PAUSED)
    lapse(person)
    lifecycle.set_state(batch, Batch.State.OPEN)
    assert arrive(batch).ended


def test_somebody_who_found_nothing_can_take_work_that_reopens():
    batch = make_batch(records(1), raters=1)
    first, _, late = finish(arrive(batch)), finish(arrive(batch)), arrive(batch)
    quality_rules.override(annotator=first, excluded=True, reason="Careless", by="pi")
    assert finish(lifecycle.proceed(late.token, step=fresh(late).step)).rated == 2
    assert batch.judgments.filter(status=Judgment.Status.COUNTED).count() == batch.slots


def test_a_submit_during_a_long_pause_lapses_nobody():
    batch = make_batch(records(3), raters=1)
    resting, submitting = arrive(batch), arrive(batch)
    lifecycle.set_state(batch, Batch.State.PAUSED)
    lapse(resting)
    rate(submitting)
    assert fresh(resting).reserved_until


def test_the_people_that_the_launch_form_asks_for_finish_even_one_after_another():
    batch = make_batch(records(13, "ab"), items_a_person=15)
    for _ in range(people_needed(batch)):
        finish(arrive(batch))
    assert counted(batch) == batch.slots


def test_somebody_who_is_taken_back_goes_on_in_their_own_packet():
    batch = make_batch(records(5, "abc"), raters=1)
    person = rate(arrive(batch), 5)
    for excluded in (True, False):
        quality_rules.override(annotator=person, excluded=excluded, reason="A slip", by="pi")
    assert finish(person).rated == 15
    finish(arrive(batch))
    assert counted(batch) == batch.slots
