"""L6: hidden is absent."""

from dataclasses import replace

import create
import numpy as np
from compare import rounded, same
from harness import between
from model import (
    CELLS,
    GHOSTS,
    GROUP_OF_TYPE,
    HIDDEN_CELL,
    HIDDEN_POINT,
    POINTS,
    REFINED_CELL,
    Array,
    Cells,
    explicit,
    ghost_flags,
    leaves,
    look,
)
from vtkmodules.vtkCommonDataModel import VTK_3D_EXTENT, VTK_EMPTY_CELL, VTK_POLY_VERTEX, VTK_VERTEX

from laws.cases import noise_of, run, update
from laws.inputs import any_leaf, nested_boxes, sound_mesh


def extracted(mesh, keeps_unused=True):
    """The mesh without what is absent, written here apart from the references."""
    mesh = explicit(mesh)
    cells = mesh.cells
    shown = ghost_flags(mesh.point_data, len(mesh.points.values)) & HIDDEN_POINT == 0
    corners = cells.count(shown)
    present = ghost_flags(mesh.cell_data, len(corners)) & (HIDDEN_CELL | REFINED_CELL) == 0
    present &= (cells.types != VTK_EMPTY_CELL) & (corners > 0)
    present &= (corners == cells.sizes) | (cells.types == VTK_POLY_VERTEX)
    kept = np.flatnonzero(present)
    left = cells.take(kept)
    offsets = np.append(0, np.cumsum(corners[kept]))
    left = Cells(left.types, offsets, left.ids[shown[left.ids]], left.faces)
    left.types[(left.types == VTK_POLY_VERTEX) & (left.sizes == 1)] = VTK_VERTEX
    stays = shown & keeps_unused
    stays[cells.ids] = False
    stays[left.ids] = True
    return replace(
        mesh,
        kind=mesh.kind if mesh.kind == "vtkPolyData" else "vtkUnstructuredGrid",
        layout={},
        points=mesh.points.take(stays),
        cells=left.renumber(np.cumsum(stays) - 1),
        point_data=[array.take(stays) for array in mesh.point_data],
        cell_data=[array.take(kept) for array in mesh.cell_data],
    )


def _without_flags(mesh):
    point_data, cell_data = (
        [array for array in mesh.arrays(kind) if array.name != GHOSTS] for kind in (POINTS, CELLS)
    )
    return replace(mesh, point_data=point_data, cell_data=cell_data)


def _shown(mesh, row):
    mesh = _without_flags(extracted(mesh, row.gives == "points"))
    if mesh.kind != "vtkPolyData":
        return mesh
    # Polydata that is passed on whole keeps a mixed order of its kinds.
    order = np.argsort([GROUP_OF_TYPE[kind] for kind in mesh.cells.types.tolist()], kind="stable")
    cell_data = [array.take(order) for array in mesh.cell_data]
    return replace(mesh, cells=mesh.cells.take(order), cell_data=cell_data)


def _hide(winnow, draw, data):
    """By flags, as readers and AMR do, or by one of Winnow's masks."""
    for attributes in data.GetPointData(), data.GetCellData():
        attributes.RemoveArray(GHOSTS)
    association = draw.choice([POINTS, CELLS, CELLS])
    count = data.GetNumberOfElements(association)
    hides = draw.bulk.rand(count) < (0.1 if association == POINTS else draw.choice([0.2, 0.6]))
    flag = HIDDEN_POINT if association == POINTS else draw.choice([HIDDEN_CELL, REFINED_CELL])
    name = draw.choice([GHOSTS, "hides"])
    data.GetAttributes(association).AddArray(create.array(hides * np.uint8(flag), name))
    if name == GHOSTS:
        return data
    kind = "ThresholdPoints" if association == POINTS else "Threshold"
    mask = winnow.make(kind, data, Array=(association, name), OutputMode=1, **between(0, 0))
    update(mask)
    return mask.GetOutputDataObject(0)


def _counts_empty_cells(mesh):
    """As stock's do, the tables count an empty cell with no flag, unless a point is hidden."""
    flags = ghost_flags(mesh.cell_data, len(mesh.cells.types))
    empty = (mesh.cells.sizes == 0) & (flags & (HIDDEN_CELL | REFINED_CELL) == 0)
    return empty.any() and not (ghost_flags(mesh.point_data, 0) & HIDDEN_POINT).any()


def _gives_the_same(winnow, row, draw, data, plain):
    # A lattice's points are floats by default, and those that were extracted here are doubles.
    precision = {"OutputPointsPrecision": None if row.gives == "table" else 1}
    options = row.options(draw, plain, row.by_ids, precision)
    found, wanted = run(winnow, row, data, options), run(winnow, row, plain, options)
    assert found.error == wanted.error, f"says {found.said}, not {wanted.said}"
    if row.gives == "table":
        found.output.columns = [c for c in found.output.columns if GHOSTS not in c.name]
        same(found.output, rounded(wanted.output, "", absolute=noise_of(look(plain))))
        return wanted.has_output
    # Hidden cells may go or stay, so the removed ones can differ.
    for name in found.report.keys() - {"GetNumberOfRemovedCells"}:
        assert found.report[name] == wanted.report[name], f"{found.report}, not {wanted.report}"
    shows = False
    for pair in zip(leaves(found.output), leaves(wanted.output), strict=True):
        ours, theirs = (_shown(mesh, row) for mesh in pair)
        if len(ours.points.values) or len(theirs.points.values):
            same(ours, theirs)
            shows = True
    return shows


def hidden_is_absent(winnow, row, draw):
    draw.tame, draw.large_share = draw.chance(0.5), 0
    data = _hide(winnow, draw, draw.choice([any_leaf, sound_mesh])(draw, row))
    left = _without_flags(extracted(look(data)))
    if not 0 < len(left.cells.types) < data.GetNumberOfCells():
        return False
    if row.gives == "table" and _counts_empty_cells(explicit(look(data))):
        return False
    # A left-handed lattice is cut as its mirror image is (L8), and its extracted cells are not.
    if row.cuts and data.GetExtentType() == VTK_3D_EXTENT and explicit(look(data)).cells.ids[0]:
        return False
    wrap = draw.choice([create.blocks, *[lambda alone: alone] * 4])
    return _gives_the_same(winnow, row, draw, wrap(data), wrap(create.listed(left)))


def refined_is_absent(winnow, row, draw):
    data, covered = nested_boxes(draw)
    coarse, fine = leaves(look(data))
    coarse.cell_data.append(Array(GHOSTS, covered[:, None] * np.uint8(REFINED_CELL)))
    plain = (create.listed(_without_flags(extracted(level))) for level in (coarse, fine))
    return _gives_the_same(winnow, row, draw, data, create.blocks(*plain))
