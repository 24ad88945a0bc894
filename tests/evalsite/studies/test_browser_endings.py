"""Each ending in Chromium, with its words, its code and its way back."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from evalsite.protocol.rules import Rules
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Batch
from tests.support.batches import exclude, finish, join, on_prolific, prolific_says, records
from tests.support.browsing import answer, choose, entrance, press
from tests.support.guides import blocks
from tests.support.servers import Nginx, Site, free_port, wait_until


@pytest.fixture
def batch(transactional_db):
    return on_prolific(records(1), items_a_person=2, raters=1)


@pytest.fixture
def page(tab):
    return tab()


def come(page, batch, *buttons):
    page.goto(f"{entrance(batch)}?PROLIFIC_PID=p0&SESSION_ID=s0")
    for button in buttons:
        press(page, button)


def ends(page, batch, ending, *words):
    code = batch.recruitment.codes[ending]
    for text in words:
        expect(page.locator("main")).to_contain_text(text)
    expect(page.locator(".code")).to_have_text(code)
    expect(page.get_by_role("link", name="Return to Prolific")).to_have_attribute(
        "href", f"https://app.prolific.com/submissions/complete?cc={code}"
    )


def has_withdrawn(page):
    """They have already returned the study, so no code is theirs to enter."""
    expect(page.locator("main")).to_contain_text("you have withdrawn")
    expect(page.locator(".code")).to_have_count(0)


def test_finishing_also_when_excluded_and_then_returning(page, batch):
    come(page, batch, "I agree", "Start")
    exclude(batch.annotators.get())
    answer(page), answer(page)
    ends(page, batch, "finished", "You have finished.", "You answered 2 items")
    page.get_by_role("link", name="Correct my last answer").click()
    choose(page, grammaticality="2")
    press(page, "Save")
    ends(page, batch, "finished", "Your correction is stored")
    prolific_says(batch, 0, "RETURNED")
    come(page, batch)
    has_withdrawn(page)


def test_failing_the_test(page):
    batch = on_prolific(rules=Rules(practice=False, qualification_items=1))
    come(page, batch, "I agree", "Start")
    answer(page, new_information="maybe")
    ends(page, batch, "screened_out", "not a good fit")


def test_refusing_consent_after_the_batch_has_closed(page, batch):
    come(page, batch)
    lifecycle.set_state(batch, Batch.State.CLOSED)
    press(page, "No, thank you")
    ends(page, batch, "no_consent", "Nothing about you has been stored")


def test_finding_the_work_taken_and_then_done(page, batch):
    others = [join(batch, n) for n in (1, 2)]
    come(page, batch)
    ends(page, batch, "no_work", "try this link again")
    for person in others:
        finish(person)
    come(page, batch)
    ends(page, batch, "no_work", "needs nobody more")


def test_a_close_before_and_after_the_first_answer_and_going_on_after_it(page, batch):
    come(page, batch, "I agree")
    lifecycle.set_state(batch, Batch.State.CLOSED)
    press(page, "Start")
    ends(page, batch, "no_work", "closed before you could finish")
    lifecycle.set_state(batch, Batch.State.OPEN)
    come(page, batch, "Start")
    lifecycle.set_state(batch, Batch.State.CLOSED)
    answer(page)
    ends(page, batch, "cut_short", "closed before you could finish", "that answer is stored")
    lifecycle.set_state(batch, Batch.State.OPEN)
    come(page, batch, "Continue")
    answer(page)
    ends(page, batch, "finished", "You answered 2 items")


def test_a_pause_lets_somebody_from_a_platform_wait_or_leave(page, batch):
    come(page, batch, "I agree", "Start")
    lifecycle.set_state(batch, Batch.State.PAUSED)
    page.reload()
    ends(page, batch, "no_work", "This study is paused", "If you cannot wait")
    lifecycle.set_state(batch, Batch.State.OPEN)
    page.get_by_role("link", name="Continue").click()
    choose(page)
    lifecycle.set_state(batch, Batch.State.PAUSED)
    press(page, "Next")
    ends(page, batch, "cut_short", "This study is paused", "stopped early")


def test_timing_out_keeps_the_answer_on_screen_and_the_way_to_finish(page, batch):
    come(page, batch, "I agree", "Start")
    prolific_says(batch, 0, "TIMED-OUT")
    answer(page)
    expect(page.get_by_text("your time has run out")).to_be_visible()
    answer(page)
    ends(page, batch, "finished", "finished, but the platform says", "2 items")


def test_returning_says_that_the_answer_on_screen_was_not_stored(page, batch):
    come(page, batch, "I agree", "Start")
    prolific_says(batch, 0, "RETURNED")
    answer(page)
    has_withdrawn(page)
    expect(page.get_by_role("status")).to_contain_text("was not stored")
    assert not batch.judgments.exists()


def test_a_submit_that_stalls_behind_nginx_can_be_changed_and_sent_again(browser, start, tmp_path):
    port = free_port()
    site = start(lambda: Site(tmp_path / "home", EVALSITE_URL=f"https://127.0.0.1:{port}"))
    location = blocks("guides/deployment.md", "nginx")[0]
    location = location.replace(":8000", f":{site.port}").replace("300s", "4s")
    start(lambda: Nginx(tmp_path / "nginx", port, location))
    (outputs := tmp_path / "outputs.csv").write_text(
        "id,system,output,sentence1,sentence2\n1,a,A.,One.,Two.\n1,b,B.,One.,Two."
    )
    site.serve("--no-worker")
    link = site.run("launch", outputs, "--name", "tls", "--no-checks").strip()
    page = browser.new_context(ignore_https_errors=True).new_page()
    page.goto(link)
    press(page, "I agree")
    press(page, "Start")
    choose(page)

    with closing(sqlite3.connect(site.home / "db.sqlite3")) as database:
        database.execute("BEGIN IMMEDIATE")  # The submit waits for this, until nginx gives up.
        page.get_by_role("button", name="Next").click()
        expect(page.get_by_text("Sending…")).to_be_visible()
        expect(page.get_by_role("radio").first).to_be_disabled()
        expect(page.get_by_role("alert")).to_contain_text("did not confirm", timeout=20_000)
        database.rollback()
        wait_until(lambda: database.execute("SELECT 1 FROM studies_judgment").fetchall())
    answer(page, grammaticality="2")
    expect(page.get_by_text("Your correction is stored")).to_be_visible()
    assert page.url.startswith(f"https://127.0.0.1:{port}/rate/")
    rows = [row.split(",") for row in site.run("export", "tls", "--table", "answers").splitlines()]
    assert [(row[2], row[-1]) for row in rows[1:]] == [("corrected", "4"), ("counted", "2")]
