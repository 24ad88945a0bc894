"""From chosen words to a sentence: agreement, contractions, commas and quotation marks."""

from dataclasses import replace
from itertools import pairwise

from lemminflect import getLemma

from generation.intersection.inflection import inflect
from generation.intersection.surface import to_text
from generation.intersection.syntax.phrases import Phrase, Word, added, joined
from generation.intersection.syntax.scope import is_set_off
from generation.intersection.syntax.tree import Node
from generation.intersection.wordclasses import word_set

COMMA = added(",")
_QUOTES = word_set("\" “ ” `` '' ‘ ’ ' `")
_NEVER_SET_OFF = word_set("nsubj nsubjpass dobj pobj attr aux auxpass det compound poss mark neg")
_ASIDES = word_set("including according despite like as")
_OPENERS = word_set(", so and but or then now also meanwhile however still yet")
_BE = ("is", "are", "was", "were")


def punctuated(child: Node, phrase: Phrase) -> Phrase:
    """A dependent with the commas or brackets that part it from its head."""
    span = child.subtree()
    if "(" in span[0].marks_before and ")" in span[-1].marks_after:
        return added("(") + phrase + added(")")
    participle = child.dep == "advcl" and child.tag == "VBG" and span[0] is child
    if participle and child.head and child.index > child.head.index + 2:
        return COMMA + phrase + COMMA
    if child.dep in _NEVER_SET_OFF or child.dep in ("amod", "nmod") or not is_set_off(child):
        return phrase
    plain = child.dep == "prep" and child.word not in _ASIDES
    if child.head and child.index > child.head.index and (plain or child.dep in ("oprd", "acomp")):
        return phrase
    if child.head and child.index < child.head.index:
        opened = "," in span[0].marks_before and span[0].index > child.head.subtree()[0].index
        return (COMMA if opened else Phrase()) + phrase + COMMA
    return COMMA + phrase + COMMA


def listed(members: list[Phrase], conjunction: str) -> Phrase:
    opening = joined(member + COMMA for member in members[:-2])
    return opening + members[-2] + added(conjunction) + members[-1]


def as_written(node: Node, phrase: Phrase) -> Phrase:
    """A subtree that has come through whole gets its own punctuation back."""
    span = node.subtree()
    words = [word for word in phrase.words if word.node or word.text.isalnum()]
    if [word.node for word in words] != span or span[-1].index - span[0].index >= len(span):
        return phrase
    return with_source_marks(span, replace(phrase, words=tuple(words)))


def with_source_marks(span: list[Node], phrase: Phrase) -> Phrase:
    """Put back the marks between these consecutive nodes, one for each word of the phrase."""
    marked: list[Word] = []
    for word, source in zip(phrase.words, span, strict=True):
        marks = source.marks_before if marked else []
        marked += [*(Word("--" if mark == "-" else mark) for mark in marks), word]
    opening = [mark for mark in span[0].marks_before[-1:] if mark in _QUOTES]
    closing = [mark for mark in span[-1].marks_after if mark in _QUOTES or mark == ")"][:1]
    quotes = sum(word.text in _QUOTES and not word.node for word in marked)
    if quotes % 2:
        if closing:
            opening = []
        elif not opening:
            marked = [word for word in marked if word.node or word.text not in _QUOTES]
    elif not (opening and closing and closing != [")"]):
        opening, closing = [], [mark for mark in closing if mark == ")"]
    if closing == [")"] and sum((w.text == "(") - (w.text == ")") for w in marked) < 1:
        closing = []
    ending = [node for node in (span[-1], *span[-1].ancestors()) if node.head in span]
    if any(node.dep in ("appos", "relcl", "acl") and is_set_off(node) for node in ending):
        closing += [mark for mark in span[-1].marks_after if mark == ","]
    return replace(phrase, words=(*map(Word, opening), *marked, *map(Word, closing)))


def finite_form(lemma: str, *, past: bool, plural: bool) -> str:
    if lemma == "be":
        return _BE[2 * past + plural]
    return inflect(lemma, "VBD" if past else "VBP" if plural else "VBZ")


def reinflected(word: Word, *, past: bool, plural: bool) -> Word:
    """A verb, or a phrase that starts with one, in a finite form."""
    verb, *rest = word.text.split()
    own = word.node and word.text == word.node.text and word.node.lemma in ("be", "have")
    lemma = word.node.lemma if word.node and own else getLemma(verb, "VERB")[0]
    return replace(word, text=" ".join([finite_form(lemma, past=past, plural=plural), *rest]))


def agreeing(phrase: Phrase, verbs: list[Node], plural: bool) -> Phrase:
    """Make the finite ones among these verbs agree with a subject whose number has changed."""

    def fitted(word: Word) -> Word:
        node = word.node
        if node not in verbs or not node or node.tag not in ("VBZ", "VBP", "VBD"):
            return word
        if node.tag == "VBD" and node.lemma != "be":
            return word
        return reinflected(word, past=node.tag == "VBD", plural=plural)

    return replace(phrase, words=tuple(map(fitted, phrase.words)))


def realize(phrase: Phrase) -> str:
    return to_text(tokens(phrase))


def tokens(phrase: Phrase) -> list[str]:
    texts = []
    for before, word in pairwise([Word(""), *phrase.words]):
        node = word.node
        if node and before.node and node.index == before.node.index + 2:
            between = node.sentence[node.index - 1]
            texts += [between.text] if between.dep == "cc" else []  # Its conjunct was misparsed.
        follows = node and before.node and before.node.index == node.index - 1
        stranded = not follows or not before.node or before.text != before.node.text
        if node and stranded and word.text == node.text:
            texts.append(_uncontracted(node, texts[-1] if texts else ""))
        else:
            texts.append(word.text)
        if _lost_apostrophe(before, word):
            texts[-2] += "'"
    return [part for text in texts for part in text.split()]


def _lost_apostrophe(owner: Word, following: Word) -> bool:
    """That of "the players' union" is a mark, not a node."""
    node = owner.node
    if not node or not following.node or node.dep != "poss" or node.child("case"):
        return False
    return owner.text.endswith("s") and node.marks_after[:1] in (["'"], ["’"])


def _uncontracted(node: Node, previous: str) -> str:
    """The word in full, since what it leaned on has gone."""
    if node.tag == "POS":
        return "'" if previous.endswith("s") and len(node.text) == 1 else "'s"
    if node.word == "'s":
        return "has" if node.dep == "aux" and node.head and node.head.tag == "VBN" else "is"
    if node.word in ("'d", "’d"):
        return "would" if node.tag == "MD" else "had"
    return node.token.norm_ if node.text[0] in "'’" and node.token.norm_.isalpha() else node.text


def quoted(phrase: Phrase) -> Phrase:
    """A clause as direct speech, to follow a "she said"."""
    first, *rest = (word for word in phrase.words if word.node or word.text not in _QUOTES)
    opening = Word(first.text[0].upper() + first.text[1:], first.node)
    return added(",", '"') + Phrase((opening, *rest)) + added('"')


def unquoted(phrase: Phrase) -> Phrase:
    """A whole clause as indirect speech, without the "so" or "and" that opened it."""
    words = phrase.words
    if words[0].text in _QUOTES and not words[0].node:
        words = tuple(word for word in words if word.node or word.text not in _QUOTES)
    while len(words) > 1 and words[0].text in _OPENERS:
        words = words[1:]
    return replace(phrase, words=words)
