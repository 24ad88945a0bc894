"""Importing rankings, ticked boxes, post-edits, conditional questions and documents."""

import io
from dataclasses import replace
from pathlib import Path

import pytest
from sacrebleu.metrics import TER

from evalsite.core.errors import InputError
from evalsite.core.tables import csv_lines
from evalsite.results.exports.bundle import write_bundle
from evalsite.results.exports.methods import methods_paragraph
from evalsite.results.imports.judged import judged_study
from evalsite.results.imports.judges import read_judges
from evalsite.results.reading import pool, read_study
from evalsite.results.views import judge_section
from tests.support.rating_rows import read, systems
from tests.support.uploads import upload

EXAMPLES = Path(__file__).parents[3] / "examples" / "mappings"
WIDE = (
    'columns = {id = "id", annotator = "who", system_a = "p", system_b = "q", system_c = "r"}\n'
    '[questions.order]\nkind = "ranking"\n'
)
KEYS = 'columns = {id = "id", system = "system", annotator = "who", output = "text"}\n'
LONG = KEYS + 'questions.order = {kind = "ranking", column = "rank"}'
BEST_WORST = (
    "id,annotator,first,second,third,best,worst\n"
    "1,p,x,y,z,x,z\n1,q,y,z,x,x,y\n2,p,z,x,y,y,z\n2,q,x,z,y,x,z\n"
)
BOXES = KEYS + '[questions.faults]\nkind = "multiple"\nanswers = ["facts", "tone"]\n'
EDITS = KEYS + 'questions.fixed.kind = "edit"'
WHEN = KEYS + (
    "questions.q.answers = [1, 2]\n"
    'questions.faults = {kind = "multiple", answers = ["facts", "tone"], when = {q = [1]}}'
)


def answers(study, name):
    return [row[name] for row in study.judgments()]


@pytest.mark.parametrize(
    ("text", "mapping"),
    [
        ("id,who,p,q,r,order\n1,w,x,y,z,B > a = c\n2,w,x,y,,b>a", WIDE),
        ("id,who,p,q,r,order\n1,w,x,y,z,y>z=x\n2,w,x,y,,y > x", WIDE),
        ("id,who,p,q,r,1,2,3\n1,w,x,y,z,2,1,2.0\n2,w,x,y,,5,3,", WIDE + "ranks = [1, 2, 3]"),
        (
            "id,who,system,text,rank\n1,w,x,X,2\n1,w,y,Y,1\n2,w,x,X,2\n1,w,z,Z,2\n2,w,y,Y,1",
            LONG,
        ),
        (
            "id,who,rank_x,rank_y,rank_z\n1,w,2,1,2\n2,w,2,1,",
            'columns = {id = "id", annotator = "who", system = "{s}"}\n'
            'questions.order = {kind = "ranking", column = "rank_{s}"}',
        ),
    ],
)
def test_each_shape_of_a_ranking_gives_the_same_answers(text, mapping):
    study = read(text, mapping)
    assert answers(study, "order") == ["b>a=c", "b>a"]
    assert systems(study.report())["y"]["order_wins"] == 1


def test_the_systems_may_already_stand_in_order():
    study = read("id,who,p,q,r\n1,w,z,x,y", WIDE + "in_order = true")
    assert answers(study, "order") == ["a>b>c"]


def test_best_and_worst_are_counted_against_the_times_shown():
    study = read_study(upload(BEST_WORST), mapping=EXAMPLES / "best-worst.toml")
    found = {name: row["quality"] for name, row in systems(study.report()).items()}
    assert found == {"x": 0.75, "y": 0, "z": -0.75}


