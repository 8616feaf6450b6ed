"""What the tests in this folder share. They use unittest, which every pvpython has.

WINNOW_BACKEND        the backend under test; with cuda and no GPU the tests skip
WINNOW_REQUIRE_GPU=1  makes that skip a failure
WINNOW_TEST_DATA      the folder of real data sets
"""

import os
import sys
import unittest
from pathlib import Path

import numpy as np
from paraview import servermanager
from paraview import simple as pv
from vtkmodules.util.misc import calldata_type
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import VTK_STRING, vtkOutputWindow, vtkPoints, vtkVersion
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData
from vtkwinnow import vtkWinnowRuntime as runtime

HERE = Path(__file__).resolve().parent
SAMPLES = HERE.parents[1] / "Data"
BACKEND = "CUDA" if os.environ.get("WINNOW_BACKEND", "").lower() == "cuda" else "CPU"
FILTERS = [
    "WinnowGroupStatistics",
    "WinnowHistogram",
    "WinnowMergePoints",
    "WinnowThreshold",
    "WinnowThresholdPoints",
]
SKIPPED = 77
# Upstream ParaView 5.11.0 has an older Threshold, which numbers points by their first use.
OLD_THRESHOLD = vtkVersion.GetVTKVersion().startswith("9.2.2022")
assert_equal = np.testing.assert_array_equal


class TestCase(unittest.TestCase):
    """Fails on any VTK error or warning that the test has not taken from `messages`."""

    def setUp(self):
        self.messages = []

        @calldata_type(VTK_STRING)
        def record(_window, _event, text):
            self.messages.append(text)

        window = vtkOutputWindow.GetInstance()
        for event in "ErrorEvent", "WarningEvent":
            self.addCleanup(window.RemoveObserver, window.AddObserver(event, record))

    def tearDown(self):
        self.assertEqual(self.messages, [])

    def winnow(self, name, source, **properties):
        """Runs a Winnow filter, and checks that it did so on the backend under test."""
        proxy = apply(name, source, **properties)
        self.assertEqual(proxy.GetPropertyValue("ExecutedBackend"), BACKEND, summary(proxy))
        return proxy

    def assert_failed(self, proxy, cause):
        self.assertRegex(summary(proxy), f"^Failed: .*{cause}")
        self.assertEqual(len(self.messages), 1, self.messages)
        self.assertRegex(self.messages.pop(), cause)
        result = output(proxy)
        self.assertFalse(any(result.GetNumberOfElements(kind) for kind in (0, 1, result.ROW)))

    def real_file(self, name):
        folder = os.environ.get("WINNOW_TEST_DATA")
        if not folder or not Path(folder, name).exists():
            self.skipTest(f"WINNOW_TEST_DATA has no {name}")
        return str(Path(folder, name))


def apply(name, source, **properties):
    source.UpdatePipeline()
    # A new filter takes its default array from the active source, whatever its input is.
    pv.SetActiveSource(source)
    proxy = getattr(pv, name)(Input=source)
    for key, value in properties.items():
        setattr(proxy, key, value)
    proxy.UpdatePipeline()
    return proxy


def summary(proxy):
    return proxy.GetPropertyValue("ExecutionSummary")


def output(proxy):
    """This process's piece, not a copy."""
    return proxy.GetClientSideObject().GetOutputDataObject(0)


def as_numpy(array):
    if array.IsA("vtkBitArray"):
        return np.array([array.GetValue(index) for index in range(array.GetNumberOfValues())])
    return vtk_to_numpy(array)


def arrays(fields):
    found = (fields.GetArray(index) for index in range(fields.GetNumberOfArrays()))
    return {array.GetName(): as_numpy(array) for array in found if array}


def point_data(proxy):
    return arrays(output(proxy).GetPointData())


def cell_data(proxy):
    return arrays(output(proxy).GetCellData())


def columns(proxy):
    return arrays(output(proxy).GetRowData())


def add_arrays(fields, named):
    for name, values in named.items():
        array = numpy_to_vtk(np.asarray(values), deep=True)
        array.SetName(name)
        fields.AddArray(array)


