from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import OperationalError
from django.urls import reverse
from django.utils import timezone

from evalsite.core.errors import InputError
from evalsite.corpora import storage
from evalsite.corpora.models import Corpus, Output
from evalsite.corpora.records import SourceRecord
from evalsite.jobs import runner, worker
from evalsite.jobs.models import Chunk, Job, Worker
from generation import generate_job, systems
from generation.systems import Generated, System

pytestmark = pytest.mark.django_db


@pytest.fixture
def system(monkeypatch):
    """A system that shouts the first sentence, after calling whatever is in its `before` list."""

    def generate(sentences):
        while generate.before:
            generate.before.pop()()
        if sentences[0] == "text 3":
            raise InputError("This one will not do.")
        return [Generated(sentences[0].upper())]

    generate.before = []
    monkeypatch.setattr(systems, "shout", generate, raising=False)
    monkeypatch.setitem(
        systems._registered, "shout", System("shout", "", "generation.systems:shout")
    )
    return generate


@pytest.fixture
def sent(monkeypatch):
    messages = []
    monkeypatch.setattr(
        "evalsite.celery.app.send_task", lambda _, args, **__: messages.extend(args)
    )
    return messages


@pytest.fixture
def job(system):
    sources = [SourceRecord(str(n), (f"text {n}", "b"), {}) for n in range(25)]
    return generate_job.generate(
        corpus=storage.create_corpus(name="c", sources=sources), systems=["shout"]
    )


def chunks(job):
    return list(job.chunks.order_by("pk").values_list("pk", flat=True))


def let_leases_lapse():
    Chunk.objects.update(leased_until=timezone.now() - timedelta(seconds=1))


def state(job):
    job.refresh_from_db()
    return job.state, job.done, Output.objects.count()


def test_a_source_that_fails_is_recorded_while_the_rest_go_on(job, work):
    work()
    assert state(job) == ("done", 25, 24)
    assert list(map(str, job.failures.all())) == ["3 (shout): This one will not do."]


def test_a_chunk_delivered_twice_stores_nothing_twice(job, system):
    first = chunks(job)[0]
    system.before.append(lambda: runner.run_chunk(first))
    runner.run_chunk(first)
    runner.run_chunk(first)
    assert state(job) == ("running", 10, 9)
    assert (job.failures.count(), Chunk.objects.get(pk=first).attempts) == (1, 1)


def test_a_worker_that_lost_its_lease_stores_nothing(job, system):
    first = chunks(job)[0]
    system.before += [lambda: runner.run_chunk(first), let_leases_lapse]
    runner.run_chunk(first)
    assert state(job) == ("running", 10, 9)
    assert (job.failures.count(), Chunk.objects.get(pk=first).attempts) == (1, 2)


def test_an_idle_worker_sends_again_for_chunks_whose_message_was_lost(job, sent):
    runner.run_chunk(chunks(job)[0])
    worker.watch_once(["jobs"], idle=False)
    worker.watch_once(["interactive"], idle=True)
    assert sent == []
    worker.watch_once(["jobs"], idle=True)
    assert sent == chunks(job)[1:]
    assert Worker.live_queues() == {"jobs", "interactive"}


def test_a_cancelled_job_keeps_what_it_stored_and_resumes_from_there(job, system, work):
    runner.run_chunk(chunks(job)[0])
    system.before.append(lambda: runner.cancel(job))
    work()
    assert state(job) == ("cancelled", 10, 9)
    runner.resume(job)
    work()
    assert state(job) == ("done", 25, 24)


def test_a_chunk_that_keeps_killing_its_worker_fails_alone(job, system, work):
    def die():
        raise SystemExit

    for _ in range(runner.ATTEMPTS):
        system.before.append(die)
        with pytest.raises(SystemExit):
            runner.run_chunk(chunks(job)[0])
        let_leases_lapse()
    work()
    assert state(job) == ("failed", 15, 15)
    runner.resume(job)
    work()
    assert state(job) == ("done", 25, 24)


def test_a_database_outage_is_no_sources_failure(job, system, work):
    def outage():
        raise OperationalError

    system.before.append(outage)
    with pytest.raises(OperationalError):
        work()
    let_leases_lapse()
    work()
    assert state(job) == ("done", 25, 24)


def test_generating_again_replaces_the_outputs(job, work):
    work()
    Output.objects.update(text="old")
    rerun = generate_job.generate(corpus=storage.find_corpus("c"), systems=["shout"])
    work()
    assert Output.objects.first().text == "old"  # One source has failed.
    runner.act(rerun, "replace")
    assert (Output.objects.count(), Output.objects.first().text) == (24, "TEXT 0")


def test_the_admin_says_so_while_no_worker_is_alive(admin_client):
    assert "No worker is alive" in admin_client.get("/admin/").text
    worker.watch_once(list(runner.QUEUES), idle=False)
    assert "No worker is alive" not in admin_client.get("/admin/").text


