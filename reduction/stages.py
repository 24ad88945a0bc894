"""The pipeline's stages as jobs. Each starts the next, unless it was asked to run alone.

The stages' code is imported where it runs, since web processes load this module too.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import transaction

from evalsite.core.errors import InputError, Stop
from evalsite.core.wording import amount
from evalsite.jobs import runner
from evalsite.jobs.models import Failure, Job
from reduction import collection_storage
from reduction.mining import news
from reduction.models import Collection, Document, Pair, RuleSet

if TYPE_CHECKING:
    from reduction.mining.cases import Example
    from reduction.mining.crawl import Harvest

CLUSTERS_A_CHUNK = 50
PAIRS_A_CHUNK = 200
CHANGED = "The collection has changed since this job began. Start the stage again from its page."


@dataclass(frozen=True)
class Stage:
    """`prepare` clears what an earlier run left, and gives the chunks' payloads."""

    title: str
    kind: runner.Kind
    prepare: Callable[[Collection], Sequence[Any]] = lambda collection: [None]


@transaction.atomic
def start(*, collection: Collection, stage: str, onward: bool = True) -> Job:
    """Start one of `STAGES`, or "crawl"."""
    collection = collection_storage.lock_idle(collection)
    if stage == "crawl":
        if not collection.feeds:
            raise InputError("This collection has no feed to crawl.")
        return launch(collection, CRAWL, done=collection.stages_done, onward=onward)
    if collection.empty:
        raise InputError("This collection holds nothing to learn from. Add files, or crawl a feed.")
    if (done := list(STAGES).index(stage)) > collection.stages_done:
        raise InputError("The stages before this one must run first.")
    return launch(collection, STAGES[stage], done=done, onward=onward)


def launch(collection: Collection, stage: Stage, *, done: int, onward: bool) -> Job:
    job = runner.start(
        stage.kind,
        title=f"{stage.title} for {collection}",
        params={"collection": collection.pk, "onward": onward},
        payloads=stage.prepare(collection),
    )
    Collection.objects.filter(pk=collection.pk).update(job=job, stages_done=done)
    return job


def finish(job: Job) -> None:
    """Count the stage as done, and go on. A job that only gathers documents is no stage."""
    stages, collection = list(STAGES.values()), _collection(job)
    places = (n for n, stage in enumerate(stages, 1) if stage.kind.name == job.kind)
    done = next(places, collection.stages_done)
    Collection.objects.filter(pk=collection.pk).update(stages_done=done)
    if job.params["onward"] and done < len(stages):
        launch(collection, stages[done], done=done, onward=True)


def examples(collection: Collection) -> Iterator["Example"]:
    from reduction.mining.cases import Example

    for stored in collection.pairs.values_list("examples", flat=True).iterator(PAIRS_A_CHUNK):
        yield from map(Example.from_json, stored)


def learned_funnel(collection: Collection) -> dict[str, int]:
    """The counts of the rule set that the last run learned, unless that has been deleted."""
    last = Job.objects.filter(kind=STAGES["rules"].kind.name, params__collection=collection.pk)
    if (job := last.first()) is None:
        return {}
    learned = collection.rule_sets.filter(created_at__gte=job.created_at)
    return dict(learned.values_list("data__funnel", flat=True).first() or ())


def _collection(job: Job) -> Collection:
    if collection := Collection.objects.filter(pk=job.params["collection"], job=job).first():
        return collection
    raise Stop(CHANGED)


def _resume_blocker(job: Job) -> str:
    if not Collection.objects.filter(job=job).exists():
        return CHANGED
    return _too_few(job) if job.kind == STAGES["rules"].kind.name else ""


def _link(job: Job) -> runner.Link | None:
    collection = Collection.objects.only("pk").filter(pk=job.params["collection"]).first()
    return ("Open the collection", collection.get_absolute_url()) if collection else None


def _crawl(job: Job, feed: str) -> "Harvest":
    """It stores as it goes, so a cancelled crawl loses nothing, and a repeated one skips that."""
    from reduction.mining.crawl import crawl
    from reduction.mining.fetching import GONE

    def go_on(harvest: "Harvest") -> bool:
        if harvest.documents or harvest.failures:
            _store_harvest(job, harvest)
        return runner.is_running(job)

    collection = _collection(job)
    earlier = Failure.objects.filter(job__kind=job.kind, job__params__collection=collection.pk)
    failed = dict(earlier.values_list("subject", "reason"))
    known = {
        *collection.documents.values_list("url", flat=True),
        *(url for url, reason in failed.items() if reason in GONE),
    }
    private = settings.CRAWL_PRIVATE
    return crawl(feed, known=known, failed_before=failed, allow_private=private, go_on=go_on)


