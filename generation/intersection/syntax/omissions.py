"""What it costs to leave out a dependent that the grammar allows to go, and a reader misses."""

from collections.abc import Collection

from generation.intersection.syntax.grammar import completes, is_intransitive
from generation.intersection.syntax.matching import Match
from generation.intersection.syntax.roles import is_passive
from generation.intersection.syntax.scope import is_set_off
from generation.intersection.syntax.tree import Node
from generation.intersection.syntax.valency import ADJUNCT, COMPLEMENT, frame, share, slot

_SOFTENED = 0.4  # One complement can make up for another: "sentenced for life".
_PARTICIPLE_COST, _LOST_OBJECT_COST = 1.2, 3
# Above these shares of a word's uses, doing without a complement costs shared words.
_OPTIONAL_SHARE, _OMISSION_COST = 0.3, 7
_BARE_SHARE, _BARENESS_COST = 0.75, 14


def _lost_object(verb: Node, other: Node) -> bool:
    """The parser hung its object elsewhere, so pruning leaves it none."""
    active = verb.is_verb and not is_passive(verb) and verb.dep != "relcl"
    bare = active and not verb.child("dobj", "ccomp", "xcomp", "attr", "conj")
    return bare and other.child("dobj") is not None and not is_intransitive(verb)


def omission_cost(child: Node, match: Match) -> float:
    """For leaving out a dependent that its head usually has: the "to ruins" of "was reduced"."""
    kind = slot(child)
    if not kind or not child.head or match.is_generic:
        return 0
    if child is not next(c for c in child.head.children if slot(c) == kind) or is_set_off(child):
        return 0
    usual = share(frame(child.head), kind)
    return max(usual - _OPTIONAL_SHARE, 0) * _OMISSION_COST


def bareness_cost(
    head: Node, match: Match, kept: Collection[Node], left_out: Collection[Node]
) -> float:
    """For leaving a word with none of its complements, where it seldom stands so: "remained"."""
    if match.is_generic or any(map(completes, left_out)):
        return 0
    if any(completes(child) and child.dep != "dobj" for child in kept):
        return 0
    if _lost_object(head, match.other):
        return _LOST_OBJECT_COST
    if head.dep == "acl" and not kept:
        return _PARTICIPLE_COST  # "The men killed were buried" is hard to read.
    if not any(map(slot, head.children)) or (head.is_noun and len(kept) > 0):
        return 0
    return max(share(frame(head), COMPLEMENT) - _BARE_SHARE, 0) * _BARENESS_COST


def total_cost(
    head: Node, match: Match, kept: Collection[Node], left_out: Collection[Node]
) -> float:
    gaps = [child for child in head.children if child not in kept and child not in left_out]
    cost = sum(omission_cost(child, match) for child in gaps)
    cost *= _SOFTENED if any(slot(child) not in (None, ADJUNCT) for child in kept) else 1
    return cost + bareness_cost(head, match, kept, left_out)
