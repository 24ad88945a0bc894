"""Lists that lose some of their members."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from generation.intersection.inflection import is_plural
from generation.intersection.syntax import dependents, realizer, roles, scope
from generation.intersection.syntax.phrases import Phrase, Word, added, copied
from generation.intersection.syntax.tree import Node

if TYPE_CHECKING:
    from generation.intersection.syntax.search import Search


def coordinated(
    search: Search, node: Node, found: list[Phrase | None], least: int = 1
) -> Phrase | None:
    """A list of what was `found` for each conjunct. "Or" cannot lose any."""
    members = node.conjuncts()
    if len(members) == 1:
        return found[0] if least == 1 or is_plural(node.token) else None
    kept = [(member, phrase) for member, phrase in zip(members, found, strict=True) if phrase]
    kept = [(member, phrase) for member, phrase in kept if phrase.score > 0] or kept[:1]
    if len(kept) < least or (scope.is_disjunct(node) and len(kept) < len(members)):
        return None
    first, phrase = kept[0]
    if first is not node:
        if not (shared := _inherited(search, node, first, phrase)):
            return None
        phrase = search.doubted(shared + phrase, ("later conjunct", f"later conjunct: {node.pos}"))
    if len(kept) == 1:
        return replace(phrase, plural=phrase.plural or is_plural(first.token))
    conjunction = next((cc.word for member in members for cc in member.having("cc")), ",")
    if conjunction not in ("or", "nor", "but", ","):
        conjunction = "and"
    # What follows the whole list hangs from its first member: "ships and planes in Porto".
    end = next((n for n, w in enumerate(phrase.words) if _follows(w, kept[-1][0])), None)
    shared = Phrase(phrase.words[end:] if end else ())
    opening = replace(phrase, words=phrase.words[: end or None])
    phrase = realizer.listed([opening, *(later for _, later in kept[1:])], conjunction) + shared
    return realizer.as_written(node, phrase) if len(kept) == len(members) else phrase


def _inherited(search: Search, dropped: Node, first: Node, phrase: Phrase) -> Phrase | None:
    """What a dropped first conjunct held for the rest: a subject, auxiliaries, an article."""
    opening = copied(*dropped.having("mark"))
    if not dropped.is_verb and dropped.child(*roles.SUBJECT):
        return None
    if dropped.is_verb and not first.child(*roles.SUBJECT):
        doer = dropped.child(*roles.SUBJECT)
        twin = next((word.other for word in phrase.words if word.node is first), None)
        if doer and roles.is_relative(doer):
            opening += copied(doer)
        elif doer:
            role = roles.subject_role(first)
            stated = twin and dependents.argument(search, doer, first, twin, role, True)
            if not stated:
                return None
            opening += stated
        return opening + copied(*(a for a in roles.auxiliaries(first) if a.head is dropped))
    if first.tag == "NN" and not first.child("det", "poss") and dropped.child("det", "poss"):
        return opening + (copied(*dropped.having("det")) if dropped.child("det") else added("the"))
    return opening


def _follows(word: Word, node: Node) -> bool:
    return word.node is not None and word.node.index > node.index
