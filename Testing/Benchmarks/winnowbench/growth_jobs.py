"""Jobs that grow in something other than their cells: partitions, values, arrays, labels, ranks."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isqrt
from typing import Any

import create
import numpy as np
import vtkwinnow
from model import CELLS, POINTS, look
from vtkmodules.vtkParallelCore import vtkMultiProcessController

# A filter that is ready to run, and whether its output is right.
Prepared = tuple[vtkwinnow.vtkWinnowFilter, Callable[[Any], bool]]


@dataclass(frozen=True)
class GrowthJob:
    prepare: Callable[[int], Prepared]
    size: int
    ranks: int = 1


def rank_and_count() -> tuple[int, int]:
    world = vtkMultiProcessController.GetGlobalController()
    return (world.GetLocalProcessId(), world.GetNumberOfProcesses()) if world else (0, 1)


def _filter(kind: str, data: Any, association: int) -> Any:
    algorithm = getattr(vtkwinnow, f"vtkWinnow{kind}")()
    algorithm.SetInputDataObject(data)
    algorithm.SetInputArrayToProcess(0, 0, 0, association, "v")
    return algorithm


def _counts(data: Any, points: int) -> Prepared:
    return _filter(
        "Histogram", data, POINTS
    ), lambda table: sum(look(table)["bin_values"]) == points


def interleaved_ids(points: int) -> Prepared:
    """In four partitions, or in one a rank. No point is shared."""
    rank, ranks = rank_and_count()
    step = ranks if ranks > 1 else 4
    pieces = []
    for first in [rank] if ranks > 1 else range(step):
        ids = np.arange(first, points, step)
        xyz = np.zeros((len(ids), 3), np.float32)
        pieces.append(create.poly(xyz, point={"v": ids.astype(np.float32), "ids": ids}))
        pieces[-1].GetPointData().SetActiveGlobalIds("ids")
    return _counts(create.partitions(*pieces), points)


def tiles(count: int) -> Prepared:
    """Images of 5 x 5 points, which share their edges."""
    columns = isqrt(count)
    rows = count // columns
    corners = [(4 * x, 4 * y, 0) for x in range(columns) for y in range(rows)]
    pieces = [create.image((5, 5, 1), first=at, point={"v": np.arange(25.0)}) for at in corners]
    return _counts(create.partitions(*pieces), (4 * columns + 1) * (4 * rows + 1))


def listed_values(values: int) -> Prepared:
    """With a block for every 50 values."""
    labels = np.arange(values // 50 * 50).reshape(-1, 50)
    threshold = _filter("Threshold", create.blocks(*map(create.samples, labels)), CELLS)
    threshold.SetThresholdFunction(threshold.THRESHOLD_IN_LIST)
    for value in range(0, 2 * values, 2):
        threshold.AddValue(value)
    return threshold, lambda blocks: blocks.GetNumberOfCells() == labels.size // 2


def _averages(others: dict[str, Any]) -> Prepared:
    histogram = _filter("Histogram", create.samples(np.arange(100), **others), CELLS)
    histogram.CalculateAveragesOn()
    return (
        histogram,
        lambda table: (
            all((column.values == 1).all() for column in look(table).columns[3::2])
            and table.GetNumberOfColumns() == 2 + 2 * len(others)
        ),
    )


def averaged_components(count: int) -> Prepared:
    return _averages({"wide": np.ones((100, count))})


def averaged_arrays(count: int) -> Prepared:
    return _averages({f"array {index}": np.ones(100) for index in range(count)})


def carried_arrays(count: int) -> Prepared:
    arrays = {f"array {index}": np.ones(100) for index in range(count)}
    threshold = _filter("Threshold", create.samples(np.arange(100), **arrays), CELLS)
    threshold.SetLowerThreshold(50)
    return (
        threshold,
        lambda grid: [len(a.values) for a in look(grid).cell_data] == [50] * (count + 1),
    )


def percentiles(count: int) -> Prepared:
    statistics = _filter("GroupStatistics", create.samples(np.arange(101)), CELLS)
    wanted = np.linspace(0, 100, count)
    statistics.SetPercentiles(wanted.tolist())
    return statistics, lambda table: np.allclose(
        [column.values.item() for column in look(table).columns[8:]], wanted
    )


def labels(count: int) -> Prepared:
    """Each has the values 0, 1 and 2, dealt out among the ranks."""
    rank, ranks = rank_and_count()
    own = np.arange(rank, 3 * count, ranks)
    statistics = _filter("GroupStatistics", create.samples(own % 3, label=own // 3), CELLS)
    statistics.SetInputArrayToProcess(1, 0, 0, CELLS, "label")
    return statistics, lambda table: look(table)["median"] == [1] * count


JOBS = {
    "interleaved-ids": GrowthJob(interleaved_ids, 10_000_000),
    "interleaved-ids-2-ranks": GrowthJob(interleaved_ids, 134_400_000, 2),
    "partitions": GrowthJob(tiles, 40_000),
    "listed-values": GrowthJob(listed_values, 100_000),
    "averaged-components": GrowthJob(averaged_components, 20_000),
    "averaged-arrays": GrowthJob(averaged_arrays, 10_000),
    "carried-arrays": GrowthJob(carried_arrays, 10_000),
    "percentiles": GrowthJob(percentiles, 20_000),
    "labels": GrowthJob(labels, 1_000_000),
    "labels-3-ranks": GrowthJob(labels, 1_000_000, 3),
}
