"""Ratings in the shapes that other tools give them."""

import pytest

from evalsite.core.errors import InputError
from evalsite.results.exports.methods import methods_paragraph
from evalsite.results.exports.paper_table import caption
from evalsite.results.reading import read_study
from tests.support.rating_rows import read, systems
from tests.support.uploads import upload

KEYS = 'columns = {id = "item", annotator = "who"}\n'
SCALE = "questions.q = {answers = [1, 2, 3, 4, 5]}\n"
TWICE = "item,who,q\n1,a,4\n1,b,4\n2,a,2\n1,a,5\n"
LONG = "item,who,aspect,r\n1,a,Q,5\n1,a,other,1\n1,b,other,1\n1,b,q,2\n1,b,unmapped,x\n"
ASPECTS = "".join(
    f'questions.{name} = {{column = "r", where = {{aspect = "{name}"}}, answers = [1, 2, 5]}}\n'
    for name in ("q", "other")
)
WIDE = 'questions.q = {column = "q_{n}", answers = [1, 2, 3, 4, 5]}\n'


@pytest.mark.parametrize(
    ("text", "mapping", "mean", "judgments"),
    [
        ("item,who,q\n1,a,1\n1,b,NA\n2,a,2\n2,b,#N/A", KEYS + SCALE, 1.5, 2),
        ("item,who,q\n1,a,1\n1,b,-9.0\n2,a,3\n2,b,5", KEYS + SCALE + "missing = [-9, 5]", 2, 2),
        ("item,who,q\n1,a,NA\n1,b,ok", KEYS + "questions.q.answers = {NA = 0, ok = 1}", 0.5, 2),
        ("item,who,q\n1,a,bad\n1,b,2", KEYS + 'questions.q.answers = ["bad", 2, "good"]', 1.5, 2),
        (TWICE, KEYS + SCALE + 'repeats = "first"', 3, 3),
        (TWICE, KEYS + SCALE + 'repeats = "last"', 3.25, 3),
        ("item,who,q,s\n1,a,1,no\n1,a,4,\n1,a,2,no", KEYS + SCALE + 'exclude.s = "no"', 4, 1),
        (LONG, KEYS + ASPECTS, 3.5, 2),
        (LONG + "1,a,q,1", KEYS + ASPECTS + 'repeats = "last"', 1.5, 2),
        ("who,Q 1,Q 2\na,4,2\nb,5,", KEYS.replace("item", "{n}") + WIDE, 3.25, 3),
        ("who,id1,q_1,id2,q_2\na,x,4,y,2\nb,y,3,x,5", KEYS.replace("item", "id{n}") + WIDE, 3.5, 4),
        ("item,n,m\n1,4,5\n2,1,", KEYS.replace("who", "{n}") + WIDE.replace("q_", ""), 2.75, 3),
        ("item,who,q\nItem,Who,How?\n{},{},{}\n1,a,4", KEYS + SCALE + "header_rows = 3", 4, 1),
        (
            "a;1;71,5\nb;1;80\n",
            "header_rows = 0\ncolumns = {id = 2, annotator = 1}\n"
            'questions.q = {kind = "slider", column = 3}',
            75.75,
            2,
        ),
    ],
)
def test_each_shape_gives_the_mean_of_its_sources(text, mapping, mean, judgments):
    row = systems(read(text, mapping).report())["all"]
    assert (row["q"], row["judgments"]) == (mean, judgments)


@pytest.mark.parametrize(
    ("text", "mapping", "message"),
    [
        (TWICE, KEYS + SCALE, 'row 5: “a” judged .* in row 2.*repeats = "first"'),
        (LONG + "1,b,q,1", KEYS + ASPECTS, "row 7: “b” judged .* in row 5"),
        (LONG.replace("other", "else"), KEYS + ASPECTS, "no row with other under aspect"),
        (TWICE, KEYS + SCALE.replace("5]", '5, "NA"]'), "“NA” would score as its place"),
        (TWICE, KEYS + 'questions.q.answers = [0, 1, "unsure"]', "“unsure” would score"),
        (TWICE, KEYS + 'questions.q.answers = ["bad", "good", "N/A"]', "“N/A” would score"),
        ("item,who,q\n1,a,NA", KEYS + SCALE + "missing = []", "q is “NA”"),
        ("item,who,q_1\n1,a,1", KEYS + WIDE, "must say what it tells apart"),
    ],
)
def test_what_is_ambiguous_is_refused_with_a_way_on(text, mapping, message):
    with pytest.raises(InputError, match=message):
        read(text, mapping)


def test_a_mapping_that_names_no_premise_opens_and_says_that_validity_is_pooled():
    mapping = (
        f'questionnaire = "intersection"\n{KEYS}'
        'questions = {new_information.column = "n", grammaticality.column = "g"}'
    )
    study = read("item,who,n,g\n1,a,no,4\n1,b,yes,4", mapping)
    row = systems(report := study.report())["all"]
    assert row["validity"] == 0.5
    for text in (row["validity_note"], caption(report), methods_paragraph(study, report)):
        assert "name no premise are pooled" in text


def test_a_mapping_may_have_any_line_ends_and_decomposed_accents():
    mapping = (KEYS.replace("who", "e\u0301le\u0300ve") + SCALE).replace("\n", "\r")
    assert systems(read("item,élève,q\n1,a,4", mapping).report())["all"]["q"] == 4


def agreement(report):
    return {row["statistic"]: row["value"] for row in report.table("agreement").rows}


def test_answers_with_one_score_are_one_answer():
    mapping = KEYS + "questions.q.answers = {no = 0, N = 0, yes = 1, Y = 1}"
    found = read("item,who,q\n1,a,yes\n1,b,Y\n2,a,N\n2,b,no", mapping).report()
    assert agreement(found)["raw_agreement"] == 1
    assert [row["answer"] for row in found.table("distributions").rows] == ["no", "yes"]


def test_systems_in_one_cell_share_one_judgment():
    mapping = KEYS.replace("}", ', system = "by"}') + SCALE + 'systems_separator = " "'
    found = read("item,who,by,q\n1,a,x  y,5\n1,a,z,1\n2,a,x,3\n2,a,z y,1", mapping).report()
    assert {name: row["q"] for name, row in systems(found).items()} == {"x": 4, "y": 3, "z": 1}
    assert found.table("annotators").rows[0]["judgments"] == 4


def test_a_preference_keeps_one_repeat_whichever_way_round():
    mapping = (
        'repeats = "last"\n'
        'columns = {id = "id", annotator = "who", system_a = "l", system_b = "r"}\n'
        'questions.best.kind = "preference"'
    )
    row = systems(read("id,who,l,r,best\n1,p,x,y,a\n1,p,y,x,a", mapping).report())["y"]
    assert (row["best_wins"], row["judgments"]) == (1, 1)


def test_our_own_columns_can_have_other_names():
    file = upload("pair,system,premise,annotator,new_information,g\n1,a,1,p,no,4\n1,a,2,q,no,4")
    study = read_study(file, columns={"id": "pair", "grammaticality": "g"})
    assert systems(study.report())["a"]["fluency"] == 1
