"""The operator's chat endpoint. Only the environment says where it is."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from queue import SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING, Any

import httpx

from evalsite.core.errors import InputError, Stop
from evalsite.core.validation import storable
from evalsite.llm.chat import Reply, Request

if TYPE_CHECKING:
    import openai

NOT_SET = (
    "No endpoint for language models is set, so nothing is sent. Set OPENAI_BASE_URL, such as "
    "http://127.0.0.1:11434/v1, and OPENAI_API_KEY if it needs one, for the site and its workers."
)
CALLS_AT_ONCE, MOST_AT_ONCE = 16, 256
# With the client's backoff, about 40 seconds of waiting unless the server asks for more.
RETRIES = 8
# These say something of one request. Any other status would meet every later call too.
OF_ONE_REQUEST = (400, 413, 422, 500)


def is_set() -> bool:
    return bool(os.environ.get("OPENAI_BASE_URL", "").strip())


@dataclass(frozen=True)
class Endpoint:
    url: str = field(repr=False)  # It may hold a password.
    key: str = field(default="", repr=False)
    at_once: int = CALLS_AT_ONCE
    retries: int = RETRIES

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
    def from_environment(cls, retries: int = RETRIES) -> "Endpoint":
        url, key, calls = (
            os.environ.get(name, "").strip()
            for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "EVALSITE_CALLS")
        )
        if calls and not (calls.isdecimal() and 1 <= int(calls) <= MOST_AT_ONCE):
            raise Stop(f"EVALSITE_CALLS must be a whole number from 1 to {MOST_AT_ONCE}.")
        return cls(url, key, int(calls or CALLS_AT_ONCE), retries)

    def replies(self, requests: Iterable[Request]) -> Iterator[tuple[Request, Reply | InputError]]:
        """In the order in which they arrive.

        A call starts only when the caller has dealt with an earlier reply, so that a crash loses
        at most `at_once`. Before it raises, it waits for those under way, which are paid for.
        """
        client, left, under_way, fatal = _client(self), iter(requests), 0, None
        arrived: SimpleQueue[tuple[Request, Reply | Exception]] = SimpleQueue()

        def call(request: Request) -> None:
            try:
                arrived.put((request, self._call(client, request)))
            except Exception as error:
                arrived.put((request, error))

        while True:
            while not fatal and under_way < self.at_once and (request := next(left, None)):
                Thread(target=call, args=[request], daemon=True).start()  # Ctrl-C need not wait.
                under_way += 1
            if not under_way:
                break
            request, result = arrived.get()
            under_way -= 1
            if isinstance(result, Reply | InputError) and not isinstance(result, Stop):
                yield request, result
            else:
                fatal = fatal or result
        if fatal:
            raise fatal

    def _call(self, client: "openai.OpenAI", request: Request) -> Reply:
        import openai

        try:
            response = client.chat.completions.with_raw_response.create(**request)
        except openai.APIStatusError as error:
            raise self._refusal(error) from None
        except openai.APITimeoutError:
            raise Stop("The endpoint did not answer in time.") from None
        except openai.APIConnectionError:
            raise Stop("The endpoint cannot be reached. Check OPENAI_BASE_URL.") from None
        try:
            body = response.http_response.json()
            if body.get("error"):  # Gateways pass on a provider's error with the status 200.
                raise InputError(f"The endpoint answered: {self._said(body['error'])}")
            return _reply(body)
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Stop(
                "The endpoint's answer is no chat completion. Does OPENAI_BASE_URL end in /v1?"
            ) from None

    def _refusal(self, error: "openai.APIStatusError") -> InputError:
        status, said = error.status_code, self._said(error.body)
        # Some give 400 for a wrong key. Their messages may quote a part of it.
        if status == 401 or (status in (400, 403) and re.search("api.?key", said, re.IGNORECASE)):
            return Stop("The endpoint does not accept the key. Check OPENAI_API_KEY.")
        message = f"The endpoint answered {status}: {said}"
        if status == 404:
            message += " Check the model's name, and OPENAI_BASE_URL."
        return InputError(message) if status in OF_ONE_REQUEST else Stop(message)

    def _said(self, body: Any) -> str:
        text = storable(body.get("message", body) if isinstance(body, dict) else body)
        text = text.replace(self.key, "[the key]") if self.key else text
        return f"{' '.join(text.split())[:300].rstrip('.') or 'no reason given'}."


@cache
def _client(endpoint: Endpoint) -> "openai.OpenAI":
    import openai  # It takes a second or two, which web processes are spared.

    key = endpoint.key or "none"  # The client insists on one, and local servers ignore it.
    return openai.OpenAI(base_url=endpoint.url, api_key=key, max_retries=endpoint.retries)


def _reply(body: dict[str, Any]) -> Reply:
    choice, usage = body["choices"][0], body.get("usage") or {}
    if choice.get("finish_reason") in ("error", "abort"):  # No reply, so it is not stored.
        raise InputError("The endpoint broke off the reply.")
    content = choice["message"].get("content")
    if isinstance(content, list):  # Some servers give parts, with the reasoning among them.
        content = "".join(part["text"] for part in content if part["type"] == "text")
    return Reply(
        storable(content),
        storable(choice.get("finish_reason")),
        storable(choice["message"].get("refusal")),
        int(usage.get("prompt_tokens") or 0),
        int(usage.get("completion_tokens") or 0),
    )
