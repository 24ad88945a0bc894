from reduction.rules.paper import (
    RuleFinder,
    apply_best_rule,
    apply_cases,
    learn_rules,
    lexical_cases,
    tag_score,
)
from reduction.rules.rule import Rule
from tests.support.reduction_builders import PRESSURE, example, tagged

FOR_CONGRESS = Rule((("Lc", "VP"), ("X2.tag", "NN"), ("R1.word", "to")), 6, sizes={2: 6})
MASSIVE = Rule((("L1.tag", "DT"), ("X1.tag", "JJ"), ("Rc", "NP")), 10, sizes={1: 10})


def best(gate):
    return apply_best_rule(tagged(PRESSURE), RuleFinder([MASSIVE, FOR_CONGRESS]), gate)


def test_the_best_rule_has_the_most_support_times_words():
    reduction = best(lambda tags: -len(tags))
    assert reduction.text == "Pressure will rise to enact a massive fiscal stimulus package"
    assert (reduction.words_removed, reduction.rules_matched) == (2, 2)
    assert reduction.runs()[1] == ("for congress", "Lc = VP ∧ X2 = NN ∧ R1 = “to”")


def test_the_gate_passes_over_a_rule_that_makes_the_tags_less_likely():
    assert best(lambda tags: -tags.count("JJ")).runs()[1][0] == "massive"
    assert best(lambda tags: 0).text == tagged(PRESSURE).text


def test_the_tag_model_prefers_a_grammatical_sequence():
    assert tag_score(["DT", "NN", "VBD", "DT", "NN", "."]) > tag_score(["DT", "VBD", "DT", "."])


def test_spans_that_were_kept_lower_a_rules_precision():
    spec = "a/DT/B-NP big/JJ/I-NP ship/NN/I-NP"
    (rule,) = learn_rules([example(spec, 1, 2)] * 6 + [example(spec)] * 2)
    assert (rule.support, rule.kept, rule.precision) == (6, 2, 0.75)
    assert rule.examples[0] == ("a", "big", "ship")


def test_the_baseline_needs_the_same_words():
    cases = lexical_cases([example(PRESSURE, 3, 5)])
    same = tagged("Calls/NNS/O rise/VB/O for/IN/O Congress/NN/O to/TO/O act/VB/O")
    other = tagged("Calls/NNS/O rise/VB/O for/IN/O parliament/NN/O to/TO/O act/VB/O")
    assert apply_cases(same, cases).text == "Calls rise to act"
    assert apply_cases(other, cases).text == other.text
