"""For each node of one sentence, its counterparts in the other and the words true of both."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from generation.intersection.generalization import generalize
from generation.intersection.inflection import PRONOUNS
from generation.intersection.links import GeneralizedLink, Kind, Link
from generation.intersection.syntax.bridges import bridges, is_guess
from generation.intersection.syntax.doubts import Doubt, band
from generation.intersection.syntax.kinship import is_wish_for, kinship
from generation.intersection.syntax.quantities import quantity, shared_amount
from generation.intersection.syntax.roles import (
    is_passive,
    is_pronoun,
    is_relative,
    referents,
    subject,
)
from generation.intersection.syntax.scope import hedge, is_downward
from generation.intersection.syntax.stance import is_report
from generation.intersection.syntax.tree import Node
from generation.intersection.wordclasses import word_set
from generation.language.lexicon import Lexicon
from generation.language.ngrams import word_model

PLACEHOLDERS = word_set("someone something some")
AGED = re.compile(r"a \d+-year-old")
ACTION, ACTION_COST = "do something", 2.2
_PRIVATIVE_PARTS = word_set("ex non anti pro un pre post free elect would vice")
_REMOTE = ("container", "conveyance", "instrumentalit", "structure")  # A car is a "container".
_CONCRETE = word_set("artifact animal food plant")
# In log10. A form so much rarer than its word, such as "informations", is not English.
_RARE_INFLECTION = 1.3
_MAX_TWINS = 3  # Where a word occurs more often, only the aligner can say which is meant.


@dataclass(frozen=True)
class Match:
    """`text` replaces the node's own. `exact` is false where it is broader than either side."""

    other: Node
    text: str | None = None
    exact: bool = True
    cost: float = 0
    doubt: Doubt = ()
    is_bridge: bool = False

    def doubted(self, node: Node, origin: str) -> "Match":
        """With the doubt about a word that is not simply the same in both sentences."""
        if node.lemma == self.other.lemma or node.word == self.other.word:
            return (
                self if origin == "aligned" else replace(self, doubt=("word: same, not aligned",))
            )
        wording = "the other's" if self.text else "its own"
        sense = "synonym" if self.exact else "broader"
        kind = "verb" if node.is_verb else "name" if node.pos == "PROPN" else "other"
        features = f"word: {origin}", f"word: {sense}, {wording}", f"word: {kind}"
        return replace(self, doubt=("word", *features))

    @property
    def is_pronoun(self) -> bool:
        return self.text in PRONOUNS

    @property
    def is_stand_in(self) -> bool:
        """A pronoun or a "someone", which takes the place of a whole noun phrase."""
        return self.is_pronoun or self.text in PLACEHOLDERS or bool(AGED.fullmatch(self.text or ""))

    @property
    def is_generic(self) -> bool:
        """A stand-in or a "do something", which needs none of the node's complements."""
        return self.is_stand_in or self.text == ACTION


