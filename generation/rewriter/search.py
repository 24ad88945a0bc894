"""Choosing an intersection: the writer proposes candidates, and the best that passes is taken."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp
from typing import Protocol

from generation.rewriter import checker, prompts
from generation.rewriter.checker import Entails, Verdict
from generation.rewriter.overlap import kept, unshared
from generation.rewriter.prompts import Prompt
from generation.rewriter.spelling import Spelling

BEAMS = 4
# A candidate's score is the log of the writer's probability for it, plus the first of these times
# the share of the common words that it keeps, less the second for each word that is not common.
KEPT_WEIGHT, UNSHARED_PENALTY = 6, 0.5
# From this probability, the writer's answer that the sentences share no claim is believed.
NO_CLAIM_PROBABILITY = 0.9
# The more candidates are checked, the likelier it is that a wrong one passes.
MAX_CHECKS = 3


class Writes(Protocol):
    def write(self, prompts: Sequence[Prompt], beams: int) -> list[list[tuple[str, float]]]:
        """For each prompt, `beams` answers, each with its log probability."""


@dataclass
class Candidate:
    text: str
    score: float
    verdict: Verdict | None = None


@dataclass
class Search:
    """The candidates for one group of sentences, best first."""

    sentences: Sequence[str]
    candidates: list[Candidate] = field(default_factory=list)
    shares_no_claim: bool = False

    def __post_init__(self) -> None:
        self.spelling = Spelling(sorted(self.sentences))

    def prompt(self) -> Prompt:
        # A fixed order, so that the output does not depend on the order of the inputs.
        ordered = sorted(set(self.sentences), key=lambda text: (len(text), text))
        return prompts.intersect(list(map(self.spelling.hide, ordered)))

    @property
    def chosen(self) -> Candidate | None:
        return next((c for c in self.candidates if c.verdict and c.verdict.passed), None)

    @property
    def is_open(self) -> bool:
        return not self.shares_no_claim and not self.chosen

    def add(self, answers: Sequence[tuple[str, float]]) -> None:
        for answer, log_probability in answers:
            text = self.spelling.restore(answer).strip()
            if text == prompts.NOTHING:
                self.shares_no_claim |= exp(log_probability) >= NO_CLAIM_PROBABILITY
            elif text and all(text != candidate.text for candidate in self.candidates):
                bonus = KEPT_WEIGHT * kept(text, self.sentences)
                penalty = UNSHARED_PENALTY * len(unshared(text, self.sentences))
                self.candidates.append(Candidate(text, log_probability + bonus - penalty))
        self.candidates.sort(key=lambda candidate: -candidate.score)

    def next_to_check(self) -> Candidate | None:
        """The best unchecked candidate that is worth the model's time and that no rule vetoes."""
        for candidate in self.candidates:
            if candidate.verdict or self._repeats_flaw(candidate):
                continue
            if not (reason := checker.rule_against(candidate.text, self.sentences)):
                return candidate
            candidate.verdict = Verdict(None, reason)
        return None

    def _repeats_flaw(self, candidate: Candidate) -> bool:
        """Whether it has all the unshared words of a candidate that the model doubted."""
        own = unshared(candidate.text, self.sentences)
        doubted = (c for c in self.candidates if c.verdict and c.verdict.confidence is not None)
        return any(set() < unshared(other.text, self.sentences) <= own for other in doubted)


def search(groups: Sequence[Sequence[str]], writer: Writes, entails: Entails) -> list[Search]:
    searches = [Search(sentences) for sentences in groups]
    for one in searches:
        if len(set(one.sentences)) == 1:
            one.candidates = [Candidate(one.sentences[0], 0, Verdict(1.0))]
    asked = [one for one in searches if one.is_open]
    for one, answers in zip(asked, writer.write([s.prompt() for s in asked], BEAMS), strict=True):
        one.add(answers)
    for _ in range(MAX_CHECKS):
        due = [(one, best) for one in asked if one.is_open and (best := one.next_to_check())]
        verdicts = checker.model_verdicts([(best.text, s.sentences) for s, best in due], entails)
        for (_, best), verdict in zip(due, verdicts, strict=True):
            best.verdict = verdict
    return searches
