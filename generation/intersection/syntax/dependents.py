"""The best phrase for each kind of dependent, and the weakest words where it has none."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING

from generation.intersection.syntax import (
    conflicts,
    grammar,
    nouns,
    realizer,
    roles,
    scope,
    support,
)
from generation.intersection.syntax.connectives import connective
from generation.intersection.syntax.doubts import Doubt
from generation.intersection.syntax.matching import ACTION, ACTION_COST, Match, is_deed
from generation.intersection.syntax.paths import same_run
from generation.intersection.syntax.phrases import Phrase, added, best, copied, joined
from generation.intersection.syntax.quantities import quantity, weaker_amount
from generation.intersection.syntax.tree import Node

if TYPE_CHECKING:
    from generation.intersection.syntax.search import Search


def dependent(
    search: Search, child: Node, head: Node, other: Node, required: bool
) -> Phrase | None:
    """`other` is the counterpart of `head`, here and below."""
    matches = search.matcher(child)
    if grammar.is_function_word(child):
        return _function_word(search, child, head, other)
    if child.dep in ("dep", "intj"):  # The parser could not say what it is doing here.
        if not any(same_run(head, child, other, match.other) for match in matches):
            return None
    elif child in search.matcher.in_phrase and any(match.other is other for match in matches):
        return search.phrase(child, Match(other))
    if child.dep in ("prep", "agent", "dative") and child.child("pobj", "pcomp", "prep"):
        phrases = [_with_object(search, prep, head, other, required) for prep in child.conjuncts()]
        return search.coordinated(child, phrases)
    if child.dep in roles.SUBJECT:
        return argument(search, child, head, other, roles.subject_role(head), required)
    if child.dep in ("dobj", "attr"):
        return argument(search, child, head, other, roles.PATIENT, required)

    found = search.slot(child, partial(support.modifier, head, other, connective(child)))
    if found:
        return found
    if scope.is_condition(child) and not any(map(scope.is_condition, other.children)):
        return copied(*child.subtree()).charged(0.5)  # What holds outright holds on any condition.
    if child.dep == "poss" and (owner := other.child("poss")):
        if roles.is_pronoun(child) and child.word == owner.word:
            return search.word(child, Match(owner))
        pronoun = nouns.stand_in(child, owner, None, search.lexicon)
        if roles.is_pronoun(child) != roles.is_pronoun(owner) and pronoun.is_pronoun:
            return search.phrase(child, replace(pronoun, cost=-0.05))
    if child.dep == "poss" and roles.is_pronoun(child) and grammar.needs_owner(head):
        return search.doubted(added(cost=-0.5) + copied(child), ("own pronoun",))
    if not required:
        return None
    return _action(search, child, other) if child.is_verb else _filler(search, child, other)


def _function_word(search: Search, child: Node, head: Node, other: Node) -> Phrase | None:
    if child.dep == "prt" and head.lemma == other.lemma and other.is_verb:
        following = other.sentence[other.index + 1 : other.index + 4]
        if not other.child("prt") and all(node.word != child.word for node in following):
            return None
    twins = [match for match in search.matcher(child) if child.is_content and not match.text]
    words = [
        search.word(node, twins[0]) if node is child and twins else copied(node)
        for node in child.subtree()
        if node is child or child.word == "longer"
    ]
    return joined(words).charged(0.4 if scope.hedge(child) and not twins else 0)


def argument(
    search: Search,
    node: Node,
    verb: Node,
    other: Node,
    role: str,
    required: bool,
    without: tuple[Node, ...] = (),
) -> Phrase | None:
    """The subject or object of `verb`, checked against the same role of its counterpart."""
    predicative = verb.lemma == "be" and role == roles.PATIENT and not verb.child("expl")
    holder = None if predicative and other.lemma != "be" else roles.filler(other, role)

    found = search.slot(node, partial(support.argument, role, verb, other), without=without)
    if holder and not found and not scope.is_disjunct(holder) and not scope.is_disjunct(node):
        match = search.matcher.compare(node, holder)
        if match and not match.is_pronoun and not roles.is_pronoun(node):
            found = search.phrase(node, match.doubted(node, "in place"), without)
    if (found and found.score >= 0) or not (required or holder):
        return found
    if predicative or (node.dep == "dobj" and grammar.is_light(verb, node)):
        return found
    return best([found, _filler(search, node, other, holder, role, without)])


def _with_object(
    search: Search, prep: Node, head: Node, other: Node, required: bool
) -> Phrase | None:
    target = prep.child("pobj", "pcomp", "prep")
    if not target:
        return None
    if roles.is_relative(target):
        return copied(prep, target)
    if target.dep == "prep" or target.pos == "ADP":  # "because of", "out of"
        found = _with_object(search, target, head, other, required)
        said = search.matcher(prep) or any(node.word == prep.word for node in other.sentence)
        return copied(prep) + found if found and said else None
    if not (found := _object(search, prep, target, head, other, required)):
        return None
    phrase = (added("in") if prep.word == "on" and _is_bare_month(found) else copied(prep)) + found

    def precedes_it_too(_: Node, counterpart: Node) -> Doubt | None:
        following = counterpart.sentence[counterpart.index + 1 : counterpart.index + 2]
        return () if any(node.word == prep.word for node in following) else None

    for child in reversed([child for child in prep.children if child.index < prep.index]):
        if child.word in ("such", "rather", "due", "instead"):
            phrase = copied(child) + phrase
        elif (extra := search.slot(child, precedes_it_too)) and extra.score > 0:
            phrase = extra + phrase
    if prep.word == "at" and found.words[0].text.startswith("at least"):
        amount = replace(
            found.words[0], text=found.words[0].text.replace("at least", "no less than")
        )
        phrase = copied(prep) + replace(found, words=(amount, *found.words[1:]))
    if prep.word == "without":
        twins = [node for node in other.subtree() if node.word == "without"]
        own = search.word(prep, Match(twins[0])) if twins else Phrase()
        if not twins or not conflicts.is_complete(prep, twins[0], own + found, ()):
            return None
    return realizer.as_written(prep, replace(phrase, plural=None))


def _object(
    search: Search, prep: Node, target: Node, head: Node, other: Node, required: bool
) -> Phrase | None:
    fit = partial(support.modifier, head, other, connective(target))
    if prep.word == "between":
        return search.slot(target, fit, least=2)
    if prep.dep == "agent" and target.dep == "pobj":
        return argument(search, target, head, other, roles.AGENT, required)
    found = search.slot(target, fit)
    if found and found.score >= 0:
        return found
    twin = next((child for child in other.children if child.word == prep.word), None)
    if target.is_verb:
        return best([found, _action(search, target, twin) if twin and required else None])
    holder = twin.child("pobj") if twin else None
    stated = holder or any(node.word == prep.word for node in other.subtree())
    wanted = holder if target.children and not required else required and stated
    return best([found, _filler(search, target, other, holder) if wanted else None])


def _is_bare_month(phrase: Phrase) -> bool:
    (word, *rest) = phrase.words
    month = word.node is not None and word.node.entity == "DATE" and word.node.pos == "PROPN"
    return month and not rest and not word.text.endswith("day")


def lifted(
    search: Search, verb: Node, other: Node, kept: set[Node], left_out: tuple[Node, ...]
) -> dict[Node, Phrase]:
    """Named places and dates that hung from a dropped noun, now said of the verb."""
    found = {}
    for prep in verb.subtree():
        target = prep.child("pobj")
        if prep.word not in ("in", "at", "on") or not target or not target.entity:
            continue
        path = list(takewhile(lambda above: above is not verb, prep.ancestors()))
        blocked = any(n.is_verb or n in left_out or n.dep in roles.SUBJECT for n in path)
        if path and not blocked and target not in kept and prep.index > verb.index:
            phrase = _with_object(search, prep, verb, other, required=False)
            if phrase and phrase.score > 0.5 and not phrase.nodes & kept:
                found[prep] = search.doubted(phrase.charged(0.1), ("lifted",))
                kept = kept | phrase.nodes
    return found


def _action(search: Search, verb: Node, their_head: Node) -> Phrase | None:
    """A "to do something", where both sentences have a clause here but not the same one."""
    rival = their_head.child("xcomp", "ccomp", "pcomp")
    if not rival or roles.is_finite(verb) or not is_deed(verb) or not is_deed(rival):
        return None
    return search.phrase(verb, Match(rival, ACTION, False, ACTION_COST / 2, ("action",)))


def _filler(
    search: Search,
    node: Node,
    other: Node,
    holder: Node | None = None,
    role: str | None = None,
    without: tuple[Node, ...] = (),
) -> Phrase | None:
    """The weakest words for a noun's place, which `holder` fills in the other sentence."""
    if node.entity in ("DATE", "TIME"):
        return None
    rival = holder or other.child("nummod")
    if rival and (ours := quantity(node)) and (theirs := quantity(rival)):
        amount = weaker_amount(ours, theirs)
        if amount and (holder or other.tag == "NNS" or other.word in ("percent", "%")):
            return search.word(node, Match(rival, amount, False, 0.2, ("weaker amount",)))
    if node.word.endswith(("self", "selves")):
        twinned = holder is not None and holder.word.endswith(("self", "selves"))
        return None if holder and not twinned else search.doubted(copied(node), ("own pronoun",))
    if not (node.is_noun or node.dep == "csubj") or node.dep in ("nummod", "compound"):
        return None
    if scope.is_negated(node) or scope.is_negative(node):
        return None
    match = nouns.stand_in(node, holder, role, search.lexicon)
    predicates = node.head.having("attr") if node.head and node.dep in roles.SUBJECT else []
    if match.text in ("someone", "something") and any(p.tag == "NNS" for p in predicates):
        return None
    if not holder:
        alone = replace(match, doubt=("stand-in", f"stand-in: for nothing, {node.dep}"))
        return replace(search.word(node, alone).charged(0.3), plural=match.text == "people")
    kind = "pronoun" if match.is_pronoun else "someone" if match.text == "someone" else "other"
    return search.phrase(node, replace(match, doubt=("stand-in", f"stand-in: {kind}")), without)
