import io
import os
import subprocess
import sys
import tomllib
import zipfile
from decimal import Decimal
from pathlib import Path

import pytest
from django.core.management import call_command

from evalsite.core.errors import InputError
from evalsite.recruiting.batch_setup import copy_batch
from evalsite.results.batches import batch_study
from evalsite.results.exports.bundle import write_bundle
from evalsite.studies.models import Batch
from tests.support.servers import Site

ROOT = Path(__file__).parents[3]
OUTPUTS = "id,system,output,article,reference\n1,a,One.,Text.,Ref.\n1,b,Two.,Text.,Ref.\n"
STUDY = """# A comment.
name = "Summaries"
outputs = "outputs.csv"
raters = 2
consent = "consent.md"
gold = "gold.csv"
rules = { gold_every = 2, gold_misses = 1, exclude_fast = true }
recruitment = { way = "prolific", currency = "$", hourly_pay = 12.5, seconds_an_item = 60 }
words.next = "Onward"

[questionnaire]
based_on = "direct-assessment"
instructions = "how.md"
show = ["Article"]
questions.fluency = { kind = "slider", text = "How fluent?" }
questions.why = { kind = "text", text = "Why?" }
"""
FILES = {
    "outputs.csv": OUTPUTS,
    "consent.md": "You **may** stop.",
    "how.md": "# Read\r\n\r\nThen rate.",
    "gold.csv": "article,output,quality\nText.,Junk.,0-30\n",
    "study.toml": STUDY,
}


@pytest.fixture
def run(db, tmp_path, capsys, monkeypatch):
    """Write the files with these changes, and run a command; by default, launch the study."""
    monkeypatch.setattr("evalsite.core.commands.migrate", lambda: None)

    def command(*arguments, **changes):
        for name, text in FILES.items():
            old, new = changes.get(name.partition(".")[0], ("", ""))
            (tmp_path / name).write_text(text.replace(old, new) if old else text)
        call_command(*arguments or ("launch", tmp_path / "study.toml"))
        return capsys.readouterr()

    return command


def test_a_study_file_names_the_columns_of_its_outputs(run):
    other = {"outputs": ("output", "summary")}
    with pytest.raises(InputError, match=r"no column output.* Name yours as in columns = "):
        run(**other)
    run(**other, study=("raters = 2", 'columns.output = "summary"'))
    assert Batch.objects.get().item_count == 2


def test_a_study_file_sets_the_questionnaire_consent_rules_recruitment_and_pay(run, client):
    printed = run()
    batch = Batch.objects.get()
    assert "will not see the column reference" in printed.err
    assert printed.out.startswith(batch.recruitment.link + "?PROLIFIC_PID=")
    assert (batch.slots, batch.rules.exclude_fast, batch.words) == (4, True, {"next": "Onward"})
    assert (batch.recruitment.hourly_pay, batch.seconds_an_item) == (Decimal("12.5"), 60)
    assert batch.items.get(kind="gold").expected == {"quality": ["0 to 30"]}
    assert batch.questionnaire.instructions == "# Read\n\nThen rate."
    consent = client.get(f"{batch.recruitment.link}?PROLIFIC_PID=p&SESSION_ID=s").text
    assert "You <strong>may</strong> stop." in consent
    write_bundle(batch_study(batch), bundle := io.BytesIO())
    assert zipfile.ZipFile(bundle).read("study.toml").decode() == STUDY
    again = copy_batch(batch, name="Again", pilot=True)
    assert tomllib.loads(again.study_file)["name"] == "Again"


def test_run_again_it_prints_the_same_link_and_changes_nothing(run):
    link = run().out
    run("pause", "Summaries")
    for change in [("# A comment.", "seed = 0"), ("raters = 2", "raters=2  # Enough."), ("", "")]:
        printed = run(study=change, outputs=("\n", "\r\n"))
        assert (printed.out, "is paused. Nothing has changed" in printed.err) == (link, True)
    assert Batch.objects.get().state == "paused"


