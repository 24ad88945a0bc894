"""Large writes are hidden until they are whole, and never hold the database for long."""

from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.models.functions import Now
from django.urls import reverse

from evalsite.core import bulk
from evalsite.core.errors import InputError
from evalsite.core.models import Project, first_project
from evalsite.core.scoping import within
from evalsite.core.tables import NamedBytes
from evalsite.corpora import storage
from evalsite.corpora.joining import OutputFile
from evalsite.corpora.models import Corpus, Output, Run, Source
from evalsite.corpora.outputs import output_records, systems_of
from evalsite.corpora.records import OutputRecord, SourceRecord
from evalsite.dashboard import launch_estimate
from evalsite.dashboard.launch_form import LaunchForm
from evalsite.jobs import form_jobs, runner, uploads
from evalsite.jobs.models import Chunk, Job, StoredUpload, UploadPart
from evalsite.jobs.worker import watch_once
from evalsite.protocol.study_file import StudyFile
from evalsite.recruiting import study_files
from evalsite.recruiting.batch_setup import open_batch
from evalsite.results.models import ImportedRows
from evalsite.studies.assignment import lifecycle
from evalsite.studies.launch import batch_growth
from evalsite.studies.models import Batch, FrozenSource, Item
from generation.systems import Generated
from tests.support.batches import import_records
from tests.support.uploads import submit

pytestmark = pytest.mark.django_db
threads = pytest.mark.django_db(transaction=True)


def sources(count):
    return [SourceRecord(str(n), (f"One {n}.", f"Two {n}."), {}) for n in range(count)]


def records(count, systems="ab"):
    return [
        OutputRecord(source, system, Generated(f"{system} {source.key}"))
        for source in sources(count)
        for system in systems
    ]


def launch(count=60, **keys):
    return open_batch(study_files.draft_of(StudyFile(name="b", **keys), records(count)))


def stored():
    models = (Corpus, Source, Run, Output, Batch, FrozenSource, Item, ImportedRows)
    return {m.__name__: n for m in models if (n := m._base_manager.count())}


def visible():
    with within(first_project()):
        return [model.objects.count() for model in (Corpus, Source, Run, Output, Batch, Item)]


@pytest.fixture
def between_slices(monkeypatch):
    """Call it with something to do before each slice."""

    def set_up(do):
        for kind in (bulk.Observer, form_jobs._Progress):
            advance = kind.advance
            monkeypatch.setattr(kind, "advance", lambda *args, f=advance: (do(), f(*args)))

    return set_up


@pytest.fixture
def send(admin_client, monkeypatch, work):
    """Post a form whose work counts as long, and give its job once that has ended."""
    monkeypatch.setattr(form_jobs, "MANY_ROWS", 1)
    monkeypatch.setattr(uploads, "LARGE_BYTES", 1)

    def post(address, **data):
        response = submit(admin_client, address, data, follow=False)
        work()
        assert response.status_code == 302, response.context["form"].errors
        job = Job.objects.first()
        assert response.url == job.get_absolute_url()
        return job

    return post


def pairs_file(count=70):
    lines = ["sentence1,sentence2", *(",".join(source.sentences) for source in sources(count))]
    return NamedBytes("pairs.csv", "\n".join(lines).encode())


WRITES = {
    "upload": lambda: storage.create_corpus(name="new", sources=sources(70)),
    "import into a new corpus": lambda: import_records(name="new", records=records(70)),
    "import of more outputs": lambda: import_records(name="old", records=records(70, "abc")),
    "launch": launch,
}


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_nothing_shows_before_the_end_and_a_failure_leaves_nothing(write, between_slices):
    storage.create_corpus(name="old", sources=sources(70))
    import_records(name="old", records=records(30))
    before, rows, seen = visible(), stored(), []

    def look_and_fail():
        seen.append(visible())
        if len(seen) == 3:
            raise MemoryError

    between_slices(look_and_fail)
    with pytest.raises(MemoryError):
        write()
    assert stored() != rows
    assert visible() == before
    bulk.collect_garbage(60)
    assert stored() == rows

    write()
    assert all(each == before for each in seen)
    assert visible() != before


