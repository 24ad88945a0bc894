"""The key that chooses each option."""

import re
from collections.abc import Sequence

from evalsite.protocol.question import Question

DIGITS, LETTERS = "1234567890", "qwertyuiopasdfghjklzxcvbnm"
RANKING_KEYS = "123456abcdef"
_NUMBER = re.compile(r"[-−–]?\d+(?:[.,]\d+)?")


def keys(questions: Sequence[Question]) -> list[list[str]]:
    """For each question, a key an option, or "" once they have run out.

    A label with a number has that digit or a letter, never another digit, so several questions may
    share digits. Other options have their values' first characters where those are free.
    """
    digits = [_digits(question) for question in questions]
    ranked = any(question.outputs > 2 for question in questions)
    taken = {key for own in digits for key in own or ()} | set(RANKING_KEYS if ranked else ())
    free = [key for key in LETTERS + DIGITS if key not in taken]
    found = []
    for question, numbered in zip(questions, digits, strict=True):
        own = numbered or [option.value[0].lower() for option in question.buttons]
        if numbered or len(set(own) & set(free)) < len(own):
            spare = (key for key in free if key in LETTERS or not numbered)
            own = [digit or next(spare, "") for digit in numbered or [""] * len(own)]
        free = [key for key in free if key not in own]
        found.append(own)
    return found


def _digits(question: Question) -> list[str] | None:
    """None if no label has a number. Digits serve only if each number is one, and none repeats."""
    numbers = [_NUMBER.findall(option.label) for option in question.buttons]
    found = [number for some in numbers for number in some]
    if not found:
        return None
    if question.several:  # A digit that it shared could not tell ticking from moving on.
        return [""] * len(numbers)
    if max(map(len, found)) > 1 or max(map(len, numbers)) > 1 or len(set(found)) < len(found):
        return [""] * len(numbers)
    return [str(int(some[0])) if some else "" for some in numbers]
