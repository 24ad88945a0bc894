"""Each example's study file, rated in Chromium to its results."""

import json
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from evalsite.corpora.files import read_outputs
from evalsite.protocol.library import builtins
from evalsite.results.batches import batch_study
from evalsite.studies.launch.drafts import people_needed
from evalsite.studies.models import Annotator
from tests.support.batches import arrive, launch_file, make_batch
from tests.support.browsing import PHONE, entrance, press, rating
from tests.support.questionnaires import own
from tests.support.rating_rows import systems
from tests.support.uploads import upload

EXAMPLES = Path(__file__).parents[3] / "examples"
# By example: a measure, and what it comes to for the system careful when people like only that one.
RESULTS = {
    "intersection": ("validity", 1),
    "completeness": ("completeness", 1),
    "reduction": ("mean_rank", 3),
    "preference": ("preference_wins", 1),
    "direct-assessment": ("quality", 90),
    "error-spans": ("errors", 0),
    "mqm": ("errors", 0),
    "post-edit": ("edit", 0),
    "ranking": ("ranking_wins", 1),
}


def give(field, question, item):
    """The right answer to a check, and otherwise praise for the system careful alone."""
    good, [right, *_] = "careful" in item.systems, item.expected.get(question.name, [None])
    if question.kind == "preference":
        right = right or ("a" if good else "b" if "careful" in item.rivals else "tie")
    if question.kind == "ranking":
        lineup = [*item.systems, *item.rivals]
        order = (right or f"{'abc'[lineup.index('careful')]}>a=b=c").split(">")
        for letter, row in zip("abc", field.get_by_role("radiogroup").all(), strict=True):
            rank = next(n for n, group in enumerate(order, 1) if letter in group)
            row.get_by_label(str(rank)).check()
    elif question.kind == "edit":
        if not (good or (right or "").startswith("unchanged")):
            field.get_by_role("textbox").fill(f"{right or 'So'} {item.outputs[0]}")
    elif question.buttons:
        ranked = sorted(question.buttons, key=lambda option: option.score)
        field.locator(f"[value='{right or ranked[-good].value}']").check()
    elif question.kind == "slider":
        field.get_by_role("slider").fill(right.split()[0] if right else "90" if good else "20")
    elif question.kind == "text":
        field.get_by_role("textbox").fill("It is shorter.")
    elif right == "none" or good:
        field.get_by_role("checkbox").check()
    else:
        before = item.outputs[0][: int(right.split("-")[0]) if right else 0]
        field.locator(".words").focus()
        pieces = field.locator(".words span").all_text_contents()
        place = next(n for n in range(len(pieces)) if "".join(pieces[:n]) == before)
        field.locator(".words span").nth(place).click()
        if question.categories:
            field.get_by_label("Category").select_option(label="Grammar")
        field.get_by_role("button", name="Major").click()


def test_there_is_an_example_for_each_built_in():
    assert {path.stem for path in EXAMPLES.glob("*.toml")} == set(builtins()) == set(RESULTS)


@pytest.mark.parametrize("name", RESULTS)
def test_an_example_is_rated_to_its_results(name, tab, admin_user):
    batch = launch_file(EXAMPLES / f"{name}.toml").batch
    for _ in range(people_needed(batch)):
        page = tab(**PHONE)
        page.goto(entrance(batch))
        press(page, "I agree")
        press(page, "Start")
        while not (person := Annotator.objects.last()).ended:
            if person.stage == "feedback":
                expect(page.get_by_role("heading", name="That is right")).to_be_visible()
                press(page, "Continue")
                continue
            for place, question in enumerate(batch.questionnaire.questions):
                if (field := page.locator("fieldset").nth(place)).is_visible():
                    give(field, question, person.item)
            if person.step == 1:
                assert Axe().run(page).response["violations"] == []
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            press(page, "Next")
        expect(page.get_by_text("You have finished")).to_be_visible()
    assert not batch.judgments.filter(correct=False).exists()

    measure, value = RESULTS[name]
    found = systems(batch_study(batch).report())
    assert found["careful"][measure] == value != found["hasty"][measure]
    page.goto(f"/admin/results/batch/{batch.pk}/?details=1")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", "password")
    press(page, "Log in")
    expect(page.locator("#scores tbody th").first).to_have_text("careful")
    expect(page.get_by_text("Interim")).to_have_count(0)
    if name in ("error-spans", "mqm"):
        page.get_by_role("link", name="Marks", exact=True).click()
        expect(page.locator("#spans td mark").first).to_be_visible()
    if name == "post-edit":
        expect(page.locator("#edits td ins").first).to_contain_text("So")
    if name == "preference":
        expect(page.locator("#wins")).to_contain_text("account for 1 of the ties")
        expect(page.locator("#comments")).to_contain_text("It is shorter.")


