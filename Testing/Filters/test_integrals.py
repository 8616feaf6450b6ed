"""Sizes, centroids and size-weighted sums as integrals, against calculus on the exact shapes."""

from itertools import product
from math import pi, sqrt

import create
import numpy as np
import pytest
import solids
from model import CELLS, POINTS
from numpy.testing import assert_allclose
from vtkmodules import vtkCommonDataModel as dm

V = {"Array": (POINTS, "v")}
BY_SIZE = {"WeightByCellSize": True, "ComputeGeometry": True}
# From the unit cube onto each shape, with the Jacobian.
SHAPES = {
    "line": (1, lambda u, v, w: ((u, 0 * v, 0 * w), 1)),
    "triangle": (2, lambda u, v, w: ((u, v * (1 - u), 0 * w), 1 - u)),
    "quad": (2, lambda u, v, w: ((u, v, 0 * w), 1)),
    "tetra": (
        3,
        lambda u, v, w: ((u, v * (1 - u), w * (1 - u) * (1 - v)), (1 - u) ** 2 * (1 - v)),
    ),
    "wedge": (3, lambda u, v, w: ((u, v * (1 - u), w), 1 - u)),
    "pyramid": (3, lambda u, v, w: ((u * (1 - w), v * (1 - w), w), (1 - w) ** 2)),
    "hexahedron": (3, lambda u, v, w: ((u, v, w), 1)),
}
# The shape, the type and the number of nodes. Only the QUADRATIC ones interpolate every parabola.
LINEAR = [
    ("line", dm.VTK_LINE, 2),
    ("triangle", dm.VTK_TRIANGLE, 3),
    ("quad", dm.VTK_QUAD, 4),
    ("quad", dm.VTK_PIXEL, 4),
    ("tetra", dm.VTK_TETRA, 4),
    ("wedge", dm.VTK_WEDGE, 6),
    ("pyramid", dm.VTK_PYRAMID, 5),
    ("hexahedron", dm.VTK_HEXAHEDRON, 8),
    ("hexahedron", dm.VTK_VOXEL, 8),
    ("quad", dm.VTK_QUADRATIC_LINEAR_QUAD, 6),
    ("wedge", dm.VTK_QUADRATIC_LINEAR_WEDGE, 12),
    ("pyramid", dm.VTK_QUADRATIC_PYRAMID, 13),
]
ANY_ORDER = {
    "CURVE": ("line", [2, 3, 4, 7]),
    "TRIANGLE": ("triangle", [3, 6, 10, 15]),
    "QUADRILATERAL": ("quad", [4, 9, 16]),
    "TETRAHEDRON": ("tetra", [4, 10, 20, 35]),
    "WEDGE": ("wedge", [6, 18, 40]),
    "HEXAHEDRON": ("hexahedron", [8, 27, 64, 125]),
}
QUADRATIC = [
    ("line", dm.VTK_QUADRATIC_EDGE, 3),
    ("line", dm.VTK_CUBIC_LINE, 4),
    ("triangle", dm.VTK_QUADRATIC_TRIANGLE, 6),
    ("triangle", dm.VTK_BIQUADRATIC_TRIANGLE, 7),
    ("quad", dm.VTK_QUADRATIC_QUAD, 8),
    ("quad", dm.VTK_BIQUADRATIC_QUAD, 9),
    ("tetra", dm.VTK_QUADRATIC_TETRA, 10),
    ("wedge", dm.VTK_QUADRATIC_WEDGE, 15),
    ("wedge", dm.VTK_BIQUADRATIC_QUADRATIC_WEDGE, 18),
    ("pyramid", dm.VTK_TRIQUADRATIC_PYRAMID, 19),
    ("hexahedron", dm.VTK_QUADRATIC_HEXAHEDRON, 20),
    ("hexahedron", dm.VTK_BIQUADRATIC_QUADRATIC_HEXAHEDRON, 24),
    ("hexahedron", dm.VTK_TRIQUADRATIC_HEXAHEDRON, 27),
    ("triangle", dm.VTK_LAGRANGE_TRIANGLE, 7),
    ("tetra", dm.VTK_LAGRANGE_TETRAHEDRON, 15),
    ("wedge", dm.VTK_LAGRANGE_WEDGE, 21),
]
for name, (shape, counts) in ANY_ORDER.items():
    lagrange, bezier = (getattr(dm, f"VTK_{family}_{name}") for family in ("LAGRANGE", "BEZIER"))
    LINEAR += [(shape, lagrange, counts[0]), *((shape, bezier, count) for count in counts)]
    QUADRATIC += [(shape, lagrange, count) for count in counts[1:]]
