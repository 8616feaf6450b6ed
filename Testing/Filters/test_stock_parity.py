"""Random inputs against the stock filters, wherever those are right."""

from dataclasses import replace
from itertools import groupby

import create
import numpy as np
import pytest
import random_options
import solids
from compare import same, same_arrays, same_geometry, same_values
from harness import output_of, stock, within
from model import (
    DUPLICATE,
    GHOSTS,
    POINTS,
    VTK_VERSION,
    blocks_of,
    explicit,
    find,
    grid_cells,
    read,
    view,
)
from parity import same_as_stock, same_faces
from random_data import seeded
from reference_pieces import counted_flags
from reference_tables import UnspecifiedError
from reference_threshold import BETWEEN
from vtkmodules import vtkFiltersCore as filters
from vtkmodules import vtkFiltersGeneral as general
from vtkmodules.vtkCommonDataModel import (
    VTK_POLYGON,
    VTK_QUAD,
    VTK_TETRA,
    VTK_TRIANGLE,
    VTK_TRIANGLE_STRIP,
)
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter
from vtkmodules.vtkFiltersStatistics import vtkExtractHistogram


def numbered(data):
    """Replaces the arrays by float ids, which every stock cleaner copies faithfully."""
    data.GetPointData().Initialize()
    data.GetCellData().Initialize()
    point, cell = (np.arange(float(n)) for n in (data.GetNumberOfPoints(), data.GetNumberOfCells()))
    return create.attach(data, point={"id": point}, cell={"id": cell})


def skips_a_cell_array(poly):
    """True for verts and polys with no lines, and the like."""
    kinds = "Verts", "Lines", "Polys", "Strips"
    used = [i for i, kind in enumerate(kinds) if getattr(poly, f"GetNumberOf{kind}")()]
    return used[-1] - used[0] >= len(used)


def with_turned_cells(theirs, data):
    """Stock gives voxels and pixels where axes are turned, and inverted cells where mirrored."""
    source = read(data)
    if (
        source.kind == "vtkExplicitStructuredGrid"
        or not source.layout
        or not len(theirs.cells.types)
    ):
        return theirs
    size = theirs.cells.sizes[0]
    wound = explicit(source).cells
    dims = np.diff(np.reshape(source.layout["extent"], (3, 2)))[:, 0] + 1
    stocks = grid_cells(dims.tolist(), source.kind == "vtkStructuredGrid").ids[:size].tolist()
    order = [stocks.index(corner) for corner in wound.ids[:size]]
    ids = theirs.cells.ids.reshape(-1, size)[:, order].ravel()
    types = wound.types[: len(theirs.cells.types)]
    return replace(theirs, cells=replace(theirs.cells, types=types, ids=ids))


def facing_outward(theirs, data):
    """Stock's faces of a left-handed structured grid point inward."""
    if not data.IsA("vtkStructuredGrid") or data.GetDataDimension() < 3:
        return theirs
    if explicit(read(data)).cells.ids[0] == 0:  # The model mirrors a left-handed grid's cells.
        return theirs
    ids = theirs.cells.ids.reshape(-1, 4)[:, ::-1].ravel()
    return replace(theirs, cells=replace(theirs.cells, ids=ids))


@seeded
def test_threshold(winnow, draw):
    draw.tame = True
    data = draw.leaf()
    options = random_options.threshold(draw, data, extras=False)
    components = find(read(data).arrays(options["Array"][0]), "a").values.shape[1]
    magnitude = options["SelectedComponent"] == components
    if magnitude and VTK_VERSION < (9, 4):
        options["SelectedComponent"] = 0
    # Stock's continuous range is right only for one component between positive bounds.
    positive = 0 < options["LowerThreshold"] <= options["UpperThreshold"]
    if magnitude or not positive or options["ThresholdFunction"] != BETWEEN:
        options["UseContinuousCellRange"] = False
    ours = winnow.run("Threshold", data, **options)
    all_kept = len(ours.cells.types) == data.GetNumberOfCells()
    if all_kept and data.IsA("vtkPolyData") and skips_a_cell_array(data):
        raise UnspecifiedError("stock corrupts memory when it keeps all of such polydata")
    theirs = output_of(stock(filters.vtkThreshold, data, **options))
    if all_kept and options["OutputPointsPrecision"] < 2:
        # Stock ignores the precision when it keeps every cell.
        theirs.points.values = theirs.points.values.astype(ours.points.values.dtype)
    same_as_stock(ours, with_turned_cells(theirs, data), "Threshold")


@pytest.mark.skipif(VTK_VERSION < (9, 6), reason="vtkThresholdPoints has other options before 9.6")
@seeded
def test_threshold_points(winnow, draw):
    draw.tame = True
    data = draw.leaf()
    data.GetPointData().RemoveArray("global")  # stock drops global ids
    if ghosts := data.GetCellData().GetGhostArray():
        # Stock keeps the points that only hidden cells use. test_random.py has those.
        view(ghosts)[:] &= DUPLICATE
    options = random_options.threshold_points(draw, data, extras=False)
    ours = winnow.run("ThresholdPoints", data, **options)
    same(ours, output_of(stock(filters.vtkThresholdPoints, data, **options)))


