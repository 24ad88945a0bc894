"""The best pruning of a subtree, by dynamic programming over nodes and their counterparts."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import takewhile

from generation.intersection.inflection import PRONOUNS, inflect, is_plural
from generation.intersection.syntax import (
    conflicts,
    coordination,
    dependents,
    grammar,
    nouns,
    omissions,
    realizer,
    roles,
    scope,
    support,
)
from generation.intersection.syntax.bridges import is_guess
from generation.intersection.syntax.doubts import Doubt
from generation.intersection.syntax.matching import ACTION, AGED, Match, Matcher
from generation.intersection.syntax.phrases import Phrase, Word, added, best, copied, joined
from generation.intersection.syntax.tree import Node
from generation.intersection.syntax.valency import slot
from generation.language.lexicon import Lexicon

# The doubt about putting a node, matched to a counterpart, in some place; None where it cannot go.
Fit = Callable[[Node, Node], Doubt | None]
Price = Callable[[Doubt], float]

_COORDINATION = ("conj", "cc", "preconj")
_NARROWING = ("in", "on", "at", "by", "with", "for", "of", "to", "from", "near")
# What a word adds to the score, where a content word that both sentences have adds 1.
_AGE_GAIN = 2.0
_SYNONYM_GAIN, _STOP_WORD_GAIN, _FUNCTION_WORD_GAIN, _REPEAT_GAIN = 0.45, 0.3, 0.05, -0.1


class Search:
    """Prunes one sentence. `said` holds words already in the output, which gain nothing again.

    `price` says how many shared words it takes to outweigh a doubt.
    """

    def __init__(
        self, matcher: Matcher, lexicon: Lexicon, said: frozenset[str], price: Price
    ) -> None:
        self.matcher, self.lexicon, self.said, self.price = matcher, lexicon, said, price
        self._built: dict[tuple[Node, Match, tuple[Node, ...]], Phrase | None] = {}

    def doubted(self, phrase: Phrase, doubt: Doubt) -> Phrase:
        if not doubt:
            return phrase
        doubt = (*doubt, self.matcher.overlap)
        return phrase + Phrase(cost=self.price(doubt), doubts=(doubt,))

    def is_new(self, node: Node) -> bool:
        """It is a shared content word that the output lacks so far."""
        shared = node.is_content and any(not match.is_bridge for match in self.matcher(node))
        return shared and node.stem not in self.said and not node.parts <= self.said

    def word(self, node: Node, match: Match) -> Phrase:
        fresh = node.parts - self.said if node.stem not in self.said else set()
        text, alike = match.text or node.text, node.stem == match.other.stem
        if match.text == ACTION:
            text, gain = f"{inflect('do', node.tag)} something", 0.0
        elif AGED.fullmatch(text):
            gain = _AGE_GAIN
        elif match.is_stand_in or (match.is_bridge and not alike):
            gain = 0
        elif not node.is_content or node.is_slight:
            gain = _STOP_WORD_GAIN if node.is_content and fresh else _FUNCTION_WORD_GAIN
        elif node in self.matcher.in_phrase:
            gain = _STOP_WORD_GAIN
        elif fresh:
            gain = len(fresh & match.other.parts) or (1 if alike else _SYNONYM_GAIN)
        else:
            gain = _REPEAT_GAIN
        word = Word(text, node, match.other, match.exact, gain, is_guess(match.doubt))
        return self.doubted(Phrase((word,), match.cost), match.doubt)

    def phrase(self, node: Node, match: Match, without: tuple[Node, ...] = ()) -> Phrase | None:
        """A node with its best dependents, but not its conjuncts nor those in `without`."""
        key = node, match, without
        if key not in self._built:
            self._built[key] = self._build(node, match, without)
        return self._built[key]

    def _build(self, node: Node, match: Match, without: tuple[Node, ...]) -> Phrase | None:
        other = match.other
        doubt = () if match.is_stand_in else support.predicate(node, other)
        if doubt is None:
            return None
        left_out = (*without, *node.having(*_COORDINATION))
        if not match.text and (twins := conflicts.twin_subtree(node, other, left_out)):
            whole = joined(self.word(ours, Match(theirs)) for ours, theirs in twins.items())
            return self.doubted(realizer.with_source_marks(list(twins), whole), doubt)
        chosen = self._dependents(node, match, left_out)
        if chosen is None:
            return None
        phrase = self._assemble(node, match, chosen, weakened=False)
        if match.is_stand_in:
            return replace(phrase, plural=match.text in ("they", "them", "some", "people"))
        if scope.is_downward(node) and not conflicts.is_complete(node, other, phrase, without):
            return _restricted(node, other, phrase, without)
        quantifier = scope.quantifier(node)
        if quantifier and not conflicts.is_complete(node, other, phrase, (quantifier,)):
            chosen.pop(quantifier, None)
            phrase = self._assemble(node, match, chosen, weakened=True)
        cost = omissions.total_cost(node, match, chosen, left_out)
        return self.doubted(realizer.as_written(node, phrase).charged(cost), doubt)

    def _dependents(
        self, node: Node, match: Match, left_out: tuple[Node, ...]
    ) -> dict[Node, Phrase] | None:
        """Those that the grammar needs and those that pay; None if a needed one cannot be had."""
        chosen: dict[Node, Phrase] = {}
        optional: dict[Node, Phrase] = {}
        for child in node.children:
            if child in left_out or not grammar.can_depend(child, match):
                continue
            required = grammar.is_required(child, node, match)
            found = dependents.dependent(self, child, node, match.other, required)
            if found and match.text == ACTION and child.dep == "dobj":
                found = added("involving", cost=0.5) + found
            if found:
                (chosen if required or grammar.is_function_word(child) else optional)[child] = found
            elif required:
                return None
        kept = joined([self.word(node, match), *chosen.values()])
        for child, found in sorted(optional.items(), key=lambda option: -option[1].score):
            if (kept + found).score > kept.score - omissions.omission_cost(child, match):
                chosen[child], kept = found, kept + found
        if node.is_verb:
            chosen |= dependents.lifted(self, node, match.other, kept.nodes, left_out)
        if cost := omissions.bareness_cost(node, match, chosen, left_out):
            cure = max(filter(slot, optional), key=lambda c: optional[c].score, default=None)
            if cure and optional[cure].score > -cost:
                chosen[cure] = optional[cure]
        chosen = dict(sorted(chosen.items(), key=lambda piece: piece[0].index))
        if node.is_verb or match.is_stand_in:
            return chosen
        return nouns.without_stranded(node, match.other, chosen)

    def _assemble(
        self, node: Node, match: Match, chosen: dict[Node, Phrase], weakened: bool
    ) -> Phrase:
        pieces = {child: realizer.punctuated(child, found) for child, found in chosen.items()}
        pieces[node] = self.word(node, match)
        if not match.is_stand_in and (node.is_noun or node.child("det")):
            article = nouns.determiner(node, match, list(chosen), weakened)
            opening = [c for c in pieces if c.dep not in ("advmod", "mark") or c is node]
            first = node.child("det") or min(opening, key=lambda piece: piece.index)
            pieces[first] = article + pieces.get(first, Phrase())
        phrase = joined(pieces[piece] for piece in sorted(pieces, key=lambda piece: piece.index))
        subject = node.child(*roles.SUBJECT) or node
        if subject in chosen and (plural := nouns.number(subject, chosen[subject])) is not None:
            phrase = realizer.agreeing(phrase, [*node.having(*roles.AUXILIARY), node], plural)
        return phrase

    def coordinated(self, node: Node, found: list[Phrase | None], least: int = 1) -> Phrase | None:
        return coordination.coordinated(self, node, found, least)

    def slot(
        self, node: Node, fit: Fit, least: int = 1, without: tuple[Node, ...] = ()
    ) -> Phrase | None:
        """The best that can stand where a node and its conjuncts stand."""
        found = [best(self._options(member, fit, without)) for member in node.conjuncts()]
        return self.coordinated(node, found, least)

    def _matched(self, node: Node, fit: Fit, without: tuple[Node, ...]) -> Iterator[Phrase | None]:
        for match in self.matcher(node):
            doubt = fit(node, match.other)
            if doubt is None or conflicts.is_only_an_option(node, match.other):
                continue
            if not ("link" in doubt and (match.text in PRONOUNS or roles.is_pronoun(match.other))):
                phrase = self.phrase(node, match, without)
                yield phrase and self.doubted(phrase, doubt)

    def _options(self, node: Node, fit: Fit, without: tuple[Node, ...]) -> Iterator[Phrase | None]:
        yield from self._matched(node, fit, without)
        for noun in roles.inner_nouns(node):
            found = [best(self._matched(member, fit, ())) for member in noun.conjuncts()]
            if phrase := self.coordinated(noun, found):
                possessive = copied(*node.having("case"))
                inner = replace(phrase + possessive, plural=is_plural(noun.token))
                yield self.doubted(inner.charged(0.05), (f"inner noun: {noun.dep}",))


def _restricted(
    node: Node, other: Node, phrase: Phrase, without: tuple[Node, ...]
) -> Phrase | None:
    """Put back this sentence's own restrictions: "did not vote" entails "did not vote in May"."""
    skipped = {below for top in without for below in top.subtree()}
    kept = phrase.nodes
    missing = scope.restrictions(node) - skipped - kept
    words = {word.node: word for word in phrase.words if word.node}
    if len(missing) > 3 or any(word.text != own.text for own, word in words.items()):
        return None
    for restriction in missing:
        top = [restriction, *takewhile(lambda above: above not in kept, restriction.ancestors())][
            -1
        ]
        if top.dep not in ("amod", "compound") and top.word not in _NARROWING:
            return None
        words |= {below: Word(below.text, below) for below in top.subtree()}
    full = replace(phrase, words=tuple(words[own] for own in sorted(words, key=lambda n: n.index)))
    unchanged = all(word.node or not word.text.isalpha() for word in phrase.words)
    if not unchanged or not conflicts.is_complete(node, other, full, without):
        return None
    return full.charged(0.4 * len(missing))
