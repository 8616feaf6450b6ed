"""vtkWinnowDeviceArray in pipelines: Winnow reads it in place, and stock code reads a host copy."""

import gc
import weakref

import create
import numpy as np
import pytest
import vtkwinnow
from compare import same
from foreign import STAGED, Foreign, gpu_library
from harness import runtime
from model import find, read, view
from parity import same_faces
from vtkmodules import vtkCommonCore as core
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkContourFilter, vtkPointDataToCellData, vtkThreshold
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter
from vtkmodules.vtkFiltersParallel import vtkAngularPeriodicFilter
from vtkmodules.vtkIOXML import vtkXMLImageDataReader, vtkXMLImageDataWriter
from vtkwinnow import WinnowError, as_vtk_array


@pytest.fixture(params=["foreign", "cupy"])
def wrap(request):
    return Foreign if request.param == "foreign" else gpu_library("cupy").asarray


def images(wrap, side=12):
    """One on ordinary arrays, and one on the same values where they are wrapped."""
    rng = np.random.default_rng(30)
    point = {"f": rng.random(side**3, "f4"), "v": rng.normal(size=(side**3, 3))}
    cell = {"material": rng.integers(0, 4, (side - 1) ** 3).astype("i2")}
    plain, wrapped = (create.image((side,) * 3) for _ in range(2))
    for association, named in enumerate([point, cell]):
        for name, values in named.items():
            plain.GetAttributes(association).AddArray(create.array(values, name))
            wrapped.GetAttributes(association).AddArray(as_vtk_array(wrap(values), name))
    for image in plain, wrapped:
        image.GetPointData().SetActiveScalars("f")
    return plain, wrapped


def host_copies(image):
    arrays = [image.GetPointData().GetArray(name) for name in "fv"]
    return sum(each.GetNumberOfHostCopies() for each in [*arrays, image.GetCellData().GetArray(0)])


@pytest.mark.parametrize(
    ("function", "scalars", "options"),
    [
        (vtkwinnow.threshold, "f", {"lower_threshold": 0.1}),
        (vtkwinnow.threshold, "v", {"lower_threshold": -1, "selected_component": 1}),
        (vtkwinnow.threshold, "material", {"values": [1, 3], "output_mode": "surface"}),
        (vtkwinnow.threshold, "f", {"lower_threshold": 0.1, "cut_cells": True}),
        (vtkwinnow.contour, "f", {"contour_values": [0.1]}),
        (vtkwinnow.threshold_points, "f", {"lower_threshold": 0.5}),
        (vtkwinnow.histogram, "v", {"component": "magnitude", "weight_array": "f"}),
        (vtkwinnow.histogram, "f", {"calculate_averages": True}),
        (vtkwinnow.group_statistics, "v", {"component": 2, "label_array": "material"}),
    ],
)
def test_filters_read_in_place(wrap, function, scalars, options):
    plain, wrapped = images(wrap)
    ours, expected = (function(image, scalars, **options) for image in (wrapped, plain))
    if isinstance(expected, dict):
        assert list(ours) == list(expected)
        for name, column in expected.items():
            assert len(column) > 1
            np.testing.assert_allclose(ours[name], column, 1e-9)
    else:
        assert expected.GetNumberOfPoints() > 0
        same(read(ours), read(expected))
    assert host_copies(wrapped) == 0


def test_points_merge_in_place_among_many_blocks(wrap):
    points = np.random.default_rng(30).integers(0, 5, (400, 3)).astype("f4")
    plain, wrapped = create.cloud(points), create.cloud(points)
    array = as_vtk_array(wrap(points), plain.GetPoints().GetData().GetName())
    wrapped.GetPoints().SetData(array)
    for shape in (lambda mesh: mesh), (lambda mesh: create.blocks(*[mesh] * 20)):
        ours, expected = (vtkwinnow.merge_points(shape(mesh)) for mesh in (wrapped, plain))
        assert 0 < expected.GetNumberOfPoints() < shape(plain).GetNumberOfPoints()
        same(read(ours), read(expected))
    assert array.GetNumberOfHostCopies() == 0


def test_the_host_backend_takes_a_copy(wrap):
    plain, wrapped = images(wrap)
    options = {"lower_threshold": 0.1, "backend": "cpu"}
    ours, expected = (vtkwinnow.threshold(image, "f", **options) for image in (wrapped, plain))
    same(read(ours), read(expected))
    assert host_copies(wrapped) == (0 if wrap is Foreign else 3)


@pytest.mark.parametrize(
    "make", [vtkThreshold, vtkGeometryFilter, vtkContourFilter, vtkPointDataToCellData]
)
def test_stock_filters_read_one_host_copy(wrap, make):
    plain, wrapped = images(wrap)
    outputs = []
    for image in plain, wrapped, wrapped:
        stock = make()
        stock.SetInputData(image)
        if make is vtkContourFilter:
            stock.SetValue(0, 0.5)
        stock.Update()
        outputs.append(read(stock.GetOutput()))
        assert stock.GetOutput().GetNumberOfCells() > 0
    # Stock interpolates the arrays of unknown classes by another formula.
    if make is vtkContourFilter:
        find(outputs[0].point_data, "v").slack = 1e-14
    # Its threads list the faces in any order.
    (same_faces if make is vtkGeometryFilter else same)(outputs[1], outputs[0])
    assert 0 < host_copies(wrapped) <= 3


