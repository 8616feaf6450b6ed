"""Inputs that outgrow 32-bit indices and counts, built so that the answer is known."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from model import Mesh, view
from vtkmodules.vtkCommonDataModel import vtkImageData

from .. import datasets, oracles
from ..arrays import Array, generate
from ..bench import Bench
from ..case import Case
from ..job import Job, histogram, threshold
from ..results import Record
from ..workloads import divided

_HISTOGRAM_SIDE = 1630
_THRESHOLD_SIDE = 1300


def huge_histogram(side: int) -> Job:
    """Planes of one value each. One bin counts past 2^32, and eight others fill only beyond it."""
    planes: Array = np.full(side, 7, np.uint8)
    planes[0] = 0
    planes[-8:] = np.arange(248, 256)
    expected = oracles.table(
        bin_extents=oracles.bin_centres(0, 255, 256), bin_values=np.bincount(planes) * side**2
    )
    return Job(
        "huge-histogram",
        lambda: datasets.image(
            side, f=generate("uint8", (side,) * 3, lambda z: planes[z, None, None])
        ),
        histogram(256),
        oracle=lambda _: expected,
        rounded=("bin_extents",),
    )


def huge_threshold(side: int) -> Job:
    """Three cubes pass: at the start, in the middle, and across cell and point 2^31 to the end."""
    edge = side // 16
    starts = (0, side // 2, side - edge)

    def make() -> vtkImageData:
        f = generate("uint8", (side,) * 3, lambda _: 0)
        cube = np.random.default_rng(0).integers(100, 200, (edge,) * 3)
        for start in starts:
            span = slice(start, start + edge)
            view(f).reshape(side, side, side)[span, span, span] = cube
        return datasets.image(side, f=f)

    def expected(image: vtkImageData) -> Mesh:
        z, y, x = np.concatenate(
            [start + np.indices((edge - 1,) * 3).reshape(3, -1) for start in starts], axis=1
        )
        return oracles.voxels(image, x + (side - 1) * (y + (side - 1) * z), original_ids=True)

    plain = threshold(100, 200)
    operation = replace(plain, settings={**plain.settings, "PassOriginalIds": True})
    return Job("huge-threshold", make, operation, oracle=expected)


def _measure(bench: Bench, job: Job) -> Record:
    case = Case(job, bench.options)
    case.time_peer()
    del case.record.runs["numpy"]  # It was told the answer.
    for backend in bench.backends:
        case.time_once(backend)
    return case.record


def run(bench: Bench) -> Iterator[Record]:
    for make, side in (huge_histogram, _HISTOGRAM_SIDE), (huge_threshold, _THRESHOLD_SIDE):
        job = make(max(32, divided(side, bench.options.divisor)))
        if bench.options.selects(job.name):
            yield _measure(bench, job)