def grow(batch, sample):
    return batch_growth.grow(
        batch, raters=4, more=batch_growth.addition(batch, records(60), sample)
    )


@pytest.mark.parametrize("keys", [{}, {"items_a_person": 10}])
def test_a_batch_grows_all_at_once_or_not_at_all(keys, between_slices):
    batch = launch(sample=10, **keys)
    before, rows, seen = visible(), stored(), []

    def look_and_fail():
        seen.append((visible(), Batch.objects.values_list("source_count", "raters").get()))
        if len(seen) == 4:
            raise MemoryError

    between_slices(look_and_fail)
    with pytest.raises(MemoryError):
        grow(batch, 60)
    bulk.collect_garbage(60)
    assert stored() == rows

    assert grow(batch, 60)
    bulk.collect_garbage(60)
    assert all(each == (before, (10, 3)) for each in seen)
    assert (stored()["Batch"], batch.sources.count(), batch.slots) == (1, 60, 60 * 4 * 4)


def test_of_two_growths_at_once_the_later_is_refused(between_slices):
    batch, others = launch(sample=10), [20]
    between_slices(lambda: others and grow(Batch.objects.get(), others.pop()))
    with pytest.raises(InputError, match="Somebody else has just added sources"):
        grow(batch, 60)
    bulk.collect_garbage(60)
    assert stored()["FrozenSource"] == Batch.objects.get().source_count == 20


@pytest.mark.parametrize("swept", [False, True])
def test_a_batch_that_is_deleted_while_it_grows_stays_deleted(between_slices, swept):
    batch = launch(sample=10)
    between_slices(lambda: (bulk.discard(Batch.objects.all()), swept and bulk.collect_garbage(60)))
    with pytest.raises(InputError, match="“b” was deleted meanwhile"):
        grow(batch, 20)
    bulk.check_free(Batch, "b")
    bulk.collect_garbage(60)
    assert not stored()


@threads
def test_a_large_growth_is_a_job_that_writes_in_slices(send, monkeypatch):
    batch, corpus = launch(sample=10), import_records(name="c", records=records(60))
    write, held = bulk.write, []
    monkeypatch.setattr(
        bulk, "write", lambda *a: (held.append(connection.in_atomic_block), write(*a))
    )
    job = send(reverse("dashboard:grow", args=[batch.pk]), raters=3, sample=60, corpus=corpus.pk)
    assert (job.state, job.params["page"]) == ("done", batch.get_absolute_url())
    assert "from 120 to 720 judgments" in job.result
    assert set(held) == {False}


@threads
def test_a_large_corpus_is_searched_for_further_sources_in_the_job(send):
    batch, corpus = launch(sample=10), import_records(name="c", records=records(60))
    grow(batch, 60)
    job = send(reverse("dashboard:grow", args=[batch.pk]), raters=4, sample=61, corpus=corpus.pk)
    assert job.state == "failed"
    assert "c has no source that the batch lacks" in job.error


def test_more_outputs_of_a_system_join_its_earlier_ones():
    corpus = storage.create_corpus(name="c", sources=sources(5))
    import_records(name="c", records=records(2))
    file = OutputFile("more", lambda: records(5, "a")[1:])
    imported = storage.OutputImport("c", [file]).store()
    assert (imported.added, imported.had) == (3, 1)
    bulk.collect_garbage(60)
    assert systems_of(corpus) == {"a": 5, "b": 2}
    assert stored()["Output"] == 7


def test_of_two_imports_at_once_the_later_drops_none_of_the_others_outputs(between_slices):
    corpus = storage.create_corpus(name="c", sources=sources(5))
    others = [records(1, "a")]
    between_slices(lambda: others and import_records(name="c", records=others.pop()))
    with pytest.raises(InputError, match="changed meanwhile"):
        import_records(name="c", records=records(5, "a")[1:])
    assert [record.source.key for record in output_records(corpus)] == ["0"]


