"""Reading the HTTP response of a chat endpoint, in the forms that different providers give it."""

import re
from contextlib import suppress
from typing import Any

from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from evalsite.core.errors import InputError, Stop
from evalsite.core.validation import storable
from evalsite.llm.chat import Reply

NO_COMPLETION = "The endpoint's answer is no chat completion. Does OPENAI_BASE_URL end in /v1?"
WRONG_KEY = "The endpoint does not accept the key. Check OPENAI_API_KEY."


class CallError(InputError):
    """A call that gave no reply. `wait` is the pause that the server asked for, in seconds."""

    def __init__(self, message: str, status: int, wait: float | None = None) -> None:
        super().__init__(message)
        self.status, self.wait = status, wait


def read_reply(response: Any, key: str) -> Reply:
    """From the client's HTTP response. Raises CallError or Stop. No message holds the `key`."""
    try:
        body = response.json()
    except (ValueError, RecursionError):
        body = response.text
    if isinstance(body, list) and body:  # Gemini puts its errors in a list.
        body = body[0]
    if not response.is_success:
        error = body.get("error", body) if isinstance(body, dict) else body
        raise _failure(response, response.status_code, error, key)
    try:
        # Gateways such as OpenRouter pass on a provider's error with the status 200.
        if error := body.get("error") or body["choices"][0].get("error"):
            code = str(error.get("code")) if isinstance(error, dict) else ""
            status = int(code) if re.fullmatch(r"[45]\d\d", code) else 400
            raise _failure(response, 429 if "rate_limit" in code else status, error, key)
        return _reply(body)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise Stop(NO_COMPLETION) from None


def _reply(body: dict[str, Any]) -> Reply:
    choice, usage = body["choices"][0], body.get("usage") or {}
    message = choice.get("message") or {}  # A filtered choice may have none.
    content = message.get("content")
    if isinstance(content, list):  # Some servers give parts, with the reasoning among them.
        content = "".join(part["text"] for part in content if part["type"] == "text")
    return Reply(
        storable(content),
        storable(choice.get("finish_reason")),
        storable(message.get("refusal")),
        int(usage.get("prompt_tokens") or 0),
        int(usage.get("completion_tokens") or 0),
    )


def _failure(response: Any, status: int, error: Any, key: str) -> InputError:
    text = storable(error.get("message", error) if isinstance(error, dict) else error)
    text = text.replace(key, "[the key]") if key else text
    # Some give 400 for a wrong key. Their messages may quote a part of it.
    if status == 401 or (status in (400, 403) and re.search("api.?key", text, re.IGNORECASE)):
        return Stop(WRONG_KEY)
    said = " ".join(text.split())[:300].rstrip(".") or "no reason given"
    shown = f" {status}" if status != 400 or not response.is_success else ""
    advice = " Check the model's name, and OPENAI_BASE_URL." if status == 404 else ""
    return CallError(f"The endpoint answered{shown}: {said}.{advice}", status, _wait(response))


def _wait(response: Any) -> float | None:
    """OpenAI and Azure also give it in milliseconds, and some servers give a fraction."""
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", value := response.headers.get(header, "")):
            return float(value) * unit
    with suppress(InvalidHeader, ValueError, OverflowError):
        return Retry().parse_retry_after(value)  # A date.
    return None
