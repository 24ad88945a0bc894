"""docs/guides/leaderboard.md, with its cells run as one script in a folder of its own."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx

from tests.support.guides import ROOT, blocks, commands
from tests.support.servers import Site

GUIDE = "guides/leaderboard.md"
MODELS = ("heron", "stork", "crane", "ibis", "egret", "rail")
CATEGORIES = ("coding", "writing")
# People who go by the number in each output, with some noise. They run in the notebook's process.
PEOPLE = """
import random, re
from evalsite.studies.models import Batch
from tests.support.batches import arrive, finish

def choose(item):
    if item.expected:
        return {"preference": item.expected["preference"][0]}
    a, b = (int(re.search(r"worth (\\d+)", text)[1]) for text in item.outputs)
    return {"preference": "a" if random.gauss(a - b, 1.5) > 0 else "b"}

random.seed(0)
while finish(arrive(Batch.objects.get()), choose).rated:
    pass
"""
REPORT = """
import json
shown = [report._repr_html_(), by_category._repr_html_()]
print(json.dumps([leaderboard.to_dict(), report.summary, report.basis.counts, shown]))
"""


def write_answers():
    """heron is by far the best at coding, and rail at writing."""
    keys = json.loads(*blocks(GUIDE, "json"))
    Path("answers").mkdir()
    for place, model in enumerate(MODELS):
        worth = {"coding": (9, 5, 4, 3, 2, 1)[place], "writing": (5, 4, 3, 2, 1, 9)[place]}
        rows = (
            keys
            | {"id": f"p{n}", "category": category, "prompt": f"Please do task {n}."}
            | {"output": f"This **answer** to task {n} is worth {worth[category]} points today."}
            for n in range(200)
            for category in [CATEGORIES[n % 2]]
        )
        Path(f"answers/{model}.jsonl").write_text("\n".join(map(json.dumps, rows)))


def test_from_six_files_to_a_leaderboard_by_category(start, tmp_path, monkeypatch):
    (folder := tmp_path / "notebook").mkdir()
    monkeypatch.chdir(folder)
    write_answers()
    site = start(lambda: Site(tmp_path / "home", WEB_CONCURRENCY="1", PYTHONPATH=str(ROOT)))
    serve, *exports = commands(GUIDE)
    site.serve(*serve[1:], "--no-worker")

    launch, *cells = blocks(GUIDE, "python")
    script = "\n".join([launch, *cells, launch, PEOPLE, *cells, REPORT])
    done = subprocess.run(
        [sys.executable, "-c", script], env=site.env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    link, early, again, progress, last = done.stdout.splitlines()
    assert link == again
    assert httpx.get(link, trust_env=False).is_success
    assert (early, progress) == ("0 of 600", "600 of 600")
    scores, summary, counts, shown = json.loads(last)
    assert (counts["judgments"], counts["sources"]) == (600, 200)
    assert [max(scores[c], key=scores[c].get) for c in CATEGORIES] == ["heron", "rail"]
    assert summary.startswith("heron scores highest on “Strength”. It is ahead of")
    assert [html.count("<circle") for html in shown] == [6, 12]

    for export in exports:
        site.run(*export)
    assert "All & coding & writing" in Path("leaderboard.tex").read_text()
    assert Path("leaderboard.pdf").read_bytes().startswith(b"%PDF")
    assert "methods.txt" in zipfile.ZipFile("bundle.zip").namelist()
