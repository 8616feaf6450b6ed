"""Outputs as snapshots, and as fingerprints: snapshots so small that they can stay in memory."""

import zlib
from collections import Counter
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise

import numpy as np
from compare import same
from model import Array as Column
from model import Cells, Mesh, Table, look, read_array
from vtkmodules.vtkCommonDataModel import VTK_CONVEX_POINT_SET, VTK_POLYHEDRON, vtkDataObject
from vtkmodules.vtkFiltersCore import vtkAppendFilter

from .arrays import Array
from .parallel import map_slices


class RunFailed(Exception):
    """A run gave an error or a wrong result, so its time must not be reported."""


def _blocks(data: vtkDataObject) -> list[vtkDataObject]:
    return [data.GetBlock(index) for index in range(data.GetNumberOfBlocks())]


def counts(data: vtkDataObject) -> dict[str, int]:
    if data.IsA("vtkMultiBlockDataSet"):
        total: Counter[str] = Counter()
        for block in _blocks(data):
            total.update(counts(block))
        return dict(total)
    if data.IsA("vtkTable"):
        return {"rows": data.GetNumberOfRows()}
    return {"points": data.GetNumberOfPoints(), "cells": data.GetNumberOfCells()}


def _with_faces_as_arrays(grid: vtkDataObject) -> Mesh:
    """`look` would read the faces of polyhedra one by one."""
    if hasattr(grid, "GetPolyhedronFaces"):
        lists = grid.GetPolyhedronFaces(), grid.GetPolyhedronFaceLocations()
        stored = [
            a for each in lists for a in (each.GetOffsetsArray(), each.GetConnectivityArray())
        ]
    else:
        stored = [grid.GetFaces(), grid.GetFaceLocations()]
    bare = grid.NewInstance()
    bare.ShallowCopy(grid)
    bare.SetCells(VTK_CONVEX_POINT_SET, grid.GetCells())
    mesh = look(bare)
    for index, array in enumerate(map(read_array, stored)):
        ids = array.values.astype(np.int64, copy=False)
        mesh.cell_data.append(replace(array, name=f"faces {index}", values=ids, type=None))
    return mesh


def snapshot(data: vtkDataObject) -> Mesh | Table:
    is_grid = data.IsA("vtkUnstructuredGrid") and data.GetNumberOfCells() > 0
    if is_grid and data.GetCellType(0) == VTK_POLYHEDRON:
        return _with_faces_as_arrays(data)
    if not data.IsA("vtkMultiBlockDataSet"):
        return look(data)
    # Joined first: VTK's Python layer takes quadratic time over thousands of arrays.
    joined, sizes = vtkAppendFilter(), []
    for block in _blocks(data):
        joined.AddInputData(block)
        sizes.append(counts(block))
    joined.Update()
    return replace(look(joined.GetOutput()), layout={"blocks": sizes})


def size_in_bytes(data: Mesh | Table, without: tuple[str, ...] = ()) -> int:
    if isinstance(data, Table):
        return sum(column.values.nbytes for column in data.columns)
    arrays = filter(None, [data.points, *data.point_data, *data.cell_data])
    parts = [array.values for array in arrays if array.name not in without]
    if data.cells:
        parts += [data.cells.offsets, data.cells.ids]
    if data.kind == "vtkUnstructuredGrid":
        parts.append(data.cells.types)
    return sum(part.nbytes for part in parts)


def _checksum(values: Array, rows: Array | None = None) -> Array:
    def crc(part: slice) -> int:
        chosen = values[part] if rows is None else values.take(rows[part], axis=0)
        return zlib.crc32(chosen.ravel().data)

    total = zlib.crc32(repr(map_slices(crc, len(values if rows is None else rows))).encode())
    return np.array([f"{values.dtype}{list(values.shape)} crc {total:08x}"], object)


