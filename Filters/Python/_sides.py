"""The surface of a lattice as vtkDataSetSurfaceFilter gives it: each side has its own points."""

from __future__ import annotations

import numpy as np
import pyvista
from numpy.typing import NDArray
from vtkmodules.vtkCommonCore import vtkIdList
from vtkmodules.vtkCommonDataModel import vtkDataSet, vtkPolyData


def has_sides(mesh: vtkDataSet) -> bool:
    """With hidden cells, that filter too gives faces that share all their points."""
    is_lattice = any(map(mesh.IsA, ("vtkImageData", "vtkRectilinearGrid", "vtkStructuredGrid")))
    return (
        is_lattice
        and mesh.GetDataDimension() == 3
        and not (mesh.HasAnyBlankCells() or mesh.HasAnyBlankPoints())
    )


def _edge_points(shape: NDArray[np.int64]) -> NDArray[np.int64]:
    """The ids of the points on the twelve edges of a lattice."""
    edges = [
        np.ix_(*(np.arange(n) if axis == along else [0, n - 1] for axis, n in enumerate(shape)))
        for along in range(3)
    ]
    return np.concatenate([np.ravel_multi_index(edge, tuple(shape)).ravel() for edge in edges])


def part_sides(faces: vtkPolyData, lattice: vtkDataSet, point_ids: str) -> None:
    """Doubles the points along the edges. The array `point_ids` says where each was."""
    count = faces.GetNumberOfPoints()
    if count == 0:
        return
    corners = pyvista.convert_array(faces.GetPolys().GetConnectivityArray())
    ids = pyvista.convert_array(faces.GetPointData().GetArray(point_ids))
    shape = np.diff(lattice.GetExtent())[::-2] + 1
    # The ids rise, and only the faces along the edges matter.
    is_on_edge = np.zeros(count + 1, bool)
    is_on_edge[np.searchsorted(ids, _edge_points(shape))] = True
    chosen = np.unique(np.flatnonzero(is_on_edge.take(corners)) // 4)
    quads = corners.reshape(-1, 4)[chosen]
    first, opposite = (np.unravel_index(ids[quads[:, corner]], shape) for corner in (0, 2))
    axes = np.where(first[0] == opposite[0], 0, np.where(first[1] == opposite[1], 1, 2))

    owners = np.empty(count, np.int8)
    for axis in range(3):
        owners[quads[axes == axis]] = axis
    face, corner = np.nonzero(owners[quads] != axes[:, None])
    doubles, places = np.unique(quads[face, corner] * np.int64(3) + axes[face], return_inverse=True)
    corners[4 * chosen[face] + corner] = count + places
    faces.GetPolys().Modified()

    sources = vtkIdList()
    for point in (doubles // 3).tolist():
        sources.InsertNextId(point)
    data = faces.GetPointData()
    arrays = map(data.GetAbstractArray, range(data.GetNumberOfArrays()))
    for array in faces.GetPoints().GetData(), *arrays:
        added = array.NewInstance()
        added.SetNumberOfComponents(array.GetNumberOfComponents())
        added.InsertTuplesStartingAt(0, sources, array)
        array.InsertTuples(count, len(doubles), 0, added)
        array.Modified()