SHEAR = np.array([[2, 0.5, 0.1], [-0.3, 1, 0.4], [0.2, 0.7, -3]])


def with_degrees(data, *degrees):
    data.GetCellData().SetHigherOrderDegrees(create.array(degrees, "HigherOrderDegrees"))
    return data


def nodes_of(cell_type, count, degrees=None):
    """Where VTK says that they are, in the shapes above."""
    data = create.grid(np.zeros((count, 3)), [(cell_type, range(count))])
    cell = (with_degrees(data, degrees) if degrees else data).GetCell(0)
    at = np.reshape(cell.GetParametricCoords(), (count, 3))
    if cell_type == dm.VTK_CUBIC_LINE:
        at = np.outer([0, 1, 1 / 3, 2 / 3], [1, 0, 0])
    elif cell_type == dm.VTK_TRIQUADRATIC_PYRAMID:
        at = (at - [0, 0, 0.5]) @ [[1, 0, 0], [0, 1, 0], [-1, -1, 2]]
    elif cell_type in (dm.VTK_PYRAMID, dm.VTK_QUADRATIC_PYRAMID):
        at[:, :2] *= 1 - at[:, 2:]
    return at


def integrals(shape, place, value, weight=lambda at: 1):
    """The columns of a shape that `place` bends, by 12 Gauss points an axis."""
    dimension, onto = SHAPES[shape]
    nodes, weights = np.polynomial.legendre.leggauss(12)
    at, jacobian = onto(*np.array(list(product((nodes + 1) / 2, repeat=3))).T)
    at = np.transpose(at)
    slopes = np.stack([place(at + 1e-30j * axis).imag * 1e30 for axis in np.eye(3)[:dimension]], 1)
    sizes = np.sqrt(np.linalg.det(slopes @ slopes.transpose(0, 2, 1))) * jacobian
    sizes *= np.prod(list(product(weights / 2, repeat=3)), axis=1)
    masses, values = sizes * weight(at), value(at)
    mean = np.average(values, weights=masses)
    return {
        "size": [sizes.sum()],
        "centroid": np.average(place(at), 0, sizes),
        "dimension": [dimension],
        "weight": [masses.sum()],
        "weighted_sum": [masses @ values],
        "weighted_mean": [mean],
        "weighted_stddev": [np.average((values - mean) ** 2, weights=masses) ** 0.5],
    }


def has_columns(table, right, slack):
    for column, values in right.items():
        assert_allclose(table[column], values, slack, slack / 10, err_msg=column)


def sheared(at):
    return at @ SHEAR + [5, -7, 3]


def slope(at):
    return at @ [1, 2, 4] + 3


def density(at):
    return at @ [2, 0.5, 1] + 1


@pytest.mark.parametrize(("shape", "cell_type", "count"), LINEAR + QUADRATIC)
def test_linear_fields_on_straight_cells_are_exact(winnow, shape, cell_type, count):
    at = nodes_of(cell_type, count)
    fields = {"v": slope(at), "w": density(at)}
    data = create.grid(sheared(at), [(cell_type, range(count))], point=fields)
    right = integrals(shape, sheared, slope)
    has_columns(winnow.run("GroupStatistics", data, **V, **BY_SIZE), right, 1e-12)
    table = winnow.run("GroupStatistics", data, WeightArray="w", **V, **BY_SIZE)
    has_columns(table, integrals(shape, sheared, slope, density), 1e-12)
    edges = right["weighted_mean"][0] + np.array([-9, -1e-11, 1e-11, 9])
    bins = winnow.run("Histogram", data, WeightByCellSize=True, BinEdges=edges.tolist(), **V)
    assert_allclose(bins["bin_values"], [0, *right["size"], 0], 1e-12)


