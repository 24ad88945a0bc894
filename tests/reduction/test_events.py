import csv
import io
import re

import pytest
from django.core.management import call_command
from django.urls import reverse

from evalsite.core.errors import InputError
from evalsite.corpora import files, storage
from evalsite.corpora.models import Corpus
from evalsite.jobs import runner
from evalsite.jobs.models import Job
from evalsite.studies.models import Batch
from generation import generate_job
from generation.prompts.prompt import read_prompt
from reduction import collection_storage, grouping
from reduction.demo import MADE_UP_ARTICLES
from reduction.mining.news import Document, read_material

OUTLETS = ["Coast Herald", "The Northern Post", "Island Radio"]


@pytest.fixture
def collection(db):
    return collection_storage.create_collection(
        name="Town", material=list(read_material(MADE_UP_ARTICLES))
    )


@pytest.fixture
def corpus(collection, admin_client, work):
    for _ in range(2):
        admin_client.post(reverse("reduction:group", args=[collection.pk]))
    work()
    return Corpus.objects.get()


@pytest.fixture
def written(corpus, chat, work):
    chat.answer = lambda text: f"Both say <b>{re.findall(r'Sentence 1: (.*)', text)[-1]}"
    generate_job.generate(corpus=corpus, prompts=[read_prompt("intersection", "m")])
    work()
    return corpus


def printed(capsys, *command):
    call_command(*command)
    return list(csv.DictReader(io.StringIO(capsys.readouterr().out)))


def event_page(client, corpus):
    return client.get(reverse("reduction:event", args=[corpus.pk]), {"cluster": "ferry"})


def test_the_command_and_the_button_give_the_same_groups(corpus, capsys, tmp_path):
    first = printed(capsys, "group", MADE_UP_ARTICLES)[0]
    assert list(first)[:5] == ["id", "cluster", "sentence1", "outlet1", "article1"]
    assert [first[f"outlet{n}"] for n in (1, 2, 3)] == OUTLETS
    call_command("group", MADE_UP_ARTICLES, "--out", file := tmp_path / "groups.csv")
    call_command("group", MADE_UP_ARTICLES, "--corpus", "Mine")
    by_command = [source.record for source in storage.find_corpus("Mine").sources.all()]
    assert files.read_sources(file, 2) == by_command == [s.record for s in corpus.sources.all()]


def test_outlets_and_articles_reach_the_outputs(written, capsys, chat):
    first = printed(capsys, "outputs", "Town")[0]
    assert (first["outlet3"], first["article1"]) == (
        OUTLETS[2],
        "https://coast-herald.example/ferry",
    )
    assert any(f"Sentence 3: {first['sentence3']}" in text for text in chat.asked)


def test_an_events_page_shows_who_says_what(written, admin_client):
    listing = admin_client.get(reverse("reduction:events", args=[written.pk])).text
    assert "Ferry runs aground near Skarvik" in listing and "Council votes" in listing
    table, _, rest = event_page(admin_client, written).text.partition("no other outlet matches")
    assert re.findall(r'<th scope="col">(.*?)</th>', table) == ["intersection", *OUTLETS]
    assert "Both say &lt;b&gt;A ferry carrying" in table
    assert "<mark>In thick fog</mark>, a ferry with 214" in table
    assert "built in 1998" in rest and "built in 1998" not in table
    assert "crack in the hull" in rest
    assert "crack in the hull" not in re.sub("(?s)<details>.*?</details>", "", rest)
    assert "214 passengers" not in rest and "library" not in table + rest


def test_an_event_offers_to_write_its_intersections_and_then_to_check_them(corpus, admin_client):
    page = event_page(admin_client, corpus).text
    assert "Write the intersections" in page and "Have people check" not in page
    check = reverse("reduction:check_event", args=[corpus.pk])
    assert "no intersection" in admin_client.post(check, {"cluster": "ferry"}, follow=True).text


def test_one_button_opens_one_batch_of_the_events_intersections(written, admin_client):
    sent = {"cluster": "ferry", "system": "prompted-intersection"}
    check = reverse("reduction:check_event", args=[written.pk])
    pages = {admin_client.post(check, sent).url for _ in range(2)}
    assert pages == {(batch := Batch.objects.get()).get_absolute_url()}
    own = [source for source in written.sources.all() if source.extra["cluster"] == "ferry"]
    assert batch.item_count == sum(len(source.sentences) for source in own)


def test_an_uploaded_file_of_groups_has_pages_too(db, admin_client, tmp_path):
    call_command("group", MADE_UP_ARTICLES, "--out", file := tmp_path / "groups.csv")
    corpus = storage.create_corpus(name="c", sources=files.read_sources(file, 2))
    assert "Who says what" in admin_client.get(corpus.get_absolute_url()).text
    page = event_page(admin_client, corpus).text
    assert OUTLETS[2] in page and "uploaded without its articles" in page


def test_a_job_that_runs_twice_makes_one_corpus(collection, work):
    job = grouping.start(collection)
    grouping.GROUP.work(job, None)
    work()
    assert (Job.objects.get().state, Corpus.objects.count()) == ("done", 1)
    grouping.start(collection), work()
    assert Corpus.objects.first().name == "Town 2"


def test_news_with_no_group_says_why(db, work, tmp_path, capsys):
    lone = [Document("The ferry left the port this morning.")]
    job = grouping.start(collection_storage.create_collection(name="c", material=lone))
    work()
    job.refresh_from_db()
    assert (job.error, runner.link(job), Corpus.objects.count()) == (grouping.NO_GROUPS, None, 0)
    (file := tmp_path / "pairs.csv").write_text("sentence,reference\nA long one.,One.\n")
    with pytest.raises(InputError, match="holds no article"):
        call_command("group", file)
