from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from reduction.mining.cases import Case
from reduction.rules.induction import PAPER, Bias, induce, is_valid
from reduction.rules.literals import chunk_pattern, describe
from tests.support.reduction_builders import PRESSURE, tagged

ATTRIBUTES = ["|X|", "Lc", "L1.tag", "Xc", "X1.tag", "Rc", "R1.word"]
CASES = st.lists(st.tuples(*[st.sampled_from("aab")] * len(ATTRIBUTES)), min_size=5, max_size=30)
LONGER_IS_BETTER = Bias(2, 6, {4: 0.2, 5: 0.6, 6: 1.0, 7: 9.0})


def literals(values):
    return list(zip(ATTRIBUTES, values, strict=True))


def test_the_papers_formula_1_holds_of_its_example():
    formula = {("|X|", "2"), ("Lc", "VP"), ("X2.tag", "NN"), ("R1.word", "to"), ("Rc", "VP")}
    bottom = set(describe(tagged(PRESSURE), Case(0, 3, 5, 8)))
    assert formula | {("L1.word", "rise"), ("L3.word", "pressure")} <= bottom


def test_chunk_patterns_tell_two_chunks_from_more():
    tokens = tagged(PRESSURE).tokens
    spans = [tokens[8:10], tokens[3:5], tokens[3:9]]
    assert list(map(chunk_pattern, spans)) == ["NP", "PP-NP", "PP*NP"]


def test_the_integrity_constraints():
    def valid(*attributes):
        return is_valid(tuple((attribute, "a") for attribute in attributes))

    assert valid("Lc", "X1.tag", "Rc")
    assert not valid("L1.tag", "X1.tag")
    assert not valid("L1.tag", "|X|", "R1.word")
    assert not valid("Lc", "Xc", "Rc")
    assert not valid("|X|", "Lc", "Xc", "Rc")


def test_a_rule_needs_five_cases():
    assert induce([literals("aaaaaaa")] * 4) == {}
    assert list(induce([literals("aaaaaaa")] * 5).values()) == [[0, 1, 2, 3, 4]]


@settings(max_examples=40)
@given(CASES, st.sampled_from([PAPER, LONGER_IS_BETTER]))
def test_each_clause_is_the_best_for_some_seed_and_none_is_missed(rows, bias):
    cases = [set(literals(row)) for row in rows]
    left = set(range(len(cases)))

    def score(clause):
        count = sum(cases[i].issuperset(clause) for i in left)
        allowed = count >= bias.min_coverage and is_valid(clause)
        return count * bias.value(len(clause)) if allowed else 0

    def best(seed):
        return max(score(c) for size in range(3, 8) for c in combinations(cases[seed], size))

    for clause, covered in induce(list(map(literals, rows)), bias).items():
        assert covered == [i for i, case in enumerate(cases) if case.issuperset(clause)]
        assert any(0 < score(clause) == best(seed) for seed in left.intersection(covered))
        left -= set(covered)
    assert not any(map(best, left))
