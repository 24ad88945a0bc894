"""Either set-up as real processes, with a way to look into its database."""

import csv
import sqlite3
import tempfile
from contextlib import ExitStack, closing
from itertools import cycle, islice
from pathlib import Path

import httpx
import psycopg2

from evalsite.corpora.files import read_sources
from tests.support.servers import Postgres, Redis, Site

PAIRS = Path(__file__).parents[2] / "generation/demo_pairs.csv"
SET_UPS = ("sqlite", "postgresql")
# Simulated, and written straight into the tables, by 200 people for each of an item's slots.
FILL = """
from random import Random
from evalsite.studies.models import Annotator, Batch, Judgment
batch, choose = Batch.objects.get(), Random(0).choice
people = [Annotator(batch=batch, number=n + 1) for n in range(200 * batch.raters)]
Annotator.objects.bulk_create(people)
items = list(batch.items.values_list("pk", "packet"))
for slot in range(batch.raters):
    Judgment.objects.bulk_create(
        Judgment(
            batch=batch, annotator=people[200 * slot + packet % 200], item_id=item, slot=slot + 1,
            step=item, status="counted", seconds=9,
            answers={"new_information": choose(["yes", "no"]), "grammaticality": choose("1234")},
        )
        for item, packet in items
    )
batch.packets.update(wants=0)
"""


class Installation(ExitStack):
    """The database lies on `disk`, and so does the embedded broker."""

    def __init__(self, set_up, disk=None):
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.postgres = self.redis = None
        settings = {}
        if set_up == "postgresql":
            self.postgres = self.enter_context(Postgres(disk))
            self.redis = self.enter_context(Redis())
            settings["DATABASE_URL"] = self.postgres.database("evalsite")
            settings["CELERY_BROKER_URL"] = self.redis.url
        home = self.enter_context(tempfile.TemporaryDirectory(dir=disk))
        self.site = self.enter_context(Site(home, **settings))

    def query(self, sql):
        url = self.site.env["DATABASE_URL"]
        path = self.site.home / "db.sqlite3"
        with closing(psycopg2.connect(url) if url else sqlite3.connect(path, 60)) as connection:
            cursor = connection.cursor()
            cursor.execute(sql)
            return cursor.fetchall()

    def researcher(self):
        """A client that is logged in to the admin of the running site."""
        http = httpx.Client(base_url=f"{self.site.url}/admin/", timeout=600, trust_env=False)
        self.enter_context(http).get("login/")
        login = {"username": "pi", "password": self.site.run("researcher", "pi").strip()}
        http.post("login/", data={**login, "csrfmiddlewaretoken": http.cookies["csrftoken"]})
        return http

    def python(self, code):
        return self.site.run("shell", "--no-imports", "--command", f"exec({code!r}, {{}})").strip()

    def fill(self):
        """Give the only batch all its judgments."""
        self.python(FILL)

    def write(self, name, header, rows):
        with (self.folder / name).open("w", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        return self.folder / name

    def pairs_file(self, count):
        """The demo's pairs, over and over, numbered so that no cache knows them."""
        pairs = enumerate(islice(cycle(s.sentences for s in read_sources(PAIRS, 2)), count))
        rows = [
            (n, f"{one[:-1]} in week {n}.", f"{two[:-1]} on day {n}.") for n, (one, two) in pairs
        ]
        return self.write("pairs.csv", ["id", "sentence1", "sentence2"], rows)

    def outputs_file(self, sources, systems="abc"):
        rows = [(n, s, f"{s} {n}", f"one {n}", f"two {n}") for n in range(sources) for s in systems]
        return self.write("outputs.csv", ["id", "system", "output", "sentence1", "sentence2"], rows)

    def start_job(self, corpus, system="segmented"):
        """Unlike `evalsite generate`, this leaves the job wholly to the workers."""
        code = (
            "from evalsite.corpora import storage; from generation import generate_job; "
            f"corpus = storage.find_corpus({corpus!r}); "
            f"print(generate_job.generate(corpus=corpus, systems=[{system!r}]).pk)"
        )
        return int(self.python(code))

    def job(self, pk):
        return self.query(f"SELECT state, done, total FROM generation_job WHERE id = {pk}")[0]
