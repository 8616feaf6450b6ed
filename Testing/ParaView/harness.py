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
from paraview.modules.vtkRemotingCore import vtkRemotingCoreConfiguration
from vtkmodules.util.misc import calldata_type
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import VTK_STRING, vtkOutputWindow
from vtkwinnow import vtkWinnowRuntime as runtime

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "Support"))

import create
from compare import rounded, same
from model import is_empty, read
from parity import same_as_stock

HERE = Path(__file__).resolve().parent
SAMPLES = HERE.parents[1] / "Data"
BACKEND = "CUDA" if os.environ.get("WINNOW_BACKEND", "").lower() == "cuda" else "CPU"
CUTS = ["WinnowClip", "WinnowContour", "WinnowSlice"]
FILTERS = [
    "WinnowClip",
    "WinnowConnectivity",
    "WinnowContour",
    "WinnowGroupStatistics",
    "WinnowHistogram",
    "WinnowMergePoints",
    "WinnowSlice",
    "WinnowSurface",
    "WinnowThreshold",
    "WinnowThresholdPoints",
]
SERVER = os.environ.get("WINNOW_TEST_SERVER")
SKIPPED = 77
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
        self.assertRegex(proxy.GetPropertyValue("LastError"), cause)
        self.forget_errors_of_other_ranks()
        self.assertEqual(len(self.messages), 1, self.messages)
        self.assertRegex(self.messages.pop(), cause)
        result = output(proxy)
        self.assertFalse(any(result.GetNumberOfElements(kind) for kind in (0, 1, result.ROW)))

    def forget_errors_of_other_ranks(self):
        """ParaView 6.1 tells the first rank of them."""
        self.messages[:] = [text for text in self.messages if "on a server process" not in text]

    def real_file(self, name):
        folder = os.environ.get("WINNOW_TEST_DATA")
        if not folder or not Path(folder, name).exists():
            self.skipTest(f"WINNOW_TEST_DATA has no {name}")
        return str(Path(folder, name))


def connect():
    """Under with_server.py, has the server load WINNOW_TEST_PLUGIN. The client never loads it."""
    if SERVER:
        port, key = map(int, SERVER.split())
        vtkRemotingCoreConfiguration.GetInstance().SetConnectID(key)
        pv.Connect("127.0.0.1", port)
        assert not hasattr(pv, "WinnowThreshold")
        pv.LoadPlugin(os.environ["WINNOW_TEST_PLUGIN"], remote=True, ns=vars(pv))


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


def has_winnows_faces(display, view):
    """For a grid of solids. Only Winnow gives the faces in the order of their cells."""
    view.Update()
    drawn = display.GetClientSideObject().GetActiveRepresentation().GetRenderedDataObject(0)
    if not drawn.IsA("vtkPolyData"):
        blocks = drawn.NewIterator()
        blocks.InitTraversal()
        drawn = blocks.GetCurrentDataObject()
    ids = vtk_to_numpy(drawn.GetCellData().GetArray("vtkOriginalCellIds"))
    assert len(ids) > 100
    return bool((np.diff(ids) >= 0).all())


def by_name(arrays):
    return {a.name: a.values[:, 0] if a.values.shape[1] == 1 else a.values for a in arrays}


def point_data(proxy, get=output):
    return by_name(read(get(proxy)).point_data)


def cell_data(proxy):
    return by_name(read(output(proxy)).cell_data)


def columns(proxy, get=output):
    """With the field data."""
    table = read(get(proxy))
    return by_name(table.field_data + table.columns)


def vertices(x=None, on_points=None, **on_cells):
    """Polydata with points along the x axis, and a vertex on each."""
    on_points = on_points or {}
    if x is None:
        x = range(len(next(iter({**on_points, **on_cells}.values()))))
    return create.poly(x, [[i] for i in range(len(x))], point=on_points, cell=on_cells)


def source_of(data):
    producer = pv.TrivialProducer()
    producer.GetClientSideObject().SetOutput(data)
    return producer


def sample(name):
    return pv.OpenDataFile(str(SAMPLES / name))


def assert_same(ours, theirs, get=output):
    """Compares the outputs of two proxies; the second may be a stock filter."""
    actual, expected = read(get(ours)), read(get(theirs))
    assert not is_empty(expected), "the reference is empty"
    if theirs.GetXMLName() in FILTERS:
        same(actual, rounded(expected, "", relative=1e-12, absolute=0))
    else:
        expected = rounded(expected, ("_total", "_average"), relative=1e-11)
        same_as_stock(actual, expected, theirs.GetXMLName())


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
