"""Removing duplicate and degenerate cells, and counting edges."""

from functools import partial

import create
import numpy as np
import pytest
import random_options
import solids
from compare import same
from harness import expected, within
from model import GHOSTS, explicit, leaves, read
from random_data import seeded
from reference_blocks import present
from reference_repair import count_edges
from vtkmodules import vtkCommonDataModel as dm

REPAIR = {"RemoveDuplicateCells": True, "RemoveDegenerateCells": True}
TETRAHEDRON = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]


@pytest.fixture
def repair(winnow):
    return partial(winnow.check, "MergePoints", **REPAIR)


@pytest.fixture
def edges(winnow):
    def count(data, **options):
        algorithm = winnow.make("MergePoints", data, CountEdges=True, **options)
        winnow.update(algorithm)
        return algorithm.GetNumberOfOpenEdges(), algorithm.GetNumberOfNonManifoldEdges()

    return count


def test_triangles_on_one_set_of_points_leave_the_first_with_its_data(repair):
    data = create.poly(range(3), polys=[[0, 1, 2], [2, 1, 0], [1, 2, 0]], cell={"v": [7, 8, 9]})
    output = repair(data)
    assert (output.cells.lists(), output.cell("v")) == ([[0, 1, 2]], [7])


def test_a_line_and_two_different_triangles_all_stay(repair):
    data = create.poly(range(4), lines=[[0, 1]], polys=[[0, 1, 2], [1, 2, 3]])
    assert len(repair(data).cells.types) == 3


def test_twins_need_one_type(repair):
    cells = [
        (dm.VTK_QUAD, [0, 1, 2, 3]),
        (dm.VTK_TETRA, [0, 1, 2, 3]),
        (dm.VTK_TETRA, [3, 2, 1, 0]),
    ]
    assert repair(create.grid(range(4), cells)).cells.types.tolist() == [dm.VTK_QUAD, dm.VTK_TETRA]


def test_an_owned_twin_stays_before_a_ghost_and_hidden_ones_take_no_part(repair):
    flags = create.flags(32, 1, 0, 0)
    data = create.poly(range(2), lines=[[0, 1]] * 4, cell={GHOSTS: flags, "v": range(4)})
    assert repair(data).cell("v") == [2]


def test_collapsed_cells_with_enough_points_stay(repair):
    cells = [
        (dm.VTK_HEXAHEDRON, [0, 1, 2, 2, 3, 4, 5, 5]),
        (dm.VTK_POLY_LINE, [0, 1, 2, 0]),
        (dm.VTK_TETRA, [0, 1, 2, 2]),
        (dm.VTK_TRIANGLE, [0, 6, 6]),
    ]
    output = repair(create.grid(range(7), cells, cell={"v": range(4)}))
    assert (output.cell("v"), output.x) == ([0, 1], list(range(6)))


def test_removal_comes_before_conversion(winnow, repair):
    data = create.poly([0, 1, 1.01], polys=[[0, 1, 2]])
    assert winnow.check("MergePoints", data, **within(0.1)).cells.lists() == [[0, 1]]
    assert repair(data, **within(0.1)).cells.lists() == []


def test_polyhedra_are_matched_once_their_points_have_merged(repair):
    other = [[4 + corner for corner in face] for face in TETRAHEDRON[::-1]]
    flat = [[(0, 1, 2, 6)[corner] for corner in face] for face in TETRAHEDRON]
    cells = [(dm.VTK_POLYHEDRON, faces) for faces in (flat, TETRAHEDRON, other)]
    assert repair(create.grid([0, 1, 2, 3] * 2, cells)).cells.faces == {0: TETRAHEDRON}


def test_huge_cells_take_no_quadratic_time(repair):
    ids = np.random.default_rng(0).permutation(300_000).tolist()
    data = create.poly(range(len(ids)), verts=[ids, ids[::-1] + ids[:5], ids[1:]])
    assert repair(data).cells.sizes.tolist() == [len(ids), len(ids) - 1]


def test_edges_of_closed_open_and_branching_surfaces(edges):
    assert edges(create.poly(range(4), polys=TETRAHEDRON)) == (0, 0)
    assert edges(create.poly(range(4), polys=TETRAHEDRON[1:])) == (3, 0)
    assert edges(create.poly(range(5), polys=[*TETRAHEDRON, [0, 1, 4]])) == (2, 1)
    assert edges(create.poly(range(6), strips=[list(range(6))])) == (6, 0)
    assert edges(create.image((4, 3, 1))) == (10, 0)
    assert edges(create.image((3, 3, 3))) == (0, 0)


def test_edges_are_those_of_the_repaired_surface(edges):
    data = create.poly(range(4), polys=[*TETRAHEDRON, TETRAHEDRON[0]])
    assert (edges(data), edges(data, **REPAIR)) == ((0, 3), (0, 0))


def test_ghosts_close_edges_but_open_none(edges):
    flags = {GHOSTS: create.flags(0, 1)}
    assert edges(create.poly(range(4), polys=[[0, 1, 2], [2, 1, 3]], cell=flags)) == (2, 0)


def test_curved_cells_count_by_their_corners(edges):
    assert edges(solids.curved_box(dm.VTK_QUADRATIC_QUAD, 2, (3, 2, 1))) == (10, 0)


def test_the_report(winnow):
    data = create.poly([0, 1, 2, 0], polys=[[0, 1, 2], [3, 1, 2], [0, 3, 1]])
    algorithm = winnow.make("MergePoints", data, CountEdges=True, **REPAIR)
    winnow.update(algorithm)
    said = ", merged 1 of 4 points, removed 2 cells, 3 open edges, 0 non-manifold edges, "
    assert said in algorithm.GetExecutionSummary()
    assert (algorithm.GetNumberOfMergedPoints(), algorithm.GetNumberOfRemovedCells()) == (1, 2)
    algorithm.CountEdgesOff()
    winnow.update(algorithm)
    assert (algorithm.GetNumberOfOpenEdges(), algorithm.GetNumberOfNonManifoldEdges()) == (-1, -1)


@seeded
def test_random_meshes(winnow, draw):
    data = draw.data()
    options = random_options.merge_points(draw) | {name: draw.chance(0.7) for name in REPAIR}
    before = read(data)
    algorithm = winnow.make("MergePoints", data, CountEdges=True, **options)
    output = winnow.update(algorithm)
    same(output, expected("MergePoints", before, options))
    counted = algorithm.GetNumberOfOpenEdges(), algorithm.GetNumberOfNonManifoldEdges()
    assert counted == count_edges(output)
    given = [present(leaf, options)[0] for leaf in leaves(before)]
    cells = [sum(len(explicit(leaf).cells.types) for leaf in d) for d in (given, leaves(output))]
    assert algorithm.GetNumberOfRemovedCells() == cells[0] - cells[1]