@pytest.mark.parametrize("way", ["mouse", "touch", "keyboard", "no JavaScript"])
def test_a_slider_is_no_answer_until_it_is_touched(tab, way):
    page, answers = rating(tab, way=way, q={"kind": "slider"}, why={"kind": "text"})
    page.get_by_role("button", name="Next").click()
    expect(page.locator("[name=q]:invalid")).to_be_focused()
    if way == "keyboard":
        for key in ("Shift+Tab", "ArrowRight", "ArrowLeft"):
            page.keyboard.press(key)
    elif way == "no JavaScript":
        page.keyboard.type("50")
    else:  # In the very middle, where the hidden thumb already is.
        getattr(page.get_by_role("slider"), "tap" if way == "touch" else "click")()
    page.get_by_role("textbox").press_sequentially("1 a\nb")
    press(page, "Next")
    assert answers() == {"q": "50", "why": "1 a\nb"}


@pytest.mark.parametrize("way", ["mouse", "touch", "keyboard"])
def test_passages_are_marked_in_code_points(tab, way):
    output = "🦉 <b> sat on teh old mat"
    page, answers = rating(tab, [output], way=way, q={"kind": "spans"})
    word = page.locator(".words").get_by_text
    page.get_by_role("button", name="Next").click()
    expect(page.locator("[type=checkbox]:invalid")).to_be_focused()
    if way == "keyboard":
        page.locator(".words").focus()
        keys = ["End", "1", "ArrowLeft", "1", "ArrowLeft", "Shift+ArrowLeft", "2"]
        for key in keys:
            page.keyboard.press(key)
    else:
        act = "tap" if way == "touch" else "click"
        for words, label in ((["missing"], "Minor"), (["mat"], "Minor"), (["teh", "old"], "Major")):
            if way == "mouse" and words[1:]:
                word("old").drag_to(word("teh"))
            else:
                for each in words:
                    getattr(word(each), act)()
            getattr(page.get_by_role("button", name=label), act)()
    page.locator("li", has_text="mat").get_by_role("button", name="Remove").click()
    press(page, "Next")
    start = output.index("teh")
    assert json.loads(answers()["q"]) == [
        {"start": start, "end": start + 7, "label": "major"},
        {"start": None, "end": None, "label": "minor"},
    ]
    page.get_by_role("link", name="Correct my last answer").click()
    expect(page.locator("li")).to_have_text(
        ["Major teh old Remove", "Minor [something is missing] Remove"]
    )


def test_a_long_output_is_marked_by_lines_with_the_labels_at_hand(tab):
    page, answers = rating(tab, ["One two\nThree four\n" + "more " * 2000], q={"kind": "spans"})
    page.locator(".words").focus()
    for key in ("Home", "ArrowDown", "Shift+ArrowRight"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Major")).to_be_in_viewport(ratio=1)
    page.keyboard.press("2")
    press(page, "Next")
    assert json.loads(answers()["q"]) == [{"start": 8, "end": 18, "label": "major"}]


@pytest.mark.parametrize("words", [90, 19_000])
def test_on_a_phone_an_article_hides_neither_the_reference_nor_the_output(tab, words):
    made = read_outputs(upload(f"article,reference,output\n{'word ' * words},Model.,Text."))
    asked = own(**{name: {"kind": "slider"} for name in "qrs"}).changed(
        show=["article", "reference"]
    )
    (page := tab(**PHONE)).goto(arrive(make_batch(made, questionnaire=asked)).link)
    page.get_by_role("button", name="Next").scroll_into_view_if_needed()
    for text in ("Model.", "Text."):
        expect(page.get_by_text(text, exact=True)).to_be_in_viewport(ratio=1)


def test_a_preference_is_given_by_keys_alone(tab):
    made = read_outputs(upload("id,system,output\n1,x,One.\n1,y,Two."))
    person = arrive(make_batch(made, questionnaire=builtins()["preference"]))
    (page := tab()).goto(person.link, wait_until="networkidle")
    page.keyboard.press("b")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert person.judgments.get().answers == {"preference": "b"}


def test_the_editors_preview_follows_the_typing(tab, admin_user):
    (page := tab()).goto("/admin/studies/customquestionnaire/add/")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", "password")
    press(page, "Log in")
    preview, text = page.frame_locator("#preview"), page.locator("[name=definition]")
    for kind in ("slider", "slider", "spans", "text", "choice"):
        page.get_by_role("button", name=kind, exact=True).click()
    expect(preview.get_by_role("slider")).to_have_count(2)
    expect(preview.get_by_role("button", name="Major")).to_be_visible()
    expect(preview.get_by_text("What is its tone?")).to_be_in_viewport()
    text.fill(text.input_value().replace("range = [0, 100]", "range = 7"))
    expect(page.locator("#fault")).to_contain_text("questions.my_slider.range: it must be a list")
    page.get_by_role("button", name="Save").scroll_into_view_if_needed()
    expect(page.locator("#fault")).to_be_in_viewport()
    text.fill('based_on = "preference"\ntitle = "Pick one"')
    expect(preview.get_by_role("heading", name="Pick one")).to_be_visible()
    expect(page.locator("#fault")).to_be_hidden()
