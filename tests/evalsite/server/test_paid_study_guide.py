"""docs/guides/paid-study.md, with the Caddyfile of docs/guides/laptop.md and a real Caddy.

Every request to rate.example.org goes through a proxy on loopback that leads to that Caddy.
"""

import csv
import shutil
import subprocess
from pathlib import Path

from lxml import html

from tests.support.guides import ROOT, blocks, commands
from tests.support.prolific import TOKEN, Prolific
from tests.support.servers import Caddy, Site, free_port, wait_until

GUIDE = "guides/paid-study.md"
PUBLIC = "https://rate.example.org"


def take_part(http, link, pages=100):
    """Consent, and give each question its first answer. Returns the last page."""
    page = http.post(link, data={"consent": "yes"}).raise_for_status()
    for _ in range(pages):
        forms = [form for form in html.fromstring(page.text).forms if "step" in form.inputs]
        if not forms:
            break
        radios = reversed(forms[0].xpath(".//input[@type='radio']"))
        fields = dict(forms[0].form_values()) | {radio.name: radio.get("value") for radio in radios}
        page = http.post(page.url, data=fields).raise_for_status()
    return page


def test_from_a_laptop_behind_caddy_to_the_payment_list(start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "examples/summaries.csv", tmp_path)
    Path("study.toml").write_text(*blocks(GUIDE, "toml"), encoding="utf-8")
    researcher, serve, launch, close, export = commands(GUIDE)
    assert "export PROLIFIC_TOKEN=" in blocks(GUIDE, "sh")[0]
    public_port, prolific = free_port(), start(Prolific)
    caddyfile = blocks("guides/laptop.md", "caddyfile")[0].replace("8001", str(public_port))
    caddy = start(lambda: Caddy(tmp_path / "caddy", caddyfile))
    settings = {"PROLIFIC_TOKEN": TOKEN, "PROLIFIC_URL": prolific.url}
    site = start(
        lambda: Site(tmp_path / "home", WEB_CONCURRENCY="1", **settings, **caddy.environment)
    )

    password = site.run(*researcher).strip()
    site.serve(*serve[1:], "--public-port", public_port, "--no-worker")
    outside, admin = start(caddy.client), start(lambda: site.logged_in("me", password))
    wait_until(lambda: outside.get(f"{PUBLIC}/health/").is_success)
    for path in ("/", "/admin/", "/admin/login/", "/api/v1/batches/"):
        assert outside.get(PUBLIC + path).status_code == 404

    launched = subprocess.run(
        [*site.command, *launch], env=site.env, capture_output=True, text=True
    )
    assert launched.stdout.startswith(f"{PUBLIC}/join/")
    assert "can be reached from outside" in admin.get("/admin/studies/batch/1/change/").text

    admin.post("/admin/batches/1/prolific/draft/", data={"project": "lab-project"})
    [study] = prolific.studies.values()
    assert study["external_study_url"] == launched.stdout.strip()

    def arrive(n, pages=100):
        link = study["external_study_url"].replace("{{%STUDY_ID%}}", study["id"])
        link = link.replace("{{%PROLIFIC_PID%}}", f"p{n}").replace("{{%SESSION_ID%}}", f"s{n}")
        with caddy.client() as http:
            return take_part(http, link, pages)

    left = arrive(0, pages=2)
    prolific.submit(0, "RETURNED")
    admin.post("/admin/batches/1/prolific/fetch/")
    code = study["completion_codes"][0]["code"]
    finishers = range(1, study["total_available_places"] + 1)
    for n in finishers:
        assert f"complete?cc={code}" in arrive(n).text
        prolific.submit(n, "AWAITING REVIEW")
    assert "Every item has its 2 judgments" in admin.get("/admin/studies/batch/1/change/").text

    site.run(*close)
    box = html.fromstring(admin.post("/admin/batches/1/prolific/fetch/").text)
    assert box.get_element_by_id("approve").text.split() == [f"p{n}" for n in finishers]
    rows = csv.DictReader(admin.get("/admin/batches/1/payments.csv").text.splitlines())
    assert [(row["action"], row["completion_code"]) for row in rows] == [
        ("nothing to pay", ""),
        *[("approve", code)] * len(finishers),
    ]
    assert "first-sentence" in site.run(*export)

    site.stop()  # As when the laptop sleeps.
    assert outside.get(left.url).status_code == 502
    assert left.url.path not in caddy.log.read_text()
