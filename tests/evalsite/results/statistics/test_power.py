import pytest
from pytest import approx
from scipy import stats

from evalsite.results.statistics.power import (
    Variances,
    assumed_variances,
    pilot_variances,
    smallest_difference,
)
from evalsite.results.statistics.scoring import Scoring
from tests.support.questionnaires import INTERSECTION, REDUCTION
from tests.support.rating_rows import crowd, report

BATCH = {"sources": 80, "raters": 3, "annotators": 1000, "systems": 2}


@pytest.mark.parametrize(("systems", "alpha"), [(2, 0.05), (5, 0.005)])
def test_a_paired_t_test_detects_the_difference_four_times_in_five(systems, alpha):
    difference = smallest_difference(Variances(0.05, 0.12), **BATCH | {"systems": systems})
    shift = difference / ((0.05 + 0.12 / 3) / 80) ** 0.5
    assert stats.nct.sf(stats.t.isf(alpha / 2, 79), 79, shift) == approx(0.8, abs=0.005)


@pytest.mark.parametrize("change", [{"systems": 1}, {"sources": 5}])
def test_there_is_no_forecast_where_no_test_could_succeed(change):
    assert smallest_difference(Variances(0.05, 0.12), **BATCH | change) is None


def test_assumed_variances_follow_the_scale():
    narrow, wide = (assumed_variances(Scoring(each)) for each in (INTERSECTION, REDUCTION))
    assert wide.source == approx(4 * narrow.source)


@pytest.mark.parametrize("systems", [{"a": 2, "b": 2}, {"a": 2}])
def test_a_pilot_of_pure_noise_puts_the_variance_down_to_raters(systems):
    pilot = report(crowd(0, sources=400, systems=systems), mean="arithmetic")
    found = pilot_variances(pilot.ratings, pilot.scoring)
    one_answer = stats.tvar([0, 0.5, 1, 1], ddof=0)
    # Twice over for two systems.
    assert found.rater == approx(2 * one_answer, rel=0.15)
    assert found.source < found.rater / 10


def test_a_tiny_pilot_tells_nothing():
    pilot = report(crowd(0, sources=4, systems={"a": 2, "b": 2}))
    assert pilot_variances(pilot.ratings, pilot.scoring) is None
