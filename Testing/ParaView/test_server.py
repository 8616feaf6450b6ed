"""The filters where the script does not hold the data: on a pvserver, or on pvbatch's other ranks.

Under with_server.py, this connects to the server and has it load the plugin WINNOW_TEST_PLUGIN.
The client itself never loads it.
"""

import os

import numpy as np
from harness import BACKEND, TestCase, apply, assert_equal, assert_same, columns, main, point_data
from paraview import simple as pv
from paraview.modules.vtkRemotingCore import vtkRemotingCoreConfiguration
from paraview.servermanager import Fetch
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource

SERVER = os.environ.get("WINNOW_TEST_SERVER")


def setUpModule():
    if SERVER:
        port, key = map(int, SERVER.split())
        vtkRemotingCoreConfiguration.GetInstance().SetConnectID(key)
        pv.Connect("127.0.0.1", port)
        assert not hasattr(pv, "WinnowThreshold")
        pv.LoadPlugin(os.environ["WINNOW_TEST_PLUGIN"], remote=True, ns=vars(pv))


class Server(TestCase):
    def setUp(self):
        super().setUp()
        self.source = pv.Wavelet()
        whole = vtkRTAnalyticSource()
        whole.Update()
        self.values = point_data(whole, vtkRTAnalyticSource.GetOutput)["RTData"].astype(float)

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
        assert_same(proxy, apply("Threshold", self.source, **bounds), Fetch)

    def test_threshold_points(self):
        chosen = np.sort(self.values[[0, -1]])
        test = {"ThresholdMethod": "In List", "Values": [chosen[0]], "ExactValues": str(chosen[1])}
        kept = self.run_there("WinnowThresholdPoints", self.source, **test)
        assert_equal(np.unique(point_data(kept, Fetch)["RTData"]), chosen)

    def test_merge(self):
        soup = apply("Shrink", self.source, ShrinkFactor=1)
        proxy = self.run_there("WinnowMergePoints", soup)
        assert_same(proxy, apply("CleantoGrid", soup), Fetch)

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