@transaction.atomic
def _store_harvest(job: Job, harvest: "Harvest") -> None:
    """Move what it holds into the database, and count the articles in the job's result."""
    before = Job.objects.select_for_update().get(pk=job.pk).result or 0
    job.result = before + len(harvest.documents)
    job.save(update_fields=["result"])
    if harvest.documents:
        store_material(job, harvest.documents)
        Collection.objects.filter(job=job).update(stages_done=0)
    Failure.objects.bulk_create(
        Failure(job=job, subject=url, reason=reason) for url, reason in harvest.failures.items()
    )
    harvest.documents.clear()
    harvest.failures.clear()


def _nothing_fetched(job: Job) -> str:
    if job.result:
        return ""
    if job.failures.exists():
        return "No article could be fetched. Check the addresses that failed."
    if _collection(job).empty:
        return "No article was fetched: an earlier crawl found every link of these feeds dead."
    return ""


def _fetched(job: Job) -> Iterator[str]:
    if job.result:
        yield f"It has stored {amount(job.result, 'article')}."
    elif job.result == 0 and job.state == Job.State.DONE:
        yield "The feeds have no new article."


def store_material(job: Job, material: collection_storage.Material) -> None:
    collection_storage.store(_collection(job).pk, material)


def _cluster(job: Job, _: None) -> dict[str, Any]:
    from reduction.mining.cleaning import boilerplate
    from reduction.mining.cluster import cluster

    documents = collection_storage.normalized_documents(
        _collection(job).documents.order_by("pk").iterator()
    )
    pks = list(documents)
    clusters = [[pks[i] for i in members] for members in cluster(list(documents.values()))]
    recurring = boilerplate([documents[pk] for pk in members] for members in clusters)
    return {"clusters": clusters, "boilerplate": sorted(recurring)}


def _store_clusters(job: Job, fields: dict[str, Any]) -> None:
    Collection.objects.filter(pk=_collection(job).pk).update(**fields)


def _prepare_paraphrases(collection: Collection) -> list[list[Any]]:
    collection.pairs.exclude(kind="reference").delete()
    return runner.in_chunks(collection.clusters, CLUSTERS_A_CHUNK)


def _paraphrases(job: Job, clusters: list[list[int]]) -> list[news.Pair]:
    from reduction.mining.paraphrases import find_pairs

    recurring = set(_collection(job).boilerplate)
    rows = Document.objects.filter(pk__in=[pk for members in clusters for pk in members])
    documents = collection_storage.normalized_documents(rows)
    return [
        pair
        for members in clusters
        for pair in find_pairs([documents[pk] for pk in members], recurring)
    ]


def _prepare_cases(collection: Collection) -> list[list[Any]]:
    return runner.in_chunks(list(collection.pairs.values_list("pk", flat=True)), PAIRS_A_CHUNK)


def _cases(job: Job, pks: list[int]) -> list[Pair]:
    from reduction.mining.cases import examples_by_pair

    rows = list(_collection(job).pairs.filter(pk__in=pks))
    pairs = [news.Pair(row.longer, row.shorter, row.kind) for row in rows]
    for row, found in zip(rows, examples_by_pair(pairs), strict=True):
        row.examples = [example.to_json() for example in found]
        row.cases = sum(len(example.cases) for example in found)
    return rows


def _store_cases(job: Job, rows: list[Pair]) -> None:
    Pair.objects.bulk_update(rows, ["examples", "cases"])


def _rules(job: Job, _: None) -> RuleSet | str:
    """A rule set, or why these cases give none."""
    from reduction.pipeline import learn

    collection = _collection(job)
    try:
        rule_set = learn(examples(collection), collection_storage.funnel(collection))
    except InputError as shortage:
        return str(shortage)
    return RuleSet(name=collection.name, collection=collection, data=rule_set.to_json())


def _store_rules(job: Job, learned: RuleSet | str) -> None:
    if isinstance(learned, RuleSet):
        learned.save()
    else:
        job.result = learned


def _too_few(job: Job) -> str:
    return job.result or ""


def _kind(
    name: str, work: Callable[[Job, Any], Any], store: Callable[[Job, Any], None], **more: Any
) -> runner.Kind:
    kind = runner.Kind(
        f"reduction.{name}",
        work,
        store,
        finish,
        resume_blocker=_resume_blocker,
        needs=lambda job: {Collection: job.params["collection"]},
        link=_link,
        **more,
    )
    return runner.register(kind)


CRAWL = Stage(
    "Crawl feeds",
    _kind("crawl", _crawl, _store_harvest, why_empty=_nothing_fetched, notes=_fetched),
    lambda collection: collection.feeds,
)
STAGES = {
    "clusters": Stage("Cluster by topic", _kind("clusters", _cluster, _store_clusters)),
    "paraphrases": Stage(
        "Find paraphrases", _kind("paraphrases", _paraphrases, store_material), _prepare_paraphrases
    ),
    "cases": Stage("Align and find cases", _kind("cases", _cases, _store_cases), _prepare_cases),
    "rules": Stage("Induce rules", _kind("rules", _rules, _store_rules, why_empty=_too_few)),
}
