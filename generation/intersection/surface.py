"""From tokens to text, with ordinary spacing, case and punctuation."""

import re
from collections.abc import Iterable

from generation.english import takes_an, word_set

NOTHING_SHARED = "The sentences have nothing in common."

_PAUSES = word_set(", ; : -- — –")
_STOPS = word_set(". ? !")
_JOINERS = word_set("- /")
_DOUBLE_QUOTES = word_set("\" “ ” `` ''")
_SINGLE_QUOTES = word_set("' ` ‘ ’")
_BRACKETS = {"(": ")", "[": "]"}
_CLITIC = re.compile(r"n['’]t|['’](s|re|ve|d|ll|m)|%", re.IGNORECASE)
_CLIPPED = {"ca": "can", "wo": "will", "sha": "shall"}
_OPEN, _CLOSE = "\0(", "\0)"  # Stand for a pair of quotation marks until the spacing is done.


def to_text(words: Iterable[str]) -> str:
    """A sentence from tokens that may have lost their neighbours; empty if none is a word."""
    tokens = _without_stray_marks(_paired(list(words)))
    if not any(map(_is_word, tokens)):
        return ""
    ending = len(tokens) - (tokens[-1] == _CLOSE)
    if not tokens[ending - 1].endswith(tuple(_STOPS)):
        tokens.insert(ending, ".")

    text, previous, opening = "", "", True
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        word = _fitted(token, following)
        if opening and _is_word(word):
            word, opening = word[0].upper() + word[1:] if word.islower() else word, False
        opening |= token in _STOPS
        text += ("" if _is_joined(previous, token) else " ") + word
        previous = token
    return text.replace(_OPEN, '"').replace(_CLOSE, '"')


def _is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def _paired(tokens: list[str]) -> list[str]:
    """Drop the quotation marks and brackets that have lost their partner or their content."""
    kept: list[str] = []
    opened: dict[str, int] = {}  # By the closing mark that is awaited.
    for token in tokens:
        possessive = token in ("'", "’") and kept and kept[-1].endswith("s") and "'" not in opened
        quote = '"' if token in _DOUBLE_QUOTES else "'" if token in _SINGLE_QUOTES else ""
        mark = "" if possessive else quote or token
        if mark in opened:
            start = opened.pop(mark)
            if any(map(_is_word, kept[start:])):
                kept[start] = _OPEN if quote else "(" if token == ")" else "["
                kept.append(_CLOSE if quote else token)
        elif token in _BRACKETS or (mark and quote):
            if token not in ("”", "''", "’"):
                opened[_BRACKETS.get(token, mark)] = len(kept)
                kept.append("")
        elif token not in _BRACKETS.values():
            kept.append(token)
    return [token for token in kept if token]


def _without_stray_marks(tokens: list[str]) -> list[str]:
    loose = _PAUSES | _JOINERS
    kept: list[str] = []
    for token in tokens:
        if token in loose | _STOPS | {")", "]"}:
            while kept and kept[-1] in loose:
                kept.pop()
        opens = not kept or kept[-1] in (_OPEN, *_BRACKETS, *_STOPS)
        if not (opens and (token in loose | _STOPS or _CLITIC.fullmatch(token))):
            kept.append(token)
    closed = kept[-1:] == [_CLOSE]
    while len(kept) > closed and kept[-1 - closed] in loose:
        del kept[-1 - closed]
    return kept


def _fitted(token: str, following: str) -> str:
    if token in ("a", "an") and _is_word(following):
        return "an" if takes_an(following) else "a"
    return token if _CLITIC.fullmatch(following) else _CLIPPED.get(token, token)


def _is_joined(previous: str, token: str) -> bool:
    return (
        previous in ("", _OPEN, "$", "£", "€", "#", *_BRACKETS, *_JOINERS)
        or previous.endswith("$")
        or token in (_CLOSE, ",", ";", ":", "'", "’", ")", "]", *_STOPS, *_JOINERS)
        or bool(_CLITIC.fullmatch(token))
    )
