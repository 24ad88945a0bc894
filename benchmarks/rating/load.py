"""The one client, and the crowd of them that works against a product."""

import os
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from itertools import count
from pathlib import Path
from urllib.parse import urlencode

CLIENTS = 16
WARM_UP_CYCLES = 2


class Client:
    """One kept-alive connection with its cookies. It follows redirects and loads no assets."""

    def __init__(self, port):
        self.connection, self.cookies = HTTPConnection("127.0.0.1", port, timeout=120), {}

    def request(self, path, body=None, headers=None):
        """A GET, or with a body a POST. Afterwards `path` and `page` are where it ended."""
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        headers = {**(headers or {}), **({"Cookie": cookies} if cookies else {})}
        try:
            self.connection.request("GET" if body is None else "POST", path, body, headers)
            response = self.connection.getresponse()
            page = response.read()
        except (OSError, HTTPException):
            self.connection.close()
            raise
        for cookie in response.headers.get_all("Set-Cookie", ()):
            name, _, value = cookie.partition(";")[0].partition("=")
            self.cookies[name] = value
        if response.status in (302, 303):
            self.request(response.headers["Location"])
        elif response.status == 200:
            self.path, self.page = path, page.decode()
        else:
            raise HTTPException(f"status {response.status}")

    def post(self, path, fields):
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        self.request(path, urlencode(fields).encode(), headers)

    def find(self, pattern):
        """What the page must hold, or else it is not the page that was due."""
        if not (found := re.search(pattern, self.page)):
            raise HTTPException(f"a page without {pattern}")
        return found[1]


@dataclass
class Tally:
    seconds: float = 0.0
    processor_seconds: float = 0.0
    cycles: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def processor_seconds(pids):
    """What these running processes and their descendants have used so far, on Linux."""
    parents, ticks = {}, {}
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            pid, fields = int(file.parent.name), file.read_text().rpartition(")")[2].split()
            parents[pid], ticks[pid] = int(fields[1]), int(fields[11]) + int(fields[12])

    def total(pid):
        return ticks.get(pid, 0) + sum(total(child) for child in parents if parents[child] == pid)

    return sum(map(total, pids)) / os.sysconf("SC_CLK_TCK")


class Crowd:
    """Annotators who have joined and warmed the server up.

    A product has a `port`, its servers' `pids`, and the methods `join(client, number)` and
    `cycle(client)`, which both leave an item on the client's page, `reload(client)` for after an
    error, and `stored()`.
    """

    def __init__(self, product):
        self.product, self.tally = product, Tally()
        self.clients = [Client(product.port) for _ in range(CLIENTS)]
        for number, client in enumerate(self.clients):
            product.join(client, number)
        self.work(seconds=60, judgments=WARM_UP_CYCLES * CLIENTS)
        self.tally = Tally(errors=self.tally.errors)
        self.stored_before = product.stored()

    def work(self, *, seconds, judgments):
        """Everyone rates without a pause, until either bound. The clock waits for the last."""
        used = processor_seconds(self.product.pids)
        tally, started, tickets = self.tally, time.perf_counter(), count()

        def rate(client):
            client.connection.close()  # The server has dropped it if it was idle.
            lost = False
            while (begun := time.perf_counter()) < started + seconds and next(tickets) < judgments:
                try:
                    if lost:
                        self.product.reload(client)
                    self.product.cycle(client)
                except (OSError, HTTPException) as error:
                    tally.errors.append(str(error))
                    lost = True
                else:
                    tally.cycles.append(time.perf_counter() - begun)
                    lost = False

        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(rate, self.clients))
        tally.seconds += time.perf_counter() - started
        tally.processor_seconds += processor_seconds(self.product.pids) - used

    def stored(self):
        """What the product's store gained. An acknowledged judgment that it lacks is an error."""
        stored = self.product.stored() - self.stored_before
        self.tally.errors += ["acknowledged but not stored"] * (len(self.tally.cycles) - stored)
        return stored
