"""“Not you?” and the Back button, in a real browser."""

from tests.support.batches import make_batch
from tests.support.browsing import press


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).click()


def test_back_neither_makes_a_third_annotator_nor_opens_the_first_ones_pages(
    browser, live_server, settings, transactional_db
):
    settings.PUBLIC_URL = live_server.url
    batch = make_batch()
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(batch.recruitment.link)
        press(page, "I agree")
        first = page.url
        follow(page, "Not you?")
        page.go_back()  # Nobody else has consented, so a slip of the finger costs nothing.
        assert page.get_by_role("link", name="Not you?").is_visible()
        follow(page, "Not you?")
        press(page, "I agree")
        second = page.url
        assert second != first

        page.go_back()
        assert page.url == second
        page.go_back()
        assert (page.url, page.inner_text("h1")) == (first, "Who is at this computer?")
        follow(page, "started last")
        assert page.url == second

        page.goto(first)
        press(page, "earlier person")
        assert page.url == first
        assert page.get_by_role("link", name="Not you?").is_visible()
        page.goto(second)
        assert page.inner_text("h1") == "Who is at this computer?"
    assert batch.annotators.count() == 2
