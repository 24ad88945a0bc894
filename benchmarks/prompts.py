"""A prompt's job on a real worker, against a stand-in that is slow and refuses one call in five.

python -m benchmarks.prompts [--outputs 1000] [--alone 100]
"""

import argparse
import subprocess
import time
from collections import Counter
from random import Random

from benchmarks.operations.installation import Installation
from evalsite.llm.endpoint import CONCURRENCY
from tests.support.chat import Chat, error
from tests.support.servers import wait_until

SECONDS_A_CALL, REFUSED = 0.3, 0.2
START = """
from evalsite.corpora.storage import find_corpus
from generation.generate_job import generate
from generation.prompts.prompt import Prompt
prompt = Prompt.read({{"name": "p", "model": {model!r}, "prompt": "{{sentence}}"}})
print(generate(corpus=find_corpus({corpus!r}), prompts=[prompt]).pk)
"""


class Slow(Chat):
    """Its refusals name no wait, so the client's own backoff applies."""

    def __init__(self):
        super().__init__(self.slowly, hurry=False)
        self.random, self.paid, self.times = Random(0), [], []

    def slowly(self, text):
        self.times.append(time.monotonic())
        time.sleep(SECONDS_A_CALL)
        if self.random.random() < REFUSED:
            return error(self.random.choice([429, 503]))
        self.paid.append(text)
        return text.upper()


def run(it, chat, corpus, model, meanwhile=lambda: None):
    """Seconds an output, from the first call to the job's end."""
    chat.paid, chat.times = [], []
    job = int(it.python(START.format(corpus=corpus, model=model)))
    meanwhile()
    state, _, total = wait_until(lambda: (row := it.job(job))[0] != "running" and row, 3600)
    seconds = time.monotonic() - chat.times[0] if chat.times else 0
    [(right,)] = it.query(
        "SELECT COUNT(*) FROM generation_output o JOIN generation_run r ON r.id = o.run_id "
        f"JOIN generation_source s ON s.id = o.source_id WHERE r.job_id = {job} AND r.current "
        "AND o.text = 'TEXT ' || s.key"
    )
    twice = sum(count - 1 for count in Counter(chat.paid).values())
    print(
        f"{model}: {state}, {right} of {total} outputs right, in {seconds:.1f} s; "
        f"{len(chat.times)} calls, {len(chat.paid)} answered, {twice} paid for twice",
        flush=True,
    )
    return seconds / total


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--outputs", type=int, default=1000)
    parser.add_argument("--alone", type=int, default=100, help="outputs to ask for one by one")
    arguments = parser.parse_args()
    with Slow() as chat, Installation("sqlite") as it:
        for name, count in vars(arguments).items():
            file = it.write("in.csv", ["id", "sentence"], [(n, f"text {n}") for n in range(count)])
            it.site.run("upload", file, "--name", name, "--sentences")

        def worker(calls):
            it.site.stop()
            it.site.env |= chat.settings | {"EVALSITE_CALLS": str(calls)}
            return it.site.start("worker", "--queue", "jobs")

        def kill():
            wait_until(lambda: len(chat.paid) > arguments.outputs * 0.45, 3600)
            subprocess.run(["kill", "-9", str(it.site.children(parent)["jobs"])], check=True)

        worker(1)
        alone = run(it, chat, "alone", "one by one")
        parent = worker(CONCURRENCY)
        together = run(it, chat, "outputs", "overlapping")
        print(f"{CONCURRENCY} at once are {alone / together:.1f} times as fast as one by one")
        run(it, chat, "outputs", "overlapping")
        run(it, chat, "outputs", "killed", kill)


if __name__ == "__main__":
    main()
