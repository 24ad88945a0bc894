import csv
import io
import re
import zipfile
from dataclasses import replace

import pytest
from django.core.management import call_command

from evalsite.core.errors import InputError
from evalsite.corpora.records import OutputRecord, SourceRecord
from evalsite.results.batches import batch_study
from evalsite.results.power_analysis import detectable_difference, tells_variance
from evalsite.results.simulate import fill
from evalsite.results.statistics.report import TABLES
from evalsite.studies.launch.drafts import draft_copy
from generation.systems import Generated
from tests.support.batches import arrive, finish, make_batch, records
from tests.support.questionnaires import INTERSECTION, REDUCTION, options, own


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.setattr("evalsite.core.commands.migrate", lambda: None)

    def command(*arguments):
        call_command(*map(str, arguments))
        return list(csv.DictReader(io.StringIO(capsys.readouterr().out)))

    return command


def test_score_on_any_export_gives_the_batchs_own_tables(batch, run, tmp_path):
    files = [tmp_path / name for name in ("j.csv", "j.xlsx", "j.jsonl", "bundle.zip")]
    for file in files:
        run("export", "study", "--table", "judgments", "--out", file)
    for flags in [*(["--table", name] for name in TABLES), ["--include-excluded"]]:
        expected = run("export", "study", *flags)
        assert [run("score", file, *flags) for file in files] == [expected] * len(files)
    _, beta, oracle = run("export", "study")
    assert (beta["sources"], beta["empty"], beta["incomplete"]) == ("2", "1", "0")
    assert (oracle["system"], oracle["caveats"]) == ("oracle combination", "simulated")


