"""The jobs behind those pages. Only their work, on a worker, imports the language models."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from django.urls import reverse

from evalsite.core.errors import InputError
from evalsite.core.typography import plain
from evalsite.corpora.models import Corpus, Source
from evalsite.jobs import runner
from evalsite.jobs.models import Failure, Job
from generation.generate_job import SOURCES_A_CHUNK, deleted_sources
from generation.intersection.coverage import absorb, coverage, unusable
from generation.systems import Generated, System, all_systems, get_system

FORMAT_VERSION = 1
# Every chunk rewrites the job's result, so their number must not grow with the corpus.
MAX_CHUNKS = 50
# How to read each system's candidates.
METHODS = {
    "rewrite": "The score adds up how likely the writer finds a candidate and how many common "
    "words it keeps, less a penalty for words that some sentence lacks. Candidates are checked "
    "from the top. One that repeats a likely cause of an earlier failure is skipped.",
    "segmented": "The score is the sum over its paths, which the lattice below shows. The solver "
    "gives only the best route.",
    "beam": "The score is the 4-gram model's log probability per word, less the paths' costs.",
    "hybrid": "The score says how much a candidate's tags read like a sentence's, less its costs.",
}

Absorbed = dict[str, list[tuple[str, str]]]  # By system: each output with the sentence to recover.


def start_explaining(*, sentences: Sequence[str], source: Source | None = None) -> Job:
    params = {"sentences": list(sentences), "source": source.pk if source else None}
    return runner.start(EXPLAIN, title="Explain an intersection", params=params)


def _explain(job: Job, _: None) -> dict[str, Any]:
    from generation.intersection.explanation import decoders_candidates, explain
    from generation.intersection.pipeline import intersection

    sentences = job.params["sentences"]
    alignment, of_decoders = {}, {}
    if len(sentences) == 2:
        steps = intersection(list(map(plain, sentences)))
        alignment, of_decoders = explain(steps), decoders_candidates(steps)
    outputs = [
        {
            "system": name,
            "description": system.description,
            "method": METHODS.get(name, ""),
            "premise": out.premise,
            "text": out.text,
            "note": out.details.get("note"),
            "candidates": out.details.get("candidates") or of_decoders.get(name, []),
        }
        for name, system in all_systems(len(sentences)).items()
        for out in _outputs_or_reason(system, sentences)
    ]
    return {"version": FORMAT_VERSION, **alignment, "outputs": outputs}


def _outputs_or_reason(system: System, sentences: Sequence[str]) -> list[Generated]:
    try:
        return system.generate(sentences)
    except Exception as error:
        return [Generated("", details={"note": runner.describe(error)})]


def start_coverage(*, corpus: Corpus, systems: Sequence[str]) -> Job:
    """One job intersects each sentence with its union, and starts another that scores them all."""
    if corpus.sentences != 2 or "union" not in corpus.columns:
        raise InputError("Coverage needs a corpus of pairs with a column “union”.")
    names = [get_system(name, 2).name for name in systems]
    pks = list(corpus.sources.values_list("pk", flat=True))
    size = max(SOURCES_A_CHUNK, ceil(len(pks) / MAX_CHUNKS))
    return runner.start(
        ABSORB,
        title=f"Intersect {corpus} with its unions",
        params={"corpus": corpus.pk, "systems": names},
        payloads=runner.in_chunks(pks, size),
    )


def _absorb(job: Job, pks: list[int]) -> tuple[Absorbed, list[Failure]]:
    absorbed: Absorbed = {name: [] for name in job.params["systems"]}
    sources = Source.objects.filter(pk__in=pks)
    failures = deleted_sources(job, len(pks) - len(sources))
    for source in sources:
        if reason := unusable(source.extra.get("union", "")):
            failures.append(Failure(job=job, subject=source.key, reason=reason))
            continue
        for sentence in source.sentences:
            for name in absorbed:
                try:
                    output = absorb(get_system(name), sentence, source.extra["union"])
                except Exception as error:
                    output, subject = "", f"{source.key} ({name})"
                    failures.append(
                        Failure(job=job, subject=subject, reason=runner.describe(error))
                    )
                absorbed[name].append((output, sentence))
    return absorbed, failures


def _gather(job: Job, made: tuple[Absorbed, list[Failure]]) -> None:
    absorbed, failures = made
    earlier = job.result if job.done else {}  # A job that is tried again starts over.
    job.result = {name: earlier.get(name, []) + absorbed[name] for name in absorbed}
    Failure.objects.bulk_create(failures)


def _start_scoring(job: Job) -> None:
    title = f"Score the coverage of {Corpus.objects.get(pk=job.params['corpus'])}"
    runner.start(SCORE, title=title, params={**job.params, "absorbed": job.pk})


def _nothing_absorbed(job: Job) -> str:
    """With no failure, empty outputs are a result."""
    if any(output for pairs in job.result.values() for output, _ in pairs):
        return ""
    return "No pair could be intersected with its union." if job.failures.exists() else ""


def _score(job: Job, _: None) -> list[dict[str, Any]]:
    absorbed = Job.objects.get(pk=job.params["absorbed"]).result
    return [coverage(name, absorbed[name]) for name in job.params["systems"]]


def _keep_scores(job: Job, rows: list[dict[str, Any]]) -> None:
    job.result = {"version": FORMAT_VERSION, "rows": rows}
    Job.objects.filter(pk=job.params["absorbed"]).update(result=None)


def _needs(job: Job) -> runner.Needs:
    corpus, absorbed = job.params.get("corpus", 0), job.params.get("absorbed")
    return {Corpus: corpus, Job: absorbed} if absorbed and not job.result else {Corpus: corpus}


def _link(job: Job) -> runner.Link | None:
    if not Corpus.objects.filter(pk=(corpus := job.params.get("corpus"))).exists():
        return None
    label = "See the coverage" if job.state == Job.State.DONE else "Back to the coverage page"
    return label, reverse("explain:coverage", args=[corpus])


EXPLAIN = runner.register(runner.Kind("explain", _explain, queue=runner.INTERACTIVE))
ABSORB = runner.register(
    runner.Kind(
        "absorb",
        _absorb,
        _gather,
        _start_scoring,
        needs=_needs,
        why_empty=_nothing_absorbed,
        link=_link,
    )
)
SCORE = runner.register(runner.Kind("coverage", _score, _keep_scores, needs=_needs, link=_link))
