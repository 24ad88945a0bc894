"""Making collections, adding to them, and reading back what they hold."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple
from hashlib import sha256

from django.db import transaction
from django.db.models import Count, Sum

from evalsite.core import bulk
from evalsite.core.errors import InputError
from evalsite.core.names import clean_name
from reduction.funnel import mining_funnel
from reduction.mining import news
from reduction.models import Collection, Document, Pair

Material = Sequence[news.Document | news.Pair]


def create_collection(
    *, name: str, material: Material = (), feeds: Sequence[str] = ()
) -> Collection:
    collection = Collection(name=clean_name(name), feeds=list(dict.fromkeys(feeds)))
    bulk.check_free(Collection, collection.name)
    with bulk.staged([collection], parts=len(material)):
        _write(collection, material)
    return collection


def add(*, collection: Collection, material: Material = (), feeds: Sequence[str] = ()) -> None:
    def publish(twin: Collection) -> None:
        current = lock_idle(collection)
        twin.pairs.filter(digest__in=current.pairs.values("digest")).delete()
        bulk.move_parts(twin, current)
        current.feeds = list(dict.fromkeys([*current.feeds, *feeds]))
        if material:  # What the stages made is out of date, so a stopped job must not go on.
            current.stages_done, current.job = 0, None
        current.save(update_fields=["feeds", "stages_done", "job"])

    with bulk.extended(collection, parts=len(material), on_publish=publish) as twin:
        _write(twin, material)


def _write(collection: Collection, material: Material) -> None:
    documents, pairs = _rows(collection.pk, material)
    bulk.write(Document, documents)
    bulk.write(Pair, pairs)


@transaction.atomic
def remove_feed(*, collection: Collection, feed: str) -> None:
    """The articles that it gave stay."""
    current = lock_idle(collection)
    current.feeds = [other for other in current.feeds if other != feed]
    if current.job and feed in current.job.chunks.values_list("payload", flat=True):
        current.job = None  # Resumed, it would crawl that feed.
    current.save(update_fields=["feeds", "job"])


def lock_idle(collection: Collection) -> Collection:
    current = Collection.objects.select_for_update().get(pk=collection.pk)
    if current.job and current.job.running:
        raise InputError(f"“{current.job}” has not finished. Wait for it, or cancel it.")
    return current


def store(collection: int, material: Material) -> None:
    """For a job's chunk, which is small and has a transaction of its own."""
    documents, pairs = _rows(collection, material)
    Document.objects.bulk_create(documents, batch_size=200)
    Pair.objects.bulk_create(pairs, batch_size=500, ignore_conflicts=True)


def _rows(collection: int, material: Material) -> tuple[Iterable[Document], Iterable[Pair]]:
    documents = (item for item in material if isinstance(item, news.Document))
    pairs = dict.fromkeys(item for item in material if isinstance(item, news.Pair))
    return (
        (Document(collection_id=collection, **asdict(d)) for d in documents),
        (Pair(collection_id=collection, digest=_digest(p), **asdict(p)) for p in pairs),
    )


def _digest(pair: news.Pair) -> str:
    return sha256("\n".join(astuple(pair)).encode()).hexdigest()


def as_document(row: Document) -> news.Document:
    return news.Document(row.text, row.title, row.cluster, row.url, row.outlet)


def normalized_documents(rows: Iterable[Document]) -> dict[int, news.Document]:
    return {row.pk: as_document(row).normalized() for row in rows}


def funnel(collection: Collection) -> dict[str, int]:
    pairs = collection.pairs.order_by()
    counts = mining_funnel(
        documents=collection.documents.count(),
        distinct=sum(map(len, collection.clusters)),
        clusters=len(collection.clusters),
        kinds=dict(pairs.values("kind").annotate(n=Count("pk")).values_list("kind", "n")),
    )
    return {**counts, "cases": pairs.aggregate(n=Sum("cases", default=0))["n"]}
