"""What a figure says that it rests on, in the tables, the caption and the methods text alike."""

import tracemalloc

import numpy as np
import pytest
from pytest import approx

from evalsite.results.exports import paper_table
from evalsite.results.exports.methods import methods_paragraph
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.study import Study
from tests.support.questionnaires import own
from tests.support.rating_rows import output, report, systems

SCALE = {"answers": [1, 2, 3, 4, 5]}


def rated(system, sources, answers="123", people="pq", **more):
    return [
        {"id": str(source), "system": system, "annotator": person, **more}
        | {"q": answers[source % len(answers)]}
        for source in sources
        for person in people
    ]


def told(rows, *, include_excluded=False, **questions):
    study = Study("study", Scoring(own(q=SCALE, **questions)), lambda: rows)
    found = study.report(include_excluded=include_excluded)
    return found, paper_table.caption(found), methods_paragraph(study, found)


def kappa(found):
    return next(row for row in found.table("agreement").rows if row["statistic"] == "cohen_kappa")


def test_systems_with_no_common_source_share_no_dagger_and_no_test_is_claimed():
    found, caption, methods = told(rated("a", range(9)) + rated("b", range(10, 19), "45"))
    assert [(row["q_daggers"], row["missing_outputs"]) for row in systems(found).values()] == [
        ("", 9),
        ("", 9),
    ]
    assert "Not compared with b." in systems(found)["a"]["q_note"]
    for text in (caption, methods):
        assert "No two systems were compared, as they share no source." in text
        assert "dagger" not in text
        assert "t tests" not in text
    assert "id under [columns]" in found.notes()[-1]


def test_only_the_pairs_that_were_compared_share_a_dagger():
    rows = rated("a", range(9)) + rated("b", range(9)) + rated("c", range(8, 19))
    found, caption, methods = told(rows)
    assert [row["q_daggers"] for row in systems(found).values()] == ["†", "†", ""]
    assert "all other pairs that were compared differ" in caption
    for text in (caption, methods):
        assert "not compared, as they share fewer than two sources: a and c; b and c." in text
    assert not found.advice()


@pytest.mark.parametrize(("names", "enough"), [("ab", 6), ("abc", 7)])
def test_too_few_sources_for_any_test_to_succeed_are_said_to_be(names, enough):
    def clear(sources):
        return told([r for s, n in zip(names, "135", strict=False) for r in rated(s, sources, n)])

    found, caption, methods = clear(range(enough - 1))
    assert {row["significant"] for row in found.table("comparisons").rows} == {"no"}
    for text in (caption, methods):
        assert f"no test can reach 0.05, however large the difference. That takes {enough} " in text
    found, caption, _ = clear(range(enough))
    assert {row["significant"] for row in found.table("comparisons").rows} == {"yes"}
    assert "reach 0.05" not in caption


def test_a_system_that_lacks_outputs_has_them_counted():
    found, caption, methods = told(rated("a", range(10)) + rated("b", range(7)))
    headings, rows = paper_table.main_table(found)
    assert (headings[-1], [row[-1].text for row in rows]) == ("Missing", ["0", "3"])
    assert "the rows rest on different sources" in caption
    assert "left out as missing: 3 of b." in methods


def test_a_scale_that_was_seldom_answered_has_its_own_counts():
    rows = rated("a", range(2), people="p", r="4") + rated("a", range(2, 20))
    found, caption, methods = told(rows, r=SCALE)
    row = systems(found)["a"]
    assert [row[c] for c in ("q_sources", "r_sources", "r_judgments", "r_annotators")] == [
        20,
        2,
        2,
        1,
    ]
    _, [[_, whole, part, _]] = paper_table.main_table(found)
    assert (whole.detail[-1], part.detail[-3:]) == ("]", "n=2")
    assert "their number as n" in caption
    assert "2 of 20 for a" in methods


def test_the_methods_text_defines_like_measures_together():
    methods = told(rated("a", range(5), r="4"), r=SCALE)[2]
    assert "(on the scale 1, 2, 3, 4, 5)" in methods
    assert "A system's “q” and “r” are each the mean over sources" in methods


