"""The analysis plan: the choices that must be made before anyone sees the ratings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from evalsite.core.errors import InputError

MEANS = ("harmonic", "arithmetic")
INTERVALS = ("smoothed", "percentile")
MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Plan:
    """Stored as `dataclasses.asdict` of it.

    `mean` combines the views of a source into its validity. `drop_outlier` drops the answer
    furthest from its group's mean. `oracle` names the systems of the oracle combination.
    `intervals` is their method: percentiles of the bootstrap, smoothed towards both ends of the
    scale or plain. `measure` names the one that ranks the systems; by default it is the first.
    """

    seed: int = 0
    mean: str = "harmonic"
    drop_outlier: bool = False
    oracle: tuple[str, ...] = ()
    intervals: str = INTERVALS[0]
    measure: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.seed, int) or not 0 <= self.seed <= MAX_SEED:
            raise InputError(f"The seed must be a whole number from 0 to {MAX_SEED}.")
        if self.mean not in MEANS:
            raise InputError(f"The mean over premises must be {' or '.join(MEANS)}.")
        if self.intervals not in INTERVALS:
            raise InputError(f"The intervals must be {' or '.join(INTERVALS)}.")
        if len(set(self.oracle)) == 1:
            raise InputError("An oracle combination needs at least two systems.")

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Plan":
        fields: dict[str, Any] = {**data, "oracle": tuple(data.get("oracle", ()))}
        return cls(**fields)
