"""Options, value types and cell types that the standard workloads do not have."""

from collections.abc import Iterator
from dataclasses import replace

from .. import datasets, fields
from ..bench import Bench
from ..job import Job, Operation, histogram, merge, threshold
from ..results import Record
from ..workloads import divided


def _with(operation: Operation, **settings: float) -> Operation:
    return replace(operation, settings={**operation.settings, **settings})


def _jobs(divisor: int) -> list[Job]:
    image, grid, small = (divided(side, divisor) for side in (256, 200, 128))
    centres = ("bin_extents",)
    return [
        Job(
            "histogram-averages",
            lambda: datasets.image(
                image,
                f=fields.doubles(image, 1),
                v=fields.doubles(image, 3),
                t=fields.doubles(image, 9),
            ),
            _with(histogram(256), CalculateAverages=True),
            target=2,
            rounded=(*centres, "_total", "_average"),
        ),
        Job(
            "histogram-magnitude",
            lambda: datasets.image(image, f=fields.doubles(image, 3)),
            _with(histogram(256), Component=3),
            rounded=centres,
        ),
        Job(
            "histogram-bytes",
            lambda: datasets.image(2 * image, f=fields.noise(2 * image)),
            histogram(256),
            rounded=centres,
        ),
        Job(
            "merge-average",
            lambda: datasets.loose_hexahedra(grid),
            _with(merge(0), AveragePointData=True),
        ),
        Job("merge-shuffled", lambda: datasets.shuffled_soup(10 * grid), merge(0, polydata=True)),
        Job("mixed-threshold", lambda: datasets.mixed_cells(grid), threshold(0, 2)),
        Job("mixed-merge", lambda: datasets.loose(datasets.mixed_cells(small)), merge(0)),
        Job(
            "polyhedra-threshold",
            lambda: datasets.as_polyhedra(datasets.hexahedra(small, f=fields.gyroid(small))),
            threshold(0, 2),
        ),
        Job(
            "polyhedra-merge",
            lambda: datasets.as_polyhedra(datasets.loose_hexahedra(small)),
            merge(0),
            stock_changes_input=True,
        ),
    ]


def run(bench: Bench) -> Iterator[Record]:
    for job in _jobs(bench.options.divisor):
        if bench.options.selects(job.name):
            case = bench.compare(job)
            case.time_cold("auto")
            yield case.record
