"""vtkWinnowSurface and Threshold's Surface mode, on cases that are written out."""

from itertools import product

import create
import numpy as np
import pytest
import solids
import workloads
from compare import same
from harness import between, messages, output_of, stock
from model import CELLS, GHOSTS, POINTS, VTK_VERSION, explicit, is_empty, read
from parity import faces_of, same_faces
from reference_surface import SURFACE
from solids import CUBE, FILLINGS
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource

IDS = {"PassThroughCellIds": True, "PassThroughPointIds": True}
HEXAHEDRON = dm.VTK_HEXAHEDRON, range(8)


def row_of(count, filling="hexahedron", **arrays):
    return create.grid(*solids.box((count, 1, 1), lambda: FILLINGS[filling]), **arrays)


def volume(surface):
    """Positive if the faces point outward."""
    total, xyz = 0, surface.points.values.astype(float)
    for ids in surface.cells.lists():
        fan = range(2, len(ids))
        total += sum(np.linalg.det(xyz[[ids[0], ids[i - 1], ids[i]]]) for i in fan) / 6
    return total


@pytest.mark.parametrize("filling", FILLINGS)
def test_each_kind_of_solid_has_the_faces_of_stock(winnow, filling):
    data = create.grid(*solids.box((3, 2, 2), lambda: FILLINGS[filling]))
    same_faces(
        winnow.check("Surface", data, **IDS), output_of(stock(vtkGeometryFilter, data, **IDS))
    )


@pytest.mark.parametrize(("kind", "sides"), [(15, 5), (16, 6)])
def test_prisms(winnow, kind, sides):
    angles = np.arange(sides) * 2 * np.pi / sides
    points = [[np.cos(angle), np.sin(angle), z] for z in range(3) for angle in angles]
    data = create.grid(points, [(kind, range(first, first + 2 * sides)) for first in (0, sides)])
    ours = winnow.check("Surface", data)
    assert len(ours.cells.types) == 2 * sides + 2
    same_faces(ours, output_of(stock(vtkGeometryFilter, data)))


def test_a_convex_point_set_is_closed_by_its_hull(winnow):
    points = [*CUBE, *np.add(solids.CUBE, 5)]
    data = create.grid(points, [(dm.VTK_CONVEX_POINT_SET, range(8)), (12, range(8, 16))])
    ours = winnow.run("Surface", data, **IDS)
    assert ours.cell("vtkOriginalCellIds") == [0] * 12 + [1] * 6
    same_faces(ours, output_of(stock(vtkGeometryFilter, data, **IDS)))


@pytest.mark.parametrize(("copies", "cell"), [(1, 0), (2, None), (3, 2), (100_001, 100_000)])
def test_equal_faces_cancel_in_pairs(winnow, copies, cell):
    data = create.uniform_grid(CUBE, dm.VTK_HEXAHEDRON, np.tile(range(8), (copies, 1)))
    ours = winnow.run("Surface", data, **IDS)
    assert ours.cell("vtkOriginalCellIds") == ([] if cell is None else [cell] * 6)


def test_faces_that_share_their_lowest_point_are_told_apart(winnow):
    """A fan about one edge: a hundred times as many faces as the short key has values."""
    count = 100_000
    ring = 2 + np.arange(count)
    ids = np.stack([0 * ring, 0 * ring + 1, ring, np.roll(ring, -1)], axis=1)
    ours = winnow.run("Surface", create.uniform_grid(np.zeros((count + 2, 3)), dm.VTK_TETRA, ids))
    assert len(ours.cells.types) == 2 * count
    assert ((ours.cells.ids.reshape(-1, 3) < 2).sum(axis=1) == 1).all()


def test_the_same_points_in_another_cycle_are_another_face(winnow):
    pyramids = [(dm.VTK_PYRAMID, [0, 1, 2, 3, 4]), (dm.VTK_PYRAMID, [0, 2, 1, 3, 5])]
    assert len(winnow.check("Surface", create.grid(CUBE, pyramids)).cells.types) == 10


def test_tetrahedra_stored_as_hexahedra_give_triangles(winnow):
    cells = solids.COLLAPSED_FILLINGS["collapsed tetrahedra"][:2]
    ours = winnow.check("Surface", create.grid(CUBE, cells))
    assert ours.cells.types.tolist() == [dm.VTK_TRIANGLE] * 6
    assert volume(ours) == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("flag", "removes", "faces"),
    [(1, True, 5), (1, False, 10), (32, True, 6), (8, True, 6), (33, True, 6), (16, True, 10)],
)
@pytest.mark.parametrize("kind", ["grid", "image", "quadratic"])
def test_ghost_cells(winnow, kind, flag, removes, faces):
    data = {
        "grid": lambda: row_of(2),
        "image": lambda: create.image((3, 2, 2)),
        "quadratic": lambda: solids.curved_box(dm.VTK_QUADRATIC_HEXAHEDRON, 2, (2, 1, 1)),
    }[kind]()
    create.attach(data, cell={GHOSTS: create.flags(0, flag)})
    options = {"RemoveGhostInterfaces": removes, "NonlinearSubdivisionLevel": 0}
    assert len(winnow.check("Surface", data, **options).cells.types) == faces


