"""The blocks of a snapshot, end to end as one mesh."""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import count

import numpy as np
from model import (
    CELLS,
    GHOSTS,
    HIDDEN_CELL,
    HIDDEN_POINT,
    POINTS,
    REFINED_CELL,
    Array,
    Cells,
    Mesh,
    explicit,
    ghost_flags,
    leaves,
)
from reference_threshold import point_type, visible, visible_points
from vtkmodules import vtkCommonCore as core
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes

ID_ROLES = {vtkDataSetAttributes.GLOBALIDS, vtkDataSetAttributes.PEDIGREEIDS}
LASTING_ROLES = {getattr(vtkDataSetAttributes, role) for role in ("SCALARS", "VECTORS", "TENSORS")}


@dataclass
class JoinedArray(Array):
    held: np.ndarray | None = None  # for each tuple, whether its block had the array
    is_ids: bool = False


def present(source, options):
    """The mesh without what is absent, and for each of its given points whether it is there."""
    mesh = explicit(source)
    points, cells = visible_points(mesh), np.flatnonzero(visible(mesh))
    flags = ghost_flags(mesh.cell_data, len(mesh.cells.types)) & (HIDDEN_CELL | REFINED_CELL)
    if not flags.any() and not (ghost_flags(mesh.point_data, len(points)) & HIDDEN_POINT).any():
        return source, points
    kept = mesh.cells.take(cells)
    offsets = np.append(0, np.cumsum(kept.count(points)))
    kept = replace(kept, offsets=offsets, ids=kept.ids[points[kept.ids]])
    in_double = source.points is None and options.get("OutputPointsPrecision") == 1
    xyz = mesh.points.values[points].astype(float if in_double else point_type(source, {}))
    return Mesh(
        mesh.kind,
        Array(None, xyz),
        kept.renumber(np.cumsum(points) - 1),
        [array.take(points) for array in mesh.point_data],
        [array.take(cells) for array in mesh.cell_data],
        mesh.field_data,
    ), points


def _holds(dtype, values):
    """Python compares its integers with floats exactly."""
    if dtype.kind == "f":
        return all(isinstance(value, float) or float(value) == value for value in values)
    limits = np.iinfo(dtype)
    return all(limits.min <= value <= limits.max and value == int(value) for value in values)


def _exact_type(held, filler):
    """None if there is none."""
    dtype = reduce(np.promote_types, (part.values.dtype for part in held))
    if dtype.kind in "iu" and filler:
        dtype = np.promote_types(dtype, np.int8 if filler == -1 else np.float64)
    if dtype != np.float64:
        return dtype
    kinds = {(part.values.dtype.kind in "iu", part.values.itemsize == 8) for part in held}
    if (True, True) not in kinds:
        return dtype
    has_reals = not all(is_integer for is_integer, _ in kinds)
    values = [filler, *(value for part in held for value in part.values.ravel().tolist())]
    choices = map(np.dtype, ["f8", "i8", "u8"] if has_reals else ["i8", "u8", "f8"])
    return next((choice for choice in choices if _holds(choice, values)), None)


def _join_array(parts, sizes):
    """None if the parts clash."""
    held = [part for part in parts if part is not None]
    first, has_gaps = held[0], len(held) < len(parts)
    if len({(part.values.shape[1], part.type == core.VTK_STRING) for part in held}) > 1:
        return None
    roles = {role for part in held for role in part.roles}
    is_ids = bool(roles & ID_ROLES)
    filler = 0 if not has_gaps or first.name == GHOSTS else -1 if is_ids else np.nan
    dtype = _exact_type(held, filler)
    if dtype is None:
        return None
    filler = "" if dtype.kind == "O" else filler
    values = [
        np.full((size, first.values.shape[1]), filler, dtype)
        if part is None
        else part.values.astype(dtype)
        for part, size in zip(parts, sizes, strict=True)
    ]
    keeps_type = {(part.type, part.values.dtype) for part in held} == {(first.type, dtype)}
    return JoinedArray(
        first.name,
        np.concatenate(values),
        first.type if keeps_type else None,
        first.component_names,
        roles & LASTING_ROLES if has_gaps else roles,
        held=np.repeat([part is not None for part in parts], sizes),
        is_ids=is_ids,
    )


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
    meshes = [explicit(present(leaf, {})[0]) for leaf in leaves(tree)]
    found = [_join_arrays(meshes, association)[1:] for association in (POINTS, CELLS)]
    return [text for text, *flags in zip(("Filled", "Left out"), *found, strict=True) if any(flags)]


def join(tree, options):
    """What is present in the blocks."""
    sources = [present(leaf, options)[0] for leaf in leaves(tree)]
    sources = [leaf for leaf in sources if len(explicit(leaf).points.values)]
    meshes = [explicit(leaf) for leaf in sources]
    dtype = reduce(np.promote_types, [point_type(leaf, {}) for leaf in sources] or [np.float32])
    xyz = np.concatenate(
        [np.zeros((0, 3), dtype), *(m.points.values.astype(dtype) for m in meshes)]
    )
    is_poly = {leaf.kind for leaf in leaves(tree) if len(explicit(leaf).points.values)} == {
        "vtkPolyData"
    }
    fields = {a.name: a for leaf in leaves(tree)[::-1] for a in leaf.field_data}
    return Mesh(
        "vtkPolyData" if is_poly else "vtkUnstructuredGrid",
        Array(None, xyz),
        _join_cells(meshes),
        *(_join_arrays(meshes, association)[0] for association in (POINTS, CELLS)),
        list(fields.values()),
    )
