from itertools import combinations
from math import log
from random import Random

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression

from evalsite.core.errors import InputError
from evalsite.results.statistics.preferences import APART, UNBEATEN
from tests.support.questionnaires import PREFERENCE
from tests.support.rating_rows import report, systems

STRENGTHS = {"a": 0.9, "b": 0.0, "c": -0.4}


def met(first, second, answers, annotator="p"):
    """A source for each letter of `answers`; t is a tie."""
    return [
        {"id": str(source), "system_a": first, "system_b": second, "annotator": annotator}
        | {"preference": answer.replace("t", "tie")}
        for source, answer in enumerate(answers)
    ]


def tournament(seed, sources=60, lean=0.0):
    random, rows = Random(seed), []
    for source in range(sources):
        for pair in combinations(STRENGTHS, 2):
            for person in random.sample(range(20), 2):
                a, b = random.sample(pair, 2)
                seen = STRENGTHS[a] - STRENGTHS[b] + lean + random.gauss(0, 1.5)
                answer = "tie" if abs(seen) < 0.3 else "a" if seen > 0 else "b"
                rows.append(
                    met(a, b, "t", f"p{person}")[0] | {"id": str(source), "preference": answer}
                )
    return rows


def test_two_systems_strengths_are_half_their_log_odds_with_a_tie_counting_half():
    found = systems(report(met("x", "y", "aaabtt"), PREFERENCE))
    assert (found["x"]["preference"], found["y"]["preference"]) == approx((log(2) / 2, -log(2) / 2))
    assert (found["x"]["preference_wins"], found["y"]["preference_wins"]) == (0.75, 0.25)


@pytest.mark.parametrize("seed", range(2))
def test_strengths_match_a_logistic_regression(seed):
    rows = tournament(seed)
    sides = np.array([[(s == r["system_a"]) - (s == r["system_b"]) for s in "abc"] for r in rows])
    won = np.array([{"a": 1, "tie": 0.5, "b": 0}[row["preference"]] for row in rows])
    model = LogisticRegression(C=1e9, fit_intercept=False, tol=1e-10)
    model.fit(np.r_[sides, sides], [1] * len(rows) + [0] * len(rows), np.r_[won, 1 - won])
    found = [row["preference"] for row in report(rows, PREFERENCE).table("systems").rows]
    assert found == approx(model.coef_[0] - model.coef_.mean(), abs=1e-5)


@pytest.mark.parametrize("measure", ["preference", "preference_wins"])
def test_each_sources_influence_is_what_leaving_it_out_does(measure):
    rows = tournament(0) + met("a", "b", "t" * 20, annotator="")
    whole = report(rows, PREFERENCE)
    estimate = whole.scores.estimate(measure, "a")
    influence = np.bincount(whole.ratings.source[estimate.rows], estimate.influence, 60)
    influence += estimate.unasked
    for source in (0, 7, 41):
        rest = report([row for row in rows if row["id"] != str(source)], PREFERENCE)
        change = estimate.value - rest.scores.estimate(measure, "a").value
        assert influence[source] == approx(change, rel=0.08, abs=1e-4)


def test_clear_winners_differ_and_the_matrix_counts_both_sides():
    found = report(tournament(0), PREFERENCE)
    tests = {(r["measure"], r["first"], r["second"]): r for r in found.table("comparisons").rows}
    assert tests["preference", "a", "c"]["significant"] == "yes"
    rows = report(met("x", "y", "aat") + met("y", "x", "ab", "q"), PREFERENCE).table("wins").rows
    assert [(r["system"], r["wins"], r["ties"], r["losses"]) for r in rows] == [
        ("x", 3, 1, 1),
        ("y", 1, 1, 3),
    ]


def test_people_agree_though_they_saw_the_sides_swapped():
    found = report(met("x", "y", "ab" * 6) + met("y", "x", "ba" * 6, "q"), PREFERENCE)
    figures = {row["statistic"]: row["value"] for row in found.table("agreement").rows}
    assert (figures["cohen_kappa"], figures["krippendorff_alpha"]) == (1, 1)


