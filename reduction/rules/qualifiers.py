"""The words that qualify a claim. A reduction that keeps the claim must keep them too."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from generation import hedges
from reduction.mining.sentence import Token
from reduction.rules.guards import NEGATIONS

_CONDITIONS = hedges.CONDITIONS | {"whether"}
_VERBAL = ("VB", "MD")


class Qualifier(NamedTuple):
    """The token `cue` qualifies the token `host`. A `whole` cue needs its whole subtree."""

    cue: int
    host: int
    whole: bool = False

    def needed(self, below: Sequence[Sequence[int]]) -> Sequence[int]:
        return below[self.cue] if self.whole else [self.cue]


def qualifiers(tokens: Sequence[Token]) -> Iterator[Qualifier]:
    for at, token in enumerate(tokens):
        head = token.head
        following = at + 1 if at + 1 < len(tokens) and tokens[at + 1].is_word else at
        if token.word in _CONDITIONS:
            clause = head if token.dep in ("mark", "advmod") else at
            if token.dep != "amod" and token.tag not in ("VBD", "VBZ"):
                yield Qualifier(clause, _clause_of(tokens, clause), whole=True)
        elif token.word == "long" and _between_as(tokens, at):
            yield Qualifier(at, _clause_of(tokens, at), whole=True)
        elif token.word == "without":
            continue  # It says something of its own, and the rest is true without it.
        elif token.word in NEGATIONS or token.dep == "neg" or token.word == "too":
            yield Qualifier(at, _clause_of(tokens, at))
            yield Qualifier(at, following)
        elif token.word in hedges.HEDGES and not token.tag.startswith("NN") and token.dep != "ROOT":
            # The parser often hangs a hedge from the wrong word, so its neighbour holds it too.
            yield Qualifier(at, head)
            if token.tag.startswith(("RB", "JJ")):
                yield Qualifier(at, following)
        elif token.word in hedges.DOUBTFUL_MODALS and token.tag == "MD":
            yield Qualifier(at, head)
        elif token.word == "or" and token.dep == "cc":
            others = (i for i, t in enumerate(tokens) if t.head == head and t.dep == "conj")
            yield from (Qualifier(cue, head) for cue in (at, *others))


def _between_as(tokens: Sequence[Token], at: int) -> bool:
    around = [token.word for token in tokens[max(at - 1, 0) : at + 2]]
    return around[0] in ("as", "so") and around[-1] == "as" and tokens[at + 1].dep == "mark"


def _clause_of(tokens: Sequence[Token], at: int) -> int:
    """The nearest verb above a token, or the root."""
    at = tokens[at].head
    while tokens[at].head != at and not tokens[at].tag.startswith(_VERBAL):
        at = tokens[at].head
    return at