def test_a_hidden_point_takes_its_cells(winnow):
    ghosts = {GHOSTS: create.flags(2, *[0] * 11)}
    for data in row_of(2, point=ghosts), create.image((3, 2, 2), point=ghosts):
        assert len(winnow.check("Surface", data).cells.types) == 6
    triangles = create.poly(CUBE[:4], polys=[[0, 1, 2], [1, 2, 3]])
    create.attach(triangles, point={GHOSTS: create.flags(2, 0, 0, 0)})
    assert winnow.check("Surface", triangles).cells.lists() == [[0, 1, 2]]


@pytest.mark.parametrize("level", [1, 2])
def test_curved_faces_keep_ghost_cells_and_roles(winnow, level):
    data = solids.curved_box(dm.VTK_QUADRATIC_HEXAHEDRON, 2, (2, 1, 1))
    points = 2**60 + np.arange(data.GetNumberOfPoints())
    create.attach(data, point={GHOSTS: np.uint8(points % 2)}, cell={GHOSTS: create.flags(0, 1)})
    data.GetPointData().SetGlobalIds(create.array(points, "ids"))
    data.GetCellData().SetGlobalIds(create.array([70, 71], "ids"))
    data.GetCellData().SetPedigreeIds(create.array([5, 6], "pedigree"))
    options = {"RemoveGhostInterfaces": False, "NonlinearSubdivisionLevel": level, **IDS}
    ours = winnow.run("Surface", data, **options)
    cells = np.repeat([0, 1], 5 * 6 * 4 ** (level - 1))
    assert ours.cell(GHOSTS) == cells.tolist()
    assert (ours.cell("ids"), ours.cell("pedigree")) == ((70 + cells).tolist(), list(5 + cells))
    nodes = np.array(ours.point("vtkOriginalPointIds"))
    assert ours.point("ids") == np.where(nodes < 0, -1, points[nodes]).tolist()
    assert ours.point(GHOSTS) == np.where(nodes < 0, 0, nodes % 2).tolist()
    given = read(data)
    for before, after in (given.point_data, ours.point_data), (given.cell_data, ours.cell_data):
        assert [(a.name, a.roles) for a in before] == [(a.name, a.roles) for a in after[:-1]]


@pytest.mark.parametrize("signs", list(product([1, -1], repeat=3)))
@pytest.mark.parametrize("kind", ["image", "rectilinear", "structured"])
def test_the_faces_of_a_mirrored_lattice_point_outward(winnow, kind, signs):
    data = create.image((4, 3, 3))
    data.SetSpacing(signs)
    if kind == "rectilinear":
        data = create.rectilinear(
            *(np.arange(n) * s for n, s in zip((4.0, 3.0, 3.0), signs, strict=True))
        )
    if kind == "structured":
        points = create.points(explicit(read(data)).points.values)
        data = dm.vtkStructuredGrid()
        data.SetDimensions(4, 3, 3)
        data.SetPoints(points)
    create.attach(data, cell={"c": range(12)})
    assert volume(winnow.check("Surface", data)) == pytest.approx(12)
    threshold = winnow.make("Threshold", data, Array=(CELLS, "c"), **between(0, 8))
    threshold.Update()
    assert volume(winnow.run("Surface", threshold.GetOutput())) == pytest.approx(9)
    assert volume(output_of(stock(vtkGeometryFilter, threshold.GetOutput()))) == pytest.approx(9)


@pytest.mark.parametrize("x", [1, -1])
def test_the_faces_of_a_turned_image_point_outward(winnow, x):
    data = create.image((4, 3, 3))
    data.SetDirectionMatrix(0, -1, 0, x, 0, 0, 0, 0, 1)
    assert volume(winnow.check("Surface", data)) == pytest.approx(12)


def test_excluded_faces(winnow):
    surface = winnow.make("Surface", create.grid(CUBE, [HEXAHEDRON]))
    surface.SetExcludedFacesData(create.poly(CUBE, polys=[[2, 0, 1, 3], [4, 5, 6], [0, 1, 6, 7]]))
    assert surface.GetExcludedFaces().GetNumberOfCells() == 3
    assert sorted(map(sorted, winnow.update(surface).cells.lists())) == sorted(
        sorted(face) for face in solids.CUBE_FACES if sorted(face) != [0, 1, 2, 3]
    )


