"""A name never holds a mixture."""

import pytest
from django.core.management import call_command

from evalsite.core import bulk
from evalsite.core.errors import InputError
from evalsite.core.tables import NamedBytes, csv_lines
from evalsite.corpora import files, storage
from evalsite.corpora.models import Output
from evalsite.corpora.outputs import output_records, output_table
from evalsite.corpora.records import SourceRecord
from evalsite.jobs import runner
from evalsite.results.exports.methods import methods_paragraph
from evalsite.results.reading import read_study
from generation import generate_job, systems
from generation.systems import Generated, System
from tests.support.batches import arrive, finish, import_records, make_batch

pytestmark = pytest.mark.django_db


def echo(sentences, word, fails=""):
    if sentences[0].startswith(fails or "none"):
        raise InputError("No.")
    return [Generated(word)]


@pytest.fixture
def corpus(monkeypatch):
    monkeypatch.setattr(systems, "echo", echo, raising=False)
    monkeypatch.setitem(systems._registered, "echo", System("echo", "", "generation.systems:echo"))
    sources = [SourceRecord(str(n), (f"text {n}", "b"), {}) for n in range(15)]
    return storage.create_corpus(name="c", sources=sources)


def start(corpus, word, name="", **options):
    options = {"word": word, **options}
    return generate_job.generate(corpus=corpus, systems=["echo"], options=options, name=name)


def half_done(job):
    runner.run_chunk(job.chunks.earliest("pk").pk)
    runner.cancel(job)
    return job


def held(corpus):
    """Each name with its texts, and with the word that its settings give."""
    return {(r.system, r.generated.text, r.settings["word"]) for r in output_records(corpus)}


def upload(text):
    return files.read_outputs(NamedBytes("f.csv", text.encode()))


def test_a_rerun_replaces_the_outputs_only_when_it_finishes(corpus, work, admin_client):
    start(corpus, "old"), work()
    job = half_done(start(corpus, "new", fails="text 3"))
    assert held(corpus) == {("echo", "old", "old")}
    assert "stay until this job has finished" in admin_client.get(job.get_absolute_url()).text
    runner.resume(job), work()
    assert held(corpus) == {("echo", "old", "old")}
    runner.act(job, "replace")
    assert held(corpus) == {("echo", "new", "new")}
    bulk.collect_garbage(60)
    assert Output._base_manager.count() == 14


@pytest.mark.parametrize("earlier", [False, True])
def test_an_old_job_cannot_be_resumed_over_newer_outputs(corpus, work, admin_client, earlier):
    if earlier:
        start(corpus, "first"), work()
    old = half_done(start(corpus, "old"))
    start(corpus, "new"), work()
    with pytest.raises(InputError, match="Something newer"):
        runner.resume(old)
    assert 'name="resume"' not in admin_client.get(old.get_absolute_url()).text
    assert held(corpus) == {("echo", "new", "new")}


def test_of_two_jobs_at_once_the_newer_wins_even_if_it_finishes_first(corpus, work):
    start(corpus, "first"), work()
    start(corpus, "old")
    for chunk in start(corpus, "new").chunks.all():
        runner.run_chunk(chunk.pk)
    work()
    assert held(corpus) == {("echo", "new", "new")}


def test_a_rerun_that_writes_nothing_takes_nothing_away(corpus, work):
    start(corpus, "old"), work()
    start(corpus, "new", fails="text"), work()
    assert held(corpus) == {("echo", "old", "old")}


def test_a_job_speaks_of_earlier_outputs_only_while_there_are_any(corpus, work):
    start(corpus, "old"), work()
    job = start(corpus, "new")
    assert runner.notes(job)
    Output.objects.all().delete()
    assert runner.notes(job) == []


def test_two_names_keep_both_and_a_file_carries_their_settings(corpus, work):
    start(corpus, "old"), start(corpus, "new", name="other"), work()
    both = {("echo", "old", "old"), ("other", "new", "new")}
    assert held(corpus) == both
    records = upload("".join(csv_lines(*output_table(corpus))))
    assert held(import_records(name="copy", records=records)) == both


def test_generating_replaces_imported_outputs_only_when_asked_to(corpus, work):
    import_records(name="c", records=upload("id,system,output\n3,echo,Mine.\n"))
    with pytest.raises(InputError, match="were imported"):
        start(corpus, "new")
    assert Output.objects.get().text == "Mine."
    generate_job.generate(corpus=corpus, systems=["echo"], options={"word": "new"}, replace=True)
    work()
    assert held(corpus) == {("echo", "new", "new")}


def test_an_import_cannot_fill_the_gaps_of_generated_outputs(corpus, work):
    start(corpus, "old", fails="text 3"), work()
    with pytest.raises(InputError, match="were generated here"):
        import_records(name="c", records=upload("id,system,output\n3,echo,Mine.\n"))


@pytest.mark.parametrize(
    ("second", "cause"), [('"{""a"": 2}"', "other settings"), ("[1]", "must be empty, or JSON")]
)
def test_a_file_gives_a_system_one_set_of_settings(second, cause):
    with pytest.raises(InputError, match=cause):
        upload(f'id,system,output,system_settings\n1,s,A,"{{""a"": 1}}"\n2,s,B,{second}\n')


def test_a_reduction_records_only_the_options_that_its_system_heeds():
    corpus = storage.create_corpus(name="c", sources=[SourceRecord("1", ("One.",), {})])
    options = {"rule_set": None, "ratio": 0.6}
    generate_job.generate(corpus=corpus, systems=["trim", "guarded", "rules"], options=options)
    assert [run.settings for run in corpus.runs.all()] == [
        {"system": "trim", "ratio": 0.6},
        {"system": "guarded", "rule_set": "built-in", "ratio": 0.6},
        {"system": "rules", "rule_set": "built-in"},
    ]


def test_a_batch_keeps_the_settings_for_its_export_bundle_and_methods(corpus, work, tmp_path):
    start(corpus, "old"), work()
    finish(arrive(batch := make_batch(list(output_records(corpus)), name="b")))
    start(corpus, "new"), work()
    for file in (tmp_path / "b.zip", tmp_path / "b.csv"):
        call_command("export", batch.name, "--table", "judgments", "--out", file)
        study = read_study(file)
        assert study.scoring.system_settings == {"echo": {"system": "echo", "word": "old"}}
    assert "with these settings: word old." in methods_paragraph(study, study.report())
