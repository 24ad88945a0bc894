"""Learning the aligner's weights from people's alignments, and scoring against them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import harmonic_mean, mean

import numpy as np
from sklearn.linear_model import LogisticRegression
from spacy.tokens import Doc

from evalsite.core.errors import InputError
from evalsite.core.tables import Columns
from evalsite.core.typography import plain_words
from generation.intersection.alignment.model import GROUPS, Evidence, Pass, Weights
from generation.intersection.pairs import PAIR, read_pairs
from generation.language.lexicon import Lexicon
from generation.language.parser import parse_tokens

PASSES = 3
# Nearly all unrelated pairs are unaligned, and a weighted sample of those teaches as much.
SAMPLED = 0.15
_UNRELATED = GROUPS.index("unrelated content")

Pairs = Collection[tuple[int, int]]


@dataclass(frozen=True)
class Example:
    first: Doc
    second: Doc
    pairs: Pairs


def read_examples(path: Path, columns: Columns | None = None) -> Iterator[Example]:
    """Read tokenized pairs with a column `links`, as in `0-0 2-1`."""
    table = read_pairs(path, PAIR, "links", columns=columns)
    for row in table.rows:
        first, second = (plain_words(row[column]) for column in PAIR)
        pairs = set()
        for link in row["links"].split():
            match = re.fullmatch(r"(\d{1,9})-(\d{1,9})", link)
            if not match or int(match[1]) >= len(first) or int(match[2]) >= len(second):
                raise table.error(
                    row, f"the link “{link}” is not two token numbers, from 0, such as 2-1."
                )
            pairs.add((int(match[1]), int(match[2])))
        yield Example(parse_tokens(first), parse_tokens(second), pairs)


def train(examples: Sequence[Example], lexicon: Lexicon) -> Weights:
    evidence = [Evidence(example.first, example.second, lexicon) for example in examples]
    labels = np.concatenate([_labels(example) for example in examples])
    beliefs = [pair.first_belief for pair in evidence]
    passes = []
    for _ in range(PASSES):
        passes.append(_fit(evidence, beliefs, labels))
        beliefs = [e.revise(b, passes[-1]) for e, b in zip(evidence, beliefs, strict=True)]
    return Weights(tuple(passes))


def _labels(example: Example) -> np.ndarray:
    labels = np.zeros((len(example.first), len(example.second)), bool)
    for pair in example.pairs:
        labels[pair] = True
    return labels.ravel()


def _fit(evidence: Sequence[Evidence], beliefs: Sequence[np.ndarray], labels: np.ndarray) -> Pass:
    groups = np.concatenate([pair.groups for pair in evidence])
    doubted = np.concatenate([belief.ravel() for belief in beliefs]) < 0.02
    chance = np.where((groups >= _UNRELATED) & doubted & ~labels, SAMPLED, 1.0)
    kept = np.random.default_rng(0).random(len(labels)) < chance
    parts = np.split(kept, np.cumsum([len(pair.groups) for pair in evidence])[:-1])
    rows = []
    for pair, belief, part in zip(evidence, beliefs, parts, strict=True):
        names, values = pair.features(belief)
        rows.append(values[part])
    values, groups, labels, chance = np.concatenate(rows), groups[kept], labels[kept], chance[kept]

    weights = {}
    for number, group in enumerate(GROUPS):
        own = groups == number
        if len(set(labels[own])) < 2:
            raise InputError(
                f"There are too few examples: training needs both linked and unlinked pairs of "
                f"tokens in the group “{group}”."
            )
        model = LogisticRegression(C=0.5, fit_intercept=False, solver="newton-cholesky")
        model.fit(values[own].astype(float), labels[own], sample_weight=1 / chance[own])
        learned = zip(names, model.coef_[0].round(2).tolist(), strict=True)
        weights[group] = {name: weight for name, weight in learned if weight}
    return weights


def macro_scores(found: Sequence[Pairs], gold: Sequence[Pairs]) -> tuple[float, float, float]:
    """Precision and recall over token pairs, averaged over sentence pairs, and the F1 of those."""
    sets = [(set(ours), set(theirs)) for ours, theirs in zip(found, gold, strict=True)]
    precision = mean(len(a & b) / len(a) if a else float(not b) for a, b in sets)
    recall = mean(len(a & b) / len(b) if b else float(not a) for a, b in sets)
    return precision, recall, harmonic_mean([precision, recall])
