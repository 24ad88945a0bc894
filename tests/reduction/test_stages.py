import pytest
from django.urls import reverse

from evalsite.core.errors import InputError
from evalsite.corpora import storage
from evalsite.corpora.models import Output
from evalsite.corpora.records import SourceRecord
from evalsite.jobs import runner
from evalsite.jobs.models import Job
from generation import generate_job
from reduction import collection_storage, models, pipeline, stages
from reduction.mining import crawl
from reduction.mining.cases import find_examples
from reduction.mining.news import Document
from reduction.models import Collection
from reduction.rules.ruleset import RuleSet
from tests.support.news_site import ARTICLE, news_site, rss
from tests.support.reduction_builders import news


@pytest.fixture
def collection(db):
    return collection_storage.create_collection(name="Town news", material=news())


def test_the_jobs_learn_what_the_plain_functions_learn(collection, work, monkeypatch):
    monkeypatch.setattr(stages, "PAIRS_A_CHUNK", 10)
    stages.start(collection=collection, stage="clusters")
    work()
    pairs, funnel = pipeline.mine(reversed(news()))
    assert RuleSet.from_json(collection.rule_sets.get().data) == pipeline.learn(
        find_examples(pairs), funnel
    )
    assert list(collection_storage.funnel(Collection.objects.get()).values()) == [
        36,
        36,
        18,
        18,
        18,
        0,
        18,
    ]


def test_a_cancelled_stage_resumes_and_the_rest_follow(collection, work):
    job = stages.start(collection=collection, stage="clusters")
    runner.cancel(job)
    work()
    assert not collection.pairs.exists()
    runner.resume(job)
    work()
    assert collection.rule_sets.count() == 1


def test_stages_run_in_order_and_one_at_a_time(collection, work):
    with pytest.raises(InputError, match="must run first"):
        stages.start(collection=collection, stage="cases")
    stages.start(collection=collection, stage="clusters", onward=False)
    with pytest.raises(InputError, match="has not finished"):
        stages.start(collection=collection, stage="clusters")
    work()
    assert Job.objects.count() == 1


def test_a_stopped_job_cannot_resume_once_the_collection_has_changed(collection, admin_client):
    job = stages.start(collection=collection, stage="clusters")
    runner.cancel(job)
    assert "Resume" in admin_client.get(collection.get_absolute_url()).text
    collection_storage.add(collection=collection, material=news()[:1])
    with pytest.raises(InputError, match="has changed"):
        runner.resume(job)
    for page in (job, collection):
        assert "Resume" not in admin_client.get(page.get_absolute_url()).text


def test_a_crawl_that_fetches_nothing_fails_and_its_feed_can_be_removed(
    work, settings, admin_client
):
    settings.CRAWL_PRIVATE = True
    with news_site({}) as site:
        collection = collection_storage.create_collection(
            name="Feeds", feeds=[feed := f"{site.url}/fede"]
        )
        stages.start(collection=collection, stage="crawl")
        work()
    assert Job.objects.get().status == "failed"
    page = admin_client.get(collection.get_absolute_url()).text
    assert "No article could be fetched" in page and "404" in page
    assert "Add more news" not in page and "Learn rules" not in page
    admin_client.post(reverse("reduction:remove_feed", args=[collection.pk]), {"feed": feed})
    assert Collection.objects.get().feeds == []
    assert not runner.can_resume(Job.objects.get())
    with pytest.raises(InputError, match="nothing to learn from"):
        stages.start(collection=collection, stage="clusters")


def test_a_crawl_with_nothing_new_leaves_the_rules_current(work, settings):
    settings.CRAWL_PRIVATE, seen = True, []
    with news_site({"/feed": rss("/a"), "/a": ARTICLE}) as site:
        collection = collection_storage.create_collection(name="Feeds", feeds=[f"{site.url}/feed"])
        for _ in range(2):
            Collection.objects.update(stages_done=4)
            job = stages.start(collection=collection, stage="crawl", onward=False)
            work()
            job.refresh_from_db()
            seen.append((job.status, *runner.notes(job), Collection.objects.get().stages_done))
    assert seen == [
        ("done", "It has stored 1 article.", 0),
        ("done", "The feeds have no new article.", 4),
    ]