def test_exports_have_the_texts_and_own_columns_but_no_token(batch, run, tmp_path):
    rows = run("export", "study", "--table", "judgments")
    assert len({(row["item"], row["annotator"]) for row in rows}) == batch.judgments.count()
    assert {(row["topic"], row["caveats"]) for row in rows} == {("=SUM(A1)", "simulated")}
    assert {row["annotator"] for row in rows if row["excluded"] == "1"} == {"A001"}
    assert ("First of pair 2.", "Text 2 1.") in {(r["premise_text"], r["output"]) for r in rows}

    run("export", "study", "--table", "items", "--out", tmp_path / "items.csv")
    assert ",'=SUM(A1)," in (tmp_path / "items.csv").read_text()
    run("export", "study", "--out", tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as archive:
        everything = str(rows) + "".join(archive.read(n).decode() for n in archive.namelist())
    assert "Careless." in everything
    assert not [person for person in batch.annotators.all() if person.token in everything]


def test_a_departure_from_the_plan_is_marked_even_after_an_export(batch, run, tmp_path):
    run("export", "study", "--table", "judgments", "--out", tmp_path / "j.csv")
    for source in (["export", "study"], ["score", tmp_path / "j.csv"]):
        assert run(*source, "--mean", "harmonic", "--drop-outlier")[0]["caveats"] == (
            "simulated; departs from the plan: mean harmonic instead of arithmetic, "
            "drop outlier on instead of off"
        )


def test_an_unfinished_batch_is_interim(db, run):
    batch = make_batch()
    assert run("export", "study", "--table", "judgments") == []
    finish(arrive(batch))
    row = run("export", "study")[0]
    assert (row["validity"], row["incomplete"], row["caveats"]) == ("", "2", "interim")
    for _ in range(5):
        finish(arrive(batch))
    row = run("export", "study")[0]
    assert (row["validity"], row["incomplete"], row.get("caveats")) == ("1.0", "0", None)


def test_a_batch_closed_early_says_so_even_after_an_export(db, run, tmp_path):
    batch = make_batch()
    for _ in range(2):
        finish(arrive(batch))
    call_command("close", "study", stdout=io.StringIO())
    run("export", "study", "--table", "judgments", "--out", tmp_path / "j.csv")
    for source in (["export", "study"], ["score", tmp_path / "j.csv"]):
        assert run(*source)[0]["caveats"] == "closed early, with 8 of 24 planned judgments"


def test_a_batch_keeps_its_method_for_intervals_and_can_try_the_other(batch, run):
    smoothed = run("export", "study")
    batch.plan["intervals"] = "percentile"
    batch.save()
    assert run("export", "study")[0]["fluency_low"] != smoothed[0]["fluency_low"]
    [tried, *_] = run("export", "study", "--intervals", "smoothed")
    assert tried["fluency_low"] == smoothed[0]["fluency_low"]
    assert "intervals smoothed instead of percentile" in tried["caveats"]


def test_a_new_batch_has_smoothed_intervals_and_a_copy_keeps_its_originals_plan(db):
    batch = make_batch()
    assert batch.plan["intervals"] == "smoothed"
    batch.plan["intervals"] = "percentile"
    batch.save()
    assert draft_copy(batch, name="again", pilot=False).batch.plan["intervals"] == "percentile"


def test_a_manifest_has_one_number_of_raters(batch, run, tmp_path):
    run("export", "study", "--out", tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as archive:
        text = (archive.read("manifest.json") + archive.read("wording.json")).decode()
    assert set(re.findall(r'"raters": (\d+)', text)) == {"2"}


@pytest.mark.parametrize(("sample", "unchanged", "empty"), [(None, "17", "1"), (1, "0", "0")])
def test_rules_per_sentence_counts_unreduced_sentences(db, run, sample, unchanged, empty):
    whole = "The old barn fell."
    made = [("The barn fell.", 1), ("The barn fell.", 3), (whole, 1), ("", 0), *[(whole, 0)] * 16]
    outputs = [
        OutputRecord(SourceRecord(str(n), (whole,), {}), "rules", generated)
        for n, (text, matched) in enumerate(made)
        for generated in [Generated(text, details={"rules_matched": matched})]
    ]
    make_batch(outputs, questionnaire=REDUCTION, sample=sample)
    [row] = run("export", "study")
    assert (row["rules_per_sentence"], row["rules_per_sentence_sentences"]) == ("0.25", "20")
    assert (row["unchanged_outputs"], row["empty"], row["missing_outputs"]) == (
        unchanged,
        empty,
        "0",
    )


def test_an_own_questionnaire_travels_with_its_export(db, run, tmp_path):
    asked = own(**{"Tone-1": {"answers": {"-": -1, "+": 4}}}).changed(views=INTERSECTION.views)
    batch = make_batch(questionnaire=asked, raters=1)
    for answer in "-+":
        finish(arrive(batch), lambda item, answer=answer: {"Tone-1": answer})
    run("export", "study", "--table", "judgments", "--out", tmp_path / "j.csv")
    assert [row["Tone-1"] for row in run("score", tmp_path / "j.csv")] == ["1.5", "1.5"]


def test_a_reduction_batch_gives_the_papers_table(db, run, tmp_path):
    outputs = [
        OutputRecord(SourceRecord(text, ("The very old red barn fell.",), {}), "rules", made)
        for text, matched in (("The old red barn fell.", 1), ("The barn fell.", 4))
        for made in [Generated(text, details={"rules_matched": matched})]
    ]
    batch = make_batch(outputs, questionnaire=REDUCTION)
    for _ in range(2):
        finish(arrive(batch), lambda item: {"quality": "3" if "old" in item.outputs[0] else "1"})
    run("export", "study", "--table", "judgments", "--out", tmp_path / "j.csv")
    [row] = run("score", tmp_path / "j.csv", "--questionnaire", "reduction")
    assert list(row.values())[:5] == ["rules", "1.5", "0.5", "2.0", "2.5"]
    assert [row] == run("export", "study")


def test_export_prints_the_pages_sentence_and_writes_a_png_as_a_picture(
    batch, run, capsys, tmp_path
):
    call_command("export", "study", "--out", str(tmp_path / "fig.png"), "--measure", "fluency")
    assert capsys.readouterr().err.splitlines()[0] == batch_study(batch).report().summary
    assert (tmp_path / "fig.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(InputError, match="give --rank-by"):
        run("export", "study", "--measure", "fluency")
    [row, *_] = run("export", "study", "--rank-by", "fluency")
    assert "measure fluency instead of validity" in row["caveats"]


def test_an_unknown_batch_is_answered_with_the_known_ones(db, run):
    make_batch()
    with pytest.raises(InputError, match=r"no batch “stduy”\. The newest are: study"):
        run("export", "stduy")


def test_simulated_annotators_never_rate_a_real_batch(db):
    with pytest.raises(InputError, match="not launched as simulated"):
        fill(make_batch())


@pytest.mark.parametrize("sources", range(2, 13))
def test_no_forecast_is_wider_than_the_scale_from_1_to_3(sources):
    sizes = {"sources": sources, "raters": 1, "annotators": 1, "systems": 2}
    scale = own(q={"answers": options("a\nb\nc")})
    assert (detectable_difference(questionnaire=scale, pilot=None, **sizes) or 0) <= 2


def test_the_forecast_uses_a_pilot_of_the_same_questionnaire(db):
    halves = [
        replace(r, generated=Generated(f"Of pair {r.source.key[1]} {r.system}."))
        for r in records(6)
    ]
    pilot = make_batch(halves, simulated=True, raters=2)
    assert not tells_variance(pilot, INTERSECTION)
    fill(pilot)

    def forecast(questionnaire, pilot):
        sizes = {"sources": 100, "raters": 3, "annotators": 20, "systems": 2}
        return detectable_difference(questionnaire=questionnaire, pilot=pilot, **sizes)

    assert forecast(INTERSECTION, pilot) != forecast(INTERSECTION, None)
    assert forecast(REDUCTION, pilot) == forecast(REDUCTION, None) > 0
