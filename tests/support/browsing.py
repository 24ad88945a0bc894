"""What an annotator does in a browser."""

import json

from axe_playwright_python.sync_playwright import Axe

from evalsite.corpora.files import read_outputs
from tests.support.batches import GOOD, arrive, make_batch
from tests.support.questionnaires import own
from tests.support.uploads import upload

PHONE = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}
WAYS = ("mouse", "touch", "keyboard")


def rating(tab, outputs=("Text.",), *, way="mouse", language="en", keys=(), cells=(), **questions):
    """The page of one item with these outputs, and a function that gives the stored answers."""
    rows = (
        json.dumps({"id": 1, "system": f"s{n}", "output": text, **dict(cells)})
        for n, text in enumerate(outputs)
    )
    made = read_outputs(upload("\n".join(rows), "outputs.jsonl"))
    asked = own(**questions).changed(**dict(keys))
    person = arrive(make_batch(made, questionnaire=asked, raters=1, language=language))
    options = {"touch": PHONE, "no JavaScript": {"java_script_enabled": False}}.get(way, {})
    (page := tab(**options)).goto(person.link)
    return page, lambda: person.judgments.get().answers


def use(control, way):
    if way == "keyboard":
        control.press("Space")
    elif way == "touch":
        control.tap()
    else:
        control.click()


def accessible(page):
    """Whether the page passes axe and fits its window's width."""
    assert Axe().run(page).response["violations"] == []
    return page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def entrance(batch):
    return f"/join/{batch.recruitment.key}/"


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def choose(page, **changes):
    for name, value in (GOOD | changes).items():
        page.locator(f"[name={name}][value='{value}']").check()


def answer(page, **changes):
    choose(page, **changes)
    press(page, "Next")
