"""Which sentences of different articles on one event report the same thing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np
from scipy.sparse import csr_array

from evalsite.core.typography import plain
from reduction.mining.cleaning import words
from reduction.mining.stems import FUNCTION_WORDS, stem

# Two sentences match from a `score` of MATCH. A further sentence joins their group if it matches
# one of them, and has at least RELATED with all the others.
MATCH, RELATED = 0.57, 0.42
# In an event that has no match, the best two sentences match from this score.
BEST_MATCH = 0.5
MIN_COSINE = 0.2
# Names, titles and dates only show a shared subject, so a match needs other words too. Each of
# those adds to the score, up to a limit.
MIN_COMMON_WORDS, MAX_COMMON_WORDS, WORD_BONUS = 3, 8, 0.025
# Opening sentences state the event, in words that are too frequent in its reports to weigh much.
LEAD_SENTENCES, LEAD_BONUS = 2, 0.22
# A sentence is a copy if this share of its words stand in runs that the other sentence has too.
COPIED_SHARE, COPIED_RUN = 0.7, 4
# Two sentences are the same quotation if both have this many of the same words in quotation marks.
# If only one has the marks, as where a quotation runs over several sentences, it takes a long run.
QUOTED_WORDS, QUOTED_RUN = 5, 10
_BLOCK = 512

_WORD = re.compile(r"\w+")
_QUOTATION_MARK = re.compile(r"\"|``|''")
_SPEAKER = re.compile(r"\b(?:I|[Ww]e|[Yy]our?|[Mm][ye]|[Oo]ur|us)\b")
_STOP_WORDS = FUNCTION_WORDS | {*["said", "say", "says", "told", "mr", "mrs", "ms", "also"]}


@dataclass(frozen=True)
class Terms:
    """A sentence's `words` in lower case, and whether each is `quoted`. `content` holds the stems
    of its content words, and `common` those that are not capitalized."""

    words: list[str]
    quoted: list[bool]
    content: frozenset[str]
    common: frozenset[str]
    is_lead: bool

    @classmethod
    def of(cls, sentence: str, position: int) -> "Terms":
        """`position` is its place in its article, from 0."""
        text = plain(sentence)
        parts = _QUOTATION_MARK.split(text)
        # A quotation from an earlier sentence shows by its closing mark, or by the first person.
        closes = len(parts) > 1 and bool(parts[0][-1:].strip(" ([-:"))
        begins_quoted = closes or (len(parts) == 1 and bool(_SPEAKER.search(text)))
        quoted = [n % 2 != begins_quoted for n, part in enumerate(parts) for _ in words(part)]
        content = [word for word in _WORD.findall(text) if word.lower() not in _STOP_WORDS]
        return cls(
            words(text),
            quoted,
            frozenset(stem(word.lower()) for word in content),
            frozenset(stem(word) for word in content if not word[0].isupper()),
            position < LEAD_SENTENCES,
        )


def similar_pairs(sentences: Sequence[Terms]) -> Iterator[tuple[int, int, float]]:
    """The positions of each two sentences that are similar enough, with their cosine.

    Words are weighted by how rare they are among these sentences, so that the words which every
    report of the event uses count for little.
    """
    counts = Counter(term for sentence in sentences for term in sentence.content)
    columns = {term: column for column, term in enumerate(sorted(counts))}
    rarity = np.log1p(len(sentences) / np.array([counts[term] for term in columns], float))
    indices = [columns[term] for sentence in sentences for term in sorted(sentence.content)]
    sizes = [len(sentence.content) for sentence in sentences]
    rows = np.repeat(np.arange(len(sentences)), sizes)
    norms = np.sqrt(np.bincount(rows, rarity[indices] ** 2, len(sentences)))
    shape = len(sentences), len(columns)
    vectors = csr_array((rarity[indices] / norms[rows], (rows, indices)), shape)
    for top in range(0, len(sentences), _BLOCK):
        cosines = (vectors[top : top + _BLOCK] @ vectors.T).tocoo()
        kept = (cosines.data >= MIN_COSINE) & (cosines.row + top < cosines.col)
        found = cosines.row[kept] + top, cosines.col[kept], cosines.data[kept]
        yield from zip(*(values.tolist() for values in found), strict=True)


def score(first: Terms, second: Terms, cosine: float) -> float:
    common = len(first.common & second.common)
    # A sentence that is all quotation does not say who speaks, so it reports nothing by itself.
    if common < MIN_COMMON_WORDS or all(first.quoted) or all(second.quoted):
        return 0
    bonus = LEAD_BONUS if first.is_lead and second.is_lead else 0
    return cosine + WORD_BONUS * min(common, MAX_COMMON_WORDS) + bonus


def is_copy(first: Terms, second: Terms) -> bool:
    """Whether one is the other's wording again, as in a reprint, or both quote the same words."""
    runs = SequenceMatcher(None, first.words, second.words, autojunk=False).get_matching_blocks()
    copied = sum(run.size for run in runs if run.size >= COPIED_RUN)
    if copied >= COPIED_SHARE * min(len(first.words), len(second.words)):
        return True
    for a, b, size in runs:
        if max(sum(first.quoted[a : a + size]), sum(second.quoted[b : b + size])) >= QUOTED_RUN:
            return True
    aligned = ((run.a + n, run.b + n) for run in runs for n in range(run.size))
    return sum(first.quoted[a] and second.quoted[b] for a, b in aligned) >= QUOTED_WORDS
