"""How far a sentence stands behind each of its clauses, and who is said to make the claim."""

from enum import IntEnum
from functools import lru_cache

from generation.intersection.syntax.roles import (
    SUBJECT,
    is_finite,
    is_infinitive,
)
from generation.intersection.syntax.scope import (
    NEGATIVE_VERBS,
    PAUSES,
    is_condition,
    is_disjunct,
    is_downward,
    is_negated,
    is_set_off,
    is_universal,
    modality,
)
from generation.intersection.syntax.tree import Node
from generation.intersection.syntax.valency import CLAUSE, share
from generation.intersection.wordclasses import STATEMENT_VERBS, word_set


class Stance(IntEnum):
    ASSERTED = 0
    REPORTED = 1
    OPEN = 2  # Supposed, wanted, denied, asked about or one of several options.


_REPORTS = (STATEMENT_VERBS - word_set("deny believe think")) | word_set(
    "tweet recall conclude indicate contend maintain post read estimate quote stress complain point"
)
_FACTIVES = word_set(
    "know find reveal show discover learn realize prove disclose mean rule see determine notice "
    "remember regret trouble surprise glad sad angry aware clear"
)
_SURMISES = word_set("certain sure confident convinced appear seem")
_ATTITUDES = word_set(
    "deny believe think doubt fear hope wish expect suspect assume imagine suppose ask wonder "
    "predict demand request propose recommend urge want worry feel pretend dream promise be seem "
    "appear allow let require speculate threaten vow ensure consider decide agree dispute order "
    "avoid risk stop quit plan try"
)
_WISHES = word_set("want wish hope need seek look imagine dream require demand")
_IMPLICATIVES = word_set("manage begin start continue help force go keep end cause lead leave make")
_ACCUSATIONS = word_set(
    "accuse suspect charge allegation accusation claim report suspicion describe news"
)
_FEARS = word_set("fear worry concern afraid believe think suspect")
_PROVEN = word_set("convict guilty conviction")
_RESULTS = word_set("find leave see have get")  # "was found stabbed", "had it restored"
_OUTCOMES = word_set("retain clinch")
_EFFORTS = word_set("need fight battle struggle work seek aim bid move go come travel offer")
_TRUE_AFTER = word_set("after by since while despite upon in with for")


def is_report(verb: Node) -> bool:
    went = verb.lemma == "report" and any(child.word == "to" for child in verb.having("prep"))
    return verb.is_verb and verb.lemma in _REPORTS and not (went and not verb.child("ccomp"))


def sources(node: Node) -> list[Node]:
    """Each "said" or "according to" that this clause is directly the content of."""
    found = [c for c in node.children if c.word == "according" or _is_attribution(c)]
    head = node.head
    return [*found, head] if head and node.dep in ("ccomp", "xcomp") and is_report(head) else found


def _is_attribution(verb: Node) -> bool:
    """A ", police said" that the parser hung from what they said."""
    if not is_report(verb) or verb.dep not in ("parataxis", "ccomp", "conj", "dep", "advcl"):
        return False
    speaker = verb.child(*SUBJECT)
    if not speaker or verb.child("mark", "xcomp") or (verb.child("dobj") and verb.lemma != "tell"):
        return False
    opening = min(speaker.subtree()[0], verb, key=lambda node: node.index)
    content_follows = any(clause.index > verb.index for clause in verb.having("ccomp"))
    return not content_follows and not PAUSES.isdisjoint(opening.marks_before)


def nearest_sources(node: Node) -> list[Node]:
    below = None
    for clause in (node, *node.ancestors()):
        if found := [said for said in sources(clause) if said is not below]:
            return found
        below = clause
    return []


@lru_cache(1024)
def stance(node: Node) -> Stance:
    """How far the sentence stands behind this node's being so."""
    found, below = Stance.ASSERTED, None
    for step in (node, *node.ancestors()):
        if any(said is not below for said in sources(step)) or _is_alleged(step):
            found = Stance.REPORTED
        if _is_presupposed(step):
            # A report covers what is presupposed inside it; a wish or a denial does not.
            return max(found, Stance.REPORTED if nearest_sources(step) else Stance.ASSERTED)
        if _is_open(step) and not _is_alleged(step):
            return Stance.OPEN
        below = step
    return found


def _is_alleged(verb: Node) -> bool:
    """As in "accused of stealing", "claims that he stole" and "fears that he may steal"."""
    above = [*verb.ancestors()][: 2 if verb.dep == "pcomp" else 1]
    if not above or not verb.is_verb or is_disjunct(verb):
        return False
    content = verb.dep == "pcomp" or (verb.dep == "acl" and verb.child(*SUBJECT))
    accused = content and above[-1].lemma in _ACCUSATIONS
    feared = verb.dep in ("ccomp", "acl") and above[-1].lemma in _FEARS and modality(verb) == "may"
    surmised = verb.dep == "ccomp" and above[-1].lemma in _SURMISES
    rumoured = verb.dep == "xcomp" and above[-1].word in ("thought", "believed")
    if not (accused or feared or surmised or rumoured):
        return False
    outer = [above[-1]] if feared else verb.ancestors()
    return not any(is_negated(node) or node.lemma in NEGATIVE_VERBS for node in outer)


