"""Everything that a program may call on a stock class, it may call on Winnow's."""

import re
from importlib import import_module

import create
import numpy as np
import pytest
import vtkwinnow
from harness import between
from model import VTK_VERSION, read
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkFiltersSources import vtkSphereSource

CLEANERS = {
    "CleanPolyData": "Core",
    "CleanUnstructuredGrid": "General",
    "StaticCleanPolyData": "Core",
    "StaticCleanUnstructuredGrid": "Core",
}
# The stock class, its module, and the class that stands in for it.
PORTS = [
    ("Threshold", "Core", "Threshold"),
    ("ThresholdPoints", "Core", "ThresholdPoints"),
    ("GeometryFilter", "Geometry", "Surface"),
    ("ExtractHistogram", "Statistics", "Histogram"),
    *((name, module, name) for name, module in CLEANERS.items()),
]
EXCEPTIONS = {
    "hooks for a subclass to move each point, which a GPU cannot call": "OperateOn(Point|Bounds)",
    "static steps of stock's own algorithm": "MarkPointUses|BuildPointMap|(Copy|Average)Points",
    "since removed from VTK": r"(?i:([gs]et)?(attribute_?mode|points_?data_?type))\w*",
}
OWN_EXCEPTIONS = {
    "GeometryFilter": {
        "steps of stock's own algorithm": r"\w+Execute|GetCachedUnstructuredInfo",
        "without effect, and since removed from VTK": r"(?i:\w*(locator|degree)\w*)",
    }
}


def stock_class(name, module):
    cls = getattr(import_module(f"vtkmodules.vtkFilters{module}"), f"vtk{name}", None)
    return cls or pytest.skip(f"this VTK has no vtk{name}")


@pytest.mark.parametrize(
    ("name", "module", "ours"), PORTS + [(*cleaner, "MergePoints") for cleaner in CLEANERS.items()]
)
def test_every_public_name_of_stock_exists(name, module, ours):
    missing = set(dir(stock_class(name, module))) - set(dir(getattr(vtkwinnow, f"vtkWinnow{ours}")))
    excepted = re.compile("|".join([*EXCEPTIONS.values(), *OWN_EXCEPTIONS.get(name, {}).values()]))
    assert {m for m in missing if not m.startswith("_") and not excepted.fullmatch(m)} == set()


@pytest.mark.parametrize(("name", "module"), CLEANERS.items())
def test_the_cleaners_have_the_defaults_and_output_types_of_stock(name, module):
    theirs, ours = stock_class(name, module)(), getattr(vtkwinnow, f"vtkWinnow{name}")()
    getters = [m for m in vars(type(theirs)) if m.startswith("Get") and f"S{m[1:]}" in dir(theirs)]
    getters = set(getters) - {"GetLocator"}
    if name == "StaticCleanUnstructuredGrid" and VTK_VERSION < (9, 4):
        getters.remove("GetPieceInvariant")  # Stock did not set it.
    assert len(getters) >= 4
    assert {g: getattr(ours, g)() for g in getters} == {g: getattr(theirs, g)() for g in getters}
    ours.SetInputData(create.poly([0, 0], [[0], [1]]))
    ours.Update()
    assert ours.GetOutput().GetClassName() == theirs.GetOutput().GetClassName()


def test_single_values_can_be_tested(winnow):
    threshold = winnow.make("Threshold", **between(1, 2))
    tests = threshold.Lower, threshold.Between, threshold.Upper
    verdicts = [[test(value) for value in (0, 1, 1.5, 2, 3, np.nan)] for test in tests]
    assert verdicts == [[1, 1, 0, 0, 0, 0], [0, 1, 1, 1, 0, 0], [0, 0, 0, 1, 1, 0]]


def test_only_a_locator_that_does_not_merge_has_an_effect(winnow):
    merge = winnow.make("MergePoints", create.cloud([0, 0]))
    merge.GetLocator().SetTraversalOrderToBinOrder()
    for locator, points in (dm.vtkNonMergingPointLocator(), [0, 0]), (dm.vtkPointLocator(), [0]):
        merge.SetLocator(locator)
        assert merge.GetLocator() is locator
        assert winnow.update(merge).x == points


