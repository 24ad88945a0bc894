"""Choosing an intersection: the writer proposes candidates, and the best that passes is taken."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp
from typing import Protocol

from generation.rewriter import checker, prompts
from generation.rewriter.checker import Entails, Verdict
from generation.rewriter.overlap import kept, unshared
from generation.rewriter.pruning import pruned
from generation.rewriter.spelling import Spelling

BEAMS = 4
# A candidate's score is the log of the writer's probability for it, plus the first of these times
# the share of the common words that it keeps, less the second for each word that is not common.
KEPT_WEIGHT, UNSHARED_PENALTY = 6, 0.5
# From this probability, the writer's answer that the sentences share no claim is believed.
NO_CLAIM_PROBABILITY = 0.7
# The more candidates are tried, the likelier it is that a wrong one passes. So later ones are few,
# need a higher confidence, and must be plausible to the writer.
MAX_LATER_CHECKS = 2
LATER_MIN_CONFIDENCE = 0.8
LATER_MIN_LOG_PROBABILITY = -8.5


class Writes(Protocol):
    def write(self, prompts: Sequence[str], beams: int) -> list[list[tuple[str, float]]]:
        """For each prompt, `beams` answers, each with its log probability."""

    def score(self, prompts: Sequence[str], answers: Sequence[str]) -> list[float]:
        """The log probability of each answer to its prompt."""


@dataclass
class Candidate:
    text: str
    log_probability: float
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
        # A fixed order, so that the output does not depend on the order of the inputs.
        ordered = sorted(set(self.sentences), key=lambda sentence: (len(sentence), sentence))
        self.prompt = prompts.intersect(list(map(self.spelling.hide, ordered)))

    @property
    def chosen(self) -> Candidate | None:
        return next((c for c in self.candidates if c.verdict and c.verdict.passed), None)

    @property
    def is_open(self) -> bool:
        return not self.shares_no_claim and not self.chosen

    def is_new(self, text: str) -> bool:
        return bool(text) and all(text != candidate.text for candidate in self.candidates)

    def add(self, text: str, log_probability: float) -> None:
        if self.is_new(text):
            bonus = KEPT_WEIGHT * kept(text, self.sentences)
            penalty = UNSHARED_PENALTY * len(unshared(text, self.sentences))
            score = log_probability + bonus - penalty
            self.candidates.append(Candidate(text, log_probability, score))
            self.candidates.sort(key=lambda candidate: -candidate.score)

    def next_to_check(self) -> Candidate | None:
        """The best unchecked candidate that is worth the model's time and that no rule vetoes."""
        for candidate in self.candidates:
            if candidate.verdict or not self._is_promising(candidate):
                continue
            if not (reason := checker.rule_against(candidate.text, self.sentences)):
                return candidate
            candidate.verdict = Verdict(None, reason)
        return None

    def _is_promising(self, candidate: Candidate) -> bool:
        """After a failure, only a plausible candidate that does not repeat the likely cause is."""
        failed = [other for other in self.candidates if other.verdict]
        if failed and candidate.log_probability < LATER_MIN_LOG_PROBABILITY:
            return False
        own = unshared(candidate.text, self.sentences)
        doubted = (c.text for c in failed if c.verdict and c.verdict.confidence is not None)
        return not any(set() < unshared(text, self.sentences) <= own for text in doubted)


def search(groups: Sequence[Sequence[str]], writer: Writes, entails: Entails) -> list[Search]:
    searches = [Search(sentences) for sentences in groups]
    _write_candidates(searches, writer)
    _check_next(searches, entails, checker.MIN_CONFIDENCE)
    _add_pruned_candidates(searches, writer)
    for _ in range(MAX_LATER_CHECKS):
        _check_next(searches, entails, LATER_MIN_CONFIDENCE)
    return searches


def _write_candidates(searches: Sequence[Search], writer: Writes) -> None:
    different = [one for one in searches if len(set(one.sentences)) > 1]
    written = writer.write([one.prompt for one in different], BEAMS)
    for one, answers in zip(different, written, strict=True):
        for answer, log_probability in answers:
            if (text := one.spelling.restore(answer).strip()) != prompts.NOTHING:
                one.add(text, log_probability)
            elif exp(log_probability) >= NO_CLAIM_PROBABILITY:
                one.shares_no_claim = True
    for one in searches:
        if len(set(one.sentences)) == 1:
            one.candidates = [Candidate(one.sentences[0], 0, 0, Verdict(1.0))]


def _add_pruned_candidates(searches: Sequence[Search], writer: Writes) -> None:
    """Beams often share one unsupported phrase, so the best is tried again without it."""
    with checker.PARSER_LOCK:
        shortened = [
            (one, pruned(one.candidates[0].text, one.sentences))
            for one in searches
            if one.is_open and one.candidates
        ]
    new = [(one, text) for one, text in shortened if one.is_new(text)]
    scores = writer.score([one.prompt for one, _ in new], [one.spelling.hide(t) for one, t in new])
    for (one, text), log_probability in zip(new, scores, strict=True):
        one.add(text, log_probability)


def _check_next(searches: Sequence[Search], entails: Entails, threshold: float) -> None:
    due = [(one, best) for one in searches if one.is_open and (best := one.next_to_check())]
    claims = [(best.text, one.sentences) for one, best in due]
    verdicts = checker.model_verdicts(claims, entails, threshold)
    for (_, best), verdict in zip(due, verdicts, strict=True):
        best.verdict = verdict
