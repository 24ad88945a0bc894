"""Choosing an intersection: the writer proposes candidates, and the best that passes is taken."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp
from typing import Protocol

from generation.rewriter import checker, prompts
from generation.rewriter.checker import Entails, Verdict
from generation.rewriter.overlap import kept, unshared
from generation.rewriter.spelling import Spelling

BEAMS = 4
# A candidate's score is the log of the writer's probability for it, plus the first of these times
# the share of the common words that it keeps, less the second for each word that is not common.
KEPT_WEIGHT, UNSHARED_PENALTY = 6, 0.5
# From this probability, the writer's answer that the sentences share no claim is believed.
NO_CLAIM_PROBABILITY = 0.7
# The more candidates are checked, the likelier it is that a wrong one passes. So each round checks
# few, and none that the writer finds implausible once another has failed.
CHECKS_A_ROUND = 2
LATER_MIN_LOG_PROBABILITY = -8.5


class Writes(Protocol):
    def write(self, prompts: Sequence[str], beams: int) -> list[list[tuple[str, float]]]:
        """For each prompt, `beams` answers, each with its log probability."""


@dataclass
class Candidate:
    text: str
    log_probability: float
    score: float
    verdict: Verdict | None = None
    is_revision: bool = False


@dataclass
class Search:
    """The candidates for one group of sentences, best first, and then their revisions."""

    sentences: Sequence[str]
    candidates: list[Candidate] = field(default_factory=list)
    shares_no_claim: bool = False

    def __post_init__(self) -> None:
        self.spelling = Spelling(sorted(self.sentences))

    def prompt(self, texts: Sequence[str]) -> str:
        # A fixed order, so that the output does not depend on the order of the inputs.
        ordered = sorted(set(texts), key=lambda text: (len(text), text))
        return prompts.intersect(list(map(self.spelling.hide, ordered)))

    def revision_prompt(self) -> str:
        """It asks what the best candidate shares with the sentence that does not support it."""
        best = self.candidates[0]
        doubted_by = best.verdict and best.verdict.doubted_by
        number = doubted_by or checker.check_order(best.text, self.sentences)[0]
        return self.prompt([best.text, self.sentences[number - 1]])

    @property
    def chosen(self) -> Candidate | None:
        return next((c for c in self.candidates if c.verdict and c.verdict.passed), None)

    @property
    def is_open(self) -> bool:
        return not self.shares_no_claim and not self.chosen

    def add(self, answers: Sequence[tuple[str, float]], *, is_revision: bool) -> None:
        for answer, log_probability in answers:
            text = self.spelling.restore(answer).strip()
            if text == prompts.NOTHING:
                if not is_revision and exp(log_probability) >= NO_CLAIM_PROBABILITY:
                    self.shares_no_claim = True
            elif text and all(text != candidate.text for candidate in self.candidates):
                bonus = KEPT_WEIGHT * kept(text, self.sentences)
                penalty = UNSHARED_PENALTY * len(unshared(text, self.sentences))
                score = log_probability + bonus - penalty
                self.candidates.append(Candidate(text, log_probability, score, None, is_revision))
        self.candidates.sort(key=lambda candidate: (candidate.is_revision, -candidate.score))

    def next_to_check(self, *, is_revision: bool) -> Candidate | None:
        """The best unchecked candidate that is worth the model's time and that no rule vetoes."""
        for candidate in self.candidates:
            if candidate.verdict or candidate.is_revision != is_revision:
                continue
            if not self._is_promising(candidate):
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
    for one in searches:
        if len(set(one.sentences)) == 1:
            one.candidates = [Candidate(one.sentences[0], 0, 0, Verdict(1.0))]
    _run_round([one for one in searches if one.is_open], writer, entails, is_revision=False)
    # The beams often share one unsupported phrase, which a revision can leave out.
    failed = [one for one in searches if one.is_open and one.candidates]
    _run_round(failed, writer, entails, is_revision=True)
    return searches


def _run_round(
    searches: Sequence[Search], writer: Writes, entails: Entails, *, is_revision: bool
) -> None:
    asked = [s.revision_prompt() if is_revision else s.prompt(s.sentences) for s in searches]
    for one, answers in zip(searches, writer.write(asked, BEAMS), strict=True):
        one.add(answers, is_revision=is_revision)
    for _ in range(CHECKS_A_ROUND):
        waiting = (one for one in searches if one.is_open)
        due = [(s, best) for s in waiting if (best := s.next_to_check(is_revision=is_revision))]
        verdicts = checker.model_verdicts([(best.text, s.sentences) for s, best in due], entails)
        for (_, best), verdict in zip(due, verdicts, strict=True):
            best.verdict = verdict
