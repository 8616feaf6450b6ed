"""The right outputs by NumPy alone, written as a practised user would for speed."""

import numpy as np
from vtkmodules.vtkCommonDataModel import VTK_VERTEX, VTK_VOXEL, vtkDataSet, vtkImageData

from .arrays import Array, view
from .contents import Contents, contents

_HIDDEN_CELL = 32


def _point_array(data: vtkDataSet, name: str) -> Array:
    return view(data.GetPointData().GetArray(name))


def _all_corners(image: vtkImageData, passing: Array) -> Array:
    """For each voxel, whether all its points pass."""
    passing = passing.reshape(image.GetDimensions())
    passing = passing[1:] & passing[:-1]
    passing = passing[:, 1:] & passing[:, :-1]
    return np.ravel(passing[:, :, 1:] & passing[:, :, :-1])


def voxels(image: vtkImageData, cell_ids: Array, *, original_ids: bool = False) -> Contents:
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
    grid = {name: values[point_ids] for name, values in contents(image).items()} | {
        "points": np.stack([axis[x], axis[y], axis[z]], axis=1),
        "offsets": np.arange(0, corners.size + 1, 8),
        "connectivity": new_ids[corners],
        "types": np.full(len(cell_ids), VTK_VOXEL, np.uint8),
    }
    if original_ids:
        grid |= {"point vtkOriginalPointIds": point_ids, "cell vtkOriginalCellIds": cell_ids}
    return grid if len(cell_ids) else {}


def label_list(image: vtkImageData, wanted: tuple[int, ...]) -> Contents:
    passing = np.isin(_point_array(image, "labels"), wanted)
    return voxels(image, np.flatnonzero(_all_corners(image, passing)))


def mask(image: vtkImageData, lower: float, upper: float) -> Contents:
    f = _point_array(image, "f")
    in_double = (np.float64, np.float64, np.bool_)
    passing = np.greater_equal(f, lower, signature=in_double)
    passing &= np.less_equal(f, upper, signature=in_double)
    hidden = ~_all_corners(image, passing)
    return {"point f": f, "cell vtkGhostType": hidden.view(np.uint8) * np.uint8(_HIDDEN_CELL)}


def bin_centres(low: float, high: float, bins: int) -> Array:
    return np.asarray(low + (np.arange(bins) + 0.5) * ((high - low) / bins))


def weighted_histogram(image: vtkImageData, bins: int) -> Contents:
    """By VTK's division: numpy.histogram puts some values on an edge in the other bin."""
    f, weights = _point_array(image, "f"), _point_array(image, "weights")
    low, high = float(f.min()), float(f.max())
    sums = np.zeros(bins)
    step = 1 << 16  # Keeps the temporaries in the cache.
    for start in range(0, len(f), step):
        position = (f[start : start + step].astype(np.float64) - low) / ((high - low) / bins)
        index = np.minimum(position.astype(np.intp), bins - 1)
        sums += np.bincount(index, weights[start : start + step], bins)
    return {"bin_extents": bin_centres(low, high, bins), "bin_values": sums}


def group_statistics(image: vtkImageData) -> Contents:
    labels = _point_array(image, "labels").astype(np.uint16)  # 16-bit keys get a radix sort.
    values = _point_array(image, "f")[np.argsort(labels, kind="stable")]
    sizes = np.bincount(labels)
    present = np.flatnonzero(sizes)
    groups = (part.astype(np.float64) for part in np.split(values, np.cumsum(sizes[present])[:-1]))
    rows = np.array([(g.sum(), g.mean(), g.std(), g.min(), g.max(), np.median(g)) for g in groups])
    columns = zip(("sum", "mean", "stddev", "min", "max", "median"), rows.T, strict=True)
    return {"label": present, "count": sizes[present], **dict(columns)}


def merged_vertices(grid: vtkDataSet, survivors: Array, new_ids: Array) -> Contents:
    """A grid of one vertex for each point, once its points are merged."""
    return {
        "points": view(grid.GetPoints().GetData())[survivors],
        "offsets": np.arange(len(new_ids) + 1),
        "connectivity": new_ids,
        "types": np.full(len(new_ids), VTK_VERTEX, np.uint8),
    }


def greedy_merge(grid: vtkDataSet, tolerance: float) -> Contents:
    """The greedy loop in id order, at one pass over the unclaimed points for each survivor."""
    x, y, z = view(grid.GetPoints().GetData()).T.astype(np.float64, order="C")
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
