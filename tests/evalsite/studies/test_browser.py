"""The annotator's pages in Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from evalsite.corpora.records import Generated, OutputRecord, SourceRecord
from evalsite.protocol.rules import Rules
from tests.support.batches import GOOD, arrive, make_batch, records
from tests.support.browsing import PHONE, answer, entrance, press
from tests.support.questionnaires import INTERSECTION, REDUCTION, options, own

LIKERT = "Strongly disagree\nDisagree\nNeither agree nor disagree\nAgree\nStrongly agree"
ARABIC = own(
    fluency={"text": "ما مدى سلاسة الجملة؟", "answers": options("سيئة\nمقبولة\nجيدة")}
).changed(
    title="قيّم الجملة",
    instructions="BBC مصدر هذه الجمل. اقرأ كل جملة بعناية.",
    headings={"sentence": "الجملة الأصلية", "output": "الجملة الجديدة"},
)


def one_output(sentence, output):
    return [OutputRecord(SourceRecord("1", (sentence,), {}), "a", Generated(output))]


def asking(*scales):
    questions = {f"q{n}": {"answers": options(lines)} for n, lines in enumerate(scales)}
    return own(**questions).changed(views=INTERSECTION.views)


def direction(locator):
    return locator.evaluate("element => getComputedStyle(element).direction")


def test_the_keyboard_alone_is_enough(tab):
    batch, page = make_batch(records(1)), tab()
    page.goto(entrance(batch))
    for keys in (["Tab"], [], ["y", "2"], ["3", "n", "M"]):
        for key in keys:
            page.keyboard.press(key)
        with page.expect_navigation():
            page.keyboard.press("Enter")
    expect(page.get_by_text("You answered 2 items")).to_be_visible()
    answers = [list(map(j.answers.get, GOOD)) for j in batch.judgments.order_by("step")]
    assert answers == [["yes", "2"], ["maybe", "3"]]


def test_with_no_javascript_and_no_cookies_a_closed_tab_resumes_by_its_address(tab):
    batch, page = make_batch(records(1)), tab(java_script_enabled=False)
    page.on("response", lambda _: page.context.clear_cookies())
    page.goto(entrance(batch))
    press(page, "I agree")
    press(page, "Start")
    answer(page)
    other = tab(java_script_enabled=False)
    other.goto(page.url)
    expect(other.get_by_role("heading")).to_contain_text("Item 2")
    answer(other)
    assert (batch.annotators.count(), batch.judgments.count()) == (1, 2)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_fits_a_phone_and_passes_axe(tab, scheme):
    def check():
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert Axe().run(page).response["violations"] == []

    batch = make_batch(records(1), rules=Rules(gold_every=0))
    page = tab(**PHONE, color_scheme=scheme, bypass_csp=True)
    page.goto(entrance(batch))
    for button in ("I agree", "Start"):
        check()
        press(page, button)
    for practice in range(3):
        answer(page)
        if practice == 1:
            expect(page.get_by_text("(you said No)")).to_be_visible()
            check()
        press(page, "Continue")
    page.get_by_text("Report a broken item").click()
    with page.expect_navigation():
        page.evaluate("document.forms[0].submit()")
    expect(page.get_by_role("alert")).to_contain_text("Please answer")
    check()
    answer(page)
    page.get_by_text("Report a broken item").click()
    check()
    press(page, "Report and skip")
    expect(page.get_by_text("Your completion code")).to_be_visible()
    check()


def test_a_cold_page_is_small_and_all_our_own(tab, live_server):
    page, responses, complaints = tab(), [], []
    page.on("response", lambda response: responses.append(response))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(arrive(make_batch()).link, wait_until="networkidle")
    assert len(responses) >= 3
    assert all(r.ok and r.url.startswith(live_server.url) for r in responses)
    assert sum(len(response.body()) for response in responses) < 50_000
    assert complaints == []


def test_a_submit_that_fails_keeps_the_answers_for_another_try(tab):
    person, page = arrive(make_batch()), tab()
    page.goto(person.link, wait_until="networkidle")
    page.context.set_offline(True)
    for key in ("n", "4", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("alert")).to_contain_text("send them again")
    page.context.set_offline(False)
    press(page, "Next")
    assert person.judgments.get().answers == GOOD


def test_a_second_tab_changes_the_last_answer_and_says_when_it_is_too_late(tab):
    person, tabs = arrive(make_batch()), [tab() for _ in range(3)]
    for page in tabs:
        page.goto(person.link)
    first, second, third = tabs
    answer(first)
    answer(second, grammaticality="2")
    expect(second.get_by_text("Your correction is stored")).to_be_visible()
    answer(second)
    answer(third, grammaticality="1")
    expect(third.get_by_text("was not stored")).to_be_visible()
    assert person.judgments.get(step=1).answers["grammaticality"] == "2"


def test_the_next_person_at_a_shared_computer_can_start_anew_and_a_double_tap_makes_one(tab):
    batch, page = make_batch(), tab()
    page.goto(entrance(batch))
    press(page, "I agree")
    page.goto(entrance(batch))
    expect(page.get_by_text("Not you?")).to_be_visible()
    page.get_by_role("link", name="Start as a new person").click()
    # The first tap arrives, and the second is sent before its cookie has come back.
    form = {"consent": "yes", "visit": page.input_value("[name=visit]")}
    tab().request.post(page.url, form=form)
    press(page, "I agree")
    _, second = batch.annotators.all()
    page.goto(entrance(batch))
    assert page.url.endswith(second.link)


def test_arabic_runs_right_to_left_throughout(tab):
    outputs = one_output("قالت الإذاعة إن المطر سيستمر.", "BBC News قالت ذلك.")
    design = {"consent": "المشاركة طوعية.", "words": {"agree": "أوافق", "next": "التالي"}}
    batch = make_batch(outputs, questionnaire=ARABIC, language="ar", rules=Rules(), **design)
    page = tab(**PHONE, bypass_csp=True)
    page.goto(entrance(batch))
    assert page.get_attribute("html", "lang") == "ar"
    assert direction(page.get_by_text("المشاركة طوعية.")) == "rtl"
    press(page, "أوافق")
    assert direction(page.get_by_text("اقرأ كل جملة")) == "rtl"
    press(page, batch.translations.say("start"))
    assert {direction(page.locator(s)) for s in ("#premise", "#hypothesis", "legend")} == {"rtl"}
    lowest, _, highest = (label.bounding_box() for label in page.locator(".options label").all())
    assert lowest["x"] > highest["x"]
    assert Axe().run(page).response["violations"] == []
    page.get_by_text("جيدة").tap()
    press(page, "التالي")
    assert batch.judgments.get().answers == {"fluency": "3"}


def test_a_chinese_reduction_strikes_out_only_what_is_gone_and_is_never_translated(tab):
    outputs = one_output("市长周一宣布新图书馆开放。", "市长宣布图书馆开放。")
    batch = make_batch(outputs, questionnaire=REDUCTION, language="zh", rules=Rules())
    page = tab(**PHONE)
    page.goto(arrive(batch).link)
    assert page.get_attribute("html", "lang") == "zh"
    assert page.locator("del").all_inner_texts() == ["周一", "新"]
    assert page.locator(".sentence").evaluate_all("all => all.map(s => s.translate)") == [False] * 2


def test_a_scale_is_one_row_or_one_column_and_breaks_no_word(tab):
    scales = [LIKERT, "1\n2\n3\n4\n5", "\n".join(map(str, range(11))), "Incomprehensible\nFine"]
    page, shapes = tab(), set()
    page.goto(arrive(make_batch(questionnaire=asking(*scales))).link)
    broken_words = """() => [...document.querySelectorAll(".options strong")].flatMap((label) =>
        [...label.textContent.matchAll(/\\S+/g)].filter(({ 0: word, index }) => {
            const range = new Range();
            range.setStart(label.firstChild, index);
            range.setEnd(label.firstChild, index + word.length);
            return range.getClientRects().length > 1;
        }))"""
    for width in (320, 420, 528, 640, 752, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.evaluate(broken_words) == []
        for n, scale in enumerate(page.locator(".options").all()):
            tops = scale.locator("label").evaluate_all("all => all.map(l => l.offsetTop)")
            assert len(set(tops)) in (1, len(tops))
            shapes.add((n, width, "row" if len(set(tops)) == 1 else "column"))
    assert {(0, 320, "column"), (0, 1280, "row"), (1, 320, "row"), (2, 1280, "row")} <= shapes


def test_a_rubric_in_the_instructions_has_ruled_cells_and_fits_a_phone(tab):
    rubric = f"|{'Incomprehensible|' * 5}\n|{'-|' * 5}\n|1|2|3|4|5|\n\n```\n{'code ' * 40}\n```"
    page = tab(**PHONE)
    page.goto(arrive(make_batch(questionnaire=asking(LIKERT).changed(instructions=rubric))).link)
    page.locator("summary", has_text="Instructions").click()
    expect(page.locator("td").first).to_have_css("border-top-width", "1px")
    assert page.locator("th").first.bounding_box()["height"] < 48  # One line: no word is broken.
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def test_on_a_phone_the_texts_stay_in_view(tab):
    page = tab(**PHONE)
    page.goto(arrive(make_batch(questionnaire=asking(LIKERT, LIKERT, LIKERT))).link)
    page.locator("[name=q2]").last.check()
    assert page.evaluate("scrollY") > 300
    for text in ("#premise", "#hypothesis"):
        expect(page.locator(text)).to_be_in_viewport(ratio=1)


def test_keys_agree_with_numbers_and_work_on_other_layouts(tab):
    person = arrive(make_batch(questionnaire=asking("0\n1\n2", "0\n1\n2", "y | Yes\nn | No")))
    page = tab()
    page.goto(person.link, wait_until="networkidle")
    # As French, Arabic and Russian keyboards send 2, 0 and N.
    for key, code in [("é", "Digit2"), ("٠", "Digit0"), ("т", "KeyN")]:
        page.dispatch_event("body", "keydown", {"key": key, "code": code})
    assert page.locator("label:has(:checked) strong").all_inner_texts() == ["2", "0", "No"]
