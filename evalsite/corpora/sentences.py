"""What a sentence must be for the built-in systems, checked without loading a parser."""

import re
from collections.abc import Sequence

from evalsite.core.errors import InputError

MAX_TOKENS = 200

# Words and single marks: close to what the parser counts, and the same in every process.
_TOKEN = re.compile(r"\w+|[^\w\s]")


def check_sentence(text: str) -> None:
    """Raise InputError for an empty or overlong sentence. The caller adds the row."""
    count = len(_TOKEN.findall(text))
    if not count:
        raise InputError("The sentence is empty.")
    if count > MAX_TOKENS:
        raise InputError(
            f"The sentence has {count} tokens (words and punctuation marks), and the limit is "
            f"{MAX_TOKENS}. Split or shorten it."
        )


def check_sentences(sentences: Sequence[str], count: int) -> None:
    if len(sentences) != count:
        wanted = "An intersection needs exactly two sentences."
        raise InputError(wanted if count == 2 else "A reduction needs exactly one sentence.")
    for sentence in sentences:
        check_sentence(sentence)
