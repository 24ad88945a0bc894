"""The operator's chat endpoint. Only the environment says where it is."""

import hashlib
import logging
import os
import random
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import anyio
import httpx
from anyio.from_thread import start_blocking_portal

from evalsite.core.errors import InputError, Stop
from evalsite.llm.chat import Reply, Request
from evalsite.llm.responses import CallError, read_reply

if TYPE_CHECKING:
    from openai import AsyncOpenAI

NOT_SET = (
    "No endpoint for language models is set, so nothing is sent. Set OPENAI_BASE_URL, such as "
    "http://127.0.0.1:11434/v1, and OPENAI_API_KEY if it needs one, for the site and its workers."
)
CONCURRENCY, MAX_CONCURRENCY = 16, 256
TIMEOUT, MAX_TIMEOUT, CONNECT_TIMEOUT = 300, 86_400, 10
# With the backoff, these make about 40 seconds of waiting, unless the server asks for more.
RETRIES, MAX_BACKOFF, MAX_RETRY_AFTER = 8, 8, 3600
# How often it is asked whether the work was cancelled, and how long calls then get to finish.
POLL_SECONDS, GRACE_SECONDS = 0.5, 2

# Statuses of our own, for calls that got no response.
UNREACHABLE, TIMED_OUT = 0, 1
RETRIED = (UNREACHABLE, 408, 409, 429, *range(500, 600))
# These can be caused by one text, such as a flagged or overlong one. Any other stops the work.
MAY_CONCERN_ONE_TEXT = (TIMED_OUT, 400, 403, 408, 413, 422, 500)
FAILURES_BEFORE_PROBE = 3
PROBE = [{"role": "user", "content": "Reply with the word OK."}]

log = logging.getLogger(__name__)


def is_set() -> bool:
    return bool(os.environ.get("OPENAI_BASE_URL", "").strip())


def endpoint_id() -> str:
    """Tells one endpoint from another. A password or a query in its address does not count."""
    url = os.environ.get("OPENAI_BASE_URL", "").strip().partition("?")[0]
    return hashlib.sha256(re.sub("//[^/]*@", "//", url).rstrip("/").encode()).hexdigest()


