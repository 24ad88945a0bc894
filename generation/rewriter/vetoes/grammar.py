"""Broken sentences that an entailment model accepts all the same."""

from collections import Counter
from collections.abc import Iterator, Sequence

from spacy.tokens import Doc, Token

from generation.english import word_set
from generation.intersection.wordclasses import is_date, lemma
from generation.rewriter.vetoes.comparison import Comparison, children, is_content_word, key

_OBJECTS = word_set("dobj attr acomp oprd ccomp xcomp dative")
_OTHER_COMPLEMENTS = word_set("prep agent advmod prt advcl npadvmod dep")
# In these clauses the object stands elsewhere: "the law that he signed", "the ferry was sold".
_OBJECT_ELSEWHERE = word_set("relcl acl amod parataxis prep aux auxpass compound")


def repetitions(text: Doc, comparisons: Sequence[Comparison]) -> Iterator[str]:
    """ "Snow or snow", "plans action through action"."""
    for word in filter(_repeats_conjunct, text):
        # "Narrower and narrower" is sound where the inputs have it too.
        if not all(any(map(_repeats_conjunct, c.matches.get(word, []))) for c in comparisons):
            yield f"It has “{word.text}” on both sides of a conjunction."
    in_inputs = [_content_counts(comparison.source) for comparison in comparisons]
    counts = _content_counts(text)
    for word in filter(is_content_word, text):
        if lemma(word) != "say" and counts[key(word)] > max(
            1, *(found[key(word)] for found in in_inputs)
        ):
            yield f"It repeats “{word.text}” more often than any sentence does."


def _repeats_conjunct(word: Token) -> bool:
    return word.dep_ == "conj" and _phrase(word) == _phrase(word.head) != []


def _content_counts(doc: Doc) -> Counter[str]:
    return Counter(key(token) for token in doc if not token.like_num)


def _phrase(head: Token) -> list[str]:
    """Its content words, without any later conjunct."""
    parts = [head, *(t for c in head.children if c.dep_ != "conj" for t in c.subtree)]
    return sorted(key(token) for token in parts if is_content_word(token))


def missing_complements(text: Doc, comparisons: Sequence[Comparison]) -> Iterator[str]:
    """ "The birthday is.", or "The mayor said on Friday." where the inputs go on to say what."""
    for verb in filter(_lacks_complement, text):
        uses = [t for c in comparisons for t in c.source if key(t) == key(verb) and _is_verb(t)]
        if lemma(verb) in ("be", "have"):
            bare_uses = [use for use in uses if _lacks_complement(use) and not _complements(use)]
            needs_one = not _complements(verb) and not bare_uses
        else:
            needs_one = bool(uses) and all(children(use, *_OBJECTS) for use in uses)
        if needs_one:
            yield f"It has “{verb.text}” without a complement."


def _is_verb(token: Token) -> bool:
    return token.pos_ in ("VERB", "AUX")


def _complements(verb: Token) -> list[Token]:
    return [child for child in verb.rights if child.dep_ in _OTHER_COMPLEMENTS]


def _lacks_complement(verb: Token) -> bool:
    """A time, as in "said on Friday", is none."""
    if not _is_verb(verb) or verb.dep_ in _OBJECT_ELSEWHERE:
        return False
    if children(verb, *_OBJECTS, "auxpass", "nsubjpass", "expl"):
        return False
    if any(
        children(later, *_OBJECTS) and later.i <= verb.i + 2 for later in children(verb, "conj")
    ):
        return False  # "bought and sold shares"
    if verb.dep_ != "ROOT" and any(t.tag_.startswith("W") for t in verb.doc[: verb.i]):
        return False  # "asked what he said"
    return all(is_date(complement.right_edge) for complement in _complements(verb))
