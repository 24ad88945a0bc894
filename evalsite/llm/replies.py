"""Asking the endpoint, and paying for each reply once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, fields

from django.db.models import Count, Sum

from evalsite.core.errors import InputError
from evalsite.core.models import current_project
from evalsite.core.wording import amount
from evalsite.jobs import runner
from evalsite.jobs.models import Job
from evalsite.llm.chat import Reply, Request, digest
from evalsite.llm.endpoint import RETRIES, Endpoint
from evalsite.llm.models import StoredReply

# Calls overlap within a chunk, and its last few run nearly alone.
CALLS_A_CHUNK = 200
_A_QUERY = 500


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


@dataclass
class Asker:
    """An `Ask` that stores each reply as it arrives, and calls only for those that it lacks."""

    job: Job | None = None
    retries: int = RETRIES
    usage: Usage = field(default_factory=Usage)

    def __call__(self, requests: Sequence[Request]) -> list[Reply | InputError]:
        keys = list(map(digest, requests))
        found: dict[str, Reply | InputError] = {**_stored(keys)}
        if lacking := {k: r for k, r in zip(keys, requests, strict=True) if k not in found}:
            endpoint = Endpoint.from_environment(self.retries)
            for request, reply in endpoint.replies(self._still_wanted(lacking)):
                found[digest(request)] = reply
                if isinstance(reply, Reply):
                    self._keep(request, reply)
            # Of two that arrived at once, the stored one holds for everybody.
            found |= _stored(list(lacking))
        if not found.keys() >= set(keys):
            raise runner.Abandoned
        return [found[key] for key in keys]

    def _still_wanted(self, requests: dict[str, Request]) -> Iterator[Request]:
        for key, request in requests.items():
            if self.job and not runner.is_running(self.job):
                return
            if not _stored([key]):
                yield request

    def _keep(self, request: Request, reply: Reply) -> None:
        job = self.job and Job.objects.filter(pk=self.job.pk).only("pk").first()  # If not deleted.
        row = StoredReply(
            project_id=current_project(), digest=digest(request), job=job, **asdict(reply)
        )
        StoredReply.objects.bulk_create([row], ignore_conflicts=True)
        self.usage.calls += 1
        self.usage.input_tokens += reply.input_tokens
        self.usage.output_tokens += reply.output_tokens


def forecast(requests: Iterable[Request]) -> str:
    """How many calls they take, in words."""
    keys = set(map(digest, requests))
    calls = len(keys) - len(_stored(list(keys)))
    return amount(calls, "call") if calls else "no call, as every reply is stored"


def _stored(keys: list[str]) -> dict[str, Reply]:
    names = [each.name for each in fields(Reply)]
    own = StoredReply.objects.filter(project=current_project())  # A command may have no scope.
    return {
        key: Reply(*values)
        for some in runner.in_chunks(keys, _A_QUERY)
        for key, *values in own.filter(digest__in=some).values_list("digest", *names)
    }
