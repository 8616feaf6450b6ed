"""The surface of a lattice as vtkDataSetSurfaceFilter gives it: each side has its own points."""

from __future__ import annotations

import numpy as np
import pyvista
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


def part_sides(faces: vtkPolyData, lattice: vtkDataSet, point_ids: str) -> None:
    """Doubles the points along the edges. The array `point_ids` says where each was."""
    count = faces.GetNumberOfPoints()
    if count == 0:
        return
    quads = pyvista.convert_array(faces.GetPolys().GetConnectivityArray()).reshape(-1, 4)
    ids = pyvista.convert_array(faces.GetPointData().GetArray(point_ids))
    shape = np.diff(lattice.GetExtent())[::-2] + 1
    first, opposite = (np.unravel_index(ids[quads[:, corner]], shape) for corner in (0, 2))
    axes = np.where(first[0] == opposite[0], 0, np.where(first[1] == opposite[1], 1, 2))

    owners = np.empty(count, np.int8)
    for axis in range(3):
        owners[quads[axes == axis]] = axis
    face, corner = np.nonzero(owners[quads] != axes[:, None])
    doubles, places = np.unique(quads[face, corner] * np.int64(3) + axes[face], return_inverse=True)
    quads[face, corner] = count + places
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
