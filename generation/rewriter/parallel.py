"""Using several cores by giving each a share of a batch, which scales better than splitting the
models' small matrix products. CTranslate2 releases the GIL, and its threads share the weights.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

MAX_DEFAULT_CORES = 4

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    """OMP_NUM_THREADS if it is set, and otherwise the cores that this process may use."""
    setting = os.environ.get("OMP_NUM_THREADS", "")
    if setting.isdecimal() and int(setting):
        return int(setting)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_DEFAULT_CORES)


def in_parallel(work: Callable[[Sequence[T]], list[R]], items: Sequence[T]) -> list[R]:
    """The same as `work(items)`, for a function that gives one result for each item."""
    count = min(cores(), len(items))
    if count < 2:
        return work(items)
    results: list[Any] = [None] * len(items)
    with ThreadPoolExecutor(count) as pool:
        for start, share in enumerate(pool.map(work, (items[at::count] for at in range(count)))):
            results[start::count] = share
    return results
