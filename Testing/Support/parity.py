"""Comparison with a stock filter's output, apart from what may differ."""

from collections import Counter
from dataclasses import replace

import numpy as np
from compare import EMPTY, same
from model import GROUP_OF_TYPE, Table, Tree, is_empty
from vtkmodules.vtkCommonCore import vtkVersion

# The threshold of upstream ParaView 5.11.0 numbers points by their first use in a cell, sorts a
# polyhedron's corners by those numbers, and drops unused points even if it keeps every cell. Its
# output does not tell the order that they had, so there both outputs are numbered in its way.
_BY_FIRST_USE = vtkVersion.GetVTKVersion().startswith("9.2.2022")


def _by_first_use(mesh):
    used, first = np.unique(mesh.cells.ids, return_index=True)
    order = used[np.argsort(first)]
    new_ids = np.full(len(mesh.points.values), -1)
    new_ids[order] = np.arange(len(order))
    cells = mesh.cells.renumber(new_ids)
    for polyhedron in cells.faces:
        cells.ids[cells.offsets[polyhedron] : cells.offsets[polyhedron + 1]].sort()
    points, *arrays = (array.take(order) for array in (mesh.points, *mesh.point_data))
    return replace(mesh, points=points, cells=cells, point_data=arrays)


def _widened(column):
    if column.values.dtype.kind != "i":
        return column
    return replace(column, values=column.values.astype(np.int64), type=None)


def comparable(data, stock):
    """For both outputs. `stock` names the stock class or proxy."""
    if isinstance(data, Tree):
        return replace(data, children=[comparable(child, stock) for child in data.children])
    if isinstance(data, Table):
        # Stock counts in 32 bits, and does not report the values that it left out.
        return Table([_widened(column) for column in data.columns], [])
    if _BY_FIRST_USE and stock.endswith("Threshold") and data is not None:
        return _by_first_use(data)
    return data


def _any_empty_block(data):
    if isinstance(data, Tree):
        return replace(data, children=[_any_empty_block(child) for child in data.children])
    return EMPTY if data is not None and is_empty(data) else data


def same_as_stock(ours, theirs, stock):
    ours, theirs = comparable(ours, stock), comparable(theirs, stock)
    same(ours, _any_empty_block(theirs) if isinstance(theirs, Tree) else theirs)


def _as_rows(arrays, count):
    """Each tuple of all the arrays as one value that can be compared."""
    arrays = sorted(arrays, key=lambda array: array.name or "")
    columns = [[repr(row) for row in array.values.tolist()] for array in arrays]
    return [array.name for array in arrays], list(zip(*columns, strict=True)) or [()] * count


def faces_of(surface):
    """A surface as a sorted list of faces with their points and data, whatever their numbering."""
    if surface is None or len(surface.cells.types) == 0:
        return []
    at = replace(surface.points, name="", values=surface.points.values.astype(float) + 0.0)
    point_names, points = _as_rows([at, *surface.point_data], len(at.values))
    cell_names, cells = _as_rows(surface.cell_data, len(surface.cells.types))
    faces = []
    for kind, ids, data in zip(surface.cells.types, surface.cells.lists(), cells, strict=True):
        corners = [points[i] for i in ids]
        turns = range(len(ids) if GROUP_OF_TYPE.get(kind) == 2 else 1)
        faces.append((int(kind), min(corners[n:] + corners[:n] for n in turns), data))
    return [point_names, cell_names, *sorted(faces)]


def same_faces(ours, theirs):
    if isinstance(theirs, Tree):
        for pair in zip(ours.children, theirs.children, strict=True):
            same_faces(*pair)
        return
    ours, theirs = (Counter(map(str, faces_of(surface))) for surface in (ours, theirs))
    for own, other, whose in (ours, theirs, "Winnow"), (theirs, ours, "stock"):
        if extra := own - other:
            raise AssertionError(f"only {whose} has {extra.total()} rows: {min(extra):.600}")