@pytest.mark.parametrize(("shape", "cell_type", "count"), QUADRATIC)
def test_parabolas_on_curved_cells(winnow, shape, cell_type, count):
    def bent(at):
        return sheared(at + 0.4 * at[:, [1, 0, 0]] ** 2 + 0.2 * at * at[:, [2, 2, 1]])

    def parabola(at):
        return 4 * at[:, 0] * (1 - at[:, 0]) + at[:, 1] * at[:, 2]

    at = nodes_of(cell_type, count)
    data = create.grid(bent(at), [(cell_type, range(count))], point={"v": parabola(at)})
    table = winnow.run("GroupStatistics", data, **V, **BY_SIZE)
    has_columns(table, integrals(shape, bent, parabola), 1e-4)


def test_each_cell_has_its_own_degrees(winnow):
    kinds = [
        ("hexahedron", dm.VTK_LAGRANGE_HEXAHEDRON, 24, (3, 1, 2)),
        ("hexahedron", dm.VTK_LAGRANGE_HEXAHEDRON, 24, (2, 3, 1)),
        ("quad", dm.VTK_LAGRANGE_QUADRILATERAL, 12, (2, 3, 0)),
        ("wedge", dm.VTK_LAGRANGE_WEDGE, 24, (2, 2, 3)),
        ("tetra", dm.VTK_QUADRATIC_TETRA, 10, (0, 0, 0)),
    ]

    def bent(at):
        return at + at[:, :1] ** 2 * [0.5, 0.3, 0.2]

    at = np.concatenate([nodes_of(*kind[1:]) for kind in kinds])
    ids = np.split(np.arange(len(at)), np.cumsum([kind[2] for kind in kinds])[:-1])
    cells = [(kind[1], own) for kind, own in zip(kinds, ids, strict=True)]
    data = create.grid(bent(at), cells, point={"v": slope(at)}, cell={"id": range(5)})
    with_degrees(data, *(kind[3] for kind in kinds))
    table = winnow.run("GroupStatistics", data, Labels=(CELLS, "id"), **V, **BY_SIZE)
    rows = [integrals(kind[0], bent, slope) for kind in kinds]
    has_columns(table, {c: np.concatenate([row[c] for row in rows]) for c in rows[0]}, 1e-4)


@pytest.mark.parametrize("angle", [pi / 2, 2.8])
@pytest.mark.parametrize(
    ("cell_type", "count"),
    [(dm.VTK_BEZIER_CURVE, 3), (dm.VTK_BEZIER_QUADRILATERAL, 6), (dm.VTK_BEZIER_HEXAHEDRON, 12)],
)
def test_a_rational_ring_between_the_radii_1_and_3(winnow, cell_type, count, angle):
    turn, out, up = nodes_of(cell_type, count, (2, 1, 1)).T
    weights, radii = np.where(turn == 0.5, np.cos(angle / 2), 1), 1 + 2 * out
    flat = radii / weights * np.exp(1j * angle * turn)
    xyz = np.stack([flat.real, flat.imag, up], 1)
    data = with_degrees(
        create.grid(xyz, [(cell_type, range(count))], point={"v": radii}), (2, 1, 1)
    )
    data.GetPointData().SetRationalWeights(create.array(weights, "RationalWeights"))
    table = winnow.run("GroupStatistics", data, **V, **BY_SIZE)
    right = (angle, 1) if count == 3 else (4 * angle, 13 / 6)
    assert_allclose([*table["size"], *table["weighted_mean"]], right, 1e-4)


@pytest.mark.parametrize(
    ("cell_type", "count", "degrees"),
    [
        (dm.VTK_QUADRATIC_TETRA, 11, (2, 2, 2)),
        (dm.VTK_LAGRANGE_TRIANGLE, 8, (2, 2, 2)),
        (dm.VTK_BEZIER_HEXAHEDRON, 27, (3, 3, 3)),
        (dm.VTK_LAGRANGE_HEXAHEDRON, 27, (0, 0, 0)),
    ],
)
def test_a_cell_whose_nodes_do_not_fit_is_refused(winnow, cell_type, count, degrees):
    data = with_degrees(create.grid(range(count), [(cell_type, range(count))]), degrees)
    winnow.fails("GroupStatistics", data, "does not fit its type", ComputeGeometry=True)


