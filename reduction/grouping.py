"""Storing groups of sentences as a corpus, and the job that does so for a collection."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.urls import reverse

from evalsite.core import bulk
from evalsite.core.errors import InputError
from evalsite.core.names import NAME_LENGTH, clean_name
from evalsite.corpora.models import Corpus, Source
from evalsite.jobs import runner
from evalsite.jobs.models import Job
from reduction import collection_storage, models

if TYPE_CHECKING:
    from reduction.mining.events import Event

NO_GROUPS = (
    "No two outlets report the same thing in words of their own. Grouping needs several outlets' "
    "articles on one event; reprints and identical quotations do not count."
)


def store_events(
    *, name: str, events: Sequence["Event"], on_publish: Callable[[Corpus], object] = lambda _: None
) -> Corpus:
    """Make a corpus with a source for each group. It is stored whole or not at all."""
    from reduction.mining.events import as_sources

    if not (records := as_sources(events)):
        raise InputError(NO_GROUPS)
    size = max(len(record.sentences) for record in records)
    corpus = Corpus(name=clean_name(name), sentences=size, columns=list(records[0].extra))
    bulk.check_free(Corpus, corpus.name)
    sources = [
        Source(corpus=corpus, key=record.key, sentences=record.sentences, extra=record.extra)
        for record in records
    ]
    rows = [_row(corpus, event) for event in events if event.outlet_count > 1]
    with bulk.staged([corpus], parts=len(sources + rows), on_publish=lambda: on_publish(corpus)):
        bulk.write(Source, sources)
        bulk.write(models.Event, rows)
    return corpus


def _row(corpus: Corpus, event: "Event") -> models.Event:
    own: dict[Any, dict[str, list[str]]]
    own = {article: {"similar": [], "unmatched": []} for article in event.articles}
    for key, statements in (("similar", event.similar), ("unmatched", event.unmatched)):
        for statement in statements:
            own[statement.article][key].append(statement.text)
    articles = [asdict(article) | sentences for article, sentences in own.items()]
    title = next((article.title for article in event.articles if article.title), "")
    return models.Event(corpus=corpus, cluster=event.cluster, title=title, articles=articles)


def numbered_names(name: str) -> Iterator[str]:
    """The name, and then “name 2”, “name 3” and so on, each within the limit on its length."""
    yield (name := " ".join(name.split())[: NAME_LENGTH - 6].rstrip())
    yield from (f"{name} {number}" for number in range(2, 100_000))


@transaction.atomic
def start(collection: models.Collection) -> Job:
    """Start grouping the collection's articles, or find the job that is doing so."""
    collection_storage.lock_idle(collection)
    if not collection.documents.exists():
        raise InputError("This collection holds no article. Add files, or crawl a feed.")
    own = Job.objects.filter(kind=GROUP.name, params__collection=collection.pk)
    return own.filter(state=Job.State.RUNNING).first() or runner.start(
        GROUP, title=f"Group the sentences of {collection}", params={"collection": collection.pk}
    )


def _work(job: Job, _: None) -> None:
    """The job's result is written with the corpus, so a second attempt makes no second corpus."""
    from reduction.mining.events import find_events, summary

    if job.result:
        return
    collection = models.Collection.objects.only("name").get(pk=job.params["collection"])
    rows = collection.documents.order_by("pk").iterator()
    events = list(find_events(list(map(collection_storage.as_document, rows))))

    def record(corpus: Corpus) -> None:
        unfinished = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, result__isnull=True)
        if not unfinished.update(result={"corpus": corpus.pk, "summary": summary(events)}):
            raise runner.Abandoned

    taken = set(Corpus.objects.values_list("name", flat=True))
    name = next(each for each in numbered_names(collection.name) if each not in taken)
    store_events(name=name, events=events, on_publish=record)


def _link(job: Job) -> runner.Link | None:
    if job.result and Corpus.objects.filter(pk=job.result["corpus"]).exists():
        return "See who says what", reverse("reduction:events", args=[job.result["corpus"]])
    return None


def _store_nothing(job: Job, result: Any) -> None:
    pass


GROUP = runner.register(
    runner.Kind(
        "reduction.group",
        _work,
        _store_nothing,
        needs=lambda job: {models.Collection: job.params["collection"]},
        notes=lambda job: [job.result["summary"]] if job.result else [],
        link=_link,
    )
)
