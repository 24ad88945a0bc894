"""What limits a claim: negation, modality, hedges, and where nothing may be dropped."""

from functools import lru_cache

from generation.intersection.syntax.quantities import quantity
from generation.intersection.syntax.roles import (
    SUBJECT,
    auxiliaries,
    is_finite,
    is_infinitive,
    subject,
)
from generation.intersection.syntax.tree import Node
from generation.intersection.wordclasses import word_set

_CONDITIONS = word_set("if unless whether provided assuming lest until should once")
_NEGATIVES = word_set("not never no neither nor nobody nothing none hardly barely scarcely rarely")
NEGATIVE_VERBS = word_set("deny refuse fail ban bar prohibit forbid prevent lack doubt decline")
_EVIDENTIALS = word_set("allegedly reportedly supposedly purportedly")
_HEDGES = {
    **dict.fromkeys(word_set("former ex onetime formerly"), "past"),
    **dict.fromkeys(word_set("fake false mock counterfeit bogus falsely wrongly"), "false"),
    **dict.fromkeys(word_set("almost nearly virtually"), "almost"),
    **dict.fromkeys(word_set("attempted failed"), "attempted"),
    **dict.fromkeys(word_set("vice deputy assistant"), "deputy"),
    **dict.fromkeys(word_set("future prospective proposed planned") | {"would be"}, "future"),
    **dict.fromkeys(
        word_set(
            "alleged suspected accused purported supposed reported apparent possible potential "
            "presumed probable apparently possibly potentially probably perhaps maybe likely "
            "seemingly presumably"
        )
        | _EVIDENTIALS,
        "unsure",
    ),
}
_MODALS = {
    **dict.fromkeys(word_set("will 'll ’ll wo shall"), "will"),
    **dict.fromkeys(word_set("would 'd ’d"), "will"),
    **dict.fromkeys(word_set("may might could"), "may"),
    **dict.fromkeys(word_set("can ca"), "can"),
    **dict.fromkeys(word_set("should must ought"), "should"),
}
_UNIVERSALS = word_set("all every each any most few only")
_RANKS = word_set("1th last sole")
PAUSES = word_set(", -- — – - ( : ;")


def is_disjunct(node: Node) -> bool:
    members = node.first_conjunct.conjuncts()
    words = {cc.word for member in members for cc in member.having("cc") if cc.index > member.index}
    return not words.isdisjoint(("or", "nor"))


def is_condition(node: Node) -> bool:
    if node.dep == "prep":
        return node.word in ("unless", "barring", "provided", "assuming", "pending")
    return any(mark.word in _CONDITIONS for mark in node.having("mark"))


def is_negative(node: Node) -> bool:
    """A word that negates its head. "Not only" does not."""
    following = node.sentence[node.index + 1 : node.index + 2]
    emphatic = any(word.word in ("only", "just") for word in following)
    numbered = (
        node.pos == "PROPN" or node.dep in ("nmod", "compound") or "." in node.span.text
    )  # "No. 5"
    longer = node.word == "longer" and any(child.word == "no" for child in node.children)
    return longer or (node.word in _NEGATIVES and not emphatic and not numbered)


@lru_cache(1024)
def is_negated(node: Node) -> bool:
    if any(is_negative(child) for child in node.children if child.dep != "intj"):
        return True
    arguments = [subject(node), *node.having("dobj", "attr")] if node.is_verb else []
    return any(
        is_negative(child)
        for argument in arguments
        if argument and argument is not node.head
        for child in [argument, *argument.having("det", "preconj")]
    )


def modality(verb: Node) -> str | None:
    if verb.head is None and is_infinitive(verb):
        return "will"  # A headline: "Council to vote".
    return next((_MODALS.get(aux.word) for aux in auxiliaries(verb) if aux.tag == "MD"), None)


def hedge(node: Node) -> str | None:
    """The kind of a modifier without which its head would claim more: "alleged", "former"."""
    modifies = node.dep in ("amod", "advmod", "compound", "nmod")
    return _HEDGES.get(node.word) if modifies else None


def hedges(node: Node) -> set[str]:
    titles = node.having("compound", "nmod") if node.entity == "PERSON" else []
    modifiers = [*node.children, *(child for title in titles for child in title.children)]
    return {kind for child in modifiers if (kind := hedge(child))}


def quantifier(noun: Node) -> Node | None:
    """The word that makes a noun's restrictions part of the claim: "all", "only", "largest"."""
    for child in noun.children:
        if child.index < noun.index and child.dep in ("det", "predet", "amod", "advmod"):
            ranks = child.word in _RANKS and noun.entity not in ("DATE", "TIME", "PERSON")
            most = child.tag == "JJS" or any(degree.tag == "RBS" for degree in child.children)
            definite = any(c.word == "the" or c.dep == "poss" for c in noun.children)
            if child.word in _UNIVERSALS or (definite and (ranks or most)):
                return child
    return None


def is_universal(noun: Node) -> bool:
    return any(child.word in ("all", "every", "each", "any") for child in noun.children)


def is_downward(node: Node) -> bool:
    """Dropping a restriction here, or using a broader word, would claim more."""
    negative = node.word == "without" or (node.is_verb and node.lemma in NEGATIVE_VERBS)
    doer = node.child(*SUBJECT)
    limited = doer is not None and any(map(_sets_a_limit, [doer, *doer.children]))
    return negative or limited or is_negated(node) or is_condition(node)


def _sets_a_limit(node: Node) -> bool:
    amount = quantity(node)
    article = node.index and node.sentence[node.index - 1].word in ("a", "the")  # "a few"
    return (node.word in ("few", "only") and not article) or bool(
        amount and amount.bound == "upper"
    )


def is_set_off(node: Node) -> bool:
    """Commas, dashes or brackets part it from its head."""
    span = node.subtree()
    before = node.head is not None and node.index < node.head.index
    return not PAUSES.isdisjoint(span[-1].marks_after if before else span[0].marks_before)


def restrictions(node: Node) -> set[Node]:
    """The content words under a node that narrow what it says, as opposed to asides."""
    found = set()
    for child in node.children:
        aside = is_set_off(child) and child.dep not in ("conj", "amod", "ccomp")
        clause = child.dep == "advcl" and child.child(*SUBJECT) and not is_condition(child)
        outside = child.dep in SUBJECT and not is_condition(node) and not is_negated(child)
        if (
            aside
            or _dates_a_refusal(child, node)
            or clause
            or (child.dep == "conj" and child.is_verb and is_finite(child))
            or (outside and node.is_verb)
            or child.word in _IDLE
        ):
            continue
        if child.is_content and not is_negative(child):
            found.add(child)
        if child.pos != "PROPN":  # A name picks out the same thing without its modifiers.
            found |= restrictions(child)
    return found


def _dates_a_refusal(child: Node, verb: Node) -> bool:
    """Whoever "refused on Monday" refused. Only what is refused falls under the denial."""
    timed = any(node.entity in ("DATE", "TIME") for node in (child, *child.having("pobj")))
    dated = timed and (child.dep == "npadvmod" or child.word == "on")
    return dated and verb.lemma in NEGATIVE_VERBS and not is_negated(verb)


_IDLE = word_set("also still however even just now either really actually then so longer")
