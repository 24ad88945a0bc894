"""Rankings, boxes to tick, post-edits, categories and conditions, by mouse, touch and keyboard."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.browsing import WAYS, accessible, press, rating, use
from tests.support.servers import wait_until

QUALITY = {"answers": [1, 2, 3]}
FAULTS = {"kind": "multiple", "answers": ["Facts", "Grammar", "Tone"]}
MQM = {"kind": "spans", "categories": ["Accuracy", "Punctuation"]}
THREE = ["One.", "Two.", "Three."]


@pytest.mark.parametrize("way", [*WAYS, "no JavaScript"])
def test_three_outputs_are_ranked_with_a_tie(tab, way):
    page, answers = rating(tab, THREE, way=way, q={"kind": "ranking", "outputs": 3})
    for letter, rank in zip("ABC", "212", strict=True):
        row = page.get_by_role("radiogroup", name=letter)
        page.keyboard.press(rank) if way == "keyboard" else use(row.get_by_text(rank), way)
    press(page, "Next")
    assert answers() == {"q": "b>a=c"}
    page.get_by_role("link", name="Correct my last answer").click()
    assert [radio.input_value() for radio in page.locator(":checked").all()] == ["2", "1", "2"]


@pytest.mark.parametrize("way", WAYS)
def test_the_best_cannot_also_be_the_worst(tab, way):
    page, answers = rating(tab, THREE, way=way, q={"kind": "ranking", "best_worst": True})

    def choose(end, letter):
        row = page.get_by_role("radiogroup", name=end)
        page.keyboard.press(letter) if way == "keyboard" else use(
            row.get_by_text(letter, exact=True), way
        )

    choose("Best", "C")
    choose("Worst", "C")
    expect(page.locator("input:invalid")).to_have_count(1)
    choose("Worst", "A")
    assert accessible(page)
    press(page, "Next")
    assert answers() == {"q": "c>b>a"}


@pytest.mark.parametrize("way", WAYS)
def test_boxes_are_ticked_and_none_of_these_excludes_them(tab, way):
    page, answers = rating(tab, way=way, q=FAULTS, r=FAULTS)
    first, second = page.locator("fieldset").all()
    page.get_by_role("button", name="Next").click()
    expect(first.get_by_label("Facts")).to_be_focused()
    for name in ("None of these", "Tone", "Facts"):
        use(first.get_by_label(name), way)
    for name in ("Grammar", "None of these"):
        use(second.get_by_label(name), way)
    if way == "keyboard":
        for key in "gg":
            page.keyboard.press(key)
    assert accessible(page)
    press(page, "Next")
    assert answers() == {"q": "Facts|Tone", "r": "none"}


@pytest.mark.parametrize("way", [*WAYS, "no JavaScript"])
def test_an_output_is_corrected_in_its_box_with_its_white_space(tab, way):
    output = "\n  The cat\tsleep </textarea>"
    page, answers = rating(tab, [output], way=way, q={"kind": "edit"})
    expect(box := page.get_by_role("textbox")).to_have_value(output)
    if way != "no JavaScript":
        box.fill("Something else")
        use(page.get_by_role("button", name="Restore"), way)
        assert accessible(page)
    box.press("Control+End")
    page.keyboard.type(" 1")
    page.keyboard.press("Tab")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert answers() == {"q": f"{output} 1"}


def test_the_box_fits_its_text_when_the_window_changes(tab):
    page, _ = rating(tab, ["word " * 200], q={"kind": "edit"})
    fits = "(box) => box.scrollHeight <= box.clientHeight && box.clientHeight"
    box = page.get_by_role("textbox").element_handle()
    for width, height in ((320, "> 700"), (1280, "< 500")):
        page.set_viewport_size({"width": width, "height": 800})
        wait_until(lambda height=height: box.evaluate(f"{fits} {height}"), 20)


@pytest.mark.parametrize("way", WAYS)
def test_a_mark_needs_a_category_beside_its_severity(tab, way):
    page, answers = rating(tab, ["The cat sleeps,"], way=way, q=MQM)
    category = page.get_by_label("Category")
    if way == "keyboard":
        page.locator(".words").focus()
        for key in ("End", "ArrowLeft", "1"):
            page.keyboard.press(key)
        expect(category).to_be_focused()
        for key in ("p", "1"):
            page.keyboard.press(key)
    else:
        use(page.locator(".words").get_by_text(","), way)
        use(page.get_by_role("button", name="Minor"), way)
        expect(page.locator("li")).to_have_count(0)
        category.select_option("Punctuation")
        use(page.get_by_role("button", name="Minor"), way)
    expect(page.locator("li")).to_have_text(["Minor · Punctuation , Remove"])
    assert accessible(page)
    press(page, "Next")
    mark = {"start": 14, "end": 15, "label": "minor", "category": "Punctuation"}
    assert json.loads(answers()["q"]) == [mark]


@pytest.mark.parametrize("way", WAYS)
def test_a_question_is_shown_only_after_certain_answers(tab, way):
    page, answers = rating(
        tab,
        way=way,
        q=QUALITY,
        faults=FAULTS | {"when": {"q": [1, 2]}},
        why={"kind": "text", "required": True, "when": {"faults": "Tone"}},
    )
    shown = page.locator("fieldset:visible")
    expect(shown).to_have_count(1)
    for name, count in (("2", 2), ("Facts", 2), ("Tone", 3)):
        use(page.get_by_label(name), way)
        expect(shown).to_have_count(count)
    page.get_by_role("textbox").fill("It is rude.")
    assert accessible(page)
    use(page.get_by_label("3"), way)
    expect(shown).to_have_count(1)
    press(page, "Next")
    assert answers() == {"q": "3", "faults": "", "why": ""}


def test_a_sliders_range_shows_a_question(tab):
    page, _ = rating(tab, q={"kind": "slider"}, why={"kind": "text", "when": {"q": "0 to 40"}})
    for value, count in (("40", 1), ("9", 1), ("100", 0)):
        page.get_by_role("slider").fill(value)
        expect(page.get_by_role("textbox")).to_have_count(count)


def test_without_javascript_a_question_that_does_not_apply_can_be_left_open(tab):
    page, answers = rating(tab, way="no JavaScript", q=QUALITY, r=QUALITY | {"when": {"q": 1}})
    page.get_by_label("3").first.check()
    press(page, "Next")
    assert answers() == {"q": "3", "r": ""}
