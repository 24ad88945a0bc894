"""Propose, rank, veto."""

from collections.abc import Sequence
from typing import Any

from evalsite.core.typography import plain
from evalsite.corpora.sentences import check_sentences
from generation.intersection.surface import NOTHING_SHARED
from generation.intersection.syntax.proposals import Candidate, propose
from generation.intersection.syntax.ranking import shipped_weights
from generation.intersection.syntax.vetoes import veto
from generation.intersection.syntax.vetoes.twins import is_weighty, keys
from generation.language.parser import parse
from generation.systems import Generated

NO_SHARED_CLAIM = "The sentences have words in common, but no claim that both make."
SHOWN = 8


def choose(sentences: Sequence[str]) -> Generated:
    check_sentences(sentences, 2)
    docs = [parse(plain(sentence)) for sentence in sentences]
    sentences = [doc.text for doc in docs]
    same = sentences[0] == sentences[1]
    candidates = [Candidate(sentences[0], {}, 0)] if same else propose(docs, shipped_weights())
    shown: list[dict[str, Any]] = []
    winner = ""
    for candidate in candidates:
        reason = veto(candidate.text, sentences)
        # The last place is kept for the winner.
        shown[SHOWN - 1 :] = [
            {"text": candidate.text, "score": round(candidate.score, 2), "veto": reason}
        ]
        winner = winner or ("" if reason else candidate.text)
        if winner and len(shown) == SHOWN:
            break
    if winner:
        return Generated(winner, details={"candidates": shown})
    first, second = (keys(filter(is_weighty, doc)) for doc in docs)
    note = NO_SHARED_CLAIM if first & second else NOTHING_SHARED
    return Generated("", details={"note": note, "candidates": shown})
