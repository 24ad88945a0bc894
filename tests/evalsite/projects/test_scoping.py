"""What a query, a job, a command and the Python functions can reach."""

import io
from contextlib import redirect_stdout

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import User
from django.core.management import call_command

from evalsite import api
from evalsite.core.admin_pages import ListAdmin
from evalsite.core.errors import InputError
from evalsite.core.models import Role, ScopedManager, path_to_project
from evalsite.core.scoping import NO_PROJECT, within
from evalsite.corpora.models import Corpus
from evalsite.jobs import runner
from evalsite.jobs.models import Job
from evalsite.projects.models import Member
from evalsite.studies.models import Batch, Judgment
from tests.support.batches import arrive, make_batch, rate
from tests.support.roles import another, main

pytestmark = pytest.mark.django_db
OF_THE_INSTALLATION = {"evalsite.Attempts", "core.Project", "jobs.Worker"}
OURS = [m for m in apps.get_models() if not m.__module__.startswith(("django.", "unfold."))]


def run(*arguments):
    with redirect_stdout(io.StringIO()) as out:
        call_command(*arguments)
    return out.getvalue().strip()


@pytest.mark.parametrize("model", [m for m in OURS if m._meta.label not in OF_THE_INSTALLATION])
def test_every_model_belongs_to_a_project(model):
    assert all(isinstance(manager, ScopedManager) for manager in model._meta.managers)
    assert path_to_project(model)[-1].name == "project"
    assert not [f for f in model._meta.fields if f.name == "name" and f.unique]
    with within(NO_PROJECT):
        assert not model._default_manager.exists()


def test_every_list_in_the_admin_goes_by_roles():
    admin.autodiscover()
    assert admin.site.check(None) == []
    lists = admin.site._registry
    assert [model for model in lists if not isinstance(lists[model], ListAdmin)] == [User]


def test_a_query_obeys_the_scope_in_which_it_runs_and_not_that_in_which_it_was_made():
    other, ours = another(), rate(arrive(make_batch()))
    with within(other.pk):
        theirs, judgments = rate(arrive(make_batch()), 2), Judgment.objects.all()
    assert (ours.batch.project, theirs.batch.project) == (main(), other)
    assert judgments.count() == 3
    with within(main().pk):
        assert judgments.all().get().annotator == ours
        assert judgments.update(seconds=99) == 1
        assert Batch.objects.filter(pk__in=judgments.values("batch")).get() == ours.batch
    with within(other.pk):
        assert judgments.filter(seconds__lt=99).delete()[0] == 2
    assert judgments.count() == 1


def test_a_job_works_in_its_project_and_so_do_the_jobs_that_it_starts(work, monkeypatch):
    def names(job, _):
        return list(Corpus.objects.values_list("name", flat=True))

    second = runner.Kind("second", names)
    first = runner.Kind("first", names, finish=lambda _: runner.start(second, title="", params={}))
    monkeypatch.setattr(runner, "_kinds", {"first": first, "second": second})
    other = another()
    Corpus.objects.create(name="ours", sentences=1)
    with within(other.pk):
        Corpus.objects.create(name="theirs", sentences=1)
        runner.start(first, title="", params={})
    work()
    assert list(Job.objects.values_list("project", "result")) == [(other.pk, ["theirs"])] * 2


def test_commands_work_in_the_first_project_unless_told_otherwise(tmp_path):
    main()
    assert run("projects", "--add", "Lab").splitlines() == ["project,login,role", "Main,,", "Lab,,"]
    for text, flags in [("Ours.", ()), ("Theirs.", ("--project", "Lab"))]:
        (file := tmp_path / "outputs.csv").write_text(f"id,system,output\n1,a,{text}\n")
        run("import_outputs", file, "--corpus", "same", *flags)
    (file := tmp_path / "only.txt").write_text("A sentence.\n")
    run("upload", file, "--sentences", "--project", "Lab")
    with pytest.raises(InputError, match=r"(?s)Corpora: same\.\n.*“Main”; --project"):
        run("outputs", "only")
    with pytest.raises(InputError, match=r"no project “Lb”\. Projects: Main, Lab"):
        run("outputs", "same", "--project", "Lb")
    texts = Corpus.objects.filter(name="same").values_list(
        "project__name", "sources__outputs__text"
    )
    assert dict(texts) == {"Main": "Ours.", "Lab": "Theirs."}


def test_the_researcher_command_makes_a_member_or_else_an_administrator(client):
    another("Lab")
    run("researcher", "ann", "--project", "Lab", "--role", "viewer")
    password = run("researcher", "ann", "--project", "Lab")
    assert client.login(username="ann", password=password)
    assert (Member.objects.get().role, User.objects.get().is_superuser) == (Role.VIEWER, False)
    assert run("projects").splitlines()[-1] == "Lab,ann,viewer"
    run("researcher", "pi")
    assert User.objects.get(is_superuser=True).username == "pi"


@pytest.mark.django_db(transaction=True)
def test_the_python_functions_take_a_project():
    with within(another("Lab").pk):
        theirs = make_batch()
    ours = make_batch()
    api.pause("study")
    api.close("study", project="Lab")
    assert list(api.invite("study", "Ann", project="Lab")) == ["Ann"]
    assert dict(Batch.objects.values_list("pk", "state")) == {
        ours.pk: "paused",
        theirs.pk: "closed",
    }
    assert (ours.invitations.count(), theirs.invitations.count()) == (0, 1)
