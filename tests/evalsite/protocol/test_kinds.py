import json

import pytest

from evalsite.core.errors import InputError
from evalsite.protocol import kinds
from evalsite.protocol.answers import Unanswered, is_right, read_answers
from evalsite.protocol.library import builtin, read_questionnaire
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.scoring import Scoring
from tests.support.questionnaires import own, question

OUTPUT = "A 🦉 was was here."
THREE = {f"output_{letter}": "Text." for letter in "abc"}
TICKS = {"kind": "multiple", "answers": ["x", "y", "z"]}


def marks(*spans):
    return json.dumps([dict(zip(("start", "end", "label"), s, strict=True)) for s in spans])


@pytest.mark.parametrize(
    ("answers", "scores"),
    [
        (list(range(0, 101, 10)), list(range(0, 101, 10))),
        (["-1", "0", "0,5"], [-1, 0, 0.5]),
        ([{"value": 7, "label": "Best"}, {"value": 3, "label": "Worst"}], [7, 3]),
        (["bad", "fair", "5"], [1, 2, 3]),
        ({"lost": 0, "kept": 0.9}, [0, 0.9]),
        ({"0": "Bad", "10": "Good"}, [0, 10]),
        ([False, True], [0, 1]),
    ],
)
def test_numbers_score_as_themselves_and_words_by_their_place(answers, scores):
    scale = question(answers=answers)
    assert [scale.score(option.value) for option in scale.options] == scores


@pytest.mark.parametrize(
    ("ends", "step"),
    [([0, 100], 1), ([0, 5000], 1), ([1, 7], 0.1), ([0, 1], 0.01), ([0, 100.5], 1.005)],
)
def test_a_slider_stops_at_round_numbers_and_at_both_ends(ends, step):
    assert float(question(kind="slider", range=ends).stride) == step


@pytest.mark.parametrize(
    ("answers", "labels"),
    [(["a", "b"], ["A is better", "B is better"]), ({"a": "Up", "b": "Down"}, ["Up", "Down"])],
)
def test_a_preference_without_a_tie_has_words_on_its_buttons(answers, labels):
    assert [o.label for o in question(kind="preference", answers=answers).buttons] == labels


def test_a_slider_takes_any_number_in_its_range():
    slider = question(kind="slider", range=[-3, 3])
    assert [slider.parse(typed) for typed in ("3", " 2,50", "-0", "−1")] == ["3", "2.5", "0", "-1"]
    for typed in ("3.01", "nan", "1e999", "high"):
        with pytest.raises(InputError, match="a number from -3 to 3"):
            slider.parse(typed)


def test_spans_count_code_points_and_cost_their_labels_penalties():
    spans = question(kind="spans")
    answer = spans.parse(marks((None, None, "minor"), (4, 7, "Minor"), (2, 3, "MAJOR")), OUTPUT)
    assert spans.describe(answer, OUTPUT) == "“🦉” (Major), “was” (Minor), […] (Minor)"
    assert (spans.score(answer), spans.score(spans.parse("[]"))) == (7, 0)


@pytest.mark.parametrize(
    "typed",
    [
        *("was", "{}", "[1]", '[{"start": 0, "end": 1}]', "[" * 5000),
        *(marks(span) for span in [(0, 18, "minor"), (3, 3, "minor"), (-1, 2, "minor")]),
        *(marks(span) for span in [(0, 1, "fatal"), (None, 1, "minor"), (0.5, 1, "minor")]),
    ],
    ids=lambda typed: typed[:50],
)
def test_spans_that_are_not_in_the_output_are_refused(typed):
    with pytest.raises(InputError, match="must be"):
        question(kind="spans").parse(typed, OUTPUT)


@pytest.mark.parametrize(
    ("keys", "cell", "right", "wrong"),
    [
        ({"answers": [1, 2, 3]}, "1|2.0", "2", "3"),
        ({"kind": "slider"}, "70-100", "70", "69.5"),
        ({"kind": "slider", "range": [-5, 5]}, "-5 to -2", "-3", "0"),
        ({"kind": "text"}, "blue|azure", "It is Blue.", "red"),
        ({"kind": "preference"}, "a|tie", "tie", "b"),
        ({"kind": "ranking"}, "a=b>c", "b>a>c", "a>b=c"),
        ({"kind": "ranking", "best_worst": True}, "worst:c", "a>b=d>c", "a>b=c>d"),
        (TICKS, "z|x", "x|z", "x|y|z"),
        ({"kind": "edit"}, "changed", "A 🦉 was here.", f"{OUTPUT} "),
        ({"kind": "edit"}, "is here|were here", "It IS  here.", "This here."),
        ({"kind": "spans"}, "none", "[]", marks((0, 1, "minor"))),
        ({"kind": "spans"}, "was was", marks((8, 16, "major")), marks((0, 4, "major"))),
        ({"kind": "spans"}, "missing", marks((None, None, "minor")), "[]"),
        ({"kind": "spans"}, marks((2, 3, "minor")), marks((0, 3, "major")), "[]"),
    ],
)
def test_every_kind_can_have_a_right_answer(keys, cell, right, wrong):
    asked = question(**keys)
    expected = asked.expectations(cell, OUTPUT)
    assert [is_right(asked, answer, expected) for answer in (right, wrong)] == [True, False]


