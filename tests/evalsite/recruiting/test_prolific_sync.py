"""Drafts and statuses, against a stand-in for Prolific."""

import pytest

from evalsite.protocol.rules import Rules
from evalsite.recruiting.models import Recruitment
from evalsite.recruiting.prolific import client, sync
from evalsite.recruiting.prolific.description import description
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Batch
from tests.support.batches import finish, fresh, join, on_prolific, rate
from tests.support.prolific import TOKEN, Prolific, error
from tests.support.servers import Rater, Site, wait_until

# Only ever written into a draft. Nothing connects to it.
PUBLIC = "https://rate.example.org"
CREATE = "POST /api/v1/studies/"


@pytest.fixture
def prolific(start, settings):
    stand_in = start(lambda: Prolific(page_size=2))
    settings.PROLIFIC_URL, settings.PROLIFIC_TOKEN = stand_in.url, TOKEN
    settings.PUBLIC_URL = PUBLIC
    return stand_in


@pytest.fixture
def batch(db):
    rules = Rules(practice=False, qualification_items=1, gold_every=0)
    return on_prolific(items_a_person=6, rules=rules)


@pytest.fixture
def press(admin_client, batch):
    return lambda button, **form: admin_client.post(
        f"/admin/batches/{batch.pk}/prolific/{button}/",
        {"project": "lab-project"} | form,
        follow=True,
    )


def a_minute_passes():
    Recruitment.objects.update(requested_at=None)


def test_without_a_token_there_is_no_button(admin_client, batch, press):
    assert "Create the draft" not in admin_client.get(batch.get_absolute_url()).text
    assert press("draft").status_code == 404


def test_the_button_makes_one_draft_with_the_pages_figures(prolific, admin_client, batch, press):
    assert "Create the draft" in admin_client.get(batch.get_absolute_url()).text
    assert "The draft is on Prolific" in press("draft").text
    page = press("draft").text
    [study] = prolific.studies.values()
    assert study["id"] in page
    assert TOKEN not in page
    # 2 minutes and 7 pages of 20 seconds make 5 minutes, at £9 an hour. The test takes 3.
    figures = ("total_available_places", "estimated_completion_time", "reward")
    assert [study[name] for name in figures] == [18, 5, 75]
    assert (study["project"], study["maximum_allowed_time"]) == ("lab-project", 17)  # 12 + 2√5
    assert study["external_study_url"].startswith(f"{batch.recruitment.link}?PROLIFIC_PID={{{{%")
    actions = {code["code"]: code["actions"][0] for code in study["completion_codes"]}
    assert {end: actions[code]["action"] for end, code in batch.recruitment.codes.items()} == {
        "finished": "MANUALLY_REVIEW",
        "cut_short": "MANUALLY_REVIEW",
        "screened_out": "FIXED_SCREEN_OUT_PAYMENT",
        "no_consent": "REQUEST_RETURN",
        "no_work": "REQUEST_RETURN",
    }
    assert actions[batch.recruitment.codes["screened_out"]]["fixed_screen_out_reward"] == 45


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        ("stall", "did not answer"),
        (error(400, {"reward": ["<Too low>"]}), "&lt;Too low&gt;"),
        ((401, {"message": "No", "detail": "Invalid token."}), "401: Invalid token."),
        ((502, b"<html>"), "502: Bad Gateway"),
        ((201, b"<html>"), "not in the form"),
    ],
)
def test_a_draft_that_fails_says_why_and_another_try_leaves_exactly_one(
    prolific, press, monkeypatch, trouble, message
):
    prolific.trouble[CREATE] = trouble
    with monkeypatch.context() as patch:
        patch.setattr(client, "TIMEOUT_SECONDS", 1)
        assert message in press("draft").text
    assert not Recruitment.objects.get().study_id
    press("draft")
    assert list(prolific.studies) == [Recruitment.objects.get().study_id]


def test_statuses_come_in_page_by_page_once_a_minute_until_the_close(prolific, batch, press):
    press("draft")
    people = [finish(join(batch, 0)), *(rate(join(batch, n), 2) for n in range(1, 5))]
    for n, status in enumerate(["AWAITING REVIEW", "ACTIVE", "TIMED-OUT", "ACTIVE", "RETURNED"]):
        prolific.submit(n, status)
    next(iter(prolific.studies.values()))["total_available_places"] = 25
    sync.fetch_due()
    requests = len(prolific.requests)
    sync.fetch_due()
    assert [fresh(p).departure for p in people] == ["other", "", "timed_out", "", "returned"]
    assert Recruitment.objects.get().places == 25

    lifecycle.set_state(batch, Batch.State.CLOSED)
    a_minute_passes()
    sync.fetch_due()
    assert len(prolific.requests) == requests
    assert press("fetch").context["approve"] == ["p0"]
    assert [r for r in prolific.requests if r[0] != "GET"] == [("POST", "/api/v1/studies/")]


@pytest.mark.parametrize(
    "trouble", ["stall", error(429, "Slow down."), error(404, "Gone."), (200, {"results": [1]})]
)
def test_a_page_that_fails_changes_nothing_shows_and_is_asked_for_again(
    prolific, admin_client, batch, press, monkeypatch, trouble
):
    press("draft")
    person = join(batch, 0)
    for n in range(3):
        prolific.submit(n, "RETURNED")
    prolific.trouble["page=2"] = trouble
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 1)
    for failed in (True, False):
        a_minute_passes()
        sync.fetch_due()
        assert ("last request failed" in admin_client.get(batch.get_absolute_url()).text) == failed
        assert fresh(person).withdrew != failed