@seeded
def test_merge_equals_the_static_cleaner_in_point_order(winnow, draw):
    draw.tame = True
    data = numbered(draw.unstructured(polyhedra=False))
    options = {"RemoveUnusedPoints": draw.chance(0.5), "ProduceMergeMap": True}
    options |= draw.choice([{}, within(draw.uniform(0, 1)), {"Tolerance": draw.uniform(0, 0.2)}])
    ours = winnow.run("MergePoints", data, **options)
    cleaner = stock(filters.vtkStaticCleanUnstructuredGrid, data, **options)
    cleaner.GetLocator().SetTraversalOrderToPointOrder()
    same(ours, output_of(cleaner))


@seeded
def test_collapsed_cells_equal_those_of_clean(winnow, draw):
    draw.tame = True
    data = draw.polydata()
    mesh = read(data)

    def alike(types, least):
        """Clean counts no point twice in a row, but may count it twice."""
        for ids in mesh.cells.take(np.flatnonzero(np.isin(mesh.cells.types, types))).lists():
            places = [place for place, _ in groupby(map(tuple, mesh.points.values[ids].tolist()))]
            if len(set(places)) >= min(least, len(places)):
                yield ids

    data.SetPolys(create.cell_lists(list(alike([VTK_TRIANGLE, VTK_QUAD, VTK_POLYGON], 3))))
    strips = alike([VTK_TRIANGLE_STRIP], 4)
    # Clean cuts closed strips short, and demotes one-triangle strips whatever the switch says.
    strips = [
        s
        for s in strips
        if len(s) > 3 and mesh.points.values[s[0]].tolist() != mesh.points.values[s[-1]].tolist()
    ]
    data.SetStrips(create.cell_lists(strips))
    data.SetVerts(data.GetVerts() if data.GetNumberOfCells() else create.cell_lists([[0]]))
    numbered(data)
    names = "ConvertLinesToPoints", "ConvertPolysToLines", "ConvertStripsToPolys"
    options = {name: draw.chance(0.5) for name in names}
    ours = winnow.run("MergePoints", data, **options)
    theirs = output_of(stock(filters.vtkCleanPolyData, data, **options))

    def by_position(mesh):  # Clean numbers its points in another order
        corners = replace(mesh.points, values=mesh.points.values[mesh.cells.ids])
        return replace(mesh, points=corners, cells=replace(mesh.cells, ids=mesh.cells.ids * 0))

    same_geometry(by_position(ours), by_position(theirs))
    if len(theirs.cells.types):
        same_arrays(ours.cell_data, theirs.cell_data, "cell data")


def flag_what_counts(data, association, name):
    """Stock counts points that only hidden cells use, and none that is flagged as a duplicate."""
    blocks = [
        b for b in blocks_of(data) if association == POINTS and b.GetPointData().HasArray(name)
    ]
    meshes = [read(block) for block in blocks]
    for block, mesh in zip(blocks, meshes, strict=True):
        flags = counted_flags(meshes, mesh)
        if flags.any() or block.GetPointData().HasArray(GHOSTS):
            create.attach(block, point={GHOSTS: flags.astype(np.uint8)})


def has_a_value_on_an_edge(data, options, centres):
    """Within rounding, and where stock's division does not come out exact."""
    association, name = options["Array"]
    arrays = [b.GetAttributesAsFieldData(association).GetArray(name) for b in blocks_of(data)]
    values = np.float64(
        [
            array.GetComponent(row, options["Component"])
            for array in filter(None, arrays)
            for row in range(array.GetNumberOfTuples())
        ]
    )
    edges = (centres[1:] + centres[:-1]) / 2
    inexact = edges[edges * 1024 % 1 != 0]
    return np.isclose(values[:, None], inexact, rtol=1e-13, atol=1e-13).any()


@seeded
def test_histogram(winnow, draw):
    draw.tame = True
    data = draw.table() if draw.chance(0.1) else draw.data()
    options = random_options.histogram(draw, data, extras=False)
    flag_what_counts(data, *options["Array"])
    options["Component"] = max(options["Component"] - 1, 0)  # stock's magnitude range is wrong
    # Stock's sums are wrong if bin 0 is empty or a block lacks an array, and it divides 0 by 0.
    plain = winnow.run("Histogram", data, **options | {"BinValuesArrayName": "n"})
    if not any(plain["n"]) and not options.get("UseCustomBinRanges"):
        raise UnspecifiedError("stock gives no columns where there is no range")
    if not plain["n"][0] or data.IsA("vtkCompositeDataSet"):
        options |= {"CalculateAverages": False, "Normalize": False}
    if has_a_value_on_an_edge(data, options, plain.columns[0].values[:, 0]):
        raise UnspecifiedError("stock's division may put it in the bin beside its own")
    ours = winnow.run("Histogram", data, **options)
    theirs = output_of(stock(vtkExtractHistogram, data, **options))
    assert ours.names == theirs.names
    for a, b in zip(ours.columns, theirs.columns, strict=True):
        exact = a is ours.columns[0] or b.values.dtype.kind == "i"
        slack = 0 if exact else 1e-9 * (1 + np.abs(b.values))
        same_values(a.values.astype(float), b.values.astype(float), a.name, slack)


