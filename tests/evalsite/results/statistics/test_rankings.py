from itertools import combinations
from random import Random

import krippendorff
import numpy as np
import pytest
from pytest import approx

from tests.support.questionnaires import own
from tests.support.rating_rows import report, systems

RANKING = own(q={"kind": "ranking", "outputs": 4})
BEST_WORST = own(q={"kind": "ranking", "outputs": 3, "best_worst": True})
LEVELS = {"w": 1.0, "x": 0.5, "y": 0.0, "z": -0.5}


def screen(source, person, shown, answer):
    places = {f"system_{letter}": system for letter, system in zip("abcd", shown, strict=False)}
    return {"id": str(source), "annotator": person, "q": answer, **places}


def rankings(seed, sources=40, people="p"):
    """Each person has the outputs in other places."""
    random = Random(seed)
    for source in range(sources):
        for person in people:
            shown = random.sample(list(LEVELS), 4)
            ranks = [-round(random.gauss(LEVELS[system], 1)) for system in shown]
            yield screen(source, f"{person}{source}", shown, RANKING.questions[0].from_ranks(ranks))


def as_pairs(rows):
    return [
        screen(row["id"], row["annotator"], (row[f"system_{'abcd'[at]}"] for at in (i, j)), answer)
        for row in rows
        for i, j, share in RANKING.questions[0].pairs(row["q"])
        for answer in [{1: "a", 0.5: "tie", 0: "b"}[share]]
    ]


def test_a_ranking_scores_as_its_pairs_do_but_counts_as_one_judgment():
    rows = list(rankings(0))
    ranked, paired = report(rows, RANKING), report(as_pairs(rows), own(q={"kind": "preference"}))
    for name, row in systems(ranked).items():
        expected = systems(paired)[name]
        assert (row["q"], row["q_wins"]) == approx((expected["q"], expected["q_wins"]))
        assert (row["judgments"], row["sources"]) == (40, 40)
    assert ranked.table("wins") == paired.table("wins")
    assert ranked.basis.counts["judgments"] == len(ranked.table("items").rows) == 40
    assert ranked.summary.startswith("w scores highest")


def test_the_pairs_of_one_ranking_are_not_taken_for_independent():
    rows = list(rankings(0, sources=80))
    apart = [row | {"id": str(n), "annotator": str(n)} for n, row in enumerate(as_pairs(rows))]
    together, independent = (
        np.mean([row["q_high"] - row["q_low"] for row in systems(found).values()])
        for found in (report(rows, RANKING), report(apart, own(q={"kind": "preference"})))
    )
    assert together > 1.15 * independent


def test_intervals_cover_the_strengths_of_simulated_rankings():
    true = systems(report(list(rankings(1, sources=4000)), RANKING))
    covered = [
        row["q_low"] <= true[name]["q"] <= row["q_high"]
        for seed in range(2, 62)
        for name, row in systems(report(list(rankings(seed)), RANKING, seed=seed)).items()
    ]
    assert 0.9 <= np.mean(covered) <= 0.99


def test_best_minus_worst_is_over_the_times_shown():
    rows = [
        screen(1, "p", "xyz", "a>b>c"),
        screen(1, "q", "yzx", "c>b>a"),
        screen(2, "p", "zxy", "c>b>a"),
        screen(2, "q", "xzy", "a>c>b"),
    ]
    found = report(rows, BEST_WORST)
    assert [row["q"] for row in systems(found).values()] == [0.75, 0, -0.75]
    counts = [row["count"] for row in found.table("distributions").rows if row["system"] == "y"]
    assert counts == [1, 2, 1]


def test_the_two_in_the_middle_of_best_and_worst_did_not_tie():
    asked = own(q={"kind": "ranking", "outputs": 4, "best_worst": True})
    wins = report([screen(1, "p", "wxyz", "a>b=c>d")], asked).table("wins").rows
    assert (sum(row["wins"] for row in wins), sum(row["ties"] for row in wins)) == (5, 0)


def test_a_screen_may_have_fewer_outputs_and_ties_share_the_better_rank():
    found = report([screen(1, "p", "xyz", "a=b>c"), screen(2, "p", "wxyz", "a>b>c>d")], RANKING)
    ranks = {(r["system"], r["answer"]) for r in found.table("distributions").rows if r["count"]}
    assert ranks == {tuple(each) for each in ("w1", "x1", "x2", "y1", "y3", "z3", "z4")}
    assert [row["system_d"] for row in found.table("items").rows if row["id"] == "1"] == [""]


def test_agreement_is_on_each_pair_of_systems_wherever_they_stood():
    rows, given = list(rankings(0, people="pq")), {}
    for row in as_pairs(rows):
        a, b, share = row["system_a"], row["system_b"], {"a": 2, "tie": 1, "b": 0}[row["q"]]
        given[row["annotator"][0], row["id"], *sorted((a, b))] = share if a < b else 2 - share
    pairs = list(combinations(LEVELS, 2))
    table = [[given[p, str(n), *pair] for n in range(40) for pair in pairs] for p in "pq"]
    alpha = report(rows, RANKING).by_answer.answers[0].figures["krippendorff_alpha"]
    assert alpha.value == approx(krippendorff.alpha(table, level_of_measurement="ordinal"))
    assert (alpha.counts["items"], alpha.counts["judgments"]) == (40, 80)


@pytest.mark.parametrize("rows", [[], [screen(1, "p", "xyz", "a>b>c")]])
@pytest.mark.filterwarnings("error")
def test_too_few_rankings_give_empty_cells_and_never_nan(rows):
    found = report(rows, BEST_WORST)
    cells = [c for name in found.tables for row in found.table(name).rows for c in row.values()]
    assert all(cell == cell for cell in cells)
