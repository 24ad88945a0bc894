"""The system `rewrite`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from evalsite.corpora.records import Generated
from generation.interface import Sources
from generation.rewriter import model
from generation.rewriter.checker import Entails, normalized
from generation.rewriter.parallel import in_parallel
from generation.rewriter.search import Candidate, Search, Writes, search

NO_SHARED_CLAIM = "The model finds no claim that every sentence makes."
NONE_PASSED = "No candidate passed the check against every sentence."


def generate(sentences: Sequence[str], **options: Any) -> list[Generated]:
    return generate_all([sentences])[0]


def generate_all(groups: Sources, **options: Any) -> list[list[Generated]]:
    entails = model.entailment_model().probabilities
    return in_parallel(partial(intersect, writer=model.writer(), entails=entails), groups)


def intersect(groups: Sources, writer: Writes, entails: Entails) -> list[list[Generated]]:
    tidy = [list(map(normalized, sentences)) for sentences in groups]
    return [[_output(found)] for found in search(tidy, writer, entails)]


def _output(found: Search) -> Generated:
    details: dict[str, Any] = {"candidates": list(map(_described, found.candidates))}
    if (best := found.chosen) is None:
        note = NO_SHARED_CLAIM if found.shares_no_claim else NONE_PASSED
        return Generated("", details={"note": note, **details})
    confidence = _described(best)["confidence"]
    details |= {"confidence": confidence, "note": f"Confidence {confidence:.2f}."}
    return Generated(best.text, details=details)


def _described(candidate: Candidate) -> dict[str, Any]:
    found: dict[str, Any] = {
        "text": candidate.text,
        "score": round(candidate.score, 2),
        "veto": None,
    }
    if verdict := candidate.verdict:
        found["veto"] = verdict.reason or None
        if verdict.confidence is not None:
            found["confidence"] = round(verdict.confidence, 2)
    return found
