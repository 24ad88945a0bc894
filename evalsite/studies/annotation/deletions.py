"""Which of a sentence's words a shortened version lacks."""

from functools import lru_cache
from itertools import groupby

import regex
from rapidfuzz.distance import LCSseq

from evalsite.core.typography import Plain, plain

# These scripts put no space between words, so each of their characters is taken for one.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}]"
_CHARACTER = regex.compile(rf"(?={_UNSPACED})\X")
_TOKEN = regex.compile(rf"\s*((?:[a-zA-Z]++|(?!{_UNSPACED})\w)++|{_CHARACTER.pattern}|\S)")


@lru_cache(maxsize=8)  # A sentence is compared with several systems' outputs in a row.
def _tokens(sentence: str) -> tuple[list[str], list[int]]:
    """Its tokens in lower case, and the positions in the sentence that lie between them."""
    source = Plain.of(sentence)
    tokens = list(_TOKEN.finditer(source.text))
    ends = [source.places[token.end()] for token in tokens]
    return [token[1].casefold() for token in tokens], [0, *ends]


def _deleted(tokens: list[str], output: str) -> list[tuple[int, int]]:
    """The ranges of tokens that the output lacks."""
    kept = list(map(str.casefold, _TOKEN.findall(plain(output))))
    ranges, at = [], 0
    for start, _, size in LCSseq.editops(tokens, kept).as_matching_blocks():
        if start > at:
            ranges.append((at, start))
        at = start + size
    return ranges


def mark_deletions(sentence: str, output: str) -> list[tuple[str, bool]]:
    """The sentence in runs of text, each with whether it was deleted."""
    tokens, ends = _tokens(sentence)
    deleted = {at for start, end in _deleted(tokens, output) for at in range(start, end)}
    return [
        ("".join(sentence[ends[at] : ends[at + 1]] for at in run), gone)
        for gone, run in groupby(range(len(tokens)), key=deleted.__contains__)
    ]


def words_removed(sentence: str, output: str) -> int:
    tokens, ends = _tokens(sentence)
    gone = (sentence[ends[start] : ends[end]] for start, end in _deleted(tokens, output))
    runs = (text if text.isascii() else _CHARACTER.sub(r" \g<0> ", text) for text in gone)
    return sum(any(map(str.isalnum, word)) for text in runs for word in text.split())


def adds_words(sentence: str, output: str) -> bool:
    return any(map(str.isalnum, set(_tokens(output)[0]).difference(_tokens(sentence)[0])))
