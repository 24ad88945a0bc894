"""Clauses made from noun phrases: "there was a fire", and "Ann Lee is the mayor"."""

from dataclasses import replace

from generation.intersection.inflection import is_plural
from generation.intersection.syntax import nouns, realizer, roles, scope
from generation.intersection.syntax.bridges import is_guess
from generation.intersection.syntax.matching import Match
from generation.intersection.syntax.phrases import Phrase, Word, added, best
from generation.intersection.syntax.search import Search
from generation.intersection.syntax.tree import Node
from generation.intersection.syntax.valency import frame, share
from generation.intersection.wordclasses import word_set

_EXISTENTIAL_COST, _DESCRIPTION_COST = 1.6, 1.2
_UNREAL = ("DATE", "TIME", "PERCENT", "QUANTITY", "MONEY")
_OFFICES = word_set("director adviser secretary minister chairman chief president governor")
_RELATIONAL = 0.7  # Of a noun's uses that have an "of".


def existential(noun: Node, match: Match, search: Search) -> Phrase | None:
    """A "there was a fire in the port", where the two share a thing but nothing that it did."""
    if not _is_thing(noun) or match.other.dep in ("compound", "nmod"):
        return None
    if match.text or is_guess(match.doubt):
        return None
    # "There was Ann's plan" is not English, so the owner goes.
    unwanted = noun.having("case", "poss", "mark", "advmod")
    if not (phrase := search.phrase(noun, match, tuple(unwanted))):
        return None
    plural = is_plural(noun.token)
    words = list(phrase.words)
    if words[0].text == "the" and not scope.quantifier(noun):
        words[:1] = [Word("a")] if not plural and nouns.is_countable(noun) else []
    named = any(child.pos == "PROPN" or child.dep == "poss" for child in noun.children)
    bare_title = named and not plural and words[0].text not in ("a", "an")
    slight = sum(node.is_content for node in phrase.nodes) < 2
    if words[0].text in ("the", "this", "these") or bare_title or slight:
        return None
    opening = added("there", _copula(noun, plural=plural, past_by_default=True))
    return opening + replace(phrase, words=tuple(words)).charged(_EXISTENTIAL_COST)


def _is_thing(noun: Node) -> bool:
    """It heads a phrase that can be said to exist: no date, amount or "end of"."""
    modifier = noun.dep in ("compound", "nmod", "amod", "npadvmod")
    part = roles.is_partitive(noun) or share(frame(noun), "of") > _RELATIONAL
    return not (modifier or part or noun.entity in _UNREAL or scope.is_negated(noun))


def _copula(noun: Node, *, plural: bool, past_by_default: bool) -> str:
    verb = next((n for n in noun.ancestors() if n.is_verb and roles.is_finite(n)), None)
    past = [*roles.auxiliaries(verb), verb][0].tag == "VBD" if verb else past_by_default
    return realizer.finite_form("be", past=past, plural=plural)


def description(name: Node, match: Match, search: Search) -> Phrase | None:
    """An "Ann Lee is the mayor", where both sentences set that description beside the name."""
    if name.entity not in ("PERSON", "ORG") or match.text or name.dep in ("compound", "nmod"):
        return None
    theirs = _descriptions(match.other)
    found = best(
        search.phrase(noun, twin, tuple(c for c in noun.children if name in c.subtree()))
        for noun in _descriptions(name)
        for twin in search.matcher(noun)
        if twin.other in theirs and twin.exact
    )
    rest = tuple(c for c in name.children if c.entity != name.entity or c.dep != "compound")
    subject = search.phrase(name, match, rest)
    if not found or not subject or found.score < 1.5 or not found.nodes.isdisjoint(subject.nodes):
        return None
    opening = found.words[0]
    determined = any(w.node and w.node.dep == "poss" for w in found.words[:3])
    if not determined and opening.text not in ("a", "an", "the"):
        unique = any(word.text.lower() in ("of", *_OFFICES) for word in found.words)
        found = added("the" if unique else "a") + found
    copula = added(_copula(name, plural=False, past_by_default=False))
    return (subject + copula + found).charged(_DESCRIPTION_COST)


def _descriptions(name: Node) -> list[Node]:
    beside = name.having("appos", "compound", "nmod")
    if name.head and name.dep == "appos":
        beside.append(name.head)
    titles = [n for n in beside if n.tag == "NN" or (n.tag == "NNP" and n.word in _OFFICES)]
    return [noun for noun in titles if name.entity == "PERSON" or noun.dep == "appos"]
