"""The quality rules that a batch fixes at launch."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, StrictBool

from evalsite.core.validation import Share, whole

# Below so many answers, neither speed nor sameness says anything.
ANSWERS_FOR_SPEED = 10
ANSWERS_FOR_SAMENESS = 20


@dataclass(frozen=True)
class Conduct:
    """What an annotator has done so far. `patterns` counts their distinct sets of answers."""

    answered: int
    fast: int
    patterns: int
    gold_seen: int
    gold_missed: int


@dataclass(frozen=True)
class Rules:
    """The limits on its fields hold where a study file gives them."""

    practice: StrictBool = True
    qualification_items: Annotated[int, whole(0, 30)] = 0
    qualification_accuracy: Share = 0.75
    gold_every: Annotated[int, whole(0, 1000)] = 8
    gold_misses: Annotated[int, whole(1, 1000)] = 3
    gold_accuracy: Share = 0.7
    min_seconds: Annotated[float, Field(ge=0, le=3600)] = 2.0
    exclude_fast: StrictBool = False
    exclude_constant: StrictBool = False
    reoffers: Annotated[int, whole(0, 20)] = 2

    @property
    def excludes(self) -> bool:
        return bool(self.gold_every) or self.exclude_fast or self.exclude_constant

    def flags(self, conduct: Conduct) -> dict[str, str]:
        """What is amiss, by the name of the check."""
        flags = {}
        missed, seen = conduct.gold_missed, conduct.gold_seen
        if missed >= self.gold_misses and (seen - missed) / seen < self.gold_accuracy:
            flags["gold"] = f"missed {missed} of {seen} gold item{'s' if seen > 1 else ''}"
        if conduct.answered >= ANSWERS_FOR_SPEED and conduct.fast * 2 > conduct.answered:
            flags["fast"] = f"most answers took under {self.min_seconds:g} seconds"
        if conduct.answered >= ANSWERS_FOR_SAMENESS and conduct.patterns == 1:
            flags["constant"] = "gave the same answer every time"
        return flags

    def reason_to_exclude(self, conduct: Conduct) -> str:
        binding = {"gold": True, "fast": self.exclude_fast, "constant": self.exclude_constant}
        return "; ".join(text for name, text in self.flags(conduct).items() if binding[name])


NO_CHECKS = Rules(practice=False, gold_every=0)
