"""What is never said, however likely: the rules of strictness for one word or one link.

`other` is the counterpart of a node, or of its head, in the other sentence.
"""

from generation.intersection.inflection import PRONOUNS
from generation.intersection.ontology import is_person
from generation.intersection.syntax import scope
from generation.intersection.syntax.connectives import are_opposed, connective, likeness
from generation.intersection.syntax.paths import governed, governor, path
from generation.intersection.syntax.phrases import Phrase
from generation.intersection.syntax.roles import (
    AGENT,
    PATIENT,
    SUBJECT,
    filler,
    is_finite,
    is_infinitive,
    is_passive,
    is_past,
    is_pronoun,
    referents,
    subject,
)
from generation.intersection.syntax.stance import Stance, stance
from generation.intersection.syntax.tree import Node
from generation.intersection.wordclasses import word_set
from generation.language.lexicon import lexicon

_AUTHORITIES = word_set(
    "government parliament house senate congress ministry administration authority state board "
    "army military"
)
_PARTS = word_set("artifact body location")


def says_more(node: Node, other: Node) -> bool:
    """With its own negation, modals and hedges, the node claims what the other does not."""
    if scope.is_negated(node) != scope.is_negated(other):
        return True
    if node.entity in ("DATE", "TIME") and _pointers(node) != _pointers(other):
        return True
    ours, theirs = scope.hedges(node), scope.hedges(other)
    # A name is the same person without the title, so the search drops both instead.
    if ours - {"unsure"} != theirs - {"unsure"} and node.entity != "PERSON":
        return True
    doubtful = "unsure" in ours or scope.modality(node) == "may"
    if "unsure" in theirs and not doubtful and node.pos != "PROPN":
        return True
    if not node.is_verb:
        return False
    if any(map(scope.is_condition, other.children)) > any(map(scope.is_condition, node.children)):
        return True
    particles = [{prt.word for prt in verb.having("prt")} for verb in (node, other)]
    if node.lemma == other.lemma and all(particles) and particles[0] != particles[1]:
        return True
    if doubtful or not (other.is_verb and is_finite(node) and is_finite(other)):
        return False
    modals = scope.modality(node), scope.modality(other)
    planned = modals == ("will", None) and not is_past(other) and other.tag == "VBG"
    return modals[0] != modals[1] and modals != ("can", None) and not planned


def has_another_role(role: str, verb: Node, argument: Node) -> bool:
    """The other sentence's `argument` is plainly not the agent, or the patient, of its `verb`."""
    opposite = filler(verb, AGENT if role == PATIENT else PATIENT)
    if opposite and argument in referents(opposite):
        return verb.lemma != "be"
    holder = filler(verb, role)
    if holder and is_pronoun(holder):
        return argument.index > holder.index or holder.word in ("i", "we", "you")
    if holder and governor(holder) is verb:
        if holder.dep in SUBJECT:
            return holder.is_noun and holder.pos != "PRON" and not _acts_for(holder, argument)
        if holder in argument.ancestors():
            kind = lexicon().noun_class(holder.lemma)
            distinct = is_person(holder.token, lexicon()) or kind in _PARTS
            return argument.dep == "poss" or (distinct and argument.dep == "pobj")
        return _other_verb(verb, argument) is not None
    if role == PATIENT:
        return verb.is_verb and argument.dep == "poss"
    active = verb.is_verb and not is_passive(verb)
    return active and argument.index > verb.index and argument.dep not in SUBJECT


def _acts_for(body: Node, name: Node) -> bool:
    """What "Canada's parliament" does, Canada does. Its lawyer or its critics are others."""
    official = body.lemma in _AUTHORITIES and body in name.ancestors()
    return official and name.entity in ("GPE", "NORP", "ORG")


def belongs_elsewhere(head: Node, other: Node, word: str | None, node: Node, twin: Node) -> bool:
    """The other sentence says the `twin` of our modifier of something else, or in another sense."""
    theirs = connective(twin)
    if are_opposed(word, theirs):
        return True
    route, owner = path(other, twin), governor(twin)
    if word and head.lemma == other.lemma and len(route.between) <= 1:
        if likeness(word, twin) == "different":
            return True  # "rose by" and "rose to"
        if twin.dep == "dobj" and other.child("prt") and not head.child("prt"):
            return True  # "called for" and "called off"
    if head.is_verb and node.is_noun and word != "by" and twin is filler(other, AGENT):
        return True
    if node.is_verb and twin is not other:
        stronger = stance(node) < stance(twin) == Stance.OPEN
        if (stronger and not is_infinitive(node)) or not _same_doer(node, twin):
            return True
        if word and word != "that" and word == connective(other) != theirs:
            return True  # "left after it rained" and "it rained after they left"
    if node.dep == "nummod" and other not in twin.ancestors():
        return not any(owner.lemma == head.lemma for owner in twin.sentence[twin.index :][:3])
    if head.is_verb and not node.is_verb:
        verb = _other_verb(other, twin)
        return verb is not None and _is_another_event(head, other, verb)
    if node.is_verb or owner not in route.falling or not owner:
        return False
    if not any(above.is_verb for above in route.between) or not owner.is_noun:
        return False
    return word in (None, "of") or (_has(head, owner) and word == theirs)