class Matcher:
    """Matches for the nodes of `ours`, which is the first sentence if `side` is 0.

    A `daring` one lets a word stand for any that is in its place and not its opposite.
    """

    def __init__(
        self,
        ours: list[Node],
        theirs: list[Node],
        links: Iterable[GeneralizedLink],
        side: int,
        lexicon: Lexicon,
        daring: bool = False,
    ) -> None:
        self._lexicon, self.daring = lexicon, daring
        self._compared: dict[tuple[Node, Node], Match | None] = {}
        self._matches: dict[Node, dict[Node, Match]] = defaultdict(dict)
        self.in_phrase: set[Node] = set()  # Aligned only as part of a longer phrase.
        own, other = ({t.i: node for node in nodes for t in node.span} for nodes in (ours, theirs))
        for link in links:
            here = _distinct(own.get(token.i) for token in link.spans[side])
            there = _distinct(other.get(token.i) for token in link.spans[1 - side])
            self._add_link(here, there, link)
        self._add_runs(ours, theirs)
        for node in ours:
            twins = [twin for twin in theirs if _same_word(node, twin)]
            for twin in twins if len(twins) <= _MAX_TWINS else []:
                self._add(node, twin, "not aligned")
        self._add_bridges(ours)
        # The more that two sentences share, the likelier they are to tell of the same event.
        parts = [{p for n in nodes if n.is_content for p in n.parts} for nodes in (ours, theirs)]
        shared = len(parts[0] & parts[1]) / max(min(map(len, parts)), 1)
        self.overlap = f"overlap {band(shared, 0.3, 0.45, 0.6, 0.8)}"

    def __call__(self, node: Node) -> list[Match]:
        return list(self._matches[node].values())

    def _add(self, node: Node, other: Node, origin: str) -> None:
        if other not in self._matches[node] and (match := self.compare(node, other)):
            self._matches[node][other] = match.doubted(node, origin)

    def _add_bridges(self, ours: list[Node]) -> None:
        twins = {node: list(self._matches[node]) for node in ours}
        taken = {twin for node in ours for twin in twins[node] if _same_word(node, twin)}
        for node in ours:
            if taken.isdisjoint(twins[node]) or node.is_slight:
                for other, doubt in bridges(
                    node, twins.__getitem__, taken, self._lexicon, self.daring
                ):
                    if not is_guess(doubt) or (is_report(node) and is_report(other)):
                        self._add(node, other, "in place")
                    bridge = Match(other, exact=False, doubt=doubt, is_bridge=True)
                    self._matches[node].setdefault(other, bridge)

    def _add_runs(self, ours: list[Node], theirs: list[Node]) -> None:
        """Within three words or more that both sentences have, each word is its twin's."""
        first, second = ([node.word for node in nodes] for nodes in (ours, theirs))
        runs = SequenceMatcher(None, first, second, autojunk=False).get_matching_blocks()
        for start, their_start, size in runs:
            for step in range(size if size > 2 else 0):
                twin = theirs[their_start + step]
                self._matches[ours[start + step]][twin] = Match(twin)

    def _add_link(self, here: list[Node], there: list[Node], link: GeneralizedLink) -> None:
        if not here or not there:
            return
        if len(here) == len(there) == 1:
            whole = here[0].span in link.spans and there[0].span in link.spans
            if whole and link.kind == Kind.SAME and len(link.first) + len(link.second) > 2:
                self._matches[here[0]].setdefault(there[0], Match(there[0]))
            self._add(here[0], there[0], "aligned")
            return
        top, their_top = (min(n, key=lambda x: len(list(x.ancestors()))) for n in (here, there))
        # "Bill Clinton" names whom "Clinton" does, and still says more.
        longer = {node.word for node in there} < {node.word for node in here}
        for node in here:
            if twin := next((other for other in there if _same_word(node, other)), None):
                self._add(node, twin, "aligned")
            elif link.kind == Kind.SAME and not quantity(node) and not longer:
                self._matches[node][their_top] = Match(their_top)
                self.in_phrase.add(node)
        self._add(top, their_top, "aligned")

    def rivals(self, verb: Node) -> list[Node]:
        """Verbs of the other sentence that have this verb's subject, whatever they mean."""
        doer = subject(verb)
        twins = [match.other for match in self(doer)] if doer else []
        return [
            other
            for other in (twins[0].sentence if twins else [])
            if other.is_verb and (theirs := subject(other)) and set(twins) & set(referents(theirs))
        ]

    def compare(self, node: Node, other: Node) -> Match | None:
        """What can stand in the node's place if the two speak of the same thing."""
        if (node, other) not in self._compared:
            self._compared[node, other] = self._compare(node, other)
        return self._compared[node, other]

    def _compare(self, node: Node, other: Node) -> Match | None:
        ours, theirs = quantity(node), quantity(other)
        if ours and theirs:
            amount = shared_amount(ours, theirs)
            same = ours.qualifier == theirs.qualifier
            if not same and node.index and node.sentence[node.index - 1].word == "a":
                return None  # No "about" fits after an article.
            return Match(other, None if same else amount, same) if amount else None
        if node.word == other.word or (hedge(node) and hedge(node) == hedge(other)):
            return Match(other)
        if len(node.span) > 1 or len(other.span) > 1:
            return _compare_compounds(node, other)
        if node.lemma == other.lemma and not is_pronoun(node):
            return Match(other)
        if is_relative(node) or is_relative(other):
            return None
        if is_wish_for(node, other):
            return Match(other, exact=False)
        (link,) = generalize([Link(node.span, other.span)], self._lexicon)
        if link.kind == Kind.CONFLICT or not link.wordings[0]:
            return None
        verbs = node.is_verb and other.is_verb and not is_report(node)
        if verbs and link.kind == Kind.SAME and not kinship(node, other, self._lexicon):
            return None  # The paraphrase pairs also hold "killed" and "wounded".
        text = " ".join(link.wordings[0][0])
        if link.kind == Kind.CONCEPT and not (is_report(node) and is_report(other)):
            generic = text in PLACEHOLDERS or text.startswith(("some ", *_REMOTE))
            # A hypernym of two actions or ideas is seldom what either sentence meant by them.
            concrete = self._is_concrete(node) and self._is_concrete(other)
            return Match(other, text, False, 0.6) if concrete and not generic else None
        if node.tag == other.tag and text != node.span.text and link.kind != Kind.CONCEPT:
            text = other.text
        if text == node.span.text:
            return Match(other, exact=link.kind == Kind.SAME)
        usual, fitted = (word_model().score(w.split(), False, False) for w in (other.text, text))
        known = fitted > usual - _RARE_INFLECTION
        if node.is_noun and node.tag != other.tag and not known:
            return Match(other, exact=False, cost=0.5)  # "data" beside "information"
        return Match(other, text, exact=False) if known and _same_frame(node, other) else None

    def _is_concrete(self, node: Node) -> bool:
        return node.pos == "NOUN" and self._lexicon.noun_class(node.lemma) in _CONCRETE


