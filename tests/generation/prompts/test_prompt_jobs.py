import csv
import io
import logging
from collections import Counter

import pytest
from django.core.management import call_command
from django.urls import reverse

from evalsite.core.errors import InputError
from evalsite.core.models import Project
from evalsite.core.scoping import within
from evalsite.corpora import files, storage
from evalsite.corpora.models import Output
from evalsite.corpora.records import SourceRecord
from evalsite.jobs import runner
from evalsite.jobs.models import Job
from evalsite.llm import replies
from evalsite.llm.models import StoredReply
from generation import generate_job
from generation.models import SavedPrompt
from generation.prompts.prompt import Prompt
from tests.support.batches import import_records
from tests.support.chat import Chat, completion, error

pytestmark = pytest.mark.django_db
SHOUT = Prompt.read({"name": "shout", "model": "m", "prompt": "say {sentence1}"})


@pytest.fixture
def corpus(monkeypatch):
    monkeypatch.setattr(generate_job, "CALLS_A_CHUNK", 4)
    monkeypatch.setenv("EVALSITE_CALLS", "2")
    sources = [SourceRecord(str(n), (f"text {n}", "b"), {}) for n in range(10)]
    return storage.create_corpus(name="c", sources=sources)


def after_replies(monkeypatch, count, then):
    keep, kept = replies.Asker._keep, []

    def keep_and_count(*arguments):
        kept.append(keep(*arguments))
        if len(kept) == count:
            then()

    monkeypatch.setattr(replies.Asker, "_keep", keep_and_count)


def test_the_form_counts_the_calls_the_job_the_tokens_and_a_rerun_is_free(
    chat, corpus, admin_client, work
):
    chat.answer = lambda text: completion("TE", "length") if text == "say text 3" else text.upper()
    row = SavedPrompt.objects.create(name=SHOUT.name, settings=SHOUT.settings)
    SavedPrompt.objects.create(name="unfit", settings={"model": "m", "prompt": "{sentence}"})
    form = reverse("generation:generate", args=[corpus.pk])
    assert "It makes 10 calls." in (text := admin_client.get(form).text)
    assert "Not offered: “unfit” asks for {sentence}" in text
    job = admin_client.post(form, {"prompts": row.pk})["Location"]
    work()
    assert "10 calls used 100 input and 30 output tokens." in (text := admin_client.get(job).text)
    assert "cut off" in text
    assert "It makes no call" in admin_client.get(form).text
    admin_client.post(form, {"prompts": row.pk})
    work()
    assert (len(chat.asked), Output.objects.count()) == (10, 9)
    assert Output.objects.first().text == "SAY TEXT 0"
    assert "say {sentence1}" in admin_client.get(corpus.get_absolute_url()).text


@pytest.mark.parametrize("change", [{"model": "n"}, {"prompt": "{sentence1}"}, {"seed": 1}])
def test_another_model_prompt_or_seed_is_asked_anew(chat, corpus, work, change):
    for prompt in (SHOUT, SHOUT.changed(**change), SHOUT.changed(name="renamed")):
        generate_job.generate(corpus=corpus, prompts=[prompt])
        work()
    assert len(chat.asked) == 20


def test_a_wrong_key_stops_the_job_with_one_message_that_lacks_it(
    chat, corpus, work, monkeypatch, caplog, admin_client
):
    caplog.set_level(logging.INFO)
    with monkeypatch.context() as wrong:
        wrong.setenv("OPENAI_API_KEY", "sk-wrong")
        job = generate_job.generate(corpus=corpus, prompts=[SHOUT])
        work()
    job.refresh_from_db()
    assert (job.state, len(chat.asked), job.failures.count()) == ("failed", 2, 0)
    page = admin_client.get(job.get_absolute_url()).text
    assert page.count("does not accept the key") == 1
    assert "sk-wrong" not in page + caplog.text
    runner.resume(job)
    work()
    assert Output.objects.count() == 10


def test_cancelling_stops_the_calls_and_resuming_repeats_none(chat, corpus, work, monkeypatch):
    job = generate_job.generate(corpus=corpus, prompts=[SHOUT])
    after_replies(monkeypatch, 1, lambda: runner.cancel(job))
    work()
    assert len(chat.asked) == 2
    runner.resume(job)
    work()
    assert (len(chat.asked), Output.objects.count()) == (10, 10)


def test_a_worker_that_dies_loses_only_the_calls_under_way(chat, corpus, work, monkeypatch):
    def die():
        raise SystemExit

    job = generate_job.generate(corpus=corpus, prompts=[SHOUT])
    after_replies(monkeypatch, 3, die)
    with pytest.raises(SystemExit):
        work()
    job.chunks.update(leased_until=job.created_at)
    work()
    assert len(chat.asked) in (10, 11) and Output.objects.count() == 10


