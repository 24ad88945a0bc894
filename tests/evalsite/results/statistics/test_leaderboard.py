"""The sentence that says who won, the order of the systems, and their ranks."""

from dataclasses import replace

import pytest

from evalsite.core.errors import InputError
from evalsite.protocol.plan import Plan
from evalsite.results.exports import paper_table
from evalsite.results.exports.latex import latex
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.scoring import Scoring
from tests.support.questionnaires import own
from tests.support.rating_rows import read, report, systems

SLIDER = own(q={"kind": "slider"}).changed(measures=[{"name": "quality", "question": "q"}])


def rated(system, level, sources=range(20), swing=0):
    """Even sources score `swing` above the level, and odd ones as much below."""
    return [
        {"id": str(n), "system": system, "annotator": f"p{n}"}
        | {"q": str(level + n % 3 + (-swing if n % 2 else swing))}
        for n in sources
    ]


def ranks(found):
    return {name: (row["rank_low"], row["rank_high"]) for name, row in systems(found).items()}


FOUR = rated("d", 20) + rated("b", 69, swing=9) + rated("a", 70) + rated("c", 40)


def test_a_clear_winner_is_ahead_of_everyone():
    found = report(rated("b", 80) + rated("a", 50) + rated("c", 20), SLIDER)
    assert found.summary == "b scores highest on “quality”. It is ahead of a and c."
    assert ranks(found) == {"a": (2, 2), "b": (1, 1), "c": (3, 3)}


def test_a_lead_that_no_test_confirms_is_not_certain():
    found = report(FOUR, SLIDER)
    assert found.summary == (
        "a scores highest on “quality”. It is ahead of c and d; its lead over b is not certain."
    )
    assert ranks(found) == {"a": (1, 2), "b": (1, 2), "c": (3, 3), "d": (4, 4)}


def test_equal_scores_tie():
    found = report(rated("a", 70) + rated("b", 70, swing=5) + rated("c", 20), SLIDER)
    assert found.summary == "a and b tie for the highest score on “quality”. They are ahead of c."


def test_three_sources_are_too_little_data_however_large_the_gap():
    found = report(rated("a", 90, range(3)) + rated("b", 10, range(3)), SLIDER)
    assert found.summary.endswith(
        "There is too little data to rank the systems: no test can succeed on 3 sources."
    )
    assert set(ranks(found).values()) == {(1, 2)}


def test_systems_with_nothing_in_common_are_not_ranked_by_their_scores():
    found = report(rated("a", 90) + rated("b", 10, range(20, 40)), SLIDER)
    assert "too little data" in found.summary
    assert set(ranks(found).values()) == {(1, 2)}


def test_an_unfinished_batch_has_a_leader_only_so_far():
    found = Report.of(FOUR, Scoring(SLIDER, interim=True))
    assert found.summary.startswith("The batch is unfinished; so far, a scores highest")
    assert found.caveat_sentences == ["These are interim results, which more judgments may change."]


def test_where_lower_is_better_the_lowest_comes_first():
    marks = {"a": '[{"start": 0, "end": 1, "label": "major"}]', "b": "[]"}
    rows = [row | {"q": marks[row["system"]]} for row in rated("a", 0) + rated("b", 0)]
    found = report(rows, own(q={"kind": "spans"}))
    assert found.summary == "b scores lowest on “q”, where lower is better. It is ahead of a."
    assert ranks(found) == {"a": (2, 2), "b": (1, 1)}
    assert [row[0].text for row in paper_table.main_table(found)[1]] == ["b", "a"]


@pytest.mark.parametrize(
    ("rows", "sentence"),
    [
        ([], "There are no judgments to count."),
        (
            [row | {"excluded": True} for row in rated("a", 50, [0, 1])],
            "There are no judgments to count, since all 2 are excluded.",
        ),
        (rated("a", 50, [0]), "The only system, a, scores 50.000 on “quality”."),
    ],
)
def test_with_nothing_to_compare_no_winner_is_named(rows, sentence):
    assert report(rows, SLIDER).summary == sentence


