"""How close the systems come to people's reductions.

    python benchmarks/reduction/quality.py DATA NEWS_RULES GOOGLE_RULES

The rule sets are those that `induce` learns from DATA/news and from google-train.csv.
"""

import argparse
from collections import Counter
from math import ceil
from pathlib import Path
from statistics import mean

from nltk.tokenize import NLTKWordTokenizer
from rapidfuzz.distance import LCSseq

from evalsite.core.tables import read_table
from reduction.mining.sentence import parse
from reduction.rules.application import Reducer
from reduction.rules.ruleset import RuleSet

FILLERS = (
    *("you know", "i mean", "i think", "of course", "in fact", "kind of", "sort of", "uh", "um"),
    *("oh", "well", "okay", "so", "now", "just", "really", "very", "actually", "basically"),
    *("certainly", "obviously", "simply", "quite", "indeed", "also"),
)

tokenize = NLTKWordTokenizer().tokenize


def read(path):
    rows = read_table(path, required=["sentence", "reference"]).rows
    references = [[v for k, v in row.items() if k.startswith("reference") and v] for row in rows]
    return list(parse(row["sentence"] for row in rows)), references


def token_f1(output, reference):
    ours, theirs = Counter(tokenize(output)), Counter(tokenize(reference))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def report_f1(name, outputs, sentences, references):
    f1 = mean(mean(token_f1(o, r) for r in own) for o, own in zip(outputs, references, strict=True))
    pairs = zip(outputs, sentences, strict=True)
    ratio = mean(len(tokenize(output)) / len(tokenize(s.text)) for output, s in pairs)
    print(f"| {name} | {f1:.3f} | {ratio:.2f} |")


def google(data, news, supervised):
    sentences, references = read(data / "compression/google-check.csv")
    words = [sentence.text.split() for sentence in sentences]
    outputs = {
        "the references": [own[0] for own in references],
        "copying the input": [sentence.text for sentence in sentences],
        "the first 45% of the words, and a full stop": [
            " ".join(w[: ceil(0.45 * len(w))]).rstrip(",.") + "." for w in words
        ],
    }
    for name, reducer, system, ratio in [
        ("cases, from news", news, "cases", None),
        ("rules, from news", news, "rules", None),
        ("guarded, from news, ratio 0.45", news, "guarded", 0.45),
        ("guarded, from google-train", supervised, "guarded", None),
    ]:
        outputs[name] = [reducer.apply(sentence, system, ratio).text for sentence in sentences]
    print("| google-check | token F1 | length ratio |")
    for name, texts in outputs.items():
        report_f1(name, texts, sentences, references)


def deleted_by_people(words, references):
    """The positions of the words that at least one reference lacks."""
    edits = (LCSseq.editops(words, reference.lower().split()) for reference in references)
    return {edit.src_pos for own in edits for edit in own if edit.tag == "delete"}


def deleted_by_system(reduction):
    positions, at = set(), 0
    for position, word in enumerate(reduction.sentence.split()):
        if any(d.start < at + len(word) and at < d.end for d in reduction.deletions):
            positions.add(position)
        at += len(word) + 1
    return positions


def fillers(words):
    return {
        position
        for filler in map(str.split, FILLERS)
        for start in range(len(words))
        if words[start : start + len(filler)] == filler
        for position in range(start, start + len(filler))
    }


def broadcast(data, news, supervised):
    sentences, references = read(data / "compression/broadcast.csv")
    words = [sentence.text.lower().split() for sentence in sentences]
    agreed = list(map(deleted_by_people, words, references))
    deletions = {
        "every word, so random words": [set(range(len(own))) for own in words],
        "a list of fillers": list(map(fillers, words)),
    }
    for source, reducer in (("news", news), ("google-train", supervised)):
        for system, ratio in [
            ("cases", None),
            ("rules", None),
            ("guarded", None),
            ("guarded", 0.85),
        ]:
            name = f"{system}, from {source}" + (f", ratio {ratio}" if ratio else "")
            deletions[name] = [
                deleted_by_system(reducer.apply(s, system, ratio)) for s in sentences
            ]
    print("\n| broadcast | deleted words that a reference deletes | words removed a sentence |")
    for name, deleted in deletions.items():
        verdicts = [
            position in people
            for own, positions, people in zip(words, deleted, agreed, strict=True)
            for position in positions
            if any(map(str.isalnum, own[position]))
        ]
        print(f"| {name} | {mean(verdicts or [0]):.1%} | {len(verdicts) / len(words):.2f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "news_rules", "google_rules"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    reducers = [Reducer(RuleSet.load(path)) for path in (options.news_rules, options.google_rules)]
    google(options.data, *reducers)
    broadcast(options.data, *reducers)


if __name__ == "__main__":
    main()
