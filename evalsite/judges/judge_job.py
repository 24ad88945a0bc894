"""Asking a judge about a batch, as a job."""

from django.db import transaction
from django.db.models import QuerySet

from evalsite.core.errors import Stop
from evalsite.jobs import runner
from evalsite.jobs.models import Failure, Job
from evalsite.judges import judging
from evalsite.llm.endpoint import Endpoint
from evalsite.llm.replies import CALLS_A_CHUNK, Asker
from evalsite.results import stored_judges
from evalsite.results.models import StoredJudge
from evalsite.results.statistics.table import Row
from evalsite.studies.models import Batch, Item


def items_of(batch: Batch) -> QuerySet[Item]:
    real = batch.items.filter(kind=Item.Kind.REAL, withdrawn=False)
    return real.select_related("source").order_by("number")


@transaction.atomic
def start(*, batch: Batch, judge: judging.AnyJudge, name: str) -> Job:
    judge.check(batch.questionnaire)
    if "model" in judge.settings:
        Endpoint.from_environment()
    stored = stored_judges.begin(batch, name, judge.settings, asked=True)
    stored.job = runner.start(
        JUDGE,
        title=f"Ask {stored.name} about {batch}",
        params={"batch": batch.pk},
        payloads=runner.in_chunks(
            list(items_of(batch).values_list("pk", flat=True)), CALLS_A_CHUNK
        ),
    )
    stored.save()
    return stored.job


def _work(job: Job, pks: list[int]) -> tuple[list[Row], list[tuple[str, str]]]:
    stored = StoredJudge.objects.filter(job=job).first()
    if stored is None or stored.batch is None:
        raise Stop(_resume_blocker(job))
    items = list(items_of(stored.batch).filter(pk__in=pks))
    ask = Asker(job, runner.report_progress)
    return judging.answer(judging.judge_of(stored.settings), stored.batch, items, ask)


def _store(job: Job, made: tuple[list[Row], list[tuple[str, str]]]) -> None:
    rows, failed = made
    if stored := StoredJudge.objects.select_for_update().filter(job=job).first():
        stored_judges.add(stored, rows)
    Failure.objects.bulk_create(Failure(job=job, subject=what, reason=why) for what, why in failed)


def _resume_blocker(job: Job) -> str:
    gone = not StoredJudge.objects.filter(job=job).exists()
    return "This job's judge has been deleted, or asked again by a newer job." if gone else ""


def _needs(job: Job) -> runner.Needs:
    return {Batch: job.params["batch"]}


def _why_empty(job: Job) -> str:
    if (stored := StoredJudge.objects.filter(job=job).first()) and stored.has_answers:
        return ""
    return _resume_blocker(job) or "The judge gave no usable answer."


def _link(job: Job) -> runner.Link | None:
    if (stored := StoredJudge.objects.filter(job=job).first()) is None:
        return None
    if stored.has_answers:
        return "See the judge's answers", stored.get_absolute_url()
    return "Open the batch", stored.rated.get_absolute_url()


JUDGE = runner.register(
    runner.Kind(
        "judge",
        _work,
        _store,
        resume_blocker=_resume_blocker,
        needs=_needs,
        why_empty=_why_empty,
        link=_link,
    )
)