def test_a_name_that_is_taken_meanwhile_is_refused(between_slices):
    between_slices(lambda: Corpus.objects.get_or_create(name="c", sentences=1))
    with pytest.raises(InputError, match="already a corpus named “c”"):
        storage.create_corpus(name="c", sources=sources(5))
    assert Corpus.objects.get().sentences == 1


def test_garbage_collection_spares_work_under_way_but_not_a_killed_write(
    between_slices,
):
    between_slices(lambda: bulk.collect_garbage(60))
    corpus = storage.create_corpus(name="c", sources=sources(70))
    assert corpus.sources.count() == 70

    killed = bulk.staged([left := Corpus(name="killed", sentences=2)], parts=1)
    killed.__enter__()
    bulk.write(Source, [Source(corpus=left, key="1", sentences=[])])
    Corpus._base_manager.filter(pk=left.pk).update(kept_until=Now() - timedelta(seconds=1))
    watch_once([runner.INTERACTIVE], idle=True)
    assert stored() == {"Corpus": 1, "Source": 70}


def test_the_page_of_a_deletion_counts_and_the_deletion_only_hides(admin_client):
    corpus = import_records(name="c", records=records(600))
    address = reverse("admin:corpora_corpus_delete", args=[corpus.pk])
    page = admin_client.get(address)
    assert dict(page.context["model_count"]) == {
        "corpora": "1",
        "sources": "600",
        "outputs": "1,200",
    }
    assert len(page.content) < 50_000
    admin_client.post(address, {"post": "yes"})
    assert not any(visible())
    assert stored()["Output"] == 1200
    storage.create_corpus(name="c", sources=sources(1))
    bulk.collect_garbage(60)
    assert stored() == {"Corpus": 1, "Source": 1}


def test_a_dump_that_is_made_before_garbage_collection_loads(tmp_path):
    import_records(name="c", records=records(2))
    bulk.discard(Corpus.objects.all())
    call_command("dumpdata", "corpora", output=tmp_path / "all.json")
    bulk.collect_garbage(60)
    call_command("loaddata", tmp_path / "all.json")
    assert not any(visible())


def test_a_deleted_batch_has_no_link_and_one_that_was_joined_stays(admin_client, client):
    batch = launch(items_a_person=10)
    admin_client.post(reverse("admin:studies_batch_delete", args=[batch.pk]), {"post": "yes"})
    assert client.get(reverse("recruiting:join", args=[batch.recruitment.key])).status_code == 404
    bulk.collect_garbage(60)
    assert not stored()

    lifecycle.admit(batch := launch())
    page = admin_client.post(
        reverse("admin:studies_batch_delete", args=[batch.pk]), {"post": "yes"}
    )
    assert "Nobody can delete this, since 1 annotator would be lost" in page.text
    assert "permission" not in page.text
    assert Batch.objects.exists()


@threads
def test_long_work_is_a_job_that_leads_to_its_result(send, admin_client, monkeypatch):
    monkeypatch.setattr(launch_estimate, "WHOLE", 0)
    monkeypatch.setattr(launch_estimate, "PART", 10)
    job = send(reverse("corpora:upload"), file=pairs_file(), sentences=2)
    corpus = Corpus.objects.get()
    assert (job.state, job.done, job.total) == ("done", 70, 70)
    page = admin_client.get(job.get_absolute_url()).text
    assert "Stored 70 sources." in page
    assert corpus.get_absolute_url() in page

    outputs = "id,output\n" + "".join(f"{n},Some words.\n" for n in range(1, 71))
    send(reverse("corpora:import"), name="pairs", file=NamedBytes("o.csv", outputs.encode()))
    form = {f.name: f.value() for f in LaunchForm(corpus) if f.value() is not None}
    job = send(reverse("dashboard:launch", args=[corpus.pk]), **form, launch="")
    batch = Batch.objects.get()
    assert (batch.item_count, job.params["page"]) == (140, batch.get_absolute_url())


