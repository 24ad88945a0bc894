"""The paper's Figure 1 in plain Python: news, paraphrases, cases, rules."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from evalsite.core.errors import InputError
from reduction.funnel import mining_funnel, shortage
from reduction.mining.cases import Example, Examples
from reduction.mining.cleaning import boilerplate
from reduction.mining.cluster import cluster
from reduction.mining.news import Document, Pair
from reduction.mining.paraphrases import find_pairs
from reduction.rules import paper
from reduction.rules.guarded import confidence_for, learn_guarded
from reduction.rules.ruleset import RuleSet


def mine(material: Iterable[Document | Pair]) -> tuple[list[Pair], dict[str, int]]:
    """The pairs to learn from, and the funnel so far. The documents are not kept."""
    documents: list[Document] = []
    pairs: list[Pair] = []
    for item in material:
        if isinstance(item, Pair):
            pairs.append(item)
        else:
            documents.append(item.normalized())
    clusters = [[documents[i] for i in members] for members in cluster(documents)]
    recurring = boilerplate(clusters)
    pairs += (pair for members in clusters for pair in find_pairs(members, recurring))
    pairs = list(dict.fromkeys(pairs))
    kinds = Counter(pair.kind for pair in pairs)
    return pairs, mining_funnel(
        documents=len(documents),
        distinct=sum(map(len, clusters)),
        clusters=len(clusters),
        kinds=kinds,
    )


def batches(pairs: Sequence[Pair]) -> list[Sequence[Pair]]:
    return [pairs[start : start + 200] for start in range(0, len(pairs), 200)]


def learn(examples: Iterable[Example], funnel: Mapping[str, int]) -> RuleSet:
    """Raises InputError, with the count at each stage, if there is too little to learn from."""
    examples = examples if isinstance(examples, Examples) else Examples(examples)
    rules, guarded = paper.learn_rules(examples), learn_guarded(examples)
    funnel = {
        **funnel,
        "cases": sum(len(example.cases) for example in examples),
        "rules": len(rules),
        "guarded rules": len(guarded),
    }
    if not rules and not guarded:
        raise InputError(shortage(funnel))
    return RuleSet(paper.lexical_cases(examples), rules, guarded, funnel, confidence_for(examples))


def without_quotations(rule_set: RuleSet) -> RuleSet:
    """A rule set that can be published without passages of the text that it learned from."""
    return replace(
        rule_set,
        cases={words: count for words, count in rule_set.cases.items() if count > 1},
        rules=tuple(replace(rule, examples=()) for rule in rule_set.rules),
        guarded=tuple(replace(rule, examples=()) for rule in rule_set.guarded),
    )
