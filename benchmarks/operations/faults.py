"""Break real processes while annotators rate and a job runs, and check that nothing is lost.
Then stall some, write much, and check that no annotator waits.

    python -m benchmarks.operations.faults [--small-disk FOLDER] [--set-up NAME] [--only PART]

FOLDER is the mount point of a file system of a few hundred MB, which this script fills to the brim.
"""

import argparse
import json
import os
import random
import shutil
import signal
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

import httpx

from benchmarks.operations.delays import Delays
from benchmarks.operations.installation import SET_UPS, Installation
from tests.support.servers import Rater, accepts, wait_until

ANNOTATORS = 6
PAIRS = 200
OUTAGE_SECONDS = 8
LONGEST_WAIT = 1


class Annotator(Thread):
    """Rates from one link throughout, and sends the same answers again until they are taken."""

    def __init__(self, link, stop):
        super().__init__(daemon=True)
        self.rater, self.stop = Rater(link), stop
        self.token = self.rater.url.path.split("/")[2]
        self.acknowledged, self.failures, self.waits = {}, 0, []

    def run(self):
        choose = random.Random(self.token).choice
        while not self.stop.wait(0.1) and (step := self.rater.step) is not None:
            answers = {"new_information": choose(["yes", "no"]), "grammaticality": choose("1234")}
            self.insist(self.rater.submit, **answers)
            self.acknowledged[step] = answers
            self.insist(self.rater.load_next)

    def insist(self, action, **arguments):
        started = time.monotonic()
        while True:
            try:
                action(**arguments)
                return self.waits.append(time.monotonic() - started)
            except httpx.HTTPError:
                self.failures += 1
                time.sleep(0.5)


class Faults:
    def __init__(self, installation, disk):
        self.it, self.site, self.disk = installation, installation.site, disk
        self.log = (installation.folder / "serve.log").open("w")
        self.serve = self.site.serve(stderr=self.log)

    def all(self):
        yield "kill -9 of the web server", lambda: self.kill("web")
        yield "kill -9 of a worker in a chunk", lambda: self.kill("jobs")
        yield "kill -9 of serve and all its children", self.kill_everything
        if self.it.redis:
            yield "kill -9 of Redis, which forgets its messages", self.kill_redis
            yield "PostgreSQL crashes and restarts", self.restart_postgres
        else:
            yield "the embedded broker loses its messages", self.lose_messages
        if self.disk:
            yield "a full disk", self.fill_disk

    def kill(self, role):
        os.killpg(self.site.children(self.serve)[role], signal.SIGKILL)

    def kill_everything(self):
        self.serve.kill()
        wait_until(lambda: not accepts(self.site.port))
        self.serve = self.site.serve(stderr=self.log)

    def kill_redis(self):
        self.it.redis.kill()
        time.sleep(OUTAGE_SECONDS)
        self.it.redis.start()

    def lose_messages(self):
        messages = list((self.site.home / "broker").glob("*.msg"))
        assert messages, "The broker held no message to lose."
        for message in messages:
            message.unlink(missing_ok=True)

    def restart_postgres(self):
        self.it.postgres.stop()
        time.sleep(OUTAGE_SECONDS)
        self.it.postgres.start()

    def fill_disk(self):
        if not self.it.postgres:  # A log that was used before has room for a while.
            self.it.query("PRAGMA wal_checkpoint(TRUNCATE)")
        ballast, until = self.disk / "ballast", time.monotonic() + 3 * OUTAGE_SECONDS
        with ballast.open("wb", buffering=0) as file:
            while time.monotonic() < until:
                try:
                    file.write(bytes(2**20))
                except OSError:
                    time.sleep(0.05)
        ballast.unlink()
        if self.it.postgres and not accepts(self.it.postgres.port):
            self.it.postgres.start()  # It stops if its log cannot grow; systemd would do this.