def test_a_bias_for_one_side_is_found_and_strength_is_not_taken_for_one():
    assert report(tournament(1, lean=0.7), PREFERENCE).table("sides").rows[0]["low"] > 0.55
    lopsided = met("x", "y", "aaaaaaab" * 5) + met("y", "x", "bbbbbbba", "q")
    assert report(lopsided, PREFERENCE).table("sides").rows[0]["share_a"] == 0.5
    [one_sided] = report(met("x", "y", "aab"), PREFERENCE).table("sides").rows
    assert (one_sided["share_a"], one_sided["a"]) == (None, 2)


def test_ties_of_equal_texts_count_for_strength_but_are_nobodys_judgments():
    found = report(met("x", "y", "aaab") + met("x", "y", "tttttt", annotator="")[4:], PREFERENCE)
    row = systems(found)["x"]
    assert (row["preference"], row["sources"]) == approx((log(2) / 2, 6))
    assert (row["judgments"], row["annotators"], len(found.table("items").rows)) == (4, 1, 4)


def test_an_answer_about_a_text_that_two_rivals_share_is_one_judgment_and_no_surer():
    asked = met("x", "y", "aaabab" * 3) + met("x", "y", "abaabb" * 3, "q")
    asked = [row | {"item": row["id"]} for row in asked]
    shared = [row | {"system_b": rival} for row in asked for rival in "yz"]
    alone, found = (systems(report(rows, PREFERENCE))["x"] for rows in (asked, shared))
    assert (found["judgments"], found["preference_judgments"]) == (36, 36)
    wins = ["preference_wins", "preference_wins_low", "preference_wins_high"]
    assert [found[name] for name in wins] == approx([alone[name] for name in wins])


def test_preferences_that_are_all_excluded_give_empty_tables():
    found = report([row | {"excluded": True} for row in met("x", "y", "aab")], PREFERENCE)
    assert [list(found.table(name).rows) for name in ("systems", "wins")] == [[], []]
    assert found.by_system.fit_notes() == []


def test_a_system_that_never_loses_differs_but_has_no_interval():
    found = report(met("x", "y", "a" * 20), PREFERENCE)
    row = systems(found)["x"]
    assert (row["preference"], row.get("preference_low")) == (approx(log(41) / 2), None)
    assert found.table("comparisons").rows[0]["significant"] == "yes"
    assert UNBEATEN in found.notes()


def test_winning_every_meeting_is_certain_by_the_sign_test_with_only_two_annotators():
    rows = [row | {"annotator": "pq"[n % 2]} for n, row in enumerate(met("x", "y", "a" * 10))]
    found = report(rows, PREFERENCE)
    assert found.by_system.tests[0].p_value == 2 / 2**10
    assert found.summary.endswith("It is ahead of y.")


def test_systems_that_never_met_get_no_strengths():
    found = report(met("w", "x", "aab") + met("y", "z", "abb"), PREFERENCE)
    assert [row["preference"] for row in found.table("systems").rows] == [None] * 4
    assert APART in found.notes()


def test_expected_wins_are_tested_only_between_systems_that_met_at_least_through_others():
    rows = met("v", "w", "aab") + met("w", "x", "aab") + met("y", "z", "abb")
    found = report(rows, PREFERENCE)
    tested = {t.first + t.second for t in found.by_system.tests if t.tested}
    assert tested == {"vw", "vx", "wx", "yz"}
    marks = {name: row["preference_wins_daggers"] for name, row in systems(found).items()}
    assert marks["v"] == marks["x"] != marks["y"] == marks["z"]


def test_preferences_have_no_oracle():
    with pytest.raises(InputError, match="no oracle"):
        report(met("x", "y", "ab"), PREFERENCE, oracle=("x", "y"))
