"""The commands and `evalsite.api`, here and on a server. Both use the test's one database."""

import csv
import io
import re
import zipfile
from contextlib import contextmanager

import pandas
import pytest
from django.core.management import call_command

from evalsite import api
from evalsite.core.errors import InputError
from evalsite.core.models import Role
from evalsite.corpora.models import Corpus, Output
from evalsite.results.batches import batch_study
from evalsite.results.exports.bundle import write_bundle
from evalsite.results.statistics.judges import Judge
from evalsite.results.statistics.report import TABLES
from evalsite.results.stored_judges import import_judges
from evalsite.results.study import RECORDS
from evalsite.studies.models import Batch
from tests.support.api import ROWS, STUDY, token
from tests.support.batches import GOOD, arrive, exclude, finish, make_batch, records
from tests.support.chat import Chat
from tests.support.guides import blocks
from tests.support.servers import Site, free_port


@pytest.fixture
def remote(live_server, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    settings = {"EVALSITE_SERVER": live_server.url, "EVALSITE_TOKEN": token(Role.OWNER)}

    @contextmanager
    def on_the_server(**changes):
        with monkeypatch.context() as patch:
            for name, value in (settings | changes).items():
                patch.setenv(name, value)
            yield

    on_the_server.settings = settings
    return on_the_server


@pytest.fixture
def run(capsys):
    def printed(*command):
        """Its two streams, and its error."""
        try:
            call_command(*command)
        except InputError as error:
            return *capsys.readouterr(), [str(error), *getattr(error, "__notes__", ())]
        return *capsys.readouterr(), None

    return printed


@pytest.fixture
def files(tmp_path):
    for system in ("heron", "stork"):
        (tmp_path / system).mkdir()
        (tmp_path / system / "out.txt").write_text(f"Süß {system}.\nTwo {system}.\n", "cp1252")
    (tmp_path / "source.txt").write_text("Eins.\nZwei.\n")
    (tmp_path / "odd.csv").write_text("number,text\n1,One.\n")
    (tmp_path / "words").mkdir()
    (tmp_path / "words" / "consent.md").write_text("You may stop at any time.")
    (tmp_path / "study.toml").write_text(
        'name = "lines"\noutputs = ["heron/out.txt", "stork/out.txt"]\nsources = "source.txt"\n'
        'encoding = "cp1252"\nconsent = "words/consent.md"\nquestionnaire = "direct-assessment"\n'
    )


def test_the_commands_do_and_say_the_same_on_a_server(remote, run, files):
    lines = ("heron/out.txt", "stork/out.txt", "--sources", "source.txt", "--encoding", "cp1252")
    asked = ("--questionnaire", "direct-assessment")
    commands = [
        ("import_outputs", *lines, "--corpus", "c"),
        ("import_outputs", *lines, "--corpus", "c"),
        ("import_outputs", "odd.csv", "--corpus", "d"),
        ("import_outputs", "odd.csv", "--corpus", "d", "--column", "output=text"),
        ("launch", "study.toml"),
        ("launch", "study.toml"),
        ("launch", *lines, "--name", "flags", *asked),
        ("launch", *lines, "--name", "bad", *asked, "--baseline", "nobody"),
        ("launch", "odd.csv", "--name", "bad"),
        ("launch", "missing.csv", "--name", "bad"),
        ("invite", "lines", "Ann", "Bo"),
        *((state, "lines") for state in ("pause", "resume", "close")),
        ("close", "nothing"),
        ("export", "nothing"),
    ]

    def everything():
        said = [re.sub(r"/(join|invitation)/[\w-]+", "", repr(run(*each))) for each in commands]
        stored = sorted(Output.objects.values_list("run__name", "text"))
        return said, stored, list(Batch.objects.values_list("name", "consent", "study_file"))

    here = everything()
    assert ("heron", "Süß heron.") in here[1] and len(here[2]) == 2
    Batch.objects.all().delete(), Corpus.objects.all().delete()
    with remote():
        assert everything() == here


def test_every_export_is_the_same_from_a_server(remote, run, tmp_path):
    for name in ("one", "two"):
        batch = make_batch(records(3), name=name)
        exclude(finish(arrive(batch)))
        finish(arrive(batch)), finish(arrive(batch), lambda _: GOOD | {"grammaticality": "2"})
    import_judges(
        batch, [Judge("m", [r | GOOD for r in batch_study(batch).items()], {"model": "m"})]
    )

    def everything():
        said = [run("export", "two", "--table", table) for table in (*RECORDS, *TABLES, "judges")]
        said.append(run("export", "one", "two", "--include-excluded", "--seed", "3"))
        for names in (["two"], ["one", "two"]):
            said.append(run("export", *names, "--out", "bundle.zip"))
            with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
                said += [(name, bundle.read(name)) for name in bundle.namelist()]
        return said

    here = everything()
    assert not here[0][2] and "alpha" in here[0][0]
    with remote():
        assert everything() == here


def test_a_server_of_another_version_gives_no_ratings_to_score_here(remote, monkeypatch):
    make_batch()
    monkeypatch.setattr("evalsite.rest.endpoints.own_version", lambda: "9.1")
    with remote():
        assert api.progress("study").state == "open"
        with pytest.raises(InputError, match=r"runs Evalsite 9\.1, and this machine runs"):
            api.results("study")


@pytest.mark.parametrize("place", ["here", "server"])
def test_results_stay_as_they_were_read_and_need_no_query(remote, place, django_assert_num_queries):
    for name in ("one", "two"):
        finish(arrive(batch := make_batch(records(3), name=name)))
    import_judges(batch, [Judge("m", [r | GOOD for r in batch_study(batch).items()], {})])

    def tables(study):
        return [list(study.table(name).rows) for name in (*RECORDS, "systems", "judges")]

    before = tables(batch_study(batch))
    with remote(**{"EVALSITE_SERVER": ""} if place == "here" else {}):
        study, pooled = api.results("two"), api.results(["one", "two"])
    finish(arrive(batch))
    with django_assert_num_queries(0):
        assert tables(study) == before
        write_bundle(pooled, io.BytesIO())
    assert tables(batch_study(batch)) != before


def test_an_invitation_that_would_be_turned_away_comes_with_a_warning(remote, run):
    api.launch(STUDY | {"outputs": ROWS, "experts": True})
    assert run("invite", "birds", "Ann")[1].startswith("The link works")
    with pytest.warns(match="has room for 1 more expert, and has 2 unused invitations"):
        api.invite("birds", ["Bo"])
    api.close("birds")
    said = run("invite", "birds", "Ann")[1]
    assert "is closed, so nobody new is let in" in said and "The link works" not in said


@pytest.mark.parametrize("place", ["here", "server"])
def test_the_manuals_notebook_runs_in_both_places(remote, place, capsys):
    first, second = blocks("reference/python.md", "python")[:2]
    with remote(**{"EVALSITE_SERVER": ""} if place == "here" else {}):
        exec(first, names := {})
        batch = Batch.objects.get()
        assert names["link"] == batch.recruitment.link
        finish(arrive(batch), lambda item: {"quality": "80" if "heron" in item.systems else "30"})
        exec(second, names)
    assert names["scores"].set_index("system")["quality"].to_dict() == {"heron": 80, "stork": 30}
    assert Batch.objects.get().state == "closed"


def test_rows_and_a_data_frame_are_the_same_outputs(remote):
    with remote():
        link = api.launch(STUDY | {"outputs": ROWS})
        assert api.launch(STUDY | {"outputs": pandas.DataFrame(ROWS)}) == link
        added = [api.import_outputs(o, corpus="c").added for o in (pandas.DataFrame(ROWS), ROWS)]
    assert added == [8, 0]


def test_what_is_wrong_with_the_settings_is_named(remote):
    with Chat() as other:
        for changes, cause in [
            ({"EVALSITE_TOKEN": ""}, "EVALSITE_TOKEN must hold a token"),
            ({"EVALSITE_TOKEN": "evalsite_0"}, "may have been revoked"),
            ({"EVALSITE_SERVER": "rate.example.org"}, "must look like"),
            ({"EVALSITE_SERVER": f"http://127.0.0.1:{free_port()}"}, "gave no answer"),
            ({"EVALSITE_SERVER": other.url.removesuffix("/v1")}, "answered with the status 501"),
        ]:
            with remote(**changes), pytest.raises(InputError, match=cause):
                api.pause("study")
    with remote(), pytest.raises(InputError, match="and not for “Lab”"):
        api.pause("study", project="Lab")


def test_a_command_for_a_server_makes_no_installation_of_its_own(remote, tmp_path):
    finish(arrive(make_batch()))
    laptop = Site(tmp_path / "laptop", **remote.settings)
    rows = csv.DictReader(io.StringIO(laptop.run("export", "study")))
    assert {row["system"] for row in rows} == {"alpha", "beta"}
    with pytest.raises(RuntimeError, match="unset EVALSITE_SERVER"):
        laptop.run("jobs")
    assert not list(tmp_path.rglob("*"))
