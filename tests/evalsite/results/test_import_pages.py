"""Importing ratings and metrics in a browser, and by the guide's commands."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.management import call_command
from django.urls import reverse
from playwright.sync_api import expect

from evalsite.core.tables import read_table
from evalsite.results.imports.storage import import_ratings
from tests.support.browsing import press
from tests.support.guides import blocks, commands
from tests.support.rating_rows import read
from tests.support.uploads import stored_files, upload

GUIDE = "guides/importing-ratings.md"
WORDS = (
    "sentence_id,model,worker,rating\n1,heron,p,Excellent\n2,heron,p,Good\n3,heron,p,Excellent\n"
    "1,stork,p,Poor\n2,stork,p,Fair\n3,stork,p,Poor\n"
)


def test_a_researcher_gives_words_their_scores(browser, live_server, admin_client):
    page = browser.new_page(base_url=live_server.url)
    cookies = admin_client.cookies.items()
    page.context.add_cookies(
        [{"name": name, "value": cookie.value, "url": live_server.url} for name, cookie in cookies]
    )
    page.goto(reverse("results:import"))
    file = {"name": "words.csv", "mimeType": "text/csv", "buffer": WORDS.encode()}
    page.get_by_label("Ratings", exact=True).set_input_files(file)
    press(page, "Import")
    page.get_by_label("What sentence_id holds").select_option("id")
    page.get_by_label("What rating holds").select_option("answers_scale")
    press(page, "Import")
    for score, word in enumerate(("Poor", "Fair", "Good", "Excellent"), 1):
        page.get_by_label(f"rating: {word}").fill(str(score))
    assert not Axe().run(page, context="form.card").violations_count
    press(page, "Import with these meanings")
    expect(page.get_by_text("heron scores highest").first).to_be_visible()


def test_the_guides_mapping_and_commands_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [mapping], (one_file, a_file_each) = blocks(GUIDE, "toml"), commands(GUIDE)
    for name in ("ratings", "ann", "bob"):
        (tmp_path / f"{name}.csv").write_text(WORDS)
    unnamed = mapping.replace('annotator = "worker"\n', "")
    for arguments, text, people in ((one_file, mapping, "1"), (a_file_each, unnamed, "2")):
        (tmp_path / "mapping.toml").write_text(text)
        call_command(*arguments, "--out", "scores.csv")
        rows = read_table("scores.csv", required=["system"]).rows
        found = {row["system"]: float(row["quality"]) for row in rows}
        assert found == pytest.approx({"heron": 11 / 3, "stork": 4 / 3})
        assert {row["annotators"] for row in rows} == {people}


def test_a_second_metric_replaces_the_first_only_when_asked(admin_client):
    imported = import_ratings(name="words", study=read(WORDS, *blocks(GUIDE, "toml")))
    address = reverse("judges:imported_scores", args=[imported.pk])

    def send(value, **fields):
        file = upload(f"id,system,score\n1,heron,{value}\n1,stork,0", "scores.csv")
        return admin_client.post(address, {"file": file, **fields})

    def stored():
        return {j.name: j.judge().rows[0]["quality_score"] for j in imported.judges.all()}

    send(1, name="BLEU")
    send(2, name="COMET")
    asked = send(3, name="BLEU")
    assert "already has the scores of “BLEU”" in asked.text
    assert stored() == {"BLEU": 1, "COMET": 2}
    admin_client.post(address, stored_files(asked.text) | {"name": "BLEU", "replace": "on"})
    assert stored() == {"BLEU": 3, "COMET": 2}