@dataclass(frozen=True)
class Endpoint:
    """`timeout` limits one attempt, and `max_retry_after` the pause that a server can ask for."""

    url: str = field(repr=False)  # It may hold a password.
    key: str = field(default="", repr=False)
    concurrency: int = CONCURRENCY
    timeout: float = TIMEOUT
    retries: int = RETRIES
    max_retry_after: float = MAX_RETRY_AFTER

    def __post_init__(self) -> None:
        if not self.url:  # The client would fall back on OpenAI's own address.
            raise Stop(NOT_SET)
        if not self.url.startswith(("http://", "https://")):
            raise Stop("OPENAI_BASE_URL must start with http:// or https://.")
        try:
            httpx.URL(self.url)
        except httpx.InvalidURL:  # Its message may quote a password.
            raise Stop("OPENAI_BASE_URL is no address. Check its host and port.") from None
        if not (self.key.isascii() and self.key.isprintable()):
            raise Stop("OPENAI_API_KEY holds a character that no key has. Copy it again.")

    @classmethod
    def from_environment(cls) -> "Endpoint":
        return cls(
            os.environ.get("OPENAI_BASE_URL", "").strip(),
            os.environ.get("OPENAI_API_KEY", "").strip(),
            _number_setting("EVALSITE_CALLS", CONCURRENCY, MAX_CONCURRENCY),
            _number_setting("EVALSITE_CALL_TIMEOUT", TIMEOUT, MAX_TIMEOUT),
        )

    def replies(
        self, requests: Iterable[Request], cancelled: Callable[[], bool] = lambda: False
    ) -> Iterator[tuple[Request, Reply | InputError]]:
        """Each request with its reply or its own failure, in the order in which they arrive.

        Providers give the same status for a bad text as for an unknown model or setting. After a
        few failures in a row, a call with a harmless text therefore shows which of the two it is.
        """
        failures, probed = 0, False
        for request, result in self._results(requests, cancelled):
            failures = failures + 1 if isinstance(result, CallError) else 0
            if failures == FAILURES_BEFORE_PROBE and isinstance(result, CallError) and not probed:
                probed = True
                for _, probe in self._results([request | {"messages": PROBE}], cancelled):
                    if isinstance(probe, CallError) and probe.status == result.status:
                        raise Stop(f"{result} A short test prompt failed in the same way.")
            yield request, result

    def _results(
        self, requests: Iterable[Request], cancelled: Callable[[], bool]
    ) -> Iterator[tuple[Request, Reply | CallError]]:
        """A call starts only when the caller has dealt with an earlier reply, so a crash loses at
        most `concurrency` replies. Before it raises, it waits for the calls that are paid for."""
        import openai  # It takes a second or two, which web processes are spared.

        left, fatal = iter(requests), None
        running: dict[Future[Reply], Request] = {}
        client = openai.AsyncOpenAI(
            base_url=self.url,
            api_key=self.key or "none",  # The client insists on one, and local servers ignore it.
            timeout=openai.Timeout(None, connect=CONNECT_TIMEOUT),
            max_retries=0,  # Its own retries miss an error inside a 200, and a long Retry-After.
        )
        with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
            try:
                while not cancelled():
                    while not fatal and len(running) < self.concurrency:
                        if (request := next(left, None)) is None:
                            break
                        running[portal.start_task_soon(self._call, client, request)] = request
                    if not running:
                        break
                    if done := wait(running, POLL_SECONDS, FIRST_COMPLETED).done:
                        call = done.pop()
                        request, error = running.pop(call), call.exception()
                        if error is None or isinstance(error, CallError):
                            yield request, error or call.result()
                        else:
                            fatal = fatal or error
                for call in wait(running, GRACE_SECONDS).done:
                    if call.exception() is None:
                        yield running[call], call.result()
            finally:
                for call in running:
                    call.cancel()  # This closes its connection, so the server can stop too.
        if fatal:
            raise fatal

    async def _call(self, client: "AsyncOpenAI", request: Request) -> Reply:
        """Raises CallError for what may concern only this request, and otherwise Stop."""
        attempt = 0
        while True:
            try:
                return await self._attempt(client, request)
            except CallError as error:
                if error.status in RETRIED and attempt < self.retries:
                    await anyio.sleep(self._pause(error, attempt))
                elif error.status in MAY_CONCERN_ONE_TEXT:
                    raise
                else:
                    raise Stop(str(error)) from None
            attempt += 1

    async def _attempt(self, client: "AsyncOpenAI", request: Request) -> Reply:
        import openai

        try:
            with anyio.fail_after(self.timeout):
                raw = await client.chat.completions.with_raw_response.create(**request)
        except openai.APIStatusError as error:
            return read_reply(error.response, self.key)
        except TimeoutError:
            raise CallError(
                f"The endpoint gave no reply within {self.timeout:g} s. Raise "
                "EVALSITE_CALL_TIMEOUT, or lower EVALSITE_CALLS if the server queues its calls.",
                TIMED_OUT,
            ) from None
        except openai.APIConnectionError:  # Its message may quote a password.
            message = "The endpoint cannot be reached. Check OPENAI_BASE_URL."
            raise CallError(message, UNREACHABLE) from None
        return read_reply(raw.http_response, self.key)

    def _pause(self, error: CallError, attempt: int) -> float:
        if not error.wait:
            return min(0.5 * 2**attempt, MAX_BACKOFF) * random.uniform(0.75, 1)
        if error.wait > self.max_retry_after:
            raise Stop(f"{error} It asks for a pause of {error.wait:,.0f} s. Try again after that.")
        if error.wait > MAX_BACKOFF:
            log.warning("Waiting %.0f s, as the endpoint asks. %s", error.wait, error)
        return error.wait


def _number_setting(name: str, default: int, highest: int) -> int:
    given = os.environ.get(name, "").strip() or str(default)
    if not (given.isdecimal() and 1 <= int(given) <= highest):
        raise Stop(f"{name} must be a whole number from 1 to {highest:,}.")
    return int(given)
