"""Simulated participants, and a platform that keeps its places filled as Prolific does."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random
from urllib.parse import urlsplit

from lxml import html

from benchmarks.rating.items import QUESTIONS
from benchmarks.rating.load import Client

AT_ONCE, SECONDS_A_PAGE, PAGES = 40, 20, 50


class Person:
    def __init__(self, number, platform):
        self.number, self.platform, self.status = number, platform, "ACTIVE"
        self.random = random = Random(f"{platform.seed} {number}")
        self.leaves_at = random.randrange(PAGES) if random.random() < platform.leaving else None
        self.careless, self.says_so = random.random() < platform.failing, random.random() < 0.5
        self.turns, self.sent, self.turned_away = 0, 0, False
        self.client = Client(platform.port)

    @property
    def at_work(self):
        return self.status == "ACTIVE" and (self.leaves_at is None or self.turns <= self.leaves_at)

    def take_turn(self):
        if self.at_work:
            self.turn_page()
        self.turns += 1
        if self.status == "ACTIVE" and not self.at_work:
            if self.says_so:
                self.status = "RETURNED"
            elif self.turns * SECONDS_A_PAGE > self.platform.seconds_allowed:
                self.status = "TIMED-OUT"
        self.client.connection.close()  # The server drops one that is idle.

    def turn_page(self):
        client = self.client
        if not self.turns:
            ids = f"PROLIFIC_PID=p{self.number}&SESSION_ID=s{self.number}"
            client.post(f"{self.platform.entrance}?{ids}", {"consent": "yes"})
        else:
            rating = 'type="radio"' in client.page
            fields = self.answers() if rating else {"action": "proceed"}
            client.post(client.path, {"step": client.find(r'name="step" value="(\d+)"'), **fields})
            self.sent += rating
        if self.platform.finished_code in client.page:
            self.status = "AWAITING REVIEW"
        elif "completion code" in client.page:
            self.status, self.turned_away = "RETURNED", True

    def answers(self):
        texts = [e.text_content() for e in html.fromstring(self.client.page).find_class("sentence")]
        expected, answers = self.platform.checks.get(frozenset(texts), {}), {}
        for question in QUESTIONS:
            values = [option.value for option in question.options]
            if right := expected.get(question.name):
                values = [value for value in values if (value in right) != self.careless]
            elif not self.careless and self.random.random() < 0.7:
                values = [Random(f"{texts} {question.name}").choice(values)]
            answers[question.name] = self.random.choice(values)
        return answers


class Platform:
    def __init__(self, site, researcher, *, leaving, failing, seed):
        self.port, self.entrance = site.port, urlsplit(researcher.link).path
        self.leaving, self.failing, self.seed = leaving, failing, seed
        self.finished_code, minutes = researcher.finished_code, researcher.minutes
        self.seconds_allowed = 60 * (2 + 2 * minutes + 2 * minutes**0.5)
        self.database, self.people = site.home / "db.sqlite3", []
        # A simulated person cannot read, so the careful ones are told the known answers.
        known = self.sql("SELECT texts, expected FROM studies_item WHERE kind != 'real'")
        self.checks = {
            frozenset(json.loads(texts).values()): json.loads(right) for texts, right in known
        }

    def sql(self, statement):
        with closing(sqlite3.connect(self.database, timeout=60)) as database, database:
            return database.execute(statement).fetchall()

    def count(self, *statuses):
        return sum(person.status in statuses for person in self.people)

    def tick(self, places):
        """Free places are taken, everybody turns a page at once, and a page's time goes by."""
        room = AT_ONCE - sum(person.at_work for person in self.people)
        for _ in range(min(room, places - self.count("ACTIVE", "AWAITING REVIEW"))):
            self.people.append(Person(len(self.people), self))
        with ThreadPoolExecutor(AT_ONCE) as pool:
            list(pool.map(Person.take_turn, [p for p in self.people if p.status == "ACTIVE"]))
        earlier = ", ".join(
            f"{time} = strftime('%Y-%m-%d %H:%M:%f', {time}, '-{SECONDS_A_PAGE} seconds')"
            for time in ("shown_at", "reserved_until")
        )
        self.sql(f"UPDATE studies_annotator SET {earlier}")
