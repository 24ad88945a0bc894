"""Two workers against one on PostgreSQL and Redis, and a quick question beside a long job.

python -m benchmarks.operations.workers
"""

import time

from benchmarks.operations.installation import Installation
from tests.support.servers import wait_until

PAIRS = 600
EXPLAIN = (
    "from generation.explain.jobs import start_explaining; "
    "print(start_explaining(sentences=['The old dog slept.', 'The dog slept soundly.']).pk)"
)


def seconds_for(it, job):
    started = time.monotonic()
    while (state := it.job(job)[0]) == "running":
        time.sleep(0.25)
    assert state == "done"
    return time.monotonic() - started


def main():
    with Installation("postgresql") as it:
        it.site.run("upload", it.pairs_file(PAIRS), "--name", "news")
        it.site.run("upload", it.pairs_file(200), "--name", "warm-up")
        rates = []
        for workers in (1, 2):
            it.site.start("worker", "--queue", "jobs")
            for _ in range(workers):  # A new worker takes seconds to start and to load its models.
                seconds_for(it, it.start_job("warm-up"))
            job = it.start_job("news")
            done = it.job(job)[1]
            rates.append((PAIRS - done) / seconds_for(it, job))
            print(f"{workers} worker(s): {rates[-1]:.1f} pairs a second", flush=True)
        print(f"ratio: {rates[1] / rates[0]:.2f} (wanted: at least 1.7)")

        it.site.start("worker", "--queue", "interactive")
        seconds_for(it, int(it.python(EXPLAIN)))
        long_job = it.start_job("news")
        wait_until(lambda: it.job(long_job)[1])
        seconds_for(it, int(it.python(EXPLAIN)))
        _, done, total = it.job(long_job)
        print(f"one pair explained while a long job stood at {done} of {total}")


if __name__ == "__main__":
    main()
