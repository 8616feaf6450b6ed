"""Threads for the untimed work. NumPy and zlib release the interpreter lock."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

CORES = len(os.sched_getaffinity(0))
_VALUES_PER_TASK = 1 << 20
_pool = ThreadPoolExecutor(CORES)


def map_slices(work: Callable[[slice], T], rows: int, row_size: int = 1) -> list[T]:
    """Calls `work` on consecutive slices of `rows` rows. The cuts do not depend on the machine."""
    step = max(1, _VALUES_PER_TASK // row_size)
    slices = [slice(start, min(start + step, rows)) for start in range(0, rows, step)]
    return list(_pool.map(work, slices) if len(slices) > 1 else map(work, slices))