def test_with_no_endpoint_the_admin_says_how_to_set_one(corpus, admin_client, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-alone")
    row = SavedPrompt.objects.create(name=SHOUT.name, settings=SHOUT.settings)
    form = reverse("generation:generate", args=[corpus.pk])
    for page in (form, row.get_absolute_url()):
        assert "Set OPENAI_BASE_URL" in admin_client.get(page).text
    admin_client.post(form, {"prompts": row.pk})
    admin_client.post(row.get_absolute_url(), {**SHOUT.settings, "name": "shout", "try": ""})
    with pytest.raises(InputError, match="OPENAI_BASE_URL"):
        generate_job.generate(corpus=corpus, prompts=[SHOUT])
    assert not Job.objects.exists()


def test_a_prompt_is_written_and_tried_in_the_admin(chat, corpus, admin_client, work):
    add = reverse("generation:add_prompt")
    assert (
        "{sentence2}"
        in admin_client.get(f"{add}?from=intersection").context["form"]["prompt"].value()
    )
    typed = {"name": "p", "model": "m", "prompt": "say\r\n{sentence1}", "try": ""}
    typed |= {"corpus": corpus.pk, "source": "7"}
    assert "names no column" in admin_client.post(add, typed | {"prompt": "Hi"}).text
    page = admin_client.post(add, typed)["Location"]
    work()
    assert "SAY<br>TEXT 7" in admin_client.get(page).text
    assert (chat.asked, Output.objects.count()) == (["say\ntext 7"], 0)
    assert "another prompt has this name" in admin_client.post(add, typed).text
    assert (
        "no source with the id"
        in admin_client.post(page, typed | {"source": "x"}, follow=True).text
    )


def test_a_prompt_is_first_offered_a_corpus_that_has_its_columns(chat, corpus, admin_client):
    single = storage.create_corpus(name="single", sources=[SourceRecord("1", ("One.",), {})])
    for start, fitting in (("intersection", corpus), ("reduction", single)):
        page = admin_client.get(reverse("generation:add_prompt"), {"from": start})
        assert f'value="{fitting.pk}" selected' in page.text


@pytest.mark.parametrize("url", ["http://127.0.0.1:80a/v1", "http://me:secret/v1"])
def test_a_mistyped_endpoint_is_refused_before_a_job_starts(corpus, monkeypatch, url):
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    with pytest.raises(
        InputError, match=r"^OPENAI_BASE_URL is no address. Check its host and port"
    ):
        generate_job.generate(corpus=corpus, prompts=[SHOUT])


def test_from_file_to_file_the_settings_travel_with_the_outputs(
    chat, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr("generation.file_to_file.migrate", lambda: None)
    chat.answer = lambda text: "Short."
    (file := tmp_path / "in.txt").write_text("One long one.\nAnother long one.\n")
    for calls in ("2 calls", "no call"):
        call_command("reduce", file, "--prompt", "reduction", "--model", "m", "--name", "mine")
        printed = capsys.readouterr()
        assert calls in printed.err
    assert [row["system"] for row in csv.DictReader(io.StringIO(printed.out))] == ["mine"] * 2
    (saved := tmp_path / "out.csv").write_text(printed.out)
    corpus = import_records(name="c", records=files.read_outputs(saved))
    assert corpus.runs.get().settings["model"] == "m"
    assert corpus.runs.get().settings["prompt"].startswith("Shorten a sentence")


def test_another_project_learns_nothing_from_the_stored_replies(chat, corpus, work):
    generate_job.generate(corpus=corpus, prompts=[SHOUT]), work()
    requests = SHOUT.requests(source.record for source in corpus.sources.all())
    with within(Project.objects.create(name="Other").pk):
        assert replies.forecast(requests) == "10 calls"


def test_two_endpoints_share_no_replies_and_the_first_claims_those_of_no_endpoint(
    chat, corpus, work, monkeypatch
):
    generate_job.generate(corpus=corpus, prompts=[SHOUT]), work()
    StoredReply.objects.update(endpoint="")
    generate_job.generate(corpus=corpus, prompts=[SHOUT]), work()
    assert len(chat.asked) == 10
    with Chat(str.title) as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        generate_job.generate(corpus=corpus, prompts=[SHOUT]), work()
    assert (len(other.asked), Output.objects.first().text) == (10, "Say Text 0")


def test_a_reply_that_the_server_broke_off_is_asked_anew(chat, corpus, work):
    for answer in (lambda _: completion("TE", "insufficient_system_resource"), str.upper):
        chat.answer = answer
        generate_job.generate(corpus=corpus, prompts=[SHOUT]), work()
    assert (Output.objects.count(), StoredReply.objects.count()) == (10, 10)


def test_progress_moves_with_each_reply(chat, corpus, monkeypatch):
    monkeypatch.setattr(generate_job, "CALLS_A_CHUNK", 10)
    job, seen = generate_job.generate(corpus=corpus, prompts=[SHOUT]), []
    runner.run_chunk(job.chunks.get().pk, lambda: seen.append(Job.objects.get().done))
    assert (seen, Job.objects.get().done) == ([1, 2, 3, 4, 5, 6, 7, 8, 9, 9], 10)


@pytest.fixture
def rerun(chat, corpus, admin_client, work):
    """A saved prompt has ten outputs. It is edited and run again, and two sources fail."""
    row = SavedPrompt.objects.create(name=SHOUT.name, settings=SHOUT.settings)
    form = reverse("generation:generate", args=[corpus.pk])
    admin_client.post(form, {"prompts": row.pk}), work()
    SavedPrompt.objects.update(settings=SHOUT.settings | {"max_tokens": 5})
    failing = {"say text 3": completion("n", "length"), "say text 4": error(500)}
    chat.answer = lambda text: failing.get(text, "new")
    admin_client.post(form, {"prompts": row.pk}), work()
    chat.answer, chat.asked = lambda _: "newer", []
    return Job.objects.first()


def choose(client, job, action):
    return client.post(
        reverse("jobs:cancel_or_resume", args=[job.pk]), {"action": action}, follow=True
    )


def texts():
    return Counter(output.text.split()[0].lower() for output in Output.objects.all())


@pytest.mark.parametrize(("action", "after"), [("replace", {"new": 8}), ("discard", {"say": 10})])
def test_a_rerun_with_failures_replaces_nothing_until_the_researcher_chooses(
    rerun, corpus, admin_client, action, after
):
    assert texts() == {"say": 10}
    assert "cover 10 sources, and the new ones 8" in admin_client.get(rerun.get_absolute_url()).text
    assert "Decide on the rerun of shout" in admin_client.get(corpus.get_absolute_url()).text
    assert "until you choose" not in choose(admin_client, rerun, action).text
    assert "no longer does" in choose(admin_client, rerun, "replace").text
    assert texts() == after


@pytest.mark.parametrize(
    ("edit", "calls", "after"),
    [
        ({"max_tokens": 5}, 2, {"new": 8, "newer": 2}),
        ({"max_tokens": 50}, 2, {"new": 8, "newer": 2}),
        ({"prompt": "tell {sentence1}"}, 10, {"newer": 10}),
    ],
)
def test_a_retry_uses_the_prompt_as_it_now_is_and_mixes_no_prompts(
    rerun, chat, corpus, admin_client, work, edit, calls, after
):
    SavedPrompt.objects.update(settings=SHOUT.settings | edit)
    choose(admin_client, rerun, "retry"), choose(admin_client, rerun, "retry"), work()
    assert (len(chat.asked), texts()) == (calls, after)
    assert corpus.runs.get().settings == SHOUT.settings | edit


def test_the_command_retries_too(rerun, capsys):
    call_command("jobs", "--retry", rerun.pk)
    assert ",done,2,2," in capsys.readouterr().out
    assert texts() == {"new": 8, "newer": 2}


def test_a_misspelt_column_is_pointed_out_when_the_prompt_is_saved(db, admin_client):
    typed = {"name": "p", "model": "m", "prompt": "{sentence1} {sentnce2}"}
    page = admin_client.post(reverse("generation:add_prompt"), typed, follow=True).text
    assert "No corpus has the column {sentnce2}" in page and "Did you mean {sentence2}?" in page


def test_reasoning_is_neither_an_output_nor_an_answer(chat, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("generation.file_to_file.migrate", lambda: None)
    said = {
        "Bats": '<think>My draft is {"quality": 10}, but no, it is fine.</think>\nQuality: 95',
        "east gate": "<think>\nThe gate can go.\n</think>\n\nThe bus leaves at nine.",
        "Strong": "One word can go.\n</think>\n\nWind felled the oak.",
    }
    chat.answer = lambda text: next(reply for cue, reply in said.items() if cue in text)
    (sentences := tmp_path / "in.txt").write_text(
        "The bus leaves the east gate at nine.\nStrong wind felled the old oak.\n"
    )
    call_command("reduce", sentences, "--prompt", "reduction", "--model", "m")
    rows = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert [row["output"] for row in rows] == ["The bus leaves at nine.", "Wind felled the oak."]
    (outputs := tmp_path / "o.csv").write_text("id,system,output\n1,heron,Bats fly at dusk.\n")
    call_command("judge", outputs, "--model", "m", "--questionnaire", "direct-assessment")
    assert next(csv.DictReader(io.StringIO(capsys.readouterr().out)))["quality"] == "95"


@pytest.mark.slow
def test_a_checked_prompts_output_that_claims_too_much_is_marked_and_kept(chat, work, admin_client):
    sentences = ("The old ferry sank on Monday.", "The ferry sank near Oslo.", "A ferry has sunk.")
    said = {"true": "A ferry sank.", "false": "A ferry sank and forty people drowned."}
    sources = [SourceRecord(key, sentences, {"kind": key}) for key in said]
    corpus, chat.answer = storage.create_corpus(name="ferry", sources=sources), said.get
    generate_job.generate(corpus=corpus, prompts=[SHOUT.changed(prompt="{kind}", check=True)])
    work()
    found = {output.text: output.details["supported"] for output in Output.objects.all()}
    assert found == {said["true"]: True, said["false"]: False}
    page = admin_client.get(corpus.get_absolute_url()).text
    assert page.count("Failed the entailment check") == 1