def fingerprint(data: Mesh | Table, any_point_order: bool) -> Mesh | Table:
    """A mesh with a checksum in place of each array. A table is small already."""
    if isinstance(data, Table):
        return deepcopy(data)
    cells = data.cells
    corners = cells.ids if any_point_order else None
    if cells:
        ids = cells.ids[:0] if any_point_order else cells.ids
        cells = Cells(*map(_checksum, (cells.types, cells.offsets, ids)), cells.faces)
    return replace(
        data,
        points=data.points and replace(data.points, values=_checksum(data.points.values, corners)),
        cells=cells,
        point_data=[replace(a, values=_checksum(a.values, corners)) for a in data.point_data],
        cell_data=[replace(a, values=_checksum(a.values)) for a in data.cell_data],
    )


def _mixed(hashes: Array) -> Array:
    return np.asarray((hashes ^ hashes >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15))


def _hash_of_rows(arrays: list[Array], count: int) -> Array:
    hashes: Array = np.zeros(count, np.uint64)
    for column in (column for values in arrays for column in values.T):
        hashes = _mixed(hashes + column.astype(np.float64).view(np.uint64))
    return hashes


def fingerprint_of_faces(surface: Mesh) -> Mesh:
    """One checksum of the faces with their winding, points and data, in whatever order."""
    cells, xyz = surface.cells, surface.points.values
    on_points, on_cells = (
        [array.values for array in sorted(arrays, key=lambda array: array.name)]
        for arrays in (surface.point_data, surface.cell_data)
    )
    corners = _hash_of_rows([xyz, *on_points], len(xyz))[cells.ids]
    following = np.roll(corners, -1)
    following[cells.offsets[1:] - 1] = corners[cells.offsets[:-1]]
    faces = np.add.reduceat(_mixed(_mixed(corners) + following), cells.offsets[:-1])
    total = _mixed(faces + _hash_of_rows(on_cells, len(faces))).sum()
    layout = {"points": len(xyz), "faces": len(faces), "sum": int(total)}
    return Mesh(surface.kind, None, None, [], [], [], layout)


def fingerprint_of_cover(mesh: Mesh) -> Table:
    """Within 1%: the sides of the bounds, and a surface's area or the mean of a grid's points."""
    xyz, cells = mesh.points.values, mesh.cells

    def summary(part: slice) -> list[Array]:
        # NumPy is slow to reduce rows of three.
        axes = np.ascontiguousarray(xyz[part].T)
        return [axes.min(axis=1), axes.max(axis=1), axes.sum(axis=1, dtype=float)]

    def area(part: slice) -> float:
        offsets = cells.offsets[part.start : part.stop + 1]
        sizes, total = np.diff(offsets), 0.0
        for size in np.flatnonzero(np.bincount(sizes)):
            starts = offsets[:-1][sizes == size]
            corners = [xyz.take(cells.ids[starts + n], axis=0).T for n in range(size)]
            arms = [np.subtract(c, corners[0], dtype=float, order="C") for c in corners[1:]]
            normals = np.zeros((3, len(starts)))
            for left, right in pairwise(arms):
                for axis in range(3):
                    one, other = (axis + 1) % 3, (axis + 2) % 3
                    normals[axis] += left[one] * right[other] - left[other] * right[one]
            total += np.sqrt(np.square(normals).sum(axis=0)).sum() / 2
        return total

    least, most, sums = np.array(map_slices(summary, len(xyz), 8)).transpose(1, 0, 2)
    found = [most.max(axis=0) - least.min(axis=0)]
    if mesh.kind == "vtkPolyData":
        found.append([sum(map_slices(area, len(cells.types), 16))])
    else:
        found.append(sums.sum(axis=0) / len(xyz))
    values = np.concatenate(found, dtype=float)[:, None]
    return Table([Column("cover", values, slack=0.01 * np.abs(values))], [])


def require_equal(actual: Mesh | Table, expected: Mesh | Table, source: str) -> None:
    try:
        same(actual, expected)
    except AssertionError as difference:
        raise RunFailed(f"differs from {source} in {difference}") from None
