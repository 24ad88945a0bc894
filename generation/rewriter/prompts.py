"""What the writer is asked. Adapters are trained on this wording, so it must not change."""

from collections.abc import Sequence
from dataclasses import dataclass

from generation.rewriter.overlap import Overlap, overlaps
from generation.rewriter.pretrained import BASE

_LABELS = "ABCDEF"
# The writer's answer for sentences that share no claim.
NOTHING = "None"


@dataclass(frozen=True)
class Prompt:
    """`overlaps` says for each character how far the other sentences have its word too."""

    text: str
    overlaps: tuple[Overlap, ...]

    def tokens(self) -> list[tuple[int, Overlap]]:
        """Each token's id, with the overlap of its last character."""
        encoding = BASE.tokenizer.encode(self.text)
        found = [self.overlaps[end - 1] if end else Overlap.NO_WORD for _, end in encoding.offsets]
        return list(zip(encoding.ids, found, strict=True))


def intersect(sentences: Sequence[str]) -> Prompt:
    text = ""
    found: list[Overlap] = []
    for label, sentence, own in zip(_LABELS, sentences, overlaps(sentences), strict=False):
        text += f"{label}: "
        found += [Overlap.NO_WORD] * (len(text) - len(found)) + own
        text += f"{sentence} "
    text += "Both say:" if len(sentences) == 2 else "All say:"
    return Prompt(text, tuple(found + [Overlap.NO_WORD] * (len(text) - len(found))))
