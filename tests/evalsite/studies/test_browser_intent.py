"""What is stored is what the annotator meant, whatever the device and the direction of writing."""

import json

import pytest
from playwright.sync_api import expect

from evalsite.corpora.files import read_outputs
from evalsite.protocol.kinds import all_kinds
from evalsite.studies.models import CustomQuestionnaire
from tests.support.batches import GOOD, arrive, make_batch, rate, records
from tests.support.browsing import PHONE, answer, choose, press, rating
from tests.support.questionnaires import own
from tests.support.uploads import upload

WORDS = {"en": "The ferry did not sail", "ar": "لم تبحر العبارة اليوم"}
KEYS = {kind: {"answers": ["x", "y", "z"]} for kind in ("scale", "choice", "multiple")}
OUTPUTS = {"preference": 2, "ranking": 3}


def swipe(page, start, by):
    """A finger's movement, which Chromium's own gesture recognizer turns into events."""
    session, (x, y) = page.context.new_cdp_session(page), start
    session.send(
        "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]}
    )
    for step in (1, 2, 3, 4, 5, 6, 6, 6):
        point = {"x": x + by[0] * step / 6, "y": y + by[1] * step / 6}
        session.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]})
    page.wait_for_timeout(120)  # A finger that rests before it lifts does not fling the page.
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def scroll_from(page, control):
    control.evaluate("element => element.scrollIntoView({ block: 'center' })")
    box, before = control.bounding_box(), page.evaluate("scrollY")
    swipe(page, (box["x"] + 0.3 * box["width"], box["y"] + box["height"] / 2), (12, -90))
    assert page.evaluate("scrollY") > before + 30


def state(page):
    return page.evaluate(
        "[[...new FormData(document.forms[0])], document.querySelectorAll('.chosen').length]"
    )


@pytest.mark.parametrize("language", WORDS)
@pytest.mark.parametrize("kind", all_kinds())
def test_scrolling_by_touch_across_a_question_changes_no_answer(tab, kind, language):
    outputs = [f"{WORDS[language]} {n}" for n in range(OUTPUTS.get(kind, 1))]
    asked = {"kind": kind, "text": WORDS[language], **KEYS.get(kind, {})}
    comments = {f"comment{n}": {"kind": "text"} for n in range(5)}
    page, _ = rating(tab, outputs, way="touch", language=language, q=asked, **comments)
    controls = page.locator("fieldset").first.locator(
        ".options label, [type=range], .words span, textarea"
    )
    untouched = state(page)
    scroll_from(page, controls.first)
    assert state(page) == untouched
    controls.last.tap()
    if kind in ("text", "edit"):
        page.keyboard.type("x")
    assert (answered := state(page)) != untouched
    scroll_from(page, controls.first)
    assert state(page) == answered


@pytest.mark.parametrize(("language", "left", "right"), [("en", "0", "100"), ("ar", "100", "0")])
def test_a_tap_or_a_sideways_swipe_sets_a_slider(tab, language, left, right):
    asked = {"kind": "slider", "text": WORDS[language]}
    page, _ = rating(tab, way="touch", language=language, q=asked)
    box = page.get_by_role("slider").bounding_box()
    middle = box["y"] + box["height"] / 2
    page.touchscreen.tap(box["x"] + 5, middle)
    expect(page.locator("[name=q]")).to_have_value(left)
    swipe(page, (box["x"] + box["width"] / 2, middle), (box["width"] / 2, 8))
    expect(page.locator("[name=q]")).to_have_value(right)


def test_the_wheel_leaves_a_typed_number_alone(tab):
    page, answers = rating(tab, q={"kind": "slider"})
    page.locator("[name=q]").click()
    page.keyboard.type("90")
    page.mouse.wheel(0, 120)
    expect(page.locator("[name=q]")).not_to_be_focused()
    press(page, "Next")
    assert answers() == {"q": "90"}


@pytest.mark.parametrize("question", WORDS.values())
@pytest.mark.parametrize("language", WORDS)
def test_each_side_of_a_preference_stands_under_its_text(tab, language, question):
    page, _ = rating(tab, ["a", "b"], language=language, q={"kind": "preference", "text": question})
    texts = [page.locator(each).bounding_box()["x"] for each in ("#hypothesis", "#hypothesis-b")]
    buttons = [page.locator(f"[value={side}]").bounding_box()["x"] for side in "ab"]
    assert (texts[0] < texts[1]) == (buttons[0] < buttons[1]) == (language == "en")


