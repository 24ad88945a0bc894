"""What goes to a chat endpoint, and what comes back."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, StringConstraints

from evalsite.core.errors import InputError
from evalsite.core.validation import Count, Model, Text

# The body of a call to /chat/completions.
Request = dict[str, Any]
Limit = Annotated[int, Field(strict=True, ge=1, lt=2**31)]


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
    text: str
    finish_reason: str = "stop"
    refusal: str = ""
    input_tokens: int = 0
    output_tokens: int = 0

    def whole_text(self) -> str:
        """Raises InputError unless the model answered, and to the end."""
        if self.refusal:
            raise InputError(f"The model refused: {self.refusal[:300]}")
        if self.finish_reason == "length":
            raise InputError("The reply was cut off at the limit on its length.")
        if self.finish_reason == "content_filter":
            raise InputError("The endpoint's content filter refused the reply.")
        if not self.text.strip():
            raise InputError("The reply was empty.")
        return self.text.strip()


# For each request, its reply or why there is none.
Ask = Callable[[Sequence[Request]], list[Reply | InputError]]
