"""The bounds of numbers, and what they count."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Token

from generation.intersection.wordclasses import is_date, lemma, spelling
from generation.rewriter.vetoes.comparison import Comparison, children, key

_BOUNDS = {
    "at least": "at least|no (?:less|fewer) than",
    "at most": "at most|no more than|up to|as (?:many|much|high) as",
    "above": "more than|over|above|upwards of|in excess of|exceed(?:s|ed|ing)?",
    "below": "(?:less|fewer) than|under|below",
    "nearly": "nearly|almost|close to",
    "about": "about|around|roughly|approximately|some|estimated",
}
_ANY_BOUND = "|".join(f"({words})" for words in _BOUNDS.values())
_BOUND = re.compile(rf"\b(?:{_ANY_BOUND})(?: (?:(?:us)?[$£€]|a|age|the age of))?$")
# The bounds of the source from which each bound of the candidate follows, near enough.
_FOLLOWS_FROM = {
    "": {"", "about"},
    "at least": {"", "at least", "above", "about"},
    "at most": {"", "at most", "below", "nearly", "about"},
    "above": {"above", "at least"},
    "below": {"below", "nearly"},
    "nearly": {"nearly", "about", "below"},
    "about": {"", "about", "nearly", "above", "at least", "at most", "below"},
}


class Bound(NamedTuple):
    kind: str = ""
    words: str = ""


def bound(number: Token) -> Bound:
    before = " ".join(t.lower_ for t in number.doc[max(number.i - 6, 0) : number.i])
    if not (found := _BOUND.search(before)) or not found.lastindex:
        more = "or more" in number.doc[number.i : number.i + 4].text
        return Bound("at least", "or more") if more else Bound()
    if found[found.lastindex] == "over" and number.ent_type_ in ("DATE", "TIME"):
        return Bound("about", "over")  # "Over three years" is often "during" them.
    return Bound(list(_BOUNDS)[found.lastindex - 1], found[found.lastindex])


def _numbers(pair: Comparison) -> Iterator[tuple[Token, list[Token]]]:
    for number, matches in pair.matches.items():
        if re.fullmatch(r"[\d.]+", spelling(number)) and number.lower_ != "one":
            yield number, matches


def bounds(pair: Comparison) -> Iterator[str]:
    for number, matches in _numbers(pair):
        ours, theirs = bound(number), [bound(match) for match in matches]
        if not any(other.kind in _FOLLOWS_FROM[ours.kind] for other in theirs):
            if theirs[0].kind:
                yield f"has “{theirs[0].words}” with “{number}”, and this does not"
            else:
                yield f"does not have “{ours.words}” with “{number}”"


def _counted(number: Token) -> Token:
    """The noun that it counts or, for a number on its own, the word that it depends on."""
    while number.head.like_num and number.head != number:
        number = number.head
    return number.head


def moved_numbers(pair: Comparison) -> Iterator[str]:
    """The source has the number with one word, and another number with ours."""
    for number, matches in _numbers(pair):
        noun = _counted(number)
        if key(noun) in {key(_counted(t)) for t in pair.source if key(t) == key(number)}:
            continue
        if bound(number).kind or is_date(number) or lemma(noun) in ("people", "person"):
            continue
        for match in pair.matches.get(noun, []):
            others = [t for t in children(match, number.dep_) if t.like_num and t not in matches]
            if others and number.dep_ in ("nummod", "dobj"):
                yield f"has “{others[0]}” with “{match}”, not “{number}”"
