"""Spans, preferences and annotators as other tools write them."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalsite.core.errors import InputError
from evalsite.core.tables import csv_lines
from evalsite.results.imports.mapping import read_mapping
from evalsite.results.reading import read_study
from tests.support.rating_rows import read, systems
from tests.support.uploads import upload

EXAMPLES = Path(__file__).parents[3] / "examples" / "mappings"
KEYS = 'columns = {id = "id", system = "system", annotator = "who", output = "text"}\n'
SPANS = KEYS + '[questions.errors]\nkind = "spans"\n'
SCALE = "questions.q.answers = [1, 2, 3, 4, 5]\n"


def spans_file(*cases):
    """From each output and its cell of spans."""
    rows = [
        {"id": n, "system": "x", "who": "p", "text": text, "errors": cell}
        for n, (text, cell) in enumerate(cases)
    ]
    return "".join(json.dumps(row) + "\n" for row in rows)


def marked(study):
    return [row["text"] for row in study.report().table("spans").rows]


def span(start, end, **more):
    return [{"start": start, "end": end, "label": "major", **more}]


def test_spans_stay_on_their_words_whatever_stands_before_them():
    texts = [" A boat sank.", "\n\nIt sank.", "A.\r\nB.\r\nIt sank.", "Cafe\u0301: it sank."]
    cells = [json.dumps(span(text.index("sank"), text.index("sank") + 4)) for text in texts]
    lines = (
        f'{n},x,p,"{text}","{cell.replace(chr(34), 2 * chr(34))}"\n'
        for n, (text, cell) in enumerate(zip(texts, cells, strict=True))
    )
    study = read("id,system,who,text,errors\n" + "".join(lines), SPANS)
    assert marked(study) == ["sank"] * 4
    assert [row["output"] for row in study.judgments()] == [t.replace("\r", "") for t in texts]


@settings(max_examples=40)
@given(st.text("a \n\r\té\u0301😀", max_size=8))
def test_a_span_survives_any_text_before_it_and_an_export(before):
    study = read(spans_file((f"{before}sank!", span(len(before), len(before) + 4))), SPANS)
    table = study.judgments_table()
    again = read("".join(csv_lines(table.columns, table.rows)))
    assert marked(study) == marked(again) == ["sank"]


def test_quoted_words_settle_how_offsets_were_counted():
    cases = [("😀 it sank", span(6, 10, text="sank")), ("A\r\nit sank", span(5, 9, text="sank"))]
    assert marked(read(spans_file(*cases), SPANS)) == ["sank", "sank"]
    with pytest.raises(InputError, match="row 1: a span quotes “sank”, but the output has “It”"):
        read(spans_file(("It sank", span(0, 2, text="sank"))), SPANS)


def test_spans_can_be_a_list_in_json_lines():
    study = read(spans_file(("It sank.", span(3, 7)), ("It left.", [])), SPANS)
    assert systems(study.report())["x"]["errors"] == 2.5


def test_a_blank_cell_of_spans_means_what_the_mapping_says():
    text = spans_file(("It sank.", span(3, 7)), ("It left.", ""), ("It came.", None))
    with pytest.raises(InputError, match=r'errors is blank in rows 2 and 3.*blank = "nothing"'):
        read(text, SPANS)
    means = [
        systems(read(text, f'{SPANS}blank = "{meaning}"').report())["x"]["errors"]
        for meaning in ("nothing", "missing")
    ]
    assert means == pytest.approx([5 / 3, 5])
    with pytest.raises(InputError, match="errors is blank in row 2"):
        read("id,system,annotator,errors,score\n1,x,p,,90", questionnaire="error-spans")


def test_label_studios_cells_are_unwrapped():
    rows = [
        {"id": n, "system": "x", "who": "p", "text": "It sank."}
        | {"q": json.dumps([{"rating": stars}]), "faults": json.dumps({"choices": ["b", "a"]})}
        | {"errors": json.dumps([{"start": 3, "end": 7, "text": "sank", "labels": [label]}])}
        for n, (stars, label) in enumerate([(2, "major"), (5, "minor")])
    ]
    mapping = KEYS + SCALE + 'questions.errors.kind = "spans"\n'
    mapping += 'questions.faults = {kind = "multiple", answers = ["a", "b", "c"]}'
    study = read("".join(csv_lines(list(rows[0]), rows)), mapping)
    found = systems(study.report())["x"]
    assert (found["q"], found["errors"]) == (3.5, 3)
    assert {row["faults"] for row in study.judgments()} == {"a|b"}


def test_a_mapping_reaches_into_nested_json():
    record = {"doc": {"id": 7, "text": "Hi."}, "who": "p", "marks": {"q": 4}}
    mapping = 'columns = {id = "doc.id", annotator = "who", output = "doc.text"}\n'
    [row] = read(json.dumps(record), mapping + SCALE + 'questions.q.column = "marks.q"').judgments()
    assert (row["id"], row["output"], row["q"]) == ("7", "Hi.", "4")


MQM = "\n".join(
    "\t".join(cells)
    for cells in [
        ("system", "seg_id", "rater", "source", "target", "category", "severity"),
        ("x", "1", "r", "Es schneit.", "It <v>rain</v> now.", "Accuracy/Mistranslation", "Major"),
        ("x", "1", "r", "Es schneit.", "It rain <v>now</v>.", "Accuracy/Addition", "Minor"),
        ("x", "2", "r", "Er kam an.", '"He came," too.', "No-error", "No-error"),
        ("y", "1", "r", "Es schneit.", "It snows<v>,", "Fluency/Punctuation", "Minor"),
        ("y", "2", "r", "Er kam <v>an</v>.", "He.", "Accuracy/Omission", "Major"),
        ("z", "1", "r", "Es schneit.", "<v>Es es es</v>", "Non-translation!", "Major"),
    ]
)


def test_wmts_mqm_is_scored_as_released():
    study = read_study(upload(MQM, "mqm.tsv"), mapping=EXAMPLES / "mqm.toml")
    found = {name: row["errors"] for name, row in systems(study.report()).items()}
    assert found == pytest.approx({"x": 3, "y": 2.55, "z": 25})
    assert sorted(marked(study)) == ["", ",", "Es es es", "now", "rain"]
    assert not any("<v>" in row["output"] + row["premise_text"] for row in study.judgments())


def test_mqm_needs_no_more_than_its_column_of_severities():
    mapping = (
        'columns = {id = "seg_id", system = "system", annotator = "rater"}\n[questions.errors]\n'
        'kind = "spans"\nlabels = {No-error = 0, Minor = 1, Major = 5}\nrows.label = "severity"'
    )
    found = systems(read(MQM, mapping).report())
    assert (found["x"]["errors"], found["y"]["errors"]) == (3, 3)


def test_a_form_may_repeat_a_title():
    mapping = 'columns = {id = "{n}", annotator = "Code"}\n' + SCALE
    text = "Code,Clear?,Clear?,Clear?\np,5,2,3\nq,4,1,3\n"
    items = read(text, mapping + 'questions.q.column = "Clear?{n}"').report().table("items")
    assert [row["q"] for row in items.rows] == [4.5, 1.5, 3]


def test_a_placeholder_that_matches_too_much_says_how_to_limit_it():
    text = "who,q_example,text0,q0,text1,q1\np,3,one,5,two,2\nq,3,one,4,two,1"
    mapping = 'columns = {id = "text{n}", annotator = "who"}\n' + SCALE
    mapping += 'questions.q.column = "q{n}"\n'
    advice = 'each = { n = ["0", "1"] }'
    with pytest.raises(InputError, match="also matched “q_example”") as refusal:
        read(text, mapping)
    assert advice in str(refusal.value)
    assert systems(read(text, mapping + advice).report())["all"]["q"] == 3


def raters(header="id,system,quality"):
    return [
        upload(f"{header}\n1,x,{high}\n1,y,{low}", f"{name}.csv")
        for name, high, low in (("ann", 5, 2), ("bob", 4, 1))
    ]


@pytest.mark.parametrize("how", ["mapping", "columns", "by itself"])
def test_a_files_name_can_stand_for_its_annotator(how):
    mapping = 'columns = {id = "id", system = "system"}\nquestions.quality.kind = "slider"'
    options = {"questionnaire": "direct-assessment"}
    if how != "by itself":
        options = {"mapping": upload(mapping)} if how == "mapping" else options
        options |= {"columns": {"annotator": ""}} if how == "columns" else {}
    report = read_study(raters(), **options).report()
    assert {name: row["quality"] for name, row in systems(report).items()} == {"x": 4.5, "y": 1.5}
    assert list(report.ratings.annotators) == ["ann", "bob"]


def test_a_files_name_is_not_taken_for_its_annotator_where_that_may_be_wrong():
    with pytest.raises(InputError, match="no column annotator"):
        read_study(raters("id,system,quality,worker"), questionnaire="direct-assessment")
    with pytest.raises(InputError, match="2 files are called “ann”"):
        read_study([raters()[0], raters()[0]], questionnaire="direct-assessment")


PAIRS = 'columns = {id = "id", annotator = "who", system_a = "l", system_b = "r"}\n'
PAIRS += '[questions.best]\nkind = "preference"\n'


def test_a_preference_may_name_its_winner():
    text = "id,who,l,r,best\n1,p,x,y,x\n2,p,y,x,X\n3,p,y,x,y\n4,p,y,x,draw"
    study = read(text, PAIRS + 'answers = {draw = "tie"}')
    assert [row["best"] for row in study.judgments()] == ["a", "b", "a", "tie"]
    own = read("id,annotator,system_a,system_b,preference\n1,p,y,x,x")
    assert [row["preference"] for row in own.judgments()] == ["b"]


def test_a_name_that_is_also_a_side_must_be_said_to_be_one_or_the_other():
    text = "id,who,l,r,best\n1,p,B,A,A"
    with pytest.raises(InputError, match="names the system on side B"):
        read(text, PAIRS)
    for winner, side in (("name", "b"), ("side", "a")):
        assert [r["best"] for r in read(text, f'{PAIRS}winner = "{winner}"').judgments()] == [side]


def test_a_preference_can_be_a_number_and_a_models():
    rows = [
        {"instruction": f"Task {n}.", "generator_1": "x", "generator_2": "y"}
        | {"annotator": "a-model", "preference": value}
        for n, value in enumerate((1.1, 1.5, 1.3))
    ]
    study = read_study(upload(json.dumps(rows), "a.json"), mapping=EXAMPLES / "alpaca-eval.toml")
    assert systems(study.report())["y"]["preference_wins"] == pytest.approx(0.3)
    assert "not by people" in study.report().caveats[0]


def test_a_system_whose_answers_are_all_missing_keeps_its_row():
    study = read("id,system,who,text,q\n1,x,p,A.,4\n1,y,p,B.,NA\n2,y,p,C.,", KEYS + SCALE)
    assert {name: row["q"] for name, row in systems(study.report()).items()} == {"x": 4, "y": None}


def test_ids_and_answers_are_the_same_with_padding():
    study = read("id,system,who,text,q\n1,x,p, A. ,4\n 1 , x , q , A. , 2 ", KEYS + SCALE)
    assert systems(study.report())["x"]["sources"] == 1


def test_a_path_can_lead_to_a_list_of_spans():
    span = {"start": 4, "end": 9, "label": "major"}
    row = {"id": 1, "who": "p", "doc": {"text": "The ferry sank."}, "result": {"spans": [span]}}
    mapping = (
        'columns = {id = "id", annotator = "who", output = "doc.text"}\n'
        'questions.errors = {kind = "spans", column = "result.spans", labels = {major = 5}}'
    )
    study = read_study(upload(json.dumps(row), "a.jsonl"), mapping=upload(mapping, "m.toml"))
    assert [row["text"] for row in study.report().table("spans").rows] == ["ferry"]
    with pytest.raises(InputError, match=r"no row has anything at the path doc\.txt"):
        read(json.dumps(row), mapping.replace("doc.text", "doc.txt"))


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.stem)
def test_each_example_is_a_mapping(path):
    assert read_mapping(path).questions


def test_texts_that_differ_for_one_item_are_not_dropped_in_silence():
    study = read("id,system,who,text,q\n1,x,p,A.,4\n1,x,q,B.,2", KEYS + SCALE)
    assert "output" not in study.text_columns
    assert "different texts as output" in study.notes[0]
