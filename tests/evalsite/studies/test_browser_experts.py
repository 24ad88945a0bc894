from playwright.sync_api import expect

from evalsite.protocol.people import About
from evalsite.recruiting import admission
from evalsite.studies.models import Batch
from tests.support.batches import make_batch, records
from tests.support.browsing import answer, choose, press


def test_an_expert_leaves_comes_back_changes_an_answer_and_says_who_they_are(transactional_db, tab):
    batch = make_batch(records(1), raters=1, experts=True)
    about = About.read({"questions": {"field": {"text": "Field?", "answers": ["NLP", "Law"]}}})
    Batch.objects.update(about=about.model_dump(mode="json"))
    admission.invite(batch, ["Ann"])
    link, page = f"/invitation/{batch.invitations.get().key}/", tab()
    page.goto(link)
    press(page, "I agree"), press(page, "Start"), answer(page), answer(page), answer(page)

    (page := tab()).goto(link)
    page.get_by_role("link", name="Your answers").click()
    page.get_by_role("listitem").get_by_role("link").first.click()
    page.get_by_role("link", name="Later").click()
    choose(page, grammaticality="2")
    press(page, "Save")
    expect(page.get_by_text("Your correction is stored")).to_be_visible()
    expect(page.locator("[name=grammaticality][value='2']")).to_be_checked()
    page.get_by_role("link", name="Back to where you were").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Item 4 of about 4")
    answer(page)
    page.get_by_label("Law").check()
    press(page, "Continue")
    expect(page.get_by_text("You have finished.")).to_be_visible()
    said = [each.answers["grammaticality"] for each in batch.judgments.order_by("step")]
    assert (said, batch.annotators.get().about) == (["4", "2", "4", "4"], {"field": "Law"})