@threads
def test_a_cancelled_job_stores_nothing_and_can_be_resumed(send, monkeypatch, work):
    write = bulk.write

    def write_and_cancel(model, rows):
        write(model, rows)
        if model is Source:
            runner.cancel(Job.objects.get())

    with monkeypatch.context() as patch:
        patch.setattr(bulk, "write", write_and_cancel)
        job = send(reverse("corpora:upload"), file=pairs_file(), sentences=2)
    assert job.state == "cancelled"
    bulk.collect_garbage(60)
    assert not stored()
    runner.resume(job)
    work()
    assert Corpus.objects.get().sources.count() == 70


def test_a_job_whose_worker_died_starts_again(admin_client, monkeypatch, work, between_slices):
    monkeypatch.setattr(uploads, "LARGE_BYTES", 1)
    admin_client.post(reverse("corpora:upload"), {"file": pairs_file(), "sentences": 2})
    assert (Job.objects.get().queue, stored()) == (runner.UPLOADS, {})
    slices = []

    def die_once():
        slices.append(None)
        if len(slices) == 2:
            raise SystemExit

    between_slices(die_once)
    with pytest.raises(SystemExit):
        work()
    Chunk.objects.update(leased_until=Now() - timedelta(seconds=1))
    work()
    assert Job.objects.values_list("state", "done", "total").get() == ("done", 70, 70)
    bulk.collect_garbage(60)
    assert stored() == {"Corpus": 1, "Source": 70}
    assert not UploadPart._base_manager.exists()


def test_an_upload_expires_unless_a_job_waits_for_it(admin_client, monkeypatch):
    monkeypatch.setattr(uploads, "LARGE_BYTES", 1)
    admin_client.post(reverse("corpora:upload"), {"file": pairs_file(), "sentences": 2})
    uploads.store(NamedBytes("forgotten.csv", b"a"))
    StoredUpload.objects.update(created_at=Now() - StoredUpload.KEPT - timedelta(seconds=1))
    uploads.store(NamedBytes("recent.csv", b"a"))
    bulk.collect_garbage(60)
    assert [each.name for each in StoredUpload._base_manager.all()] == ["pairs.csv", "recent.csv"]


def test_an_upload_of_another_project_cannot_be_used(admin_client):
    first_project()
    with within(Project.objects.create(name="Other").pk):
        theirs = uploads.store(pairs_file())
    page = admin_client.post(reverse("corpora:upload"), {"file_stored": theirs.key, "sentences": 2})
    assert "Choose a file." in page.text
    assert not stored()


@threads
def test_others_can_write_between_the_slices():
    def rows(corpus):
        for n in range(100):
            held.append(connection.in_atomic_block)
            yield Source(corpus=corpus, key=str(n), sentences=[])

    held = []
    with bulk.staged([corpus := Corpus(name="c", sentences=0)], parts=100):
        bulk.write(Source, rows(corpus))
    assert held == [False] * 100


@pytest.mark.parametrize("keys", [{}, {"sample": 50}, {"items_a_person": 20}, {"experts": True}])
def test_a_large_corpus_is_estimated_from_some_of_its_sources(keys, monkeypatch):
    corpus = import_records(name="c", records=records(200))
    study = StudyFile(name="b", **keys)
    whole = launch_estimate.trial(study, corpus)
    monkeypatch.setattr(launch_estimate, "WHOLE", 0)
    monkeypatch.setattr(launch_estimate, "PART", 60)
    part = launch_estimate.trial(study, corpus)
    assert not whole.tried
    assert 28 <= part.tried <= 33
    for count in ("source_count", "item_count", "share", "packet_count"):
        expected = getattr(whole.draft.batch, count)
        assert getattr(part.draft.batch, count) == pytest.approx(expected, rel=0.1)
