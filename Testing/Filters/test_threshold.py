"""vtkWinnowThreshold on small inputs whose answers can be read off."""

from math import inf, nan

import create
import numpy as np
import pytest
from compare import same, same_arrays
from harness import between
from model import CELLS, GHOSTS, POINTS, read
from reference_threshold import IN_LIST, LOWER, UPPER
from vtkmodules import vtkCommonDataModel as dm

POINT_V, CELL_V = (POINTS, "v"), (CELLS, "v")
CONTINUOUS = {"Array": POINT_V, "AllScalars": False, "UseContinuousCellRange": True}


@pytest.fixture
def kept(winnow):
    """The ids of the cells that pass."""

    def run(data, **options):
        options = {"Array": CELL_V, "PassOriginalIds": True} | options
        return winnow.check("Threshold", data, **options).cell("vtkOriginalCellIds")

    return run


def line(*corner_values):
    return create.grid([0, 1], [(dm.VTK_LINE, [0, 1])], point={"v": np.array(corner_values, float)})


def two_lines():
    lines = [(dm.VTK_LINE, [3, 1]), (dm.VTK_LINE, [1, 0])]
    return create.grid(range(5), lines, cell={"v": [0, 1]})


def test_points_come_in_ascending_input_order(winnow):
    output = winnow.check("Threshold", two_lines(), Array=CELL_V, **between(0, 0))
    assert (output.x, output.cells.lists()) == ([1, 3], [[1, 0]])


def test_keeping_every_cell_keeps_unused_points_and_honours_the_precision(winnow):
    output = winnow.check("Threshold", two_lines(), Array=CELL_V, OutputPointsPrecision=0)
    assert (output.x, output.points.values.dtype) == ([0, 1, 2, 3, 4], np.float32)


def test_keeping_nothing_leaves_the_arrays_present_and_empty(winnow):
    output = winnow.check("Threshold", two_lines(), Array=CELL_V, **between(1, 0))
    assert (output.x, output.cell("v")) == ([], [])


def test_continuous_range_of_negative_corners(kept):
    assert kept(line(-5, -4), **CONTINUOUS, **between(-2, -1)) == []
    assert kept(line(-5, 0), **CONTINUOUS, **between(-2, -1)) == [0]


def test_continuous_range_follows_the_method(kept):
    assert kept(line(5, 6), **CONTINUOUS, **between(0, 3), ThresholdFunction=UPPER) == [0]
    assert kept(line(-6, -5), **CONTINUOUS, **between(0, 3), ThresholdFunction=LOWER) == [0]
    assert kept(line(1, 2), **CONTINUOUS, **between(0, 3), ThresholdFunction=LOWER) == []


@pytest.mark.parametrize("corners", [(5, nan), (nan, 5), (nan, nan)])
def test_continuous_range_ignores_nan_corners(kept, corners):
    assert kept(line(*corners), **CONTINUOUS, **between(1, 2)) == []


@pytest.mark.parametrize("mode", [{"Array": POINT_V}, CONTINUOUS])
def test_the_component_count_selects_the_magnitude(kept, mode):
    assert kept(line((3, 4, 0), (0, 4, 3)), **mode, SelectedComponent=3, **between(4.9, 5.1)) == [0]


def test_a_magnitude_whose_squares_overflow(winnow):
    data = create.samples([[3e200, 4e200], [inf, 0]])
    options = {"Array": CELL_V, "SelectedComponent": 2, **between(4.9e200, 5.1e200)}
    assert winnow.run("Threshold", data, **options).x == [0]


def test_component_one_of_a_scalar_is_the_scalar(kept):
    assert kept(create.samples([-2, 2]), SelectedComponent=1, **between(1, 3)) == [1]


@pytest.mark.parametrize("kind", ["image", "rectilinear"])
def test_a_hidden_point_removes_its_cells_from_a_grid(kept, kind):
    arrays = {"point": {GHOSTS: create.flags(2, 0, 0, 0, 0, 0, 0, 0)}, "cell": {"v": [1, 1, 1]}}
    if kind == "image":
        assert kept(create.image((4, 2, 1), **arrays)) == [1, 2]
    else:
        assert kept(create.rectilinear([0.0, 1, 2, 3], [0.0, 1], [0.0], **arrays)) == [1, 2]


def test_hidden_and_empty_cells_go_even_when_inverted(kept):
    cells = [(dm.VTK_VERTEX, [0])] * 4 + [(dm.VTK_EMPTY_CELL, [])]
    data = create.grid([0], cells, cell={"v": [0] * 5, GHOSTS: create.flags(0, 1, 8, 32, 0)})
    assert kept(data) == kept(data, Invert=True, **between(1, 2)) == [0, 1]


