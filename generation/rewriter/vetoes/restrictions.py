"""Under "not", "no", "all", "if", "whether" or "the largest", fewer words claim more."""

from collections.abc import Iterator

from spacy.tokens import Token

from generation.english import word_set
from generation.intersection.wordclasses import SUBJECTS, is_date
from generation.rewriter.vetoes.comparison import Comparison, children, is_content_word, neighbour
from generation.rewriter.vetoes.qualifiers import condition, is_negative, negation

_RANKS = word_set("first last")
_QUANTIFIERS = word_set("all every each any most few only") | _RANKS
_ALONE = word_set("everyone everybody everything anyone anything nobody nothing none")
_NARROWING = word_set("advmod amod compound nmod prep agent acl relcl dobj pobj xcomp attr acomp")
_PREDICATES = word_set("attr oprd appos dobj")
_PAUSES = word_set(", -- - ( : ;")


def quantifier(word: Token) -> Token | None:
    """The word under which this one's restrictions are part of the claim."""
    if word.pos_ in ("VERB", "AUX"):
        subjects = (t for noun in children(word, *SUBJECTS) for t in noun.lefts)
        few = next((t for t in subjects if t.lower_ == "few" and t == t.head.left_edge), None)
        question = next((t for t in children(word, "mark") if t.lower_ == "whether"), None)
        return negation(word) or condition(word) or question or few
    if word.lower_ in _ALONE:
        return word
    if word.pos_ != "NOUN" or is_date(word):
        return None
    for child in word.lefts:
        superlative = child.tag_ == "JJS" or any(t.tag_ == "RBS" for t in child.lefts)
        if (superlative or child.lower_ in _RANKS) and word.dep_ not in _PREDICATES:
            continue  # "In its latest move" only picks a thing out.
        if neighbour(child, -1) not in ("a", "at") and (
            superlative or child.lower_ in _QUANTIFIERS or is_negative(child)
        ):
            return child
    return None


def _restrictions(word: Token, whole: bool) -> Iterator[Token]:
    """The heads of the phrases that narrow it, as opposed to asides."""
    for child in children(word, *_NARROWING, *(SUBJECTS if whole else ())):
        fronted = child.dep_ == "prep" or (child.dep_, neighbour(child, 1)) == ("advmod", ",")
        if fronted if child.i < word.i else neighbour(child.left_edge, -1) in _PAUSES:
            continue
        yield child
        # A name or "the …" picks out the same thing without its modifiers.
        definite = any(t.lower_ == "the" or t.dep_ == "poss" for t in child.lefts)
        if child.pos_ != "PROPN" and (not definite or word.head.lower_ in ("none", "all")):
            yield from _restrictions(child, whole)


def dropped_restrictions(pair: Comparison) -> Iterator[str]:
    for word, matches in pair.matches.items():
        cue = quantifier(matches[0])
        if not (cue and len(matches) == 1 and quantifier(word)):
            continue
        within = word.head if word.dep_ in SUBJECTS else word
        if any(pair.is_new(t) and (is_content_word(t) or t.tag_ == "PRP") for t in within.subtree):
            continue  # It may say the same in other words.
        for phrase in _restrictions(matches[0], whole=cue.dep_ == "mark"):
            words = [t for t in phrase.subtree if is_content_word(t) and t != cue]
            if words and all(map(pair.is_dropped, words)) and cue not in phrase.subtree:
                text = phrase.doc[phrase.left_edge.i : phrase.right_edge.i + 1]
                yield f"limits “{cue.norm_}” to “{text}”, and this drops the limit"
