"""Sentences built in code, so that most tests load no model, and a little made-up news."""

from itertools import product

from reduction.mining.cases import Case, Example
from reduction.mining.news import Document
from reduction.mining.sentence import Sentence

# The example of Cordeiro, Dias and Brazdil (2013), sentences 2 and 5.
PRESSURE = (
    "Pressure/NNP/B-NP will/MD/B-VP rise/VB/I-VP for/IN/B-PP congress/NN/B-NP to/TO/B-VP "
    "enact/VB/I-VP a/DT/B-NP massive/JJ/I-NP fiscal/JJ/I-NP stimulus/NN/I-NP package/NN/I-NP"
)
PRESSURE_SHORT = "Pressure will rise to enact a fiscal package"


def tagged(spec):
    """From word/TAG/CHUNK triples, with a space between all words and no tree."""
    rows, start = [], 0
    triples = [token.rsplit("/", 2) for token in spec.split()]
    for position, (word, tag, chunk) in enumerate(triples):
        rows.append((word.lower(), start, start + len(word), tag, chunk, "", position, word, "O"))
        start += len(word) + 1
    return Sentence.from_rows(" ".join(word for word, *_ in triples), rows)


def example(spec, start=None, end=None):
    """A sentence that lost the words from `start` up to `end`, or none."""
    sentence = tagged(spec)
    size = len(sentence.tokens)
    if start is None:
        return Example(sentence, "paraphrase", "k" * size, ())
    fates = "k" * start + "d" * (end - start) + "k" * (size - end)
    return Example(sentence, "paraphrase", fates, (Case(0, start, end, size),))


def stories():
    """Titles and pairs of sentences. The shorter lacks an adjective and the day."""
    bodies = ["council", "board", "ministry", "union", "committee", "agency"]
    things = [
        ("costly", "plan", "harbour"),
        ("bold", "design", "library"),
        ("new", "budget", "zoo"),
    ]
    for number, (body, (quality, thing, place)) in enumerate(product(bodies, things)):
        day = ["Monday", "Tuesday", "Friday"][number % 3]
        yield (
            f"{body.title()} approves {place} {thing}",
            f"The local {body} approved a {quality} {thing} for the {place} on {day}.",
            f"The local {body} approved a {thing} for the {place}.",
        )


def news():
    return [
        Document(text, title if text is longer else "", f"story {number}")
        for number, (title, longer, shorter) in enumerate(stories())
        for text in (longer, shorter)
    ]


def news_csv():
    rows = (f"{d.cluster},{d.title},{d.text}\n" for d in news())
    return "cluster,title,text\n" + "".join(rows)
