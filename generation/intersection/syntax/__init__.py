"""The system `syntax`: prune a dependency tree down to what both sentences say."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from generation.intersection.pipeline import NOTHING_SHARED, intersection
from generation.intersection.syntax.composition import Candidate, Side, compose
from generation.intersection.syntax.doubts import risk, shipped_weights
from generation.intersection.syntax.matching import Matcher
from generation.intersection.syntax.realizer import realize
from generation.intersection.syntax.repairs import repair
from generation.intersection.syntax.tree import build_tree
from generation.intersection.syntax.trimming import trimmed
from generation.intersection.wordclasses import is_content
from generation.language.lexicon import lexicon
from generation.systems import Generated

NO_SHARED_CLAIM = "The sentences have words in common, but no claim that both make."
GUESSED = "Only one sentence has {}, kept to connect shared words."

# How many shared words it takes to outweigh a unit of risk.
CAUTION = 4


def generate(sentences: Sequence[str], **options: Any) -> list[Generated]:
    if not (found := candidates(sentences)):
        return [empty_output(sentences)]
    guesses = ", ".join(f"“{word}”" for word in found[0].guesses)
    return [Generated(found[0].text, details={"note": GUESSED.format(guesses)} if guesses else {})]


def empty_output(sentences: Sequence[str]) -> Generated:
    related = any(is_content(link.first.root) for link in intersection(sentences).links)
    return Generated("", details={"note": NO_SHARED_CLAIM if related else NOTHING_SHARED})


def candidates(sentences: Sequence[str], caution: float = CAUTION) -> list[Candidate]:
    """Outputs, best first. With less `caution` they keep more, and need checking by other means."""
    both = sides(sentences, daring=caution < CAUTION)
    first, second = (doc.text for doc in intersection(sentences).docs)
    if both[0].nodes and first == second:
        return [Candidate(first, 0)]
    return compose(both, lexicon(), cache(lambda doubt: caution * risk(doubt, shipped_weights())))


def trimmings(sentences: Sequence[str]) -> list[str]:
    """Fluent cuts of either sentence, best first, which the other may well not entail."""
    found = [p for side in sides(sentences, False) for p in trimmed(side.nodes, side.matcher)]
    ranked = sorted((p for p in found if p.score > 1), key=lambda phrase: -phrase.score)
    return list(dict.fromkeys(map(realize, ranked)))


def sides(sentences: Sequence[str], daring: bool) -> list[Side]:
    steps = intersection(sentences)
    trees = [build_tree(doc) for doc in steps.docs]
    repair(*trees)
    repair(*reversed(trees))
    return [
        Side(ours, Matcher(ours, trees[1 - side], steps.links, side, lexicon(), daring))
        for side, ours in enumerate(trees)
    ]
