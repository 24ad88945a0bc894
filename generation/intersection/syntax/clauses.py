"""The claims that a tree has in common with the other sentence, and who is said to make them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from generation.intersection.syntax import realizer, roles
from generation.intersection.syntax.bridges import is_guess
from generation.intersection.syntax.doubts import Doubt
from generation.intersection.syntax.matching import ACTION, ACTION_COST, Match, is_deed
from generation.intersection.syntax.nominals import description, existential
from generation.intersection.syntax.phrases import Phrase, Word
from generation.intersection.syntax.search import Search
from generation.intersection.syntax.stance import Stance, is_report, nearest_sources, stance
from generation.intersection.syntax.statements import statement
from generation.intersection.syntax.tree import Node

_DEEP = 40  # Nodes in a subtree.
_LEAST_FURTHER = 4  # Shared words in a "there is" after another clause.
_LEAST_GUESSED = 5  # Shared words around a main verb that only one sentence has.
_HEARSAY_COST = 0.1
_HEADLINE_COST = 1.0  # Headlines leave out articles and auxiliaries.


@dataclass(frozen=True)
class Clause:
    """`source` is the "police said" that both sentences give; `hearsay` stands in for none."""

    phrase: Phrase
    root: Node
    other: Node
    source: Phrase | None = None
    reporters: frozenset[Node] = frozenset()
    source_follows: bool = False
    hearsay: bool = False

    @property
    def score(self) -> float:
        return self.phrase.score + (self.source.score if self.source else 0)

    @property
    def is_slight(self) -> bool:
        return self.root.pos == "NOUN" and self.phrase.gain < _LEAST_FURTHER


def clauses(nodes: list[Node], search: Search, used: frozenset[Node]) -> Iterator[Clause]:
    """The best pruning at each node that both sentences put forward as so.

    The `used` nodes are in the output already, and head no further clause.
    """
    # From the leaves up, so that a deep tree finds its lower parts done and the stack stays short.
    for node in sorted(nodes, key=lambda node: len(node.subtree())):
        if len(node.subtree()) > _DEEP:
            for match in search.matcher(node):
                search.phrase(node, match)
        if node in used:
            continue
        if node.pos == "PROPN":  # What stands beside a name is taken for granted, even in a report.
            for match in search.matcher(node):
                if described := description(node, match, search):
                    yield Clause(
                        search.doubted(described, ("clause: description",)), node, match.other
                    )
        if not (node.is_verb or (node.pos == "NOUN" and _is_rich(node, search, used))):
            continue
        for match in [*search.matcher(node), *_actions(node, search)]:
            weakest = max(stance(node), stance(match.other))
            if weakest == Stance.OPEN or match.other in used:
                continue
            build = statement if node.is_verb else existential
            if not (phrase := build(node, match, search)):
                continue
            if match.text == ACTION and phrase.words[-1].node is node:
                continue
            if is_guess(match.doubt) and not (search.matcher.daring or _is_borne_out(node, phrase)):
                continue
            if is_report(node) and not node.having("dobj", "nsubjpass"):
                continue  # "Police said" is nothing without what they said.
            if not any(mark in ".?!" for mark in nodes[-1].marks_after):
                phrase = phrase.charged(_HEADLINE_COST)
            phrase = search.doubted(realizer.unquoted(phrase), _doubt(node, match))
            clause = Clause(phrase, node, match.other)
            yield _attributed(clause, search) if weakest == Stance.REPORTED else clause


def _is_rich(noun: Node, search: Search, used: frozenset[Node]) -> bool:
    """An "and there is a team" is true, and no one wants to read it."""
    shared = sum(search.is_new(node) for node in noun.subtree())
    return shared >= (_LEAST_FURTHER if used else 2)


def _is_borne_out(verb: Node, phrase: Phrase) -> bool:
    """The main verb says what happened, so a guess needs a shared subject and much else."""
    doer = roles.subject(verb)
    vague = any(word.node is doer and not word.exact for word in phrase.words)
    return phrase.gain >= _LEAST_GUESSED and not vague


def _doubt(root: Node, match: Match) -> Doubt:
    """For taking a clause out of its sentence."""
    other = match.other
    if not root.is_verb:
        return "there is", f"there is: {root.tag}", f"there is: {_place(other)} there"
    reported = f"clause: stances {stance(root):d} and {stance(other):d}"
    verb = "guessed" if is_guess(match.doubt) else "bridged" if match.is_bridge else "shared"
    places = f"clause: {_place(root)}", f"clause: {_place(other)} there"
    return "sentence", *places, reported, f"clause: {verb} verb"


def _place(node: Node) -> str:
    if not node.is_verb:
        return "no verb"
    if not node.child(*roles.SUBJECT) or not roles.is_finite(node):
        return "borrowed subject"
    return "main" if not node.head or node.dep in ("ccomp", "conj") else "subordinate"


def _actions(verb: Node, search: Search) -> list[Match]:
    """A "did something", for two different deeds of one subject."""
    if not is_deed(verb) or any(m.other.is_verb and not m.is_bridge for m in search.matcher(verb)):
        return []
    rivals = filter(is_deed, search.matcher.rivals(verb))
    return [Match(rival, ACTION, False, ACTION_COST, ("action",)) for rival in rivals]


def _attributed(clause: Clause, search: Search) -> Clause:
    """Keep the report's scope: with its source if the two agree on one."""
    found = [replace(clause, phrase=clause.phrase.charged(_HEARSAY_COST), hearsay=True)]
    for ours, theirs in product(*map(nearest_sources, (clause.root, clause.other))):
        if not (source := _source(ours, theirs, search)):
            continue
        named = any(w.node and w.node.is_noun and w.gain for w in source.words[:-1])
        hearsay = any(said.is_verb and stance(said) for said in (ours, theirs))
        reporters = frozenset((ours, theirs))
        found.append(
            replace(
                clause,
                source=source,
                reporters=reporters,
                source_follows=not ours.is_verb or (named and ours.index > clause.root.index),
                hearsay=hearsay,
            )
        )
    return max(found, key=lambda option: option.score)


