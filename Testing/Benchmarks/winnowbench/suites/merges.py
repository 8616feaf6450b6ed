"""Whole meshes: blocks merged into one, and a soup that is repaired and checked."""

from collections.abc import Iterator
from functools import partial

import vtkwinnow
from vtkmodules import vtkFiltersCore as stock
from vtkmodules.vtkCommonDataModel import vtkDataObject

from .. import datasets, workloads
from ..bench import Bench
from ..filters import through
from ..job import Job, Operation
from ..results import Record

OF_BLOCKS = Operation(vtkwinnow.vtkWinnowMergePoints, own_settings={"MergeBlocks": True})


def append(data: vtkDataObject, *, merges: bool) -> vtkDataObject:
    append = stock.vtkAppendFilter()
    append.SetMergePoints(merges)
    for index in range(data.GetNumberOfBlocks()):
        append.AddInputData(data.GetBlock(index))
    append.Update()
    return append.GetOutput()


def _append_and_clean(data: vtkDataObject) -> vtkDataObject:
    return through(stock.vtkStaticCleanUnstructuredGrid(), append(data, merges=False))


def _clean_and_check(data: vtkDataObject) -> vtkDataObject:
    merged = through(stock.vtkStaticCleanPolyData(), data)
    repaired = through(stock.vtkRemoveDuplicatePolys(), merged)
    edges = stock.vtkFeatureEdges()
    edges.FeatureEdgesOff()
    through(edges, repaired)
    return repaired


def _jobs(divisor: int) -> list[Job]:
    cells = max(252 // divisor, 20)
    blocks = partial(
        Job,
        operation=OF_BLOCKS,
        stock_routes={"stock-append": partial(append, merges=True), "stock": _append_and_clean},
    )
    repairs = "RemoveDuplicateCells", "RemoveDegenerateCells", "CountEdges"
    return [
        blocks("merge-blocks", partial(datasets.touching_blocks, cells, (4, 4, 4))),
        blocks("merge-small-blocks", partial(datasets.touching_blocks, cells, (10, 10, 20))),
        Job(
            "repair-soup",
            partial(datasets.flawed_soup, workloads.divided(3000, divisor)),
            Operation(vtkwinnow.vtkWinnowMergePoints, own_settings=dict.fromkeys(repairs, True)),
            stock_routes={"stock": _clean_and_check},
        ),
    ]


def run(bench: Bench) -> Iterator[Record]:
    for job in _jobs(bench.options.divisor):
        if bench.options.selects(job.name):
            yield bench.compare(job).record
