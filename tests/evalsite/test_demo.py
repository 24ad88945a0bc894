import csv
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx

from tests.support.servers import Rater, Site

PROJECT = Path(__file__).parents[2]


def run_demo(site):
    """What it prints, by label, up to the link that comes last."""
    demo = site.start("demo", "--simulate", "--port", site.port, stdout=subprocess.PIPE, text=True)
    printed = {}
    while "Reduction link" not in printed:
        label, _, value = demo.stdout.readline().partition(":")
        assert label, "The demo ended early."
        printed[label] = value.strip()
    return printed


def test_the_demo_runs_from_a_wheel_and_a_second_run_duplicates_nothing(tmp_path, monkeypatch):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=PROJECT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(installed := tmp_path / "installed")
    monkeypatch.chdir(tmp_path)

    with Site(tmp_path / "home", PYTHONPATH=str(installed)) as site:
        assert f"{installed}/evalsite/static" in site.run("findstatic", "evalsite/rate.css")
        first = run_demo(site)
        assert httpx.get(f"{site.url}/static/evalsite/rate.css", trust_env=False).is_success
        assert "How grammatical" in Rater(first["Annotator's link"]).page
        assert "How grammatical" in Rater(first["More systems"]).page
        assert list(first)[:4] == ["Admin", "Login", "Password", "Annotator's link"]
        made = csv.DictReader(io.StringIO(site.run("outputs", "Demo pairs")))
        assert sum(row["system"] == "rewrite" and bool(row["output"]) for row in made) >= 27
        assert first["Who says what"].endswith("/events/")
        shared = list(csv.DictReader(io.StringIO(site.run("outputs", "Demo articles"))))
        assert any(row["outlet3"] and "ran aground" in row["output"] for row in shared)
        assert "</del>" in Rater(first["Reduction link"]).page
        scores = site.run("export", "Demo intersections, simulated")
        assert all("imulated" in row["caveats"] for row in csv.DictReader(io.StringIO(scores)))
        jobs = site.run("jobs")
        site.stop()

        assert run_demo(site) == first
        assert site.run("jobs") == jobs
        assert site.run("export", "Demo intersections, simulated") == scores
