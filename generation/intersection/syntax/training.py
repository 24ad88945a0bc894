"""Learning the weights of the doubts from outputs that an entailment model has labelled."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer

from generation.intersection.syntax import sides
from generation.intersection.syntax.composition import compose
from generation.intersection.syntax.doubts import BASE, Doubt, Weights
from generation.intersection.syntax.search import Price
from generation.language.lexicon import lexicon

# The chance that each of two sentences entails a text.
Teacher = Callable[[Sequence[str], str], list[float]]

_EACH = 12  # Outputs a pair.
_MEAN_PRICES, _NOISE = (0, 0, 0.1, 0.2, 0.4, 0.6), 0.6  # In shared words.
_PENALTY = 6


@dataclass(frozen=True)
class Example:
    doubts: tuple[Doubt, ...]
    chance: float


def examples(pairs: Iterable[Sequence[str]], teacher: Teacher) -> Iterator[Example]:
    """Outputs of searches that price each doubt at random, and so try good steps and bad."""
    for pair in pairs:
        random, both = Random("\n".join(pair)), sides(pair, daring=True)
        found = {
            candidate.text: candidate
            for mean in _MEAN_PRICES
            for candidate in compose(both, lexicon(), _random_prices(mean, random))
        }
        for text in random.sample(sorted(found), min(_EACH, len(found))):
            yield Example(found[text].doubts, min(teacher(pair, text)))


def _random_prices(mean: float, random: Random) -> Price:
    return cache(lambda _: max(random.gauss(mean, _NOISE), -_NOISE / 4))


def fit(labelled: Sequence[Example]) -> Weights:
    """The likeliest weights, given that an output is entailed only if all its steps are sound."""
    labelled = [example for example in labelled if example.doubts]
    vectorizer = DictVectorizer()
    steps = vectorizer.fit_transform(
        dict.fromkeys((BASE, *d), 1) for e in labelled for d in e.doubts
    )
    owners = [number for number, example in enumerate(labelled) for _ in example.doubts]
    outputs = csr_matrix((np.ones(len(owners)), (owners, range(len(owners)))))
    chances = np.array([example.chance for example in labelled])
    # Weights are drawn towards 0, except that of the feature which every step has.
    penalties = np.array([_PENALTY * (name != BASE) for name in vectorizer.feature_names_])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = steps @ weights
        risks = outputs @ np.logaddexp(0, -odds) + 1e-9
        surprise = chances * risks - (1 - chances) * np.log(-np.expm1(-risks))
        slopes = chances - (1 - chances) / np.expm1(risks)
        gradient = steps.T @ (-expit(-odds) * (outputs.T @ slopes))
        return surprise.sum() + penalties @ weights**2 / 2, gradient + penalties * weights

    best = minimize(loss, np.zeros(steps.shape[1]), jac=True, method="L-BFGS-B").x
    return dict(zip(vectorizer.feature_names_, best.round(2).tolist(), strict=True))
