"""Comparing a text's words with those that all of some sentences have."""

import re
from collections.abc import Sequence

from spacy.lang.en.stop_words import STOP_WORDS

# Words that begin alike count as one, which joins "arrest" and "arrested" without a parse.
_STEM_LENGTH = 5
_WORD = re.compile(r"\w\w+|\d")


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
    return {word.removesuffix("s")[:_STEM_LENGTH] for word in words if word not in STOP_WORDS}