@pytest.mark.parametrize("invariant", [False, True])
def test_pieces_are_those_of_stock(winnow, invariant):
    def counts(cleaner):
        source = vtkSphereSource()
        cleaner.SetInputConnection(source.GetOutputPort())
        cleaner.SetPieceInvariant(invariant)
        for piece in range(2):
            cleaner.UpdatePiece(piece, 2, 0)
            yield cleaner.GetOutput().GetNumberOfPoints()

    theirs = list(counts(stock_class("CleanPolyData", "Core")()))
    assert (
        list(counts(winnow.make("MergePoints"))) == theirs == ([50, 0] if invariant else [32, 32])
    )


def test_clean_poly_data_goes_by_first_use_and_by_global_ids(winnow):
    data = create.poly([5, 5, 7], [[1], [2], [0]], point={"v": [0, 1, 2], "ids": [1, 2, 1]})
    assert winnow.check("CleanPolyData", data).point("v") == [1, 2]
    data.GetPointData().SetActiveGlobalIds("ids")
    assert winnow.check("CleanPolyData", data).point("ids") == [2, 1]
    create.attach(data, point={"vtkGhostType": create.flags(0, 0, 1)})
    assert winnow.check("CleanPolyData", data).point("v") == [0, 1]


CUBE = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]]
HOUSE = [[0, 0], [1, 0], [1, 1], [0.5, 2], [0, 1]]
HEXAGON = [[0, 0], [1, 0], [2, 1], [1, 2], [0, 2], [-1, 1]]
FACES = [[0, 1, 2, 3], [4, 5, 6, 7], [0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6], [3, 0, 4, 7]]


def of_cube(*corners):
    return [CUBE[corner] for corner in corners]


def prism(base):
    return [[*corner, z] for z in (0, 1) for corner in base]


@pytest.mark.parametrize(
    ("cell_type", "corners", "dimension", "size"),
    [
        (dm.VTK_POLY_LINE, of_cube(0, 1, 2), 1, 2),
        (dm.VTK_TRIANGLE, of_cube(0, 1, 3), 2, 1 / 2),
        (dm.VTK_PIXEL, of_cube(0, 1, 3, 2), 2, 1),
        (dm.VTK_TRIANGLE_STRIP, of_cube(0, 1, 3, 2, 6), 2, 3 / 2),
        (dm.VTK_POLYGON, [[0, 0, 0], [2, 0, 0], [2, 2, 0], [1, 1, 0], [0, 2, 0]], 2, 3),
        (
            dm.VTK_QUADRATIC_TRIANGLE,
            [*of_cube(0, 1, 3), [0.5, 0, 0], [0.5, 0.5, 0], [0, 0.5, 0]],
            2,
            1 / 2,
        ),
        (dm.VTK_TETRA, of_cube(0, 3, 1, 4), 3, 1 / 6),
        (dm.VTK_VOXEL, of_cube(0, 1, 3, 2, 4, 5, 7, 6), 3, 1),
        (dm.VTK_HEXAHEDRON, [*CUBE[:7], [0, 1, 2]], 3, 5 / 4),
        (dm.VTK_WEDGE, of_cube(0, 1, 3, 4, 5, 7), 3, 1 / 2),
        (dm.VTK_PYRAMID, of_cube(0, 1, 2, 3, 6), 3, 1 / 3),
        (dm.VTK_PENTAGONAL_PRISM, prism(HOUSE), 3, 3 / 2),
        (dm.VTK_HEXAGONAL_PRISM, prism(HEXAGON), 3, 4),
        (dm.VTK_POLYHEDRON, CUBE, 3, 1),
    ],
)
def test_spatial_density_weighs_by_cell_size(winnow, cell_type, corners, dimension, size):
    """The cell has 1 at the origin. A unit box and a vertex, which has no say, have others."""
    count, box = len(corners), 2**dimension
    box_type = {1: dm.VTK_LINE, 2: dm.VTK_QUAD, 3: dm.VTK_HEXAHEDRON}[dimension]
    cells = [
        (cell_type, FACES if cell_type == dm.VTK_POLYHEDRON else range(count)),
        (box_type, range(count, count + box)),
        (dm.VTK_VERTEX, [count + box]),
    ]
    points = np.array([*corners, *-np.array(CUBE[:box]), CUBE[0]], float)
    data = create.grid(points + 3, cells, point={"v": [1.0] * count + [0.0] * box + [np.nan]})
    output = winnow.run("MergePoints", data, PointDataWeighingStrategy=2)
    assert output.point("v")[0] == pytest.approx(size / count / (size / count + 1 / box))
    assert output.points.values[0].tolist() == read(data).points.values[0].tolist()