@pytest.mark.parametrize("name", solids.FILLINGS)
def test_every_filling_of_a_cube(winnow, name):
    at = np.array(solids.CUBE, float)
    data = create.grid(sheared(at), solids.FILLINGS[name], point={"v": slope(at), "w": density(at)})
    table = winnow.run("GroupStatistics", data, WeightArray="w", **V, **BY_SIZE)
    has_columns(table, integrals("hexahedron", sheared, slope, density), 1e-12)


@pytest.mark.parametrize("name", ["hexahedron", "inverted", "polyhedron"])
def test_a_linear_field_in_a_warped_solid(winnow, name):
    def warped(at):
        return at + at.prod(axis=1)[:, None] * [0.3, -0.2, 1]

    at = warped(np.array(solids.CUBE, float))
    data = create.grid(at, solids.FILLINGS[name], point={"v": slope(at)})
    right = integrals("hexahedron", warped, lambda at: slope(warped(at)))
    table = winnow.run("GroupStatistics", data, **V, **BY_SIZE)
    assert_allclose(table["weighted_stddev"], right.pop("weighted_stddev"), 1e-3)
    has_columns(table, right, 1e-12)


@pytest.mark.parametrize("height", [0.02, 0.2, 1, 3])
def test_a_warped_quadrilateral_is_bilinear(winnow, height):
    def saddle(at):
        return at + (at[:, :1] - 0.5) * (at[:, 1:2] - 0.5) * [0, 0, height]

    at = np.array(solids.CUBE[:4], float)
    data = create.poly(saddle(at), polys=[range(4)], point={"v": slope(at)})
    table = winnow.run("GroupStatistics", data, **V, **BY_SIZE)
    has_columns(table, integrals("quad", saddle, slope), 1e-3)


@pytest.mark.parametrize(
    ("shape", "cell_type", "ids"),
    [
        ("line", dm.VTK_POLY_LINE, [0, 4, 1]),
        ("quad", dm.VTK_TRIANGLE_STRIP, [0, 3, 4, 2, 1]),
        ("quad", dm.VTK_POLYGON, [0, 4, 1, 2, 3]),
        ("triangle", dm.VTK_QUADRATIC_POLYGON, [0, 1, 3, 4, 5, 6]),
    ],
)
def test_cells_of_any_number_of_points(winnow, shape, cell_type, ids):
    at = np.array([*solids.CUBE[:4], [0.1, 0, 0], [0.5, 0.5, 0], [0, 0.8, 0]])
    data = create.grid(sheared(at), [(cell_type, ids)], point={"v": slope(at), "w": density(at)})
    table = winnow.run("GroupStatistics", data, WeightArray="w", **V, **BY_SIZE)
    has_columns(table, integrals(shape, sheared, slope, density), 1e-12)


@pytest.mark.parametrize("dimension", [1, 2, 3])
@pytest.mark.parametrize("far", [0, 1e12])
def test_an_image_wherever_it_lies(winnow, dimension, far):
    sides = [3 if axis < dimension else 1 for axis in range(3)]
    at = np.array(list(np.ndindex(*sides[::-1])))[:, ::-1] / 2
    data = create.image(sides, origin=(far, -far, 0), point={"v": slope(at), "w": density(at)})
    data.SetSpacing(0.1, -0.3, 0.7)
    shape = ["line", "quad", "hexahedron"][dimension - 1]
    right = integrals(shape, lambda at: at * [0.2, -0.6, 1.4] + [far, -far, 0], slope, density)
    has_columns(winnow.run("GroupStatistics", data, WeightArray="w", **V, **BY_SIZE), right, 1e-12)


@pytest.mark.parametrize("turned", [[], [5], [0, 5], [0, 1, 2, 3, 4]])
@pytest.mark.parametrize("shares_ids", [True, False])
def test_nodes_in_the_edges_of_one_face(winnow, turned, shares_ids):
    at = np.array([*solids.CUBE, [0.5, 0, 1], [1, 0.3, 1], [0.5, 1, 1], [0, 0.9, 1]])
    faces = [*solids.CUBE_FACES[:5], [4, 8, 5, 9, 6, 10, 7, 11]]
    faces = [face[::-1] if index in turned else face for index, face in enumerate(faces)]
    if not shares_ids:
        at, faces = at[np.concatenate(faces)], np.split(np.arange(28), range(4, 21, 4))
    data = create.grid(sheared(at), [(dm.VTK_POLYHEDRON, faces)], point={"v": slope(at)})
    table = winnow.run("GroupStatistics", data, **V, **BY_SIZE)
    has_columns(table, integrals("hexahedron", sheared, slope), 1e-12)