def problems(it, annotators, corpus, job):
    stored = {
        (token, step): json.loads(answers) if isinstance(answers, str) else answers
        for token, step, answers in it.query(
            "SELECT a.token, j.step, j.answers FROM studies_judgment j "
            "JOIN studies_annotator a ON a.id = j.annotator_id WHERE j.status = 'counted'"
        )
    }
    if lost := sum(stored.get(key) != answers for key, answers in annotators.items()):
        yield f"{lost} acknowledged judgments lost"
    if it.job(job) != ("done", PAIRS, PAIRS):
        yield f"the job ended as {it.job(job)}"
    [counts] = it.query(
        "SELECT COUNT(*), COUNT(DISTINCT o.source_id) FROM generation_output o "
        "JOIN generation_source s ON s.id = o.source_id JOIN generation_corpus c "
        f"ON c.id = s.corpus_id WHERE c.name = '{corpus}'"
    )
    if counts != (PAIRS, PAIRS):
        yield f"{counts[0]} outputs for {counts[1]} of {PAIRS} sources"


def all_go_on(annotators):
    before = [len(a.acknowledged) for a in annotators]
    wait_until(
        lambda: all(len(a.acknowledged) > n + 2 for a, n in zip(annotators, before, strict=True)),
        what="every annotator to go on",
    )


def survive(it, annotators, corpus, fault):
    it.site.run("upload", it.pairs_file(PAIRS), "--name", corpus)
    job = it.start_job(corpus)
    wait_until(lambda: it.job(job)[1], what="the job's first chunk")
    assert it.job(job)[0] == "running", "The job ended before the fault."
    failures, started = sum(a.failures for a in annotators), time.monotonic()
    fault()
    with suppress(TimeoutError):
        wait_until(lambda: it.job(job)[0] != "running", 240)
    seconds = time.monotonic() - started
    all_go_on(annotators)
    acknowledged = {(a.token, s): v for a in annotators for s, v in dict(a.acknowledged).items()}
    found = list(problems(it, acknowledged, corpus, job))
    failures = sum(a.failures for a in annotators) - failures
    figures = f"{failures} requests sent again, job done after {seconds:.0f} s"
    return found, f"{figures}, {len(acknowledged)} judgments so far"


def wait_through(annotators, case):
    before = [len(a.waits) for a in annotators]
    found, figures = case()
    all_go_on(annotators)  # A request that is still held up must count too.
    waits = [wait for a, n in zip(annotators, before, strict=True) for wait in a.waits[n:]]
    found += ["an annotator waited"] if max(waits) > LONGEST_WAIT else []
    return found, f"{figures}; the longest of {len(waits):,} waits was {max(waits):.2f} s"


@contextmanager
def rating(it):
    stop = Event()
    link = it.site.run("launch", it.outputs_file(6000), "--name", "b", "--no-checks")
    annotators = [Annotator(link.strip(), stop) for _ in range(ANNOTATORS)]
    for annotator in annotators:
        annotator.start()
    yield annotators
    stop.set()
    for annotator in annotators:
        annotator.join()


def breaking(set_up, options):
    with Installation(set_up, options.small_disk) as it:
        faults = Faults(it, options.small_disk)
        with rating(it) as annotators:
            for number, (name, fault) in enumerate(faults.all()):
                yield name, *survive(it, annotators, f"corpus{number}", fault)
        log = Path(faults.log.name).read_text()
        leaks = ["it holds an annotator's token"] if any(a.token in log for a in annotators) else []
        yield "the log", leaks, f"{len(log.splitlines())} lines"


def delaying(set_up, options):
    with Installation(set_up) as it:
        delays = Delays(it, options.pairs, Faults(it, None).kill_everything)
        with rating(it) as annotators:
            for name, case in delays.all():
                yield name, *wait_through(annotators, case)
        yield "kill -9 of serve in an upload", *delays.kill_upload()


def main():
    parts = {"breaks": breaking, "delays": delaying}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small-disk", type=Path)
    parser.add_argument("--set-up", choices=SET_UPS)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--pairs", type=int, default=300_000, help="of the large corpus")
    options, failed = parser.parse_args(), False
    disk = options.small_disk
    if disk and (not disk.is_mount() or shutil.disk_usage(disk).total > 2**30):
        parser.error("--small-disk must be the mount point of a file system of at most 1 GB.")
    if options.pairs < 10_000:
        parser.error("--pairs must be at least 10,000, or some of the work would be no job.")
    for set_up in [options.set_up] if options.set_up else SET_UPS:
        for part in [options.only] if options.only else parts:
            for name, found, figures in parts[part](set_up, options):
                print(f"{set_up}, {name}: {'; '.join(found) or 'ok'} ({figures})", flush=True)
                failed |= bool(found)
    sys.exit(failed)


if __name__ == "__main__":
    main()
