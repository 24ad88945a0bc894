"""The demo's batch of reductions."""

from dataclasses import replace

from evalsite.core.errors import InputError
from evalsite.demo import Batches
from evalsite.studies.launch import drafts
from evalsite.studies.models import Batch
from generation import demo
from generation.language.data import ensure_all
from generation.rewriter import adapter
from generation.rewriter.conversion import converted

SENTENCES = "Demo sentences"


def batches(*, simulate: bool) -> Batches:
    yield "Reduction link", reduction_batch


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
