"""What the writer is asked. Adapters are trained on this wording, so it must not change."""

from collections.abc import Sequence

_LABELS = "ABCDEF"
# The writer's answer for sentences that share no claim.
NOTHING = "None"


def intersect(sentences: Sequence[str]) -> str:
    listed = " ".join(f"{_LABELS[at]}: {sentence}" for at, sentence in enumerate(sentences))
    return f"{listed} {'Both' if len(sentences) == 2 else 'All'} say:"
