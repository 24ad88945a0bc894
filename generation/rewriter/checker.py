"""Checking whether every one of some sentences supports a text: first by rules, then by a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod
from threading import Lock

from evalsite.core.errors import InputError
from evalsite.core.typography import plain
from evalsite.corpora.sentences import check_sentence
from generation.rewriter import model
from generation.rewriter.overlap import stems
from generation.rewriter.parallel import in_parallel
from generation.rewriter.vetoes import veto

MIN_CONFIDENCE = 0.7

# A text, and the sentences that should each entail it.
Claim = tuple[str, Sequence[str]]
# For each premise and hypothesis, the probability that the first entails the second.
Entails = Callable[[Sequence[tuple[str, str]]], list[float]]

# The threads of `in_parallel` share one spaCy pipeline and its vocabulary.
PARSER_LOCK = Lock()


@dataclass(frozen=True)
class Verdict:
    """`reason` says why a text failed, and is empty if it passed.

    `confidence` is the probability that every sentence entails the text, as far as the check went.
    It is None where a rule rejected the text before the model saw it.
    """

    confidence: float | None
    reason: str = ""

    @property
    def passed(self) -> bool:
        return not self.reason


def check(text: str, sentences: Sequence[str]) -> Verdict:
    return check_all([(text, sentences)])[0]


def check_all(claims: Sequence[Claim]) -> list[Verdict]:
    """Check any texts as `rewrite` checks its candidates. An empty or overlong one fails."""
    entails = model.entailment_model().probabilities

    def check_share(share: Sequence[Claim]) -> list[Verdict]:
        reasons = [_unreadable(*claim) or rule_against(*claim) for claim in share]
        left = [claim for claim, reason in zip(share, reasons, strict=True) if not reason]
        verdicts = iter(model_verdicts(left, entails))
        return [Verdict(None, reason) if reason else next(verdicts) for reason in reasons]

    tidy = [(normalized(text), list(map(normalized, inputs))) for text, inputs in claims]
    return in_parallel(check_share, tidy)


def entailment(claims: Sequence[tuple[str, str]]) -> list[float]:
    """For each premise and hypothesis, the model's probability that the first entails the other."""
    tidy = [(normalized(premise), normalized(hypothesis)) for premise, hypothesis in claims]
    return in_parallel(model.entailment_model().probabilities, tidy)


def normalized(text: str) -> str:
    return " ".join(plain(text).split())


def rule_against(text: str, sentences: Sequence[str]) -> str | None:
    with PARSER_LOCK:
        return veto(text, sentences)


def model_verdicts(claims: Sequence[Claim], entails: Entails) -> list[Verdict]:
    """Ask the model about one sentence of each claim at a time, and stop at a failure."""
    found: list[dict[int, float]] = [{} for _ in claims]
    waiting = {at: numbers for at, claim in enumerate(claims) if (numbers := check_order(*claim))}
    while waiting:
        turn = [(at, numbers.pop(0)) for at, numbers in waiting.items()]
        chances = entails([(claims[at][1][number - 1], claims[at][0]) for at, number in turn])
        for (at, number), chance in zip(turn, chances, strict=True):
            found[at][number] = chance
        waiting = {at: left for at, left in waiting.items() if left and _verdict(found[at]).passed}
    return list(map(_verdict, found))


def _verdict(chances: dict[int, float]) -> Verdict:
    """From the probability that each sentence, by its number, entails the text.

    Only the two lowest are multiplied. The doubts about further sentences mostly have the same
    cause, so the product of all would be too low.
    """
    doubted = sorted(chances, key=chances.__getitem__)[:2]
    confidence = prod((chances[number] for number in doubted), start=1.0)
    if confidence >= MIN_CONFIDENCE:
        return Verdict(confidence)
    return Verdict(confidence, f"The checker doubts that sentence {doubted[0]} entails this.")


def check_order(text: str, sentences: Sequence[str]) -> list[int]:
    """The numbers of the sentences. The one that shares least with the text fails soonest."""
    words = stems(text)
    numbers = {sentence: number for number, sentence in enumerate(sentences, 1) if sentence != text}
    return [numbers[s] for s in sorted(numbers, key=lambda s: (len(words & stems(s)), s))]


def _unreadable(text: str, sentences: Sequence[str]) -> str | None:
    try:
        for one in (text, *sentences):
            check_sentence(one)
    except InputError as error:
        return f"It could not be checked. {error}"
    return None
