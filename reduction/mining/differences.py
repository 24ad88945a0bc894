"""The words that only one sentence of a group has."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import regex

from evalsite.core.typography import plain
from reduction.mining.stems import FUNCTION_WORDS, without_ending

_WORD = regex.compile(r"\d+(?:[.,:]\d+)+|\w+")

# A piece of a sentence, and whether it is marked.
Run = tuple[str, bool]


def own_words(sentence: str, others: Sequence[str]) -> list[Run]:
    """The sentence in pieces. Marked are its stretches of words that none of the others has in
    any inflection, unless a stretch holds only function words."""
    shared = {without_ending(_lower(word)) for other in others for word in _WORD.findall(other)}
    runs, end = [], 0
    for start, stop in _stretches(sentence, shared):
        runs += [(sentence[end:start], False), (sentence[start:stop], True)]
        end = stop
    return [run for run in (*runs, (sentence[end:], False)) if run[0]]


def _stretches(sentence: str, shared: set[str]) -> Iterator[tuple[int, int]]:
    found = _WORD.finditer(sentence)
    for is_shared, group in groupby(found, lambda word: without_ending(_lower(word[0])) in shared):
        words = list(group)
        if not is_shared and any(_lower(word[0]) not in FUNCTION_WORDS for word in words):
            yield words[0].start(), words[-1].end()


def _lower(word: str) -> str:
    return plain(word).casefold()