def test_a_huge_polygon_is_excluded(winnow):
    """Comparing each corner with each would take minutes."""
    corners = np.arange(300_000)
    data = create.poly(np.zeros((len(corners), 3)), polys=[corners, [0, 1, 2]])
    ours = winnow.run("Surface", data, Excluded=[corners[::-1]])
    assert ours.cells.lists() == [[0, 1, 2]]


@pytest.mark.parametrize("mode", ["Surface", "Threshold", "Mask"])
def test_pieces_have_no_walls_between_them(winnow, mode):
    def faces(pieces):
        source = vtkRTAnalyticSource()
        last = winnow.make("Surface")
        first = winnow.make("Threshold", OutputMode=1 if mode == "Mask" else 2, **between(150, 300))
        first.SetInputConnection(source.GetOutputPort())
        last.SetInputConnection((first if mode == "Mask" else source).GetOutputPort())
        algorithm = first if mode == "Threshold" else last
        found = []
        for piece in range(pieces):
            algorithm.UpdatePiece(piece, pieces, 0)
            output = read(algorithm.GetOutputDataObject(0))
            output.point_data, output.cell_data = [], []
            found += faces_of(output)[2:]
        return sorted(found)

    assert faces(3) == faces(1) != []


def to_6_places(surface):
    """What is interpolated depends in its last bits on the corner at which a face starts."""
    for array in surface.points, *surface.point_data:
        array.values = array.values.astype(float).round(6) + 0.0
    return surface


CURVED_TYPES = [
    *((kind, 2) for kind in (21, 22, 23, 24, 25, 26, 27, 28, 29, 37)),
    (35, 3),
    *((kind, order) for kind in (*range(68, 74), *range(75, 81)) for order in (1, 2, 3)),
]


@pytest.mark.parametrize("level", [0, 1, 2])
@pytest.mark.parametrize(("kind", "order"), CURVED_TYPES)
def test_curved_cells_give_the_faces_of_stock(winnow, kind, order, level):
    with messages(winnow.make("Surface")) as heard:
        data = solids.curved_box(kind, order)
    if heard:
        pytest.skip(f"this VTK has no source of cells of type {kind}")
    options = {"NonlinearSubdivisionLevel": level}
    if level > 1 and VTK_VERSION < (9, 3) and data.GetCell(0).GetCellDimension() == 1:
        winnow.fails("Surface", data, "cannot divide curved lines", **options)
        return
    ours = winnow.run("Surface", data, **options)
    assert not is_empty(ours)
    same_faces(to_6_places(ours), to_6_places(output_of(stock(vtkGeometryFilter, data, **options))))
    # Stock's original ids are those of a grid that it makes on the way.
    ours = winnow.run("Surface", data, **options | IDS)
    assert ours.cell("vtkOriginalCellIds") == ours.cell("c")
    ids = np.array(ours.point("vtkOriginalPointIds"))
    if kind < dm.VTK_BEZIER_CURVE:  # Its nodes need not lie on a Bezier cell.
        assert (ids < 0).any() == (level > 1)
        assert (ours.points.values[ids >= 0] == read(data).points.values[ids[ids >= 0]]).all()


def test_degrees_that_differ_by_axis(winnow):
    cell = dm.vtkLagrangeHexahedron()
    degrees = [2, 1, 3]
    points = np.zeros((24, 3))
    for at in np.ndindex(3, 2, 4):
        points[cell.PointIndexFromIJK(*at, degrees)] = at
    data = create.grid(points, [(dm.VTK_LAGRANGE_HEXAHEDRON, range(24))])
    data.GetCellData().SetHigherOrderDegrees(create.array([degrees], "degrees"))
    ours = winnow.run("Surface", data)
    assert len(ours.cells.types) == 4 * (2 * 1 + 1 * 3 + 3 * 2)
    assert volume(ours) == pytest.approx(6)


