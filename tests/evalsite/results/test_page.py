"""What the results page shows for each kind of question, and in a browser."""

import json
from random import Random

import pytest
from lxml import html

from evalsite.protocol.library import builtin, builtins
from evalsite.results.imports.storage import import_ratings
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.study import Study
from tests.support.rating_rows import rated_at_random

OUTPUT = "The <b>ferry</b> leaves at six."


def stored(questionnaire, rows):
    columns = [column for column in ("topic", *questionnaire.output_columns) if column in rows[0]]
    study = Study("study", Scoring(questionnaire), lambda: rows, columns, ["words_removed"])
    return import_ratings(name=questionnaire.name, study=study).get_absolute_url()


def at_random(name):
    return stored(builtin(name), list(rated_at_random(builtin(name), Random(0), OUTPUT)))


def tabs(page):
    return {link.text: link.get("href") for link in page.xpath("//nav[@class='tabs']/a")}


@pytest.mark.parametrize("name", builtins())
def test_every_questionnaires_page_leads_with_its_answer_and_has_its_files(admin_client, name):
    url = at_random(name)
    response = admin_client.get(url)
    page = html.fromstring(response.text)
    assert page.xpath("//*[@id='scores']/*")[0].text.startswith("heron scores ")
    assert page.xpath("//table[@class='standings']/tbody//th/text()")[0] == "heron"
    assert "<b>ferry" not in response.text
    assert set(tabs(page).values()) == {f"#{n}" for n in page.xpath("//*[@class='panels']/*/@id")}
    files = page.xpath("//a[contains(@href, '.csv')]/@href")
    assert files == page.xpath("//*[@id='downloads']//a[contains(@href, '.csv')]/@href")
    for file in [*files, "systems.tex", "bundle.zip"]:
        assert admin_client.get(url + file).status_code == 200


def one_item(questionnaire, answers):
    name = questionnaire.questions[0].name
    shared = {"id": "1", "system": "a", "premise": 1, "output": OUTPUT, "excluded": False}
    rows = [shared | {"annotator": f"p{n}", name: each} for n, each in enumerate(answers)]
    return stored(questionnaire, rows)


def test_two_people_who_marked_different_words_both_have_their_marks_shown(admin_client):
    marks = [json.dumps([{"start": a, "end": b, "label": "minor"}]) for a, b in ((0, 3), (27, 30))]
    text = admin_client.get(one_item(builtin("error-spans"), marks)).text
    assert html.fromstring(text).xpath("//table[@class='disputed']//mark/text()") == ["The", "six"]
    assert "same answer" not in text


def test_a_correction_is_shown_as_its_changes(admin_client):
    url = one_item(builtin("post-edit"), [OUTPUT.replace("six", "ten")])
    changes = html.fromstring(admin_client.get(url).text).xpath("//*[@id='edits']//td/p/*")
    assert {(each.tag, each.text) for each in changes} == {("del", "six"), ("ins", "ten")}


def test_a_part_with_nothing_in_it_is_left_out(admin_client):
    page = html.fromstring(admin_client.get(one_item(builtin("error-spans"), ["[]"])).text)
    assert not {"Marks", "Agreement", "Comments", "Wins"} & set(tabs(page))


def test_a_large_studys_costly_tabs_are_computed_when_one_is_opened(admin_client, monkeypatch):
    monkeypatch.setattr("evalsite.results.views.pages.DETAILED_UNASKED", 10)
    url = at_random("completeness")
    first = html.fromstring(admin_client.get(url).text)
    assert not first.xpath("//*[@id='paper']")
    assert tabs(first)["For a paper"] == "./?details=1#paper"
    whole = html.fromstring(admin_client.get(f"{url}?details=1").text)
    assert list(tabs(whole)) == list(tabs(first))
    assert whole.xpath("//*[@id='paper']")


def test_a_plot_comes_for_one_measure_and_at_the_width_that_was_asked_for(admin_client):
    url = at_random("intersection")
    svg = admin_client.get(f"{url}systems.svg?measure=fluency&width=3").text
    assert 'width="216pt"' in svg
    assert ("Fluency" in svg, "Validity" in svg) == (True, False)
    for query, message in (("width=99", "from 2.5 to 20"), ("measure=x", "no measure “x”")):
        assert message in admin_client.get(f"{url}systems.png?{query}", follow=True).text


@pytest.mark.parametrize("width", [1280, 390])
def test_in_a_browser_one_tab_shows_at_a_time_and_the_menu_downloads(
    browser, live_server, transactional_db, admin_client, width
):
    url = at_random("ranking")
    with browser.new_context(viewport={"width": width, "height": 800}) as context:
        cookie = {"name": "sessionid", "value": admin_client.cookies["sessionid"].value}
        context.add_cookies([cookie | {"url": live_server.url}])
        (page := context.new_page()).goto(f"{live_server.url}{url}#paper")
        assert page.locator(".panels > :visible").get_attribute("id") == "paper"
        page.get_by_role("link", name="Agreement", exact=True).click()
        assert page.locator(".panels > :visible").get_attribute("id") == "agreement"
        page.get_by_text("Download", exact=True).click()
        assert page.evaluate("document.documentElement.scrollWidth") == width
        with page.expect_download() as download:
            page.get_by_role("button", name="PNG").click()
        assert download.value.path().read_bytes().startswith(b"\x89PNG")
