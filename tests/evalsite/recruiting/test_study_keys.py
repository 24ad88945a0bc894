"""Budgets, documents, formats and several files, from a study file, flags or a dictionary."""

import tomllib
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from django.core.management import call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from evalsite.core.errors import InputError
from evalsite.protocol.library import read_questionnaire
from evalsite.protocol.study_file import StudyFile, named_files, parse_study
from evalsite.recruiting.batch_setup import copy_batch
from evalsite.recruiting.budget import budget
from evalsite.recruiting.study_files import launch_dict
from evalsite.studies.models import Batch


def rows(sources=40, systems="abc"):
    return [
        {
            "id": n,
            "system": system,
            "doc": f"talk {n // 4}",
            "prompt": f"Question {n}?",
            "output": f"Answer {n} of {system} has enough different words to be jumbled later.",
        }
        for n in range(sources)
        for system in systems
    ]


def launch(**keys):
    return launch_dict({"name": "s", "outputs": rows(), "checks": False} | keys)


words = st.text("abcXYZ é\"'\\\n=.#[", min_size=1, max_size=6).filter(str.strip)
names = st.lists(
    st.sampled_from(["none", "few", "some", "most", "all"]), min_size=2, max_size=5, unique=True
)
entries = st.one_of(words, st.fixed_dictionaries({"label": words, "hint": words}))
answers = names.flatmap(lambda some: st.tuples(*(st.tuples(st.just(n), entries) for n in some)))
questions = answers.map(lambda pairs: {"text": "Which?", "answers": dict(pairs)})
studies = st.fixed_dictionaries(
    {
        "name": words,
        "questionnaire": st.fixed_dictionaries(
            {"questions": st.dictionaries(st.sampled_from(["z", "y", "x"]), questions, min_size=1)}
        ),
    },
    optional={
        "consent": words,
        "outputs": st.lists(words, max_size=2),
        "columns": st.fixed_dictionaries({"output": words | st.lists(words, min_size=2)}),
        "total_pay": st.decimals("0.01", 1000, places=2),
        "formats": st.dictionaries(words, st.sampled_from(["markdown", "code"])),
        "checks": st.booleans(),
        "rules": st.fixed_dictionaries({"gold_every": st.sampled_from([0, 8])}),
        "gold": st.lists(st.dictionaries(words, words), max_size=2),
        "about": st.fixed_dictionaries({"questions": st.fixed_dictionaries({"q": questions})}),
        "statements": st.fixed_dictionaries({"ethics": words, "reward": st.integers(0, 9)}),
    },
)


@settings(max_examples=40)
@given(data=studies)
def test_a_study_file_that_is_written_and_read_again_asks_and_scores_the_same(data):
    study = StudyFile.read(data)
    again = parse_study("s.toml", study.to_toml(), None)
    assert read_questionnaire(again.questionnaire) == read_questionnaire(study.questionnaire)
    assert again.to_toml() == study.to_toml()
    others = {"questionnaire": None, "about": {}}
    assert again.changed(**others) == study.changed(**others)


def test_answers_of_which_only_some_have_a_hint_keep_their_scores():
    mixed = {"none": {"label": "None", "hint": "Not one."}, "some": "Some", "all": "All"}
    study = StudyFile(name="s", questionnaire={"questions": {"q": {"answers": mixed}}})
    asked = read_questionnaire(tomllib.loads(study.to_toml())["questionnaire"]).question("q")
    assert list(map(asked.score, mixed)) == [1, 2, 3]


def test_a_budget_of_judgments_is_spread_and_a_second_launch_changes_nothing(db):
    batch = launch(judgments=60, questionnaire="preference").batch
    assert (batch.slots, batch.raters, batch.source_count) == (60, 1, 40)
    again = launch(judgments=60, questionnaire="preference")
    assert (again.new, again.changes, again.batch.slots) == (False, (), 60)
    with pytest.raises(InputError, match="judgments: was 60, and is now 80"):
        launch(judgments=80, questionnaire="preference")


@pytest.mark.parametrize("checks", [False, True])
def test_a_sum_of_money_is_nearly_all_spent_and_never_exceeded(db, checks):
    launched = launch(outputs=rows(200), total_pay=40, checks=checks)
    costs = budget(launched.batch, launched.batch.recruitment)
    assert 40 - 2 * costs.reward <= costs.total <= 40
    assert f"Their pay comes to £{costs.total}" in " ".join(launched.messages())


