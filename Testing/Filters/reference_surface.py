"""What a surface must be, by a dictionary of faces. The cells' faces come from VTK's own cells."""

from dataclasses import replace
from functools import cache

import numpy as np
import reference_threshold
from compare import EMPTY
from model import (
    DUPLICATE,
    GROUP_OF_TYPE,
    HIDDEN_CELL,
    HIDDEN_POINT,
    REFINED_CELL,
    Array,
    Cells,
    Mesh,
    explicit,
    ghost_flags,
    poly_type,
)
from reference_tables import UnspecifiedError
from reference_threshold import each_leaf, point_type, put, visible
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkCommonCore import VTK_ID_TYPE

LINEAR_TYPES = {
    dm.VTK_QUADRATIC_TETRA: dm.VTK_TETRA,
    dm.VTK_QUADRATIC_HEXAHEDRON: dm.VTK_HEXAHEDRON,
    dm.VTK_LAGRANGE_HEXAHEDRON: dm.VTK_HEXAHEDRON,
    dm.VTK_LAGRANGE_TRIANGLE: dm.VTK_TRIANGLE,
}
SURFACE = 2


@cache
def face_corners(cell_type):
    cell = dm.vtkGenericCell()
    cell.SetCellType(cell_type)
    for corner in range(cell.GetNumberOfPoints()):
        cell.GetPointIds().SetId(corner, corner)
    faces = []
    for number in range(cell.GetNumberOfFaces()):
        face = cell.GetFace(number)
        order = (0, 1, 3, 2) if cell_type == dm.VTK_VOXEL else range(face.GetNumberOfPoints())
        corners = [face.GetPointId(corner) for corner in order]
        faces.append(without_repeats(corners) if cell_type == dm.VTK_VOXEL else corners)
    return faces


def without_repeats(face):
    """From the first of its lowest ids on."""
    start = face.index(min(face)) if face else 0
    face = face[start:] + face[:start]
    kept = [point for at, point in enumerate(face) if at == 0 or point != face[at - 1]]
    return kept[:-1] if len(kept) > 1 and kept[-1] == kept[0] else kept


def cycle(face, either_way=False):
    turns = [face, face[::-1]] if either_way else [face]
    return min(tuple(way[at:] + way[:at]) for way in turns for at in range(len(way)))


def _external_faces(cells, present):
    """(group, cell, number, point ids) of each."""
    found, unmatched = [], {}
    for cell, (kind, ids) in enumerate(zip(cells.types.tolist(), cells.lists(), strict=True)):
        if not present[cell]:
            continue
        if kind in LINEAR_TYPES:
            kind = LINEAR_TYPES[kind]
            ids = ids[:3] if kind == dm.VTK_TRIANGLE else ids
        if kind == dm.VTK_PIXEL:
            found.append((2, cell, 0, [ids[0], ids[1], ids[3], ids[2]]))
        elif kind in GROUP_OF_TYPE:
            found.append((GROUP_OF_TYPE[kind], cell, 0, ids))
        else:
            faces = cells.faces.get(cell) or [[ids[c] for c in face] for face in face_corners(kind)]
            for number, face in enumerate(map(without_repeats, faces)):
                if len(face) >= 3 and not unmatched.pop(key := cycle(face, True), None):
                    unmatched[key] = 2, cell, number, face
    return sorted(found + list(unmatched.values()))


def _within_limits(mesh, options):
    def ids_within(kind, count):
        ids = np.arange(count)
        low, high = options.get(f"{kind}Minimum", 0), options.get(f"{kind}Maximum", count)
        return (low <= ids) & (ids <= high) | (not options.get(f"{kind}Clipping"))

    points = ids_within("Point", len(mesh.points.values))
    if options.get("ExtentClipping"):
        low, high = np.reshape(options["Extent"], (3, 2)).T
        xyz = mesh.points.values.astype(float)
        points &= ((low <= xyz) & (xyz <= high)).all(axis=1)
    return ids_within("Cell", len(mesh.cells.types)) & (mesh.cells.count(~points) == 0)


