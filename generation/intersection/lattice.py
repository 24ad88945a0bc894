"""The lattice of all candidate intersections (section 4.4 and figure 1)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from spacy.tokens import Doc, Span

from generation.intersection.abstraction import Abstraction
from generation.intersection.anchors import anchors, detached, merged, with_wordings
from generation.intersection.links import GeneralizedLink, Kind, Words
from generation.intersection.wordclasses import is_content, lemma
from generation.language.lexicon import Lexicon

START_WORD, END_WORD = "<s>", "</s>"
CONTEXT = 3  # The words of history in a 4-gram model.
# A link's later wordings are borrowed from the other sentence, and may not suit their new place.
BORROWING_COST = 0.3
# Times a sentence's unaligned share, on each of its paths: the sentence that is nearer to being the
# intersection makes the sounder frame.
DISTANCE_COST = 2.0


@dataclass(frozen=True)
class Phrase:
    """One wording of a link. `side` is its sentence, 0 or 1, or None if it suits both."""

    link: int
    words: Words
    side: int | None = None


@dataclass(frozen=True)
class Path:
    """Words that lead from one phrase to another, made from the sentence `side`.

    `before` and `after` are that sentence's words around the two phrases.
    """

    source: Phrase
    target: Phrase
    words: Words
    side: int
    cost: float = 0
    before: Words = ()
    after: Words = ()


@dataclass(frozen=True)
class Lattice:
    """Links are numbered in the first sentence's order, between dummies for the start and end.

    The paths of side 0 lead through them in that order, so there is always a route.
    """

    links: tuple[tuple[Phrase, ...], ...]
    paths: tuple[Path, ...]

    @property
    def start(self) -> Phrase:
        return self.links[0][0]

    @property
    def end(self) -> Phrase:
        return self.links[-1][0]


@dataclass(frozen=True)
class Route:
    """Paths from start to end through one phrase of each link, and their decoder's score."""

    paths: tuple[Path, ...]
    score: float
    timed_out: bool = False

    @property
    def words(self) -> Words:
        return tuple(word for path in self.paths for word in path.words + path.target.words)[:-1]


def build_lattice(links: Sequence[GeneralizedLink], lexicon: Lexicon) -> Lattice | None:
    """None where the sentences share no content."""
    anchored = anchors(links)
    if not anchored:
        return None
    runs = merged(anchored)
    phrases = (
        (Phrase(0, (START_WORD,)),),
        *(_phrases(number, link) for number, link in enumerate(runs, 1)),
        (Phrase(len(runs) + 1, (END_WORD,)),),
    )
    paths: list[Path] = []
    for side in (0, 1):
        doc = runs[0].spans[side].doc
        said = {t.i: link.wordings[side][0] for link in anchored for t in link.spans[side]}
        shared = {
            t.i for link in with_wordings(links) if link.kind is Kind.SAME for t in link.spans[side]
        }
        theirs = set(map(lemma, runs[0].spans[1 - side].doc))
        shared |= {token.i for token in doc if is_content(token) and lemma(token) in theirs}
        spans = [doc[:0], *(link.spans[side] for link in runs), doc[len(doc) :]]
        paths += _paths(side, spans, phrases, Abstraction(doc, said, shared, lexicon))
    return Lattice(phrases, tuple(paths))


def _phrases(number: int, link: GeneralizedLink) -> tuple[Phrase, ...]:
    first, second = (
        [(detached(words[0], span[0]), *words[1:]) for words in wordings]
        for span, wordings in zip(link.spans, link.wordings, strict=True)
    )
    # Changing sentence at a phrase is safe only if the phrase has the same role in both.
    same_role = _roles(link.first) == _roles(link.second)
    shared = [words for words in first if same_role and words in second]
    phrases = [Phrase(number, words, None if words in shared else 0) for words in first]
    return (*phrases, *(Phrase(number, words, 1) for words in second if words not in shared))


def _roles(span: Span) -> list[str]:
    return [t.dep_ for t in span if t.head == t or not span.start <= t.head.i < span.end]


def _paths(
    side: int, spans: Sequence[Span], phrases: Sequence[Sequence[Phrase]], plan: Abstraction
) -> Iterator[Path]:
    doc: Doc = spans[0].doc
    text = (START_WORD, *(token.text for token in doc), END_WORD)
    distance = DISTANCE_COST * (1 - sum(map(len, spans)) / len(doc))
    order = [0, *sorted(range(1, len(spans) - 1), key=lambda n: spans[n].start), len(spans) - 1]
    for left, right in pairwise(order):
        before = text[: spans[left].start + 1][-CONTEXT:] if left else ()
        after = text[spans[right].end + 1 :][:CONTEXT] if len(spans[right]) else ()
        sources, targets = (
            [p for p in phrases[n] if p.side in (side, None)] for n in (left, right)
        )
        own = tuple(token.lower_ for token in spans[right])
        keeps_own = any(tuple(map(str.lower, target.words)) == own for target in targets)
        wordings = plan.paths(spans[left].end, spans[right].start).items()
        for source, target, (words, cost) in product(sources, targets, wordings):
            if keeps_own and tuple(map(str.lower, target.words)) != own:
                cost += BORROWING_COST
            yield Path(source, target, words, side, cost + distance, before, after)
