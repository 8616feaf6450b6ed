"""Two shapes of real data: many blocks, and many arrays of which little is kept."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from model import view

from .. import datasets, fields
from ..bench import Bench
from ..job import Job, histogram, merge, threshold
from ..results import Record
from ..workloads import divided


def _bound_that_keeps(share: float, side: int) -> float:
    """The value that f reaches at all corners of this share of the cells."""
    least = view(fields.gyroid(side)).reshape(side, side, side)
    least = np.minimum(least[1:], least[:-1])
    least = np.minimum(least[:, 1:], least[:, :-1])
    least = np.minimum(least[:, :, 1:], least[:, :, :-1])
    return float(np.quantile(least, 1 - share))


def run(bench: Bench) -> Iterator[Record]:
    divisor = bench.options.divisor
    side = divided(200, divisor)
    blocks = cache(lambda: datasets.blocks(divided(2000, divisor**2)))
    large = cache(lambda: datasets.touching_blocks(divided(252, divisor), (4, 4, 4)))
    jobs = [
        Job("64-blocks-threshold", large, threshold(0, 2), target=2),
        Job("64-blocks-histogram", large, histogram(256), rounded=("bin_extents",)),
        Job("blocks-threshold", blocks, threshold(0, 2)),
        Job("blocks-merge", blocks, merge(0)),
        Job("blocks-histogram", blocks, histogram(256), rounded=("bin_extents",)),
        Job(
            "arrays-threshold",
            lambda: datasets.many_arrays(side),
            threshold(_bound_that_keeps(0.05, side), 2),
        ),
    ]
    for job in jobs:
        if bench.options.selects(job.name):
            case = bench.compare(job)
            case.time_cold("auto")
            yield case.record