def test_documents_formats_and_the_prompt_reach_the_batch(db):
    launched = launch(document="Doc", sample=8, formats={"Output": "markdown"})
    batch = launched.batch
    assert (batch.document, batch.source_count, launched.warnings) == ("doc", 8, [])
    assert (batch.questionnaire.shown, batch.questionnaire.format_of("output")) == (
        ("prompt",),
        "markdown",
    )


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"judgments": 50, "sample": 5}, "judgments: it chooses the sources itself"),
        ({"judgments": 50, "total_pay": 5}, "total_pay: give either"),
        ({"judgments": 100_000}, "judgments: it would give each of these few items more than 50"),
        ({"total_pay": 0.1}, "total_pay: "),
        ({"total_pay": 9, "recruitment": {"hourly_pay": 0}}, "total_pay: the hourly pay is 0"),
        ({"formats": {"promt": "code"}}, "formats.promt: no screen shows this column"),
        ({"formats": {"output": "html"}}, "formats.output: it must be 'text', 'markdown'"),
        ({"plan": {"measure": "beauty"}}, "plan.measure: choose from quality"),
        ({"outputs": [*rows(), rows(41, "d")[-1]], "sample": 2}, "no output of d would be rated"),
        ({"outputs": [{"output": "A."}, "B."]}, "outputs: These rows cannot be read"),
        ({"outputs": [{"text": "A."}]}, "outputs: .* no column output"),
        ({"consent": object()}, "consent: it must be a text"),
        (
            {"checks": True, "gold": [{"prompt": "Q", "output": "A", "quality": "0-9"}]},
            "Exclusion takes 3 missed gold items, but there would be only 1",
        ),
    ],
)
def test_a_study_that_cannot_work_is_refused(db, keys, message):
    with pytest.raises(InputError, match=message):
        launch(**keys)
    assert not Batch.objects.exists()


def test_a_data_frame_is_the_same_study_as_its_rows(db):
    given = rows(2, "a")
    given[1]["output"] = None
    batch = launch(outputs=given, raters=2).batch
    frame = pd.DataFrame(given).convert_dtypes().set_index("id")
    again = launch(outputs=frame, raters=np.int64(2), sample=None)
    assert (again.batch, again.new) == (batch, False)
    assert sorted(item.outputs[0][:8] for item in batch.items.all()) == ["", "Answer 0"]


def test_launch_says_which_statements_it_applied(db):
    launch(statements={"ethics": "Board 1.", "reward": 5})
    Batch.objects.update(statements={"ethics": "Board 2.", "reward": 5.0})
    again = launch(statements={"ethics": "Board 1.", "reward": 6})
    assert again.changes == ("The statements of “s” now have the file's reward.",)
    assert "statements.ethics was not applied" in again.warnings[0]
    assert again.batch.statements == {"ethics": "Board 2.", "reward": Decimal(6)}


def test_a_copy_is_not_said_to_have_been_paid(db):
    batch = launch(statements={"ethics": "Board 1.", "reward": 5}).batch
    copy = copy_batch(batch, name="again", pilot=False)
    assert copy.statements == tomllib.loads(copy.study_file)["statements"] == {"ethics": "Board 1."}


def test_line_aligned_files_launch_from_flags_and_from_a_study_file(
    db, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr("evalsite.core.commands.migrate", lambda: None)
    texts = {"Ant.de": "Ja.\nSüß.\n", "ant.de": "Doch.\n\n", "in.en": "Yes.\nSweet.\n"}
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode("cp850"))
    flags = [f"--sources={tmp_path / 'in.en'}", "--encoding=cp850", "--format=output=code"]
    call_command("launch", *(tmp_path / n for n in list(texts)[:2]), *flags, "--name=s")
    batch, printed = Batch.objects.get(), capsys.readouterr()
    assert "“Ant” and “ant” count as two systems" in printed.err
    assert "The link works on this machine only" in printed.err
    assert batch.items.get(texts__output="Süß.").source.extra == {"source": "Sweet."}
    assert str(tmp_path) not in batch.study_file
    assert named_files(tomllib.loads(batch.study_file)) == list(texts)

    (tmp_path / "study.toml").write_text(batch.study_file)
    call_command("launch", tmp_path / "study.toml")
    assert capsys.readouterr().out == printed.out


def test_a_launch_in_a_shipped_language_says_that_a_model_translated_it(db):
    assert any("A model translated" in each for each in launch(language="de").messages())