def test_an_untouched_slider_is_no_answer_and_a_comment_may_be_left_out():
    asked = own(score={"kind": "slider"}, comment={"kind": "text"})
    assert read_answers(asked, {"score": "0"}, {}) == {"score": "0", "comment": ""}
    with pytest.raises(Unanswered) as raised:
        read_answers(asked, {"score": "", "comment": "Fine."}, {})
    assert [each.name for each in raised.value.questions] == ["score"]
    with pytest.raises(Unanswered):
        read_answers(own(comment={"kind": "text"}), {"comment": " "}, {})


def test_a_new_module_is_a_new_kind(tmp_path, monkeypatch, request):
    (tmp_path / "stars.py").write_text(
        "from evalsite.protocol.kinds.slider import Slider\n"
        "class KIND(Slider):\n"
        "    def parse(self, typed, output=None): return str(typed.count('*'))\n"
    )
    monkeypatch.setattr(kinds, "__path__", [*kinds.__path__, str(tmp_path)])
    kinds.all_kinds.cache_clear()
    request.addfinalizer(kinds.all_kinds.cache_clear)
    asked = read_questionnaire({"questions": {"q": {"kind": "stars", "range": [0, 5]}}})
    row = {"id": "1", "system": "a", "annotator": "p", **read_answers(asked, {"q": "***"}, {})}
    scoring = Scoring.from_json(Scoring(asked).to_json())
    assert Report.of([row], scoring).table("systems").rows[0]["q"] == 3


def test_a_ranking_gives_each_pair_and_best_worst_only_those_that_it_knows():
    full, ends = question(kind="ranking"), question(kind="ranking", best_worst=True)
    answer = full.parse("B > d=A > c")
    assert answer == "b>a=d>c" == full.from_ranks([2, 1, 4, 2]) == ends.from_best_worst(1, 2, 4)
    known = [(0, 1, 0), (0, 2, 1), (1, 2, 1), (1, 3, 1), (2, 3, 0)]
    assert (full.pairs(answer), ends.pairs(answer)) == (sorted([*known, (0, 3, 0.5)]), known)


@pytest.mark.parametrize(
    ("keys", "typed"),
    [
        *(({}, typed) for typed in ("a>b", "a>a>b", "a>b>c>d", "a>>b>c", "a>b>x")),
        ({"ties": False}, "a=b>c"),
        ({"best_worst": True}, "a=b>c"),
    ],
)
def test_a_ranking_has_each_letter_of_its_screen_once(keys, typed):
    with pytest.raises(Unanswered):
        read_answers(own(q={"kind": "ranking", **keys}), {"q": typed}, THREE)


@pytest.mark.parametrize(
    ("keys", "reply", "answer"),
    [
        ({"kind": "ranking"}, "B > A = C", "b>a=c"),
        ({"kind": "ranking", "best_worst": True}, "C>A", "c>b>a"),
        (TICKS, ["z", "x"], "x|z"),
        (TICKS, [], "none"),
        ({"kind": "edit"}, " Two\r\nlines ", " Two\nlines "),
    ],
)
def test_a_models_reply_becomes_the_answer_that_a_person_would_give(keys, reply, answer):
    assert question(**keys).from_reply(reply, THREE) == answer


@pytest.mark.parametrize(
    ("output", "corrected", "rate"),
    [
        ("The cat sleep on mat", "The cat sleeps on the mat", 100 * 2 / 6),
        ("Today the ferry sails", "the ferry sails today", 100 * 1 / 4),
        ("渡轮今天停航", "渡轮明天停航", 100 * 1 / 6),
        ("Fine.", "Fine.", 0),
    ],
)
def test_an_edit_scores_its_edits_for_a_hundred_words_of_the_correction(output, corrected, rate):
    edit = question(kind="edit")
    assert edit.score(corrected, output) == pytest.approx(rate)
    runs = edit.changes(corrected, output)
    assert "".join(text for text, tag in runs if tag != "inserted") == output
    assert "".join(text for text, tag in runs if tag != "deleted") == corrected


@pytest.mark.parametrize(
    ("category", "minor", "major"),
    [("Fluency/Grammar", 1, 5), ("Fluency/Punctuation", 0.1, 5), ("Non-translation", 25, 25)],
)
def test_an_mqm_penalty_depends_on_the_severity_and_the_category(category, minor, major):
    errors = builtin("mqm").question("errors")
    for label, penalty in (("minor", minor), ("major", major)):
        mark = {"start": 0, "end": 1, "label": label, "category": category}
        assert errors.score(errors.parse(json.dumps([mark]), OUTPUT)) == penalty
    with pytest.raises(InputError, match="a category of errors"):
        errors.parse(marks((0, 1, "minor")), OUTPUT)


def test_a_hidden_question_has_no_answer_whatever_is_sent():
    asked = own(q={"answers": [1, 2]}, r={"answers": [1, 2], "when": {"q": 1}})
    assert read_answers(asked, {"q": "2", "r": "1"}, {}) == {"q": "2", "r": ""}
    with pytest.raises(Unanswered):
        read_answers(asked, {"q": "1"}, {})
