from pathlib import Path

import pytest

from evalsite.core.errors import InputError
from evalsite.core.tables import csv_lines
from evalsite.results.imports.mapping import read_mapping
from evalsite.results.reading import read_study
from tests.support.rating_rows import read, systems
from tests.support.uploads import upload

COLUMNS = '[columns]\nid = "HITId"\nannotator = "WorkerId"\n'
RADIOS = COLUMNS + '[questions.tone]\ncolumn = "Answer.tone.{}"\nanswers = [1, 0, -1]\n'
MTURK = (
    "HITId,WorkerId,AssignmentStatus,Answer.tone.-1,Answer.tone.0,Answer.tone.1,Approve,Reject\n"
    "h1,W1,Approved,false,false,true\n"
    "h1,W2,Approved,false,true,false\n"
    "h2,W1,Submitted,false,false,true\n"
    "h2,W3,Rejected,true,false,false\n"
)


def test_mturk_results_with_short_rows_and_a_column_an_option():
    assert systems(read(MTURK, RADIOS).report())["all"]["tone"] == 0.25
    study = read(MTURK, RADIOS + '[exclude]\nAssignmentStatus = "rejected"')
    assert systems(study.report())["all"]["tone"] == 0.75


def test_two_ticked_options_are_refused():
    with pytest.raises(InputError, match=r"row 6: Answer.tone.0 and Answer.tone.1 are both true"):
        read(MTURK + "h3,W1,Approved,false,true,true\n", RADIOS)


def test_a_long_file_maps_onto_a_built_in_questionnaire():
    mapping = """
        questionnaire = "intersection"
        columns = {id = ["doc", "line"], annotator = "who", system = "model", premise = "side"}
        questions.new_information = {column = "follows", answers = {Y = "no", N = "yes"}}
        questions.grammaticality = {column = "grammar"}
    """
    text = "Doc,Line,Model,Side,Who,Follows,Grammar\nd,1,m,1,p,y,4\nd,1,m,2,q,Y,1\nd,1,m,2,r,N,1\n"
    found = read(text, mapping).report()
    row = systems(found)["m"]
    assert (row["validity"], row["fluency"]) == pytest.approx((2 / 3, 1 / 3))
    assert found.table("items").rows[0]["id"] == "d / 1"


@pytest.mark.parametrize(
    ("answers", "mean"),
    [('["bad", "fair", "good"]', 2.5), ("{good = 1, bad = 0, fair = 0.2}", 0.6)],
)
def test_words_score_by_their_place_or_as_they_are_told(answers, mean):
    text = "HITId,WorkerId,q\n1,p,Good\n1,q,fair\n"
    found = read(text, f"{COLUMNS}[questions.q]\nanswers = {answers}").report()
    assert systems(found)["all"]["q"] == mean


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ("id: HITId", "is not TOML"),
        ("version = 2\n" + RADIOS, "version: 2 is for a newer Evalsite"),
        (COLUMNS, "questions: it is missing"),
        (RADIOS.replace('id = "HITId"', ""), "columns.id: it is missing"),
        (RADIOS.replace("annotator =", "worker ="), "columns.worker: there is no such key"),
        (RADIOS.replace("Answer.tone", "Answer.mood"), "no column “Answer.mood.-1”"),
        (RADIOS.replace("questions.tone", "questions.system"), "cannot be called “system”"),
        (RADIOS.replace("[1, 0, -1]", "[1, 1.0]"), "empty or given twice"),
        (
            RADIOS.replace("[1, 0, -1]", '{1 = "high", 0 = 0}'),
            "questions.tone.answers.1.score: it must be a num",
        ),
        (RADIOS + 'ordered = "no"', "true or false"),
        ('questionnaire = "reduction"\n' + RADIOS, r"given as \[questions.quality\]"),
        (RADIOS.replace("Answer.tone.{}", "AssignmentStatus"), "row 2: AssignmentStatus is “Appro"),
    ],
)
def test_a_bad_mapping_names_its_fault(mapping, message):
    with pytest.raises(InputError, match=message):
        read(MTURK, mapping)


def test_the_manuals_examples_are_mappings():
    folder = Path(__file__).parents[3] / "examples" / "mappings"
    mappings = [read_mapping(path) for path in folder.glob("*.toml")]
    kinds = {mapped.question.kind for mapping in mappings for mapped in mapping.questions}
    assert {"scale", "slider", "preference", "spans"} <= kinds


PAIRS = (
    'columns = {id = "id", annotator = "who", system_a = "left", system_b = "right"}\n'
    'questions.best = {kind = "preference", answers = {L = "a", R = "b", "=" = "tie"}}\n'
)


def test_a_ranking_may_ask_one_pair_again_but_a_copied_row_counts_once():
    text = "id,who,left,right,best,screen\n1,p,x,y,L,1\n1,p,y,x,L,2\n1,p,x,y,l,3\n1,p,x,y,l,3\n"
    study = read(text, PAIRS)
    table = study.judgments_table()
    for each in (study, read("".join(csv_lines(table.columns, table.rows)))):
        row = systems(each.report())["x"]
        assert (row["best_wins"], row["judgments"]) == (pytest.approx(2 / 3), 3)


@pytest.mark.parametrize(
    ("line", "message"),
    [("1,p,x,x,L", "the system x on both sides"), ("1,,x,y,L", "its annotator is empty")],
)
def test_a_bad_pair_is_named(line, message):
    with pytest.raises(InputError, match=f"row 2: .*{message}"):
        read(f"id,who,left,right,best\n{line}", PAIRS)


SPANS = (
    'columns = {id = "id", annotator = "who", output = "text"}\n'
    'questions.errors = {kind = "spans", rows = {label = "severity"}}\n'
)


def test_spans_come_a_row_each_in_the_same_file_or_in_another():
    marked = "1,p,0,3,major,Teh cat\n1,p,,,minor,Teh cat\n"
    header = "id,who,start,end,severity,text\n"
    one = read(f"{header}{marked}2,p,,,,A dog\n", SPANS)
    scores, mapping = "id,who,text\n1,p,Teh cat\n2,p,A dog\n", SPANS.encode()
    two = read_study(upload(scores), mapping=upload(mapping), spans=upload(header + marked))
    for found in (one.report(), two.report()):
        assert systems(found)["all"]["errors"] == 3
        assert [row["text"] for row in found.table("spans").rows] == ["Teh", ""]
    with pytest.raises(InputError, match=r"row 2: .* has no judgment with the id “"):
        read_study(upload(scores), mapping=upload(mapping), spans=upload(f"{header}9,p,0,1,minor,"))
