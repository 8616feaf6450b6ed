"""An output's ranges and bounds are those that VTK finds for a copy of it, whenever it is asked."""

import create
import numpy as np
import pytest
import random_options
import workloads
from harness import between
from model import CELLS, GHOSTS, POINTS, blocks_of, view
from random_data import seeded
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkFiltersCore import vtkThreshold


def arrays_of(block):
    """Each interleaved array, with the field data that has it and its index there."""
    if block.IsA("vtkPointSet") and block.GetPoints():
        yield block.GetPoints().GetData(), None, None
    for fields in block.GetPointData(), block.GetCellData():
        for index in range(fields.GetNumberOfArrays()):
            array = fields.GetArray(index)
            if array is not None and array.HasStandardMemoryLayout():
                yield array, fields, index


def answers(block):
    found = [block.GetBounds()]
    if block.IsA("vtkPolyData"):
        found.append([0.0] * 6)
        block.GetCellsBounds(found[-1])
    for array, fields, index in arrays_of(block):
        for component in range(-1, array.GetNumberOfComponents()):
            found += [array.GetRange(component), array.GetFiniteRange(component)]
            for ask in (fields.GetRange, fields.GetFiniteRange) if fields else ():
                found.append([0.0, 0.0])
                ask(index, found[-1], component)
    # Which of two zeros ends a range depends on the threads, in VTK too.
    return [[end + 0.0 for end in ends] for ends in found]


def plain_copy(block):
    """With arrays of VTK's own classes, which have no range yet."""
    copy = block.NewInstance()
    copy.DeepCopy(block)
    for association in POINTS, CELLS:
        fields = block.GetAttributes(association)
        for index in reversed(range(fields.GetNumberOfArrays())):
            array = fields.GetArray(index)
            # The copy of an implicit array is interleaved, so it alone would be asked.
            if array is not None and not array.HasStandardMemoryLayout():
                copy.GetAttributes(association).RemoveArray(index)
    for array, _, _ in arrays_of(copy):
        array.Modified()
    return copy


def assert_ranges_are_right(algorithm):
    """Returns the number of points in the output."""
    algorithm.Update()
    if algorithm.IsA("vtkWinnowFilter"):
        assert algorithm.GetLastError() in ("", "a cell has too few points for its type")
    blocks = [b for b in blocks_of(algorithm.GetOutputDataObject(0)) if b.GetNumberOfPoints()]
    for block in blocks:
        np.testing.assert_equal(answers(block), answers(plain_copy(block)))
    return sum(block.GetNumberOfPoints() for block in blocks)


def random_filter(winnow, draw):
    data = draw.data()
    kind, options = draw.choice(
        [
            (
                "Threshold",
                random_options.threshold(draw, data) | {"OutputMode": draw.randint(0, 2)},
            ),
            ("ThresholdPoints", random_options.threshold_points(draw, data)),
            ("MergePoints", random_options.merge_points(draw)),
            ("Surface", {"NonlinearSubdivisionLevel": 0}),
        ]
    )
    return winnow.make(kind, data, **options)


@seeded
def test_random_outputs(winnow, draw):
    assert any(assert_ranges_are_right(random_filter(winnow, draw)) > 0 for _ in range(30))


@pytest.mark.parametrize("mode", [0, 2])
@pytest.mark.parametrize("make", [workloads.image, workloads.voxels])
def test_a_write_before_anyone_asks_is_seen(winnow, make, mode):
    data = make(70)
    vectors = np.random.RandomState(1).randn(70**3, 3)
    vectors[::97, 1] = np.nan
    create.attach(data, point={"u": vectors, "n": (vectors[:, ::2] * 99).astype(np.int16)})
    threshold = winnow.make(
        "Threshold", data, Array=(POINTS, "v"), OutputMode=mode, **between(0, 1)
    )
    assert assert_ranges_are_right(threshold) > 50_000

    threshold.Modified()
    threshold.Update()
    output = threshold.GetOutputDataObject(0)
    for array, _, _ in arrays_of(output):
        view(array)[:] += 100
    np.testing.assert_equal(answers(output), answers(plain_copy(output)))
    assert output.GetPointData().GetArray("v").GetRange()[0] >= 100
    assert output.GetBounds()[0] >= 100


@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.int64, np.float32, np.float64])
def test_hidden_tuples_and_extreme_values(winnow, dtype):
    values = np.random.RandomState(2).randint(1, 99, (70_000, 2)).astype(dtype)
    values[5] = np.inf if values.dtype.kind == "f" else np.iinfo(dtype).max
    flags = np.zeros(len(values), np.uint8)
    data = create.poly(range(len(values)), point={"u": values, GHOSTS: flags})
    kept = winnow.make("ThresholdPoints", data, Array=(POINTS, GHOSTS), UpperThreshold=0)
    assert assert_ranges_are_right(kept) == len(values)
    output = kept.GetOutput()
    view(output.GetPointData().GetArray(GHOSTS))[5] = 2
    output.GetPointData().GetArray(GHOSTS).Modified()
    np.testing.assert_equal(answers(output), answers(plain_copy(output)))
    array = output.GetPointData().GetArray("u")
    assert array.GetClassName() == data.GetPointData().GetArray("u").GetClassName()


def test_a_stock_filter_downstream_inherits_none(winnow):
    data = create.cloud([1, 2, 3], point={"v": [1, 2, 3], "u": np.diag([1.0, 2.0, 3.0])})
    first = winnow.make("Threshold", data, Array=(POINTS, "v"), **between(2, 3))
    second = vtkThreshold()
    second.SetInputConnection(first.GetOutputPort())
    second.SetInputArrayToProcess(0, 0, 0, dm.vtkDataObject.FIELD_ASSOCIATION_POINTS, "v")
    second.SetUpperThreshold(2)
    assert assert_ranges_are_right(second) == 1
    assert second.GetOutput().GetPointData().GetArray("u").GetFiniteRange(-1) == (2, 2)
