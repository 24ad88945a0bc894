"""docs/guides/news.md, on the demo's articles, with the real `rewrite` and simulated ratings."""

import csv
import shutil
from pathlib import Path

from reduction.demo import MADE_UP_ARTICLES
from tests.support.guides import blocks, commands
from tests.support.servers import Rater, Site

GUIDE = "guides/news.md"
OUTLETS = ["Coast Herald", "The Northern Post", "Island Radio"]


def rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_from_articles_to_rated_intersections_of_three_outlets_and_a_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(MADE_UP_ARTICLES, "news.jsonl")
    [study] = blocks(GUIDE, "toml")
    # The simulated raters cannot read, so gold items would exclude them.
    Path("town.toml").write_text(f"{study}checks = false\n", encoding="utf-8")
    *writing, researcher, serve, launch, table, judgments = commands(GUIDE)

    with Site(tmp_path / "home", WEB_CONCURRENCY="1") as site:
        for command in writing:
            site.run(*command)
        written = [row for row in rows("intersections.csv") if row["output"] and row["sentence3"]]
        assert any("aground" in row["output"] for row in written)

        password = site.run(*researcher).strip()
        site.serve(*serve[1:], "--no-worker")
        with site.logged_in("me", password) as admin:
            page = admin.get("/admin/reduction-tools/corpus/1/event/", params={"cluster": "ferry"})
            assert all(text in page.text for text in (*OUTLETS, "Have people check"))

        link = site.run(*launch).strip()
        for _ in range(3):
            rater = Rater(link)
            while rater.step is not None:
                rater.submit()
                rater.load_next()
        site.run(*table), site.run(*judgments)

    assert "rewrite" in Path("table.tex").read_text(encoding="utf-8")
    of_three = [row for row in rows("judgments.csv") if row["outlet3"]]
    assert {row["premise"] for row in of_three} == {"1", "2", "3"}
    assert [of_three[0][f"outlet{n}"] for n in (1, 2, 3)] == OUTLETS
