"""Which of a sentence's words a shortened version lacks."""

import re
from functools import lru_cache
from itertools import groupby

import regex
from rapidfuzz.distance import LCSseq

from evalsite.core.typography import Plain, plain

# These scripts put no space between words, so each of their characters is taken for one.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}]"
_CHARACTER = regex.compile(rf"(?={_UNSPACED})\X")
_TOKEN = regex.compile(rf"\s*((?:[a-zA-Z]++|(?!{_UNSPACED})\w)++|{_CHARACTER.pattern}|\S)")
# It finds the same in ASCII, three times as fast.
_ASCII_TOKEN = re.compile(r"\w+|\S", re.ASCII)


def _tokens(text: str) -> list[str]:
    """In lower case."""
    if (text := plain(text)).isascii():
        return _ASCII_TOKEN.findall(text.lower())
    return list(map(str.casefold, _TOKEN.findall(text)))


@lru_cache(maxsize=8)  # A sentence is compared with several systems' outputs in a row.
def _tokens_and_ends(sentence: str) -> tuple[list[str], list[int]]:
    """Token `n` is written from `ends[n]` to `ends[n + 1]`, with the space before it."""
    source = Plain.of(sentence)
    found = (_ASCII_TOKEN if source.text.isascii() else _TOKEN).finditer(source.text)
    return _tokens(sentence), [0, *[source.places[token.end()] for token in found]]


def _deleted(tokens: list[str], output: str) -> list[tuple[int, int]]:
    """The ranges of tokens that the output lacks."""
    ranges, at = [], 0
    for block in LCSseq.editops(tokens, _tokens(output)).as_matching_blocks():
        if block.a > at:
            ranges.append((at, block.a))
        at = block.a + block.size
    return ranges


def mark_deletions(sentence: str, output: str) -> list[tuple[str, bool]]:
    """The sentence in runs of text, each with whether it was deleted."""
    tokens, ends = _tokens_and_ends(sentence)
    deleted = {at for start, end in _deleted(tokens, output) for at in range(start, end)}
    return [
        ("".join(sentence[ends[at] : ends[at + 1]] for at in run), gone)
        for gone, run in groupby(range(len(tokens)), key=deleted.__contains__)
    ]


def words_removed(sentence: str, output: str) -> int:
    tokens, ends = _tokens_and_ends(sentence)
    gone = " ".join([sentence[ends[start] : ends[end]] for start, end in _deleted(tokens, output)])
    words = (gone if gone.isascii() else _CHARACTER.sub(r" \g<0> ", gone)).split()
    return len([word for word in words if word.isalnum() or any(map(str.isalnum, word))])


def adds_words(sentence: str, output: str) -> bool:
    return any(map(str.isalnum, set(_tokens(output)).difference(_tokens(sentence))))