def test_a_hidden_point_hides_its_cells_but_not_all_of_a_poly_vertex(kept):
    cells = [(dm.VTK_LINE, [0, 1]), (dm.VTK_LINE, [1, 2]), (dm.VTK_POLY_VERTEX, [0, 3])]
    cells += [(dm.VTK_POLY_VERTEX, [0, 0]), (dm.VTK_VERTEX, [0])]
    data = create.grid(
        range(4), cells, point={GHOSTS: create.flags(2, 0, 0, 0)}, cell={"v": [0] * 5}
    )
    assert kept(data) == [1, 2]


@pytest.mark.parametrize("mode", [0, 1])
def test_with_any_a_block_needs_only_one_of_the_arrays(winnow, mode):
    parts = create.samples([0, 5, 0], w=[5, 0, 0]), create.samples([5, 0])
    only_w = create.cloud(range(2), cell={"w": [0, 5]})
    options = {"Criteria": [(CELLS, "w", 0, 1, 9)], "CriteriaMode": 1, **between(1, 9)}
    output = winnow.check(
        "Threshold", create.blocks(*parts, only_w), Array=CELL_V, OutputMode=mode, **options
    )
    if mode:
        assert [part.cell(GHOSTS) for part in output.children] == [[0, 0, 32], [0, 32], [32, 0]]
    else:
        assert [part.x for part in output.children] == [[0, 1], [0], [1]]


def test_deleted_polydata_cells_go(kept):
    data = create.poly([0, 1, 2], verts=[[0], [1], [2]], cell={"v": [0, 0, 0]})
    data.BuildCells()
    data.DeleteCell(1)
    assert kept(data) == [0, 2]


@pytest.mark.parametrize("dtype", [np.int64, np.uint64])
def test_64_bit_integers_are_compared_exactly(kept, dtype):
    data = create.samples(np.array([2**53, 2**53 + 1, 2**63 - 1], dtype))
    assert kept(data, **between(2.0**53, 2.0**53)) == [0]
    assert kept(data, **between(2.0**63, inf)) == []


def test_floats_are_widened_before_they_are_compared(kept):
    assert kept(create.samples(np.float32([0.1, 0.05])), **between(0, 0.1)) == [1]


def test_nan_fails_and_infinities_compare(kept):
    data = create.samples([nan, inf, -inf, 0])
    assert (kept(data), kept(data, Invert=True)) == ([1, 2, 3], [0])


def test_drop_nan_holds_with_invert_too(kept):
    options = {"Invert": True, "DropNaN": True, **between(0, 1)}
    assert kept(create.samples([nan, 0, 5]), **options) == [2]
    lines = [(dm.VTK_LINE, [0, 1]), (dm.VTK_LINE, [1, 2])]
    assert kept(
        create.grid(range(3), lines, point={"v": [nan, 5, 6]}), Array=POINT_V, **options
    ) == [1]


def test_cell_data_follows_polydata_cells_inserted_in_mixed_order(winnow):
    cells = [(dm.VTK_TRIANGLE, [0, 1, 2]), (dm.VTK_VERTEX, [0]), (dm.VTK_LINE, [1, 2])]
    data = create.insert(create.poly([0, 1, 2], cell={"v": [3, 1, 2]}), cells)
    output = winnow.check("Threshold", data, Array=CELL_V)
    assert output.cell("v") == output.cells.sizes.tolist() == [3, 1, 2]


def test_keeping_all_of_polydata_with_only_verts_and_strips(winnow):
    data = create.poly(
        [0, 1, 2], verts=[[0], [1, 2]], strips=[[0, 1, 2, 1]], point={"v": [0, 0, 0]}
    )
    output = winnow.check("Threshold", data, Array=POINT_V)
    assert output.cells.lists() == [[0], [1, 2], [0, 1, 2, 1]]


def test_invert(kept):
    assert len(kept(create.samples(np.repeat(range(5), 4)), Invert=True, **between(0, 0))) == 16
    assert kept(line(0, 5), Array=POINT_V, Invert=True, **between(0, 1)) == [0]


def test_the_default_array_is_the_active_scalars_of_points_then_cells(winnow):
    data = create.cloud([0, 1], point={"p": [1, 0]}, cell={"c": [0, 1]})
    data.GetCellData().SetActiveScalars("c")
    assert winnow.run("Threshold", data, **between(1, 1)).x == [1]
    data.GetPointData().SetActiveScalars("p")
    assert winnow.run("Threshold", data, **between(1, 1)).x == [0]


def test_arrays_keep_their_order(winnow):
    data = create.samples([0, 1], z=[0.5, 1.5], m=["a", "b"], b=[True, False])
    output = winnow.check("Threshold", data, Array=CELL_V, **between(1, 1))
    assert [array.name for array in output.cell_data] == ["v", "z", "m", "b"]


@pytest.mark.parametrize("storage", ["ConvertTo32BitStorage", "ConvertTo64BitStorage"])
def test_cells_hold_32_bit_ids_whatever_the_input_holds(winnow, storage):
    data = two_lines()
    getattr(data.GetCells(), storage)()
    threshold = winnow.make("Threshold", data, Array=CELL_V, **between(0, 0))
    winnow.update(threshold)
    output = threshold.GetOutput()
    assert output.GetCells().GetConnectivityArray().GetDataTypeSize() == 4
    # A cell of another size can still be added.
    output.InsertNextCell(1, 1, [1])
    assert [output.GetCell(cell).GetNumberOfPoints() for cell in range(2)] == [2, 1]


