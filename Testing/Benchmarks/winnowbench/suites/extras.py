"""Jobs that no stock filter does, on the standard image, beside NumPy."""

from collections.abc import Iterator

from vtkwinnow import vtkWinnowGroupStatistics, vtkWinnowHistogram, vtkWinnowThreshold

from .. import datasets, fields, oracles
from ..bench import Bench
from ..job import Job, Operation
from ..results import Record
from ..workloads import IMAGE_SIDE, divided

_MASK_MODE = 1


def label_list(side: int) -> Job:
    wanted = tuple(range(0, fields.LABEL_COUNT, fields.LABEL_COUNT // 50))
    settings = {"ThresholdFunction": vtkWinnowThreshold.THRESHOLD_IN_LIST}
    return Job(
        "label-list",
        lambda: datasets.image(side, labels=fields.labels(side)),
        Operation(vtkWinnowThreshold, arrays=("labels",), settings=settings, values=wanted),
        oracle=lambda image: oracles.label_list(image, wanted),
    )


def mask(side: int) -> Job:
    lower, upper = 1.2, 2
    settings = {"LowerThreshold": lower, "UpperThreshold": upper, "OutputMode": _MASK_MODE}
    return Job(
        "mask",
        lambda: datasets.image(side, f=fields.gyroid(side)),
        Operation(vtkWinnowThreshold, arrays=("f",), settings=settings),
        oracle=lambda image: oracles.mask(image, lower, upper),
        shared=("f",),
    )


def weighted_histogram(side: int) -> Job:
    bins = 256
    return Job(
        "weighted-histogram",
        lambda: datasets.image(side, f=fields.gyroid(side), weights=fields.weights(side)),
        Operation(
            vtkWinnowHistogram, arrays=("f",), settings={"BinCount": bins, "WeightArray": "weights"}
        ),
        oracle=lambda image: oracles.weighted_histogram(image, bins),
        rounded=("bin_extents", "bin_values"),
    )


def group_statistics(side: int) -> Job:
    return Job(
        "group-statistics",
        lambda: datasets.image(side, f=fields.gyroid(side), labels=fields.labels(side)),
        Operation(vtkWinnowGroupStatistics, arrays=("f", "labels")),
        oracle=oracles.group_statistics,
        # The least and greatest are here as 0 and -0 are equally right.
        rounded=("sum", "mean", "stddev", "min", "max", "median"),
    )


def run(bench: Bench) -> Iterator[Record]:
    side = divided(IMAGE_SIDE, bench.options.divisor)
    for job in (make(side) for make in (label_list, mask, weighted_histogram, group_statistics)):
        if bench.options.selects(job.name):
            yield bench.compare(job).record