@pytest.mark.parametrize(
    ("text", "mapping", "message"),
    [
        ("id,who,p,q,r,order\n1,w,x,y,z,a>b", WIDE, "row 2: order ranks 2 outputs, but it has 3"),
        ("id,who,p,q,r,order\n1,w,x,y,x,a>b>c", WIDE, "the system x twice"),
        ("id,who,p,q,r,order\n1,w,x,,z,a>b", WIDE, "its system_b is empty"),
        ("id,who,p,q,r,order\n1,w,c,a,b,a>b>c", WIDE, "may be systems or places"),
        ("id,who,p,q,r,b,w\n1,w,x,y,z,x,x", WIDE + 'best = "b"\nworst = "w"', "both the best and"),
        ("id,who,p,q,r,b,w\n1,w,x,y,z,x,v", WIDE + 'best = "b"\nworst = "w"', "w is “v”"),
        ("id,who,p,q,r,b\n1,w,x,y,z,x", WIDE + 'best = "b"', "give both best and worst"),
        (
            "id,who,system,text,rank\n" + "".join(f"1,w,s{n},T,{n}\n" for n in range(7)),
            LONG,
            "ranked 7 outputs",
        ),
        ("id,system,who,text,faults\n1,x,w,T,", BOXES, "faults is blank in row 2"),
        ("id,system,who,text,q,faults\n1,x,w,T,2,tone", WHEN, "only asked when q is 1"),
        ("id,system,who,fixed\n1,x,w,T", EDITS.replace(', output = "text"', ""), "columns.output"),
    ],
)
def test_what_cannot_be_read_is_named(text, mapping, message):
    with pytest.raises(InputError, match=message):
        read(text, mapping)


def test_ticked_boxes_come_in_one_cell_or_in_a_column_each():
    joined = "id,system,who,text,faults\n1,x,w,T,Tone; facts\n2,x,w,T,tone\n3,x,w,T,"
    apart = "id,system,who,text,f.facts,f.tone\n1,x,w,T,1,1\n2,x,w,T,0,1\n3,x,w,T,0,0"
    for study in (
        read(joined, BOXES + 'separator = ";"\nblank = "nothing"'),
        read(apart, BOXES + 'column = "f.{}"'),
    ):
        assert answers(study, "faults") == ["facts|tone", "tone", "none"]
        assert systems(study.report())["x"]["faults_tone"] == pytest.approx(2 / 3)


POST_EDITS = "id,system,who,text,fixed\n1,x,w,The cat sit here,The cat sits here \n2,x,w,Fine,Fine"
CONDITIONAL = "id,system,who,text,q,faults\n1,x,w,T,1,tone\n2,x,w,T,2,"


def test_a_post_edit_is_kept_exactly_and_scored_by_ter():
    study = read(POST_EDITS, EDITS)
    assert answers(study, "fixed")[0] == "The cat sits here "
    rate = TER().sentence_score("The cat sit here", ["The cat sits here"]).score
    assert systems(study.report())["x"]["fixed"] == pytest.approx(rate / 2)


def test_a_hidden_question_has_no_answer_and_the_methods_text_says_when_it_was_asked():
    study = read(CONDITIONAL, WHEN)
    assert answers(study, "faults") == ["tone", ""]
    assert "asked only when q is 1" in methods_paragraph(study, study.report())


DOCUMENTS = "id,system,who,text,talk,q\n" + "".join(
    f"{n},{system},w,T,t{n // 10},{1 + n // 10 % 2}\n" for n in range(60) for system in "xy"
)
BY_TALK = f'document = "talk"\n{KEYS}questions.q.answers = [1, 2]'


def test_a_mappings_documents_are_what_is_resampled():
    def width(mapping):
        row = systems(read(DOCUMENTS, mapping).report())["x"]
        return row["q_high"] - row["q_low"]

    assert width(BY_TALK) > 2 * width(BY_TALK.partition("\n")[2])


STUDIES = {
    "ranking": ("id,who,p,q,r,order\n1,w,x,y,z,b>a=c\n1,v,z,y,x,a>b>c\n2,w,x,y,,b>a", WIDE),
    "best and worst": (BEST_WORST, (EXAMPLES / "best-worst.toml").read_text()),
    "edit": (POST_EDITS, EDITS),
    "when": (CONDITIONAL, WHEN),
    "documents": (DOCUMENTS, BY_TALK),
}


@pytest.mark.parametrize("kind", STUDIES)
def test_an_export_and_a_bundle_give_the_same_scores(kind):
    study = read(*STUDIES[kind])
    table = study.judgments_table()
    write_bundle(study, file := io.BytesIO())
    bundled = read_study(upload(file.getvalue(), "b.zip"))
    for again in (read("".join(csv_lines(table.columns, table.rows))), bundled):
        assert systems(again.report()) == systems(study.report())
    report = bundled.report()
    assert [name for name in report.tables if not bundled.matches_stored(name, report)] == []


