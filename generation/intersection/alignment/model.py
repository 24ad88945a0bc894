"""The aligner's weights, and the probability that they give each pair of tokens."""

import json
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit
from spacy.tokens import Doc

from evalsite.core.errors import InputError
from evalsite.core.tables import decode, read_bytes
from generation.intersection.alignment.context import Neighbours, context_features
from generation.intersection.alignment.words import word_features
from generation.language.lexicon import Lexicon

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")
FORMAT_VERSION = 1
# Evidence means different things for a repeated "the" and for two unlike verbs, so each group of
# token pairs has its own weights.
GROUPS = ("same content word", "same function word", "related", "unrelated content", "unrelated")
_RELATIONS = (
    *("same_lemma", "similar", "same_prefix", "is_prefix", "same_part", "same_phrase"),
    *("synonym", "hypernym", "derived", "paraphrase", "lemma_paraphrase"),
)

Pass = dict[str, dict[str, float]]  # By group, then by feature.


class Evidence:
    """A sentence pair's features, with a row for each pair of tokens."""

    def __init__(self, first: Doc, second: Doc, lexicon: Lexicon) -> None:
        words = word_features(first, second, lexicon)
        same, content = words["same_word"], words["both_content"]
        related = np.logical_or.reduce([words[name] for name in _RELATIONS])
        groups = np.select([same & content, same, related, content], [0, 1, 2, 3], 4)
        self.shape = groups.shape
        self.groups = groups.ravel()
        self.first_belief = np.array([1, 0.5, 0.6, 0, 0])[groups]
        self._same_role = words["same_role"]
        self._neighbours = Neighbours.of(first), Neighbours.of(second)
        self._names = ["bias", *words]
        self._words = np.array([np.ones(self.shape), *words.values()], np.float32)

    def features(self, belief: np.ndarray) -> tuple[list[str], np.ndarray]:
        context = context_features(belief, *self._neighbours, self._same_role)
        values = np.concatenate([self._words, np.array(list(context.values()), np.float32)])
        return [*self._names, *context], values.reshape(len(values), -1).T

    def revise(self, belief: np.ndarray, weights: Pass) -> np.ndarray:
        names, values = self.features(belief)
        table = np.array([[weights[group].get(name, 0.0) for name in names] for group in GROUPS])
        return expit(np.einsum("ij,ij->i", values, table[self.groups])).reshape(self.shape)


@dataclass(frozen=True)
class Weights:
    """Logistic models, applied in turn."""

    passes: tuple[Pass, ...]

    def probabilities(self, evidence: Evidence) -> np.ndarray:
        belief = evidence.first_belief
        for weights in self.passes:
            belief = evidence.revise(belief, weights)
        return belief

    def to_json(self) -> str:
        return json.dumps({"version": FORMAT_VERSION, "passes": self.passes}, indent=1) + "\n"


def default_weights() -> Weights:
    return load_weights(Path(os.environ.get("EVALSITE_ALIGNER_WEIGHTS") or SHIPPED_WEIGHTS))


@cache
def load_weights(path: Path) -> Weights:
    text = decode(*read_bytes(path))
    try:
        stored = json.loads(text)
        if stored["version"] != FORMAT_VERSION:
            raise ValueError(stored["version"])
        return Weights(
            tuple(
                {group: {k: float(v) for k, v in weights[group].items()} for group in GROUPS}
                for weights in stored["passes"]
            )
        )
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(
            f"{path} is not a file of weights (version {FORMAT_VERSION}) from train_aligner."
        ) from None
