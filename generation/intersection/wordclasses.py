"""Small closed classes of English words, and one spelling for each word."""

import re

from spacy.tokens import Token

from generation import english
from generation.english import word_set

CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"})
NOMINAL = frozenset({"NOUN", "PROPN", "PRON"})
SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})
OBJECTS = word_set("dobj attr acomp oprd")
PREMODIFIERS = word_set("amod compound nmod nummod poss")
PERSONAL_PRONOUNS = word_set("he she it they him her them his its their")
NEGATIONS = english.NEGATIONS | {"n’t"}
STATEMENT_VERBS = word_set(
    "say tell state report announce claim allege add note declare argue warn insist suggest "
    "write testify explain admit deny confirm believe think assert acknowledge"
)

_WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety "
    "hundred"
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_NUMBERS = dict(zip(_CARDINALS.split(), [*range(20), *range(20, 101, 10)], strict=True))
_SPELLINGS = {
    **{word: str(value) for word, value in _NUMBERS.items()},
    **{word: f"{value}th" for value, word in enumerate(_ORDINALS.split(), 1)},
    **dict.fromkeys(["``", "''", "“", "”"], '"'),
    **dict.fromkeys(["`", "‘", "’"], "'"),
    **dict.fromkeys(["--", "—", "–"], "--"),
    **{"n't": "not", "n’t": "not", "’s": "'s", "%": "percent", "an": "a", "&": "and"},
}


def spelling(token: Token) -> str:
    """One form for the ways to write the same word: "Five" and "5", "U.S." and "US"."""
    word = token.lower_
    if word in _SPELLINGS:
        return _SPELLINGS[word]
    if word[0].isdigit():
        return re.sub(r"(?<=\d)(st|nd|rd)$", "th", word.replace(",", ""))
    return word.replace(".", "") or word


def lemma(token: Token) -> str:
    return token.lemma_.lower() or token.lower_


def is_mark(token: Token) -> bool:
    return token.text != "%" and (token.is_punct or token.is_space or token.text in ("``", "`"))


def is_content(token: Token) -> bool:
    return token.pos_ in CONTENT and not is_mark(token)


def is_name(token: Token) -> bool:
    return token.pos_ == "PROPN" or (token.is_title and token.ent_type_ == "NORP")


def is_date(token: Token) -> bool:
    return token.ent_type_ in ("DATE", "TIME") or token.lower_ in _WEEKDAYS
