"""The processor time of commands and pages at a usual size, and at ten times that.

    python -m benchmarks.scale [--sources 200] [--seed 0]

Each size has a new installation, with made-up outputs and simulated ratings. Commands run in one
process, so their start is left out. Pages are found by following the admin's links.
"""

import argparse
import csv
import io
import os
import re
import time
from collections import deque
from contextlib import redirect_stderr, redirect_stdout
from html import unescape
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from urllib.parse import parse_qs, urljoin, urlsplit

import django
from django.core.management import call_command

SYSTEMS = ("Ibis", "Kite", "Lark", "Rhea", "Wren")
SYLLABLES = ("ba", "cor", "den", "é", "fu", "gri", "ho", "lan", "mi", "ño", "pra", "sto", "tu’")
LAUNCHES = {
    "scores": ["--questionnaire", "direct-assessment"],
    "preference": ["--questionnaire", "preference", "--raters", "1"],
    "ranking": ["--questionnaire", "ranking", "--raters", "1"],
    "documents": ["--questionnaire", "mqm", "--document", "talk", "--raters", "1"],
    "experts": ["--experts", "--raters", "2"],
}
ANSWERS = {
    "scores": lambda random: {"quality": str(random.randint(0, 100))},
    "preference": lambda random: {"preference": random.choice(["a", "b", "tie"])},
}


def write_outputs(path, sources, random):
    words = ["".join(random.choices(SYLLABLES, k=random.randint(1, 4))) for _ in range(3000)]

    def text():
        return " ".join(random.choices(words, k=int(random.lognormvariate(3, 0.5)) + 3)) + "."

    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "talk", "topic", "source", "system", "output"])
        for n in range(sources):
            own = [f"q{n}", f"talk {n // 20}", random.choice(["news", "law", "sport"]), text()]
            writer.writerows([*own, system, text()] for system in SYSTEMS)


def fill(batch, answers, random):
    """Everybody finishes one packet. The rows are written directly, for speed."""
    from evalsite.studies.models import Annotator, Judgment

    for packet in batch.packets.prefetch_related("items"):
        items = packet.items.all()
        for slot in range(1, batch.raters + 1):
            number = (packet.number - 1) * batch.raters + slot
            done = {"stage": Annotator.Stage.FINISHED, "rated": len(items), "step": len(items) + 1}
            person = batch.annotators.create(number=number, **done)
            person.packets.add(packet)
            own = {"batch": batch, "annotator": person, "slot": slot, "status": "counted"}
            Judgment.objects.bulk_create(
                Judgment(**own, item=item, step=step, answers=answers(random), seconds=9)
                for step, item in enumerate(items, 1)
            )
    batch.packets.update(wants=0)


def work(folder, sources, random):
    """Each piece of work, as its label and a function that does it."""
    from django.contrib.auth.models import User
    from django.test import Client

    from evalsite.recruiting import batch_setup, growth
    from evalsite.studies.assignment import lifecycle, quality_rules
    from evalsite.studies.models import find_batch

    def command(label, *arguments):
        return f"evalsite {label}", lambda: call_command(*map(str, arguments))

    write_outputs(file := folder / "outputs.csv", sources, random)
    yield command("import_outputs", "import_outputs", file, "--corpus", "made-up")
    yield command("outputs", "outputs", "made-up", "--out", folder / "again.csv")
    budget = ["--questionnaire", "preference", "--judgments", 3 * sources]
    for name, flags in (LAUNCHES | {"budget": budget}).items():
        yield command(f"launch, {name}", "launch", file, "--name", name, *flags)
    yield command("invite", "invite", "experts", *(f"Person {n}" for n in range(sources // 4)))
    for name, answers in ANSWERS.items():
        fill(find_batch(name), answers, random)
        for out in ("systems.csv", "bundle.zip"):
            yield command(f"export, {name}, {out}", "export", name, "--out", folder / out)
        for table in ("answers", "judgments"):
            arguments = "export", name, "--table", table, "--out", folder / "rows.csv"
            yield command(f"export, {name}, {table}", *arguments)
        yield command(f"score, {name}", "score", folder / "rows.csv")
        yield command(f"score, {name}, bundle", "score", folder / "bundle.zip")
    for name in ("pause", "close", "resume"):
        yield command(name, name, "scores")
    batch = find_batch("scores")
    exclusion = {"annotator": batch.annotators.first(), "excluded": True, "reason": "x", "by": "me"}
    yield "excluding somebody", lambda: quality_rules.override(**exclusion)
    yield "raising the judgments an item", lambda: growth.grow(batch, raters=4)
    yield "copying a batch", lambda: batch_setup.copy_batch(batch, name="copy", pilot=False)
    for name in ("scores", "experts"):
        yield f"consenting, {name}", lambda name=name: lifecycle.admit(find_batch(name))

    client = Client(HTTP_HOST="localhost")
    client.force_login(User.objects.create_superuser("me"))
    yield from pages(client, [batch.get_absolute_url(), "/admin/"])


def pages(client, starts):
    """One page of each kind that links lead to. A list's filters and orders make no new kind."""
    waiting, seen = deque(starts), set()
    while waiting:
        parts = urlsplit(address := waiting.popleft())
        kind = re.sub(r"\b\d+\b", "N", parts.path)
        kind += "?by" if "by" in parse_qs(parts.query) else ""
        if kind in seen or not kind.startswith("/admin/"):
            continue
        seen.add(kind)

        def load(address=address):
            response = client.get(address)
            content = response.getvalue()
            if response.status_code == 302:
                waiting.append(urljoin(address, response["Location"]))
            elif response["Content-Type"].startswith("text/html"):
                links = re.findall(r'<a [^>]*href="([^"#]+)', content.decode())
                waiting.extend(urljoin(address, unescape(link)) for link in links)

        yield kind, load


def measure(home, sources, seed):
    """In a new process. A tiny study comes first, so that no figure includes an import."""
    os.environ |= {"EVALSITE_HOME": home, "DATABASE_URL": "", "EVALSITE_SERVER": ""}
    os.environ |= {"DJANGO_SETTINGS_MODULE": "evalsite.settings", "OPENBLAS_NUM_THREADS": "1"}
    django.setup()
    call_command("migrate", verbosity=0)
    seconds = {}
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        for size in (20, sources):
            call_command("flush", interactive=False)
            for label, do in work(Path(home), size, Random(seed)):
                started = time.process_time()
                do()
                seconds[label] = time.process_time() - started
    return seconds


def in_new_installation(sources, seed):
    with TemporaryDirectory() as home, get_context("spawn").Pool(1) as process:
        return process.apply(measure, (home, sources, seed))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sources", type=int, default=200, help="the usual size")
    parser.add_argument("--seed", type=int, default=0, help="of the made-up texts and ratings")
    options = parser.parse_args()
    sizes = options.sources, 10 * options.sources
    usual, large = (in_new_installation(size, options.seed) for size in sizes)
    print(f"{'Seconds, by the number of sources':64}{sizes[0]:8,}{sizes[1]:8,}   ratio")
    for label in sorted(usual.keys() & large.keys(), key=lambda label: -large[label]):
        few, many = usual[label], large[label]
        print(f"{label[:63]:64}{few:8.2f}{many:8.2f}{many / few:8.1f}")


if __name__ == "__main__":
    main()
