"""The demo's news articles, and its batch of reductions."""

from dataclasses import replace
from pathlib import Path

from evalsite.core.errors import InputError
from evalsite.corpora.models import Corpus
from evalsite.demo import Links
from evalsite.studies.launch import drafts
from evalsite.studies.models import Batch
from generation import demo
from generation.language.data import ensure_all
from generation.rewriter import adapter
from generation.rewriter.conversion import converted
from reduction import collection_storage, grouping
from reduction.mining.events import find_events
from reduction.mining.news import Document, read_material
from reduction.models import Collection

SENTENCES, ARTICLES = "Demo sentences", "Demo articles"
MADE_UP_ARTICLES = Path(__file__).with_name("demo_articles.jsonl")


def links(*, simulate: bool) -> Links:
    yield "Who says what", lambda: demo.page("reduction:events", grouped_articles().pk)
    yield "Reduction link", lambda: reduction_batch().recruitment.link


def grouped_articles() -> Corpus:
    """Made-up articles of three outlets, as a collection and as a corpus with intersections."""
    if (corpus := Corpus.objects.filter(name=ARTICLES).first()) is None:
        articles = [each for each in read_material(MADE_UP_ARTICLES) if isinstance(each, Document)]
        if not Collection.objects.filter(name=ARTICLES).exists():
            collection_storage.create_collection(name=ARTICLES, material=articles)
        corpus = grouping.store_events(name=ARTICLES, events=list(find_events(articles)))
    demo.prepare_rewriter()
    demo.generate(corpus, ("rewrite",))
    return corpus


def reduction_batch() -> Batch:
    name = "Demo reductions"
    if batch := Batch.objects.filter(name=name).first():
        return batch
    ensure_all()
    try:
        converted(adapter.TAGGER)
    except InputError:  # The first batch has said why, and the rules need no model.
        systems: tuple[str, ...] = ("guarded", "rules")
    else:
        systems = ("trim", "guarded", "rules")
    sources = [replace(pair, sentences=pair.sentences[:1]) for pair in demo.pairs()]
    return demo.launch(demo.corpus(SENTENCES, sources), systems, drafts.Design(name))
