"""Each workload, and three inputs that are hard to merge with a tolerance, at two sizes."""

import math
from collections.abc import Iterator
from copy import deepcopy

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkUnstructuredGrid

from .. import datasets, oracles, workloads
from ..arrays import Array, generate, indices
from ..bench import Bench
from ..job import Job, merge
from ..results import Record


def chain(count: int) -> Job:
    """Points along a line, each in reach of the next alone: every second one survives."""

    def make() -> vtkUnstructuredGrid:
        line = generate("float32", (count, 3), lambda part: np.outer(indices(part), (1, 0, 0)), 3)
        return datasets.vertices(line)

    return Job(
        "tolerance-chain",
        make,
        merge(1.5),
        oracle=lambda grid: oracles.merged_vertices(
            grid, np.arange(0, count, 2), np.arange(count) // 2
        ),
    )


def crowd(count: int) -> Job:
    """Random points in the unit cube, and a tolerance that leaves a few dozen."""
    tolerance = 0.4

    def rows(part: slice) -> Array:
        return np.random.default_rng(part.start).random((part.stop - part.start, 3), np.float32)

    return Job(
        "tolerance-crowd",
        lambda: datasets.vertices(generate("float32", (count, 3), rows, 3)),
        merge(tolerance),
        oracle=lambda grid: oracles.greedy_merge(grid, tolerance),
    )


def outlier(count: int) -> Job:
    """One point 10^12 away, then a lattice in the unit cube twice over, with a little noise."""
    sites = count // 2
    side = math.ceil(sites ** (1 / 3))

    def rows(part: slice) -> Array:
        ids = indices(part)
        lattice = np.stack(np.unravel_index((ids - 1) % sites, (side,) * 3), axis=1) / side
        noise = np.random.default_rng(part.start).uniform(-2e-6, 2e-6, lattice.shape)
        return np.where(ids[:, None] == 0, 1e12, lattice + noise)

    return Job(
        "tolerance-outlier",
        lambda: datasets.vertices(generate("float32", (count, 3), rows, 3)),
        merge(1e-5),
        oracle=lambda grid: oracles.merged_vertices(
            grid, np.arange(sites + 1), np.append(0, 1 + np.arange(count - 1) % sites)
        ),
    )


def run(bench: Bench) -> Iterator[Record]:
    """Yields each job's small size, then its large one."""
    divisor = bench.options.divisor
    for name in filter(bench.options.selects, workloads.STANDARD):
        yield bench.compare(workloads.STANDARD[name].job(divisor, share=0.1)).record
        yield deepcopy(bench.standard(name).record)
    count = max(100, 10**6 // divisor**3)
    for make in chain, crowd, outlier:
        for job in make(count), make(10 * count):
            if bench.options.selects(job.name):
                yield bench.compare(job).record