def test_a_command_that_does_the_work_itself_is_not_said_to_wait(job, system, admin_client, work):
    worker.watch_once([runner.UPLOADS, runner.INTERACTIVE], idle=False)
    seen = [admin_client.get(url := reverse("jobs:workers")).text]
    system.before.append(lambda: seen.append(admin_client.get(url).text))
    work()
    assert ["No worker is alive" in page for page in seen] == [True, False]


def test_a_job_runs_only_while_somebody_holds_a_lease(job):
    assert job.status == "waiting"
    runner.run_chunk(chunks(job)[0])
    assert job.status == "running"
    let_leases_lapse()
    assert job.status == "waiting"


def test_a_job_with_a_failure_is_not_plainly_done(job, work, admin_client, capsys):
    work()
    assert ">done with failures<" in admin_client.get(job.get_absolute_url()).text
    for chosen, count in [("done", 0), ("done with failures", 1)]:
        listed = admin_client.get(reverse("admin:jobs_job_changelist"), {"state": chosen})
        assert listed.context["cl"].result_count == count
    call_command("jobs")
    assert ",done with failures,25,25," in capsys.readouterr().out
    call_command("jobs", "--resume", job.pk)
    assert "nothing is run again" in capsys.readouterr().err


def test_a_job_in_which_everything_failed_has_failed_and_can_start_over(
    job, work, admin_client, monkeypatch
):
    with monkeypatch.context() as broken:
        broken.setattr(systems, "shout", lambda sentences: 1 / 0)
        work()
    assert (state(job), job.failures.count()) == (("failed", 0, 0), 25)
    page = admin_client.get(job.get_absolute_url()).text
    assert "Try again" in page and "See the outputs" not in page
    runner.resume(job)
    work()
    assert (state(job), job.failures.count()) == (("done", 25, 24), 1)


@pytest.mark.parametrize("chunks_before", [0, 2])
def test_a_job_whose_corpus_goes_in_the_middle_of_a_chunk_fails(job, system, work, chunks_before):
    for pk in chunks(job)[:chunks_before]:
        runner.run_chunk(pk)
    system.before.append(Corpus.objects.all().delete)
    work()
    job.refresh_from_db()
    assert (job.status, runner.can_resume(job), runner.link(job)) == ("failed", False, None)
    assert job.error == "The corpus that this job needs has been deleted."


def test_sources_that_were_deleted_count_as_a_failure(job, work):
    Corpus.objects.get().sources.filter(key__in=["3", "4"]).delete()
    work()
    assert str(job.failures.get()) == "2 sources: Deleted before the job got there."


@pytest.mark.parametrize("from_the_list", [False, True])
def test_deleting_what_a_job_needs_warns_and_then_ends_the_job(job, admin_client, from_the_list):
    pk = Corpus.objects.get().pk
    url, data = reverse("admin:corpora_corpus_delete", args=[pk]), {}
    if from_the_list:
        url = reverse("admin:corpora_corpus_changelist")
        data = {"action": "delete_selected", "_selected_action": pk}
    page = admin_client.post(url, data) if data else admin_client.get(url)
    assert "this job can never finish" in page.text and job.title in page.text
    admin_client.post(url, {**data, "post": "yes"})
    assert state(job)[0] == "failed"


def test_a_job_that_is_done_needs_nothing(job, work):
    assert runner.needing(Corpus.objects.all()) == [job]
    work()
    assert runner.needing(Corpus.objects.all()) == []


def test_an_open_page_follows_the_job_and_the_workers(
    transactional_db, job, work, browser, live_server, admin_client
):
    from playwright.sync_api import expect

    page = browser.new_page()
    session = admin_client.cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    page.goto(live_server.url + job.get_absolute_url())
    status, notice, patiently = page.locator("#job .badge"), page.locator("#workers"), 60_000
    expect(status).to_have_text("waiting")
    expect(notice).to_contain_text("No worker is alive")
    worker.watch_once(list(runner.QUEUES), idle=False)
    work()
    expect(status).to_have_text("done with failures", timeout=patiently)
    expect(page.locator("#actions")).to_have_text("Retry what failed See the outputs")
    expect(notice).to_be_empty(timeout=patiently)
    Worker.objects.all().delete()
    expect(notice).to_contain_text("No worker is alive", timeout=patiently)
    page.close()


def test_old_interactive_jobs_are_cleared_away_and_no_others(job, sent):
    old, new = (Job.objects.create(queue=runner.INTERACTIVE, total=1) for _ in range(2))
    Job.objects.filter(pk__in=[job.pk, old.pk]).update(
        created_at=timezone.now() - timedelta(days=8)
    )
    worker.watch_once(["jobs"], idle=True)
    assert set(Job.objects.all()) == {job, new}
