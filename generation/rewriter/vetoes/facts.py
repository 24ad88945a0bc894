"""Numbers and names that an input does not have."""

import re
from collections.abc import Iterator, Sequence

from spacy.tokens import Doc, Token

from generation.intersection.wordclasses import spelling
from generation.rewriter.vetoes.comparison import Comparison


def unshared_numbers(pair: Comparison) -> Iterator[str]:
    for token in filter(is_number, pair.text):
        if not mentions(pair.source, token):
            yield f"does not have “{token.text}”"


def unshared_names(pair: Comparison) -> Iterator[str]:
    for token in filter(is_name, pair.text):
        if not mentions(pair.source, token):
            yield f"does not have “{token.text}”"


def invented_names(text: Doc, comparisons: Sequence[Comparison]) -> Iterator[str]:
    for token in filter(is_name, text):
        if not any(mentions(comparison.source, token) for comparison in comparisons):
            yield f"No sentence has “{token.text}”."


def is_name(token: Token) -> bool:
    capital = token.text[0].isupper() and not token.is_stop
    return capital and (token.pos_ == "PROPN" or bool(token.ent_type_))


def is_number(token: Token) -> bool:
    counts = token.like_num and token.lower_ not in ("one", "first")  # Often no count at all.
    return counts or any(map(str.isdigit, token.text))


def mentions(sentence: Doc, fact: Token) -> bool:
    return any(_same(fact, w) or _same(w, fact) for w in sentence) or _spells_out(sentence, fact)


def _spells_out(sentence: Doc, short: Token) -> bool:
    """Capitalized words in a row have its letters as their initials, "of" and "and" aside."""
    initials = "".join(w.text[0] if w.is_title else " " for w in sentence if not w.is_stop)
    letters = short.text.replace(".", "")
    return len(letters) > 1 and letters.isupper() and letters in initials


def _same(short: Token, long: Token) -> bool:
    """Also "Feb." and "February", "Award" and "Awards", "Ukraine" and "Ukrainian"."""
    a, b = _value(short), _value(long)
    if not (a.isalpha() and len(a) > 2):
        return a == b
    derived = long.ent_type_ == "NORP" and len(a) > 4 and len(b) - len(a) <= len("ian")
    cut = short.text.endswith(".") and b.startswith(a)
    return b in (a, f"{a}s") or cut or (derived and b.startswith(a[:-1]))


def _value(token: Token) -> str:
    """Both halves of "sixty-two" are 62, and "5th" is 5."""
    for start in (token.i, token.i - 2):
        words = "".join(map(spelling, token.doc[max(start, 0) : start + 3]))
        if token.is_alpha and re.fullmatch(r"[2-9]0-[1-9]", words):
            return words.replace("0-", "")
    return re.sub(r"(?<=\d)th$", "", spelling(token))
