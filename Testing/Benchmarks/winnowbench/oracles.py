"""The right outputs by NumPy alone, written as a practised user would for speed."""

from dataclasses import replace

import model
import numpy as np
from model import GHOSTS, HIDDEN_CELL, Cells, Mesh, Table, look, view
from vtkmodules.vtkCommonDataModel import VTK_VERTEX, VTK_VOXEL, vtkDataSet, vtkImageData

from .arrays import Array


def _named(name: str | None, values: Array) -> model.Array:
    return model.Array(name, values[:, None] if values.ndim == 1 else values)


def table(**columns: Array) -> Table:
    return Table([_named(name, values) for name, values in columns.items()], [])


def _grid(points: Array, cell_type: int, ids: Array, corners: int) -> Mesh:
    types: Array = np.full(len(ids) // corners, cell_type, np.uint8)
    cells = Cells(types, np.arange(0, len(ids) + 1, corners), ids)
    return Mesh("vtkUnstructuredGrid", _named(None, points), cells, [], [], [])


def _point_array(data: vtkDataSet, name: str) -> Array:
    return np.asarray(view(data.GetPointData().GetArray(name)))


def _all_corners(image: vtkImageData, passing: Array) -> Array:
    """For each voxel, whether all its points pass."""
    passing = passing.reshape(image.GetDimensions())
    passing = passing[1:] & passing[:-1]
    passing = passing[:, 1:] & passing[:, :-1]
    return np.ravel(passing[:, :, 1:] & passing[:, :, :-1])


def voxels(image: vtkImageData, cell_ids: Array, *, original_ids: bool = False) -> Mesh:
    """The unstructured grid of some cells of a cubic image."""
    side = image.GetDimensions()[0]
    first = np.ravel_multi_index(np.unravel_index(cell_ids, (side - 1,) * 3), (side,) * 3)
    steps = [x + side * y + side * side * z for z in (0, 1) for y in (0, 1) for x in (0, 1)]
    corners = np.add.outer(first, steps).ravel()
    used: Array = np.zeros(side**3, bool)
    used[corners] = True
    point_ids = np.flatnonzero(used)
    new_ids: Array = np.empty(side**3, np.int64)
    new_ids[point_ids] = np.arange(len(point_ids))
    axis = (np.arange(side) * image.GetSpacing()[0]).astype(np.float32)
    z, y, x = np.unravel_index(point_ids, (side,) * 3)
    grid = _grid(np.stack([axis[x], axis[y], axis[z]], axis=1), VTK_VOXEL, new_ids[corners], 8)
    grid.point_data = [array.take(point_ids) for array in look(image).point_data]
    if original_ids:
        grid.point_data.append(_named("vtkOriginalPointIds", point_ids))
        grid.cell_data.append(_named("vtkOriginalCellIds", cell_ids))
    return grid


def label_list(image: vtkImageData, wanted: tuple[int, ...]) -> Mesh:
    passing = np.isin(_point_array(image, "labels"), wanted)
    return voxels(image, np.flatnonzero(_all_corners(image, passing)))


def mask(image: vtkImageData, lower: float, upper: float) -> Mesh:
    f = _point_array(image, "f")
    in_double = (np.float64, np.float64, np.bool_)
    passing = np.greater_equal(f, lower, signature=in_double)
    passing &= np.less_equal(f, upper, signature=in_double)
    hidden = ~_all_corners(image, passing)
    flags = hidden.view(np.uint8) * np.uint8(HIDDEN_CELL)
    return replace(look(image), cell_data=[_named(GHOSTS, flags)])


def bin_centres(low: float, high: float, bins: int) -> Array:
    return np.asarray(low + (np.arange(bins) + 0.5) * ((high - low) / bins))


def weighted_histogram(image: vtkImageData, bins: int) -> Table:
    """By VTK's division: numpy.histogram puts some values on an edge in the other bin."""
    f, weights = _point_array(image, "f"), _point_array(image, "weights")
    low, high = float(f.min()), float(f.max())
    sums = np.zeros(bins)
    step = 1 << 16  # Keeps the temporaries in the cache.
    for start in range(0, len(f), step):
        position = (f[start : start + step].astype(np.float64) - low) / ((high - low) / bins)
        index = np.minimum(position.astype(np.intp), bins - 1)
        sums += np.bincount(index, weights[start : start + step], bins)
    return table(bin_extents=bin_centres(low, high, bins), bin_values=sums)


def group_statistics(image: vtkImageData) -> Table:
    labels = _point_array(image, "labels").astype(np.uint16)  # 16-bit keys get a radix sort.
    values = _point_array(image, "f")[np.argsort(labels, kind="stable")]
    sizes = np.bincount(labels)
    present = np.flatnonzero(sizes)
    groups = (part.astype(np.float64) for part in np.split(values, np.cumsum(sizes[present])[:-1]))
    rows = np.array([(g.sum(), g.mean(), g.std(), g.min(), g.max(), np.median(g)) for g in groups])
    columns = zip(("sum", "mean", "stddev", "min", "max", "median"), rows.T, strict=True)
    return table(label=present, count=sizes[present], **dict(columns))


def merged_vertices(grid: vtkDataSet, survivors: Array, new_ids: Array) -> Mesh:
    """A grid of one vertex for each point, once its points are merged."""
    return _grid(look(grid).points.values[survivors], VTK_VERTEX, new_ids, 1)


def greedy_merge(grid: vtkDataSet, tolerance: float) -> Mesh:
    """The greedy loop in id order, at one pass over the unclaimed points for each survivor."""
    x, y, z = look(grid).points.values.T.astype(np.float64, order="C")
    unclaimed = np.arange(len(x))
    new_ids = np.empty_like(unclaimed)
    survivors: list[int] = []
    while len(unclaimed):
        near = (x - x[0]) ** 2 + (y - y[0]) ** 2 + (z - z[0]) ** 2 <= tolerance * tolerance
        new_ids[unclaimed[near]] = len(survivors)
        survivors.append(int(unclaimed[0]))
        far = np.flatnonzero(~near)
        x, y, z, unclaimed = x[far], y[far], z[far], unclaimed[far]
    return merged_vertices(grid, np.array(survivors), new_ids)
