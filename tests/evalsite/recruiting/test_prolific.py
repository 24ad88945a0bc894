from decimal import Decimal

import pytest

from evalsite.core.errors import InputError
from evalsite.protocol.rules import Rules
from evalsite.recruiting import submission_statuses
from evalsite.recruiting.budget import budget
from evalsite.studies.records import counted
from tests.support.batches import (
    exclude,
    finish,
    fresh,
    join,
    on_prolific,
    prolific_says,
    rate,
)
from tests.support.uploads import upload

pytestmark = pytest.mark.django_db
EXPORT = """Submission id,Participant id,Status,Completion code,Age
s0,p0,AWAITING REVIEW,NOCODE,30
s1,p1,TIMED-OUT,,31
s2,p2,RETURNED,,CONSENT_REVOKED
s3,p3,TIMED-OUT,,33
s9,p9,APPROVED,ABC,39
"""


def test_the_export_frees_work_flags_strangers_and_lists_whom_to_approve(admin_client):
    batch = on_prolific()
    done, late = finish(join(batch, 0)), finish(join(batch, 1))
    returned, timed_out, absent = (rate(join(batch, n), 2) for n in (2, 3, 4))
    for _ in range(2):  # Uploading it again changes nothing.
        page = admin_client.post(f"/admin/batches/{batch.pk}/prolific/", {"file": upload(EXPORT)})
    assert page.context["approve"] == ["p0"]
    assert page.context["result"].unknown == [("s9", "p9", "APPROVED")]
    assert page.context["result"].absent == [absent]
    assert set(batch.annotators.exclude(reserved_until=None)) == {absent}
    assert [fresh(p).excluded for p in (done, late, returned, timed_out)] == [0, 0, 1, 0]
    assert counted(batch) == 18 + 18 + 2 + 2
    assert page.context["others"][0]["action"] == "finished after timing out: pay"


def test_whoever_is_not_on_prolifics_list_is_not_in_the_box_for_approval(admin_client):
    batch = on_prolific(items_a_person=2)
    finish(join(batch, 0)), finish(join(batch, 7))
    page = admin_client.post(f"/admin/batches/{batch.pk}/prolific/", {"file": upload(EXPORT)})
    assert page.context["approve"] == ["p0"]
    assert [row["participant_id"] for row in page.context["others"]] == ["p7"]


def test_the_reward_meets_the_hourly_pay():
    batch = on_prolific(seconds_an_item=47)
    batch.recruitment.hourly_pay = Decimal("6.50")
    costs = budget(batch, batch.recruitment)
    # 2 minutes and 18 × 47 seconds make 17 minutes, worth £1.8417.
    assert (costs.people, costs.minutes, costs.reward) == (6, 17, Decimal("1.85"))


def test_the_batch_page_shows_the_url_to_paste_with_its_placeholders(admin_client):
    batch = on_prolific()
    html = admin_client.get(batch.get_absolute_url()).text
    assert "?PROLIFIC_PID={{%PROLIFIC_PID%}}&amp;STUDY_ID={{%STUDY_ID%}}&amp;SESSION_ID" in html
    assert all(code in html for code in batch.recruitment.codes.values())


def test_a_return_after_a_time_out_withdraws_the_answers_and_frees_the_packet():
    batch = on_prolific()
    person = rate(join(batch, 3), 2)
    for export in (EXPORT, EXPORT.replace("p3,TIMED-OUT", "p3,RETURNED")):
        submission_statuses.reconcile(batch, submission_statuses.read_export(upload(export)))
    assert (fresh(person).excluded, counted(batch)) == (True, 0)
    assert {packet.wants for packet in batch.packets.all()} == {batch.raters}


def test_a_return_is_a_withdrawal_also_after_finishing_and_after_being_taken_back():
    batch = on_prolific()
    person = finish(join(batch, 0))
    exclude(person), exclude(person, False)
    for status in ("RETURNED", "ACTIVE"):  # The second is from an older export.
        prolific_says(batch, 0, status)
    assert (fresh(person).ground, fresh(person).stage, counted(batch)) == (
        "withdrawal",
        "finished",
        0,
    )
    with pytest.raises(InputError, match="withdrawn"):
        exclude(person, False)
    prolific_says(batch, 0, "APPROVED")
    assert counted(batch) == 0
    exclude(person, False)
    assert counted(batch) == 18


def test_screen_outs_are_budgeted_and_each_code_is_shown_with_its_action(admin_client):
    batch = on_prolific(items_a_person=6, rules=Rules(qualification_items=3, gold_every=0))
    costs = budget(batch, batch.recruitment)
    # At £9 an hour: 2 minutes and 12 pages of 20 seconds for the study, and 6 for the test.
    assert (costs.people, costs.reward) == (18, Decimal("0.90"))
    assert (costs.screen_outs, costs.screen_out_reward) == (18, Decimal("0.60"))
    assert costs.total == Decimal("27.00")
    rows = admin_client.get(batch.get_absolute_url()).text.split("<tr>")
    for ending, action in {
        "finished": "Manually review",
        "cut_short": "Manually review",
        "screened_out": "Screen out, with £0.60 and 18 slots",
        "no_consent": "Request a return",
        "no_work": "Request a return",
    }.items():
        [row] = [row for row in rows if batch.recruitment.codes[ending] in row]
        assert action in row