@pytest.mark.parametrize(("ignores", "faces"), [(0, 6 * 6 + 6), (1, 5 * 6 + 5)])
def test_a_curved_cell_beside_a_linear_one(winnow, ignores, faces):
    curved = read(solids.curved_box(dm.VTK_QUADRATIC_HEXAHEDRON, 2, (2, 1, 1)))
    first, second = curved.cells.lists()
    cells = [(dm.VTK_QUADRATIC_HEXAHEDRON, first), (dm.VTK_HEXAHEDRON, second[:8])]
    data = create.grid(curved.points.values, cells)
    ours = winnow.run("Surface", data, MatchBoundariesIgnoringCellOrder=ignores)
    assert len(ours.cells.types) == faces


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ((dm.VTK_HEXAHEDRON, range(5)), "fewer points than its type has corners"),
        ((dm.VTK_PIXEL, range(3)), "fewer points than its type has corners"),
        ((dm.VTK_QUADRATIC_HEXAHEDRON, range(8)), "8 points, which does not fit its type, 25"),
        ((dm.VTK_LAGRANGE_TETRAHEDRON, range(7)), "7 points, which does not fit its type, 71"),
        ((dm.VTK_TRIANGLE, range(2)), "too few points for its type"),
        ((dm.VTK_QUAD, range(3)), "too few points for its type"),
        ((dm.VTK_LINE, range(1)), "too few points for its type"),
        ((dm.VTK_POLYGON, range(2)), "too few points for its type"),
        ((20, range(4)), "type whose shape is not known"),
        ((dm.VTK_TETRA, [0, 1, 2, 99]), "point id 99"),
    ],
)
def test_a_broken_cell_is_named_as_the_cause(winnow, cell, cause):
    winnow.fails("Surface", create.grid(CUBE, [(dm.VTK_TETRA, range(4)), cell]), cause)


@pytest.mark.parametrize("clips", [False, True])
@pytest.mark.parametrize("cells", [{"lines": [[0]]}, {"polys": [[0, 1]]}, {"strips": [[0, 1]]}])
def test_short_cells_of_polydata_are_an_error(winnow, cells, clips):
    data = create.poly(CUBE, **{"polys": [[0, 1, 2]]} | cells)
    winnow.fails("Surface", data, "too few points for its type", CellClipping=clips)


def test_a_curved_cell_needs_its_nodes_even_if_they_are_not_drawn(winnow):
    data = create.grid(CUBE, [(dm.VTK_QUADRATIC_TETRA, range(8))])
    winnow.fails("Surface", data, "too few points for its type", NonlinearSubdivisionLevel=0)


@pytest.mark.parametrize("make", [workloads.image, workloads.voxels])
def test_the_three_modes_give_one_surface(winnow, make):
    """Large enough for every loop to run in parallel."""
    data, test = make(70), {"Array": (POINTS, "v"), **between(0, 1)}
    direct = winnow.run("Threshold", data, OutputMode=SURFACE, **test)
    assert len(direct.cells.types) > 30_000
    for mode in (0, 1):
        threshold = winnow.make("Threshold", data, OutputMode=mode, **test)
        surface = winnow.make("Surface")
        surface.SetInputConnection(threshold.GetOutputPort())
        ours = winnow.update(surface)
        ours.cell_data = [array for array in ours.cell_data if array.name != GHOSTS]
        same(ours, direct)


def test_a_threshold_of_curved_cells(winnow):
    data = solids.curved_box(dm.VTK_QUADRATIC_TETRA, 2)
    cells = read(data).cell("c")
    test = {"Array": (CELLS, "c"), **between(cells[3], cells[-3])}
    threshold = winnow.make("Threshold", data, **test)
    threshold.Update()
    theirs = output_of(stock(vtkGeometryFilter, threshold.GetOutput()))
    assert 0 < threshold.GetOutput().GetNumberOfCells() < len(cells)
    assert not is_empty(theirs)
    same_faces(winnow.run("Threshold", data, OutputMode=SURFACE, **test), theirs)


def test_only_the_threshold_of_cells_has_a_surface_mode(winnow):
    modes = [winnow.make(kind, OutputMode=2) for kind in ("Threshold", "ThresholdPoints")]
    assert [algorithm.GetOutputMode() for algorithm in modes] == [2, 1]


def test_the_defaults_are_those_of_stock(winnow):
    theirs, ours = vtkGeometryFilter(), winnow.make("Surface")
    getters = {m for m in vars(type(theirs)) if m[0] == "G" and f"S{m[1:]}" in dir(theirs)}
    getters -= {"GetLocator", "GetDegree"}
    assert len(getters) > 18
    assert {g: getattr(ours, g)() for g in getters} == {g: getattr(theirs, g)() for g in getters}


@pytest.mark.parametrize("level", [1, 2])
@pytest.mark.parametrize(
    "cell_type", [dm.VTK_QUADRATIC_TETRA, dm.VTK_LAGRANGE_HEXAHEDRON, dm.VTK_BEZIER_HEXAHEDRON]
)
def test_curved_faces_keep_double_points(winnow, cell_type, level):
    grid = solids.curved_box(cell_type, 2)
    xyz = read(grid).points.values
    xyz[:, 2] += xyz[:, 0] ** 2 / 4
    grid.SetPoints(create.points(xyz))
    near = winnow.run("Surface", grid, NonlinearSubdivisionLevel=level).points.values
    grid.SetPoints(create.points(xyz.astype(float) + 1e8))
    far = winnow.run("Surface", grid, NonlinearSubdivisionLevel=level).points.values
    assert len(near) > 20
    np.testing.assert_allclose(far - 1e8, near, atol=1e-6)