def test_it_is_written_to_a_file(wrap, tmp_path):
    plain, wrapped = images(wrap)
    writer, reader = vtkXMLImageDataWriter(), vtkXMLImageDataReader()
    writer.SetInputData(wrapped)
    for each in writer, reader:
        each.SetFileName(str(tmp_path / "image.vti"))
        each.Update()
    same(read(reader.GetOutput()), read(plain))


def test_a_time_loop_uploads_no_values_and_is_never_stale(wrap):
    field = wrap(np.zeros(40**3, "f4"))
    values = getattr(field, "values", field)
    image, array = create.image((40,) * 3), as_vtk_array(field, "f")
    image.GetPointData().SetScalars(array)
    threshold = vtkwinnow.vtkWinnowThreshold()
    threshold.SetInputData(image)
    threshold.SetLowerThreshold(1)
    threshold.KeepOnDeviceOn()
    uploaded = runtime.GetBytesUploaded()
    for step in 2, 3, 4:
        values[: step * 40**2] = step
        array.Modified()
        threshold.Update()
        assert threshold.GetOutput().GetNumberOfCells() == (step - 1) * 39**2
        assert threshold.GetOutput().GetScalarRange() == (step, step)
    assert runtime.GetBytesUploaded() - uploaded < 1000
    assert array.GetNumberOfHostCopies() == 0
    assert array.GetRange() == (0, 4)
    values[-1] = 9
    array.Modified()
    assert (array.GetRange(), array.GetTuple1(40**3 - 1)) == ((0, 9), 9)
    assert array.GetNumberOfHostCopies() == 2


def test_it_is_a_read_only_array_of_its_type(wrap):
    values = np.array([[2**60 + 1, -4, 0], [3, 0, 0]])
    array = as_vtk_array(wrap(values))
    assert (array.GetNumberOfTuples(), array.GetNumberOfComponents()) == (2, 3)
    assert array.GetVariantValue(0).ToLongLong() == 2**60 + 1
    assert (array.GetRange(1), array.GetRange(-1)[0]) == ((-4, 0), 3)
    assert vtk_to_numpy(array).tolist() == values.tolist()
    plain = array.NewInstance()
    assert plain.HasStandardMemoryLayout()
    assert plain.GetDataType() == array.GetDataType()
    heard = []
    array.AddObserver("ErrorEvent", lambda *_: heard.append(True))
    array.SetComponent(1, 0, 7)
    assert (heard, array.GetComponent(1, 0)) == ([True], 3)
    assert not array.SetArray(values, core.VTK_STRING, 1)
    with pytest.raises(WinnowError, match=r"not \(1, 2, 3\)"):
        as_vtk_array(wrap(values[None]))


@pytest.mark.parametrize("count", [0, 3])
def test_numpy_reads_one_that_is_on_the_callers_memory(count):
    values, array = np.arange(count, dtype=np.float32), vtkwinnow.vtkWinnowDeviceArray()
    assert array.SetArray(values, core.VTK_FLOAT, count)
    found = vtk_to_numpy(array)
    assert (found.dtype, found.tolist()) == (np.float32, values.tolist())


def test_it_keeps_its_values_alive_and_lets_them_go():
    values = np.arange(12.0).reshape(4, 3).copy()
    watched = weakref.ref(values)
    array = as_vtk_array(Foreign(values[:, 1]))
    del values
    gc.collect()
    assert vtk_to_numpy(array).tolist() == [1, 4, 7, 10]
    del array
    gc.collect()
    assert watched() is None


def test_long_arrays_of_other_classes_are_copied_rightly():
    """Bits are read on all threads, and a periodic array, which has one buffer, on one."""
    rng = np.random.default_rng(30)
    bits, vectors = rng.random(70000) < 0.3, rng.normal(size=(70000, 3))
    cloud = create.attach(create.cloud(vectors), point={"bits": bits, "v": vectors})
    kept = vtkwinnow.threshold_points(cloud, "bits", lower_threshold=1)
    np.testing.assert_array_equal(view(kept.GetPoints().GetData()), vectors[bits].ravel())
    turner = vtkAngularPeriodicFilter()
    turner.SetInputData(create.blocks(cloud))
    turner.AddIndex(1)
    turner.SetRotationAngle(180)
    turner.Update()
    turned = turner.GetOutput().GetBlock(0).GetPiece(1)
    assert "Periodic" in turned.GetPointData().GetArray("v").GetClassName()
    kept = vtkwinnow.threshold_points(turned, "bits", lower_threshold=1)
    found = view(kept.GetPointData().GetArray("v")).reshape(-1, 3)
    np.testing.assert_allclose(found, vectors[bits] * [1, -1, -1], atol=1e-12)


@pytest.mark.skipif(not STAGED, reason="it needs the mock GPU")
def test_a_result_stays_on_the_device_after_a_call_on_the_host():
    class WithoutLibrary:
        __init__, __dlpack__ = Foreign.__init__, Foreign.__dlpack__
        __dlpack_device__ = Foreign.__dlpack_device__

    for device in (1, 0), (12, 0):
        labels = vtkwinnow.arrays.label(WithoutLibrary([1, 0, 1], device))
        assert labels.__dlpack_device__() == device


def test_none_leaves_the_percentiles_out(wrap):
    assert "mean" in vtkwinnow.group_statistics(wrap(np.arange(3.0)), percentiles=None)
