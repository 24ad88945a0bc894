"""Asking the endpoint, and paying for each reply once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from functools import partial
from typing import TypeVar

from django.db import transaction
from django.db.models import Count, QuerySet, Sum

from evalsite.core.errors import InputError
from evalsite.core.models import current_project
from evalsite.core.progress import progress_bar
from evalsite.core.wording import amount
from evalsite.jobs import runner
from evalsite.jobs.models import Job
from evalsite.llm.chat import Reply, Request, digest
from evalsite.llm.endpoint import Endpoint, endpoint_id
from evalsite.llm.models import StoredReply

# Calls overlap within a chunk, and its last few run nearly alone.
CALLS_A_CHUNK = 200
_KEYS_PER_QUERY = 500

T = TypeVar("T")


@dataclass
class Usage:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __str__(self) -> str:
        used = f"{self.input_tokens:,} input and {self.output_tokens:,} output tokens"
        tokens = f"used {used}" if self.input_tokens else "gave no count of tokens"
        return f"{amount(self.calls, 'call')} {tokens}."

    @classmethod
    def of(cls, job: Job) -> "Usage":
        sums = {name: Sum(name, default=0) for name in ("input_tokens", "output_tokens")}
        return cls(**job.replies.aggregate(calls=Count("pk"), **sums))


def usage_notes(job: Job) -> list[str]:
    return [str(usage)] if (usage := Usage.of(job)).calls else []


runner.COMMON_NOTES.append(usage_notes)


def in_chunks_with_progress(
    items: list[T], size: int, ask: "Asker", title: str
) -> Iterator[list[T]]:
    """For a command: a progress bar that also moves while `ask` gets a chunk's replies."""
    with progress_bar(title, len(items), fleeting=True) as advance:
        shown = 0.0

        def show(before: int, count: int, share: float) -> None:
            nonlocal shown
            if (done := before + count * share) > shown:
                advance(done - shown)
                shown = done

        for number, chunk in enumerate(runner.in_chunks(items, size)):
            ask.on_progress = partial(show, number * size, len(chunk))
            yield chunk
            ask.on_progress(1)


@dataclass
class Asker:
    """An `Ask` that stores each reply as it arrives, and calls only for those that it lacks.

    `on_progress` gets the share of the requests that are answered. With `interactive`, somebody
    is waiting, so a busy endpoint is soon given up. With `fresh`, no stored reply is used.
    """

    job: Job | None = None
    on_progress: Callable[[float], None] = lambda share: None
    interactive: bool = False
    fresh: bool = False
    usage: Usage = field(default_factory=Usage)

    def __call__(self, requests: Sequence[Request]) -> list[Reply | InputError]:
        keys = list(map(digest, requests))
        wanted = dict(zip(keys, requests, strict=True))
        found: dict[str, Reply | InputError] = {} if self.fresh else {**_stored(wanted)}
        _claim(list(found))
        if lacking := {key: request for key, request in wanted.items() if key not in found}:
            endpoint = Endpoint.from_environment()
            if self.interactive:
                endpoint = replace(endpoint, retries=2, max_retry_after=20)
            # Another worker may store one of them meanwhile.
            unasked = (r for key, r in lacking.items() if self.fresh or not _stored({key: r}))
            for request, reply in endpoint.replies(unasked, self._cancelled):
                found[digest(request)] = reply
                if isinstance(reply, Reply):
                    self._keep(request, reply)
                self.on_progress(len(found) / len(wanted))
            # Of two that arrived at once, the stored one holds for everybody.
            found |= {} if self.fresh else _stored(lacking)
        if len(found) < len(wanted):
            raise runner.Abandoned
        return [found[key] for key in keys]

    def _cancelled(self) -> bool:
        return self.job is not None and not runner.is_running(self.job)

    @transaction.atomic
    def _keep(self, request: Request, reply: Reply) -> None:
        job = self.job and Job.objects.filter(pk=self.job.pk).only("pk").first()  # If not deleted.
        key = digest(request)
        if self.fresh or not _stored({key: request}):
            _own_replies().filter(digest=key).delete()
            place = {"project_id": current_project(), "endpoint": endpoint_id(), "digest": key}
            row = StoredReply(**place, job=job, **asdict(reply))
            StoredReply.objects.bulk_create([row], ignore_conflicts=True)
        self.usage.calls += 1
        self.usage.input_tokens += reply.input_tokens
        self.usage.output_tokens += reply.output_tokens


def forecast(requests: Iterable[Request]) -> str:
    """How many calls they take, in words."""
    wanted = {digest(request): request for request in requests}
    calls = len(wanted) - len(_stored(wanted))
    return amount(calls, "call") if calls else "no call, as every reply is stored"


def _own_replies() -> QuerySet[StoredReply]:
    project = current_project()  # A command may have no scope.
    return StoredReply.objects.filter(project=project, endpoint__in=[endpoint_id(), ""])


def _stored(requests: Mapping[str, Request]) -> dict[str, Reply]:
    """The replies that can be used again, by the digests of these requests."""
    names = [each.name for each in fields(Reply)]
    return {
        key: reply
        for some in runner.in_chunks(list(requests), _KEYS_PER_QUERY)
        for key, *values in _own_replies().filter(digest__in=some).values_list("digest", *names)
        if (reply := Reply(*values)).can_be_reused(requests[key])
    }


def _claim(keys: list[str]) -> None:
    for some in runner.in_chunks(keys, _KEYS_PER_QUERY):
        _own_replies().filter(digest__in=some, endpoint="").update(endpoint=endpoint_id())
