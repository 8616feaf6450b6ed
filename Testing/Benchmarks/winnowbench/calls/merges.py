"""Rows for merge_points. The items are points."""

from functools import partial
from typing import Any

import vtkwinnow
from vtkmodules.vtkFiltersCore import (
    vtkAppendFilter,
    vtkStaticCleanPolyData,
    vtkStaticCleanUnstructuredGrid,
)

from . import inputs
from .rows import Call, Case, add, counts, shape, stock, update


def _clean(size: int, make: Any, tolerance: float = 0, average: bool = False) -> Case:
    mesh = make(size)
    # With a tolerance, stock's threads choose the survivors in their own order.
    figures = counts if tolerance else shape
    ours = partial(
        vtkwinnow.merge_points, mesh, absolute_tolerance=tolerance, average_point_data=average
    )
    peers = stock(
        vtkStaticCleanPolyData if mesh.IsA("vtkPolyData") else vtkStaticCleanUnstructuredGrid,
        mesh,
        figures,
        ToleranceIsAbsolute=True,
        AbsoluteTolerance=tolerance,
        AveragePointData=average,
    )
    return Case(Call(ours, figures), peers, 0.15 if tolerance else 1e-6)


def _cloud(size: int, neighbours: float) -> Case:
    """A point has so many others within the tolerance."""
    return _clean(size, inputs.cloud, (neighbours / size / 4.19) ** (1 / 3))


def _blocks(size: int, kind: str, merging: bool) -> Case:
    blocks = inputs.KINDS[kind](size)

    def by_stock() -> Any:
        append = vtkAppendFilter()
        for index in range(blocks.GetNumberOfBlocks()):
            append.AddInputData(blocks.GetBlock(index))
        append.Update()
        grid = append.GetOutput()
        return update(vtkStaticCleanUnstructuredGrid, grid) if merging else grid

    ours = partial(vtkwinnow.merge_points, blocks, merge_blocks=True, point_merging=merging)
    return Case(Call(ours, shape), {"vtkAppendFilter": Call(by_stock, shape)})


add("merge/soup", _clean, inputs.soup)
add("merge/soup/tolerance", _clean, partial(inputs.soup, jitter=2e-6), 1e-5)
add("merge/loose-hexahedra", _clean, inputs.loose_hexahedra)
add("merge/loose-hexahedra/average", _clean, inputs.loose_hexahedra, average=True)
for kind in "hexahedra", "triangles", "polyhedra":
    add(f"merge/{kind}/nothing-to-merge", _clean, inputs.KINDS[kind])
add("merge/cloud", _clean, inputs.cloud)
add("merge/cloud/sparse", _cloud, 0.1)
add("merge/cloud/dense", _cloud, 8)
add("merge/cloud/crowded", _cloud, 100)
for kind in "blocks", "small-blocks":
    add(f"merge/{kind}", _blocks, kind, True)
    add(f"merge/{kind}/append", _blocks, kind, False)
