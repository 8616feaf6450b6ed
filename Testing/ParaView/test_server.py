"""The filters where the script does not hold the data: on a pvserver, or on other ranks."""

import os
from dataclasses import replace

import numpy as np
from harness import (
    BACKEND,
    SERVER,
    TestCase,
    apply,
    assert_equal,
    assert_same,
    columns,
    connect,
    main,
    point_data,
)
from model import read
from paraview import simple as pv
from paraview.servermanager import Fetch
from parity import same_faces
from vtkmodules.vtkFiltersCore import vtkThreshold
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource

setUpModule = connect


class Server(TestCase):
    def setUp(self):
        super().setUp()
        self.source = pv.Wavelet()
        self.whole = vtkRTAnalyticSource()
        self.whole.Update()
        self.values = point_data(self.whole, vtkRTAnalyticSource.GetOutput)["RTData"].astype(float)

    def run_there(self, name, source, **properties):
        proxy = apply(name, source, **properties)
        proxy.UpdatePropertyInformation()
        self.assertEqual(proxy.GetPropertyValue("ExecutedBackend"), BACKEND)
        return proxy

    def table(self, name, source, **properties):
        return columns(self.run_there(name, source, **properties), lambda proxy: Fetch(proxy, 0))

    def test_the_data_is_where_it_should_be(self):
        connection = pv.servermanager.ActiveConnection
        self.assertEqual(connection.IsRemote(), bool(SERVER))
        self.assertEqual(
            connection.GetNumberOfDataPartitions(), int(os.environ["WINNOW_TEST_RANKS"])
        )

    def test_threshold(self):
        bounds = {"LowerThreshold": 100, "UpperThreshold": 200}
        proxy = self.run_there("WinnowThreshold", self.source, **bounds)

        def without_flags(source):
            """On several ranks, Winnow flags the points that another owns."""
            data = Fetch(source)
            data.GetPointData().RemoveArray("vtkGhostType")
            return data

        assert_same(proxy, apply("Threshold", self.source, **bounds), without_flags)
        table = self.table("WinnowGroupStatistics", proxy, SelectInputArray=["POINTS", "RTData"])
        self.assertEqual(table["count"], [6239])

    def test_threshold_points(self):
        chosen = np.sort(self.values[[0, -1]])
        test = {"ThresholdMethod": "In List", "Values": [chosen[0]], "ExactValues": str(chosen[1])}
        kept = self.run_there("WinnowThresholdPoints", self.source, **test)
        assert_equal(np.unique(point_data(kept, Fetch)["RTData"]), chosen)

    def test_merge(self):
        soup = apply("Shrink", self.source, ShrinkFactor=1)
        proxy = self.run_there("WinnowMergePoints", soup)
        assert_same(proxy, apply("CleantoGrid", soup), Fetch)

    def test_surface(self):
        bounds = {"LowerThreshold": 100, "UpperThreshold": 200}
        kept = self.run_there("WinnowThreshold", self.source, **bounds)
        mask = self.run_there("WinnowThreshold", self.source, OutputMode="Mask", **bounds)
        grid, whole = vtkThreshold(), vtkGeometryFilter()
        grid.SetInputConnection(self.whole.GetOutputPort())
        grid.SetLowerThreshold(100)
        grid.SetUpperThreshold(200)
        whole.SetInputConnection(grid.GetOutputPort())
        whole.Update()
        for proxy in (
            self.run_there("WinnowThreshold", self.source, OutputMode="Surface", **bounds),
            self.run_there("WinnowSurface", kept),
            self.run_there("WinnowSurface", mask),
        ):
            faces = read(Fetch(proxy))
            faces.point_data, faces.cell_data = [], []
            same_faces(faces, replace(read(whole.GetOutput()), point_data=[]))

    def test_histogram(self):
        table = self.table("WinnowHistogram", self.source)
        assert_equal(table["bin_values"], np.histogram(self.values)[0])

    def test_statistics(self):
        source = apply("Calculator", self.source, Function="floor(RTData/50)")
        options = {"SelectInputArray": "RTData", "LabelArray": ["POINTS", "Result"]}
        table = self.table("WinnowGroupStatistics", source, **options)
        labels = np.floor(self.values / 50)
        assert_equal(table["label"], np.unique(labels))
        assert_equal(table["median"], [np.median(self.values[labels == n]) for n in table["label"]])


if __name__ == "__main__":
    main()
