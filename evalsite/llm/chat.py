"""What goes to a chat endpoint, and what comes back."""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import regex
from pydantic import Field, StringConstraints

from evalsite.core.errors import InputError
from evalsite.core.validation import Count, Model, Text

# The body of a call to /chat/completions.
Request = dict[str, Any]
Limit = Annotated[int, Field(strict=True, ge=1, lt=2**31)]

# The values of finish_reason that providers give to a whole reply, and to those that are not.
FINISHED = ("stop", "eos", "eos_token", "stop_sequence", "end_turn")
CUT_OFF, FILTERED = ("length", "model_length", "max_tokens"), "content_filter"
REASONING = {
    **{f"<{tag}>": f"</{tag}>" for tag in ("think", "thinking", "thought")},
    "[THINK]": "[/THINK]",
}
# A shorter prompt, in words, fits any context. A smaller count of tokens is no real count.
LONG_PROMPT, SMALLEST_CONTEXT = 500, 64
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")


class Sampling(Model):
    """A model and how it writes. What is left out is not sent, since each server refuses some."""

    model: Annotated[Text, StringConstraints(strip_whitespace=True, max_length=200)] = ""
    temperature: Annotated[float, Field(strict=True, ge=0, le=2)] | None = None
    seed: Count | None = None
    max_tokens: Limit | None = None
    max_completion_tokens: Limit | None = None

    def request(self, text: str, **more: Any) -> Request:
        given = self.model_dump(include=set(Sampling.model_fields), exclude_none=True)
        return {**given, "messages": [{"role": "user", "content": text}], **more}


def digest(request: Request) -> str:
    return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Reply:
    """What the endpoint sent, with any reasoning still in its `text`."""

    text: str
    finish_reason: str = "stop"
    refusal: str = ""
    input_tokens: int = 0
    output_tokens: int = 0

    def answer_to(self, request: Request) -> str:
        """The text exactly as it came, but for its reasoning and its kind of line ends.

        Raises InputError unless the model saw the whole prompt, and answered to the end.
        """
        if fault := self._server_fault(request) or self._model_fault():
            raise InputError(fault)
        text = _without_reasoning(re.sub("\r\n?", "\n", self.text), _prompt(request))
        if not text.strip():
            only = "holds only the model's reasoning" if self.text.strip() else "was empty"
            raise InputError(f"The reply {only}.")
        return text

    def can_be_reused(self, request: Request) -> bool:
        """A fault of the server's may be over by the next time, so such a reply is asked anew."""
        return not self._server_fault(request)

    def _server_fault(self, request: Request) -> str:
        if _was_truncated(_prompt(request), self.input_tokens):
            return (
                f"The server cut the prompt short: it read only {self.input_tokens:,} tokens. Give "
                "the model a larger context, in Ollama by OLLAMA_CONTEXT_LENGTH."
            )
        if self.refusal or self._ending in (*FINISHED, *CUT_OFF, FILTERED):
            return ""
        reason = f"“{self.finish_reason[:100]}”" if self.finish_reason else "missing"
        return f"The endpoint broke off the reply: its finish_reason is {reason}."

    def _model_fault(self) -> str:
        if self.refusal:
            return f"The model refused: {self.refusal[:300]}"
        if self._ending in CUT_OFF:
            return "The reply was cut off at the limit on its length."
        if self._ending == FILTERED:
            return f"The endpoint's content filter refused the reply ({self.finish_reason[:100]})."
        return ""

    @property
    def _ending(self) -> str:
        """Gemini adds a cause, as in “content_filter: RECITATION”."""
        return self.finish_reason.partition(":")[0].lower()


def _prompt(request: Request) -> str:
    return "\n".join(message["content"] for message in request["messages"])


def _without_reasoning(text: str, prompt: str) -> str:
    """Reasoning stands at the start. If the chat template opened it, only its end is marked."""
    while True:
        start = text.lstrip()
        closing = next((end for tag, end in REASONING.items() if start.startswith(tag)), None)
        if closing is None:
            before, closing, _ = text.partition("</think>")
            if not closing or "<think>" in before:
                return text
            if closing in prompt:
                raise InputError(
                    "Both the prompt and the reply hold </think>, so it is unclear whether the "
                    "reply begins with reasoning."
                )
        text = re.sub(r"\A(?:\s*\n| *)", "", text.partition(closing)[2])


def _was_truncated(prompt: str, tokens: int) -> bool:
    """Whether a server that counted so many `tokens` cannot have read all of a long prompt."""
    # A word takes a token at least, and so do three characters of a script without spaces.
    fewest = len(prompt.split()) + len(_UNSPACED.findall(prompt)) // 3
    if fewest < LONG_PROMPT or tokens < SMALLEST_CONTEXT:
        return False
    fills_a_context = any(abs(tokens - 2**power) <= 4 for power in range(9, 21))
    return tokens < fewest * (1.15 if fills_a_context else 0.9)


# For each request, its reply or why there is none.
Ask = Callable[[Sequence[Request]], list[Reply | InputError]]
