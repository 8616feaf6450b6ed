"""L7: cut up is whole, as partitions and on any number of ranks."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise, product

import create
import numpy as np
from compare import rounded, same
from model import DUPLICATE, GHOSTS, POINTS, Array, explicit, ghost_flags, leaves, look
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkCommonCore import VTK_ID_TYPE

from laws.cases import update
from laws.hidden import extracted
from laws.inputs import sound_mesh
from laws.routes import filters_before, has_arrays


class NotWholeError(AssertionError):
    """Every rank raises this together."""


class OneRank:
    """What the law needs to know of the ranks."""

    index, count = 0, 1

    def gather(self, value):
        return [value]


def _flags(is_duplicate):
    return is_duplicate.astype(np.uint8).ravel() * np.uint8(DUPLICATE)


def _crop(data, extent):
    """VTK's own Crop loses the cell data of a flat grid."""
    whole, mesh = np.reshape(data.GetExtent(), (3, 2)), look(data)
    spans = [slice(low, high + 1) for low, high in extent - whole[:, :1]]
    sides = np.diff(whole)[::-1, 0]
    points = np.arange((sides + 1).prod()).reshape(sides + 1)[tuple(spans[::-1])].ravel()
    inner = tuple(slice(span.start, max(span.stop - 1, 1)) for span in spans[::-1])
    cells = np.arange(data.GetNumberOfCells()).reshape(np.maximum(sides, 1))[inner].ravel()
    piece = data.NewInstance()
    piece.CopyStructure(data)
    if "axes" in mesh.layout:
        axes = zip(mesh.layout["axes"], spans, strict=True)
        piece = create.rectilinear(*(axis[span] for axis, span in axes))
    elif mesh.points is not None:
        piece.SetPoints(create.points(mesh.points.values[points]))
    piece.SetExtent(extent.ravel().tolist())
    point = {array.name: array.values[points] for array in mesh.point_data}
    return create.attach(piece, point, {a.name: a.values[cells] for a in mesh.cell_data})


def _cut_lattice(draw, data, layers):
    whole = np.reshape(data.GetExtent(), (3, 2))

    def spans(low, high):
        cuts = [draw.randint(low + 1, high - 1)] if high - low > 1 and draw.chance(0.6) else []
        return list(pairwise([low, *cuts, high]))

    pieces = []
    for own in map(np.array, product(*(spans(*ends) for ends in whole.tolist()))):
        extent = np.clip(own + np.array([-layers, layers]), whole[:, :1], whole[:, 1:])
        piece = _crop(data, extent)
        if layers:
            # A piece owns the points of its lower sides, and of the upper ones at the border.
            axes = list(zip(extent, own, whole[:, 1], strict=True))[::-1]
            points, cells = [], []
            for (first, last), (low, high), border in axes:
                at = np.arange(first, last + 1)
                points.append((at < low) | (at >= high + (high == border)))
                cells.append(points[-1][: max(len(at) - 1, 1)])
            point, cell = (_flags(sum(np.ix_(*map(np.int8, k))) > 0) for k in (points, cells))
            create.attach(piece, point={GHOSTS: point}, cell={GHOSTS: cell})
        pieces.append(piece)
    return pieces


def _cut_listed(draw, data, layers, has_ids):
    mesh = explicit(look(data))
    cells, count = mesh.cells, draw.randint(2, 4)
    owner = draw.bulk.randint(count, size=len(cells.types))
    if draw.chance(0.7):
        owner.sort()
    point_owner = np.full(len(mesh.points.values), count)
    np.minimum.at(point_owner, cells.ids, np.repeat(owner, cells.sizes))
    pieces = []
    for index in np.unique(owner):
        kept = np.flatnonzero(owner == index)
        for _ in range(layers):
            touched = np.isin(np.arange(len(point_owner)), cells.take(kept).ids)
            kept = np.flatnonzero(cells.count(touched))
        used = np.unique(cells.take(kept).ids)
        point_data = [array.take(used) for array in mesh.point_data]
        cell_data = [array.take(kept) for array in mesh.cell_data]
        if has_ids:
            role = (dm.vtkDataSetAttributes.GLOBALIDS,)
            point_data.append(Array("global", used[:, None], VTK_ID_TYPE, roles=role))
        if layers:
            point_data.append(Array(GHOSTS, _flags(point_owner[used] != index)[:, None]))
            cell_data.append(Array(GHOSTS, _flags(owner[kept] != index)[:, None]))
        own = cells.take(kept).renumber(np.searchsorted(used, np.arange(len(point_owner))))
        part = replace(mesh, points=mesh.points.take(used), cells=own)
        pieces.append(create.listed(replace(part, point_data=point_data, cell_data=cell_data)))
    return pieces


def cut(draw, data):
    """Pieces that know what they share, and a word for how."""
    layers = draw.choice([0, 0, 1])
    if data.GetExtentType() == dm.VTK_3D_EXTENT:
        pieces, how = _cut_lattice(draw, data, layers), "extents"
    else:
        has_ids = not layers or draw.chance(0.5)
        pieces, how = _cut_listed(draw, data, layers, has_ids), "ids" if has_ids else "no ids"
    draw.shuffle(pieces)
    return pieces, f"{data.GetClassName()} with {how} and {layers} ghost layers"


def places_of(mesh):
    """Positions to compare. Blocks of an image merge as floats, unless they are far away."""
    xyz = mesh.points.values.astype(float)
    xyz = np.where(np.abs(xyz).max(axis=1, keepdims=True) < 1000, xyz.astype(np.float32), xyz)
    return list(map(tuple, (xyz.round(5) + 0.0).tolist()))