def _source(ours: Node, theirs: Node, search: Search) -> Phrase | None:
    if not ours.is_verb or not theirs.is_verb or roles.is_passive(theirs):
        return _according_to(ours, theirs, search)
    if Stance.OPEN in (stance(ours), stance(theirs)):
        return None
    plain = {"VBZ": "says", "VBP": "say", "VBG": "saying"}.get(ours.tag, "said")
    same = ours.lemma == theirs.lemma
    match = Match(theirs, None if same else plain, exact=same)
    unwanted = ours.having("ccomp", "xcomp", "advcl", *([] if same else ["dobj", "dative"]))
    if roles.is_passive(ours) or ours.child("xcomp") or not roles.subject(ours):
        return None
    if ours.head and ours.head.is_verb and not ours.child(*roles.SUBJECT) and ours.dep != "conj":
        return None
    phrase = statement(ours, match, search, tuple(unwanted))
    if phrase and phrase.words[0].node is ours and (speaker := roles.subject(ours)):
        # "said the mayor" cannot open a sentence, and "the mayor said" can stand at either end.
        inside = set(speaker.subtree())
        end = max(n for n, word in enumerate(phrase.words) if word.node in inside) + 1
        aside = realizer.COMMA.words if any(w.text == "," for w in phrase.words[:end]) else ()
        words = phrase.words[1:end] + aside + phrase.words[:1] + phrase.words[end:]
        return replace(phrase, words=words)
    return phrase


def _according_to(ours: Node, theirs: Node, search: Search) -> Phrase | None:
    speaker, their_speaker = map(_speaker, (ours, theirs))
    if not speaker or not their_speaker or any(map(roles.is_pronoun, (speaker, their_speaker))):
        return None
    names = roles.referents(their_speaker)
    found = search.slot(speaker, lambda _, counterpart: () if counterpart in names else None)
    gain = 1 if ours.word == theirs.word else 0.3
    return found and Phrase((Word("according", gain=gain), Word("to"))) + found


def _speaker(said: Node) -> Node | None:
    if said.is_verb:
        return roles.filler(said, roles.AGENT)
    return next((node for node in said.subtree() if node.dep == "pobj"), None)
