"""An output in runs of text, to show what people marked or changed in it."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np

from evalsite.protocol.kinds.edit import Edit
from evalsite.protocol.question import Question

# A piece of text, and how it is shown: "same", "deleted", "inserted", or one of MARKED.
Run = tuple[str, str]
MARKED = ("same", "one", "two", "many")


def runs(question: Question, answer: str, output: str) -> list[Run]:
    """One person's answer."""
    if isinstance(question, Edit):
        # Of a replacement, the old words come first.
        stretches = groupby(question.changes(answer, output), lambda run: run[1] == "same")
        return [run for _, own in stretches for run in sorted(own, key=lambda run: run[1])]
    return marked_by([[(span.start, span.end) for span in question.spans(answer)]], output)


def marked_by(people: Iterable[Iterable[tuple[int | None, int | None]]], output: str) -> list[Run]:
    """By how many people marked each character, from the start and end of each one's marks."""
    counts = np.zeros(len(output), int)
    for spans in people:
        own = np.zeros(len(output), bool)
        for start, end in spans:
            own[start or 0 : end or 0] = True
        counts += own
    letters = zip(output, counts.clip(0, len(MARKED) - 1).tolist(), strict=True)
    pieces = groupby(letters, lambda pair: pair[1])
    return [("".join(letter for letter, _ in run), MARKED[count]) for count, run in pieces]