@pytest.mark.parametrize(
    ("changes", "difference"),
    [
        ({"study": ("raters = 2", "raters = 1")}, "raters: was 2, and is now 1"),
        ({"study": (", exclude_fast = true", "")}, "rules.exclude_fast: was true, and is now fal"),
        ({"study": ("How fluent", "How good")}, 'questions.fluency.text: was "How fluent\\?"'),
        ({"how": ("Then", "Now")}, "questionnaire.instructions: was .*Then rate"),
        ({"gold": ("30", "40")}, 'gold.1.quality: was "0-30"'),
        ({"outputs": ("Two.", "Three.")}, "outputs: their texts"),
    ],
)
def test_a_changed_file_is_refused_with_the_difference(run, changes, difference):
    run()
    with pytest.raises(InputError, match=difference):
        run(**changes)
    assert Batch.objects.count() == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("raters = 2", "raters = 0", "raters: it must be greater"),
        ("name = ", "name = ' ' #", "name: A name needs"),
        ("raters", "rater", "rater: there is no such key"),
        ("# A comment.", "version = 2\nfuture = 1", "version: 2 is for a newer Evalsite"),
        ("gold_every", "gold_each", "rules.gold_each: there is no such key"),
        ("true", "'yes'", "rules.exclude_fast: it must be true or false"),
        ("12.5", "7", "recruitment.hourly_pay: Prolific asks for at least"),
        ('"$"', '"€"', "recruitment.currency: Prolific pays in"),
        ("words.next", "words.nxt", "words: No button"),
        ("how.md", "what.md", "questionnaire.instructions: Cannot read"),
        ('outputs = "outputs.csv"', "", "outputs: it is missing"),
        ('"slider"', '"slider", range = [0]', "questionnaire.questions.fluency.range.2: it is mis"),
        ('"Article"', '"story"', "The questionnaire shows the column story, but"),
        ("consent.md", "consent.txt", "consent: Cannot read"),
        ("consent.md", "Consent form.docx", "consent: save Consent form.docx as Markdown"),
        ("consent.md", " ", "consent: it must be a text that is not empty"),
        ('"Article"', '"reference"', "Your own gold items lack the column reference"),
        ("raters = 2", "plan.oracle = ['a', 'c']", "plan.oracle: choose from the systems"),
    ],
)
def test_an_error_names_the_file_and_the_key(run, old, new, message):
    with pytest.raises(InputError, match=f"study.toml: {message}"):
        run(study=(old, new))
    assert not Batch.objects.exists()


def test_a_questionnaire_can_have_a_file_of_its_own(run, tmp_path):
    own = STUDY.partition("[questionnaire]")[2]
    (tmp_path / "asked.toml").write_text(own.replace("fluent", "e\u0301le\u0301gant"), newline="\r")
    run(study=(f"[questionnaire]{own}", 'questionnaire = "asked.toml"'))
    asked = Batch.objects.get().questionnaire
    assert asked.question("fluency").text == "How \u00e9l\u00e9gant?"
    assert asked.instructions == "# Read\n\nThen rate."


def test_flags_do_not_go_with_a_study_file(run, tmp_path):
    with pytest.raises(InputError, match="--raters is for a file of outputs"):
        run("launch", tmp_path / "study.toml", "--raters", "5")


def test_commands_pause_resume_close_and_invite(run):
    run()
    for command, state in {"pause": "paused", "resume": "open", "close": "closed"}.items():
        run(command, "Summaries")
        assert Batch.objects.get().state == state
    first = run("invite", "Summaries", "Ann").out
    assert run("invite", "Summaries", "Ann", "Bo").out.startswith(first)
    assert run("invite", "Summaries", "ANN").out == first.replace("Ann,", "ANN,")
    assert [each.label for each in Batch.objects.get().invitations.all()] == ["Ann", "Bo"]
    with pytest.raises(InputError, match="no batch “Sumaries”"):
        run("close", "Sumaries")


NOTEBOOK = """
from evalsite import api

print(api.launch("examples/preference.toml"))
name = "Summaries side by side"
print(api.invite(name, ["Ann", "Bo"]))
api.pause(name)
api.resume(name)
api.close(name)
print(api.results(name).report().table("systems").rows)
"""


def test_a_notebook_runs_a_study_inside_an_event_loop(tmp_path):
    code = f"import asyncio\nasync def cell(): exec({NOTEBOOK!r})\nasyncio.run(cell())"
    env = {k: v for k, v in os.environ.items() if not k.startswith(("DJANGO_", "DATABASE_"))}
    env |= {"EVALSITE_HOME": str(tmp_path), "PYTHONPATH": str(ROOT)}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=env, text=True)
    assert ["/join/" in printed, "/invitation/" in printed, "careful" in printed] == [True] * 3


def test_a_launch_on_this_machine_loads_no_http_client(tmp_path):
    code = "import sys, evalsite.cli; evalsite.cli.main(); print('httpx' in sys.modules)"
    site = Site(tmp_path, [sys.executable, "-c", code], PYTHONPATH=str(ROOT))
    link, loaded = site.run("launch", ROOT / "examples/preference.toml").split()
    assert ("/join/" in link, loaded) == (True, "False")
