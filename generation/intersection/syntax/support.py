"""Whether the other sentence relates two words as this one does. Alignment alone does not say.

Each function gives the doubt that is left, or None where the two conflict.
"""

from generation.intersection.syntax import conflicts, scope
from generation.intersection.syntax.connectives import PLAIN, connective, likeness
from generation.intersection.syntax.doubts import Doubt, band
from generation.intersection.syntax.paths import path, same_run
from generation.intersection.syntax.roles import (
    SUBJECT,
    filler,
    is_finite,
    is_infinitive,
    is_past,
    is_pronoun,
    referents,
    subject,
    subject_role,
)
from generation.intersection.syntax.stance import stance
from generation.intersection.syntax.tree import Node

_KINDS = {
    **dict.fromkeys(["amod", "nmod"], "adjective"),
    **dict.fromkeys(["relcl", "acl"], "relative"),
    **dict.fromkeys(["xcomp", "ccomp", "acomp", "oprd"], "complement"),
    **dict.fromkeys(["advcl", "pcomp"], "clause"),
    **{dep: dep for dep in ("compound", "nummod", "poss", "appos", "advmod")},
}


def predicate(node: Node, other: Node) -> Doubt | None:
    """For a node that keeps its own negation, modals and hedges."""
    if conflicts.says_more(node, other):
        return None
    if not node.is_verb:
        return ()
    ours, theirs = _mood(node), _mood(other)
    if ours == theirs:
        return ()
    return "mood", f"mood: {ours} for {theirs}", f"mood: {ours}", f"mood: for {theirs}"


def _mood(verb: Node) -> str:
    if not verb.is_verb:
        return "no verb"
    if modal := scope.modality(verb):
        return "will" if modal == "will" else "modal"
    if is_finite(verb):
        return "past" if is_past(verb) else "present"
    return "infinitive" if is_infinitive(verb) else "participle"


def argument(role: str, verb: Node, other: Node, node: Node, twin: Node) -> Doubt | None:
    """For `node` as the agent or patient of `verb`."""
    holder = filler(other, role)
    if holder and twin in referents(holder):
        return ("argument: same role",) if twin is holder else ("argument: named with it",)
    if not (holder and holder in twin.ancestors()) and same_run(verb, node, other, twin):
        return ("argument: same words",)
    phrasal = verb.child("prt") and verb.lemma == other.lemma and twin.dep == "pobj"
    if phrasal or conflicts.has_another_role(role, other, twin):  # "called off" and "called for"
        return None
    if not holder:
        place = "free"
    elif is_pronoun(holder):
        place = "a pronoun's"
    else:
        place = "around it" if holder in twin.ancestors() else "taken"
    their_role = "a subject" if twin.dep in SUBJECT else "no subject"
    features = f"{role}: place {place}", f"{role}: {their_role} there"
    return *features, *_link(role, verb, other, node, twin)


def modifier(head: Node, other: Node, word: str | None, node: Node, twin: Node) -> Doubt | None:
    """For `node` as a modifier of `head`, introduced by the connective `word`."""
    if same_run(head, node, other, twin):
        return ("modifier: same words",)
    if conflicts.belongs_elsewhere(head, other, word, node, twin):
        return None
    if node.first_conjunct.dep in ("relcl", "acl") and twin.is_verb and subject(node) is head:
        return argument(subject_role(node), node, twin, head, other)
    kind = _kind(head, node)
    features = _link(kind, head, other, node, twin)
    if word:
        before = twin.sentence[max(twin.index - 6, 0) : twin.index]
        near = "near" if any(earlier.word == word for earlier in before) else "not near"
        sort = "plain" if word in PLAIN else "marked"
        features += (f"connective: {sort}, {likeness(word, twin)}", f"connective: {sort}, {near}")
    elif connective(twin):
        features += ("connective: only there",)
    if node.is_verb and stance(twin) > stance(node):
        features += ("link: less certain there",)
    return features


def _kind(head: Node, node: Node) -> str:
    if node.entity in ("DATE", "TIME") and node.first_conjunct.dep in ("pobj", "npadvmod"):
        return "time"
    if kind := _KINDS.get(node.first_conjunct.dep):
        return kind
    if node.entity in ("GPE", "LOC", "FAC"):
        return "place"
    return "verb's phrase" if head.is_verb else "noun's phrase"


def _link(kind: str, head: Node, other: Node, node: Node, twin: Node) -> Doubt:
    route = path(other, twin)
    order = "same" if (node.index < head.index) == (twin.index < other.index) else "other"
    close = "near" if len(route.between) < 2 else "far"
    return (
        "link",
        kind,
        f"{kind}: {route.direction}, {close}",
        f"link: {route.shape}",
        f"link: {order} order, distance {band(abs(twin.index - other.index), 4, 8, 15)}",
        f"link: own distance {band(abs(node.index - head.index), 4, 8, 15)}",
        f"link: {'same' if head.lemma == other.lemma else 'other'} head, {close}",
        f"link: {'same' if node.stem == twin.stem else 'other'} word, {close}",
        f"link: {'a modifier' if twin.dep in ('compound', 'amod', 'poss') else 'a head'} there",
        f"link: {'a pause' if _is_parted(other, twin) else 'no pause'} there",
        f"link: {'a pause' if _is_parted(head, node) else 'no pause'} here",
    )


def _is_parted(first: Node, second: Node) -> bool:
    start, end = sorted((first.index, second.index))
    return any(node.marks_before for node in first.sentence[start + 1 : end + 1])
