"""Judgments written by hand or drawn at random, and their reports."""

from random import Random

from evalsite.protocol.plan import Plan
from evalsite.results.reading import read_study
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.scoring import Scoring
from tests.support.questionnaires import INTERSECTION
from tests.support.uploads import upload

ANSWERS = {"y": "yes", "m": "maybe", "n": "no"}


def output(source, system, first, second, grammar="444444"):
    """One output's judgments. A letter of `first` or `second` is one answer for that premise."""
    grades = iter(grammar)
    return [
        {"id": source, "system": system, "premise": premise, "annotator": f"p{premise}-{place}"}
        | {"new_information": ANSWERS[letter], "grammaticality": next(grades)}
        for premise, letters in ((1, first), (2, second))
        for place, letter in enumerate(letters)
    ]


def crowd(seed, *, sources=30, people=12, systems=None, bias=0.0):
    """A default batch. `systems` gives each one's mean on the scale of grammaticality."""
    random = Random(seed)
    biases = [random.gauss(0, bias) for _ in range(people)]
    return [
        {"id": f"s{source}", "system": system, "premise": 1 + seat % 2, "annotator": f"p{person}"}
        | {"new_information": random.choice(["yes", "maybe", "no", "no"])}
        | {"grammaticality": str(min(4, max(1, round(random.gauss(mean + biases[person], 0.6)))))}
        for source in range(sources)
        for seat, person in enumerate(random.sample(range(people), 6))
        for system, mean in (systems or {"a": 2.5}).items()
    ]


def report(rows, questionnaire=INTERSECTION, **plan):
    return Report.of(rows, Scoring(questionnaire, Plan(**plan)))


def systems(found):
    return {row["system"]: row for row in found.table("systems").rows}


def read(text, mapping=None, questionnaire=None):
    toml = mapping and upload(mapping, "map.toml")
    return read_study(upload(text), mapping=toml, questionnaire=questionnaire)
