"""Statuses that arrive late, twice or out of order, and the places that follow from them."""

from itertools import permutations

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from evalsite.protocol.rules import Rules
from evalsite.recruiting import pay
from evalsite.recruiting.budget import budget, places
from evalsite.recruiting.models import Participant, Recruitment
from evalsite.recruiting.submission_statuses import Submission, reconcile
from tests.support.batches import exclude, finish, fresh, join, on_prolific, prolific_says, records

pytestmark = pytest.mark.django_db


def advice(batch):
    return places(batch, Recruitment.objects.get(batch=batch))


@pytest.mark.parametrize(
    "history",
    [
        ("ACTIVE", "AWAITING REVIEW", "APPROVED"),
        ("ACTIVE", "AWAITING REVIEW", "REJECTED"),
        ("AWAITING REVIEW", "REJECTED", "RETURNED"),
        ("ACTIVE", "TIMED-OUT", "RETURNED"),
        ("AWAITING REVIEW", "RETURNED", "APPROVED"),
    ],
)
def test_the_order_of_uploads_changes_neither_the_status_nor_the_withdrawal(history):
    batch = on_prolific(items_a_person=2)
    for n, order in enumerate(permutations(history)):
        person = finish(join(batch, n))
        for status in order:
            prolific_says(batch, n, status)
        assert Participant.objects.get(annotator=person).platform_status == history[-1]
        assert fresh(person).withdrew == ("RETURNED" in history)
    assert "approve" not in {row["action"] for row in pay.payment_rows(batch)}


def test_an_old_export_does_not_exclude_again_somebody_who_was_taken_back():
    batch = on_prolific(items_a_person=2)
    person = finish(join(batch, 0))
    prolific_says(batch, 0, "RETURNED"), prolific_says(batch, 0, "APPROVED")
    exclude(person, False)
    assert prolific_says(batch, 0, "RETURNED").outdated == 1
    assert not fresh(person).excluded


def test_finished_people_cost_no_query_each():
    batch = on_prolific(items_a_person=2)
    for n in range(30):
        finish(join(batch, n))
    with CaptureQueriesContext(connection) as queries:
        reconcile(batch, [Submission(f"s{n}", f"p{n}", "APPROVED") for n in range(30)])
    assert len(queries) < 15
    assert batch.annotators.filter(departure="other").count() == 30


def test_a_refilled_place_is_not_counted_as_one_that_the_study_has():
    batch = on_prolific(records(1), raters=2, items_a_person=2)
    assert advice(batch).now == 4
    first, second, *_ = (finish(join(batch, n)) for n in range(3))
    join(batch, 3)  # Returns the study. Prolific refills the place before we hear of it.
    exclude(first), exclude(second)
    finish(join(batch, 4))
    # Two good and two excluded people keep their places, and two more are needed.
    for _ in ("before we hear", "afterwards"):
        assert (advice(batch).now, advice(batch).missing) == (4, 2)
        prolific_says(batch, 3, "RETURNED")


def test_somebody_who_submitted_without_taking_part_holds_a_place_until_they_return_it():
    batch = on_prolific(records(1), raters=1, items_a_person=2)
    finish(join(batch, 0))
    for status, missing in (("AWAITING REVIEW", 1), ("RETURNED", 0)):
        reconcile(batch, [Submission("s0", "p0", "APPROVED"), Submission("s9", "p9", status)])
        assert advice(batch).missing == missing


def test_a_small_study_has_ten_screen_out_slots():
    rules = Rules(qualification_items=1, gold_every=0)
    batch = on_prolific(records(1), raters=1, items_a_person=2, rules=rules)
    assert budget(batch, batch.recruitment).screen_outs == 10
