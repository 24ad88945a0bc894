"""docs/guides/translation.md, from its own study file and commands."""

import csv
import json
import shutil
from pathlib import Path

import httpx
import pytest
from lxml import html

from tests.support.guides import ROOT, blocks, commands
from tests.support.servers import Site

GUIDE = "guides/translation.md"
# What each expert marks. Both mark the practice item's error.
MARKS = {
    "Anna": {
        "Herbst": ("major", "Fehlübersetzung"),
        "fährt wenn": ("minor", "Zeichensetzung"),
        "Montagmorgen": ("major", "Fehlübersetzung"),
        "ein neuen": ("minor", "Grammatik"),
    },
    "Bernd": {
        "Herbst": ("major", "Fehlübersetzung"),
        "zweihundert": ("major", "Fehlübersetzung"),
        "zu einer Zeit verleihen": ("major", "Nicht-Übersetzung"),
    },
}


def rate(link, marks):
    """Go through every page. Returns each translation that was shown, with its neighbours' text."""
    shown = []
    with httpx.Client(trust_env=False, follow_redirects=True, timeout=90) as http:
        assert "Die Teilnahme ist freiwillig" in http.get(link).text
        response = http.post(link, data={"consent": "yes"})
        while (page := html.fromstring(response.raise_for_status().text)).forms:
            fields = dict(page.forms[0].form_values())
            for output in page.xpath("//p[contains(@class, 'words')]/text()"):
                categories = {option.text: option.get("value") for option in page.iter("option")}
                spans = [
                    {"start": at, "end": at + len(words), "label": label}
                    | {"category": categories[category]}
                    for words, (label, category) in marks.items()
                    if (at := output.find(words)) >= 0
                ]
                fields["errors"] = json.dumps(spans)
                shown.append((output, " ".join(page.xpath("//*[@class='neighbours']//text()"))))
            response = http.post(response.url, data=fields)
    assert "Sie sind fertig" in response.text
    return shown


def rows(name):
    return list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))


def test_from_line_aligned_translations_to_mqm_scores(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/translation", tmp_path / "study"))
    Path("study.toml").write_text(*blocks(GUIDE, "toml"), encoding="utf-8")
    serve, launch, invite, *afterwards = commands(GUIDE)
    with Site(tmp_path / "home", WEB_CONCURRENCY="1") as site:
        site.serve(*serve[1:], "--no-worker")
        site.run(*launch)
        links = dict(csv.reader(site.run(*invite).splitlines()))
        seen = {name: rate(links[name], marks)[1:] for name, marks in MARKS.items()}
        for command in afterwards:
            site.run(*command)

    files = [Path(name).read_text("utf-8").splitlines() for name in ("careful.txt", "hasty.txt")]
    documents = [lines[start : start + 3] for lines in files for start in (0, 3)]
    for shown in seen.values():
        runs = [shown[start : start + 3] for start in range(0, len(shown), 3)]
        assert sorted([output for output, _ in run] for run in runs) == sorted(documents)
        assert all(one in around and three in around for (one, _), (_, around), (three, _) in runs)
    scores = {row["system"]: float(row["errors"]) for row in rows("scores.csv")}
    assert scores == pytest.approx({"careful": 0.1 / 12, "hasty": (5 + 1 + 5 + 25) / 12}, abs=1e-4)
    assert ("fährt wenn", "Fluency/Punctuation") in [
        (row["text"], row["category"]) for row in rows("errors.csv")
    ]
