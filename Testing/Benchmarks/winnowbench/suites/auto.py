"""Auto against both backends, from a thousand cells to a hundred million."""

from collections.abc import Iterator

from .. import workloads
from ..bench import Bench
from ..job import Job
from ..results import Record
from .extras import group_statistics

# Above this the peers take too long, and the backends check each other.
_MOST_CELLS_FOR_PEER = 10**6


def _jobs(cells: int) -> list[Job]:
    side = 1 + round(cells ** (1 / 3))
    return [
        workloads.threshold_image(side),
        workloads.threshold_hex(side),
        workloads.merge_soup(1 + round((cells / 2) ** 0.5)),
        workloads.histogram_image(side),
        group_statistics(side),
    ]


def _measure(bench: Bench, job: Job, cells: int) -> Record:
    case = bench.compare(job, peer=cells <= _MOST_CELLS_FOR_PEER)
    case.time_cold("auto")
    return case.record


def run(bench: Bench) -> Iterator[Record]:
    most = max(10**3, 10**8 // bench.options.divisor**3)
    for cells in (10**power for power in range(3, 9) if 10**power <= most):
        for job in _jobs(cells):
            if bench.options.selects(job.name):
                yield _measure(bench, job, cells)
