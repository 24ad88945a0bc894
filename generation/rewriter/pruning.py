"""Shortening a candidate by the phrases that not every sentence has."""

from collections.abc import Sequence

from spacy.tokens import Doc, Token

from generation.english import word_set
from generation.intersection.surface import to_text, with_units_joined
from generation.language.parser import parse
from generation.rewriter.overlap import stems
from generation.rewriter.vetoes.facts import is_name, is_number, mentions

_OPTIONAL = word_set(
    "acl advcl advmod amod appos compound conj nmod npadvmod nummod parataxis poss prep relcl"
)


def pruned(candidate: str, sentences: Sequence[str]) -> str:
    """The candidate without each optional phrase that has a word which some sentence lacks."""
    doc = parse(candidate)
    gone = {token for sentence in sentences for token in _unsupported(doc, parse(sentence))}
    if not gone:
        return candidate
    # In lower case, `to_text` fits an opening "An" to the word that now follows it.
    words = (t.lower_ if t.i == 0 and t.pos_ == "DET" else t.text for t in doc if t not in gone)
    return with_units_joined(to_text(words), candidate)


def _unsupported(candidate: Doc, sentence: Doc) -> set[Token]:
    theirs, gone = stems(sentence.text), set[Token]()
    for token in candidate:
        is_fact = is_name(token) or is_number(token)
        lacking = not mentions(sentence, token) if is_fact else stems(token.text) - theirs
        if lacking and (phrase := _phrase(token)):
            shared = stems(" ".join(t.text for t in phrase.subtree)) & theirs
            # A word may be a paraphrase, so it is cut only if that costs little. A fact has to go.
            if is_fact or len(shared) < 2:
                gone.update(_with_punctuation(phrase))
    return gone


def _phrase(token: Token) -> Token | None:
    """The head of the smallest phrase around it that a sentence can do without."""
    for step in (token, *token.ancestors):
        # A unit, as in "5 percent" or "3 years", says nothing without its number.
        measures = step.dep_ == "nummod" and step.head.ent_iob_ == "I"
        if step.dep_ in _OPTIONAL and not step.head.like_num and not measures:
            return step
    return None


def _with_punctuation(phrase: Token) -> list[Token]:
    """Its words, and the comma, hyphen or "and" that joins it to the rest."""
    doc, start, end = phrase.doc, phrase.left_edge.i, phrase.right_edge.i + 1
    before, after = doc[max(start - 1, 0) : start], doc[end : end + 1]
    listed = phrase.dep_ == "conj"
    links = [t for t in before if t.text in (",", "-") or (listed and t.dep_ == "cc")]
    links += [t for t in after if t.text == "-" or (t.text == "," and (links or not start))]
    return [*doc[start:end], *links]
