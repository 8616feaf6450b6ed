"""The ranges and bounds that an output comes with are those that VTK would find."""

import create
import numpy as np
import pytest
import random_options
import workloads
from harness import between
from model import POINTS, view
from random_data import seeded
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.vtkFiltersCore import vtkThreshold


def blocks_of(data):
    if not data.IsA("vtkCompositeDataSet"):
        return [data]
    found, iterator = [], data.NewIterator()
    iterator.InitTraversal()
    while not iterator.IsDoneWithTraversal():
        found.append(iterator.GetCurrentDataObject())
        iterator.GoToNextItem()
    return found


def arrays_of(block):
    """Each numeric array, with the field data that has it and its index there."""
    if block.IsA("vtkPointSet") and block.GetPoints():
        yield block.GetPoints().GetData(), None, None
    for fields in block.GetPointData(), block.GetCellData():
        for index in range(fields.GetNumberOfArrays()):
            if fields.GetArray(index) is not None:
                yield fields.GetArray(index), fields, index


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
    return found


def forget(block):
    for array, _, _ in arrays_of(block):
        array.Modified()


def assert_caches_are_right(algorithm):
    algorithm.Update()
    for block in blocks_of(algorithm.GetOutputDataObject(0)):
        cached = answers(block)
        forget(block)
        np.testing.assert_equal(cached, answers(block))


@seeded
def test_random_outputs(winnow, draw):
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
    assert_caches_are_right(winnow.make(kind, data, **options))


@pytest.mark.parametrize("mode", [0, 2])
@pytest.mark.parametrize("make", [workloads.image, workloads.voxels])
def test_they_are_there_before_anyone_asks(winnow, make, mode):
    data = make(70)
    vectors = np.random.RandomState(1).randn(70**3, 3)
    vectors[::97, 1] = np.nan
    create.attach(data, point={"u": vectors, "n": (vectors[:, ::2] * 99).astype(np.int16)})
    threshold = winnow.make(
        "Threshold", data, Array=(POINTS, "v"), OutputMode=mode, **between(0, 1)
    )
    assert_caches_are_right(threshold)

    threshold.Modified()
    threshold.Update()
    output = threshold.GetOutputDataObject(0)
    copy = output.NewInstance()
    copy.DeepCopy(output)
    forget(copy)
    for array, _, _ in arrays_of(output):
        # Outside of ParaView, this one is left to VTK.
        array.GetFiniteRange(-1)
        # VTK notices this only if it has to read the values.
        view(array)[:] = 0
    np.testing.assert_equal(answers(output), answers(copy))


def test_a_stock_filter_downstream_inherits_none(winnow):
    data = create.cloud([1, 2, 3], point={"v": [1, 2, 3], "u": np.diag([1.0, 2.0, 3.0])})
    first = winnow.make("Threshold", data, Array=(POINTS, "v"), **between(2, 3))
    second = vtkThreshold()
    second.SetInputConnection(first.GetOutputPort())
    second.SetInputArrayToProcess(0, 0, 0, dm.vtkDataObject.FIELD_ASSOCIATION_POINTS, "v")
    second.SetUpperThreshold(2)
    assert_caches_are_right(second)
    assert second.GetOutput().GetPointData().GetArray("u").GetFiniteRange(-1) == (2, 2)
