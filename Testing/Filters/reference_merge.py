"""What point merging must give, by brute force on snapshots."""

import math
import sys
from dataclasses import replace
from itertools import groupby

import numpy as np
from model import (
    DUPLICATE,
    GHOSTS,
    GROUP_OF_TYPE,
    Array,
    Cells,
    Mesh,
    Tree,
    explicit,
    find,
    ghost_flags,
    leaves,
    poly_type,
)
from reference_blocks import ID_ROLES, join, present
from reference_repair import staying_cells
from reference_threshold import each_leaf, point_type
from vtkmodules import vtkCommonCore as core
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes

REMOVERS = "RemoveDuplicateCells", "RemoveDegenerateCells", "MergeBlocks"
# The defaults of the classes that are named after stock's.
THIN = {
    "CleanPolyData": {"OutputDataSetType": 0, "AbsoluteTolerance": 1.0, "first_use": True},
    "CleanUnstructuredGrid": {
        "OutputDataSetType": 4,
        "AbsoluteTolerance": 1.0,
        "RemoveUnusedPoints": False,
    },
    "StaticCleanPolyData": {
        "OutputDataSetType": 0,
        "ConvertLinesToPoints": False,
        "ConvertPolysToLines": False,
        "ConvertStripsToPolys": False,
    },
    "StaticCleanUnstructuredGrid": {"OutputDataSetType": 4},
}


def _tolerance(xyz, options):
    if options.get("MergingArray") and not options.get("MergingArrayKeepsTolerance"):
        return 0.0
    if options.get("ToleranceIsAbsolute"):
        return options.get("AbsoluteTolerance", 0.0)
    axes = [axis[np.isfinite(axis)] for axis in xyz.T]
    x, y, z = (axis.max() - axis.min() if len(axis) else 0.0 for axis in axes)
    return min(options.get("Tolerance", 0.0), 1.0) * math.sqrt(x * x + y * y + z * z)


def _first_equal(*arrays):
    """The lowest id with the same values. NaN floats are distinct objects, so they never match."""
    first = {}
    keys = zip(*(column for values in arrays for column in values.T.tolist()), strict=True)
    return np.array([first.setdefault(key, i) for i, key in enumerate(keys)], np.int64)


def _greedy(xyz, tolerance, classes):
    """Going up the ids, each unclaimed point survives and claims all unclaimed points in reach."""
    survivor = np.arange(len(xyz))
    free = survivor[~np.isnan(xyz).any(axis=1)]
    rest = xyz[free].T
    while len(free):
        squares = np.where(rest == rest[:, :1], 0, rest - rest[:, :1]) ** 2
        # An infinite distance is beyond a finite tolerance, even one whose square overflows.
        near = squares[0] + squares[1] + squares[2] <= min(
            tolerance * tolerance, sys.float_info.max
        )
        near &= classes[free] == classes[free[0]]
        survivor[free[near]] = free[0]
        free, rest = free[~near], rest[:, ~near]
    return survivor


def _mean(array, survivor, kept):
    def total(values):
        sums = np.zeros_like(values)
        np.add.at(sums, survivor, values)
        return sums[kept]

    dtype = array.values.dtype
    count = np.bincount(survivor, minlength=len(array.values))[kept, None]
    size = total(np.abs(array.values.astype(float)))
    if dtype.kind == "f":
        mean = (total(array.values.astype(float)) / count).astype(dtype)
        slack = size * 1e-15 + np.abs(mean) * np.finfo(dtype).eps
    else:
        sums, n = total(array.values.astype(object)), count.astype(object)
        rounded = (2 * np.abs(sums) + n) // (2 * n)
        mean = np.where(sums < 0, -rounded, rounded).astype(dtype)
        slack = np.where(size < 2.0**52, 0, size * 1e-15)
    # A point that merged with nothing keeps its value exactly.
    return replace(array, values=mean, slack=np.where(count > 1, slack, 0))


def _merge_array(array, survivor, kept, average):
    if array.name == GHOSTS:
        flags = array.values.copy()
        np.bitwise_and.at(flags, survivor, array.values)
        return replace(array, values=flags[kept])
    held = getattr(array, "held", None)
    if held is not None and not held.all():
        # The first that has a value stands in for a survivor without, and a filler stands alone.
        ids = np.arange(len(held))
        first = np.where(held, ids, len(held))
        lowest = np.full(len(held), len(held))
        np.minimum.at(lowest, survivor, first)
        first = np.where(held | (lowest == len(held)), ids, lowest)
        survivor, kept = np.where(held, first[survivor], ids), first[kept]
    numeric = array.type not in (core.VTK_BIT, core.VTK_STRING)
    is_ids = ID_ROLES & set(array.roles) or getattr(array, "is_ids", False)
    return _mean(array, survivor, kept) if average and numeric and not is_ids else array.take(kept)


def _collapse_one(group, ids, switches):
    """The cell's new group (None: deleted) and its ids."""
    left = list(dict.fromkeys(ids))
    if len(left) > group:
        left = [i for i, _ in groupby(ids)] if group else ids
        return group, left[:-1] if group == 2 and left[0] == left[-1] else left
    if not left:
        return None, left
    lower, intact = len(left) - 1, len(left) == len(ids)
    if intact and lower == 2 and not switches[2]:
        return group, left
    return (lower if intact or switches[lower] else None), left


