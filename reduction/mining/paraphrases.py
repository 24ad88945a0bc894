"""Section 3.1, the Gauss selection: sentences that share about half of their words."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from reduction.mining.cleaning import fingerprint, sentences, words
from reduction.mining.news import Document, Pair
from reduction.mining.stems import FUNCTION_WORDS, stem

CENTRE, WIDTH = 0.5, 0.3
THRESHOLD = 0.5
# The Gaussian is symmetric, so a threshold that admits close paraphrases admits strangers too.
MIN_SHARE_OF_SHORTER = 0.6
SENTENCES_A_DOCUMENT = 200
# A caption or a summary often stands before the article's first sentence.
LEAD_SENTENCES = 3
MIN_SHARE_OF_TITLE = 0.5
MIN_TITLE_WORDS = 3
_BLOCK = 256


def gaussian(links: ArrayLike, first: ArrayLike, second: ArrayLike) -> NDArray[np.float64]:
    """Equation 2, for sentences of `first` and `second` words with so many exclusive links."""
    overlap = np.square(links) / np.multiply(first, second)
    return np.exp(-((overlap - CENTRE) ** 2) / (2 * WIDTH**2))


def content_stems(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in FUNCTION_WORDS}


def find_pairs(cluster: Sequence[Document], boilerplate: Set[int] = frozenset()) -> list[Pair]:
    """One cluster's paraphrases, and its titles with their first sentences."""
    seen = set(boilerplate)
    texts, owners, pairs = [], [], []
    for owner, document in enumerate(cluster):
        own = list(islice(sentences(document.text), SENTENCES_A_DOCUMENT))
        prints = list(map(fingerprint, own))
        lead = [text for text, key in zip(own, prints, strict=True) if key not in boilerplate]
        pairs += _title_pair(document.title, lead[:LEAD_SENTENCES])
        for text, key in zip(own, prints, strict=True):
            if key not in seen:
                seen.add(key)
                texts.append(text)
                owners.append(owner)
    if len(set(owners)) > 1:
        pairs += _paraphrases(texts, np.array(owners))
    return list(dict.fromkeys(pairs))


def _title_pair(title: str, lead: Sequence[str]) -> list[Pair]:
    wanted = content_stems(title)
    longer = [text for text in lead if len(words(text)) > len(words(title)) + 2]
    best = max(longer, key=lambda text: len(wanted & content_stems(text)), default="")
    shared = len(wanted & content_stems(best))
    if shared < max(MIN_TITLE_WORDS, MIN_SHARE_OF_TITLE * len(wanted)):
        return []
    return [Pair(best, " ".join(title.split()), "title")]


def _paraphrases(texts: Sequence[str], owners: NDArray[np.int_]) -> Iterator[Pair]:
    """For each sentence, the best paraphrase among other documents' shorter sentences."""
    bags = _bags(texts)
    lengths = np.diff(bags.indptr).clip(min=1)
    for top in range(0, len(texts), _BLOCK):
        rows = slice(top, top + _BLOCK)
        links = (bags[rows] @ bags.T).toarray()
        scores = gaussian(links, lengths[rows, None], lengths) * (
            (lengths < lengths[rows, None])
            & (links >= np.maximum(MIN_SHARE_OF_SHORTER * lengths, 6))
            & (owners != owners[rows, None])
        )
        for row in np.flatnonzero(scores.max(axis=1) >= THRESHOLD).tolist():
            yield Pair(texts[top + row], texts[scores[row].argmax()])


def _bags(texts: Sequence[str]) -> csr_array:
    """A column for each word's first, second... occurrence: products count exclusive links."""
    columns: dict[tuple[str, int], int] = {}
    indices, starts = [], [0]
    for text in texts:
        for word, count in Counter(words(text)).items():
            indices += [columns.setdefault((word, n), len(columns)) for n in range(count)]
        starts.append(len(indices))
    return csr_array((np.ones(len(indices), np.int32), indices, starts), (len(texts), len(columns)))
