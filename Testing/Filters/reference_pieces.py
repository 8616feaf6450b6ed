"""Which flagged points count, when the whole mesh is at hand."""

import numpy as np
from model import DUPLICATE, HIDDEN_POINT, explicit, ghost_flags
from reference_threshold import visible_points
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes


def _points(leaf):
    """The flags of its points, and what the copies of each have in common: an id or a place."""
    mesh = explicit(leaf)
    xyz = mesh.points.values.astype(float) + 0.0
    flags = ghost_flags(mesh.point_data, len(xyz)) & DUPLICATE
    flags = np.where(visible_points(mesh), flags, flags | HIDDEN_POINT)
    places = list(map(repr, xyz.tolist()))
    ids = [a.values[:, 0] for a in mesh.point_data if vtkDataSetAttributes.GLOBALIDS in a.roles]
    return flags, ids[0].tolist() if ids else places, places


def counted_flags(meshes, leaf):
    """The leaf's point flags: absent ones are hidden, and the first copy with no owner is one."""
    found = [_points(mesh) for mesh in meshes]
    owned = set()
    for by_place in False, True:
        for flags, keys, places in found:
            for point in np.flatnonzero(flags == 0):
                owned |= {keys[point], places[point]}
        for flags, keys, places in found:
            for point in np.flatnonzero(flags == DUPLICATE) if (keys is places) == by_place else ():
                if keys[point] not in owned:
                    owned.add(keys[point])
                    flags[point] = 0
    return next(own[0] for mesh, own in zip(meshes, found, strict=True) if mesh is leaf)