def _with_ids(arrays, ids, kind, options):
    arrays = [array.take(ids) for array in arrays]
    if not options.get(f"PassThrough{kind}Ids"):
        return arrays
    name = options.get(f"Original{kind}IdsName", f"vtkOriginal{kind}Ids")
    return put(arrays, Array(name, ids[:, None], VTK_ID_TYPE))


def _cuts(options):
    clips = any(options.get(f"{kind}Clipping") for kind in ("Cell", "Point", "Extent"))
    return clips or "Excluded" in options


class ShortCellError(UnspecifiedError):
    """A cell has too few points, so the run must fail."""


def _require_sizes(cells, among):
    fewest = [(1, 2, 3, 3)[GROUP_OF_TYPE.get(kind, 0)] for kind in cells.types.tolist()]
    if (among & (cells.sizes > 0) & (cells.sizes < fewest)).any():
        raise ShortCellError


def _surface(source, kept, keeps_points, options):
    mesh = explicit(source)
    ghosts = ghost_flags(mesh.cell_data, len(kept))
    present = kept & visible(mesh)
    curved = np.isin(mesh.cells.types, list(LINEAR_TYPES))
    if curved.any() and options.get("NonlinearSubdivisionLevel", 1) > 0:
        raise UnspecifiedError
    groups = {GROUP_OF_TYPE.get(kind) for kind in mesh.cells.types.tolist()}
    as_polydata = source.cells and len(groups) == 1 and None not in groups and not _cuts(options)
    removes = options.get("RemoveGhostInterfaces", True) and not as_polydata
    shown = ghosts & (DUPLICATE if removes else 0) == 0
    _require_sizes(mesh.cells, present & shown)
    # As in stock, a face is excluded by its points, however often it names each.
    excluded = set(map(frozenset, options.get("Excluded", ())))
    faces = [
        (group, cell, ids)
        for group, cell, _, ids in _external_faces(mesh.cells, present)
        if shown[cell] and frozenset(ids) not in excluded
    ]
    cells = Cells.from_lists([poly_type(g, len(f)) for g, _, f in faces], [f for *_, f in faces])
    used = np.full(len(mesh.points.values), keeps_points)
    used[cells.ids] = True
    return Mesh(
        "vtkPolyData",
        Array(None, mesh.points.values[used].astype(point_type(source, options))),
        cells.renumber(np.cumsum(used) - 1),
        _with_ids(mesh.point_data, np.flatnonzero(used), "Point", options),
        _with_ids(mesh.cell_data, np.array([f[1] for f in faces], np.int64), "Cell", options),
        mesh.field_data,
    )


@each_leaf
def surface(source, options):
    mesh = explicit(source)
    count = len(mesh.cells.types)
    hides = (ghost_flags(mesh.cell_data, count) & (HIDDEN_CELL | REFINED_CELL)).any()
    if (ghost_flags(mesh.point_data, len(mesh.points.values)) & HIDDEN_POINT).any():
        hides |= not visible(mesh).all()
    whole = source.kind == "vtkPolyData" and not hides
    if whole and not _cuts(options):
        _require_sizes(mesh.cells, True)
        points = np.arange(len(mesh.points.values))
        return replace(
            source,
            points=Array(None, mesh.points.values.astype(point_type(source, options))),
            point_data=_with_ids(mesh.point_data, points, "Point", options),
            cell_data=_with_ids(mesh.cell_data, np.arange(count), "Cell", options),
        )
    keeps_points = whole or not (options.get("Merging", True) or source.points is None)
    return _surface(source, _within_limits(mesh, options), keeps_points, options)


@each_leaf
def threshold(source, options):
    """In any of the three modes."""
    if options.get("OutputMode") != SURFACE:
        return reference_threshold.threshold(source, options)
    masked = reference_threshold.threshold(source, options | {"OutputMode": 1})
    if masked is EMPTY:
        return EMPTY
    count = len(explicit(source).cells.types)
    kept = ghost_flags(masked.cell_data, count) & HIDDEN_CELL == 0
    ids = {f"PassThrough{kind}Ids": options.get("PassOriginalIds") for kind in ("Point", "Cell")}
    return _surface(source, kept, False, options | ids)