def _other_verb(verb: Node, node: Node) -> Node | None:
    """The verb beside or below this one that the node belongs to."""
    route = path(verb, node)
    earlier = [v for v in route.rising if v in verb.first_conjunct.conjuncts()]
    own = [v for v in earlier if v.index < node.index < verb.index]  # "came on Monday and left"
    return next((above for above in (*route.falling, *own) if above.is_verb), None)


def _is_another_event(head: Node, other: Node, verb: Node) -> bool:
    """A clause beside that of `other`, which has a subject of its own or is in both sentences."""
    listed = verb in other.first_conjunct.conjuncts()
    if not listed and (verb.dep not in ("conj", "ccomp", "advcl") or not is_finite(verb)):
        return False
    doer, theirs = subject(verb), subject(other)
    apart = doer and theirs and doer.lemma != theirs.lemma and not is_pronoun(doer)
    rival = any(word.entity in ("DATE", "TIME", "GPE") for word in governed(other))
    return bool(apart) or (_has(head, verb) and (rival or listed))


def _has(node: Node, theirs: Node) -> bool:
    return any(ours.lemma == theirs.lemma for ours in node.sentence if ours is not node)


def _same_doer(verb: Node, other: Node) -> bool:
    """Nothing shows that a verb with an understood subject is about someone else in the other."""
    ours, theirs = subject(verb), subject(other) if other.is_verb else None
    if not ours or not theirs or ours.pos != "PROPN" or theirs.pos != "PROPN":
        return True
    return ours.lemma == theirs.lemma or all(n.lemma != ours.lemma for n in other.sentence)


def is_only_an_option(node: Node, other: Node) -> bool:
    """The other sentence has "X or Y" where this one has plain X."""
    return scope.is_disjunct(other) and not scope.is_disjunct(node)


def is_complete(node: Node, other: Node, phrase: Phrase, ignored: tuple[Node, ...]) -> bool:
    """The phrase has every restriction that either sentence has here, in no broader words."""
    exact = [word for word in phrase.words if word.exact or word.text in PRONOUNS]
    skipped = {below for top in ignored for below in top.subtree()}
    said = {part for word in exact if word.node for part in word.node.parts}
    covered = {word.other for word in exact}
    return {node, *(scope.restrictions(node) - skipped)} <= {word.node for word in exact} and all(
        found in covered or found.parts <= said for found in scope.restrictions(other)
    )


def twin_subtree(node: Node, other: Node, left_out: tuple[Node, ...]) -> dict[Node, Node]:
    """The subtree's nodes with their twins, if the other sentence has it word for word.

    Such a subtree needs no trust in either parse, except where it meets the rest.
    """
    skipped = {below for child in left_out for below in child.subtree()}
    span = [below for below in node.subtree() if below not in skipped]
    while span[-1].dep == "cc" and span[-1] is not node:
        span.pop()
    start = other.index - (node.index - span[0].index)
    twins = other.sentence[max(start, 0) : start + len(span)]
    if len(span) < 4 or span[-1].index - span[0].index >= len(span):
        return {}
    if [ours.word for ours in span] != [twin.word for twin in twins]:
        return {}
    pairs, run = dict(zip(span, twins, strict=True)), set(twins)
    for ours, twin in pairs.items():
        limited = scope.is_downward(twin) or scope.quantifier(twin)
        if limited and not scope.restrictions(twin) <= run:
            return {}
        if ours is node:
            continue
        # "The firm sued" is not in "the lawyer of the firm sued", nor in "a former firm sued".
        if twin.head not in run and twin.dep in ("compound", "poss", "pobj"):
            return {}
        extended = not run.issuperset(twin.children)
        if is_only_an_option(ours, twin) or (extended and says_more(ours, twin)):
            return {}
    return pairs


def _pointers(time: Node) -> set[str]:
    """What keeps "this week", "last week" and "the week" apart."""
    return {child.word for child in time.children} & {"this", "that", "last", "next"}
