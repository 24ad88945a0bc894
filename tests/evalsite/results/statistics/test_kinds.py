"""Sliders, spans and comments."""

import json

import krippendorff
import numpy as np
import pytest
from pytest import approx
from scipy import stats

from tests.support.questionnaires import own
from tests.support.rating_rows import report, systems

SLIDER = own(q={"kind": "slider"})


def slid(seed, people=5, items=40):
    """Annotators by items, with gaps; the odd items are system b's."""
    random = np.random.default_rng(seed)
    table = (
        random.normal(50, 12, items) + random.normal(0, 8, (people, 1)) + np.arange(items) % 2 * 9
    )
    table = (table + random.normal(0, 9, table.shape)).clip(0, 100).round(1)
    table[1:][random.random((people - 1, items)) < 0.3] = np.nan
    rows = [
        {"id": str(item // 2), "system": "ab"[item % 2], "annotator": str(person), "q": str(score)}
        for (person, item), score in np.ndenumerate(table)
        if not np.isnan(score)
    ]
    return table, rows


def agreement(found):
    return {row["statistic"]: row["value"] for row in found.table("agreement").rows}


@pytest.mark.parametrize("seed", range(3))
def test_a_sliders_means_z_scores_and_alpha_match_the_libraries(seed):
    table, rows = slid(seed)
    found, z = report(rows, SLIDER), stats.zscore(table, axis=1, ddof=1, nan_policy="omit")
    row = systems(found)["b"]
    assert row["q"] == approx(np.nanmean(table[:, 1::2], axis=0).mean())
    assert row["q_z"] == approx(np.nanmean(z[:, 1::2], axis=0).mean())
    alpha = krippendorff.alpha(table, level_of_measurement="interval")
    figures = agreement(found)
    assert (figures["interval_alpha"], figures["krippendorff_alpha"]) == approx((alpha, alpha))
    assert figures["cohen_kappa"] is None
    shared = ~np.isnan(table[1:]).all(axis=0)
    r = stats.pearsonr(table[0, shared], np.nanmean(table[1:, shared], axis=0)).statistic
    assert found.table("annotators").rows[0]["q_correlation"] == approx(r, abs=1e-6)


def test_the_error_of_a_z_score_is_that_of_leaving_each_source_out():
    _, rows = slid(0, people=3, items=200)
    without = [
        systems(report([r for r in rows if r["id"] != str(source)], SLIDER))["b"]["q_z"]
        for source in range(100)
    ]
    estimate = report(rows, SLIDER).scores.estimate("q_z", "b")
    by_source = np.bincount(report(rows, SLIDER).ratings.source[estimate.rows], estimate.influence)
    assert np.linalg.norm(by_source) == approx(np.std(without) * 99**0.5, rel=0.05)


def test_a_scales_interval_alpha_goes_by_its_scores():
    table = np.random.default_rng(0).choice([0, 10, 100], (3, 30))
    rows = [
        {"id": str(item), "system": "a", "annotator": str(person), "q": str(score)}
        for (person, item), score in np.ndenumerate(table)
    ]
    found = agreement(report(rows, own(q={"answers": [0, 10, 100]})))["interval_alpha"]
    assert found == approx(krippendorff.alpha(table, level_of_measurement="interval"))


def test_a_slider_is_distributed_over_five_bands_and_disputed_by_distance():
    rows = [
        {"id": "1", "system": "a", "annotator": score, "q": score} for score in ("0", "20", "100")
    ]
    found = report(rows, SLIDER)
    assert [row["count"] for row in found.table("distributions").rows] == [1, 1, 0, 0, 1]
    assert found.table("items").rows[0]["disagreement"] == approx((20 + 80 + 100) / 3 / 100)


def test_spans_give_a_mean_penalty_and_the_oracle_takes_the_lowest():
    def marked(*labels):
        return json.dumps([{"start": 0, "end": 3, "label": label} for label in labels])

    rows = [
        {"id": source, "system": system, "annotator": "p", "errors": marked(*labels), "note": note}
        for source, system, labels, note in [
            ("1", "a", ["minor", "major"], "Bad."),
            ("2", "a", [], ""),
            ("1", "b", ["minor"], ""),
            ("2", "b", ["minor"], ""),
        ]
    ]
    found = report(rows, own(errors={"kind": "spans"}, note={"kind": "text"}), oracle=("a", "b"))
    assert [row["errors"] for row in found.table("systems").rows] == [3, 1, 0.5]
    assert len(found.table("spans").rows) == 4
    assert [(row["id"], row["answer"]) for row in found.table("comments").rows] == [("1", "Bad.")]


@pytest.mark.parametrize("kind", ["slider", "spans", "text", "preference"])
@pytest.mark.parametrize("count", [0, 1])
@pytest.mark.filterwarnings("error")
def test_too_few_answers_of_any_kind_give_empty_cells_and_never_nan(kind, count):
    answer = {"slider": "5", "spans": "[]", "text": "Hm.", "preference": "a"}[kind]
    row = {
        "id": "1",
        "system": "a",
        "system_a": "a",
        "system_b": "b",
        "annotator": "p",
        "q": answer,
    }
    found = report([row] * count, own(q={"kind": kind}))
    cells = [c for name in found.tables for row in found.table(name).rows for c in row.values()]
    assert all(cell == cell for cell in cells)
