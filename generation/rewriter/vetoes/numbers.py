"""Numbers that an input does not have, in any spelling."""

import re
from collections.abc import Iterator

from spacy.tokens import Token

from generation.intersection.wordclasses import spelling
from generation.rewriter.vetoes.comparison import Comparison


def unshared_numbers(pair: Comparison) -> Iterator[str]:
    theirs = set(map(_value, pair.source))
    for token in filter(_is_number, pair.text):
        value = _value(token)
        if not {value, f"{value}s", value.removesuffix("s")} & theirs:
            yield f"does not have “{token.text}”"


def _is_number(token: Token) -> bool:
    counts = token.like_num and token.lower_ not in ("one", "first")  # Often no count at all.
    return counts or any(map(str.isdigit, token.text))


def _value(token: Token) -> str:
    """Both halves of "sixty-two" are 62, and "5th" is 5."""
    for start in (token.i, token.i - 2):
        words = "".join(map(spelling, token.doc[max(start, 0) : start + 3]))
        if token.is_alpha and re.fullmatch(r"[2-9]0-[1-9]", words):
            return words.replace("0-", "")
    return re.sub(r"(?<=\d)th$", "", spelling(token))