def _shown(row, output):
    """(region, corners' positions) of each cell that a piece owns, or of each point."""
    found = []
    for mesh in (extracted(leaf, row.gives == "points") for leaf in leaves(output)):
        places = places_of(mesh)
        if row.gives == "points":
            found += [(0, (place,)) for place in places]
            continue
        count = len(mesh.cells.types)
        regions = mesh.cell("RegionId") if row.gives == "regions" and count else [0] * count
        owned = ghost_flags(mesh.cell_data, count) & DUPLICATE == 0
        for region, ids, is_own in zip(regions, mesh.cells.lists(), owned, strict=True):
            corners = [places[point] for point in ids]
            turns = (corners[n:] + corners[:n] for n in range(len(ids)))
            if is_own:
                found.append(
                    (region, tuple(min(turns) if row.gives == "faces" else sorted(corners)))
                )
    return found


def _tally(shown):
    """Pieces share points, and so the vertices on them. The tables show that those count once."""
    tally = Counter(corners for _, corners in shown)
    return Counter({corners: n if len(corners) > 1 else 1 for corners, n in tally.items()})


def _same_shown(row, found, wanted):
    ours, theirs = _tally(found), _tally(wanted)
    assert ours == theirs, (
        f"of {theirs.total()} {row.gives}, the pieces lack {(theirs - ours).total()} "
        f"and add {(ours - theirs).total()}"
    )
    regions = defaultdict(set), defaultdict(set)
    for groups, items in zip(regions, (found, wanted), strict=True):
        for region, corners in items:
            groups[region].add(corners)
    ours, theirs = (set(map(frozenset, groups.values())) for groups in regions)
    assert ours == theirs, f"{len(ours)} regions differ from the {len(theirs)} of the whole"


def _share_out(draw, pieces, ranks, stages):
    """This rank's data. Some ranks may have none."""
    # The cleaners ask rank 0 for the whole extent, which no producer of one piece can give.
    is_cropped = pieces[0].GetExtentType() == dm.VTK_3D_EXTENT and any(
        "Clean" in stage.kind for stage in stages
    )
    if len(pieces) <= ranks.count and not is_cropped and draw.chance(0.7):
        padded = pieces + [pieces[0].NewInstance()] * ranks.count
        return padded[ranks.index]
    cls = draw.choice([dm.vtkPartitionedDataSet, dm.vtkMultiPieceDataSet])
    holders = draw.choices(range(ranks.count), k=len(pieces))
    own = [piece for piece, rank in zip(pieces, holders, strict=True) if rank == ranks.index]
    data = create.partitions(*own, cls=cls)
    return create.blocks(data) if cls is dm.vtkMultiPieceDataSet else data


def cut_up_is_whole(winnow, row, draw, ranks=None, after_another=False):
    ranks = ranks or OneRank()
    data = sound_mesh(draw, row)
    pieces, how = cut(draw, data)
    stages = [draw.choice(filters_before(row, data))] * after_another + [row]
    last, has_ghost_cells = None, pieces[0].GetCellData().HasArray(GHOSTS)
    for stage in stages:
        if not has_arrays(data):
            return False
        precision = {"OutputPointsPrecision": None if stage.gives == "table" else 1}
        options = stage.options(draw, data, stage.by_order, precision)
        if stage.gives == "points" and not has_ghost_cells:
            # A stated limit: a point's piece then lacks some of the cells that use it.
            options["Criteria"] = [c for c in options["Criteria"] if c[0] == POINTS]
        if stage.cuts and last is None and after_another and "with ids and 0" in how:
            # A stated limit: a cut's new points have no global ids.
            return False
        if stage.cuts and stage.gives == "faces" and "Criteria" in options and not has_ghost_cells:
            # After several cuts, parts of faces can meet where solids did not meet face to face,
            # and a polyhedron can have slivers that lie flat in a wall.
            types = set(explicit(look(data)).cells.types.tolist())
            is_odd = len(types) > 1 or types & {dm.VTK_PYRAMID, dm.VTK_POLYHEDRON}
            if is_odd and (options["Criteria"] or options["ComponentMode"]):
                return False
            # A stated limit: the cells that a cell criterion lets pass whole keep their walls.
            if bool(options["CriteriaMode"]) != options["Invert"]:
                options["Criteria"] = [c for c in options["Criteria"] if c[0] == POINTS]
        has_ghost_cells &= stage.masks
        whole = winnow.make(stage.kind, data, Controller=None, **options)
        wanted, data = update(whole), whole.GetOutputDataObject(0)
        if wanted.error:
            return False
        algorithm = winnow.make(
            stage.kind, None if last else _share_out(draw, pieces, ranks, stages), **options
        )
        if last:
            algorithm.SetInputConnection(last.GetOutputPort())
        last = algorithm
        how += f", {stage.name}"
    found = update(last, ranks.index, ranks.count, 0)
    is_table = row.gives == "table"
    errors, parts = zip(
        *ranks.gather((found.error, found.output if is_table else _shown(row, found.output))),
        strict=True,
    )
    try:
        assert not any(errors), errors
        if is_table:
            # The pieces' flags have averages too, and the ids of a merge count by piece.
            wanted.output.columns = [c for c in wanted.output.columns if "Ids" not in c.name]
            names = wanted.output.names
            table = replace(parts[0], columns=[c for c in parts[0].columns if c.name in names])
            same(table, rounded(wanted.output, ""))
            return wanted.has_output and len(pieces) > 1
        shown = _shown(row, wanted.output)
        _same_shown(row, [item for part in parts for item in part], shown)
        return shown and len(pieces) > 1
    except AssertionError as error:
        raise NotWholeError(f"{how}: {error}") from error


def cut_up_is_whole_after_another(winnow, row, draw, ranks=None):
    return cut_up_is_whole(winnow, row, draw, ranks, after_another=True)
