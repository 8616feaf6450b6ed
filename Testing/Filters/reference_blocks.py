"""The blocks of a snapshot, end to end as one mesh."""

from dataclasses import replace
from functools import reduce
from itertools import count

import numpy as np
from model import CELLS, GHOSTS, POINTS, Array, Cells, Mesh, explicit, leaves
from reference_threshold import point_type
from vtkmodules import vtkCommonCore as core
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes


def _join_array(parts, sizes):
    """None if the parts clash."""
    held = [part for part in parts if part is not None]
    if len({(part.values.shape[1], part.type == core.VTK_STRING) for part in held}) > 1:
        return None
    dtype = reduce(np.promote_types, (part.values.dtype for part in held))
    blank = {"f": np.nan, "O": ""}.get(dtype.kind, 0)
    shape = held[0].values.shape[1]
    values = [
        np.full((size, shape), blank, dtype) if part is None else part.values.astype(dtype)
        for part, size in zip(parts, sizes, strict=True)
    ]
    roles = {role for part in held for role in part.roles}
    roles -= {vtkDataSetAttributes.GLOBALIDS} if len(held) < len(parts) else set()
    vtk_type = held[0].type if len({part.type for part in held}) == 1 else None
    return replace(held[0], values=np.concatenate(values), type=vtk_type, roles=roles)


def _by_key(arrays):
    """Arrays without a name go by their order."""
    numbers = count()
    return {next(numbers) if array.name is None else array.name: array for array in arrays}


def _join_arrays(meshes, association):
    """The arrays, and whether any is filled in and any is left out."""
    sizes = [len(m.points.values if association == POINTS else m.cells.types) for m in meshes]
    holders = [
        _by_key(m.arrays(association)) for m, size in zip(meshes, sizes, strict=True) if size
    ]
    joined, taken, filled, left_out = [], set(), False, False
    for name in dict.fromkeys(key for arrays in holders for key in arrays):
        parts = [arrays.get(name) for arrays in holders]
        array = _join_array(parts, [size for size in sizes if size])
        left_out |= array is None
        if array is not None:
            filled |= name != GHOSTS and any(part is None for part in parts)
            joined.append(replace(array, roles=tuple(sorted(array.roles - taken))))
            taken |= array.roles
    return joined, filled, left_out


def _join_cells(meshes):
    types, lists, faces, first = [], [], {}, 0
    for mesh in meshes:
        cells = mesh.cells.renumber(first + np.arange(len(mesh.points.values)))
        faces |= {len(types) + cell: own for cell, own in cells.faces.items()}
        types += cells.types.tolist()
        lists += cells.lists()
        first += len(mesh.points.values)
    return replace(Cells.from_lists(types, lists), faces=faces)


def warnings(tree):
    """How the warnings of a merge of these blocks begin."""
    meshes = [explicit(leaf) for leaf in leaves(tree)]
    found = [_join_arrays(meshes, association)[1:] for association in (POINTS, CELLS)]
    return [text for text, *flags in zip(("Filled", "Left out"), *found, strict=True) if any(flags)]


def join(tree):
    sources = [leaf for leaf in leaves(tree) if len(explicit(leaf).points.values)]
    meshes = [explicit(leaf) for leaf in sources]
    dtype = reduce(np.promote_types, [point_type(leaf, {}) for leaf in sources] or [np.float32])
    xyz = np.concatenate(
        [np.zeros((0, 3), dtype), *(m.points.values.astype(dtype) for m in meshes)]
    )
    is_poly = {mesh.kind for mesh in meshes} == {"vtkPolyData"}
    fields = {a.name: a for leaf in leaves(tree)[::-1] for a in leaf.field_data}
    return Mesh(
        "vtkPolyData" if is_poly else "vtkUnstructuredGrid",
        Array(None, xyz),
        _join_cells(meshes),
        *(_join_arrays(meshes, association)[0] for association in (POINTS, CELLS)),
        list(fields.values()),
    )