def vertices(x=None, on_points=None, **on_cells):
    """Polydata with points along the x axis, and a vertex on each."""
    on_points = on_points or {}
    if x is None:
        x = range(len(next(iter({**on_points, **on_cells}.values()))))
    points = vtkPoints()
    points.SetData(numpy_to_vtk(np.outer(np.array(x, float), [1, 0, 0]), deep=True))
    cells = vtkCellArray()
    cells.SetData(1, numpy_to_vtk(np.arange(len(x)), deep=True))
    data = vtkPolyData()
    data.SetPoints(points)
    data.SetVerts(cells)
    add_arrays(data.GetPointData(), on_points)
    add_arrays(data.GetCellData(), on_cells)
    return data


def source_of(data):
    producer = pv.TrivialProducer()
    producer.GetClientSideObject().SetOutput(data)
    return producer


def sample(name):
    return pv.OpenDataFile(str(SAMPLES / name))


def in_order_of_first_use(grid):
    used, first, ranks = np.unique(grid["Cells ids"], return_index=True, return_inverse=True)
    order = np.argsort(first)
    moved = {name: grid[name][used[order]] for name in grid if name.startswith("point")}
    return grid | moved | {"Cells ids": np.argsort(order)[ranks]}


def contents(data, path=""):
    """All of a data object that the tests compare, as arrays by name."""
    if data.IsA("vtkCompositeDataSet"):
        found, leaves = {}, data.NewIterator()
        leaves.InitTraversal()
        while not leaves.IsDoneWithTraversal():
            found |= contents(leaves.GetCurrentDataObject(), f"{leaves.GetCurrentFlatIndex()}/")
            leaves.GoToNextItem()
        return found
    if data.IsA("vtkTable"):
        return arrays(data.GetRowData())
    if data.GetNumberOfPoints() == 0:
        return {}
    found = {"points": vtk_to_numpy(data.GetPoints().GetData())}
    for kind in ["Verts", "Lines", "Polys", "Strips"] if data.IsA("vtkPolyData") else ["Cells"]:
        cells = getattr(data, f"Get{kind}")()
        found[f"{kind} offsets"] = vtk_to_numpy(cells.GetOffsetsArray())
        found[f"{kind} ids"] = vtk_to_numpy(cells.GetConnectivityArray())
    if data.IsA("vtkUnstructuredGrid"):
        found["cell types"] = vtk_to_numpy(data.GetCellTypesArray())
    for kind, fields in ("point", data.GetPointData()), ("cell", data.GetCellData()):
        found |= {f"{kind} {name}": values for name, values in arrays(fields).items()}
    if OLD_THRESHOLD and "Cells ids" in found:
        found = in_order_of_first_use(found)
    return {path + name: values for name, values in found.items()}


def assert_same(ours, theirs):
    ours, theirs = contents(ours), contents(theirs)
    assert theirs, "the reference is empty"
    assert sorted(ours) == sorted(theirs), f"{sorted(ours)} != {sorted(theirs)}"
    for name, values in theirs.items():
        if name.endswith(("_total", "_average")):
            np.testing.assert_allclose(ours[name], values, rtol=1e-11, atol=1e-9, err_msg=name)
        else:
            assert_equal(ours[name], values, name)


def main():
    # pvpython sends sys.stdout and sys.stderr through the output window that TestCase watches.
    log = sys.__stdout__
    if BACKEND == "CUDA" and not runtime.IsCUDAAvailable():
        print(f"No GPU: {runtime.GetCUDAUnavailableReason()}", file=log, flush=True)
        sys.exit(1 if os.environ.get("WINNOW_REQUIRE_GPU") == "1" else SKIPPED)
    # After a failure on one rank, the others would wait for it in the next test.
    symmetric = servermanager.vtkProcessModule.GetProcessModule().GetSymmetricMPIMode()
    runner = unittest.TextTestRunner(log, verbosity=2, failfast=symmetric)
    result = unittest.main(testRunner=runner, exit=False).result
    log.flush()
    if not result.wasSuccessful() or not result.testsRun:
        os._exit(1)
    if len(result.skipped) == result.testsRun:
        sys.exit(SKIPPED)
