"""Words of one sentence alone that connect shared ones, and what in the other may mean the same."""

from collections import Counter
from collections.abc import Callable, Iterator

from generation.intersection.syntax import scope
from generation.intersection.syntax.doubts import Doubt, band
from generation.intersection.syntax.kinship import clash, is_close, kinship
from generation.intersection.syntax.paths import governed, governor
from generation.intersection.syntax.roles import (
    AGENT,
    PATIENT,
    SUBJECT,
    filler,
    is_classifier,
    is_partitive,
    is_past,
    subject,
)
from generation.intersection.syntax.tree import Node
from generation.intersection.wordclasses import word_set
from generation.language.lexicon import Lexicon
from generation.language.ngrams import word_model

Twins = Callable[[Node], list[Node]]

GUESS = "unrelated"
_MAX_BRIDGES = 2
_NEEDED = word_set("nsubj nsubjpass dobj pobj attr acomp oprd xcomp ccomp pcomp")
# Verbs that add little to the words that they join: "made an arrest", "a letter containing a key".
_LIGHT = word_set(
    "be have do get make take give use include involve contain cause suffer experience occur "
    "happen come go call know name identify base locate measure hold carry"
)
# Whoever did a thing also set out to, as far as a reader minds.
_INTENTS = word_set("be set plan try decide agree schedule time manage begin start seek attempt")


def bridges(
    node: Node, twins: Twins, taken: set[Node], lexicon: Lexicon, daring: bool
) -> Iterator[tuple[Node, Doubt]]:
    """`twins` gives a node's sure counterparts, and `taken` holds all of those.

    Where the other sentence has a word of its own in the very same place, the two are a contrast
    unless the lexicon connects them or the search is `daring`: "sued" and "praised".
    """
    if not _can_bridge(node):
        return
    votes = _places(node, twins, taken)
    rivals = [o for o in votes if o not in taken and _is_parallel(node, o, twins)]
    if any(clash(node, rival, lexicon) for rival in rivals):
        return
    # Nor may it come between a word and what the other sentence says of it: "the farmer's son".
    inner = [twin for dependent in governed(node) for twin in twins(dependent) if node.is_noun]
    contested = bool(rivals) or any(_is_parallel(node, twin, twins) for twin in inner)
    found = []
    for other, neighbours in votes.items():
        own = any(other in twins(dependent) for dependent in governed(node))
        place = "its dependent" if own else "a shared word" if other in taken else "a free word"
        signs = kinship(node, other, lexicon) if other not in taken else []
        idle = not rivals and _is_idle(node, other, place)
        if daring or idle or (is_close(signs) if contested else signs or node.is_verb or not own):
            merit = neighbours + 2 * bool(signs) + idle + (other.pos == node.pos)
            features = [*(signs or [GUESS]), f"{min(neighbours, 3)} neighbours"]
            features += ["idle"] * idle + ["parallel"] * (other in rivals)
            found.append((merit, other, _doubt(node, other, place, features)))
    for _, other, doubt in sorted(found, key=lambda bridge: -bridge[0])[:_MAX_BRIDGES]:
        yield other, doubt


def is_guess(doubt: Doubt) -> bool:
    """Only its place speaks for the word."""
    return f"bridge: {GUESS}" in doubt and "bridge: idle" not in doubt


def _is_parallel(node: Node, other: Node, twins: Twins) -> bool:
    alike = node.pos == other.pos or (node.is_noun and other.pos == "PROPN")
    if not alike or other.lemma in ("be", "have"):
        return False
    if not node.is_verb:
        head = governor(node)
        return head is not None and governor(other) in twins(head) and node.dep == other.dep
    places = [(filler(node, role), filler(other, role)) for role in (AGENT, PATIENT)]
    same = [theirs in twins(ours) for ours, theirs in places if ours and theirs]
    return bool(same) and all(same)


def _doubt(node: Node, other: Node, place: str, features: list[str]) -> Doubt:
    kind = "verb" if node.is_verb else "noun" if node.is_noun else "adjective"
    commonness = band(word_model().score([node.text], False, False), -5.3, -4.5, -3.8)
    same = "the same" if other.pos == node.pos else "another"
    own = [kind, f"{kind} for {place}", f"{kind} for {same} class", f"commonness {commonness}"]
    own += ["a subject"] * (node.dep in SUBJECT) + ["with an object"] * bool(node.child("dobj"))
    return tuple(f"bridge: {feature}" for feature in (*own, *features))


def _is_idle(node: Node, other: Node, place: str) -> bool:
    """It only joins words that the other sentence joins without a word of this kind."""
    if not node.is_verb:
        return place == "its dependent" and (is_partitive(node) or is_classifier(node))
    if node.lemma in _INTENTS and place == "its dependent" and other.is_verb:
        return is_past(node) or not is_past(other) or node.lemma == "be"
    return node.lemma in _LIGHT


def _can_bridge(node: Node) -> bool:
    """Names, numbers and dates have no paraphrases, and a mere modifier connects nothing."""
    plain = node.is_verb or (node.pos in ("NOUN", "ADJ") and not node.entity)
    useful = node.first_conjunct.dep in _NEEDED or bool(governed(node))
    return plain and useful and len(node.span) == 1 and not scope.hedge(node)


def _places(node: Node, twins: Twins, taken: set[Node]) -> Counter[Node]:
    """Where the node's counterpart would be, by how many of the words around it point there."""
    votes: Counter[Node] = Counter()
    dependents = [n for d in governed(node) for n in ([d] if twins(d) else governed(d))]
    if node.is_verb and (doer := subject(node)) and doer not in dependents:
        dependents.append(doer)
    for dependent in dependents:
        for twin in twins(dependent):
            above = [governor(twin)]
            if node.is_verb:
                above.append(next((n for n in twin.ancestors() if n.is_verb), None))
                above += twin.having("acl", "relcl")
            if dependent.dep in ("dobj", "xcomp", "compound", "pobj") and dependent.pos != "PROPN":
                above.append(twin)
            votes.update(dict.fromkeys(filter(None, above), 1))
    if head := governor(node):
        free = (n for twin in twins(head) for n in governed(twin) if n not in taken)
        votes.update(other for other in free if other.pos == node.pos)
    return votes
