"""Generating a corpus's outputs as a job, and what can be done after some sources failed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Exists, OuterRef, QuerySet

from evalsite.core import bulk
from evalsite.core.errors import InputError, Stop
from evalsite.core.names import clean_name
from evalsite.core.wording import amount
from evalsite.corpora import runs
from evalsite.corpora.models import Corpus, Output, Run, Source
from evalsite.jobs import runner
from evalsite.jobs.models import Failure, Job
from evalsite.llm.endpoint import Endpoint
from evalsite.llm.replies import CALLS_A_CHUNK, Asker
from generation.models import SavedPrompt
from generation.options import OPTION_MODELS
from generation.prompts.prompt import Prompt
from generation.recipes import Recipe, recipes
from generation.systems import Generated, get_system

SOURCES_A_CHUNK = 10
LENGTH_LIMITS = ("max_tokens", "max_completion_tokens")

Made = tuple[list[Output], list[Failure]]


@transaction.atomic
def generate(
    *,
    corpus: Corpus,
    systems: Sequence[str] = (),
    prompts: Sequence[Prompt] = (),
    options: Mapping[str, Any] | None = None,
    name: str = "",
    saved_prompts: Mapping[str, int] | None = None,
    replace: bool = False,
) -> Job:
    """Start a job whose outputs replace those of the same names, if no source fails.

    `saved_prompts` gives the rows that the prompts came from, by their names, for a later retry.
    Imported outputs are only ever replaced with `replace`.
    """
    chosen = [get_system(each, corpus.sentences) for each in dict.fromkeys(systems)]
    prompts, name = (
        [each.for_sentences(corpus.sentences) for each in prompts],
        name and clean_name(name),
    )
    planned = recipes(chosen, prompts, options or {}, name)
    for prompt in prompts:
        Endpoint.from_environment()
        prompt.check_columns(corpus.source_columns)
    names = [recipe.name for recipe in planned]
    runs.lock(corpus.pk)
    if not replace and (taken := runs.imported_names(corpus).intersection(names)):
        error = InputError(
            f"The outputs of “{min(taken)}” were imported, or their job was deleted, and these "
            "would replace them. Give the new outputs another name, or choose to replace them."
        )
        error.add_note("Use --name or --replace.")
        raise error
    saved = {name or own: pk for own, pk in (saved_prompts or {}).items()}
    params = {"corpus": corpus.pk, "systems": names, "options": dict(options or {}), "saved": saved}
    job = _start(f"Generate {', '.join(names)} for {corpus}", params, corpus.sources.all(), planned)
    for recipe in planned:
        runs.begin(corpus, recipe.name, recipe.settings, job)
    return job


def _start(
    title: str, params: dict[str, Any], sources: QuerySet[Source], planned: Sequence[Recipe]
) -> Job:
    size = CALLS_A_CHUNK if any(recipe.prompt for recipe in planned) else SOURCES_A_CHUNK
    payloads = runner.in_chunks(list(sources.values_list("pk", flat=True)), size)
    return runner.start(GENERATE, title=title, params=params, payloads=payloads)


def _work(job: Job, pks: list[int]) -> Made:
    if reason := _resume_blocker(job):
        raise Stop(reason)
    present = Source.objects.filter(pk__in=pks)
    outputs, failures = [], deleted_sources(job, len(pks) - present.count())
    own = list(job.runs.all())
    for place, run in enumerate(own):
        sources = list(_without_output(present, run))  # A retry keeps what had succeeded.
        if not sources:
            continue
        ask = Asker(
            job,
            on_progress=partial(_report_progress, place, len(own)),
            fresh=run.name in job.params.get("fresh", ()),
        )
        try:
            recipe, records = Recipe(run.name, run.settings), [each.record for each in sources]
            results = recipe.generate_all(records, ask, job.params["options"])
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


def _without_output(sources: QuerySet[Source], run: Run) -> QuerySet[Source]:
    return sources.filter(~Exists(Output._base_manager.filter(run=run, source=OuterRef("pk"))))


def _report_progress(runs_done: int, run_count: int, share: float) -> None:
    runner.report_progress((runs_done + share) / run_count)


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
    """A run with failures does not replace earlier outputs until the researcher chooses so."""
    for run in job.runs.all():
        if not (_has_failures(job, run) and _earlier(run).exists()):
            runs.publish(run)


def _has_failures(job: Job, run: Run) -> bool:
    return job.failures.filter(subject__endswith=f" ({run.name})").exists()


def _earlier(run: Run) -> QuerySet[Run]:
    named = Run.objects.filter(corpus=run.corpus_id, name=run.name, current=True)
    return named.filter(outputs__isnull=False).exclude(pk=run.pk)


def held_runs(job: Job) -> list[Run]:
    """The runs of a finished job that wait for the researcher's choice."""
    return list(job.runs.filter(current=False)) if job.state == Job.State.DONE else []


