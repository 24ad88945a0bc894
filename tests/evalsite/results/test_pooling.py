import csv
import io
import zipfile
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from django.core.management import call_command
from django.urls import reverse

from evalsite.core.errors import InputError
from evalsite.protocol.library import builtin
from evalsite.results.batches import batch_study, pooled_study
from evalsite.results.imports.storage import import_ratings
from evalsite.results.reading import pool, read_study
from evalsite.studies.assignment import lifecycle
from generation.systems import Generated
from tests.support.batches import exclude, finish, join, make_batch, on_prolific, records

pytestmark = pytest.mark.django_db
FIGURES = ("systems", "comparisons", "agreement", "distributions")
OUTPUTS = records(4, systems=("alpha", "beta", "gamma"))
OUTPUTS[1] = replace(OUTPUTS[1], generated=Generated(""))
OUTPUTS[5] = replace(OUTPUTS[5], generated=OUTPUTS[3].generated)  # gamma writes what alpha does.


def opinion(person, questionnaire):
    """The same in any batch, and whichever side a text is on."""

    def answers(item):
        random = Random(f"{person} {item.view} {sorted(item.outputs)}")
        if questionnaire.pairwise:
            return {"preference": "ab"[item.outputs.index(random.choice(sorted(item.outputs)))]}
        return {q.name: random.choice(q.options).value for q in questionnaire.questions}

    return answers


def rated(name, people, outputs=OUTPUTS, **design):
    """Each of these people rates every item."""
    batch = make_batch(outputs, name=name, raters=len(people), experts=True, **design)
    for person in people:
        annotator = lifecycle.proceed(lifecycle.admit(batch).token, step=0)
        finish(annotator, opinion(person, batch.questionnaire))
    return batch


def figures(study, tables=FIGURES):
    report = study.report()
    return {name: report.table(name).rows for name in tables}


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("evalsite.core.commands.migrate", lambda: None)
    monkeypatch.chdir(tmp_path)

    def command(line):
        call_command(*line.split())
        return capsys.readouterr().out

    return command


def test_a_pooled_score_equals_that_of_the_same_judgments_in_one_batch(run, admin_client):
    # Another seed numbers the items otherwise, and both batches have an A001.
    first, second = rated("a", ["Ann", "Bo"]), rated("b", ["Cy"], seed=3)
    whole = rated("whole", ["Ann", "Bo", "Cy"])
    assert figures(pooled_study([first, second])) == figures(batch_study(whole))
    for line in ("a --out a.csv", "b --out b.zip", "a b --out both.csv", "a b --out both.zip"):
        run(f"export {line} --table judgments")
    for table in ("systems", "agreement"):
        expected = run(f"export whole --table {table}")
        for line in ("export a b", "score a.csv b.zip", "score both.csv", "score both.zip"):
            assert run(f"{line} --table {table}") == expected, line
    choose = reverse("results:choose_others", args=[first.pk])
    page = admin_client.get(choose, {"others": second.pk}, follow=True)
    assert "were taken for different people" in page.text
    download = admin_client.get(f"{page.request['PATH_INFO']}agreement.csv")
    assert download.getvalue().decode("utf-8-sig").splitlines() == expected.splitlines()
    assert {"batches/1/consent.md", "batches/2/checklist.md"} < {
        *zipfile.ZipFile("both.zip").namelist()
    }


def test_preferences_pool_whichever_side_each_batch_showed():
    design = {"questionnaire": builtin("preference")}
    first, second = rated("a", ["Ann"], **design), rated("b", ["Bo"], seed=1, **design)
    sides = [{tuple(i.outputs) for i in each.items.all()} for each in (first, second)]
    assert sides[0] != sides[1]
    pooled, whole = pooled_study([first, second]), batch_study(rated("c", ["Ann", "Bo"], **design))
    assert figures(pooled, ["systems", "wins"]) == figures(whole, ["systems", "wins"])
    assert pooled.report().basis.counts == whole.report().basis.counts


