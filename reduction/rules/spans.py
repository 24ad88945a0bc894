"""The spans that `guarded` may delete.

A span is a dependent with all that hangs from it, or the frame around reported speech, as in
“Police said that”. So spans nest, and the ends of a sentence are places like any other.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from generation.english import word_set
from reduction.mining.sentence import Sentence
from reduction.rules import guards
from reduction.rules.qualifiers import qualifiers

REPORTING_VERBS = word_set(
    "say tell report announce confirm state add note write reveal show find learn declare explain "
    "warn admit insist argue believe think know mean guess suggest indicate claim acknowledge "
    "clarify demonstrate stress assert maintain disclose discover conclude observe inform "
    "emphasize emphasise reiterate predict estimate concede allege affirm prove"
)


@dataclass(frozen=True, slots=True)
class Span:
    """Token positions, in order. `head` is the token that the others depend on.

    `bare` are the words that no smaller span can take from it. `needed` counts the other words
    of the sentence that must stay if it does.
    """

    positions: tuple[int, ...]
    head: int
    relation: str
    bare: tuple[int, ...]
    needed: int


class Tree:
    """A sentence's dependencies, looking down."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence, self.tokens = sentence, sentence.tokens
        self.children: list[list[int]] = [[] for _ in self.tokens]
        self.below = [[position] for position in range(len(self.tokens))]
        for position, token in enumerate(self.tokens):
            if token.head != position:
                self.children[token.head].append(position)
            for ancestor in self.ancestors(position):
                self.below[ancestor].append(position)
        self.words = [position for position, token in enumerate(self.tokens) if token.is_word]

    def child(self, position: int, *relations: str) -> int | None:
        return next((i for i in self.children[position] if self.tokens[i].dep in relations), None)

    def ancestors(self, position: int) -> Iterator[int]:
        while self.tokens[position].head != position:
            position = self.tokens[position].head
            yield position


def optional_spans(tree: Tree) -> list[Span]:
    """Every span that the guards allow, the longest first. Spans hold words only."""
    inside, words = guards.uncuttable(tree.sentence), set(tree.words)
    allowed, qualifying = [], list(qualifiers(tree.tokens))
    for head, relation, members in _constituents(tree):
        own = members & words
        cuts = (cut for run in _runs(tree, sorted(own)) for cut in run)
        negated = guards.has_negation([tree.tokens[i] for i in own])
        overstates = any(
            not own.isdisjoint(one.needed(tree.below)) and words & {*tree.below[one.host]} - own
            for one in qualifying
        )
        if own and own != words and not negated and not overstates and inside.isdisjoint(cuts):
            allowed.append((own, head, relation))
    allowed.sort(key=lambda entry: -len(entry[0]))
    spans = []
    for own, head, relation in allowed:
        bare = own.difference(*(other for other, *_ in allowed if other < own))
        needed = words.difference(own, *(other for other, *_ in allowed if not other >= own))
        spans.append(Span(tuple(sorted(own)), head, relation, tuple(sorted(bare)), len(needed)))
    return spans


def _runs(tree: Tree, positions: Sequence[int]) -> list[tuple[int, int]]:
    """The words at these positions as stretches, start and end, that no other word interrupts."""
    found: list[tuple[int, int]] = []
    for position in positions:
        if found and not any(t.is_word for t in tree.tokens[found[-1][1] : position]):
            found[-1] = (found[-1][0], position + 1)
        else:
            found.append((position, position + 1))
    return found


def _constituents(tree: Tree) -> Iterator[tuple[int, str, set[int]]]:
    for position, token in enumerate(tree.tokens):
        members = set(tree.below[position])
        if token.head == position:
            yield position, "sentence", members
            if (reported := reported_clause(tree, position)) is not None:
                yield _frame(tree, position, reported)
        elif guards.is_optional(tree.tokens, tree.children, position):
            if token.dep == "conj":
                siblings = tree.children[token.head]
                before = {max(min(members) - 1, 0), *(i for i in siblings if i < position)}
                members |= {i for i in before if tree.tokens[i].dep == "cc"}
            yield position, token.dep, members


def _frame(tree: Tree, verb: int, reported: int) -> tuple[int, str, set[int]]:
    tokens = tree.tokens
    that = {i for i in tree.children[reported] if tokens[i].dep == "mark"}
    frame = set(tree.below[verb]) - set(tree.below[reported]) | that
    speaker, subject = tree.child(verb, "nsubj"), tree.child(reported, "nsubj", "nsubjpass")
    if speaker is not None and subject is not None and speaker < verb < subject:
        plural = tokens[speaker].tag in ("NNS", "NNPS")
        if tokens[subject].word in (("they",) if plural else ("it", "he", "she")):
            # “Acme said it will move” becomes “Acme will move”, so the pronoun is not orphaned.
            return verb, "own frame", frame - set(tree.below[speaker]) | {subject}
    return verb, "frame", frame


def reported_clause(tree: Tree, verb: int) -> int | None:
    """The head of a clause that this verb reports, if that clause can stand alone."""
    clauses = [i for i in tree.children[verb] if tree.tokens[i].dep == "ccomp"]
    if tree.tokens[verb].lemma not in REPORTING_VERBS or not clauses:
        return None
    clause = max(clauses, key=lambda i: len(tree.below[i]))
    dependents = [tree.tokens[i] for i in tree.children[clause]]
    finite = any(t.tag in ("VBD", "VBP", "VBZ", "MD") for t in (tree.tokens[clause], *dependents))
    subject = any(t.dep in ("nsubj", "nsubjpass", "expl", "csubj") for t in dependents)
    asked = tree.tokens[min(tree.below[clause])].tag.startswith("W") and clause > verb
    marked = any(t.dep == "mark" and t.word != "that" for t in dependents)
    return clause if finite and subject and not asked and not marked else None