def test_in_list(kept):
    data = create.samples([1, 2, 3, 5])
    assert kept(data, ThresholdFunction=IN_LIST, Values=[1, 5]) == [0, 3]
    assert kept(data, ThresholdFunction=IN_LIST, Values=[2.5, 3.0, nan]) == [2]
    assert kept(data, ThresholdFunction=IN_LIST) == []


@pytest.mark.parametrize(
    ("dtype", "label"), [(np.int64, 2**53 + 1), (np.int64, -(2**63) + 1), (np.uint64, 2**64 - 2)]
)
def test_in_list_is_exact_for_64_bit_labels(kept, dtype, label):
    data = create.samples(np.array([label - 1, label, label + 1], dtype))
    assert kept(data, ThresholdFunction=IN_LIST, Values=[label]) == [1]


def test_in_list_does_not_wrap_values_into_the_array_type(kept):
    options = {"ThresholdFunction": IN_LIST, "Values": [-1, 257, 2**64 - 2]}
    assert kept(create.samples(np.uint8([1, 254, 255])), **options) == []
    assert kept(create.samples(np.int64([-2, -1])), **options) == [1]
    assert kept(create.samples(np.uint64([2**64 - 1, 257])), **options) == [1]


def test_a_list_of_100_000_labels(kept):
    labels = list(range(299_997, -1, -3))
    data = create.samples(np.arange(0, 400_000, 10))
    assert kept(data, ThresholdFunction=IN_LIST, Values=labels) == list(range(0, 30_000, 3))


def test_criteria_join_the_main_test(kept):
    data = create.samples([1, 2, 3], b=[9, 0, 9])
    options = {"LowerThreshold": 2, "Criteria": [(CELLS, "b", 0, 5, inf)]}
    assert kept(data, **options) == [2]
    assert kept(data, **options, CriteriaMode=1) == [0, 1, 2]
    assert kept(data, **options, Invert=True) == [0, 1]


def test_changing_values_or_criteria_runs_the_filter_again(winnow):
    data = create.samples([1, 2, 3], b=[9, 0, 9])
    threshold = winnow.make("Threshold", data, Array=CELL_V, ThresholdFunction=IN_LIST, Values=[1])
    assert winnow.update(threshold).x == [0]
    threshold.AddValue(2)
    assert winnow.update(threshold).x == [0, 1]
    threshold.AddCriterion(CELLS, "b", 0, 0, 0)
    assert winnow.update(threshold).x == [1]
    threshold.RemoveAllCriteria()
    assert winnow.update(threshold).x == [0, 1]
    threshold.RemoveAllValues()
    assert winnow.update(threshold).x == []


def test_a_mask_hides_cells_and_shares_the_rest(winnow):
    data = create.image((5, 1, 1), cell={"v": [0, 1, 0, 1], GHOSTS: create.flags(1, 1, 0, 0)})
    threshold = winnow.make("Threshold", data, Array=CELL_V, OutputMode=1, **between(1, 1))
    output = winnow.update(threshold)
    assert (output.kind, output.cell(GHOSTS)) == ("vtkImageData", [33, 1, 32, 0])
    assert threshold.GetOutput().GetCellData().GetArray("v") is data.GetCellData().GetArray("v")
    assert read(data).cell(GHOSTS) == [1, 1, 0, 0]
    threshold.SetOutputModeToExtract()
    assert winnow.update(threshold).kind == "vtkUnstructuredGrid"


def test_original_ids_replace_arrays_of_the_same_name(winnow):
    data = create.attach(two_lines(), cell={"vtkOriginalCellIds": [7.0, 8.0]})
    output = winnow.check("Threshold", data, Array=CELL_V, PassOriginalIds=True, **between(1, 1))
    assert (output.cell("vtkOriginalCellIds"), output.point("vtkOriginalPointIds")) == ([1], [0, 1])


def test_an_output_outlives_later_runs_and_its_filter(winnow):
    threshold = winnow.make(
        "Threshold", create.samples(np.arange(50_000)), Array=CELL_V, LowerThreshold=9
    )
    first = winnow.update(threshold)
    assert first.cell("v") == list(range(9, 50_000))
    held = dm.vtkUnstructuredGrid()
    held.ShallowCopy(threshold.GetOutput())
    threshold.SetLowerThreshold(10)
    second = winnow.update(threshold)
    assert second.cell("v") == list(range(10, 50_000))
    last = threshold.GetOutput()
    del threshold
    winnow.run("Threshold", create.samples(-np.arange(50_000)), Array=CELL_V, UpperThreshold=-9)
    same(read(held), first)
    same_arrays(read(last).cell_data, second.cell_data, "cell data")