@pytest.mark.parametrize("kind", STUDIES)
def test_two_halves_pool_to_the_scores_of_the_whole(kind):
    text, mapping = STUDIES[kind]
    header, *lines = text.strip("\n").split("\n")
    halves = [read("\n".join([header, *part]), mapping) for part in (lines[:1], lines[1:])]
    whole, pooled = read(text, mapping), pool(halves, same_annotators=True)
    measures = [measure.name for measure in whole.scoring.questionnaire.all_measures]
    expected, found = (
        {(name, m): row[m] for name, row in systems(each.report()).items() for m in measures}
        for each in (whole, pooled)
    )
    assert found == pytest.approx(expected)
    assert "scored together" in methods_paragraph(pooled, pooled.report())


@pytest.mark.parametrize(
    ("people", "mapping", "judged"),
    [
        (
            "id,who,p,q,r,order\n"
            + "".join(
                f"{n},{w},x,y,z,{'a>b>c' if n % 2 else 'c>a>b'}\n" for n in range(6) for w in "vw"
            ),
            WIDE,
            "id,system_a,system_b,system_c,order\n"
            + "".join(f"{n},z,y,x,{'c>b>a' if n % 2 else 'a>c>b'}\n" for n in range(6)),
        ),
        (
            "id,system,who,text,faults\n"
            + "".join(
                f"{n},x,{w},T,{'tone|facts' if n % 2 else 'none'}\n" for n in range(6) for w in "vw"
            ),
            BOXES,
            "id,system,faults\n"
            + "".join(f"{n},x,{'facts|tone' if n % 2 else 'none'}\n" for n in range(6)),
        ),
        (
            "id,system,who,text,fixed\n"
            + "".join(f"{n},x,{w},a b,a {'bc'[n % 2]}\n" for n in range(6) for w in "vw"),
            EDITS,
            "id,system,fixed\n" + "".join(f"{n},x,a {'bc'[n % 2]}\n" for n in range(6)),
        ),
    ],
    ids=["ranking", "multiple", "edit"],
)
def test_a_judge_that_answers_as_people_do_agrees_fully(people, mapping, judged):
    study = read(people, mapping)
    judges, _ = read_judges(upload(judged), study)
    report = replace(study, judges=lambda: judges).report()
    assert report.by_judge.comparisons[0].figures["agreement"].value == pytest.approx(1)
    assert judge_section.context(report)["questions"]
    own = judged_study("judge", judges, study.scoring).report()
    measure = study.scoring.questionnaire.all_measures[0].name
    assert systems(own)["x"][measure] == pytest.approx(systems(report)["x"][measure])


def test_a_judges_intervals_resample_documents():
    scores = "".join(f"{n},{s},{n // 10 % 3}\n" for n in range(60) for s in "xy")

    def width(mapping):
        study = read(DOCUMENTS, mapping)
        judges, _ = read_judges(upload(f"id,system,bleu\n{scores}"), study)
        [found] = replace(study, judges=lambda: judges).report().by_judge.comparisons
        return found.figures["pearson"].high - found.figures["pearson"].low

    assert width(BY_TALK) > 2 * width(BY_TALK.partition("\n")[2])


def test_a_metric_is_set_beside_the_pairs_that_best_and_worst_decide():
    rows = "".join(f"{n},p,w,x,y,z,w,z\n" for n in range(6))
    study = read(
        f"id,who,p,q,r,s,best,worst\n{rows}",
        WIDE.replace("}", ', system_d = "s"}') + 'best = "best"\nworst = "worst"',
    )
    values = {"w": 3, "x": 1, "y": 1, "z": -1}
    scores = "".join(f"{n},{s},{value}\n" for n in range(6) for s, value in values.items())
    judges, _ = read_judges(upload(f"id,system,bleu\n{scores}"), study)
    report = replace(study, judges=lambda: judges).report()
    [found] = report.by_judge.comparisons
    assert len(found.outputs) == 6 * 5 * 2  # Nothing is known of x against y.
    assert found.figures["pearson"].value == pytest.approx(12 / (32 * 5) ** 0.5)
    assert judge_section.context(report)["questions"]
