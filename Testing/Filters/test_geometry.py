"""Whose the output's arrays are, and the points and cells that lattices give."""

import time
from math import sqrt

import create
import numpy as np
import pytest
from compare import same
from harness import between
from model import CELLS, GHOSTS, HIDDEN_CELL, POINTS, read, view
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter

V = POINTS, "v"
EXTRACTORS = {"Threshold": {"Array": V}, "ThresholdPoints": {"Array": V}, "MergePoints": {}}


@pytest.mark.parametrize("as_grid", [False, True])
@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("MergePoints", {}),
        ("ThresholdPoints", {"Array": V}),
        ("Threshold", {"Array": (CELLS, "c"), "LowerThreshold": 1}),
    ],
)
def test_an_output_that_keeps_every_point_has_its_own(winnow, kind, options, as_grid):
    arrays = {"point": {"v": [1.0, 2], "text": ["a", "b"]}, "cell": {"c": [0, 1]}}
    data = (
        create.uniform_grid([0, 1], dm.VTK_LINE, np.array([[0, 1], [1, 0]]), **arrays)
        if as_grid
        else create.poly([0, 1], lines=[[0, 1], [1, 0]], **arrays)
    )
    before, algorithm = read(data), winnow.make(kind, data, **options)
    assert winnow.update(algorithm).x == [0, 1]
    output = algorithm.GetOutput()
    output.GetPoints().SetPoint(0, 9, 9, 9)
    view(output.GetPointData().GetArray("v"))[:] = 9
    output.GetPointData().GetAbstractArray("text").SetValue(0, "z")
    if kind == "MergePoints" and not as_grid:
        view(output.GetCellData().GetArray("c"))[:] = 9
    same(read(data), before)


@pytest.mark.parametrize("kind", EXTRACTORS)
@pytest.mark.parametrize(
    ("origin", "spacing", "dtype"),
    [
        (5_432_109.87, 0.2, np.float64),
        (1e8, 1, np.float64),
        (1e6, 1, np.float32),
        (-3.7, 0.2, np.float32),
    ],
)
def test_points_are_double_where_float_cannot_hold_the_spacing(
    winnow, kind, origin, spacing, dtype
):
    ys, arrays = origin + spacing * np.arange(4), {"v": np.zeros(8)}
    image = create.image((2, 4, 1), origin=(0, origin, 0), point=arrays)
    image.SetSpacing(1, spacing, 1)
    for data in image, create.rectilinear([0.0, 1], ys, [0.0], point=arrays):
        points = winnow.check(kind, data, **EXTRACTORS[kind]).points.values
        assert (points.dtype, points[::2, 1].tolist()) == (dtype, ys.astype(dtype).tolist())
        single = winnow.check(kind, data, OutputPointsPrecision=0, **EXTRACTORS[kind])
        assert single.points.values.dtype == np.float32


@pytest.mark.parametrize("kind", ["Threshold", "MergePoints"])
@pytest.mark.parametrize("handedness", [1, -1])
@pytest.mark.parametrize(("depth", "measure"), [(2, "Volume"), (1, "Area")])
def test_a_unit_cell_of_a_turned_image_measures_one(winnow, kind, handedness, depth, measure):
    data = create.image((3, 2, depth), point={"v": np.zeros(6 * depth)})
    half = sqrt(0.5)
    data.SetDirectionMatrix(half, -half, 0, half, half, 0, 0, 0, handedness)
    algorithm = winnow.make(kind, data, **EXTRACTORS[kind])
    types = winnow.update(algorithm).cells.types.tolist()
    assert types == [dm.VTK_HEXAHEDRON if depth == 2 else dm.VTK_QUAD] * 2
    sizes = vtkCellSizeFilter()
    sizes.SetInputData(algorithm.GetOutput())
    sizes.Update()
    assert read(sizes.GetOutput()).cell(measure) == pytest.approx([1, 1])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_no_points_have_the_precision_of_the_input(winnow, dtype):
    data = create.cloud(np.zeros((2, 3), dtype), point={"v": [0, 0]})
    output = winnow.run("ThresholdPoints", data, Array=V, LowerThreshold=1)
    assert (output.x, output.points.values.dtype) == ([], dtype)


def test_a_point_mask_hides_the_cells_of_polydata(winnow):
    data = create.poly(
        range(4), [[0], [1], [0, 1, 2]], polys=[[0, 1, 2], [1, 2, 3]], point={"v": range(4)}
    )
    output = winnow.check("ThresholdPoints", data, Array=V, OutputMode=1, **between(1, 3))
    assert output.cell(GHOSTS) == [HIDDEN_CELL, 0, 0, HIDDEN_CELL, 0]
    assert output.cells.lists()[2] == [1, 2]


def test_a_point_mask_keeps_the_order_of_mixed_cells(winnow):
    cells = [(dm.VTK_LINE, [1, 2]), (dm.VTK_POLY_VERTEX, [0, 1, 2])]
    data = create.insert(create.poly(range(3), point={"v": range(3)}), cells)
    output = winnow.check("ThresholdPoints", data, Array=V, OutputMode=1, LowerThreshold=1)
    assert output.cells.types.tolist() == [dm.VTK_LINE, dm.VTK_POLY_VERTEX]


def test_a_new_mask_is_a_new_mesh_to_vtk(winnow):
    data = create.cloud(range(3), point={"v": range(3)})
    mask = winnow.make("ThresholdPoints", data, Array=V, OutputMode=1)
    times = []
    for bound in 1, 2:
        mask.SetLowerThreshold(bound)
        winnow.update(mask)
        times.append(mask.GetOutput().GetMeshMTime())
    assert data.GetMeshMTime() < times[0] < times[1]


def test_a_merge_that_cannot_fit_is_refused_before_any_work(winnow):
    start = time.perf_counter()
    merge = winnow.make("MergePoints", create.image((4000, 4000, 4000)))
    winnow.update_fails(merge, r"merging needs \d+ bytes")
    assert time.perf_counter() - start < 2
