"""Validity where sources have from two to six views."""

from statistics import harmonic_mean

import pytest

from evalsite.results.statistics import power
from tests.support.rating_rows import ANSWERS, report, systems


def source(key, *views, count=None):
    """Each of the `views` has a letter for each answer."""
    return [
        {"id": key, "system": "a", "premise": premise, "annotator": f"p{premise}-{place}"}
        | {"new_information": ANSWERS[letter], "grammaticality": "4", "premise_count": count}
        for premise, letters in enumerate(views, 1)
        for place, letter in enumerate(letters)
    ]


def test_validity_is_the_harmonic_mean_over_all_the_views_that_a_source_has():
    rows = [
        *source("two", "nn", "nm"),
        *source("three", "nn", "nm", "ny"),
        *source("six", "n", "n", "m", "n", "n", "y"),
    ]
    own = [harmonic_mean([1, 0.75]), harmonic_mean([1, 0.75, 0.5]), 0]
    found = report(rows)
    assert systems(found)["a"]["validity"] == pytest.approx(sum(own) / 3)
    by_source = {row["id"]: row["validity"] for row in found.table("items").rows}
    assert by_source == pytest.approx(dict(zip(("two", "three", "six"), own, strict=True)))
    arithmetic = systems(report(rows, mean="arithmetic"))["a"]["validity"]
    assert arithmetic == pytest.approx((0.875 + 0.75 + 0.75) / 3)


@pytest.mark.parametrize(
    "lacking", [source("x", "m", "m", count=3), source("x", "m", "", "m"), source("x", "m")]
)
def test_a_source_that_lacks_a_view_is_incomplete(lacking):
    row = systems(report([*source("whole", "n", "n"), *lacking]))["a"]
    assert (row["validity"], row["sources"], row["incomplete"]) == (1, 1, 1)


def test_more_views_count_as_more_raters_in_the_power_estimate():
    def smallest(raters, views):
        design = {"sources": 50, "annotators": 20, "systems": 2}
        variances = power.Variances(0.08, 0.18)
        return power.smallest_difference(variances, raters=raters, views=views, **design)

    assert smallest(2, 3) == smallest(3, 2) < smallest(2, 2)
