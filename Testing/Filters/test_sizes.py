"""The sizes, centroids and bounds of cells."""

from itertools import permutations
from math import nan

import create
import numpy as np
import pytest
import solids
from model import CELLS, GHOSTS, explicit, read
from numpy.testing import assert_allclose
from random_data import seeded
from vtkmodules import vtkCommonDataModel as dm


@pytest.fixture
def measure(winnow):
    def run(data, **options):
        table = winnow.run("GroupStatistics", data, ComputeGeometry=True, **options)
        return (np.array(table[name]) for name in ("size", "centroid", "bounds"))

    return run


def trilinear(corners):
    """The volume and the centroid of a hexahedron, by Gauss's rule."""
    nodes, weights = np.polynomial.legendre.leggauss(3)
    signs = 2 * np.array(solids.CUBE) - 1
    volume, moment = 0, 0
    for index in np.ndindex(3, 3, 3):
        factors = (1 + signs * nodes[list(index)]) / 2
        slopes = signs / 2 * factors[:, [1, 2, 0]] * factors[:, [2, 0, 1]]
        part = np.linalg.det(slopes.T @ corners) * weights[list(index)].prod()
        volume, moment = volume + part, moment + part * factors.prod(axis=1) @ corners
    return abs(volume), moment / volume


def test_a_cube_with_a_raised_corner_in_any_corner_order(measure):
    corners = np.array(solids.CUBE, float)
    corners[6, 2] += 1
    for axes in permutations(range(3)):
        for flips in np.ndindex(2, 2, 2):
            order = [solids.CUBE.index([c[a] ^ flips[a] for a in axes]) for c in solids.CUBE]
            size, centroid, bounds = measure(create.grid(corners, [(dm.VTK_HEXAHEDRON, order)]))
            assert_allclose([*size, *centroid], [1.25, *trilinear(corners)[1]], rtol=1e-14)
            assert bounds.tolist() == [0, 1, 0, 1, 0, 2]


@seeded
def test_every_filling_of_a_cube_has_its_volume_and_centroid(winnow, draw):
    name, cells = draw.choice(list((solids.FILLINGS | solids.COLLAPSED_FILLINGS).items()))
    corners = np.array(solids.CUBE, float)
    if len(cells) == 1 and name != "flat":
        corners += draw.bulk.uniform(-0.2, 0.2, (8, 3))
    corners = corners @ draw.bulk.uniform(-2, 2, (3, 3))
    volume, centroid = trilinear(corners)
    far = draw.choice([0, 1e4])
    table = winnow.run("GroupStatistics", create.grid(corners + far, cells), ComputeGeometry=True)
    assert_allclose(table["size"], 0 if name == "flat" else volume, atol=1e-9)
    if name != "flat":
        assert_allclose(table["centroid"], centroid + far, atol=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_an_l_of_three_cubes_however_its_faces_wind(measure, seed):
    outline = [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)]
    faces = [[5, 4, 3, 2, 1, 0], [6, 7, 8, 9, 10, 11]]
    faces += [[i, (i + 1) % 6, (i + 1) % 6 + 6, i + 6] for i in range(6)]
    turns = np.random.default_rng(seed).random(8) < seed / 5
    faces = [face[::-1] if turn else face for face, turn in zip(faces, turns, strict=True)]
    corners = [(x, y, z) for z in (0.0, 1.0) for x, y in outline]
    size, centroid, _ = measure(create.grid(corners, [(dm.VTK_POLYHEDRON, faces)]))
    assert_allclose([*size, *centroid], [3, 5 / 6, 5 / 6, 0.5])


def test_cells_of_fewer_dimensions(measure):
    u = [(x, y, 0.0) for x, y in ((0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3))]
    for cells, whole in [
        ({"polys": [list(range(8))]}, [7, 1.5, 9.5 / 7, 0]),
        ({"strips": [[0, 1, 7, 2]]}, [9, 1.5, 1.5, 0]),
        ({"lines": [[0, 1, 2]]}, [6, 2.25, 0.75, 0]),
        ({"verts": [[0], [1, 2]]}, [3, 2, 1, 0]),
    ]:
        size, centroid, _ = measure(create.poly(u, **cells))
        assert_allclose([*size, *centroid], whole)


def test_a_group_has_the_highest_dimension_that_shows_in_it(winnow, measure):
    cells = [(dm.VTK_TETRA, [0, 1, 3, 4]), (dm.VTK_PIXEL, [0, 1, 3, 2])]
    data = create.grid(np.array(solids.CUBE, float), cells, cell={"label": [0, 1], "v": [5, 7]})
    size, centroid, _ = measure(data, Labels=(CELLS, "label"))
    assert_allclose([*size, *centroid], [1 / 6, 1, 0.25, 0.25, 0.25, 0.5, 0.5, 0])
    options = {"Array": (CELLS, "v"), "WeightByCellSize": True}
    table = winnow.run("GroupStatistics", data, Labels=(CELLS, "label"), Rows=range(3), **options)
    assert_allclose([table["dimension"], table["weighted_mean"]], [[3, 2, -1], [5, 7, nan]])
    algorithm = winnow.make("GroupStatistics", data, **options)
    assert winnow.update(algorithm)["weighted_mean"] == [5]
    assert "1 value not weighed" in algorithm.GetExecutionSummary()
    algorithm = winnow.make("Histogram", data, BinCount=2, **options)
    assert_allclose(winnow.update(algorithm)["bin_values"], [1 / 6, 0])
    assert "1 cell of a lower dimension" in algorithm.GetExecutionSummary()

    assert next(measure(create.attach(data, cell={GHOSTS: create.flags(32, 0)}))) == [1]
    blocks = create.blocks(create.image((3, 3, 1)), create.image((2, 2, 2)))
    assert next(measure(blocks)) == [1]
    assert next(measure(blocks, GroupByBlock=True)).tolist() == [4, 1]


@pytest.mark.parametrize("cell_type", [dm.VTK_QUADRATIC_TETRA, dm.VTK_LAGRANGE_HEXAHEDRON])
def test_a_box_of_curved_cells(measure, cell_type):
    assert_allclose(next(measure(solids.curved_box(cell_type, 2), Array=(CELLS, ""))), 4)


@seeded
def test_a_lattice_measures_as_its_listed_cells_do(winnow, draw):
    data = draw.choice([draw.image, draw.rectilinear])()
    if data.IsA("vtkImageData"):
        data.SetSpacing(draw.choices([1, -0.25, 2], k=3))
    labels = {"label": draw.bulk.randint(3, size=data.GetNumberOfCells())}
    mesh = explicit(read(create.attach(data, cell=labels)))
    listed = create.uniform_grid(
        mesh.points.values, mesh.cells.types[0], np.array(mesh.cells.lists()), cell=labels
    )
    options = {"Labels": (CELLS, "label"), "ComputeGeometry": True, "WeightByCellSize": True}
    ours, theirs = (winnow.run("GroupStatistics", each, **options) for each in (data, listed))
    assert ours.names == ["label", "count", "weight", "size", "centroid", "bounds", "dimension"]
    for name in ours.names:
        assert_allclose(ours[name], theirs[name], rtol=1e-12, atol=1e-12, err_msg=name)
    assert_allclose(ours["weight"], ours["size"], rtol=1e-12)


def test_a_cell_that_lacks_corners_is_refused(winnow):
    data = create.grid(range(4), [(dm.VTK_HEXAHEDRON, range(4))])
    winnow.fails("GroupStatistics", data, "fewer points", ComputeGeometry=True)
