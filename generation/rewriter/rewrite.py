"""The system `rewrite`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from evalsite.corpora.records import Generated
from evalsite.corpora.sentences import check_sentences
from generation.interface import Sources
from generation.rewriter import model, prompts
from generation.rewriter.search import Candidate, Entails, Search, search
from generation.rewriter.spelling import Spelling

NO_SHARED_CLAIM = "The model finds no claim that both sentences make."
SILENCE = "(no output)"
NONE_ENTAILED = "Every candidate says more than one of the sentences does."


def generate(sentences: Sequence[str], **options: Any) -> list[Generated]:
    check_sentences(sentences, 2)
    return generate_all([sentences])[0]


def generate_all(pairs: Sources, **options: Any) -> list[list[Generated]]:
    return intersect(pairs, model.writer(), partial(entailment, model.writer()))


def intersect(pairs: Sources, writer: model.Writes, entails: Entails) -> list[list[Generated]]:
    tidy = [tuple(" ".join(sentence.split()) for sentence in pair) for pair in pairs]
    searches = iter(search([pair for pair in tidy if pair[0] != pair[1]], writer, entails))
    return [
        [_output(Search((a, b), candidates=[Candidate(a, 0, 1)]) if a == b else next(searches))]
        for a, b in tidy
    ]


def entailment(writer: model.Writes, claims: Sequence[tuple[str, str]]) -> list[float]:
    """For each premise and hypothesis, the probability that the first entails the second."""
    return writer.agrees([prompts.entails(*map(Spelling(pair).hide, pair)) for pair in claims])


def _output(found: Search) -> Generated:
    ranked = sorted(found.candidates, key=lambda candidate: -candidate.score)
    details: dict[str, Any] = {
        "candidates": [
            {"text": c.text or SILENCE, "score": round(c.score, 2), "veto": c.veto}
            | ({} if c.confidence is None else {"confidence": round(c.confidence, 2)})
            for c in ranked
        ]
    }
    if (best := found.leader) is None or not best.text:
        note = NO_SHARED_CLAIM if best else NONE_ENTAILED
        return Generated("", details={"note": note, **details})
    confidence = round(best.confidence or 0, 2)
    details |= {"confidence": confidence, "note": f"Confidence {confidence:.2f}."}
    return Generated(best.text, details=details)
