"""How likely a step of the search is to say more than both sentences do.

A doubt describes one step by its features: a word that stands for another, or a link between two
words. A logistic model gives each the chance that it is sound, and an output needs all of its own.
"""

import json
from collections.abc import Mapping
from functools import cache
from math import exp, log1p
from pathlib import Path

Doubt = tuple[str, ...]
Weights = Mapping[str, float]

BASE = "any step"
SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")


@cache
def shipped_weights() -> Weights:
    return json.loads(SHIPPED_WEIGHTS.read_text(encoding="utf-8"))


def risk(doubt: Doubt, weights: Weights) -> float:
    """Minus the logarithm of the chance that the step is sound, so that risks add up."""
    return log1p(exp(-sum(weights.get(feature, 0) for feature in (BASE, *doubt))))


def band(value: float, *limits: float) -> int:
    """How many of the limits a value reaches, which makes a feature of a number."""
    return sum(value >= limit for limit in limits)
