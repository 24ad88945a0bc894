"""The facts about recruiting that the methods text and the bundle print."""

import tomllib

import pytest
from django.core.management import call_command

from evalsite.protocol.study_file import StudyFile
from evalsite.recruiting import admission, demographics, erasure, identity, reporting, study_files
from evalsite.recruiting.batch_setup import open_batch
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import CustomQuestionnaire
from tests.support.batches import (
    exclude,
    finish,
    join,
    make_batch,
    on_prolific,
    prolific_says,
    rate,
    records,
)
from tests.support.uploads import upload

pytestmark = pytest.mark.django_db


def test_only_the_ways_by_which_counted_people_came_are_reported():
    batch = make_batch()
    admission.invite(batch, ["Ann", "Bo"])
    rate(lifecycle.proceed(admission.admit_invited(batch.invitations.first()).token, step=0))
    visitor = lifecycle.proceed(lifecycle.admit(batch, entrance="/join/x/").token, step=0)
    assert reporting.facts(batch)["came"] == {"invitations": 1}
    rate(visitor)
    assert reporting.facts(batch)["came"] == {"open": 1, "invitations": 1}
    exclude(visitor)
    assert reporting.facts(batch)["came"] == {"invitations": 1}


def test_people_who_returned_the_study_count_neither_as_finished_nor_as_recruited():
    batch = on_prolific(items_a_person=2)
    finish(join(batch, 0)), finish(join(batch, 1)), join(batch, 2)
    prolific_says(batch, 1, "RETURNED"), prolific_says(batch, 2, "RETURNED")
    facts = reporting.facts(batch)
    assert (facts["finished"], facts["came"]) == (1, {"prolific": 1})


def test_a_platforms_totals_are_withheld_while_they_describe_an_excluded_person():
    batch = on_prolific(items_a_person=2)
    people = [finish(join(batch, n)) for n in range(6)]
    export = "Participant id,Sex\n" + "".join(f"p{n},Female\n" for n in range(6))
    demographics.summarize(batch, upload(export))
    exclude(people[0])
    facts = reporting.facts(batch)
    assert (facts["from_platform"], facts["from_platform_outdated"]) == ([], True)
    demographics.summarize(batch, upload(export))
    assert reporting.facts(batch)["from_platform"][0]["people"] == 5


def test_the_command_prints_the_totals_that_it_stores(tmp_path, capsys):
    batch = on_prolific(items_a_person=2)
    for n in range(5):
        finish(join(batch, n))
    (tmp_path / "export.csv").write_text("id,Age\n" + "".join(f"p{n},3{n}\n" for n in range(5)))
    call_command("demographics", "study", tmp_path / "export.csv")
    assert "“Age”: 30 to 39 (5)" in capsys.readouterr().out


def test_the_study_file_has_todays_statements_and_an_admins_questionnaire_in_full():
    own = 'based_on = "intersection"\ntitle = "Our own"'
    stored = CustomQuestionnaire.objects.create(name="ours", definition=own)
    said = {"ethics": "Board A.", "reward": 5}
    study = StudyFile.read(
        {"name": "s", "questionnaire": "ours", "checks": False, "statements": said}
    )
    batch = open_batch(study_files.draft_of(study, records()))
    batch.statements = {"ethics": "Board B.", "reward": None}
    stored.delete()
    current = StudyFile.read(tomllib.loads(reporting.current_study_file(batch)))
    assert (current.statements.ethics, current.statements.reward) == ("Board B.", None)
    again = study_files.draft_of(current, records()).batch
    assert again.questionnaire.to_data() == batch.questionnaire.to_data()


@pytest.mark.parametrize("named", [{}, {"questionnaire": "intersection"}])
def test_an_unchanged_study_file_stays_as_it_was_written(named):
    study = StudyFile.read({"name": "s", "checks": False, "statements": {"reward": 5}} | named)
    batch = open_batch(study_files.draft_of(study, records(), "# As written"))
    assert reporting.current_study_file(batch) == "# As written"


def test_the_batchs_own_ids_are_masked_wherever_they_stand():
    batch, pid, gone = on_prolific(items_a_person=2), "5f3a9c0b1d2e4f6a7b8c9d0e", "w-77"
    for who in (pid, gone):
        admission.admit_participant(batch.recruitment, participant=who, submission="s1")
    admission.invite(batch, ["Ann <ann@example.org>", "Will"])
    erasure.erase(batch.project_id, gone)
    text = (
        f"I am {pid.upper()}. id:{pid}@email.prolific.com 我是{pid}, s1, s12, W-77; "
        "Will Ann@example.org?"
    )
    assert identity.id_masker(batch)(text) == (
        "I am [id]. id:[id]@email.prolific.com 我是[id], [id], s12, [id]; Will [id]?"
    )