def _collapse(cells, options):
    names = "ConvertLinesToPoints", "ConvertPolysToLines", "ConvertStripsToPolys"
    switches = [options.get(name, True) for name in names]
    rows = []
    for cell, (kind, ids) in enumerate(zip(cells.types.tolist(), cells.lists(), strict=True)):
        if ids:
            group, left = _collapse_one(GROUP_OF_TYPE[kind], ids, switches)
            if group is not None:
                rows.append((group, GROUP_OF_TYPE[kind], cell, left))
    rows.sort()
    types = [poly_type(row[0], len(row[3])) for row in rows]
    sources = np.array([row[2] for row in rows], np.int64)
    return Cells.from_lists(types, [row[3] for row in rows]), sources


def _taking_part(mesh, is_cloud, options):
    """The ids of the points that may merge, in the order in which they survive."""
    count = len(mesh.points.values)
    if not is_cloud and options.get("first_use"):
        ghosts = ghost_flags(mesh.point_data, count).astype(int) & DUPLICATE
        by_use = dict.fromkeys(mesh.cells.ids.tolist())
        return np.array(sorted(by_use, key=lambda point: ghosts[point]), np.int64)
    if not is_cloud and options.get("RemovePointsWithoutCells"):
        return np.unique(mesh.cells.ids)
    return np.arange(count)


def _survivors(mesh, xyz, is_cloud, options):
    """Each point's survivor, and the tolerance."""
    survivor, order = np.arange(len(xyz)), _taking_part(mesh, is_cloud, options)
    ids = [a.values for a in mesh.point_data if vtkDataSetAttributes.GLOBALIDS in a.roles]
    if not options.get("PointMerging", True):
        return survivor, 0
    if ids and options.get("first_use"):
        survivor[order] = order[_first_equal(ids[0][order])]
        return survivor, 0
    tolerance, classes = _tolerance(xyz, options), np.zeros(len(order))
    if options.get("MergingArray"):
        if len(order) == 0 or find(mesh.point_data, options["MergingArray"]) is None:
            return survivor, 0
        classes = _first_equal(find(mesh.point_data, options["MergingArray"]).values[order])
    if tolerance > 0:
        survivor[order] = order[_greedy(xyz[order], tolerance, classes)]
    else:
        survivor[order] = order[_first_equal(xyz[order], classes[:, None])]
    return survivor, tolerance


def merge_points(source, options):
    joins = options.get("MergeBlocks") and isinstance(source, Tree)
    return (
        _merge_blocks(source, options, join(source, options))
        if joins
        else _merge_each(source, options)
    )


@each_leaf
def _merge_each(source, options):
    return _merge_blocks(source, options, present(source, options)[0])


def _merge_blocks(given, options, source):
    """`source` is what is present in all that is `given`."""
    shown = [present(leaf, options)[1] for leaf in leaves(given)]
    is_cloud = not any(
        points.any() and len(explicit(leaf).cells.types)
        for leaf, points in zip(leaves(given), shown, strict=True)
    )
    mesh = explicit(source)
    xyz = mesh.points.values.astype(float)
    survivor, tolerance = _survivors(mesh, xyz, is_cloud, options)

    drops = options.get("RemovePointsWithoutCells") or (
        options.get("RemoveUnusedPoints", True) and not is_cloud
    )
    is_poly = mesh.kind == "vtkPolyData" and options.get("OutputDataSetType") != 4
    if any(options.get(name) for name in REMOVERS):
        left = staying_cells(mesh.cells.renumber(survivor), mesh.cell_data, is_poly, options)
        cell_data = [array.take(left) for array in mesh.cell_data]
        mesh = replace(mesh, cells=mesh.cells.take(left), cell_data=cell_data)
    stays = np.zeros(len(xyz), bool)
    stays[survivor[mesh.cells.ids] if drops else survivor] = True
    kept = np.flatnonzero(stays)
    new_ids = np.where(stays, np.cumsum(stays) - 1, -1)[survivor]

    average = options.get("AveragePointData")
    means = average or options.get("PointDataWeighingStrategy")
    point_data = [_merge_array(array, survivor, kept, means) for array in mesh.point_data]
    points = _merge_array(Array(None, xyz), survivor, kept, average and tolerance > 0)
    points.values = points.values.astype(point_type(source, options))
    if points.slack is not None and np.float32 in (points.values.dtype, mesh.points.values.dtype):
        points.slack = points.slack + (points.slack > 0) * np.abs(points.values) * 2.0**-23

    kind, cells, cell_data = "vtkUnstructuredGrid", mesh.cells.renumber(new_ids), mesh.cell_data
    if is_poly:
        cells, sources = _collapse(cells, options)
        kind, cell_data = mesh.kind, [array.take(sources) for array in cell_data]
    field_data = mesh.field_data
    if options.get("ProduceMergeMap"):
        is_present = np.concatenate([np.zeros(0, bool), *shown])
        ids = np.full(len(is_present), -1)
        ids[is_present] = new_ids
        field_data = [*field_data, Array("PointMergeMap", ids[:, None], core.VTK_ID_TYPE)]
    return Mesh(kind, points, cells, point_data, cell_data, field_data)


def thin(name):
    return lambda source, options: merge_points(source, THIN[name] | options)
