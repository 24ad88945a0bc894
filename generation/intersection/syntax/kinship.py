"""How the lexicon connects two words that it does not call synonyms."""

from functools import lru_cache

from generation.intersection.ontology import are_opposed
from generation.intersection.syntax.doubts import band
from generation.intersection.syntax.tree import Node
from generation.intersection.wordclasses import word_set
from generation.language.lexicon import Lexicon

_LEAST_SHARE = 0.04  # Of the fewer relatives. Common verbs have so many that some always meet.
_REQUESTS = word_set("ask demand urge request beg seek hope")


def kinship(node: Node, other: Node, lexicon: Lexicon) -> list[str]:
    """The signs that the two can mean the same; none for unrelated words."""
    ours, theirs = lexicon.entry(node.lemma), lexicon.entry(other.lemma)
    relatives = [_relatives(word.lemma, lexicon) for word in (node, other)]
    common = relatives[0] & relatives[1]
    if not node.is_verb:  # Two kinds of one thing are a contrast: a bridge and a tunnel.
        common -= {sense.partition(".")[0] for sense in ours.broader_senses}
    shared = len(common) if len(common) >= _LEAST_SHARE * min(map(len, relatives)) else 0
    signs = {
        "same stem": node.stem == other.stem,
        "broader": not set(ours.senses).isdisjoint(theirs.broader_senses),
        "wish": is_wish_for(node, other),
        "narrower": not set(theirs.senses).isdisjoint(ours.broader_senses),
        "derived": node.lemma in theirs.derived_words or other.lemma in ours.derived_words,
        f"relatives {band(shared, 2, 4)}": shared > 0,
    }
    return [sign for sign, holds in signs.items() if holds]


def is_wish_for(node: Node, other: Node) -> bool:
    """Whoever asks for a thing wants it."""
    return node.lemma == "want" and other.lemma in _REQUESTS and node.is_verb and other.is_verb


def is_close(signs: list[str]) -> bool:
    """Enough to outweigh a contrast. One relative in common also joins "land" and "crash"."""
    return bool(set(signs) - {"narrower", "relatives 0"})


def clash(node: Node, other: Node, lexicon: Lexicon) -> bool:
    """Opposites, or one is close to the other's opposite: "approve" and "reject"."""
    return are_opposed(node.token, other.token, lexicon) or any(
        not _relatives(b.lemma, lexicon).isdisjoint(lexicon.entry(a.lemma).opposite_words)
        for a, b in ((node, other), (other, node))
    )


@lru_cache(4096)
def _relatives(lemma: str, lexicon: Lexicon) -> frozenset[str]:
    """The word, its paraphrases, and the words that name its senses and their hypernyms."""
    entry = lexicon.entry(lemma)
    named = (sense.partition(".")[0] for sense in entry.senses + entry.broader_senses)
    return frozenset({lemma, *lexicon.paraphrases(lemma), *named})