@pytest.mark.parametrize("size", [1e308, 1e200, 1e-200])
@pytest.mark.parametrize("first", [0, -1])
def test_extreme_values_in_one_cell(winnow, size, first):
    data = create.poly([0, 1], lines=[[0, 1]], point={"v": [first * size, size]})
    table = winnow.run("GroupStatistics", data, **V, **BY_SIZE)
    assert_allclose(table["weighted_stddev"], size / sqrt(12) * (1 - first), 1e-14)
    assert_allclose(table["weighted_mean"], size / 2 * (1 + first), 0, size * 1e-15)


@pytest.mark.parametrize("joins", [False, True])
def test_a_merge_weighs_by_the_size_of_a_curved_cell(winnow, joins):
    # Two triangles of area 1/2 that meet in a corner. A parabola adds 1/3 to the second.
    straight = nodes_of(dm.VTK_QUADRATIC_TRIANGLE, 6)
    bulging = -straight
    bulging[3, 1] += 0.5
    cells = [(dm.VTK_QUADRATIC_TRIANGLE, range(first, first + 6)) for first in (0, 6)]
    data = create.grid([*straight, *bulging], cells, point={"v": [0.0] * 6 + [8.0] * 6})
    if joins:
        parts = (straight, 0.0), (bulging, 8.0)
        data = create.blocks(*(create.grid(at, cells[:1], point={"v": [v] * 6}) for at, v in parts))
    merged = winnow.run("MergePoints", data, PointDataWeighingStrategy=2, MergeBlocks=joins)
    assert merged.point("v")[0] == pytest.approx(5)


@pytest.mark.parametrize(
    ("corners", "mean"),
    [
        ([1, 1e17, -1e17, 0, 0, 0, 0, 0], 0.125),
        ([1e308] * 8, 1e308),
        ([1e308] * 4 + [-1e308] * 3 + [0], 1.25e307),
    ],
)
@pytest.mark.parametrize("listed", [False, True])
def test_the_mean_of_a_cell_s_corners(winnow, corners, mean, listed):
    arrays = {"point": {"v": corners}, "cell": {"label": [0]}}
    data = create.grid(solids.CUBE, [(dm.VTK_HEXAHEDRON, range(8))], **arrays)
    data = data if listed else create.image((2, 2, 2), **arrays)
    table = winnow.run("GroupStatistics", data, **V, Labels=(CELLS, "label"))
    assert_allclose(table["mean"], [mean], 1e-15)


@pytest.mark.parametrize("solid", [False, True])
def test_a_mean_over_a_concave_cell_lies_among_its_values(winnow, solid):
    # A thin U, far from the mean of its corners.
    at = np.array([[0, 0], [9, 0], [9, 9], [8, 9], [8, 1], [1, 1], [1, 9], [0, 9]], float)
    at = np.array([[*xy, z] for z in range(1 + solid) for xy in at])
    sides = [[i, (i + 1) % 8, (i + 1) % 8 + 8, i + 8] for i in range(8)]
    faces = [list(range(8))[::-1], list(range(8, 16)), *sides]
    cell = (dm.VTK_POLYHEDRON, faces) if solid else (dm.VTK_POLYGON, range(8))

    def means(values):
        data = create.grid(at, [cell], point={"v": values})
        bins = winnow.run("Histogram", data, **V, WeightByCellSize=True, BinEdges=[0, 9])
        assert_allclose(bins["bin_values"], [25])
        table = winnow.run("GroupStatistics", data, **V, **BY_SIZE)
        return table["weighted_mean"][0], table["weighted_stddev"][0]

    assert_allclose(means(at[:, 1])[0], (9 * 0.5 + 16 * 5) / 25)
    for corner in range(8):
        mean, deviation = means(1.0 * (np.arange(len(at)) % 8 == corner))
        assert 0 <= mean <= 1
        assert deviation <= 0.5