@pytest.mark.parametrize("past_the_end", [(200, {"results": []}), error(400, "Invalid page.")])
def test_an_empty_or_refused_page_also_ends_the_list(prolific, batch, press, past_the_end):
    press("draft")
    prolific.submit(0, "ACTIVE")
    prolific.trouble["page=2"] = past_the_end
    assert press("fetch").context["result"].unknown == [("s0", "p0", "ACTIVE")]


def test_all_submissions_come_from_a_server_that_caps_its_pages_at_twenty(prolific, press):
    press("draft")
    prolific.page_size = 20
    for n in range(45):
        prolific.submit(n, "ACTIVE")
    assert len(press("fetch").context["result"].unknown) == 45


def test_a_server_that_repeats_its_first_page_is_an_error(prolific, press):
    press("draft")
    for n in range(5):
        prolific.submit(n, "ACTIVE")
    prolific.trouble["page=2"] = (200, {"results": prolific.submissions[:2]})
    assert "only 2 of its 5 submissions" in press("fetch").text


def test_a_status_straight_from_prolific_may_undo_a_rejection(prolific, batch, press):
    press("draft")
    finish(join(batch, 0))
    prolific.submit(0, "REJECTED")
    assert press("fetch").context["approve"] == []
    prolific.submissions[0]["status"] = "AWAITING REVIEW"
    assert press("fetch").context["approve"] == ["p0"]


def test_a_project_that_pays_in_another_currency_gets_no_draft(
    prolific, admin_client, batch, press
):
    prolific.workspaces["abroad"] = "USD"
    form = admin_client.get(f"/admin/batches/{batch.pk}/prolific/draft/").text
    assert "Abroad: Ratings (pays in USD)" in form
    assert "pays in USD, but this batch" in press("draft", project="abroad-project").text
    assert not prolific.studies


@pytest.mark.parametrize(
    "address", ["", "http://lab-pc.local:8000", "http://192.168.1.5", "https://rate.localhost"]
)
def test_a_local_address_gets_no_draft(prolific, press, settings, address):
    settings.PUBLIC_URL = address
    assert "is a local address" in press("draft").text
    assert not prolific.requests


def test_a_workspace_without_screen_out_rewards_asks_for_a_return(prolific, batch, press):
    prolific.allows_screen_outs = False
    assert "not available to this workspace" in press("draft").text
    assert "pay a bonus of £0.45" in press("draft", screen_outs="return").text
    [study] = prolific.studies.values()
    actions = {code["code"]: code["actions"][0]["action"] for code in study["completion_codes"]}
    assert actions[batch.recruitment.codes["screened_out"]] == "REQUEST_RETURN"


def test_endings_that_share_a_code_send_it_once(prolific, batch, press):
    codes = batch.recruitment.codes
    Recruitment.objects.update(codes=codes | {"cut_short": codes["finished"]})
    press("draft")
    [study] = prolific.studies.values()
    types = {code["code"]: code["code_type"] for code in study["completion_codes"]}
    assert (len(types), types[codes["finished"]]) == (4, "COMPLETED")


def test_the_page_says_that_prolific_has_paused_the_study(prolific, admin_client, batch, press):
    press("draft")
    next(iter(prolific.studies.values()))["status"] = "PAUSED"
    sync.fetch_due()
    page = admin_client.get(batch.get_absolute_url()).text
    assert "<strong>paused</strong>" in page
    assert "screen-out slots are used up" in page


def test_the_page_says_when_prolific_has_an_earlier_address(
    prolific, admin_client, batch, press, settings
):
    def is_warned():
        return "sent people to another URL" in admin_client.get(batch.get_absolute_url()).text

    press("draft")
    assert not is_warned()
    settings.PUBLIC_URL = "https://new.example.org"
    assert is_warned()
    next(iter(prolific.studies.values()))["external_study_url"] = sync.study_url(batch.recruitment)
    sync.fetch_due()
    assert not is_warned()


def test_the_description_keeps_a_consent_texts_form_and_links_in_the_allowed_tags():
    text = "### Data\n\n**Bold** <unk>\nand [our policy](https://x.example/?a=1&b=2).\n\n- `one`"
    assert description(text).replace("\n", "") == (
        "<h2>Data</h2><p><strong>Bold</strong> &lt;unk&gt;</p>"
        "<p>and our policy (https://x.example/?a=1&amp;b=2).</p><ul><li>one</li></ul>"
    )


def test_a_real_worker_fetches_statuses_by_itself(start, tmp_path):
    prolific = start(Prolific)
    site = start(lambda: Site(tmp_path, PROLIFIC_URL=prolific.url, PROLIFIC_TOKEN=TOKEN))
    site.run("migrate")
    script = (
        "from tests.support.batches import on_prolific;"
        "from evalsite.recruiting.prolific import client, sync;"
        f"from django.conf import settings; settings.PUBLIC_URL = '{PUBLIC}';"
        "sync.create_draft(recruitment := on_prolific().recruitment, client.projects()[0]);"
        "print(recruitment.key)"
    )
    key = site.run("shell", "--verbosity", 0, "--command", script).strip()
    site.serve("--no-worker")
    rater = Rater(f"{site.url}/join/{key}/?PROLIFIC_PID=p0&SESSION_ID=s0")
    prolific.submit(0, "RETURNED")
    site.start("worker", "--queue", "interactive")
    assert wait_until(lambda: rater.load() or "you have withdrawn" in rater.page)


@pytest.mark.parametrize(
    ("address", "advised"), [("https://new.example.org", True), ("http://127.0.0.1:8000", False)]
)
def test_only_a_public_address_is_proposed_as_the_studys_new_one(
    prolific, admin_client, batch, press, settings, address, advised
):
    press("draft")
    settings.PUBLIC_URL = address
    page = admin_client.get(batch.get_absolute_url()).text
    assert "Serve that address again" in page
    assert ("give the study the URL above" in page) == advised