def is_deed(node: Node) -> bool:
    """A verb that "do something" can stand for."""
    stative = node.lemma in ("be", "have") or is_report(node) or node.child("ccomp")
    return node.is_verb and not (stative or is_passive(node) or is_downward(node))


def _same_word(node: Node, other: Node) -> bool:
    if node.word == other.word:
        return node.is_content or node.pos == "PRON"
    alike = node.stem == other.stem or not node.parts.isdisjoint(other.parts)
    return alike and node.is_content and other.is_content


def _compare_compounds(node: Node, other: Node) -> Match | None:
    """A compound stands if the other sentence has all its parts, hyphenated or not."""
    if node.word.replace(" ", "") == other.word.replace(" ", ""):
        return Match(other)
    if not _PRIVATIVE_PARTS.isdisjoint(other.parts - node.parts) or quantity(other):
        return None
    nearby = other.sentence[max(other.index - 2, 0) : other.index + 3]
    if node.parts <= {part for near in nearby for part in near.parts}:
        return Match(other, exact=node.parts >= other.parts)
    return None


def _same_frame(node: Node, other: Node) -> bool:
    """A word can take another's place only if it takes the same kinds of complement."""
    if is_report(node) and is_report(other):
        told = node.lemma == "tell" and node.child("dobj", "dative") and other.lemma != "say"
        return not told and not is_passive(node)
    if not node.is_verb:
        return node.child("prep") is None or other.child("prep") is not None
    frames = [
        {child.dep.replace("nsubjpass", "dobj") for child in verb.children}
        & {"dobj", "prt", "xcomp", "ccomp"}
        for verb in (node, other)
    ]
    return frames[0] == frames[1] and "prt" not in frames[0]


def _distinct(nodes: Iterable[Node | None]) -> list[Node]:
    return [node for node in dict.fromkeys(nodes) if node]
