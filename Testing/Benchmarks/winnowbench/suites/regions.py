"""Connected regions, a scan through to its pores, and a case through to its materials' means."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import create
import numpy as np
import vtkwinnow
from model import CELLS, GHOSTS, HIDDEN_CELL, Array, Mesh, Table, view
from scipy import ndimage
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkImageData
from vtkmodules.vtkFiltersCore import vtkConnectivityFilter, vtkPointDataToCellData
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter

from .. import datasets, fields, filters, oracles, workloads
from ..arrays import generate
from ..bench import Bench
from ..job import Job, Operation, threshold
from ..results import Record
from . import merges

_PORE = 1.7
_ALL = {"ExtractionMode": 5, "ColorRegions": True}


def _kept_hexahedra(divisor: int) -> vtkDataObject:
    job = workloads.STANDARD["threshold-hex"].job(divisor)
    return _kept(job.operation, job.make_input())


def _kept_tetrahedra(divisor: int) -> vtkDataObject:
    mesh = datasets.shuffled_tetrahedra(workloads.divided(140, divisor))
    return _kept(replace(threshold(0, 2), association=CELLS), mesh)


def _kept(operation: Operation, data: vtkDataObject) -> vtkDataObject:
    return filters.through(filters.winnow(operation, data, "cpu"), data)


def _stock_regions(data: vtkDataObject) -> vtkDataObject:
    regions = vtkConnectivityFilter()
    filters.apply(regions, _ALL)
    if hasattr(regions, "CompressArraysOff"):
        regions.CompressArraysOff()
    return filters.through(regions, data)


def _scan(side: int) -> vtkImageData:
    smooth = view(fields.gyroid(side)).reshape((side,) * 3)

    def noisy(z: slice) -> np.ndarray:
        return smooth[z] + np.random.default_rng(z.start).random(smooth[z].shape, np.float32)

    return datasets.image(side, f=generate("float32", smooth.shape, noisy))


def _label(scan: vtkImageData) -> np.ndarray:
    f = view(scan.GetPointData().GetArray("f")).reshape(scan.GetDimensions())
    return np.asarray(ndimage.label(np.greater_equal(f, _PORE, signature="dd->?"))[0])


def _scipy_labels(scan: vtkImageData) -> Mesh:
    ids = _label(scan).reshape(-1, 1) - 1
    hidden = Array(GHOSTS, (ids < 0).view(np.uint8) * np.uint8(HIDDEN_CELL))
    return Mesh("vtkImageData", None, None, [], [hidden, Array("RegionId", ids, roles=(0,))], [])


def _scipy_pores(scan: vtkImageData) -> Table:
    labels, step = _label(scan), scan.GetSpacing()[0]
    places = np.nonzero(labels)
    ids = labels[places] - 1
    counts = np.bincount(ids)
    centres = np.stack([np.bincount(ids, axis) / counts for axis in places[::-1]], axis=1)
    boxes = [
        [e for s in box[::-1] for e in (s.start, s.stop)] for box in ndimage.find_objects(labels)
    ]
    bounds = (np.array(boxes) - 0.5) * step
    return oracles.table(
        count=counts, size=counts * step**3, centroid=centres * step, bounds=bounds
    )


def _materials(divisor: int) -> vtkDataObject:
    grid = workloads.STANDARD["threshold-hex"].job(divisor).make_input()
    labels = view(fields.labels(round(grid.GetNumberOfCells() ** (1 / 3)))) % 10
    return create.attach(grid, cell={"material": labels})


def _stock_means(grid: vtkDataObject) -> vtkDataObject:
    """The quickest way that stock has leaves the last step to NumPy."""
    sizes, means = vtkCellSizeFilter(), vtkPointDataToCellData()
    filters.apply(sizes, {f"Compute{name}": False for name in ("VertexCount", "Length", "Area")})
    means.ProcessAllArraysOff()
    means.AddPointDataArray("f")
    cells = filters.through(means, filters.through(sizes, grid)).GetCellData()
    labels, volumes, f = (view(cells.GetArray(name)) for name in ("material", "Volume", "f"))
    totals, sums = np.bincount(labels, volumes), np.bincount(labels, volumes * f)
    occurs = totals > 0
    return create.table(weight=totals[occurs], weighted_mean=sums[occurs] / totals[occurs])


def _decomposed_case(divisor: int) -> vtkDataObject:
    case = datasets.touching_blocks(max(252 // divisor, 20), (4, 4, 4))
    for block in map(case.GetBlock, range(case.GetNumberOfBlocks())):
        count = block.GetNumberOfCells()
        material = (np.arange(count) * 10 // count).astype(np.int32)
        # Stock would round the cells' means of a float array.
        f = view(block.GetPointData().GetArray("f")).astype(float)
        create.attach(block, point={"f": f}, cell={"material": material})
    return case


def _stock_table(case: vtkDataObject) -> vtkDataObject:
    whole = merges.append(case, merges=True)
    return _stock_means(filters.through(filters.stock(threshold(0, 2), whole), whole))


def _jobs(divisor: int) -> list[Job]:
    regions = partial(
        Job,
        operation=Operation(vtkwinnow.vtkWinnowConnectivity, settings=_ALL),
        stock_routes={"stock": _stock_regions},
        any_point_order=True,
    )
    voxels = {"SamplesAsVoxels": True, "OutputMode": 1}
    labels = Operation(
        vtkwinnow.vtkWinnowConnectivity,
        own_settings={"ExtractionMode": 5, "Adjacency": 2, "OutputMode": 1},
        before=replace(threshold(_PORE, np.inf), own_settings=voxels),
    )
    statistics = partial(Operation, vtkwinnow.vtkWinnowGroupStatistics)
    pores = statistics(
        arrays=("", "RegionId"),
        association=CELLS,
        own_settings={"ComputeGeometry": True},
        before=labels,
    )
    means = statistics(
        arrays=("f", "material"),
        association=vtkDataObject.FIELD_ASSOCIATION_POINTS_THEN_CELLS,
        own_settings={"WeightByCellSize": True},
    )
    scan = partial(_scan, workloads.divided(workloads.IMAGE_SIDE, divisor))
    geometry, weighted = ("size", "centroid", "bounds"), ("weight", "weighted_mean")
    return [
        regions("regions-hex", partial(_kept_hexahedra, divisor)),
        regions("regions-tets", partial(_kept_tetrahedra, divisor)),
        Job("regions-scan", scan, labels, _scipy_labels, only=(GHOSTS, "RegionId"), shared=("f",)),
        Job("pores-table", scan, pores, _scipy_pores, only=("count", *geometry), rounded=geometry),
        Job(
            "materials",
            partial(_materials, divisor),
            means,
            stock_routes={"stock": _stock_means},
            only=weighted,
            rounded=weighted,
        ),
        Job(
            "case-table",
            partial(_decomposed_case, divisor),
            replace(means, before=replace(threshold(0, 2), before=merges.OF_BLOCKS)),
            stock_routes={"stock": _stock_table},
            only=weighted,
            rounded=weighted,
        ),
    ]


def run(bench: Bench) -> Iterator[Record]:
    for job in _jobs(bench.options.divisor):
        if bench.options.selects(job.name):
            yield bench.compare(job).record
