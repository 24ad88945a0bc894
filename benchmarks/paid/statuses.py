"""How long does an annotator wait while 1,800 statuses are uploaded, on SQLite?

    python -m benchmarks.paid.statuses

docs/methods/benchmarks/paid.md has the method.
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

from tests.support.servers import Rater, Site

# Of every 20 people, 14 finish, 3 return the study and 3 time out, each after one answer.
STATUSES = ["AWAITING REVIEW"] * 14 + ["RETURNED"] * 3 + ["TIMED-OUT"] * 3
FILL = """
from django.db import transaction
from tests.support.batches import join, make_batch, on_prolific, rate, records
batch = on_prolific(records({people} // 6 + 1), items_a_person=2)
with transaction.atomic():
    for n in range({people}):
        rate(join(batch, n), 2 if n % 20 < 14 else 1)
other = make_batch(records(1000), name="other", raters=1)
print(other.recruitment.key)
"""


def longest_wait(rater, until):
    waits = []
    while not until():
        started = time.monotonic()
        rater.submit()
        rater.load_next()
        waits.append(time.monotonic() - started)
        time.sleep(0.1)
    return max(waits)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.paid.statuses", description=__doc__)
    parser.add_argument("--people", type=int, default=1800)
    people = parser.parse_args().people
    rows = (f"s{n},p{n},{STATUSES[n % 20]}" for n in range(people))
    export = "\n".join(["Submission id,Participant id,Status", *rows]).encode()
    with TemporaryDirectory(prefix="evalsite-statuses-") as home, Site(home) as site:
        site.run("migrate")
        key = site.run("shell", "-v", 0, "-c", FILL.format(people=people)).strip()
        site.serve("--no-worker", stderr=DEVNULL)
        rater, end = Rater(f"{site.url}/join/{key}/"), time.monotonic() + 15
        idle = longest_wait(rater, lambda: time.monotonic() > end)
        with site.logged_in() as admin, ThreadPoolExecutor() as pool:
            started, files = time.monotonic(), {"file": ("export.csv", export)}
            upload = pool.submit(admin.post, "/admin/batches/1/prolific/", files=files)
            busy = longest_wait(rater, upload.done)
            took = time.monotonic() - started
    if f"<b>{people}</b> matched" not in upload.result().text:
        raise SystemExit("The upload failed.")
    print(f"The upload of {people:,} statuses took {took:.1f} s.")
    print(
        f"The longest wait for a submit and the next page: {busy:.2f} s, and {idle:.2f} s before."
    )


if __name__ == "__main__":
    main()
