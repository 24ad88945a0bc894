import re
from datetime import timedelta

import pytest
from django.test import Client

from evalsite.recruiting import admission, submission_statuses
from evalsite.recruiting.models import Recruitment
from evalsite.server import rate_limits
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Annotator, Batch
from tests.support.batches import arrive, finish, make_batch, records

pytestmark = pytest.mark.django_db
AGREE = {"consent": "yes"}


@pytest.fixture
def study():
    return make_batch(
        recruitment=Recruitment(way="prolific", **submission_statuses.PRESET)
    ).recruitment


def address(study, participant="p1", submission="s1"):
    return f"{study.link}?PROLIFIC_PID={participant}&STUDY_ID=x&SESSION_ID={submission}"


def test_nobody_is_stored_before_consent_and_a_cookie_resumes(client):
    link = make_batch().recruitment.link
    assert "I agree" in client.get(link).text
    assert "Nothing about you" in client.post(link, {"consent": "no"}).text
    assert not Annotator.objects.exists()
    own = client.post(link, AGREE)["Location"]
    assert client.get(link)["Location"] == own == Annotator.objects.get().link
    assert Client().post(link, AGREE)["Location"] != own


def test_both_platform_ids_resume_but_the_participants_alone_does_not(study):
    own = Client().post(address(study), AGREE)["Location"]
    assert Client().get(address(study))["Location"] == own
    for respond in (Client().get, lambda url: Client().post(url, AGREE)):
        assert respond(address(study, submission="guess")).status_code == 409
    assert Annotator.objects.count() == 1


def test_platform_ids_count_for_more_than_a_shared_browsers_cookie(client, study):
    first = client.post(address(study), AGREE)["Location"]
    assert client.post(address(study, "p2", "s2"), AGREE)["Location"] != first


@pytest.mark.parametrize("participant", ["", "{{%PROLIFIC_PID%}}", "x" * 101, "%00"])
def test_a_link_without_a_real_id_lets_nobody_in(client, study, participant):
    assert client.post(address(study, participant), AGREE).status_code == 400


def test_each_ending_returns_to_prolific_with_its_own_code(client, study):
    back = "https://app.prolific.com/submissions/complete?cc="
    assert back + study.codes["no_consent"] in client.post(address(study), {"consent": "no"}).text
    own = client.post(address(study), AGREE)["Location"]
    assert study.codes["finished"] not in client.get(own).text
    client.post(own, {"action": "proceed", "step": 0})
    finish(Annotator.objects.get())
    assert back + study.codes["finished"] in client.get(own).text


def test_an_invitation_is_one_persons_and_the_open_link_stays_shut():
    batch = make_batch(recruitment=Recruitment(way="invitations"))
    admission.invite(batch, ["First colleague"])
    link = batch.invitations.get().link
    assert Client().post(link, AGREE)["Location"] == Client().get(link)["Location"]
    assert Client().post(batch.recruitment.link, AGREE).status_code == 404


def test_a_full_batch_says_so_before_consent(client):
    batch = make_batch(records(1), raters=1)
    finish(arrive(batch)), finish(arrive(batch))
    assert "nothing left" in client.get(batch.recruitment.link).text


@pytest.mark.parametrize("state", ["open", "paused", "closed"])
def test_refusing_and_being_turned_away_each_give_their_code_whatever_the_state(
    client, study, state
):
    while finish(arrive(study.batch)).rated:
        pass
    lifecycle.set_state(study.batch, Batch.State(state))
    assert study.codes["no_consent"] in client.post(address(study), {"consent": "no"}).text
    assert study.codes["no_work"] in client.post(address(study), AGREE).text
    assert not study.batch.participants.exists()


def test_agreeing_twice_on_one_page_makes_one_annotator_even_for_the_last_packet():
    batch = make_batch(records(1), raters=1, items_a_person=2)
    link, _ = batch.recruitment.link, arrive(batch)
    form = {**AGREE, "visit": re.search(r'name="visit" value="(.+?)"', Client().get(link).text)[1]}
    assert Client().post(link, form)["Location"] == Client().post(link, form)["Location"]
    assert batch.annotators.count() == 2


def test_a_classroom_gets_in_but_a_flood_does_not(monkeypatch):
    link = make_batch(records(25), items_a_person=2).recruitment.link
    assert {Client().post(link, AGREE).status_code for _ in range(120)} == {303}
    monkeypatch.setattr(rate_limits, "ARRIVALS_AN_ADDRESS", (122, timedelta(hours=1)))
    assert [Client().post(link, AGREE).status_code for _ in range(3)] == [303, 303, 429]
    assert Client(REMOTE_ADDR="127.0.0.2").post(link, AGREE).status_code == 303


def test_with_no_submission_id_a_participants_id_resumes_only_until_they_start():
    recruitment = Recruitment(way="platform", participant_parameter="worker")
    link = f"{make_batch(recruitment=recruitment).recruitment.link}?worker=w1"
    own = Client().post(link, AGREE)["Location"]
    assert Client().post(link, AGREE)["Location"] == own
    Client().post(own, {"action": "proceed", "step": 0})
    assert Client().get(link).status_code == 409


def test_a_name_that_is_invited_twice_is_one_annotator(admin_client):
    batch = make_batch()
    for labels in ("Zoé Roy\nzoé roy\nBo", "Zoe\u0301  Roy"):
        admin_client.post(f"/admin/batches/{batch.pk}/invite/", {"labels": labels})
    first, second = batch.invitations.all()
    assert admission.links_for(batch, ["BO", "ZOÉ ROY"]) == {
        "BO": second.link,
        "ZOÉ ROY": first.link,
    }


def test_the_same_invitation_form_sent_twice_shows_the_same_links():
    batch = make_batch()
    first, again = (admission.invite(batch, ["Ann"], request_key="form") for _ in range(2))
    assert [each.link for each in again.new] == [each.link for each in first.new] != []
