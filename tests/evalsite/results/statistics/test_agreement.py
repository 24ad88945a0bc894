from itertools import combinations

import krippendorff
import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score

from tests.support.questionnaires import own
from tests.support.rating_rows import report

LABELS = [0, 1, 2, 3]


def rated(table, *, ordered=True, systems=("a",)):
    """From annotators by items, with NaN for a missing rating."""
    rows = [
        {"id": str(item), "item": item + 1, "system": system, "annotator": str(person)}
        | {"q": str(int(answer))}
        for (person, item), answer in np.ndenumerate(table)
        if not np.isnan(answer)
        for system in systems[: 1 + item % 2]
    ]
    return report(rows, own(q={"kind": "scale" if ordered else "choice", "answers": LABELS}))


def figures(found, column="value"):
    return {row["statistic"]: row[column] for row in found.table("agreement").rows}


def random_table(seed):
    random = np.random.default_rng(seed)
    used = np.array(
        [0, 1, 3] if seed % 2 else LABELS
    )  # An option that nobody chose keeps its place.
    table = np.where(
        random.random((6, 40)) < 0.5, random.choice(used, 40), random.choice(used, (6, 40))
    )
    return np.where(random.random((6, 40)) < 0.48, np.nan, table)


@pytest.mark.parametrize("seed", range(6))
def test_agreement_matches_scikit_learn_and_krippendorff(seed):
    table, pairs, same = random_table(seed), {}, []
    for first, second in combinations(range(6), 2):
        one, other = table[[first, second]][:, ~np.isnan(table[first] + table[second])].astype(int)
        same += list(one == other)
        if len(one) >= 10:
            kappas = [
                cohen_kappa_score(one, other, labels=LABELS, weights=w) for w in (None, "quadratic")
            ]
            pairs[str(first), str(second)] = (len(one), *kappas)
    assert 0 < len(pairs) < 15
    found = rated(table)
    columns = "items", "cohen_kappa", "weighted_kappa"
    assert {
        (row["first"], row["second"]): approx(tuple(row[c] for c in columns), abs=1e-9)
        for row in found.table("pairs").rows
    } == pairs
    overlap, plain, weighted = zip(*pairs.values(), strict=True)
    expected = {
        "cohen_kappa": np.average(plain, weights=overlap),
        "weighted_kappa": np.average(weighted, weights=overlap),
        "krippendorff_alpha": krippendorff.alpha(table, level_of_measurement="ordinal"),
        "raw_agreement": np.mean(same),
    }
    expected["interval_alpha"] = krippendorff.alpha(table, level_of_measurement="interval")
    assert figures(found) == approx(expected, abs=1e-9)
    choices = figures(rated(table, ordered=False))
    nominal = krippendorff.alpha(table, level_of_measurement="nominal")
    assert choices["krippendorff_alpha"] == approx(nominal, abs=1e-9)
    assert choices["weighted_kappa"] is None


def test_an_item_that_systems_share_counts_once_in_agreement_and_for_each_in_the_scores():
    table = random_table(0)
    shared = rated(table, systems=("a", "b"))
    assert figures(shared) == figures(rated(table))
    assert shared.table("systems").rows[1]["judgments"] == np.isfinite(table[:, 1::2]).sum()


@pytest.mark.parametrize(
    ("table", "statistic", "reason"),
    [
        (np.ones((3, 12)), "cohen_kappa", "same answer"),
        (np.ones((3, 12)), "weighted_kappa", "same answer"),
        (np.ones((3, 12)), "krippendorff_alpha", "same answer"),
        (np.eye(9), "cohen_kappa", "10 items in common"),
        (np.eye(12)[:1], "krippendorff_alpha", "No item has two"),
        (np.eye(12)[:1], "raw_agreement", "No item has two"),
    ],
)
def test_an_undefined_statistic_is_empty_and_says_why(table, statistic, reason):
    assert figures(rated(table))[statistic] is None
    assert reason in figures(rated(table), "note")[statistic]


def test_dawid_skene_trusts_two_careful_annotators_over_four_who_guess():
    random = np.random.default_rng(0)
    truth = random.choice(LABELS, 300)
    care = np.array([0.95, 0.95, 0.2, 0.2, 0.2, 0.2])[:, None]
    table = np.where(random.random((6, 300)) < care, truth, random.choice(LABELS, (6, 300)))
    found = rated(table, ordered=False)
    estimates = [int(row["q_estimate"]) for row in found.table("items").rows]
    majority = [np.bincount(answers).argmax() for answers in table.T]
    assert np.mean(estimates == truth) > 0.93 > 0.9 > np.mean(majority == truth)
    reliability = [row["reliability"] for row in found.table("annotators").rows]
    assert reliability == approx((table == truth).mean(axis=1), abs=0.04)


def test_reliability_is_empty_where_nothing_can_check_it():
    rows = rated(np.ones((3, 12))).table("annotators").rows
    assert [(row["reliability"], bool(row["note"])) for row in rows] == [(None, True)] * 3


def test_the_most_disputed_items_are_those_whose_answers_lie_furthest_apart():
    found = rated(np.array([[1, 0, 2, 0], [2, 3, 2, np.nan]]))
    assert [row["disagreement"] for row in found.table("items").rows] == approx([1 / 3, 1, 0, None])
    assert found.by_answer.most_disputed(10) == [1, 0]
