"""Which of a sentence's words a shortened version lacks."""

from itertools import groupby

import regex
from rapidfuzz.distance import LCSseq

from evalsite.core.typography import Plain, plain

# These scripts put no space between words, so each of their characters is taken for one.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}]"
_CHARACTER = regex.compile(rf"(?={_UNSPACED})\X")
_TOKEN = regex.compile(rf"\s*({_CHARACTER.pattern}|(?:(?!{_UNSPACED})\w)+|\S)")


def mark_deletions(sentence: str, output: str) -> list[tuple[str, bool]]:
    """The sentence in runs of text, each with whether it was deleted."""
    source = Plain.of(sentence)
    tokens = list(_TOKEN.finditer(source.text))
    edits = LCSseq.editops(
        [token[1].casefold() for token in tokens],
        [token.casefold() for token in _TOKEN.findall(plain(output))],
    )
    deleted = {edit.src_pos for edit in edits if edit.tag == "delete"}
    ends = [0, *(source.places[token.end()] for token in tokens)]
    return [
        ("".join(sentence[ends[at] : ends[at + 1]] for at in run), gone)
        for gone, run in groupby(range(len(tokens)), key=deleted.__contains__)
    ]


def words_removed(sentence: str, output: str) -> int:
    runs = (
        _CHARACTER.sub(r" \g<0> ", text) for text, gone in mark_deletions(sentence, output) if gone
    )
    return sum(any(map(str.isalnum, word)) for text in runs for word in text.split())


def adds_words(sentence: str, output: str) -> bool:
    had, has = (set(_TOKEN.findall(plain(text).casefold())) for text in (sentence, output))
    return any(map(str.isalnum, has - had))