def test_the_first_measure_decides_unless_the_plan_names_another():
    asked = own(q={"kind": "slider"}, r={"kind": "slider"})
    rows = [row | {"r": str(100 - int(row["q"]))} for row in FOUR]
    assert report(rows, asked).leaderboard.order == list("abcd")
    assert report(rows, asked, measure="r").leaderboard.order == list("dcba")
    with pytest.raises(InputError, match=r"no measure “s”\. Choose from: q, q_z, r, r_z"):
        report(rows, asked, measure="s")


def test_ranking_by_another_measure_departs_from_the_plan():
    scoring = Scoring(own(q={"kind": "slider"}), frozen_plan=Plan())
    assert scoring.with_plan(measure="q").caveats == []
    assert scoring.with_plan(measure="q_z").caveats == [
        "departs from the plan: measure q_z instead of q"
    ]


def test_a_system_gains_nothing_by_skipping_the_hard_sources():
    easy, hard = range(10), range(10, 20)
    rows = rated("skips", 80, easy) + rated("tries", 90, easy) + rated("tries", 30, hard)
    found = Report.of(rows, Scoring(SLIDER, sources=20, empty={"skips": 10, "tries": 0}))
    table = systems(found)
    assert table["skips"]["quality"] > table["tries"]["quality"]
    assert found.summary == (
        "tries scores highest on “quality”, on the sources that the systems share. It is ahead of "
        "skips."
    )
    assert [row["share_answered"] for row in table.values()] == [0.5, 1]
    assert r"& 2 & 50\% & 10 & 10 \\" in latex(found)
    assert "in the order that each two systems have" in paper_table.caption(found)


def test_the_share_answered_is_rounded_but_never_to_all_or_to_none():
    shown = {4 / 6: "67%", 2 / 6: "33%", 0.996: "99%", 0.004: "1%", 1: "100%", 0: "0%", None: ""}
    assert {share: paper_table.percent(share) for share in shown} == shown


def test_the_oracle_combination_has_no_rank_and_comes_last():
    found = report(FOUR, SLIDER, oracle=("a", "b"))
    assert found.leaderboard.order == [*"abcd", "oracle combination"]
    assert ranks(found)["oracle combination"] == (None, None)
    assert found.summary.startswith("a scores highest")


def test_latex_and_markdown_go_from_best_to_worst():
    found = report(rated("mid", 50) + rated("a-worst", 10) + rated("z-best", 90), SLIDER)
    for text in (latex(found), paper_table.markdown(found)):
        assert text.index("best") < text.index("mid ") < text.index("worst")


def test_a_measure_named_rank_keeps_its_interval_apart_from_the_ranks():
    asked = SLIDER.changed(measures=[{"name": "rank", "question": "q"}])
    row = systems(report(FOUR, asked))["d"]
    assert (row["rank_low"], row["rank_high"]) == (4, 4)
    assert row["rank_interval_low"] < row["rank"] < row["rank_interval_high"]


def test_excluded_control_items_leave_no_system_and_no_caveat():
    mapping = """
        columns = { id = "id", system = "system", annotator = "who" }
        questions.q.answers = [1, 2, 3, 4, 5]
        exclude.system = ["control"]
    """
    lines = [f"{n},{s},{p},{q}\n" for n in "123" for s, q in ("a4", "b2") for p in "pq"]
    study = read(f"id,system,who,q\n{''.join(lines)}check,control,p,1\n", mapping)
    found = study.report()
    cells = [(s, r["q"], r["missing_outputs"], r["incomplete"]) for s, r in systems(found).items()]
    assert cells == [("a", 4, 0, 0), ("b", 2, 0, 0)]
    assert "different sources" not in paper_table.caption(found)
    assert "control" in systems(found.with_excluded())


def test_names_that_differ_only_in_case_get_a_warning():
    found = report(rated("heron", 80) + rated("Heron", 60, [0]), SLIDER)
    assert "“Heron” and “heron” count as two systems. Are they one?" in found.notes()


def test_under_a_budget_no_source_is_missing():
    rows, scoring = rated("a", 50) + rated("b", 50, range(10, 30)), Scoring(SLIDER)
    assert "missing" in " ".join(Report.of(rows, scoring).notes())
    assert "missing" not in " ".join(Report.of(rows, replace(scoring, budget=40)).notes())
