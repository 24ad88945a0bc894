"""What a sentence must be for the built-in systems, checked without loading a parser."""

import re
from collections.abc import Sequence

from evalsite.core.errors import InputError

MAX_SENTENCES = 6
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


def check_sentences(sentences: Sequence[str], count: int, most: int = 0) -> None:
    """There must be exactly `count` of them, or from `count` to `most`."""
    if not count <= len(sentences) <= (most or count):
        if count == 1:
            raise InputError("A reduction needs exactly one sentence.")
        wanted = f"two to {most}" if most else "exactly two"
        raise InputError(f"This intersection needs {wanted} sentences, and has {len(sentences)}.")
    for sentence in sentences:
        check_sentence(sentence)
