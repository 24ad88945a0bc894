"""The three systems, applied with one rule set."""

from collections.abc import Iterable, Iterator

from generation.catalogue import DEFAULT_WITH_RULES
from reduction.mining.sentence import Sentence, parse
from reduction.rules import paper
from reduction.rules.catalogue import check_ratio, check_system
from reduction.rules.deletion import Reduction
from reduction.rules.guarded import Guarded
from reduction.rules.ruleset import RuleSet


class Reducer:
    """Keep one for many sentences: it indexes the rules once."""

    def __init__(self, rule_set: RuleSet) -> None:
        self._cases = rule_set.cases
        self._finder = paper.RuleFinder(rule_set.rules)
        self._guarded = Guarded(rule_set.guarded, rule_set.confidence)

    def reduce(
        self, texts: Iterable[str], system: str = DEFAULT_WITH_RULES, ratio: float | None = None
    ) -> Iterator[Reduction]:
        return (self.apply(sentence, system, ratio) for sentence in parse(texts))

    def apply(self, sentence: Sentence, system: str, ratio: float | None = None) -> Reduction:
        """Only `guarded` heeds `ratio`, the share of words to keep; the others delete one span."""
        check_ratio(ratio)
        check_system(system)
        if system == "cases":
            return paper.apply_cases(sentence, self._cases)
        if system == "rules":
            return paper.apply_best_rule(sentence, self._finder, paper.tag_score)
        return self._guarded.apply(sentence, ratio)
