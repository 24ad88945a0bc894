"""What words mean: WordNet, the paraphrase pairs of Sultan et al. (2014), and CatVar."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np

from evalsite.core.errors import InputError
from evalsite.core.tables import decode, read_bytes
from generation.language.config import catvar_file
from generation.language.resources import folder
from generation.language.wordnet import ANTONYM, DERIVED, PERTAINYM, SIMILAR, Sense, WordNet

WORDNET_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r"}
_CATVAR_POS = {"N": "NOUN", "V": "VERB", "AJ": "ADJ", "AV": "ADV"}
# WordNet lists senses by frequency. Later ones make nearly any two words relatives.
COMMON_SENSES = 3
_PARAPHRASES = "ppdb-1.0-xxxl-lexical.extended.synonyms.uniquepairs"


@dataclass(frozen=True, slots=True)
class Entry:
    """A lemma's relatives in every part of speech. Senses are WordNet's names for them."""

    senses: tuple[str, ...]
    common_senses: tuple[str, ...]
    broader_senses: tuple[str, ...]
    derived_words: tuple[str, ...]
    opposite_words: tuple[str, ...]
    gloss_words: tuple[str, ...]


class Lexicon:
    """Look-ups by lower-case lemma, with underscores for spaces. `pos` is a universal tag."""

    def __init__(
        self, wordnet: WordNet, paraphrases: Iterable[Sequence[str]], catvar: Path | None = None
    ) -> None:
        self._wordnet, self._pairs = wordnet, paraphrases
        self._catvar = _read_catvar(catvar) if catvar else None
        self.entry = lru_cache(20_000)(self._entry)
        self.paraphrases = lru_cache(20_000)(self._paraphrases)
        self.senses = lru_cache(256)(self._senses)

    @cached_property
    def _paired(self) -> tuple[list[str], np.ndarray, np.ndarray]:
        """The pairs' words end to end, their sorted hashes, and the place that each hash is from.

        A dict of so many words would take a command on one pair a quarter of its time to build.
        """
        words = [word for pair in self._pairs if len(pair) == 2 for word in pair]
        hashes = np.fromiter(map(hash, words), np.int64, len(words))
        places = hashes.argsort()
        return words, hashes[places], places

    def _paraphrases(self, word: str) -> tuple[str, ...]:
        words, hashes, places = self._paired
        start, end = hashes.searchsorted([hash(word), hash(word) + 1])
        return tuple(words[at ^ 1] for at in sorted(places[start:end]) if words[at] == word)

    def _senses(self, lemma: str, pos: str) -> tuple[Sense, ...]:
        """The senses in one part of speech, commonest first."""
        if pos not in WORDNET_POS:
            return ()
        return tuple(self._wordnet.senses(lemma.lower(), WORDNET_POS[pos]))

    def _entry(self, lemma: str) -> Entry:
        by_pos = [self.senses(lemma, pos) for pos in ("NOUN", "VERB", "ADJ", "ADV")]
        common = [sense for senses in by_pos for sense in senses[:COMMON_SENSES]]

        def words(*symbols: str) -> tuple[str, ...]:
            return _distinct(w.lower() for s in common for w in s.related_words(lemma, *symbols))

        glosses = " ".join(sense.definition for sense in common).lower()
        return Entry(
            _distinct(sense.name for senses in by_pos for sense in senses),
            _distinct(sense.name for sense in common),
            _distinct(s.name for sense in common for s in sense.broader() + sense.related(SIMILAR)),
            words(DERIVED, PERTAINYM),
            words(ANTONYM),
            _distinct(re.findall(r"[a-z]{4,}", glosses)),
        )

    def collocation_senses(self, phrase: str) -> tuple[str, ...]:
        return self.entry(phrase).senses if "_" in phrase and phrase in self._wordnet else ()

    def variants(self, lemma: str, pos: str) -> tuple[str, ...]:
        """The word's family in a part of speech: "nomination" for "nominate" and NOUN."""
        derived = self.entry(lemma).derived_words
        if self._catvar is None:
            return tuple(word for word in derived if self.senses(word, pos))
        # CatVar's families are wide ("nominal" is in this one), so direct derivations go first.
        family = [word for word, tag in self._catvar.get(lemma, ()) if tag == pos]
        return tuple(sorted(family, key=lambda word: word not in derived))

    def ancestors(self, lemma: str, pos: str, *, senses: int, steps: int) -> dict[Sense, int]:
        """The word's first `senses`, and their hypernyms up to `steps` away, with the distance."""
        found: dict[Sense, int] = {}
        level = list(self.senses(lemma, pos)[:senses])
        for distance in range(steps + 1):
            level = [sense for sense in level if sense not in found]
            found.update(dict.fromkeys(level, distance))
            level = [broader for sense in level for broader in sense.broader()]
        return found

    def noun_class(self, lemma: str) -> str | None:
        """WordNet's class for the noun's commonest sense: "person", "artifact", "act"."""
        senses = self.senses(lemma, "NOUN")
        return senses[0].topic.removeprefix("noun.") if senses else None

    def is_person(self, lemma: str) -> bool:
        return self.noun_class(lemma) == "person"


def _distinct(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(map(sys.intern, words))))


def _read_catvar(path: Path) -> dict[str, tuple[tuple[str, str], ...]]:
    """Each line is a family, as in `nominate_V%31#nomination_N%11`."""
    families: dict[str, tuple[tuple[str, str], ...]] = defaultdict(tuple)
    for line in decode(*read_bytes(path)).splitlines():
        members = re.findall(r"([^#]+)_(N|V|AJ|AV)(?:%\d+)?(?:#|$)", line.strip())
        family = tuple((word, _CATVAR_POS[tag]) for word, tag in members)
        for word in dict(family):
            families[word] += family
    if not families:
        raise InputError(f"EVALSITE_CATVAR names {path}, which is not a CatVar file.")
    return families


def _paraphrase_pairs() -> Iterator[tuple[str, str]]:
    text = (folder("mwa_ppdb") / _PARAPHRASES).read_text("utf-8")
    words = iter(text.replace("\n", "\t").split("\t"))
    yield from zip(words, words, strict=False)


@cache
def lexicon() -> Lexicon:
    return Lexicon(WordNet(folder("wordnet")), _paraphrase_pairs(), catvar_file())
