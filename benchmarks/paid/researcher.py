"""A researcher, who launches the study and reads its pages over HTTP."""

import csv
import io
import re
from random import Random
from subprocess import DEVNULL

import httpx
from lxml import html

from benchmarks.rating.items import write_csv

SYSTEMS, ITEMS_A_PERSON = 4, 40
STUDY = f"""
version = 1
name = "paid"
outputs = "outputs.csv"
items_a_person = {ITEMS_A_PERSON}
recruitment.way = "prolific"
"""


class Researcher:
    def __init__(self, site, pairs, seed):
        self.exports, self.random = [], Random(seed)
        rows = (
            {"id": n, "system": s, "output": f"Output {s} of pair {n}."}
            | {"sentence1": f"First of pair {n}.", "sentence2": f"Second of pair {n}."}
            for n in range(pairs)
            for s in range(SYSTEMS)
        )
        password = site.run("researcher", "pi").strip()
        write_csv(site.home / "outputs.csv", rows)
        (site.home / "study.toml").write_text(STUDY, encoding="utf-8")
        site.run("launch", site.home / "study.toml")
        site.serve("--no-worker", stdout=DEVNULL, stderr=DEVNULL)
        self.http = httpx.Client(
            base_url=f"{site.url}/admin/", timeout=300, trust_env=False, follow_redirects=True
        )
        self.http.get("login/")
        self.post("login/", {"username": "pi", "password": password})
        page = self.batch_page()
        self.link = page.get_element_by_id("link").value.partition("?")[0]
        self.places, self.minutes = (
            int(re.search(rf"(\d+) {unit}", page.text_content())[1])
            for unit in ("places to start with", "minutes")
        )
        self.finished_code = page.get_element_by_id("code1").value

    def page(self, address):
        return html.fromstring(self.http.get(address).raise_for_status().text)

    def post(self, address, data, **options):
        data = {**data, "csrfmiddlewaretoken": self.http.cookies["csrftoken"]}
        self.http.post(address, data=data, **options).raise_for_status()

    def batch_page(self):
        return self.page("studies/batch/1/change/")

    def advice(self):
        """Whether the batch is full, and how many places its page says to add."""
        text = self.batch_page().get_element_by_id("places").text_content()
        return "Every item has" in text, int(re.search(r"Add (\d+) place", text)[1])

    def add(self, places):
        self.places += places
        self.post("batches/1/places/", {"places": self.places})

    def download(self, people):
        """Prolific's export as it is now. It is kept, to be uploaded later by mistake."""
        rows = (f"s{p.number},p{p.number},{p.status}" for p in people)
        self.exports.append("\n".join(["Submission id,Participant id,Status", *rows]))
        return self.exports[-1]

    def upload(self, people):
        """The current export, and then up to two older ones."""
        older = self.random.sample(self.exports, min(2, len(self.exports)))
        for export in (self.download(people), *older):
            self.send(export)

    def send(self, export):
        self.post("batches/1/prolific/", {}, files={"file": ("export.csv", export.encode())})

    def table(self, address):
        text = self.http.get(address).raise_for_status().content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))