@pytest.mark.parametrize(("system", "needed"), [("guarded", True), ("trim", False)])
def test_a_job_needs_a_rule_set_only_if_its_systems_heed_one(db, system, needed):
    row = models.RuleSet.objects.create(name="Mine", data={})
    corpus = storage.create_corpus(name="One", sources=[SourceRecord("1", ("One.",), {})])
    job = generate_job.generate(corpus=corpus, systems=[system], options={"rule_set": row.pk})
    assert runner.needing(models.RuleSet.objects.all()) == [job] * needed


@pytest.mark.parametrize(("private", "documents"), [(True, 1), (False, 0)])
def test_crawling_stores_each_article_once_and_lists_the_failures(
    work, settings, private, documents
):
    settings.CRAWL_PRIVATE = private
    with news_site({"/feed": rss("/a", "/dead"), "/a": ARTICLE}) as site:
        collection = collection_storage.create_collection(name="Feeds", feeds=[f"{site.url}/feed"])
        first = stages.start(collection=collection, stage="crawl", onward=False)
        work()
        stages.start(collection=collection, stage="crawl", onward=False)
        work()
    assert collection.documents.count() == documents
    assert ("404" if private else "private address") in first.failures.get().reason
    assert site.requested.count("/dead") == documents


def test_a_link_that_was_refused_is_crawled_again(work, settings):
    settings.CRAWL_PRIVATE = True
    with news_site(pages := {"/feed": rss("/a"), "/a": 403}) as site:
        collection = collection_storage.create_collection(name="Feeds", feeds=[f"{site.url}/feed"])
        for count in (0, 1):
            stages.start(collection=collection, stage="crawl", onward=False)
            work()
            assert collection.documents.count() == count
            pages["/a"] = ARTICLE


def test_a_collection_never_shows_an_earlier_rule_sets_counts(collection, work, admin_client):
    for material in ((), [Document("One more article stands here alone.")]):
        collection_storage.add(collection=collection, material=material)
        stages.start(collection=collection, stage="clusters")
        work()
    collection.rule_sets.first().delete()
    funnel = admin_client.get(collection.get_absolute_url()).context["funnel"]
    assert funnel["documents"] == 37 and "rules" not in funnel


def test_a_cancelled_crawl_stops_and_keeps_what_it_fetched(work, settings, monkeypatch):
    def article(fetcher, url):
        runner.cancel(job)
        return fetch(fetcher, url)

    settings.CRAWL_PRIVATE, fetch = True, crawl._article
    monkeypatch.setattr(crawl, "_article", article)
    with news_site({"/feed": rss("/a", "/b"), "/a": ARTICLE, "/b": ARTICLE}) as site:
        collection = collection_storage.create_collection(name="Feeds", feeds=[f"{site.url}/feed"])
        job = stages.start(collection=collection, stage="crawl", onward=False)
        work()
    assert collection.documents.get().url == f"{site.url}/a"
    assert "/b" not in site.requested


def test_a_generation_job_records_each_deletion_with_its_rule(collection, work):
    stages.start(collection=collection, stage="clusters")
    work()
    text = "The local club approved a plan for the museum on Monday."
    corpus = storage.create_corpus(name="One", sources=[SourceRecord("1", (text,), {})])
    options = {"rule_set": collection.rule_sets.get().pk, "ratio": None}
    generate_job.generate(corpus=corpus, systems=["guarded"], options=options)
    work()
    details = Output.objects.get().details
    assert text[slice(*details["deleted"][-1])] == "on Monday"
    assert len(details["rules"]) == len(details["deleted"]) <= details["rules_matched"]
