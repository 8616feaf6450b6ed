"""What connectivity must give, by a flood fill on snapshots.

Pieces meet by their positions here. test_regions_of_pieces.py has lattices that meet by index.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

import numpy as np
from model import (
    DUPLICATE,
    GHOSTS,
    GROUP_OF_TYPE,
    HIDDEN_CELL,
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
from reference_tables import UnspecifiedError
from reference_threshold import each_leaf, point_type, visible, visible_points
from vtkmodules import vtkCommonCore as core
from vtkmodules import vtkCommonDataModel as dm

POINT_SEEDED, CELL_SEEDED, SPECIFIED, LARGEST, ALL, CLOSEST = range(1, 7)
POINT, EDGE, FACE = range(3)
LABEL = 1
SCALARS, GLOBAL_IDS = dm.vtkDataSetAttributes.SCALARS, dm.vtkDataSetAttributes.GLOBALIDS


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


def _wholes(data):
    """The leaves, in a list for each data set that they are partitions of."""
    if isinstance(data, Tree) and data.kind not in (
        "vtkPartitionedDataSet",
        "vtkMultiPieceDataSet",
    ):
        return [whole for child in data.children for whole in _wholes(child)]
    return [leaves(data)]


def _global_ids(arrays):
    return next((a.values[:, 0].tolist() for a in arrays if GLOBAL_IDS in a.roles), None)


class _Piece:
    def __init__(self, source, whole, options):
        self.source, self.mesh, self.whole = source, explicit(source), whole
        self.group = 0 if options.get("AcrossBlocks") else whole
        self.present = self.joins = visible(self.mesh)
        self.point_ids = _global_ids(source.point_data)
        self.cell_ids = _global_ids(source.cell_data)
        self.labels = [None] * len(self.present)
        if "LabelArray" in options and (found := find(source.cell_data, options["LabelArray"])):
            self.labels = [x if x == x else None for x in found.values[:, 0].tolist()]
        if options.get("ScalarConnectivity"):
            values = find(source.point_data, options["Array"][1]).values[:, 0].astype(float)
            low, high = options["ScalarRange"]
            count = self.mesh.cells.count
            self.joins = (count(values >= low) > 0) & (count(values <= high) > 0)

    def seed(self, ids, are_cells):
        cells = self.mesh.cells
        chosen = np.isin(np.arange(len(cells.types if are_cells else self.mesh.points.values)), ids)
        self.seeds = self.present & (chosen if are_cells else cells.count(chosen) > 0)
        self.present = self.joins = self.present & (self.joins | self.seeds)

    def closest(self, target):
        """The squared distance and the id, in a list that may be empty."""
        used = np.unique(self.mesh.cells.take(np.flatnonzero(self.present)).ids)
        used = used[visible_points(self.mesh)[used]]
        gaps = (self.mesh.points.values[used].astype(float) - target) ** 2
        squares = gaps[:, 0] + gaps[:, 1] + gaps[:, 2]
        near = np.isfinite(squares)
        return sorted(zip(squares[near].tolist(), used[near].tolist(), strict=True))[:1]


def _seed_closest(pieces, target):
    found = [(piece, *best) for piece in pieces for best in piece.closest(target)]
    seeds = defaultdict(list)
    for piece, _, point in found:
        first, _, best = min(found, key=lambda candidate: candidate[1])
        same_place = (piece.mesh.points.values[point] == first.mesh.points.values[best]).all()
        have_ids = piece.whole == first.whole and piece.point_ids and first.point_ids
        other_id = have_ids and piece.point_ids[point] != first.point_ids[best]
        if piece.group == first.group and same_place and not other_id:
            seeds[piece].append(point)
    for piece in pieces:
        piece.seed(seeds[piece], False)


def _shared(pieces, features):
    """A common name for each feature that meets one of another piece."""
    mates = [p for p in pieces if sum(p.group == other.group for other in pieces) > 1]
    dtype = np.result_type(np.float32, *(point_type(p.source, {}) for p in mates))
    at = {
        piece: list(map(tuple, piece.mesh.points.values.astype(dtype).tolist())) for piece in mates
    }
    places, names = defaultdict(set), {}
    for piece, points, label in {
        feature for own in features.values() for feature in own if feature[0] in at
    }:
        place = piece.group, frozenset(at[piece][point] for point in points), label
        places[place].add((piece, points))
    for place, twins in places.items():
        by_ids = len({piece.whole for piece, _ in twins}) == 1 and all(
            p.point_ids for p, _ in twins
        )
        sets = defaultdict(list)
        for piece, points in twins:
            sets[by_ids and frozenset(piece.point_ids[i] for i in points)].append((piece, points))
        for ids, members in sets.items():
            if len({piece for piece, _ in members}) > 1:
                if np.isinf(list(place[1])).any():
                    raise UnspecifiedError
                names |= {(*member, place[2]): (place, ids) for member in members}
    return names


def _in_order(pieces, takes_in):
    """The present cells, as the wholes would list them."""
    for whole in sorted({piece.whole for piece in pieces}):
        members = [piece for piece in pieces if piece.whole == whole and piece.present.any()]
        cells = [(p, cell) for p in members for cell in np.flatnonzero(p.present).tolist()]
        if len(members) > 1 and all(piece.cell_ids for piece in members):
            if takes_in:
                raise UnspecifiedError
            cells.sort(key=lambda cell: cell[0].cell_ids[cell[1]])
        yield from cells


def _flood(pieces, cells, adjacency):
    """Each cell that no region has reached starts one, which spreads into cells that join."""
    lists = {piece: piece.mesh.cells.lists() for piece in pieces}
    features, users = {}, defaultdict(list)
    for piece, cell in cells:
        kind, faces = int(piece.mesh.cells.types[cell]), piece.mesh.cells.faces.get(cell)
        own = _features(kind, lists[piece][cell], faces, adjacency)
        features[piece, cell] = [(piece, points, piece.labels[cell]) for points in own]
    names = _shared(pieces, features)
    for piece, cell in cells:
        features[piece, cell] = [names.get(feature, feature) for feature in features[piece, cell]]
        for feature in features[piece, cell] if piece.joins[cell] else ():
            users[feature].append((piece, cell))
    regions, count = {}, 0
    for start in cells:
        wave = [] if start in regions else [start]
        count += len(wave)
        while wave:
            if (cell := wave.pop()) not in regions:
                regions[cell] = count - 1
                wave += [other for feature in features[cell] for other in users.pop(feature, ())]
    for piece in pieces:
        piece.regions = np.array(
            [regions.get((piece, c), -1) for c in range(len(piece.present))], int
        )
    return count


def region_ids(data, options):
    """For each leaf, the id of each cell, or -1; and the number of regions."""
    wholes = enumerate(_wholes(data))
    pieces = [_Piece(leaf, number, options) for number, whole in wholes for leaf in whole]
    mode = options.get("ExtractionMode", ALL if options.get("OutputMode") == LABEL else LARGEST)
    is_seeded = mode in (POINT_SEEDED, CELL_SEEDED, CLOSEST)
    if mode == CLOSEST:
        _seed_closest(pieces, options.get("ClosestPoint", 0))
    for piece in pieces if mode in (POINT_SEEDED, CELL_SEEDED) else ():
        piece.seed(options.get("Seeds", []), mode == CELL_SEEDED)
    cells = list(_in_order(pieces, options.get("ScalarConnectivity") and not is_seeded))
    count = _flood(pieces, cells, options.get("Adjacency", POINT))
    sizes = np.zeros(count, int)
    for piece in pieces:
        owned = ghost_flags(piece.mesh.cell_data, len(piece.present)).astype(int) & DUPLICATE == 0
        sizes += np.bincount(piece.regions[piece.present & owned], minlength=count)
    left = np.flatnonzero(sizes >= options.get("MinimumRegionSize", 0))
    ids = np.full(count + 1, -1)
    if is_seeded:
        for piece in pieces:
            ids[np.intersect1d(left, piece.regions[piece.seeds])] = 0
        return [ids[piece.regions] for piece in pieces], int(ids.max() + 1)
    by_size = np.argsort(sizes[left], kind="stable")
    order = (np.arange(len(left)), by_size[::-1], by_size)[options.get("RegionIdAssignmentMode", 0)]
    largest = np.argsort(-sizes[left], kind="stable")[:1]
    kept = np.isin(order, {ALL: order, LARGEST: largest}.get(mode, options.get("Regions", [])))
    ids[left[order]] = np.where(kept, np.arange(len(left)), -1)
    return [ids[piece.regions] for piece in pieces], len(left)


def _with_ids(arrays, ids, vtk_type):
    others = [replace(a, roles=tuple(r for r in a.roles if r != SCALARS)) for a in arrays]
    return [*others, Array("RegionId", ids[:, None], vtk_type, roles=(SCALARS,))]


def connectivity(data, options):
    ids = iter(region_ids(data, options)[0])
    return each_leaf(lambda leaf, _: _output(leaf, next(ids), options))(data, options)


def _output(source, ids, options):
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
