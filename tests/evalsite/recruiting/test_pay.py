from itertools import product

import pytest

from evalsite.protocol.rules import Rules
from evalsite.recruiting import admission, pay
from evalsite.recruiting.submission_statuses import Status
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Batch
from tests.support.batches import (
    GOOD,
    exclude,
    finish,
    fresh,
    join,
    on_prolific,
    prolific_says,
    rate,
    report,
    wrong,
)

pytestmark = pytest.mark.django_db


def actions(batch):
    return [row["action"] for row in pay.payment_rows(batch)]


def test_the_table_covers_every_status_and_approves_only_finished_work():
    table = {pair: pay.advice(*pair) for pair in product(pay.Work, Status)}
    assert {pair for pair, advice in table.items() if advice == "approve"} == {
        (pay.Work.FINISHED, Status.NOT_HEARD),
        (pay.Work.FINISHED, Status.AWAITING_REVIEW),
    }


@pytest.mark.parametrize(
    ("status", "finished", "stopped"),
    [
        ("ACTIVE", "wait until", "unfinished"),
        ("Awaiting_review", "approve", "submitted unfinished"),
        ("APPROVED", "already approved", "already approved"),
        ("PARTIALLY APPROVED", "finished, but paid in part", "already paid"),
        ("REJECTED", "rejected on the platform", "nothing to pay"),
        ("RETURNED", "finished, then withdrew", "nothing to pay"),
        ("TIMED-OUT", "finished after timing out", "nothing to pay"),
        ("SCREENED OUT", "finished, but paid in part", "already paid"),
        ("SOMETHING NEW", "look this status up", "look this status up"),
    ],
)
def test_each_status_has_its_advice(status, finished, stopped):
    batch = on_prolific(items_a_person=2)
    finish(join(batch, 0)), rate(join(batch, 1))
    for n in range(2):
        prolific_says(batch, n, status)
    assert all(map(str.startswith, actions(batch), (finished, stopped)))


def test_excluding_somebody_who_stopped_neither_pays_them_nor_ends_their_work():
    batch = on_prolific(items_a_person=12)
    idle = admission.admit_participant(batch.recruitment, participant="p", submission="s").annotator
    stopped = rate(join(batch, 1), 3)
    exclude(idle), exclude(stopped)
    assert actions(batch) == ["nothing to pay", "unfinished"]
    exclude(stopped, False)
    assert finish(stopped).rated == batch.share
    assert actions(batch)[1] == "approve"


def test_a_rule_that_excludes_at_the_close_approves_nobody():
    batch = on_prolific(items_a_person=12, rules=Rules(practice=False, gold_every=2))
    person = rate(join(batch, 0), 6, wrong)
    join(batch, 1)
    lifecycle.set_state(batch, Batch.State.CLOSED)
    assert (person.excluded, fresh(person).excluded) == (False, True)
    assert actions(batch) == ["cut short: pay for the time", "nothing to pay"]


@pytest.mark.parametrize("status", ["RETURNED", "TIMED-OUT"])
def test_whoever_ran_into_the_close_is_owed_their_time_also_after_leaving(status):
    batch = on_prolific(items_a_person=12)
    stopped, _ = (rate(join(batch, n), 2) for n in range(2))
    lifecycle.set_state(batch, Batch.State.CLOSED)
    rate(stopped)
    for n in range(2):
        prolific_says(batch, n, status)
    assert actions(batch) == ["cut short: pay for the time", "nothing to pay"]


@pytest.mark.parametrize("status", ["RETURNED", "TIMED-OUT", "AWAITING REVIEW"])
def test_whoever_left_after_running_into_a_pause_is_owed_their_time_once_it_is_over(status):
    batch = on_prolific(items_a_person=6, rules=Rules(gold_every=0))
    answering, reading, _ = (rate(join(batch, n)) for n in range(3))
    lifecycle.answer(reading.token, step=reading.step, answers=GOOD)
    lifecycle.set_state(batch, Batch.State.PAUSED)
    rate(answering)
    lifecycle.proceed(reading.token, step=fresh(reading).step)
    lifecycle.set_state(batch, Batch.State.OPEN)
    assert actions(batch) == ["unfinished"] * 3
    for n in range(3):
        prolific_says(batch, n, status)
    assert [action == pay.TIME for action in actions(batch)] == [True, True, False]


@pytest.mark.parametrize("state", [Batch.State.PAUSED, Batch.State.CLOSED])
@pytest.mark.parametrize("status", ["RETURNED", "TIMED-OUT", "AWAITING REVIEW"])
def test_whoever_was_shown_the_code_for_being_stopped_is_owed_their_time(client, state, status):
    batch = on_prolific(items_a_person=6)
    person, code = rate(join(batch, 0)), batch.recruitment.codes["cut_short"]
    lifecycle.set_state(batch, state)
    assert code in client.get(person.link).text
    lifecycle.set_state(batch, Batch.State.OPEN)
    prolific_says(batch, 0, status)
    [row] = pay.payment_rows(batch)
    assert (row["action"], row["completion_code"]) == (pay.TIME, code)


def test_somebody_who_reports_every_item_has_answered_none():
    batch = on_prolific(items_a_person=4)
    person = join(batch, 0)
    while not person.ended:
        person = report(person)
    [row] = pay.payment_rows(batch)
    assert (row["answered"], row["reported"]) == (0, 4)
    assert row["action"] == "read their reports before you pay"


def test_the_list_gives_the_code_that_was_shown_also_after_a_return(client):
    batch = on_prolific(items_a_person=2)
    finished, _ = finish(join(batch, 0)), rate(join(batch, 1))
    for n in range(2):
        prolific_says(batch, n, "RETURNED")
    client.get(finished.link)
    codes = [row["completion_code"] for row in pay.payment_rows(batch)]
    assert codes == [batch.recruitment.codes["finished"], None]
