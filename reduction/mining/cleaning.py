"""From documents to sentences, without duplicates and boilerplate. No parser: it is too slow."""

import re
import zlib
from collections.abc import Iterable, Iterator, Set

import numpy as np

from reduction.mining.abbreviations import Abbreviations
from reduction.mining.news import Document

WORDS_A_SENTENCE = range(5, 71)
MAX_SENTENCE_LENGTH = 600
# News belongs to its topic, so a sentence that turns up in this many clusters belongs to the site.
BOILERPLATE_CLUSTERS = 3
WRAPPED_WIDTH = 100

_WORD = re.compile(r"\w+")
_STOP = re.compile(r"""[.!?]["'”’)]{0,3}\s+(?=["'“‘`(]{0,3}[A-Z])""")
_COMPLETE = re.compile(r"""[.!?]["'”’)]{0,3}$""")
_DATELINE = re.compile(
    r"^(?:[A-Z][A-Z. ]{2,30}(?:, [\w. ]{2,25})?(?:\([\w ]{2,20}\))?|[\w,. ]{0,40}\([\w ]{2,20}\))"
    r" ?(?:--|[—–―_]|- ) ?|^\((?:CNN|AP|Reuters)\) ?"
)
_FURNITURE = re.compile(
    r"https?:|www\.|@|©|\||\b(?:getty|click here|sign up|subscribe|newsletter|all rights reserved"
    r"|contributed to this|(?:file|ap) photo|photo by|(?:toggle|hide) caption|read more)\b"
)


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def fingerprint(text: str) -> int:
    """The same for texts that differ only in case, spacing and punctuation, in any process."""
    data = " ".join(words(text)).encode()
    return zlib.crc32(data) << 31 ^ zlib.adler32(data)


def sentences(text: str) -> Iterator[str]:
    """The complete sentences of running text: no headings, captions or datelines."""
    abbreviations = Abbreviations(text)
    for paragraph in _paragraphs(text, abbreviations):
        for sentence in _split(_DATELINE.sub("", paragraph), abbreviations):
            if (
                len(sentence) <= MAX_SENTENCE_LENGTH
                and sentence.count(" ") + 1 in WORDS_A_SENTENCE
                and _COMPLETE.search(sentence[-4:])
                and not _FURNITURE.search(sentence.lower())
            ):
                yield sentence


def _paragraphs(text: str, abbreviations: Abbreviations) -> Iterator[str]:
    lines = text.splitlines()
    if max(map(len, lines), default=0) <= WRAPPED_WIDTH:
        lines = re.split(r"\n\s*\n", "\n".join(lines))
    parts: list[str] = []
    for line in filter(None, (" ".join(line.split()) for line in lines)):
        if parts and not abbreviations.join(parts[-1], line, across_lines=True):
            yield " ".join(parts)
            parts = []
        parts.append(line)
    yield " ".join(parts)


def _split(paragraph: str, abbreviations: Abbreviations) -> Iterator[str]:
    cuts = [0, *(stop.end() for stop in _STOP.finditer(paragraph)), len(paragraph)]
    start = 0
    for earlier, cut, later in zip(cuts, cuts[1:], cuts[2:], strict=False):
        if not abbreviations.join(paragraph[earlier:cut], paragraph[cut:later]):
            yield paragraph[start:cut].rstrip()
            start = cut
    yield paragraph[start:]


def boilerplate(clusters: Iterable[Iterable[Document]]) -> Set[int]:
    """The fingerprints of the sentences that recur across topics."""
    found = [
        np.fromiter({fingerprint(s) for d in cluster for s in sentences(d.text)}, np.int64)
        for cluster in clusters
    ]
    prints, counts = np.unique(np.concatenate([np.empty(0, np.int64), *found]), return_counts=True)
    return frozenset(prints[counts >= BOILERPLATE_CLUSTERS].tolist())
