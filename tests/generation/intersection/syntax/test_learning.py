"""The two tables that are learned: the weights of doubts, and what follows each word."""

from math import exp

import pytest

from generation.intersection.syntax import training, valency
from generation.intersection.syntax.doubts import BASE, risk, shipped_weights
from generation.intersection.syntax.tree import build_tree
from generation.language.parser import parse

PAIR = [
    "The tired crew hauled two sailors from the sea near Brest on Monday, police said.",
    "Two sailors were rescued from the sea on Monday by a crew from Brest.",
]


def test_fitting_recovers_the_chance_of_each_step():
    safe, risky = ("safe",), ("risky",)
    # An output is sound if both its steps are: 0.9 × 0.9, 0.9 × 0.5 and 0.5 × 0.5.
    seen = {(safe, safe): 0.81, (safe, risky): 0.45, (risky, risky): 0.25}
    weights = training.fit([training.Example(*example) for example in seen.items()] * 3000)
    assert exp(-risk(safe, weights)) == pytest.approx(0.9, abs=0.01)
    assert exp(-risk(risky, weights)) == pytest.approx(0.5, abs=0.01)


def test_an_example_has_the_lower_of_the_teachers_two_chances_and_is_repeatable():
    first, again = (list(training.examples([PAIR], lambda *_: [0.9, 0.2])) for _ in range(2))
    assert {example.chance for example in first} == {0.2}
    assert len(first) > 1
    assert first == again


def test_the_shipped_weights_know_the_features_that_the_search_makes():
    examples = training.examples([PAIR], lambda *_: [1, 1])
    features = {feature for example in examples for doubt in example.doubts for feature in doubt}
    assert features | {BASE} <= shipped_weights().keys()


def test_counting_gives_the_share_of_uses():
    texts = ["They accused him of theft."] * 30 + ["They accused him on Monday."] * 10
    table = valency.count(build_tree(parse(text)) for text in texts)
    assert table["accuse with object"] == {"of": 0.75, valency.COMPLEMENT: 0.75}
    assert table["accuse verb"] == {valency.OBJECT: 1}


def test_a_word_that_is_seen_seldom_is_not_counted():
    assert valency.count([build_tree(parse("They accused him of theft."))]) == {}