def _actions(job: Job) -> Iterator[runner.Action]:
    plans = _retry_plans(job)
    if any(not plan.keeps_outputs for plan in plans):
        yield runner.Action("retry", "Generate again with the edited prompt", _retry)
    elif any(plan.recipe.settings != plan.run.settings for plan in plans):
        yield runner.Action("retry", "Retry what failed with the edited prompt", _retry)
    elif plans and job.state == Job.State.DONE:  # Any other job can be resumed.
        yield runner.Action("retry", "Retry what failed", _retry)
    if held := held_runs(job):
        if any(map(_output_count, held)):
            yield runner.Action("replace", "Use the new outputs anyway", _publish_held)
        yield runner.Action("discard", "Keep the earlier outputs", _discard_held)


def _publish_held(job: Job) -> None:
    for run in held_runs(job):
        runs.publish(run)
    _discard_held(job)  # Those that wrote nothing.


def _discard_held(job: Job) -> None:
    runs.lock(job.params["corpus"])
    held = job.runs.filter(current=False)
    job.params["discarded"] = list(held.values_list("name", flat=True))
    job.save(update_fields=["params"])
    bulk.discard(held)


@dataclass(frozen=True)
class _RetryPlan:
    """A run that lacks outputs, with its system or prompt as that now is."""

    run: Run
    recipe: Recipe

    @property
    def keeps_outputs(self) -> bool:
        """One name never mixes settings. A higher limit on the length changes no whole reply."""
        before, now = self.run.settings, self.recipe.settings
        return all(
            now.get(key, inf) >= before.get(key, inf)
            if key in LENGTH_LIMITS
            else now.get(key) == before.get(key)
            for key in {*before, *now}
        )


def _retry_plans(job: Job) -> list[_RetryPlan]:
    plans = []
    for run in job.runs.select_related("corpus"):
        if job.state != Job.State.DONE or _has_failures(job, run):
            row = SavedPrompt.objects.filter(pk=job.params.get("saved", {}).get(run.name)).first()
            now = row.prompt.for_sentences(run.corpus.sentences).settings if row else run.settings
            plans.append(_RetryPlan(run, Recipe(run.name, now)))
    return plans


def _retry(job: Job) -> Job:
    """Start a job for the sources that lack an output, or for all if a prompt has changed."""
    runs.lock(job.params["corpus"])
    corpus, plans = Corpus.objects.get(pk=job.params["corpus"]), _retry_plans(job)
    sources = corpus.sources.none()
    for plan in plans:
        if prompt := plan.recipe.prompt:
            prompt.check_columns(corpus.source_columns)
        every = corpus.sources.all()
        sources |= _without_output(every, plan.run) if plan.keeps_outputs else every
    names = [plan.run.name for plan in plans]
    # A stored reply that failed would only fail again.
    fresh = [plan.run.name for plan in plans if job.state == Job.State.DONE and plan.keeps_outputs]
    params = job.params | {"systems": names, "fresh": fresh, "discarded": []}
    title = f"Retry {', '.join(names)} for {corpus}"
    retry = _start(title, params, sources, [plan.recipe for plan in plans])
    for plan in plans:
        row = Run.objects.filter(pk=plan.run.pk)
        if plan.keeps_outputs:
            row.update(job=retry, settings=plan.recipe.settings)
        else:
            bulk.discard(row.filter(current=False))
            runs.begin(corpus, plan.run.name, plan.recipe.settings, retry)
    return retry


def _output_count(run: Run) -> int:
    return Output._base_manager.filter(run=run).values("source").distinct().count()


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
    if not Corpus.objects.filter(pk=job.params["corpus"]).exists():
        return
    own, discarded = {run.name: run for run in job.runs.all()}, job.params.get("discarded", [])
    if not own and not discarded:
        yield _resume_blocker(job)
        return
    for name in job.params["systems"]:
        if name in discarded:
            yield f"This job's outputs of {name} were dropped in favour of the earlier ones."
        elif name not in own:
            yield f"Something newer has taken the place of this job's outputs of {name}."
        elif not own[name].current and (earlier := _earlier(own[name]).first()):
            if job.state == Job.State.DONE:
                yield (
                    f"The earlier outputs of {name} stay until you choose. They cover "
                    f"{amount(_output_count(earlier), 'source')}, and the new ones "
                    f"{_output_count(own[name]):,}."
                )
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
        actions=_actions,
    )
)