def _is_presupposed(node: Node) -> bool:
    if node.dep == "pcomp" and node.subtree()[0].word in ("how", "why"):
        return is_finite(node) and not any(map(is_negated, node.ancestors()))
    if node.dep == "relcl" and is_finite(node) and "," in node.subtree()[0].marks_before:
        return bool(node.head and not is_universal(node.head) and not is_negated(node.head))
    if node.dep in ("relcl", "acl") and node.is_verb and not node.child("mark", "aux"):
        # "To fix a flaw that let thieves in" grants the flaw, as "if a flaw let them in" does not.
        described = node.tag != "VB" and node.head and node.head.is_noun
        limits = (is_downward(n) or is_universal(n) or is_disjunct(n) for n in node.ancestors())
        wished = node.tag != "VBD" and any(n.lemma in _WISHES for n in node.ancestors())
        if described and not (any(limits) or wished or "?" in node.sentence[-1].marks_after):
            return True
    if not node.is_noun or is_universal(node) or is_negated(node):
        return False
    if node.dep == "dobj" and node.head and node.head.lemma == "lack":
        return False
    return node.pos == "PROPN" or any(
        child.dep == "poss" or child.word in ("the", "this", "these") for child in node.children
    )


def _is_open(node: Node) -> bool:
    head = node.head
    if is_disjunct(node) or is_condition(node):
        return True
    if not head:
        return "?" in node.subtree()[-1].marks_after
    if _is_outcome(node):
        return False
    if node.dep == "conj":
        return node.is_verb and head.is_verb and _shares_negation(node, head)
    unreal = is_negated(head) or modality(head) is not None or head.lemma in NEGATIVE_VERBS
    if node.dep in ("ccomp", "xcomp", "oprd") and head.lemma in _RESULTS and node.tag == "VBN":
        return unreal or is_infinitive(node)
    if node.dep == "ccomp":
        if is_spliced(node):
            return False
        return unreal or head.lemma not in _REPORTS | _FACTIVES | _IMPLICATIVES
    if node.dep in ("xcomp", "oprd"):
        if node.tag == "VBG" and head.lemma not in _ATTITUDES:
            return unreal
        hearsay = is_report(head) and head.child("auxpass") and head.lemma != "tell"
        return unreal or not (hearsay or head.lemma in _IMPLICATIVES)
    if node.dep == "pcomp":
        proven = head.head is not None and head.head.lemma in _PROVEN and not is_negated(head.head)
        return not (head.word in _TRUE_AFTER or proven)
    if node.dep in ("advcl", "acl", "relcl", "csubj"):
        content = node.dep == "acl" and node.child("mark")
        bound = node.dep != "advcl" or not is_finite(node)
        general = bound and (unreal or is_universal(head))
        return is_infinitive(node) or bool(content) or general
    if node.dep in ("nsubj", "nsubjpass", "dobj", "attr", "prep"):
        absent = node.word == "without" or (head.lemma == "lack" and node.dep == "dobj")
        return absent or is_negated(head) or modality(head) not in (None, "will")
    return False


def _is_outcome(verb: Node) -> bool:
    """The "to retain the title" of "won on points to retain the title", which did come about."""
    head = verb.head
    if not head or verb.dep != "advcl" or verb.lemma not in _OUTCOMES or not is_infinitive(verb):
        return False
    attempt = head.lemma in _ATTITUDES or head.lemma in _EFFORTS
    return head.tag == "VBD" and not attempt and not is_negated(head)


def is_spliced(clause: Node) -> bool:
    """A main clause of its own, which the parser hangs from its neighbour as a complement."""
    head = clause.head
    if not head or clause.dep != "ccomp" or is_report(head) or clause.child("mark"):
        return False
    complete = head.lemma == "be" or head.child("dobj", "acomp", "xcomp", "advcl")
    if head.lemma in _ATTITUDES and not complete:
        return False
    if head.is_verb and is_finite(clause) and not _takes_clause(head):
        return True
    return clause.index < head.index or is_set_off(clause)


def _takes_clause(verb: Node) -> bool:
    known = _ATTITUDES | _FACTIVES | _IMPLICATIVES
    return verb.lemma in known or share(f"{verb.lemma} verb", CLAUSE, if_rare=1) > 0


def _shares_negation(verb: Node, first: Node) -> bool:
    """A later conjunct falls under the first one's negation."""
    contrast = any(cc.word == "but" for cc in first.having("cc"))
    return is_negated(first) and not contrast and not verb.child(*SUBJECT, "aux", "auxpass")
