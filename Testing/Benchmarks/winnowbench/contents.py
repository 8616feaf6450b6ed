"""A data object as named NumPy arrays."""

from collections import Counter
from typing import TypeAlias

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkDataObject, vtkFieldData
from vtkmodules.vtkFiltersCore import vtkAppendFilter

from .arrays import Array, view
from .parallel import map_slices

Contents: TypeAlias = dict[str, Array]


def _arrays(prefix: str, data: vtkFieldData) -> Contents:
    arrays = (data.GetArray(index) for index in range(data.GetNumberOfArrays()))
    return {prefix + array.GetName(): view(array) for array in arrays}


def _cells(cells: vtkCellArray) -> Contents:
    return {
        "offsets": view(cells.GetOffsetsArray()).astype(np.int64, copy=False),
        "connectivity": view(cells.GetConnectivityArray()).astype(np.int64, copy=False),
    }


def _cell_types(grid: vtkDataObject) -> Array:
    try:
        return view(grid.GetCellTypes())
    except TypeError:  # Before VTK 9.6, that name belongs to another method.
        return view(grid.GetCellTypesArray())


def _blocks(data: vtkDataObject) -> list[vtkDataObject]:
    return [data.GetBlock(index) for index in range(data.GetNumberOfBlocks())]


def contents(data: vtkDataObject) -> Contents:
    if data.IsA("vtkMultiBlockDataSet"):
        # Joined first: VTK's Python layer takes quadratic time over thousands of arrays.
        joined = vtkAppendFilter()
        sizes = []
        for block in _blocks(data):
            joined.AddInputData(block)
            sizes.append((block.GetNumberOfPoints(), block.GetNumberOfCells()))
        joined.Update()
        return contents(joined.GetOutput()) | {"block sizes": np.array(sizes)}
    if data.IsA("vtkTable"):
        # Stock counts in 32 bits, Winnow in 64.
        return {
            name: values.astype(np.int64) if values.dtype.kind == "i" else values
            for name, values in _arrays("", data.GetRowData()).items()
        }
    if data.GetNumberOfPoints() == 0:
        return {}
    result = _arrays("point ", data.GetPointData()) | _arrays("cell ", data.GetCellData())
    if data.IsA("vtkPointSet"):
        result["points"] = view(data.GetPoints().GetData())
    if data.IsA("vtkPolyData"):
        result |= _cells(data.GetPolys())
    if data.IsA("vtkUnstructuredGrid"):
        result |= _cells(data.GetCells()) | {"types": _cell_types(data)}
    return result


def counts(data: vtkDataObject) -> dict[str, int]:
    if data.IsA("vtkMultiBlockDataSet"):
        total: Counter[str] = Counter()
        for block in _blocks(data):
            total.update(counts(block))
        return dict(total)
    if data.IsA("vtkTable"):
        return {"rows": data.GetNumberOfRows()}
    return {"points": data.GetNumberOfPoints(), "cells": data.GetNumberOfCells()}


def without_point_order(mesh: Contents) -> Contents:
    """The position of every corner of every cell, and the number of points."""
    points, ids = mesh["points"], mesh["connectivity"]
    corners = np.empty((len(ids), 3), points.dtype)

    def gather(part: slice) -> None:
        corners[part] = points.take(ids[part], axis=0)

    map_slices(gather, len(ids))
    return {"corners": corners, "offsets": mesh["offsets"], "point count": np.array([len(points)])}
