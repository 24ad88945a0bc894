import io
import json
from dataclasses import replace

import krippendorff
import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from evalsite.core.errors import InputError
from evalsite.core.tables import NamedBytes
from evalsite.protocol.library import builtin
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.exports.bundle import write_bundle
from evalsite.results.imports.judged import judged_study
from evalsite.results.imports.judges import read_judges
from evalsite.results.reading import read_study
from evalsite.results.statistics.judges import Judge
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.study import Study
from evalsite.results.views import judge_section
from tests.support.mutations import mutated, survives

SYSTEMS, SOURCES, PEOPLE = "abcd", 60, 3
RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.normal(3, 1, (SOURCES, 4)) + np.array([-0.5, 0, 0.1, 0.5])


def noisy(noise, *more):
    drawn = TRUTH + RANDOM.normal(0, noise, (*more, *TRUTH.shape))
    return drawn.round().clip(1, 5).astype(int)


HUMAN, MODEL = noisy(0.6, PEOPLE), noisy(1.5)


def rows(scores, **more):
    return [
        {"id": str(n), "system": SYSTEMS[k], "q": str(score), **more}
        for (n, k), score in np.ndenumerate(scores)
    ]


def study(kind="scale"):
    question = {"kind": kind, "answers": [1, 2, 3, 4, 5]}
    people = [row for p, own in enumerate(HUMAN) for row in rows(own, annotator=str(p))]
    return Study("s", Scoring(Questionnaire.read({"questions": {"q": question}})), lambda: people)


def compared(judge, of=None):
    of = of or study()
    return Report.of(of.judgments(), of.scoring, judges=[judge]).by_judge.comparisons[0]


def read(text, of=None, **options):
    return read_judges(NamedBytes("f.csv", text.encode()), of or study(), **options)[0]


def test_the_correlations_and_the_bias_are_those_of_scipy():
    found, mean = compared(Judge("m", rows(MODEL))), HUMAN.mean(axis=0)
    expected = {"kendall": stats.kendalltau(MODEL.mean(0), mean.mean(0))[0]}
    for name, measure in {"pearson": stats.pearsonr, "spearman": stats.spearmanr}.items():
        expected[name] = measure(MODEL.ravel(), mean.ravel())[0]
        each = [measure(x, y)[0] for x, y in zip(MODEL.T, mean.T, strict=True)]
        expected[f"{name}_within"] = np.mean(each)
    assert {name: found.figures[name].value for name in expected} == pytest.approx(expected)
    assert [f.value for f in found.bias.values()] == pytest.approx((MODEL - mean).mean(axis=0))
    assert all(f.low <= f.value <= f.high for f in (*found.figures.values(), *found.bias.values()))
    reference = stats.ttest_rel(MODEL[:, 0], mean[:, 0]).confidence_interval()
    assert (found.bias["a"].low, found.bias["a"].high) == pytest.approx(reference, abs=0.05)


@pytest.mark.parametrize(
    ("kind", "weights", "level"), [("scale", "quadratic", "interval"), ("choice", None, "nominal")]
)
def test_agreement_is_kappa_with_a_person_and_alpha_among_people(kind, weights, level):
    figures = compared(Judge("m", rows(MODEL)), study(kind)).figures
    kappa = cohen_kappa_score(np.tile(MODEL.ravel(), PEOPLE), HUMAN.ravel(), weights=weights)
    alpha = krippendorff.alpha(HUMAN.reshape(PEOPLE, -1), level_of_measurement=level)
    assert figures["agreement"].value == pytest.approx(kappa)
    assert figures["people_agreement"].value == pytest.approx(alpha, abs=0.002)  # n, and n - 1.
    assert figures["same_answer"].value == pytest.approx((HUMAN == MODEL).mean())
    assert figures["people_same_answer"].value == pytest.approx((HUMAN[[1, 2, 0]] == HUMAN).mean())


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [
        (MODEL, "less well than"),
        (0 * MODEL + 3, "no more than chance can explain (0.00, against 0.7"),
        (np.random.default_rng(1).integers(1, 6, MODEL.shape), "no more than chance can explain"),
        (noisy(0.6), "about as well as"),
        (noisy(0), "better than"),
        (MODEL[:2], "cannot tell"),
    ],
)
def test_one_sentence_says_how_it_stands_beside_people(scores, verdict):
    assert verdict in compared(Judge("m", rows(scores))).verdict


