"""What a system made of a sentence, and why."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from reduction.mining.sentence import Sentence


@dataclass(frozen=True, order=True)
class Deletion:
    """A span of the sentence, with the rule behind it in the paper's notation."""

    start: int
    end: int
    rule: str


@dataclass(frozen=True)
class Reduction:
    """`deletions` are in order, do not overlap, and count characters of `sentence`."""

    sentence: str
    text: str
    deletions: tuple[Deletion, ...]
    words_removed: int
    rules_matched: int

    def runs(self) -> list[tuple[str, str]]:
        """The sentence in pieces, each with the rule that deleted it, or with none."""
        runs, at = [], 0
        for deletion in self.deletions:
            runs.append((self.sentence[at : deletion.start], ""))
            runs.append((self.sentence[deletion.start : deletion.end], deletion.rule))
            at = deletion.end
        return [*runs, (self.sentence[at:], "")]


def reduction(sentence: Sentence, deletions: Iterable[Deletion], rules_matched: int) -> Reduction:
    """Carry out deletions whose positions count tokens."""
    tokens, deletions = sentence.tokens, sorted(deletions)
    gone = {position for d in deletions for position in range(d.start, d.end)}
    kept = [position for position in range(len(tokens)) if position not in gone]
    pieces = [sentence.excerpt(position, position + 1) for position in kept[:1]]
    for left, right in pairwise(kept):
        pieces += [
            (" " if _spaced(sentence, left, right) else ""),
            sentence.excerpt(right, right + 1),
        ]
    first = next((place for place, position in enumerate(kept) if tokens[position].is_word), None)
    opening = next(filter(str.isalpha, sentence.text), "")
    if (
        first is not None
        and kept[first] > first
        and opening.isupper()
        and pieces[2 * first].islower()
    ):
        pieces[2 * first] = pieces[2 * first].capitalize()
    return Reduction(
        sentence=sentence.text,
        text="".join(pieces),
        deletions=tuple(
            Deletion(tokens[d.start].start, tokens[d.end - 1].end, d.rule) for d in deletions
        ),
        words_removed=sentence.count_words(gone),
        rules_matched=rules_matched,
    )


def _spaced(sentence: Sentence, left: int, right: int) -> bool:
    """Whether a space stands between two kept tokens. Marks keep the side that they clung to."""
    tokens = sentence.tokens
    after = tokens[left].end < tokens[left + 1].start
    before = tokens[right - 1].end < tokens[right].start
    if right == left + 1:
        return after
    opens = not tokens[left].is_word and not after
    closes = not tokens[right].is_word and not before
    return not (opens or closes)
