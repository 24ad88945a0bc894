"""Fitting a word to the place of another."""

from functools import lru_cache

from lemminflect import getInflection
from spacy.tokens import Token

from generation.english import word_set
from generation.intersection.links import Words
from generation.intersection.wordclasses import SUBJECTS, lemma

_INFLECTED_TAGS = word_set("NNS VBD VBG VBN VBP VBZ JJR JJS")
# Subject, object and possessive.
_PRONOUN_CASES = (
    ("he", "him", "his"),
    ("she", "her", "her"),
    ("it", "it", "its"),
    ("they", "them", "their"),
    ("we", "us", "our"),
    ("I", "me", "my"),
    ("you", "you", "your"),
)
PLACEHOLDERS = (("something",), ("someone",), ("some", "things"), ("some", "people"))
PRONOUNS = {form.lower(): cases for cases in _PRONOUN_CASES for form in cases}


@lru_cache(4096)
def inflect(word: str, tag: str) -> str:
    """A lemma in the form that a Penn tag names."""
    forms = getInflection(word, tag) if tag in _INFLECTED_TAGS else ()
    return forms[0] if forms else word


def pronoun_for(pronoun: str, place: Token) -> str:
    subject, other, possessive = PRONOUNS[pronoun]
    if place.dep_ == "poss":
        return possessive
    return subject if place.dep_ in SUBJECTS else other


def is_plural(noun: Token) -> bool:
    return noun.tag_ in ("NNS", "NNPS") or lemma(noun) in ("they", "we", "these", "those")


def placeholder(*, person: bool, plural: bool) -> Words:
    """The generic noun phrase. It has the noun's number, so that the verb still agrees."""
    thing, human = PLACEHOLDERS[2:] if plural else PLACEHOLDERS[:2]
    return human if person else thing


def number_of_verb(subject: Token) -> str | None:
    """Either "plural" or "singular", where a subject's verb shows which it takes."""
    if subject.dep_ not in SUBJECTS:
        return None
    verb = next((t for t in subject.head.lefts if t.dep_ in ("aux", "auxpass")), subject.head)
    if verb.tag_ == "VBP" or verb.lower_ == "were":
        return "plural"
    return "singular" if verb.tag_ == "VBZ" or verb.lower_ == "was" else None
