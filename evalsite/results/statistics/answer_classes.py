"""The classes into which a distribution sorts a question's answers."""

from bisect import bisect_left
from collections.abc import Sequence

from evalsite.protocol.kinds.edit import Edit
from evalsite.protocol.kinds.ranking import Ranking
from evalsite.protocol.question import Option, Question

# A pair's outcomes in a ranking, as the first output's share of the win.
PAIR_SHARES = (1.0, 0.5, 0.0)
OUTCOMES = {1.0: ("win", "Preferred"), 0.5: ("tie", "Tied"), 0.0: ("loss", "Not preferred")}
BEST_WORST = (
    Option(value="best", label="Best", score=1),
    Option(value="middle", label="Neither", score=0),
    Option(value="worst", label="Worst", score=-1),
)
# The highest edit rate of each class but the last.
EDIT_LIMITS = (0, 10, 25, 50)
EDIT_CLASSES = (
    Option(value="0", label="Unchanged", score=0),
    *(Option(value=str(top), label=f"TER up to {top}", score=-top) for top in EDIT_LIMITS[1:]),
    Option(value="more", label=f"TER above {EDIT_LIMITS[-1]}", score=-100),
)


def classes(question: Question) -> Sequence[Option]:
    """A higher score is better. A preference is seen from the side of each row's system."""
    if isinstance(question, Ranking):
        ranks = range(1, question.outputs + 1)
        by_rank = [Option(value=str(n), label=f"Rank {n}", score=-n) for n in ranks]
        return BEST_WORST if question.best_worst else by_rank
    if question.outputs == 2:
        return [
            Option(value=OUTCOMES[s][0], label=OUTCOMES[s][1], score=s) for s in shares(question)
        ]
    return EDIT_CLASSES if isinstance(question, Edit) else question.options


def shares(question: Question) -> Sequence[float]:
    """For each outcome of a pair, side A's share of the win."""
    if isinstance(question, Ranking):
        return PAIR_SHARES
    return [question.score(option.value) or 0.0 for option in question.options]


def class_of(question: Question, answer: str, score: float | None) -> int | None:
    """The index in `classes` of an answer that is not blank, if it falls under exactly one."""
    if isinstance(question, Edit):
        return bisect_left(EDIT_LIMITS, score or 0)
    return question.place(answer)
