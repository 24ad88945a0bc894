"""From clauses to candidate sentences, ranked by what they keep and how they read."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise, takewhile

from generation.intersection.syntax import realizer, roles
from generation.intersection.syntax.clauses import Clause, clauses
from generation.intersection.syntax.doubts import Doubt
from generation.intersection.syntax.matching import Matcher
from generation.intersection.syntax.phrases import Phrase, Word, added, joined
from generation.intersection.syntax.search import Price, Search
from generation.intersection.syntax.tree import Node
from generation.intersection.wordclasses import word_set
from generation.language.lexicon import Lexicon
from generation.language.ngrams import word_model

_FIRST_CLAUSES = 3
_SPEAKER = word_set("i me my we us our")  # These would change their meaning after a "that".
_MAX_CLAUSES = 3
_LEAST_GAIN = 2  # With so many shared words, even a clumsy clause beats no output.
_JOINING_COST, _SECOND_REPORT_COST = 0.3, 1.0
_FLUENCY_WEIGHT = 0.1
_ECHO_COST = 0.7  # For a word said twice, or a second "something".


@dataclass(frozen=True)
class Candidate:
    text: str
    score: float
    doubts: tuple[Doubt, ...] = ()
    guesses: tuple[str, ...] = ()


@dataclass(frozen=True)
class Side:
    """One sentence as the tree to prune."""

    nodes: list[Node]
    matcher: Matcher


def compose(sides: list[Side], lexicon: Lexicon, price: Price) -> list[Candidate]:
    """Each of the best clauses alone, and followed by those that add what it leaves out."""

    @cache
    def ranked(said: frozenset[str], used: frozenset[Node]) -> list[Clause]:
        searches = [(side.nodes, Search(side.matcher, lexicon, said, price)) for side in sides]
        found = [
            replace(clause, phrase=clause.phrase.charged(_awkwardness(clause.phrase)))
            for nodes, search in searches
            if any(map(search.is_new, nodes))
            for clause in clauses(nodes, search, used)
            if clause.score > _JOINING_COST or (not used and clause.phrase.gain >= _LEAST_GAIN)
        ]
        return sorted(found, key=lambda clause: -clause.score)

    found = []
    for first in ranked(frozenset(), frozenset())[:_FIRST_CLAUSES]:
        chosen = [first]
        while True:
            found.append(_candidate(chosen))
            if len(chosen) == _MAX_CLAUSES or first.score < _JOINING_COST or first.is_slight:
                break
            further = [c for c in ranked(_said(chosen), _used(chosen)) if _is_new(c, chosen)]
            if not further:
                break
            chosen.append(further[0])
    return sorted(found, key=lambda candidate: -candidate.score)


def _candidate(chosen: list[Clause]) -> Candidate:
    sentence, doubts = _sentence(chosen), joined(_phrases(chosen)).doubts
    guesses = tuple(word.text for word in sentence.words if word.guessed)
    return Candidate(realizer.realize(sentence), _score(chosen), doubts, guesses)


def _score(chosen: list[Clause]) -> float:
    reports = {(c.hearsay, c.reporters) for c in chosen if c.hearsay or c.source}
    cost = _JOINING_COST * (len(chosen) - 1) + _SECOND_REPORT_COST * max(len(reports) - 1, 0)
    return sum(clause.score for clause in chosen) - cost


def _phrases(chosen: list[Clause]) -> list[Phrase]:
    return [phrase for clause in chosen for phrase in (clause.phrase, clause.source) if phrase]


def _said(chosen: list[Clause]) -> frozenset[str]:
    return frozenset(
        part
        for phrase in _phrases(chosen)
        for word in phrase.words
        if word.gain
        for node in (word.node, word.other)
        if node
        for part in (node.stem, *node.parts)
    )


def _used(chosen: list[Clause]) -> frozenset[Node]:
    words = [word for clause in chosen for word in clause.phrase.words]
    return frozenset(node for word in words for node in (word.node, word.other) if node)


def _is_new(clause: Clause, chosen: list[Clause]) -> bool:
    repeats = any(not clause.phrase.nodes.isdisjoint((c.root, c.other)) for c in chosen)
    return clause.score > _JOINING_COST and not repeats


def _awkwardness(phrase: Phrase) -> float:
    """How much less likely the words at each cut are than with no context, by the word model."""
    model = word_model()
    state, total, previous = model.start(), 0.0, None
    for word in (*phrase.words, *added(".").words):
        node = word.node
        as_written = node and previous and node.index == previous.index + 1
        for token in word.text.split():
            score, state = model.step(state, token)
            if not as_written:
                total += max(model.score([token], bos=False, eos=False) - score, 0)
        previous = node or (None if word.text.isalnum() else previous)
    vague = sum(word.text.endswith("something") for word in phrase.words)
    return _FLUENCY_WEIGHT * total + _ECHO_COST * (phrase.echoes + max(vague - 1, 0))


def _sentence(chosen: list[Clause]) -> Phrase:
    """Plain claims come first, so that no report seems to cover them, nor they a reported one."""
    groups: dict[tuple[bool, frozenset[Node]], list[Clause]] = {}
    for clause in sorted(chosen, key=lambda c: (c.hearsay, bool(c.source), _position(c))):
        groups.setdefault((clause.hearsay, clause.reporters), []).append(clause)
    phrase = Phrase()
    for group in groups.values():
        body, first = _conjoined(group), group[0]
        if first.source and first.source_follows and len(groups) == 1 and not first.hearsay:
            body = body + realizer.COMMA + first.source
        elif first.source and first.source.words[0].text == "according":
            body = first.source + realizer.COMMA + body
        elif first.source and any(word.text.lower() in _SPEAKER for word in body.words):
            body = first.source + realizer.quoted(body)
        elif first.source:
            body = first.source + added("that") + body
        if first.hearsay:
            body = added("it", "is", "reported", "that") + body
        phrase += (added(",", "and") if phrase.words else Phrase()) + body
    return phrase


def _position(clause: Clause) -> float:
    return sum(node.index / len(node.sentence) for node in (clause.root, clause.other))


def _conjoined(group: list[Clause]) -> Phrase:
    """Clauses joined by "and". Those with one subject give it once, in its fullest form."""
    runs = [[group[0]]]
    for before, clause in pairwise(group):
        if _doers(before) & _doers(clause):
            runs[-1].append(clause)
        else:
            runs.append([clause])
    phrase = Phrase()
    for run in runs:
        subjects, predicates = zip(*map(_halves, run), strict=True)
        claims = [Phrase(predicates[0])]
        claims += [Phrase(_without_helpers(later, predicates[0])) for later in predicates[1:]]
        phrase += (added(",", "and") if phrase.words else Phrase()) + Phrase(max(subjects, key=len))
        phrase += realizer.listed(claims, "and") if len(claims) > 1 else claims[0]
    return phrase


def _without_helpers(predicate: tuple[Word, ...], first: tuple[Word, ...]) -> tuple[Word, ...]:
    """One "was" serves two verbs: "was shot and killed"."""
    ours, theirs = (
        [w.text for w in takewhile(lambda w: not w.node or w.node.dep in roles.AUXILIARY, words)]
        for words in (predicate, first)
    )
    negated = any(word.node and word.node.dep == "neg" for word in (*predicate, *first))
    return predicate[len(ours) :] if ours == theirs and not negated else predicate


def _doers(clause: Clause) -> set[tuple[Node, str]]:
    """The subject, in both sentences, unless an adjunct that only this clause has precedes it."""
    subject = roles.subject(clause.root) if clause.root.is_verb else None
    opening = [word for word in _halves(clause)[0] if word.node]
    if not subject or not {word.node for word in opening} <= set(subject.subtree()):
        return set()
    words = [word for word in opening if word.node is subject]
    return {(node, word.text) for word in words for node in (word.node, word.other) if node}


def _halves(clause: Clause) -> tuple[tuple[Word, ...], tuple[Word, ...]]:
    """The words before the verb and its helpers, and the rest."""
    root, words = clause.root, clause.phrase.words
    if not root.is_verb:
        return (), words
    verbs = {root, *roles.auxiliaries(root), *root.having("advmod", "neg")}
    start = next(n for n, word in enumerate(words) if word.node in verbs)
    if start and not words[start - 1].node and words[start - 1].text.isalpha():
        start -= 1  # The "was" that a participle was given.
    return words[:start], words[start:]
