"""Making collections, adding to them, and reading back what they hold."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple
from hashlib import sha256

from django.db import IntegrityError, transaction
from django.db.models import Count, Sum

from evalsite.core.errors import InputError
from reduction.funnel import mining_funnel
from reduction.mining import news
from reduction.models import Collection, Document, Pair

Material = Sequence[news.Document | news.Pair]


@transaction.atomic
def create_collection(
    *, name: str, material: Material = (), feeds: Sequence[str] = ()
) -> Collection:
    try:
        collection = Collection.objects.create(name=name)
    except IntegrityError as error:
        raise InputError(f"There is already a collection named “{name}”.") from error
    add(collection=collection, material=material, feeds=feeds)
    return collection


@transaction.atomic
def add(*, collection: Collection, material: Material = (), feeds: Sequence[str] = ()) -> None:
    current = lock_idle(collection)
    store(collection.pk, material)
    current.feeds = list(dict.fromkeys([*current.feeds, *feeds]))
    if material:  # What the stages made is out of date, so a stopped job must not go on.
        current.stages_done, current.job = 0, None
    current.save(update_fields=["feeds", "stages_done", "job"])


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
    documents = (item for item in material if isinstance(item, news.Document))
    pairs = (item for item in material if isinstance(item, news.Pair))
    Document.objects.bulk_create(
        (Document(collection_id=collection, **asdict(d)) for d in documents), batch_size=200
    )
    Pair.objects.bulk_create(
        (Pair(collection_id=collection, digest=_digest(p), **asdict(p)) for p in pairs),
        batch_size=500,
        ignore_conflicts=True,
    )


def _digest(pair: news.Pair) -> str:
    return sha256("\n".join(astuple(pair)).encode()).hexdigest()


def plain_documents(rows: Iterable[Document]) -> dict[int, news.Document]:
    return {row.pk: news.Document(row.text, row.title, row.cluster, row.url) for row in rows}


def funnel(collection: Collection) -> dict[str, int]:
    pairs = collection.pairs.order_by()
    counts = mining_funnel(
        documents=collection.documents.count(),
        distinct=sum(map(len, collection.clusters)),
        clusters=len(collection.clusters),
        kinds=dict(pairs.values("kind").annotate(n=Count("pk")).values_list("kind", "n")),
    )
    return {**counts, "cases": pairs.aggregate(n=Sum("cases", default=0))["n"]}