@pytest.mark.parametrize(("people", "said"), [("p", False), ("pq", True)])
def test_intervals_are_over_annotators_only_where_there_are_several(people, said):
    _, caption, methods = told(rated("a", range(9), people=people))
    for text in (caption, methods):
        assert "over sources" in text
        assert ("over sources and annotators" in text) == said


def test_kappa_from_a_few_people_gives_way_to_alpha():
    strangers = [row for n in range(10, 40) for row in rated("a", [n], people=[f"x{n}", f"y{n}"])]
    found, _, methods = told(rated("a", range(10)) + strangers)
    row = kappa(found)
    assert [row[c] for c in ("pairs", "annotators", "judgments", "share")] == [1, 2, 20, 0.25]
    assert "go by alpha" in row["note"]
    assert methods.index("alpha was") < methods.index("kappa was 1.00 (1 pair, 2 annotators")
    assert "25% of the judgments" in methods
    assert row["note"] in methods


def test_kappa_says_how_many_pairs_agreed_too_well_to_have_one():
    found, _, methods = told(rated("a", range(12)) + rated("a", range(20, 30), "5", people="rs"))
    assert (kappa(found)["pairs"], kappa(found)["share"]) == (1, approx(24 / 44))
    assert "leaves out 1 pair who agreed perfectly" in methods
    assert methods.index("kappa was") < methods.index("alpha was")


def test_the_methods_text_either_counts_excluded_judgments_or_excludes_them():
    rows = rated("a", range(5)) + rated("a", range(5), people="r", excluded=True)
    assert "We excluded 5 judgments" in told(rows)[2]
    methods = told(rows, include_excluded=True)[2]
    assert "We excluded" not in methods
    assert "also count the 5 judgments" in methods


def test_validity_without_premises_says_that_it_is_pooled():
    rows = [row | {"premise": None} for row in output("1", "a", "nnn", "yyy")]
    assert "pooled" in systems(report(rows))["a"]["validity_note"]


def test_pairs_are_the_same_however_many_are_taken_at_once(monkeypatch):
    random = np.random.default_rng(0)
    rows = [
        row | {"q": str(random.integers(1, 6))}
        for row in rated("a", range(30), people="pqrstuv")
        if random.random() < 0.6
    ]
    whole = told(rows)[0]
    expected = whole.table("pairs"), kappa(whole)
    monkeypatch.setattr("evalsite.results.statistics.kappa.MEETINGS_AT_ONCE", 7)
    found = told(rows)[0]
    assert (found.table("pairs"), kappa(found)) == expected

    monkeypatch.setattr("evalsite.results.statistics.answer_tables.MAX_LISTED_PAIRS", 2)
    [row] = told(rows)[0].table("pairs").rows
    assert "past the limit" in row["note"]


def test_a_crowd_on_one_item_never_has_all_its_pairs_in_memory(monkeypatch):
    people = [f"p{n}" for n in range(1000)]
    rows = rated("a", [0], people=people)
    rows += [
        r
        for n, p in enumerate(people)
        for r in rated("a", range(9 * n + 1, 9 * n + 10), people=[p])
    ]
    answers = report(rows, own(q=SCALE)).by_answer.answers[0]
    monkeypatch.setattr("evalsite.results.statistics.kappa.MEETINGS_AT_ONCE", 10_000)
    tracemalloc.start()
    assert answers.kappas.pairs == 0
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * 1000 * 999 / 2  # One number a pair.


def test_an_imagined_tie_is_told_of_its_own_question_and_in_the_methods():
    rows = [
        {"id": str(source), "system_a": "x", "system_b": "y", "annotator": "p"}
        | {"clear": "a", "close": "aab"[source % 3]}
        for source in range(9)
    ]
    asked = own(clear={"kind": "preference"}, close={"kind": "preference"})
    study = Study("study", Scoring(asked), lambda: rows)
    found = study.report()
    row = systems(found)["x"]
    assert "imagined tie" in row["clear_note"]
    assert "imagined tie" not in row["close_note"]
    assert row["close_low"] < row["close"]
    for text in (paper_table.caption(found), methods_paragraph(study, found)):
        assert text.count("imagined tie") == text.count("For “clear: strength”, some systems") == 1
