"""How long does an annotator wait while eight results pages are loaded at once?

    python -m benchmarks.operations.reports

docs/methods/benchmarks/reports.md has the method.
"""

import argparse
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from subprocess import DEVNULL

from benchmarks.operations.installation import Installation
from benchmarks.paid.statuses import longest_wait
from tests.support.servers import Rater

PAGES, IDLE_SECONDS, LONGEST_WAIT = 8, 10, 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=int, default=3000, help="each has 24 judgments")
    sources = parser.parse_args().sources
    with Installation("sqlite") as it, ThreadPoolExecutor(PAGES) as pool:
        it.site.env["WEB_CONCURRENCY"] = "1"  # The worst case: all requests share one interpreter.
        it.site.run("launch", it.outputs_file(sources, "abcd"), "--name", "full", "--no-checks")
        it.fill()
        link = it.site.run("launch", it.outputs_file(1000), "--name", "other", "--no-checks")
        it.site.serve("--no-worker", stderr=DEVNULL)
        http, rater = it.researcher(), Rater(it.site.url + link[link.index("/join/") :].strip())

        end = time.monotonic() + IDLE_SECONDS
        idle = longest_wait(rater, lambda: time.monotonic() > end)
        started = time.monotonic()
        pages = [pool.submit(http.get, "results/batch/1/") for _ in range(PAGES)]
        busy = longest_wait(rater, lambda: all(page.done() for page in pages))
        took = time.monotonic() - started
        for page in pages:
            page.result().raise_for_status()
    print(f"{PAGES} results pages of {24 * sources:,} judgments took {took:.1f} s.")
    print(
        f"The longest wait for a submit and the next page: {busy:.2f} s, and {idle:.2f} s before."
    )
    sys.exit("An annotator waited." if busy > LONGEST_WAIT else None)


if __name__ == "__main__":
    main()
