from itertools import combinations
from random import Random

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from evalsite.results.statistics.bootstrap import holm
from evalsite.results.statistics.daggers import daggers
from tests.support.questionnaires import own
from tests.support.rating_rows import crowd, output, report, systems


def fluency_tests(found):
    rows = found.table("comparisons").rows
    return {row["first"] + row["second"]: row for row in rows if row["measure"] == "fluency"}


def by_source(rows, system):
    its = sorted((row["id"], int(row["grammaticality"])) for row in rows if row["system"] == system)
    return (np.reshape([grade for _, grade in its], (-1, 6)).mean(axis=1) - 1) / 3


def test_with_new_annotators_for_each_judgment_the_interval_is_students():
    rows = [row | {"annotator": str(n)} for n, row in enumerate(crowd(0, sources=60))]
    row, values = systems(report(rows, intervals="percentile"))["a"], by_source(rows, "a")
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    assert (row["fluency_low"], row["fluency_high"]) == approx((low, high), abs=0.05 * (high - low))


@pytest.mark.parametrize("failures", [0, 1, 5, 20, 40])
def test_for_scores_of_0_and_1_the_interval_is_near_jeffreys(failures):
    rows = [
        {"id": str(n), "system": "a", "annotator": str(n), "q": str(int(n >= failures))}
        for n in range(40)
    ]
    row = systems(report(rows, own(q={"answers": [0, 1]})))["a"]
    low, high = stats.beta(40.5 - failures, 0.5 + failures).interval(0.95)
    assert (row["q_low"], row["q_high"]) == approx((low, high), abs=0.15 * (high - low))


def test_intervals_hold_where_nearly_every_output_is_perfect():
    random, asked = np.random.default_rng(0), own(q={"answers": [1, 2, 3, 4, 5]})
    given = random.choice([1, 4, 5], (200, 30), p=[0.03, 0.05, 0.92])
    rows = [
        {"id": str(source), "system": f"s{system}", "annotator": str(source), "q": str(answer)}
        for (system, source), answer in np.ndenumerate(given)
    ]

    def coverage(intervals):
        found = systems(report(rows, asked, intervals=intervals)).values()
        return np.mean([row["q_low"] <= 4.83 <= row["q_high"] for row in found])

    assert coverage("smoothed") >= 0.92
    assert coverage("percentile") < 0.85


def test_no_interval_lacks_width_though_the_ratings_never_vary():
    found = report([r for s in "123456" for name in "ab" for r in output(s, name, "nnn", "nnn")])
    row, test = systems(found)["a"], fluency_tests(found)["ab"]
    assert row["harmonic_mean_low"] < row["harmonic_mean_high"] == 1
    assert (test["low"], test["p_value"]) == (None, 1)
    assert "never varied" in test["note"]


def test_a_penalty_that_never_varies_is_smoothed_though_its_scale_has_no_end():
    major = '[{"start": 0, "end": 3, "label": "major"}]'
    rows = [{"id": source, "system": "a", "annotator": "p", "q": major} for source in "12"]
    row = systems(report(rows, own(q={"kind": "spans"})))["a"]
    assert 0 < row["q_low"] < 4 < row["q"] == 5


def test_intervals_allow_for_annotators_biases():
    covered = narrow = 0
    for seed in range(40):
        rows = crowd(seed, sources=40, bias=0.6)
        row = systems(report(rows))["a"]
        covered += row["fluency_low"] <= 0.5 <= row["fluency_high"]
        narrow += stats.ttest_1samp(by_source(rows, "a"), 0.5).pvalue > 0.05
    assert covered >= 35
    assert narrow <= 30


def test_the_seed_decides_the_interval_and_not_the_score():
    first, again, other = (systems(report(crowd(0), seed=seed))["a"] for seed in (1, 1, 2))
    assert first == again
    assert first["fluency"] == other["fluency"]
    assert first["fluency_low"] != other["fluency_low"]


def test_biases_cancel_in_a_paired_test():
    rows = crowd(1, sources=60, systems={"a": 2.4, "b": 2.65}, bias=0.6)
    found = report(rows)
    test = fluency_tests(found)["ab"]
    paired = stats.ttest_rel(by_source(rows, "a"), by_source(rows, "b")).confidence_interval()
    assert systems(found)["a"]["fluency_high"] > systems(found)["b"]["fluency_low"]
    assert test["significant"] == "yes"
    assert (test["low"], test["high"]) == approx(paired, abs=0.25 * (paired.high - paired.low))


def test_a_comparison_uses_only_the_sources_that_both_systems_have():
    rows = [row for s in "123" for system in "ab" for row in output(s, system, "nnn", "nnn")]
    rows += output("4", "a", "nnn", "nnn", "111111") + output("5", "c", "nnn", "nnn")
    tests = fluency_tests(report(rows))
    assert [tests["ab"][c] for c in ("difference", "sources", "p_value")] == [0, 3, 1]
    assert (tests["ac"]["difference"], tests["ac"].get("p_value")) == (None, None)
    assert tests["ac"]["note"]


def test_three_sources_prove_nothing_however_clear_they_are():
    rows = [
        row
        for source in "123"
        for system, grammar in (("a", "444444"), ("b", "111111"))
        for row in output(source, system, "nnn", "nnn", grammar)
    ]
    assert fluency_tests(report(rows))["ab"]["p_value"] == stats.binomtest(3, 3).pvalue


def test_holm_multiplies_in_steps_and_keeps_the_order():
    assert holm([0.04, 0.01, 0.03, 0.6]) == approx([0.09, 0.04, 0.09, 0.6])
    assert holm([0.7, 0.6]) == [1, 1]


def test_equal_systems_share_a_dagger_after_holms_correction():
    found = report(crowd(0, systems={"a": 2, "b": 2, "c": 3.5}))
    assert [row["fluency_daggers"] for row in systems(found).values()] == ["†", "†", ""]
    smallest = min(fluency_tests(found).values(), key=lambda test: test["p_value"])
    assert smallest["p_holm"] == approx(3 * smallest["p_value"], rel=1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_two_systems_share_a_dagger_exactly_when_they_do_not_differ(seed):
    random, pairs = Random(seed), list(map(frozenset, combinations("abcdefgh", 2)))
    distinct = {pair for pair in pairs if random.random() < 0.5}
    marks = daggers("abcdefgh", distinct)
    assert distinct == {p for p in pairs if not set.intersection(*(set(marks[s]) for s in p))}
