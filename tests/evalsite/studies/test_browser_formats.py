"""Texts in their own form, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from evalsite.corpora.files import read_outputs
from evalsite.protocol.library import builtin
from tests.support.batches import arrive, make_batch, rate
from tests.support.browsing import PHONE, accessible, press, rating
from tests.support.uploads import upload

SCALE = {"answers": [1, 2]}
ANSWER = """# Sorting

| method | time |
|---|--:|
| merge | $n \\log n$ |

```python
def f(x):
    return "x"  # This line is too long for a phone, and must not wrap.
```

It costs $5 and $10. \\[\\frac{a}{b}\\]
"""
HOSTILE = r"""<script>document.title = 'ran'</script>
<img src="/seen.png" onerror="document.title = 'ran'">

[a link](/system-heron) [b](javascript:alert(1)) ![a picture](/system-heron.png)
<mailto:heron@example.org>

$\text{<img src=/seen.png onerror=alert(1)>}$ $\href{/system-heron}{x}$ $\style{position:fixed}{y}$
$\text{</math><button>Next</button>}$ $\def\a{\a\a}\a$

```"><img src=/seen.png>
</pre><form><input name=q value=2>
```
"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_markdown_has_tables_highlighted_code_and_formulas_and_a_raw_form(tab, scheme):
    page, _ = rating(tab, [ANSWER], way="touch", keys={"formats": {"output": "markdown"}}, q=SCALE)
    page.emulate_media(color_scheme=scheme)
    expect(page.locator("td")).to_have_count(2)
    expect(page.locator("pre .hl-k")).to_have_text(["def", "return"])
    assert page.locator("pre").evaluate("code => code.scrollWidth > code.clientWidth")
    expect(page.locator("math")).to_have_count(2)
    expect(page.locator("mfrac")).to_be_visible()
    expect(page.locator(".formatted")).to_contain_text("It costs $5 and $10.")
    assert accessible(page)
    page.get_by_label("Show the raw text").tap()
    assert page.locator("#hypothesis").inner_text().rstrip("\n") == ANSWER.rstrip("\n")


@pytest.mark.parametrize("form", ["text", "markdown", "code", "chat"])
def test_a_hostile_text_stays_text(tab, form):
    text = json.dumps([{"role": HOSTILE[:80], "content": HOSTILE}]) if form == "chat" else HOSTILE
    page, _ = rating(tab, [text], keys={"formats": {"output": form}}, q=SCALE)
    tags = page.locator("#hypothesis *").evaluate_all("all => all.map(each => each.localName)")
    assert not {"script", "img", "a", "form", "input", "button"} & set(tags)
    expect(page.locator("#hypothesis :is([href], [src], [style], [onerror])")).to_have_count(0)
    seen = page.locator("#hypothesis").inner_text()
    assert "<script>document.title" in seen
    assert ("system-heron" in seen) == (form in ("text", "code"))
    loaded = page.evaluate("performance.getEntriesByType('resource').map(each => each.name)")
    assert all("/static/evalsite/" in address for address in loaded)
    assert page.title() != "ran"
    assert accessible(page)


def test_a_chat_is_shown_turn_by_turn_without_being_asked_for(tab):
    parts = [{"type": "text", "text": "Sort **this**"}]
    chat = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": parts}]
    keys = {"formats": {"messages": "chat"}}
    page, _ = rating(tab, cells={"messages": chat}, keys=keys, q=SCALE)
    expect(page.locator(".turn .label")).to_have_text(["System", "User"])
    expect(page.locator(".turn strong")).to_have_text("this")
    assert accessible(page)


@pytest.mark.parametrize("form", ["text", "code"])
def test_a_text_keeps_its_white_space(tab, form):
    text = "\n  if x:\n\treturn  1\n\n\nend  "
    page, _ = rating(tab, [text], keys={"formats": {"output": form}}, q=SCALE)
    assert page.locator("#hypothesis").inner_text() == text


def test_spans_are_marked_in_the_raw_text_beside_the_formatted_one(tab):
    text = "\n  **Cafe\u0301**  🦉\n\n\tsank"
    page, answers = rating(
        tab, [text], keys={"formats": {"output": "markdown"}}, q={"kind": "spans"}
    )
    expect(page.locator(".formatted strong")).to_be_visible()
    page.locator(".words").get_by_text("sank").click()
    page.get_by_role("button", name="Major").click()
    press(page, "Next")
    [mark] = json.loads(answers()["q"])
    assert text[mark["start"] : mark["end"]] == "sank"


def test_long_outputs_side_by_side_use_the_width_of_the_screen(tab):
    outputs = [f"{n} {'word ' * 200}" for n in range(3)]
    page, _ = rating(tab, outputs, q={"kind": "ranking"})
    boxes = [each.bounding_box() for each in page.locator(".hypothesis").all()]
    assert len({box["y"] for box in boxes}) == 1
    assert sum(box["width"] for box in boxes) > 0.85 * page.viewport_size["width"]


@pytest.mark.parametrize("kind", ["slider", "spans", "edit"])
def test_an_empty_output_is_shown_as_such(tab, kind):
    page, _ = rating(tab, [""], q={"kind": kind})
    expect(page.get_by_text("This text is empty.")).to_be_visible()
    assert accessible(page)


@pytest.mark.parametrize(
    ("name", "language"), [("mqm", "de"), ("post-edit", "ar"), ("ranking", "ja")]
)
def test_a_segment_stands_between_its_neighbours_in_the_annotators_language(tab, name, language):
    lines = (
        f"{n},talk,Source {n}.,{system},Text {n} {system}." for n in range(3) for system in "xyz"
    )
    made = read_outputs(upload("\n".join(["id,doc,source,system,output", *lines])))
    design = {"questionnaire": builtin(name), "language": language, "document": "doc"}
    person = arrive(make_batch(made, **design))
    answers = {"errors": "[]", "edit": "Text.", "ranking": "a>b>c"}
    (page := tab(**PHONE)).goto(rate(person, answers=lambda item: answers).link)
    before, after = page.locator(".neighbours").all()
    expect(before).to_contain_text("Source 0.")
    expect(after).to_contain_text("Source 2.")
    expect(page.locator("#premise")).to_have_text("Source 1.")
    output = page.locator(".words, .edit textarea, .hypothesis").first
    assert before.bounding_box()["y"] < output.bounding_box()["y"] < after.bounding_box()["y"]
    expect(page.locator("[lang=en]")).to_have_count(0)
    assert accessible(page)
