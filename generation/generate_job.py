"""Generating a corpus's outputs as a job, and listing them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Model

from evalsite.core.errors import InputError, Stop
from evalsite.core.names import clean_name
from evalsite.core.wording import amount
from evalsite.corpora import runs
from evalsite.corpora.models import Corpus, Output, Run, Source
from evalsite.jobs import runner
from evalsite.jobs.models import Failure, Job
from evalsite.llm.endpoint import Endpoint
from evalsite.llm.replies import CALLS_A_CHUNK, Asker
from generation.prompts.prompt import Prompt
from generation.recipes import Recipe, recipes
from generation.systems import Generated, get_system

SOURCES_A_CHUNK = 10
# The options whose value is the primary key of a row.
OPTION_MODELS: dict[str, type[Model]] = {}

Made = tuple[list[Output], list[Failure]]


@transaction.atomic
def generate(
    *,
    corpus: Corpus,
    systems: Sequence[str] = (),
    prompts: Sequence[Prompt] = (),
    options: Mapping[str, Any] | None = None,
    name: str = "",
) -> Job:
    """Start a job whose outputs, once it has finished, replace those of the same names."""
    chosen = [get_system(each, corpus.sentences) for each in dict.fromkeys(systems)]
    planned = recipes(chosen, prompts, options or {}, name and clean_name(name))
    for prompt in prompts:
        Endpoint.from_environment()
        prompt.check_columns(corpus.source_columns)
    names = [recipe.name for recipe in planned]
    pks = list(corpus.sources.values_list("pk", flat=True))
    job = runner.start(
        GENERATE,
        title=f"Generate {', '.join(names)} for {corpus}",
        params={"corpus": corpus.pk, "systems": names, "options": dict(options or {})},
        payloads=runner.in_chunks(pks, CALLS_A_CHUNK if prompts else SOURCES_A_CHUNK),
    )
    for recipe in planned:
        runs.begin(corpus, recipe.name, recipe.settings, job)
    return job


def _work(job: Job, pks: list[int]) -> Made:
    if reason := _resume_blocker(job):
        raise Stop(reason)
    sources = list(Source.objects.filter(pk__in=pks))
    outputs, failures = [], deleted_sources(job, len(pks) - len(sources))
    records = [source.record for source in sources]
    for run in job.runs.all():
        try:
            recipe = Recipe(run.name, run.settings)
            results = recipe.generate_all(records, Asker(job), job.params["options"])
        except Stop:
            raise
        except InputError as error:  # This system cannot run, and the others still can.
            results = [error] * len(sources)
        for source, made in zip(sources, results, strict=True):
            if isinstance(made, OperationalError | InterfaceError):
                raise made  # Not the source's fault, so the whole chunk is tried again.
            if isinstance(made, Exception):
                subject = f"{source.key} ({run.name})"
                failures.append(Failure(job=job, subject=subject, reason=runner.describe(made)))
            else:
                outputs += [_output(source, run, one) for one in made]
    return outputs, failures


def deleted_sources(job: Job, count: int) -> list[Failure]:
    reason = "Deleted before the job got there."
    return [Failure(job=job, subject=amount(count, "source"), reason=reason)] if count else []


def _output(source: Source, run: Run, made: Generated) -> Output:
    premise, details = made.premise or Output.BOTH, dict(made.details)
    return Output(source=source, run=run, premise=premise, text=made.text, details=details)


def _store(job: Job, made: Made) -> None:
    outputs, failures = made
    runs.lock(job.params["corpus"])
    kept = set(job.runs.values_list("pk", flat=True))
    # A plug-in may give two outputs for one premise.
    Output.objects.bulk_create((o for o in outputs if o.run_id in kept), ignore_conflicts=True)
    Failure.objects.bulk_create(failures)


def _finish(job: Job) -> None:
    for run in job.runs.all():
        runs.publish(run)


def _resume_blocker(job: Job) -> str:
    return "" if job.runs.exists() else "Something newer has taken the place of this job's outputs."


def _needs(job: Job) -> runner.Needs:
    heeded = {key for settings in job.runs.values_list("settings", flat=True) for key in settings}
    chosen = {key: pk for key, pk in job.params["options"].items() if pk and key in heeded}
    rows = {model: chosen[key] for key, model in OPTION_MODELS.items() if key in chosen}
    return {Corpus: job.params["corpus"], **rows}


def _why_empty(job: Job) -> str:
    if job.runs.filter(outputs__isnull=False).exists():
        return ""
    return _resume_blocker(job) or "Every source failed, so no output was written."


def _link(job: Job) -> runner.Link | None:
    if (corpus := Corpus.objects.filter(pk=job.params["corpus"]).first()) is None:
        return None
    shown = job.runs.filter(current=True, outputs__isnull=False).exists()
    return "See the outputs" if shown else "Open the corpus", corpus.get_absolute_url()


def _notes(job: Job) -> Iterator[str]:
    own = {run.name: run for run in job.runs.all()}
    earlier = Run.objects.filter(corpus=job.params["corpus"], current=True, outputs__isnull=False)
    if not own and Corpus.objects.filter(pk=job.params["corpus"]).exists():
        yield _resume_blocker(job)
    for name in job.params["systems"] if own else ():
        if name not in own:
            yield f"Something newer has taken the place of this job's outputs of {name}."
        elif not own[name].current and earlier.filter(name=name).exists():
            if job.state == Job.State.DONE:
                yield f"{name} wrote nothing, so its earlier outputs stay."
            else:
                yield f"The earlier outputs of {name} stay until this job has finished."


GENERATE = runner.register(
    runner.Kind(
        "generate",
        _work,
        _store,
        _finish,
        resume_blocker=_resume_blocker,
        notes=_notes,
        needs=_needs,
        why_empty=_why_empty,
        link=_link,
    )
)