def test_a_judge_that_always_prefers_the_left_side_agrees_by_chance_alone():
    meetings = [{"id": str(n), "system_a": "x", "system_b": "y"} for n in range(12)]
    people = [
        row | {"annotator": person, "preference": "ab"[n % 3 == 0]}
        for n, row in enumerate(meetings)
        for person in "pq"
    ]
    of = Study("s", Scoring(builtin("preference")), lambda: people)
    turned = [row | {"system_a": "y", "system_b": "x"} for row in meetings]
    left = compared(Judge("m", [row | {"preference": "a"} for row in meetings + turned]), of)
    assert [left.figures[name].value for name in ("agreement", "same_answer")] == [0, 0.5]
    assert left.bias["x"].value == pytest.approx(0.5 - 2 / 3)
    true = [row | {"preference": "ba"[n % 3 == 0]} for n, row in enumerate(turned)]
    assert compared(Judge("m", true), of).figures["pearson"].value == 1


def test_fractions_lie_between_the_answers_and_other_numbers_keep_their_own_scale():
    of = Study("s", Scoring(builtin("intersection")), lambda: rows(MODEL))
    header = "ID;System;Judge;New information;Grammaticality\n"
    fine, wide = read(f"{header}0;a;m;0,9;2,5\n1;a;m;No;4\n0;a;n;NA;2\n1;a;n;;80\n", of)
    scores = [[fine.score(r, q) for q in of.scoring.questionnaire.questions] for r in fine.rows]
    assert np.array(scores) == pytest.approx(np.array([[0.9, 0.5], [1, 1]]))
    assert not wide.on_scale(of.scoring.questionnaire.question("grammaticality"))
    [row] = judged_study("j", [fine], of.scoring).report().table("systems").rows
    assert (row["validity"], row["fluency"]) == pytest.approx((0.95, 0.75))
    assert row["caveats"] == "rated by the model m, and not by people"


def test_each_column_of_a_metric_is_a_judge_with_correlations_but_no_bias():
    lines = "".join(f"{r['id']},{r['system']},{r['q']},-{r['q']},text\n" for r in rows(MODEL))
    bleu, loss = map(compared, read(f"id,system,bleu,loss,remark\n{lines}"))
    assert bleu.figures["pearson"].value == -loss.figures["pearson"].value > 0
    assert (bleu.bias, bleu.figures["agreement"].value) == ({}, None)
    assert "the metric bleu" in bleu.verdict


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,system,q\n0,a,good", "row 2: q is “good”"),
        ("id,system,q\n0,a,1\n0,a,2", "row 3: row 2 has other answers"),
        ("id,system,q\nx,a,1", "No row of f.csv is about an output"),
        ("id,system,annotator,q\n0,a,p,1", "seems to hold people's"),
        ("id,system,remark\n0,a,fine", "no column for a question"),
        ("id,system,bleu\n0,a,1\n1,a,2\n2,a,inf", "row 4: bleu is “inf”"),
    ],
)
def test_a_bad_file_gets_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_people_who_agree_by_chance_vouch_for_no_judge():
    random = np.random.default_rng(2)
    people = [r for p in "pqr" for r in rows(random.integers(1, 6, MODEL.shape), annotator=p)]
    verdict = compared(
        Judge("m", rows(0 * MODEL + 3)), replace(study(), judgments=lambda: people)
    ).verdict
    assert "can vouch for no judge" in verdict
    assert "better" not in verdict


