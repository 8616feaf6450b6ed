"""Partitions that know what they share have the faces, and the points, of the whole."""

from itertools import product

import create
import numpy as np
import pytest
import solids
from harness import between
from model import CELLS, DUPLICATE, GHOSTS, POINTS, leaves, read
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource

HEXAHEDRON = [(dm.VTK_HEXAHEDRON, range(8))]


def faces_in(output):
    return [len(leaf.cells.types) for leaf in leaves(output)]


def cube(x, ids=None, flags=None):
    """One cell from x to x + 1. `ids` and `flags` are functions of the points."""
    xyz = np.array(solids.CUBE) + np.array([x, 0, 0])
    data = create.grid(xyz, HEXAHEDRON, point={GHOSTS: np.uint8(flags(xyz))} if flags else {})
    if ids:
        data.GetPointData().SetGlobalIds(create.array(ids(xyz), "ids"))
    return data


def numbered(xyz):
    return (xyz @ [4, 2, 1]).astype(np.int64)


def chain(winnow, data, *stages):
    last = None
    for kind, options in stages:
        algorithm = winnow.make(kind, None if last else data, **options)
        if last:
            algorithm.SetInputConnection(last.GetOutputPort())
        last = algorithm
    return winnow.update(last)


@pytest.mark.parametrize(
    ("pieces", "faces"),
    [
        (lambda: [cube(0, numbered), cube(1, numbered)], [5, 5]),
        (lambda: [cube(0), cube(1, flags=lambda xyz: xyz[:, 0] == 1)], [5, 5]),
        (lambda: [cube(x, flags=lambda xyz, x=x: xyz[:, 1] == x) for x in (0, 1)], [5, 5]),
        # Nothing says that these are joined; a crack; a hinge; and two copies of one cell.
        (lambda: [cube(0), cube(1)], [6, 6]),
        (lambda: [cube(0, numbered), cube(1, lambda xyz: numbered(xyz) + 100)], [6, 6]),
        (lambda: [cube(0), cube(1, flags=lambda xyz: xyz[:, 1] == 0)], [6, 6]),
        (lambda: [cube(0, numbered), cube(0, numbered)], [6, 6]),
        (lambda: [create.image((2, 2, 2)), create.image((2, 2, 2))], [6, 6]),
    ],
)
def test_what_makes_a_wall(winnow, pieces, faces):
    assert faces_in(winnow.run("Surface", create.partitions(*pieces()))) == faces
    assert faces_in(winnow.run("Surface", create.blocks(*pieces()))) == [6, 6]


def test_a_ghost_cell_on_one_side_alone(winnow):
    right = create.image((3, 2, 2), cell={GHOSTS: create.flags(DUPLICATE, 0)})
    assert faces_in(winnow.run("Surface", create.partitions(create.image((2, 2, 2)), right))) == [
        5,
        5,
    ]


def test_curved_pieces(winnow):
    whole = solids.curved_box(dm.VTK_QUADRATIC_HEXAHEDRON, 2, (2, 1, 1))
    mesh = read(whole)
    pieces = [
        create.grid(mesh.points.values, [(dm.VTK_QUADRATIC_HEXAHEDRON, ids)])
        for ids in mesh.cells.lists()
    ]
    for piece in pieces:
        piece.GetPointData().SetGlobalIds(create.array(np.arange(len(mesh.points.values)), "ids"))
    assert faces_in(winnow.run("Surface", create.partitions(*pieces))) == [30, 30]
    for level in 2, 3:
        for piece in whole, *pieces:
            piece.GetPoints().SetData(create.array(mesh.points.values * [0.1, 0.7, 0.3] - 0.1))
            create.attach(piece, point={"v": np.ones(len(mesh.points.values))})
        stages = (
            ("Surface", {"NonlinearSubdivisionLevel": level}),
            ("GroupStatistics", {"Array": (POINTS, "v")}),
        )
        counts = [
            chain(winnow, data, *stages)["count"] for data in (whole, create.partitions(*pieces))
        ]
        assert counts[0] == counts[1]


def tiles():
    """Eight of 3 x 3 x 3 cells, whose origins are whole steps apart only up to rounding."""
    made = []
    for origin in product([-0.3, 0], repeat=3):
        made.append(create.image((4, 4, 4), origin, point={"v": np.ones(64)}))
        made[-1].SetSpacing(0.1, 0.1, 0.1)
    return create.partitions(*made)


@pytest.mark.parametrize("mode", [None, 0, 1, 2])
def test_tiles_meet_by_their_indices(winnow, mode):
    test = {"Array": (POINTS, "v"), "OutputMode": mode, **between(0, 2)}
    first = [] if mode is None else [("Threshold", test)]
    surface, table = ("Surface", {}), ("GroupStatistics", {"Array": (POINTS, "v")})
    assert sum(faces_in(chain(winnow, tiles(), *first, surface))) == 6 * 6 * 6
    assert chain(winnow, tiles(), *first, surface, table)["count"] == [7**3 - 5**3]
    assert chain(winnow, tiles(), *first, table)["count"] == [7**3 - 5**3 * (mode == 2)]


@pytest.mark.parametrize("mode", range(3))
def test_partitions_of_voxels(winnow, mode):
    halves = [create.image((3, 2, 2), first=(x, 0, 0), point={"v": np.ones(12)}) for x in (0, 2)]
    test = {"Array": (POINTS, "v"), "OutputMode": mode, "SamplesAsVoxels": True}
    output = chain(winnow, create.partitions(*halves), ("Threshold", test), ("Surface", {}))
    assert sum(faces_in(output)) == 2 * (5 * 2 + 5 * 2 + 2 * 2)


@pytest.mark.parametrize("ghost_layers", [0, 1])
@pytest.mark.parametrize(("mode", "count"), [(0, 21**3), (2, 21**3 - 19**3)])
def test_a_piece_flags_its_points_by_the_whole_extent(winnow, mode, count, ghost_layers):
    source = vtkRTAnalyticSource()
    threshold = winnow.make("Threshold", OutputMode=mode)
    threshold.SetInputConnection(source.GetOutputPort())
    owned = []
    for piece in range(5):
        threshold.UpdatePiece(piece, 5, ghost_layers)
        output = read(threshold.GetOutputDataObject(0))
        owned += output.points.values[np.array(output.point(GHOSTS)) == 0].tolist()
    assert len(owned) == len(set(map(tuple, owned))) == count


def test_a_block_that_lacks_the_array_is_counted(winnow):
    data = create.blocks(create.image((2, 2, 2), cell={"c": [1]}), cube(0), cube(1))
    for mode in range(3):
        threshold = winnow.make("Threshold", data, Array=(CELLS, "c"), OutputMode=mode)
        winnow.update(threshold)
        assert "left out 2 blocks for lack of an array" in threshold.GetExecutionSummary()
