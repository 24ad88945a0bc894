"""The demo's batches of intersections. A step that is already done is skipped."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from django.urls import reverse

from evalsite.corpora import files, storage
from evalsite.corpora.models import Corpus
from evalsite.corpora.outputs import output_records
from evalsite.corpora.records import SourceRecord
from evalsite.demo import Links
from evalsite.jobs import runner
from evalsite.jobs.follow import follow
from evalsite.jobs.models import Job
from evalsite.protocol.plan import Plan
from evalsite.recruiting.batch_setup import open_batch
from evalsite.results.simulate import fill
from evalsite.server.address import admin_url
from evalsite.studies.launch import drafts
from evalsite.studies.models import Batch
from generation import generate_job
from generation.language import resources
from generation.language.data import ensure_all
from generation.rewriter import adapter
from generation.rewriter.conversion import converted

PAIRS = "Demo pairs"
MADE_UP_PAIRS = Path(__file__).with_name("demo_pairs.csv")


def links(*, simulate: bool) -> Links:
    yield "Annotator's link", lambda: first_batch().recruitment.link
    yield "More systems", lambda: comparison_batch().recruitment.link
    if simulate:
        yield "Simulated results", lambda: page("results:batch", simulated_batch().pk)


def page(route: str, pk: int) -> str:
    return admin_url(reverse(route, args=[pk]))


def prepare_rewriter() -> None:
    """Download its models here, where the terminal shows their progress."""
    resources.spacy_model()
    converted(adapter.WRITER)
    converted(adapter.CHECKER)


def first_batch() -> Batch:
    """It needs none of the text corpora, which take longest to download."""
    name = "Demo intersections"
    if batch := Batch.objects.filter(name=name).first():
        return batch
    prepare_rewriter()
    return launch(corpus(PAIRS, pairs()), ("rewrite", "other-sentence"), drafts.Design(name))


def comparison_batch(*, simulated: bool = False) -> Batch:
    """The outputs of the first batch, with those of the paper's systems."""
    name = "Demo intersections, simulated" if simulated else "Demo intersections, more systems"
    if batch := Batch.objects.filter(name=name).first():
        return batch
    ensure_all()
    design = drafts.Design(name, simulated=simulated)
    return launch(corpus(PAIRS, pairs()), ("segmented", "aligned-words"), design)


def simulated_batch() -> Batch:
    batch = comparison_batch(simulated=True)
    if not batch.judgments.exists():
        fill(batch)
    return batch


def pairs() -> list[SourceRecord]:
    return files.read_sources(MADE_UP_PAIRS, 2)


def corpus(name: str, sources: Sequence[SourceRecord]) -> Corpus:
    found = Corpus.objects.filter(name=name).first()
    return found or storage.create_corpus(name=name, sources=sources)


def generate(corpus: Corpus, systems: tuple[str, ...]) -> None:
    """Generate these systems' outputs, or finish doing so."""
    earlier = Job.objects.filter(kind=generate_job.GENERATE.name, params__corpus=corpus.pk)
    usable = (job for job in earlier if not runner.resume_blocker(job))
    job = next((job for job in usable if job.params["systems"] == list(systems)), None)
    job = job or generate_job.generate(corpus=corpus, systems=systems)
    runner.resume(job)
    follow(job, work_here=False)


def launch(corpus: Corpus, systems: tuple[str, ...], design: drafts.Design) -> Batch:
    """Generate these systems' outputs, and open a batch of all the corpus's outputs."""
    generate(corpus, systems)
    planned = replace(design, plan=asdict(Plan()))
    return open_batch(drafts.draft(planned, output_records(corpus)))