def test_on_the_page_for_a_correction_two_digits_go_to_two_scales(tab):
    page, answers = rating(tab, q={"answers": [1, 2, 3]}, r={"answers": [1, 2, 3]})
    for keys, link in (("11", "Correct my last answer"), ("23", "")):
        for key in keys:
            page.keyboard.press(key)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        if link:
            page.get_by_role("link", name=link).click()
            page.wait_for_load_state()
    assert answers() == {"q": "2", "r": "3"}


def test_a_device_with_a_slower_clock_can_correct_an_answer(tab):
    person, first, second = arrive(make_batch()), tab(), tab()
    first.goto(person.link)
    answer(first)
    second.clock.set_system_time("2020-01-01")
    second.goto(f"{person.link}last/")
    choose(second, grammaticality="2")
    press(second, "Save")
    expect(second.get_by_text("Your correction is stored")).to_be_visible()
    assert person.judgments.get().answers["grammaticality"] == "2"


def test_an_unsent_answer_is_still_there_after_correcting_the_one_before(tab):
    person, page = rate(arrive(make_batch())), tab()
    page.goto(person.link)
    choose(page, new_information="maybe", grammaticality="1")
    page.get_by_role("link", name="Correct my last answer").click()
    choose(page, grammaticality="2")
    press(page, "Save")
    page.wait_for_load_state()
    press(page, "Next")
    assert [each.answers for each in person.judgments.order_by("step")] == [
        GOOD | {"grammaticality": "2"},
        {"new_information": "maybe", "grammaticality": "1"},
    ]
    expect(page.locator(":checked")).to_have_count(0)


def test_an_experts_change_is_saved_on_the_way_to_a_later_answer(tab):
    person, page = rate(arrive(make_batch(records(3), experts=True, raters=1)), 2), tab()
    first = person.judgments.order_by("step").first()
    page.goto(f"{person.link}answers/?item={first.step}")
    choose(page, grammaticality="1")
    page.get_by_role("link", name="Later").click()
    expect(page.get_by_role("heading")).to_have_text("Your answer 2 of 2")
    first.refresh_from_db()
    assert first.answers == GOOD | {"grammaticality": "1"}


@pytest.mark.parametrize("way", ["touch", "no JavaScript"])
def test_an_optional_choice_can_be_cleared(tab, way):
    tone = {"kind": "choice", "answers": ["Formal", "Casual"], "required": False}
    page, answers = rating(tab, way=way, q={"answers": ["Bad", "Good"]}, tone=tone)
    for label in ("Good", "Formal", "No answer"):
        page.get_by_label(label).check()
    press(page, "Next")
    assert answers() == {"q": "Good", "tone": ""}


def test_on_a_phone_the_labels_never_cover_the_words_to_mark(tab):
    row = {"source": "word " * 55, "reference": "word " * 55, "output": "text " * 200}
    asked = own(q={"kind": "spans"}).changed(show=["source", "reference"])
    made = read_outputs(upload(json.dumps(row), "outputs.jsonl"))
    (page := tab(**PHONE)).goto(arrive(make_batch(made, questionnaire=asked)).link)
    word, tools = page.locator(".words span").first, page.locator(".tools")
    word.evaluate("element => element.scrollIntoView({ block: 'end' })")
    expect(tools).not_to_be_in_viewport()
    box = word.bounding_box()
    page.touchscreen.tap(box["x"] + 5, box["y"] + 5)
    expect(tools).to_be_in_viewport(ratio=0.99)
    assert word.bounding_box()["y"] + box["height"] <= tools.bounding_box()["y"]


def log_in(page):
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", "password")
    press(page, "Log in")


def test_the_editor_keeps_typed_text_through_a_link_and_an_ended_login(tab, admin_user):
    address, typed = "/admin/studies/customquestionnaire/add/", 'based_on = "preference"'
    (page := tab()).goto(address)
    page.on("dialog", lambda dialog: dialog.accept())
    log_in(page)
    page.fill("[name=name]", "mine")
    (text := page.locator("[name=definition]")).fill(typed)
    page.get_by_role("link", name="reduction").click()
    page.wait_for_url("**=reduction")
    page.goto(address)
    expect(text).to_have_value(typed)
    page.context.clear_cookies(name="sessionid")
    press(page, "Save")
    log_in(page)
    expect(text).to_have_value(typed)
    press(page, "Save")
    assert CustomQuestionnaire.objects.get().definition.strip() == typed
    page.wait_for_load_state()
    page.goto(address)
    expect(page.locator("#restored")).to_be_hidden()
