"""What the front page and a batch's page lead with."""

from playwright.sync_api import expect

from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Batch
from tests.support.batches import join, make_batch, on_prolific, prolific_says, rate, report


def in_order(page, *texts):
    places = [page.index(text) for text in texts]
    return places == sorted(places)


def test_the_front_page_leads_with_importing_until_a_batch_runs(admin_client):
    page = admin_client.get("/admin/").text
    assert "Running batches" not in page
    assert in_order(page, ">Import outputs<", "Or generate outputs")
    lifecycle.set_state(make_batch(name="finished-one"), Batch.State.CLOSED)
    make_batch(name="running-one")
    page = admin_client.get("/admin/").text
    assert in_order(page, "Running batches", "running-one", ">Import outputs<", "finished-one")


def test_a_persons_answers_and_reports_are_shown_in_words_until_they_withdraw(admin_client):
    batch = on_prolific()
    person = report(rate(join(batch, 0)))

    def shown():
        return [
            "new_information: No" in admin_client.get(person.get_absolute_url()).text,
            "A001: Broken" in admin_client.get(batch.get_absolute_url()).text,
        ]

    assert shown() == [True, True]
    prolific_says(batch, 0, "RETURNED")
    assert shown() == [False, False]


def test_a_batchs_link_and_progress_come_first_and_the_link_is_copied(
    browser, live_server, transactional_db, admin_client
):
    batch = make_batch()
    with browser.new_context(viewport={"width": 390, "height": 800}) as context:
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        session = admin_client.cookies["sessionid"].value
        context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        page = context.new_page()
        page.goto(live_server.url + batch.get_absolute_url())
        expect(page.locator(".es .button").first).to_have_text("Copy")
        expect(page.get_by_role("progressbar")).to_be_in_viewport()
        expect(page.get_by_text("works on this machine only")).to_be_in_viewport()
        page.get_by_role("button", name="Copy").click()
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        assert page.evaluate("navigator.clipboard.readText()") == batch.recruitment.link
