"""What connectivity must give for one mesh, by a flood fill on snapshots."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

import numpy as np
from model import (
    DUPLICATE,
    GHOSTS,
    GROUP_OF_TYPE,
    HIDDEN_CELL,
    HIDDEN_POINT,
    REFINED_CELL,
    Array,
    Cells,
    Mesh,
    explicit,
    find,
    ghost_flags,
    poly_type,
)
from reference_threshold import each_leaf, point_type
from vtkmodules import vtkCommonCore as core
from vtkmodules import vtkCommonDataModel as dm

POINT_SEEDED, CELL_SEEDED, SPECIFIED, LARGEST, ALL, CLOSEST = range(1, 7)
POINT, EDGE, FACE = range(3)
LABEL = 1
SCALARS = dm.vtkDataSetAttributes.SCALARS


def _loops(kind, ids, faces):
    """The dimension of a linear cell, and its faces."""
    cell = dm.vtkGenericCell()
    cell.SetCellType(kind)
    dimension = cell.GetCellDimension()
    if kind == dm.VTK_TRIANGLE_STRIP:
        return 2, [ids[first : first + 3] for first in range(len(ids) - 2)]
    if dimension < 3 or faces:
        return dimension, faces or [[ids[i] for i in (0, 1, 3, 2)] if kind == dm.VTK_PIXEL else ids]
    for corner, point in enumerate(ids):
        cell.GetPointIds().SetId(corner, point)
    loops = []
    for number in range(cell.GetNumberOfFaces()):
        face = cell.GetFace(number)
        order = (0, 1, 3, 2) if kind == dm.VTK_VOXEL else range(face.GetNumberOfPoints())
        loops.append([face.GetPointId(corner) for corner in order])
    return 3, loops


def _features(kind, ids, faces, adjacency):
    dimension, loops = (0, []) if adjacency == POINT else _loops(kind, ids, faces)
    found = [[point] for point in ids] if dimension < 2 else []
    for loop in loops if dimension else ():
        edges = [e for e in pairwise(loop + loop[: dimension > 1]) if e[0] != e[1]]
        found += edges if adjacency == EDGE or dimension < 3 else []
        found += [loop] if adjacency == FACE and dimension > 1 and len(edges) > 2 else []
    return set(map(frozenset, found))


def present_cells(source, mesh):
    flags = ghost_flags(mesh.cell_data, len(mesh.cells.types)).astype(int)
    present = (flags & (HIDDEN_CELL | REFINED_CELL) == 0) & (mesh.cells.sizes > 0)
    if source.cells is None:
        hidden = ghost_flags(mesh.point_data, len(mesh.points.values)).astype(int) & HIDDEN_POINT
        present &= mesh.cells.count(hidden != 0) == 0
    return present & (mesh.cells.types != dm.VTK_EMPTY_CELL)


def _seeds(mesh, present, options):
    mode, seeds = options.get("ExtractionMode", LARGEST), options.get("Seeds", [])
    if mode == CELL_SEEDED:
        return present & np.isin(np.arange(len(present)), seeds)
    if mode == CLOSEST:
        used = np.unique(mesh.cells.take(np.flatnonzero(present)).ids)
        gaps = (mesh.points.values[used].astype(float) - options.get("ClosestPoint", 0)) ** 2
        squares = gaps[:, 0] + gaps[:, 1] + gaps[:, 2]
        near = np.flatnonzero(np.isfinite(squares))
        seeds = used[near[np.argsort(squares[near], kind="stable")[:1]]]
    elif mode != POINT_SEEDED:
        return None
    return present & (mesh.cells.count(np.isin(np.arange(len(mesh.points.values)), seeds)) > 0)


def _flood(mesh, present, joins, adjacency):
    """Each cell that no region has reached starts one, which spreads into cells that join."""
    lists, users, features = mesh.cells.lists(), defaultdict(list), {}
    for cell in np.flatnonzero(present).tolist():
        kind, faces = int(mesh.cells.types[cell]), mesh.cells.faces.get(cell)
        features[cell] = _features(kind, lists[cell], faces, adjacency)
        for feature in features[cell] if joins[cell] else ():
            users[feature].append(cell)
    regions, count = np.full(len(present), -1), 0
    for start in features:
        wave = [start] if regions[start] < 0 else []
        count += len(wave)
        while wave:
            if regions[cell := wave.pop()] < 0:
                regions[cell] = count - 1
                wave += [other for feature in features[cell] for other in users.pop(feature, ())]
    return regions, count


def region_ids(source, options):
    """For each cell its id, or -1; and the number of regions."""
    mesh = explicit(source)
    present = present_cells(source, mesh)
    seeds, joins = _seeds(mesh, present, options), present
    if options.get("ScalarConnectivity"):
        values = find(mesh.point_data, options["Array"][1]).values[:, 0].astype(float)
        low, high = options["ScalarRange"]
        joins = (mesh.cells.count(values >= low) > 0) & (mesh.cells.count(values <= high) > 0)
        if seeds is not None:
            present = joins = present & (joins | seeds)
    regions, count = _flood(mesh, present, joins, options.get("Adjacency", POINT))
    owned = ghost_flags(mesh.cell_data, len(regions)).astype(int) & DUPLICATE == 0
    sizes = np.bincount(regions[present & owned], minlength=count)
    left = np.flatnonzero(sizes >= options.get("MinimumRegionSize", 0))
    ids = np.full(count + 1, -1)
    if seeds is not None:
        ids[np.intersect1d(left, regions[seeds])] = 0
        return ids[regions], int(ids.max() + 1)
    by_size = np.argsort(sizes[left], kind="stable")
    order = (np.arange(len(left)), by_size[::-1], by_size)[options.get("RegionIdAssignmentMode", 0)]
    mode = options.get("ExtractionMode", LARGEST)
    largest = np.argsort(-sizes[left], kind="stable")[:1]
    kept = np.isin(order, {ALL: order, LARGEST: largest}.get(mode, options.get("Regions", [])))
    ids[left[order]] = np.where(kept, np.arange(len(left)), -1)
    return ids[regions], len(left)


def _with_ids(arrays, ids, vtk_type):
    others = [replace(a, roles=tuple(r for r in a.roles if r != SCALARS)) for a in arrays]
    return [*others, Array("RegionId", ids[:, None], vtk_type, roles=(SCALARS,))]


@each_leaf
def connectivity(source, options):
    ids, _ = region_ids(source, options)
    if options.get("OutputMode") == LABEL:
        arrays = source.cell_data
        if (ids < 0).any():
            flags = ghost_flags(arrays, len(ids)).astype(np.uint8)
            hidden = Array(GHOSTS, np.where(ids < 0, flags | HIDDEN_CELL, flags)[:, None])
            arrays = [*(a for a in arrays if a.name != GHOSTS), hidden]
        return replace(source, cell_data=_with_ids(arrays, ids.astype(np.int32), None))

    mesh, kept = explicit(source), np.flatnonzero(ids >= 0)
    is_poly = mesh.kind == "vtkPolyData"
    if is_poly:
        kept = np.array(sorted(kept, key=lambda cell: GROUP_OF_TYPE[mesh.cells.types[cell]]), int)
    cells = mesh.cells.take(kept)
    used, first_uses = np.unique(cells.ids, return_index=True)
    cells = cells.renumber(np.searchsorted(used, np.arange(len(mesh.points.values))))
    if is_poly:
        types = map(poly_type, map(GROUP_OF_TYPE.get, cells.types.tolist()), cells.sizes.tolist())
        cells = Cells(np.array(list(types), np.uint8), cells.offsets, cells.ids)
    point_data = [array.take(used) for array in mesh.point_data]
    cell_data = [array.take(kept) for array in mesh.cell_data]
    if options.get("ColorRegions"):
        at_points = np.repeat(ids[kept], cells.sizes)[first_uses]
        point_data = _with_ids(point_data, at_points, core.VTK_ID_TYPE)
        cell_data = _with_ids(cell_data, ids[kept], core.VTK_ID_TYPE)
    points = Array(None, mesh.points.values[used].astype(point_type(source, options)))
    kind = mesh.kind if is_poly else "vtkUnstructuredGrid"
    return Mesh(kind, points, cells, point_data, cell_data, mesh.field_data)