@pytest.mark.skipif(VTK_VERSION < (9, 7), reason="older ones match and keep faces by other rules")
@seeded
def test_surface(winnow, draw):
    draw.tame = True
    data = draw.leaf()
    if data.IsA("vtkUnstructuredGrid"):  # Its cells are mostly collapsed, which stock gets wrong.
        data = draw.dress(solids.random_grid(draw, solids.FILLINGS))
    if ghosts := data.GetCellData().GetGhostArray():
        # Stock shows hidden cells of polydata, lets a hidden duplicate cover its neighbours, and
        # puts walls beside a lattice's duplicates.
        kinds = {"vtkPolyData": [1], "vtkUnstructuredGrid": [1, 32]}
        view(ghosts)[:] &= draw.choice(kinds.get(data.GetClassName(), [32]))
    if data.IsA("vtkPointSet") and not data.IsA("vtkUnstructuredGrid"):
        # Stock rounds some structured grids' points to float.
        data.SetPoints(create.points(read(data).points.values.astype(np.float32)))
    options = {"PassThroughCellIds": True, "PassThroughPointIds": True}
    options["RemoveGhostInterfaces"] = draw.chance(0.7)
    ours = winnow.run("Surface", data, **options)
    same_faces(ours, facing_outward(output_of(stock(vtkGeometryFilter, data, **options)), data))


def test_a_rotated_image_has_the_points_of_stock(winnow):
    data = create.image(
        (4, 5, 3), origin=(0.1, -7.3, 2), first=(-2, 3, 1), point={"v": np.arange(60)}
    )
    data.SetSpacing(0.3, 0.7, 1.1)
    data.SetDirectionMatrix(0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1)
    options = {"Array": (POINTS, "v"), "LowerThreshold": 9, "OutputPointsPrecision": 1}
    theirs = output_of(stock(filters.vtkThreshold, data, **options))
    theirs.points.slack = 1e-14
    same_as_stock(
        winnow.run("Threshold", data, **options), with_turned_cells(theirs, data), "Threshold"
    )


def corner_data(mesh):
    """What each corner of each cell has, whatever the order of the points."""
    ids = mesh.cells.ids
    cells = replace(mesh.cells, ids=ids * 0)
    point_data = [array.take(ids) for array in mesh.point_data]
    return replace(mesh, points=mesh.points.take(ids), cells=cells, point_data=point_data)


@seeded
def test_clean_poly_data_keeps_the_points_that_stock_keeps(winnow, draw):
    draw.tame = True
    count = draw.randint(1, 200)
    verts = [[draw.randrange(count)] for _ in range(count)]
    data = create.poly(draw.bulk.randint(0, 9, (count, 3)) / 8, verts)
    options = draw.choice([{}, {"Tolerance": draw.uniform(0, 0.3)}, {"PointMerging": False}])
    ours = winnow.run("CleanPolyData", data, **options)
    theirs = output_of(stock(filters.vtkCleanPolyData, data, **options))
    assert sorted(ours.points.values.tolist()) == sorted(theirs.points.values.tolist())


@pytest.mark.parametrize("strategy", [0, 1, 2])
@pytest.mark.parametrize("removes", [False, True])
def test_weighing_strategies_are_those_of_clean_to_grid(winnow, strategy, removes):
    if not hasattr(general, "vtkCleanUnstructuredGrid"):
        pytest.skip("this VTK has no vtkCleanUnstructuredGrid")
    random = np.random.RandomState(0)
    sites = random.rand(12, 3)
    sites = sites[np.concatenate([random.choice(12, 4, replace=False) for _ in range(31)])]
    ids = np.arange(4, 124).reshape(-1, 4)
    inverted = np.linalg.det(sites[ids[:, 1:]] - sites[ids[:, :1]]) < 0
    ids[inverted] = ids[inverted][:, [1, 0, 2, 3]]
    data = create.uniform_grid(sites, VTK_TETRA, ids, point={"v": random.rand(124)})
    options = {"PointDataWeighingStrategy": strategy, "RemovePointsWithoutCells": removes}
    if removes and strategy:
        # Stock's means count the points that it has removed.
        theirs = create.uniform_grid(sites[4:], VTK_TETRA, ids - 4)
        create.attach(theirs, point={"v": read(data).point("v")[4:]})
    else:
        theirs = data
    theirs = corner_data(output_of(stock(general.vtkCleanUnstructuredGrid, theirs, **options)))
    theirs.point_data[0].slack = 1e-13
    same(corner_data(winnow.run("CleanUnstructuredGrid", data, **options)), theirs)
