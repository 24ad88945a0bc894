"""What could keep annotators waiting: stalled clients, a stalled broker, and large writes.

Each case returns what went wrong and its figures. `faults.py` runs them while people rate.
"""

import json
import signal
import socket
import time
from contextlib import ExitStack
from functools import partial
from statistics import median

from tests.support.servers import wait_until
from tests.support.uploads import confirmation

STALLED_CLIENTS = 200
STALL_SECONDS = 10
MOST_START_SECONDS = 10
MOST_FORM_SECONDS, MOST_PAGE_BYTES = 1, 50_000

FORM = """
import json
from evalsite.dashboard.launch_form import LaunchForm
from evalsite.corpora.models import Corpus
form = LaunchForm(Corpus.objects.get(name="large"))
print(json.dumps({f.name: f.value() for f in form if f.value() is not None}, default=str))
"""


class Delays:
    """`restart` kills `serve` with all its children, and starts it again."""

    def __init__(self, installation, pairs, restart):
        self.it, self.pairs, self.restart = installation, pairs, restart
        self.launched, self.added = pairs // 6, pairs // 60
        self.http = installation.researcher()

    def all(self):
        yield "nothing", lambda: (time.sleep(STALL_SECONDS) or [], f"{STALL_SECONDS} s")
        yield f"{STALLED_CLIENTS} clients stall in a submit", self.stall_clients
        if self.it.redis:
            yield "Redis stalls", self.stall_broker
        yield f"an upload of {self.pairs:,} pairs", self.upload
        yield f"an import of {self.pairs:,} outputs", self.import_outputs
        yield "the launch form", self.open_form
        yield f"a launch of {self.launched:,} sources", self.launch
        yield f"growing it by {self.added:,} sources", self.grow
        yield "growing it by one judgment an item", self.add_rater
        yield "deleting the batch", partial(self.delete, "studies", "batch", "item")
        yield "deleting the corpus", partial(self.delete, "corpora", "corpus", "source")
        yield f"an import of {self.pairs * 2 // 3:,} ratings", self.import_ratings

    def stall_clients(self):
        head = "POST /rate/stalled/ HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 99\r\n\r\nstep="
        with ExitStack() as stack:
            for _ in range(STALLED_CLIENTS):
                client = socket.create_connection(("127.0.0.1", self.it.site.port))
                stack.enter_context(client).sendall(head.encode())
            time.sleep(STALL_SECONDS)
            healthy, seconds = timed(self.it.site.health)
        return [] if healthy else ["/health/ gave no answer"], f"/health/ in {seconds:.2f} s"

    def stall_broker(self):
        self.send("corpora/upload/", self.it.pairs_file(20), name="small", sentences=2)
        address = f"corpora/corpus/{self.key('generation_corpus', 'small')}/generate/"
        self.it.redis.process.send_signal(signal.SIGSTOP)
        try:
            job, seconds = timed(lambda: self.send(address, systems="other-sentence"))
            time.sleep(STALL_SECONDS)
        finally:
            self.it.redis.process.send_signal(signal.SIGCONT)
        slow = ["starting a job hung"] if seconds > MOST_START_SECONDS else []
        return slow + self.finish(job), f"a job was started in {seconds:.1f} s"

    def upload(self):
        file = self.it.pairs_file(self.pairs)
        return self.store("corpora/upload/", file, name="large", sentences=2)

    def import_outputs(self):
        rows = ((n, "one", f"Something happened in week {n}.") for n in range(self.pairs))
        file = self.it.write("outputs.csv", ["id", "system", "output"], rows)
        return self.store("corpora/import/", file, name="large")

    def import_ratings(self):
        header = ["id", "system", "annotator", "premise", "new_information", "grammaticality"]
        rows = (
            (n // 4, "ab"[n % 2], n % 499, 1, "no", n % 3 + 1) for n in range(self.pairs * 2 // 3)
        )
        file = self.it.write("ratings.csv", header, rows)
        return self.store("results/import/", file, questionnaire="intersection")

    def open_form(self):
        address = f"batches/launch/{self.key('generation_corpus', 'large')}/"
        seconds = median(timed(lambda: self.get(address))[1] for _ in range(5))
        return (["it is slow"] if seconds > MOST_FORM_SECONDS else []), f"opens in {seconds:.2f} s"

    def launch(self):
        form = json.loads(self.it.python(FORM)) | {"sample": self.launched, "launch": ""}
        return self.store(f"batches/launch/{self.key('generation_corpus', 'large')}/", **form)

    def grow(self):
        size = {"raters": 3, "sample": self.launched + self.added}
        address = f"batches/{self.key('studies_batch', 'large')}/grow/"
        return self.store(address, corpus=self.key("generation_corpus", "large"), **size)

    def add_rater(self):
        key = self.key("studies_batch", "large")
        size = {"raters": 4, "sample": self.launched + self.added}
        _, seconds = timed(lambda: self.send(f"batches/{key}/grow/", **size))
        [(raters,)] = self.it.query(f"SELECT raters FROM studies_batch WHERE id = {key}")
        return (["it has not grown"] if raters != 4 else []), f"in {seconds:.2f} s"

    def delete(self, app, model, part):
        prefix = "generation" if app == "corpora" else app  # Those tables keep their first names.
        key = self.key(f"{prefix}_{model}", "large")
        address = f"{app}/{model}/{key}/delete/"
        size = len(self.get(address).content)
        _, seconds = timed(lambda: self.send(address, post="yes"))
        found = ["its page is large"] if size > MOST_PAGE_BYTES else []
        found += (
            ["it still shows"] if self.http.get(f"{app}/{model}/{key}/change/").is_success else []
        )
        row = f"SELECT id FROM {prefix}_{model} WHERE id = {key}"
        _, erased = timed(
            lambda: wait_until(lambda: not self.it.query(row), 1800, "garbage collection")
        )
        if self.it.query(f"SELECT id FROM {prefix}_{part} WHERE {model}_id = {key} LIMIT 1"):
            found.append("some of it is left")
        return (
            found,
            f"a page of {size / 1000:.0f} KB, gone in {seconds:.2f} s, erased in {erased:.0f} s",
        )

    def kill_upload(self):
        file = self.it.pairs_file(self.pairs)
        job = self.send("corpora/upload/", file, name="killed", sentences=2)
        wait_until(lambda: self.it.job(job)[1], what="the first rows")
        done = self.it.job(job)[1]
        self.restart()
        found = self.finish(job)
        corpus = "SELECT id FROM generation_corpus WHERE name = 'killed' AND kept_until IS NULL"
        count = f"SELECT COUNT(*) FROM generation_source WHERE corpus_id IN ({corpus})"
        [(stored,)] = self.it.query(count)
        found += [f"{stored:,} sources are stored"] if stored != self.pairs else []
        return found, f"after {done:,} rows"

    def store(self, address, file=None, **fields):
        job, answered = timed(lambda: self.send(address, file, **fields))
        found, seconds = timed(lambda: self.finish(job))
        return found, f"its job's page after {answered:.1f} s, done after {seconds:.0f} s more"

    def finish(self, job):
        wait_until(lambda: self.it.job(job)[0] != "running", 1800, "the job's end")
        state, done, total = self.it.job(job)
        return [] if (state, done) == ("done", total) else [f"the job is {state} at {done}"]

    def send(self, address, file=None, **fields):
        """Post a form of the admin, and give the newest job."""
        fields["csrfmiddlewaretoken"] = self.http.cookies["csrftoken"]
        files = file and {"file": (file.name, file.read_bytes())}
        response = self.http.post(address, data=fields, files=files)
        if confirmed := confirmation(response.text):
            response = self.http.post(address, data=fields | confirmed)
        assert response.is_redirect, f"{address} refused its form."
        return self.it.query("SELECT MAX(id) FROM generation_job")[0][0]

    def get(self, address):
        return self.http.get(address).raise_for_status()

    def key(self, table, name):
        """A batch that has grown has a later, hidden twin until garbage collection."""
        return self.it.query(f"SELECT MIN(id) FROM {table} WHERE name = '{name}'")[0][0]


def timed(do):
    started = time.monotonic()
    return do(), time.monotonic() - started
