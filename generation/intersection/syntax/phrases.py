"""Partial outputs: words that remember where they came from, and what choosing them cost."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from generation.intersection.syntax.doubts import Doubt
from generation.intersection.syntax.tree import Node


@dataclass(frozen=True)
class Word:
    """`node` is None for a word that the grammar added, and `other` for one with no counterpart."""

    text: str
    node: Node | None = None
    other: Node | None = None
    exact: bool = True
    gain: float = 0
    guessed: bool = False  # Only one sentence has it, and only its place speaks for it.

    @cached_property
    def key(self) -> object:
        return self.node.stem if self.node and self.gain > 0.5 else id(self)


@dataclass(frozen=True)
class Phrase:
    """`plural` is None while the phrase has the number that it had in its sentence."""

    words: tuple[Word, ...] = ()
    cost: float = 0
    plural: bool | None = None
    doubts: tuple[Doubt, ...] = ()

    @cached_property
    def gain(self) -> float:
        """A word that is said twice gains once."""
        return sum({word.key: word.gain for word in self.words}.values())

    @property
    def score(self) -> float:
        return self.gain - self.cost

    @property
    def nodes(self) -> set[Node]:
        return {word.node for word in self.words if word.node}

    @property
    def echoes(self) -> int:
        """How often a shared word is said again."""
        twins = [word.key for word in self.words if word.gain >= 1]
        return len(twins) - len(set(twins))

    def __add__(self, other: Phrase) -> Phrase:
        words, doubts = self.words + other.words, self.doubts + other.doubts
        return Phrase(words, self.cost + other.cost, self.plural, doubts)

    def charged(self, cost: float) -> Phrase:
        return Phrase(self.words, self.cost + cost, self.plural, self.doubts)


def added(*texts: str, cost: float = 0) -> Phrase:
    return Phrase(tuple(map(Word, texts)), cost)


def copied(*nodes: Node) -> Phrase:
    return Phrase(tuple(Word(node.text, node) for node in nodes))


def joined(phrases: Iterable[Phrase]) -> Phrase:
    return sum(phrases, Phrase())


def best(phrases: Iterable[Phrase | None]) -> Phrase | None:
    return max(filter(None, phrases), key=lambda phrase: phrase.score, default=None)
