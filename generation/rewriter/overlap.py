"""Comparing a text's words with those that all of some sentences have."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise

from spacy.lang.en.stop_words import STOP_WORDS

# Words that begin alike count as one, which joins "arrest" and "arrested" without a parse.
_STEM_LENGTH = 5
_WORD = re.compile(r"\w\w+|\d")
_ANY_WORD = re.compile(r"\w+")


class Overlap(IntEnum):
    """How far a word of one sentence is in the others. Adapters are trained on these numbers."""

    NO_WORD = 0
    LACKING = 1  # At least one sentence lacks it.
    STEM = 2  # Every sentence has a word that begins like it.
    WORD = 3  # Every sentence has it.
    PHRASE = 4  # Every sentence has it with the same neighbour.


def overlaps(sentences: Sequence[str]) -> list[list[Overlap]]:
    """For each character of each sentence, the overlap of the word that it belongs to."""
    matches = [list(_ANY_WORD.finditer(sentence)) for sentence in sentences]
    words = [[match[0].casefold() for match in own] for own in matches]
    common_phrases = set.intersection(*(set(pairwise(own)) for own in words))
    common_words = set.intersection(*map(set, words))
    beginnings = set.intersection(*(set(map(_stem, own)) for own in words))

    def overlap(own: list[str], at: int) -> Overlap:
        if common_phrases.intersection(pairwise(own[max(at - 1, 0) : at + 2])):
            return Overlap.PHRASE
        if own[at] in common_words:
            return Overlap.WORD
        return Overlap.STEM if _stem(own[at]) in beginnings else Overlap.LACKING

    found = [[Overlap.NO_WORD] * len(sentence) for sentence in sentences]
    for characters, own, places in zip(found, words, matches, strict=True):
        for at, match in enumerate(places):
            characters[match.start() : match.end()] = [overlap(own, at)] * len(match[0])
    return found


def kept(text: str, sentences: Sequence[str]) -> float:
    """The share of the sentences' common words that the text has."""
    common = common_stems(sentences)
    return len(common & stems(text)) / len(common) if common else 0


def unshared(text: str, sentences: Sequence[str]) -> set[str]:
    """The text's words that at least one sentence lacks."""
    return stems(text) - common_stems(sentences)


def common_stems(sentences: Sequence[str]) -> set[str]:
    return set.intersection(*map(stems, sentences))


def stems(text: str) -> set[str]:
    words = _WORD.findall(text.casefold())
    return {_stem(word) for word in words if word not in STOP_WORDS}


def _stem(word: str) -> str:
    return word.removesuffix("s")[:_STEM_LENGTH]
