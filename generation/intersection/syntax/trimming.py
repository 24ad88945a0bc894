"""Clauses cut down to their shared words and whatever connects them. A model must check these."""

from collections.abc import Iterator

from generation.intersection.syntax import grammar, realizer, roles, scope
from generation.intersection.syntax.matching import Match, Matcher
from generation.intersection.syntax.phrases import Phrase, Word, added, joined
from generation.intersection.syntax.stance import Stance, is_report, stance
from generation.intersection.syntax.statements import ties
from generation.intersection.syntax.tree import Node
from generation.intersection.wordclasses import word_set

# What a word of one sentence alone costs, where a shared one gains 1. Each gives its own cut.
_UNSHARED_COSTS = (0.45, 1.1, 2.5)
_UNSHARED_FACT_COST = 6  # A name, a number or a date has no paraphrase.
_SPEAKERS = word_set("i me we us you")
_MAX_NODES = 70


def trimmed(nodes: list[Node], matcher: Matcher) -> Iterator[Phrase]:
    """Each clause that could be a sentence, at each cost of a word that is not shared."""
    for verb in filter(_heads_a_sentence, nodes if len(nodes) <= _MAX_NODES else []):
        theirs = [stance(match.other) for match in matcher(verb) if match.other.is_verb]
        weakest = max(stance(verb), min(theirs, default=Stance.ASSERTED))
        if weakest == Stance.OPEN:
            continue
        opening = added("it", "is", "reported", "that") if weakest else Phrase()
        without = [*ties(verb), *filter(roles.is_relative, verb.children)]
        for cost in _UNSHARED_COSTS:
            yield opening + realizer.unquoted(_trim(verb, matcher, cost, without))


def _heads_a_sentence(verb: Node) -> bool:
    if not (verb.is_verb and verb.child(*roles.SUBJECT) and roles.is_finite(verb)):
        return False
    relative = any(map(roles.is_fronted, verb.children)) and verb.dep != "advcl"
    bare_report = is_report(verb) and not verb.child("ccomp", "xcomp", "dobj")
    return not relative and not bare_report


def _trim(node: Node, matcher: Matcher, cost: float, without: list[Node]) -> Phrase:
    pieces = {node: _word(node, matcher, cost)}
    for child in node.children:
        if child in without or child.dep in ("cc", "preconj"):
            continue
        phrase, kept = _trim(child, matcher, cost, []), joined(pieces.values())
        if phrase.score > (kept + phrase).echoes - kept.echoes or _is_needed(child, node):
            listed = child.dep == "conj"
            pieces[child] = _listed(child, phrase) if listed else realizer.punctuated(child, phrase)
    phrase = joined(pieces[piece] for piece in sorted(pieces, key=lambda piece: piece.index))
    return realizer.as_written(node, phrase)


def _listed(conjunct: Node, phrase: Phrase) -> Phrase:
    """A later conjunct after its conjunction, or after a comma if more are to come."""
    if not phrase.nodes.isdisjoint(conjunct.conjuncts()[1:]):
        return realizer.COMMA + phrase
    members = conjunct.first_conjunct.conjuncts()
    return added(next((cc.word for n in members for cc in n.having("cc")), "and")) + phrase


def _is_needed(child: Node, head: Node) -> bool:
    determines = child.dep in ("det", "predet", "poss") or child.word == "few"
    disjunct = child.dep == "conj" and scope.is_disjunct(child)
    grammatical = grammar.is_function_word(child) or grammar.is_required(child, head, Match(head))
    return determines or disjunct or grammatical


def _word(node: Node, matcher: Matcher, cost: float) -> Phrase:
    match = min(
        (m for m in matcher(node) if not m.is_bridge), key=lambda match: match.cost, default=None
    )
    if not match:
        fact = node.pos in ("PROPN", "NUM") or node.entity or node.word in _SPEAKERS
        slight = not node.is_content or node.token.is_stop
        loss = _UNSHARED_FACT_COST if fact and node.pos != "DET" else cost * (0.15 if slight else 1)
        return Phrase((Word(node.text, node, gain=-loss),))
    if not node.is_content or node.token.is_stop:
        gain = 0.05
    else:
        gain = 1 if node.word[:5] == match.other.word[:5] or node.parts & match.other.parts else 0.3
    reworded = match.text and not match.is_stand_in and not match.cost
    text = match.text if match.text and reworded else node.text
    return Phrase((Word(text, node, match.other, gain=gain),))
