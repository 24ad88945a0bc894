"""Ticks, corrections, the places and categories of marks, and questions with a condition."""

import json
from random import Random

import krippendorff
import numpy as np
from pytest import approx
from sacrebleu.metrics import TER

from evalsite.results.exports import paper_table, plot_data
from tests.support.questionnaires import own
from tests.support.rating_rows import report, systems

SPANS = own(q={"kind": "spans"})


def answer(source, person, given, system="a", **more):
    return {"id": str(source), "system": system, "annotator": person, "q": given, **more}


def marks(*spans):
    keys = ("start", "end", "label", "category")
    return json.dumps([{"label": "minor"} | dict(zip(keys, span, strict=False)) for span in spans])


def agreement(found):
    return {row["statistic"]: row for row in found.table("agreement").rows}


def test_each_box_gets_its_share_with_an_interval():
    given = ["facts|tone", "facts", "none", "facts"]
    asked = own(q={"kind": "multiple", "answers": ["facts", "tone"]})
    found = report([answer(n, "p", each) for n, each in enumerate(given)], asked)
    row = systems(found)["a"]
    assert (row["q_facts"], row["q_tone"]) == (0.75, 0.25)
    assert 0 <= row["q_tone_low"] < 0.25 < row["q_tone_high"] <= 1
    assert [row["share"] for row in found.table("distributions").rows] == [0.75, 0.25]


def test_agreement_on_ticks_is_alpha_with_the_number_of_differing_boxes_as_distance():
    random, sets = Random(0), ["none", "x", "y", "x|y"]
    table = np.array([random.choices(range(4), [1, 6, 1, 2], k=30) for _ in range(3)])
    rows = [answer(item, str(person), sets[n]) for (person, item), n in np.ndenumerate(table)]
    found = report(rows, own(q={"kind": "multiple", "answers": ["x", "y"]}))

    def boxes_apart(one, other, **_):
        differing = one.astype(int) ^ other.astype(int)
        return (differing & 1) + (differing >> 1)

    expected = krippendorff.alpha(table, level_of_measurement=boxes_apart)
    row = agreement(found)["krippendorff_alpha"]
    assert (row["value"], row["judgments"], row["share"]) == (approx(expected), 90, 1)


def test_a_corrections_score_is_sacrebleus_edit_rate_from_its_own_output():
    outputs, fixed = ("the cat sat on mat", "a dog sat on the mat"), "the cat sat on the mat"
    rows = [
        answer(1, "p", fixed, system, output=o) for system, o in zip("ab", outputs, strict=True)
    ]
    found = report(rows, own(q={"kind": "edit"}))
    rates = [TER().sentence_score(output, [fixed]).score for output in outputs]
    assert [row["q"] for row in systems(found).values()] == approx(rates)
    assert [row["ter"] for row in found.table("edits").rows] == approx(rates)
    assert found.summary.startswith("a scores lowest")


def test_two_people_who_marked_different_words_do_not_agree():
    rows = [
        answer(n, person, marks(span), output="one two three")
        for n in range(3)
        for person, span in (("p", (0, 3)), ("q", (4, 7)))
    ]
    found = report(rows, SPANS)
    figures = agreement(found)
    assert figures["character_overlap"]["value"] == 0
    assert figures["character_alpha"]["value"] < 0
    assert not [row for row in figures.values() if "same answer" in row["note"]]
    assert len(found.by_answer.most_disputed(10)) == 3
    assert "no better than chance" in found.by_answer.answers[0].summary


def test_character_alpha_matches_the_library_with_each_character_as_a_unit():
    random, rows, table = Random(0), [], np.full((3, 10, 20), np.nan)
    for item in range(10):
        for person in random.sample(range(3), random.choice([1, 2, 3])):
            spans = [sorted(random.sample(range(21), 2)) for _ in range(random.randrange(3))]
            table[person, item] = [any(a <= at < b for a, b in spans) for at in range(20)]
            rows.append(answer(item, str(person), marks(*spans), output="x" * 20))
    expected = krippendorff.alpha(table.reshape(3, -1), level_of_measurement="nominal")
    assert agreement(report(rows, SPANS))["character_alpha"]["value"] == approx(expected)


def test_without_the_outputs_the_overlap_of_marks_is_their_f1():
    found = report([answer(1, "p", marks((0, 6))), answer(1, "q", marks((4, 8)))], SPANS)
    figures = agreement(found)
    assert figures["character_overlap"]["value"] == approx(2 * 2 / (6 + 4))
    assert figures["character_alpha"]["value"] is None


def test_the_categories_penalties_sum_to_the_score():
    keys = {"categories": ["sense", "comma"], "penalties": {"comma": {"minor": 0.1}}}
    rows = [
        answer(1, "p", marks((0, 1, "major", "sense"), (2, 3, "minor", "comma"))),
        answer(1, "q", marks((0, 1, "minor", "sense"))),
        answer(2, "p", marks()),
    ]
    found = report([row | {"premise": 1} for row in rows], own(q={"kind": "spans", **keys}))
    parts = {
        row["category"]: (row["marks"], row["penalty"]) for row in found.table("penalties").rows
    }
    assert parts == {"comma": (1, 0.025), "sense": (2, 1.5)}
    assert systems(found)["a"]["q"] == approx(1.525)
    assert "category" in found.table("spans").columns


def test_the_figures_of_a_question_that_was_not_always_asked_say_what_they_rest_on():
    asked = own(q={"answers": [1, 2]}, why={"answers": [1, 2, 3], "when": {"q": [1]}})
    rows = [answer(n, p, "12"[n > 2], why="" if n > 2 else "3") for n in range(8) for p in "pq"]
    found = report(rows, asked)
    row = systems(found)["a"]
    assert (row["why"], row["why_sources"], row["why_judgments"]) == (3, 3, 6)
    notes = row["why_note"], paper_table.caption(found), plot_data.charts(found)[1].note
    for text in (*notes, found.table("agreement").rows[-1]["note"]):
        assert "asked only where q is 1" in text


def test_a_choice_beside_a_preference_belongs_to_no_system():
    asked = own(q={"kind": "preference"}, longer={"kind": "choice", "answers": ["A", "B"]})
    rows = [
        {"id": str(n), "annotator": "p", "system_a": a, "system_b": b, "q": "a", "longer": longer}
        for n, (a, b, longer) in enumerate(["xyA", "yxB", "xyA"])
    ]
    found = report(rows, asked)
    own_rows = [row for row in found.table("distributions").rows if row["question"] == "longer"]
    assert [(row["system"], row["count"]) for row in own_rows] == [("", 2), ("", 1)]
    assert [name for name, _ in plot_data.charts(found)[1].stacks] == ["All screens"]