def metric_file(values, column="bleu"):
    lines = (f"{n},{SYSTEMS[k]},{value}\n" for (n, k), value in np.ndenumerate(values))
    return f"id,system,{column}\n{''.join(lines)}"


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (TRUTH, ["follows people closely", "its higher values"]),
        (-TRUTH, ["follows people closely", "(r = -0.", "its lower values"]),
        (np.random.default_rng(3).normal(size=TRUTH.shape), ["no clear relation"]),
    ],
)
def test_a_metrics_sentence_says_how_well_and_which_way_it_follows_people(values, words):
    [metric] = read(metric_file(values))
    verdict = compared(metric).verdict
    assert [part for part in words if part not in verdict] == []
    assert f"{stats.pearsonr(values.ravel(), HUMAN.mean(0).ravel())[0]:.2f}" in verdict


def test_a_metrics_own_table_has_its_name_and_not_the_questions():
    [metric] = read(metric_file(TRUTH))
    table = judged_study("m", [metric], study().scoring).report().table("systems")
    assert "q" not in table.columns
    means = {row["system"]: row["bleu"] for row in table.rows}
    assert means == pytest.approx(dict(zip(SYSTEMS, TRUTH.mean(axis=0), strict=True)))


def test_a_preference_takes_a_metric_with_one_score_for_each_output():
    lead = TRUTH[:, 0] - TRUTH[:, 1]
    people = [
        {"id": str(n), "system_a": "a", "system_b": "b", "annotator": "p", "excluded": False}
        | {"preference": "a" if gap > 0 else "b"}
        for n, gap in enumerate(lead)
    ]
    of = Study("s", Scoring(builtin("preference")), lambda: people)
    judges = read(metric_file(TRUTH[:, :2]), of)
    write_bundle(replace(of, judges=lambda: judges), file := io.BytesIO())
    bundled = read_study(NamedBytes("b.zip", file.getvalue()))
    expected = stats.pearsonr([*lead, *-lead], np.array([*(lead > 0), *(lead < 0)], float))[0]
    for found in (compared(judges[0], of), bundled.report().by_judge.comparisons[0]):
        assert found.figures["pearson"].value == pytest.approx(expected)
    own = judged_study("m", judges, of.scoring).report().table("systems").rows
    assert {row["system"]: row["bleu"] for row in own}["a"] == pytest.approx(TRUTH[:, 0].mean())


def test_a_column_is_not_taken_for_a_questions_answers_by_its_name_alone():
    text = metric_file(TRUTH.clip(1, 5), "q")
    with pytest.raises(InputError, match="or a metric with a scale of its own"):
        read(text)
    found = [read(text, holds=holds)[0] for holds in ("answers", "metrics")]
    assert [(judge.name, judge.is_metric) for judge in found] == [("f", False), ("f", True)]
    assert not read(metric_file(MODEL, "q"))[0].is_metric


def test_a_metric_takes_the_given_name_and_no_column_is_dropped_in_silence():
    assert read(metric_file(TRUTH, "score"), name="comet")[0].name == "comet"
    assert read(metric_file(TRUTH, "score"))[0].name == "f"
    file = NamedBytes("f.csv", b"id,system,q,bleu\n0,a,4,0.3")
    assert read_judges(file, study())[1] == "Not read: the column bleu."


def test_any_mutation_of_a_file_gives_a_result_or_one_message():
    people = study()
    few = [row for row in people.judgments() if int(row["id"]) < 5 and row["system"] < "c"]
    people = replace(people, judgments=lambda: few)

    def use(content):
        judges, _ = read_judges(
            NamedBytes("f.json", content), people, holds="answers" if b"judge" in content else None
        )
        judge_section.context(replace(people, judges=lambda: judges).report())
        judged_study("j", judges, people.scoring).report().table("systems")

    answers = rows(MODEL[:5, :2], judge="m", premise="", q_score=2.5, judge_settings="{}")
    metric = [{"id": row["id"], "system": row["system"], "bleu": row["q"]} for row in answers]
    documents = [answers, rows(MODEL[:5, :2] / 2), metric]
    survives(use, mutated(documents, lambda data: json.dumps(data).encode()), 80)
