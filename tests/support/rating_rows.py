"""Judgments written by hand or drawn at random, and their reports."""

import json
import re
from itertools import combinations, product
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


def rated_at_random(questionnaire, random, text, sources=12):
    """Any questionnaire's judgments, in which heron is clearly the best of four systems."""
    levels = {"crane": 0.3, "heron": 0.95, "ibis": 0.15, "stork": 0.5}
    lineups = list(combinations(levels, questionnaire.outputs))
    views = range(1, 3 if questionnaire.views else 2)
    for source, lineup, view, rater in product(range(sources), lineups, views, range(2)):
        shown = Random(f"{source} {lineup}").sample(lineup, len(lineup))
        seen = [min(max(random.gauss(levels[system], 0.2), 0), 0.999) for system in shown]
        yield {
            **{"id": f"s{source}", "premise": view, "annotator": f"p{(source + rater + view) % 5}"},
            **{"topic": ("news", "talks")[source % 2], "words_removed": 2, "excluded": False},
            **dict(zip(questionnaire.system_columns, shown, strict=True)),
            **dict.fromkeys(questionnaire.output_columns, text),
            **{q.name: _answer(q, seen, text, random) for q in questionnaire.questions},
        }


def _answer(question, seen, text, random):
    """`seen` has the quality of each output, from 0 to 1."""
    words = list(re.finditer(r"\S+", text))
    wrong = random.sample(words, int(3.5 * (1 - seen[0])))
    match question.kind:
        case "ranking":
            return question.from_ranks([-round(each, 1) for each in seen])
        case "preference":
            return "tie" if abs(seen[0] - seen[1]) < 0.05 else "a" if seen[0] > seen[1] else "b"
        case "slider":
            return str(round(100 * seen[0]))
        case "edit":
            return " ".join("fixed" if word in wrong else word[0] for word in words)
        case "spans":
            marks = [
                {"start": word.start(), "end": word.end()}
                | {"label": random.choice(question.labels).value}
                | {"category": random.choice([c.value for c in question.categories[:3]] or [""])}
                for word in wrong
            ]
            return question.parse(json.dumps(marks))
        case "text":
            return "It reads oddly." if seen[0] < 0.05 else ""
    ranked = sorted(question.options, key=lambda option: option.score)
    return ranked[int(seen[0] * len(ranked))].value
