"""The paper's systems, from two sentences to text."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

from evalsite.corpora.sentences import check_sentences
from generation.intersection import beam as beam_search
from generation.intersection import segmented as segmented_decoding
from generation.intersection.alignment import align
from generation.intersection.anchors import detached
from generation.intersection.generalization import generalize
from generation.intersection.hybrid import choose
from generation.intersection.lattice import Lattice, Route, build_lattice
from generation.intersection.surface import NOTHING_SHARED, to_text
from generation.intersection.wordclasses import is_content
from generation.language.lexicon import lexicon
from generation.language.ngrams import word_model
from generation.language.parser import parse
from generation.systems import Generated

TIMED_OUT = "The solver reached its time limit, so a better output may exist."


class Intersection:
    """The steps for one pair. Each runs once, and only if a system asks for it."""

    def __init__(self, first: str, second: str) -> None:
        self.docs = parse(first), parse(second)
        self.links = generalize(align(*self.docs, lexicon()), lexicon())

    @cached_property
    def lattice(self) -> Lattice | None:
        return build_lattice(self.links, lexicon())

    @cached_property
    def segmented(self) -> Route | None:
        score = segmented_decoding.path_scorer(word_model())
        return segmented_decoding.decode(self.lattice, score) if self.lattice else None

    @cached_property
    def beam(self) -> Route | None:
        return beam_search.decode(self.lattice, word_model()) if self.lattice else None

    @property
    def hybrid(self) -> Route | None:
        return choose([self.segmented, self.beam]) if self.segmented and self.beam else None


_recent = lru_cache(maxsize=8)(Intersection)


def intersection(sentences: Sequence[str]) -> Intersection:
    check_sentences(sentences, 2)
    return _recent(*sentences)


def _generated(steps: Intersection, route: Route | None) -> list[Generated]:
    if route is None:
        return [Generated("", details={"note": NOTHING_SHARED})]
    return [Generated(to_text(route.words), details=_details(steps, route.timed_out))]


def _details(steps: Intersection, timed_out: bool = False) -> dict[str, Any]:
    late = timed_out or any(link.timed_out for link in steps.links)
    return {"note": TIMED_OUT, "timed_out": True} if late else {}


def segmented(sentences: Sequence[str], **options: Any) -> list[Generated]:
    steps = intersection(sentences)
    return _generated(steps, steps.segmented)


def beam(sentences: Sequence[str], **options: Any) -> list[Generated]:
    steps = intersection(sentences)
    return _generated(steps, steps.beam)


def hybrid(sentences: Sequence[str], **options: Any) -> list[Generated]:
    steps = intersection(sentences)
    return _generated(steps, steps.hybrid)


def aligned_words(sentences: Sequence[str], **options: Any) -> list[Generated]:
    steps = intersection(sentences)
    links = steps.links
    if not any(is_content(token) for link in links for token in link.first):
        return [Generated("", premise, {"note": NOTHING_SHARED}) for premise in (1, 2)]
    tokens = [sorted(token for link in links for token in link.spans[side]) for side in (0, 1)]
    return [
        Generated(to_text(detached(t.text, t) for t in tokens[side]), side + 1, _details(steps))
        for side in (0, 1)
    ]


def other_sentence(sentences: Sequence[str], **options: Any) -> list[Generated]:
    check_sentences(sentences, 2)
    first, second = sentences
    return [Generated(second, premise=1), Generated(first, premise=2)]