def test_a_follow_ups_new_system_shares_the_items_whose_text_it_repeats():
    first = rated("a", ["Ann"], systems=["alpha", "beta"])
    pooled = pooled_study([first, rated("b", ["Bo"], systems=["gamma"])])
    shared = [row for row in pooled.judgments() if (row["id"], row["premise"]) == ("s1", 1)]
    assert {(r["system"], r["annotator"]) for r in shared if r["system"] != "beta"} == {
        (system, person) for system in ("alpha", "gamma") for person in ("1-A001", "2-A001")
    }
    counts = {row["system"]: (row["sources"], row["empty"]) for row in figures(pooled)["systems"]}
    assert counts == {"alpha": (4, 0), "beta": (3, 1), "gamma": (4, 0)}


def test_sources_go_by_their_texts_and_a_changed_system_is_another():
    def numbered(outputs, shift):
        return [
            replace(r, source=replace(r.source, key=str(int(r.source.key[1:]) - shift)))
            for r in outputs
        ]

    first = rated("a", ["Ann"], numbered(OUTPUTS[:9], 0))
    later = numbered(OUTPUTS[6:], 2)  # Its 0 is the first batch's 2, and its 1 is new.
    later[1] = replace(later[1], generated=Generated("Anew."))
    pooled = pooled_study([first, rated("b", ["Bo"], later)])
    bos = {(r["id"], r["system"]) for r in pooled.judgments() if r["annotator"] == "2-A001"}
    assert bos == {(key, s) for key in ("2", "1 (b)") for s in ("alpha", "beta (b)", "gamma")}
    assert "beta had changed" in pooled.notes[-1]


def test_people_are_one_only_where_that_is_known():
    first, second = (on_prolific(records(1), name=name, raters=1) for name in "ab")
    for batch, people in ((first, (1, 2)), (second, (1, 3))):
        for person in people:
            finish(join(batch, person))
    pooled = pooled_study([first, second])
    assert {row["annotator"] for row in pooled.judgments()} == {"1-A001", "1-A002", "2-A002"}
    assert "which left out 2." in pooled.notes[-1]
    exclude(first.annotators.first())  # Then their judgments in the other batch count.
    assert pooled_study([first, second]).report().basis.counts["judgments"] == 6
    studies = [batch_study(second), batch_study(first)]
    assert len({r["annotator"] for r in pool(studies).judgments()}) == 4
    assert len({r["annotator"] for r in pool(studies, same_annotators=True).judgments()}) == 2


def test_what_cannot_be_pooled_is_refused_and_another_plan_is_marked(run):
    first = rated("a", ["Ann"], records(1))
    asked = first.questionnaire
    reworded = asked.changed(questions=[q.changed(text="Well?") for q in asked.questions])
    make_batch(name="b", questionnaire=reworded)
    first.judgments.update(seconds=12.3)
    run("export a --table judgments --out a.csv")
    first.judgments.last().delete()
    run("export a --out a.zip")
    import_ratings(name="copy", study=read_study(Path("a.zip")))
    for line, message in {
        "export a b": "did not ask the same.*grammaticality.text",
        "export a a": "named twice",
        "export a copy": "hold the same judgments",
        "score a.csv a.csv": "hold the same judgments",
        "score a.csv a.zip": "hold the same judgments",
    }.items():
        with pytest.raises(InputError, match=message):
            run(line)
    other = make_batch(name="c", plan={"mean": "arithmetic"})
    assert pooled_study([first, other]).scoring.caveats == [
        "interim",
        "departs from the plan: mean harmonic instead of arithmetic",
    ]


def test_exports_that_were_joined_by_hand_are_refused_unless_that_was_done_right(run, tmp_path):
    rated("a", ["Ann"], records(2)), rated("same", ["Bo"], records(2))
    rated("shuffled", ["Bo"], records(2), seed=1), rated("others", ["Bo"], records(4)[4:])

    def joined(name, **changes):
        first, second = (
            list(csv.DictReader(io.StringIO(run(f"export {each} --table judgments"))))
            for each in ("a", name)
        )
        with (tmp_path / "joined.csv").open("w") as file:
            (writer := csv.DictWriter(file, list(first[0]))).writeheader()
            writer.writerows([*first, *(row | changes for row in second)])
        return read_study(tmp_path / "joined.csv")

    for name, changes in [
        ("same", {}),
        ("same", {"scoring": "", "seconds": "99"}),
        ("shuffled", {"scoring": "", "annotator": "Bo"}),
        ("others", {"scoring": ""}),
    ]:
        with pytest.raises(InputError, match="as if exports were joined"):
            joined(name, **changes)
    assert joined("same", annotator="Bo").report().basis.counts["annotators"] == 2
