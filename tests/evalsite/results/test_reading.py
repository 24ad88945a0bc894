import os
import subprocess
import sys
from pathlib import Path

import pytest

from evalsite.core.errors import InputError
from evalsite.core.tables import csv_lines
from evalsite.results.statistics.scoring import Scoring
from tests.support.guides import blocks
from tests.support.questionnaires import INTERSECTION, REDUCTION
from tests.support.rating_rows import read, systems

HEADER = "id,system,premise,annotator,new_information,grammaticality\n"
CLEAN = HEADER + "007,a,1,p,no,4\n007,a,2,q,maybe,3\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        HEADER + "007,a,1.0,p,No ,4.0\n007,a,2,q,MAYBE,Fair\n",
        "Study 3\n\nID;System;Premise;Annotator;New information;Grammaticality\r\n"
        "007;a;1;p;no;4,0\r\n;;;;;\r\n007;a;2;q;maybe;3\r\n",
        CLEAN + "007,a,2,q,maybe,3\n",
        CLEAN + "007,a,2,r,,\n",
        HEADER.replace("\n", ",item,excluded,scoring\n")
        + "007,a,1,p,no,4,NA,NA,NA\n007,a,2,q,maybe,3,NA,NA,NA\n007,a,NA,r,NA,NA,NA,NA,NA\n",
        HEADER.replace("\n", ",excluded\n")
        + "007,a,1,p,no,4,FALSE\n007,a,2,q,maybe,3,\n007,a,2,r,yes,1,True\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(text):
    found = read(text).report()
    row = systems(found)["a"]
    assert (row["validity"], row["fluency"], row["judgments"]) == pytest.approx((2 / 3, 5 / 6, 2))
    assert found.table("items").rows[0]["id"] == "007"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("8,a,1,p,banana,4", "row 4: new_information is “banana”, but must be one of: yes, maybe"),
        ("8,a,1,p,no,5", "row 4: grammaticality is “5”"),
        ("8,a,7,p,no,4", "row 4: premise is “7”"),
        ("8,a,1,,no,4", "row 4: its annotator is empty"),
        ("007,a,1,p,yes,4", "row 4: “p” judged the same id, system and premise .* row 2"),
        ("007,a,,r,yes,4", "row 4: only one of it and row 2"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(line, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN + line)


def test_a_blank_answer_is_missing_and_not_zero():
    row = systems(read(CLEAN + "007,a,2,r,,1\n").report())["a"]
    assert (row["validity"], row["fluency"]) == pytest.approx((2 / 3, 5 / 9))


def test_reductions_need_their_questionnaire_and_their_words_removed():
    text = "id,system,annotator,quality,words_removed\n1,a,p,3,2.0\n"
    assert systems(read(text, questionnaire=REDUCTION).report())["a"]["mean_removed"] == 2
    with pytest.raises(InputError, match=r"no column new_information"):
        read(text)
    for line, message in [
        ("2,a,p,3,", "words_removed is empty"),
        ("2,a,p,3,-1", "must be a whole number"),
        ("1,a,q,3,5", "differs from that of the same output in row 2"),
    ]:
        with pytest.raises(InputError, match=message):
            read(text + line, questionnaire=REDUCTION)


def test_the_users_columns_reach_the_items_where_they_describe_an_item():
    text = HEADER.replace("\n", ",fluency,when\n") + "1,a,1,p,no,4,high,am\n1,a,1,q,no,4,high,pm\n"
    table = read(text).report().table("items")
    assert table.rows[0]["source_fluency"] == "high"
    assert "when" not in table.columns


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["{"], "row 2: its cell scoring is not JSON"),
        (['{"version": 99}'], "newer Evalsite"),
        ([Scoring(each).to_json() for each in (INTERSECTION, REDUCTION)], "settings differ"),
    ],
)
def test_scoring_settings_that_cannot_be_trusted_are_refused(cells, message):
    rows = [{"id": "1", "scoring": cell} for cell in cells]
    with pytest.raises(InputError, match=message):
        read("".join(csv_lines([*HEADER.strip().split(","), "scoring"], rows)))


def test_score_starts_without_the_apps_or_a_database(tmp_path):
    here = Path(__file__).parent
    code = "from evalsite.cli import main; main(); from django.apps import apps; print(apps.ready)"
    env = {**os.environ, "PYTHONPATH": str(here.parents[2]), "EVALSITE_HOME": str(tmp_path)}
    command = [sys.executable, "-c", code, "score", here / "simulated-bundle-1.zip"]
    header, *_, ready = subprocess.check_output(command, env=env, text=True).splitlines()
    assert header.startswith("system,validity,") and ready == "False"
    assert not list(tmp_path.glob("*.sqlite3"))


def test_the_manuals_python_example_runs_without_django():
    example = blocks("guides/results.md", "python")[0]
    code = example.replace("bundle.zip", "simulated-bundle-1.zip")
    code += "import sys; assert not {'django', 'matplotlib'} & set(sys.modules)"
    here = Path(__file__).parent
    env = {**os.environ, "PYTHONPATH": str(here.parents[2])}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=here, env=env, text=True)
    assert printed.startswith("['system', 'validity', 'fluency', 'harmonic_mean'")
