"""The main jobs on real files, and a chain that stays on the device. It renders nothing, so on a
GPU host it runs as it is, with PV_PLUGIN_PATH, PYTHONPATH and WINNOW_TEST_DATA set:

WINNOW_BACKEND=cuda WINNOW_REQUIRE_GPU=1 pvpython test_end_to_end.py
"""

import os
import unittest

import numpy as np
from harness import (
    BACKEND,
    TestCase,
    apply,
    assert_same,
    columns,
    main,
    output,
    runtime,
    sample,
    source_of,
    summary,
    vertices,
)
from model import view
from paraview import simple as pv
from vtkmodules.vtkCommonCore import VTK_MULTIBLOCK_DATA_SET, VTK_PARTITIONED_DATA_SET_COLLECTION
from vtkmodules.vtkIOGeometry import vtkSTLReader


class RealFiles(TestCase):
    def compare(self, ours, stock, source, **properties):
        proxy = self.winnow(ours, source, **properties)
        print(f"{ours}: {summary(proxy)}")
        assert_same(proxy, apply(stock, source, **properties))
        return proxy

    def test_threshold(self):
        frog = pv.OpenDataFile(self.real_file("frogtissue/frogtissue.mhd"))
        bounds = {"LowerThreshold": 1, "UpperThreshold": 29}
        proxy = self.compare("WinnowThreshold", "Threshold", frog, **bounds)
        self.assertEqual(output(proxy).GetNumberOfCells(), 797_515)

    def test_merge(self):
        # ParaView's own reader always merges.
        reader = vtkSTLReader()
        reader.SetFileName(self.real_file("42400-IDGH.stl"))
        reader.MergingOff()
        reader.Update()
        self.assertEqual(reader.GetOutput().GetNumberOfPoints(), 33_108)
        proxy = self.compare("WinnowMergePoints", "Clean", source_of(reader.GetOutput()))
        self.assertEqual(output(proxy).GetNumberOfPoints(), 5_500)

    def test_histogram(self):
        chest = pv.OpenDataFile(self.real_file("CTChest4.nrrd"))
        proxy = self.compare("WinnowHistogram", "Histogram", chest, BinCount=256)
        self.assertEqual(columns(proxy)["bin_values"].sum(), 557_056)


@unittest.skipUnless(
    BACKEND == "CUDA" or os.environ.get("WINNOW_STAGE_ON_CPU") == "1",
    "the CPU backend uploads nothing unless WINNOW_STAGE_ON_CPU=1",
)
class KeepOnDevice(TestCase):
    def uploads_for_slider_moves(self, foam, **keep):
        """The bytes that each move uploads. Every result is checked against stock's.

        ParaView gives each filter a vtkPVPostFilter's shallow copy of the output before it.
        """
        test = {"Scalars": ["CELLS", "density"], "LowerThreshold": 0.5, "UpperThreshold": 1}
        count = {"SelectInputArray": ["CELLS", "temperature"]}
        start = runtime.GetBytesUploaded()
        merged = self.winnow("WinnowMergePoints", foam, **keep)
        dense = self.winnow("WinnowThreshold", merged, **test, **keep)
        histogram = self.winnow("WinnowHistogram", dense, **count, **keep)
        self.assertGreater(runtime.GetBytesUploaded(), start)
        stock_dense = apply("Threshold", apply("CleantoGrid", foam), **test)
        stock_histogram = apply("Histogram", stock_dense, **count)

        uploads = []
        for proxies, name, value in [
            *(([dense, stock_dense], "LowerThreshold", bound) for bound in (0.7, 0.2, 0.9)),
            ([histogram, stock_histogram], "BinCount", 33),
            ([merged], "ToleranceIsAbsolute", 1),
        ]:
            before = runtime.GetBytesUploaded()
            for proxy in proxies:
                setattr(proxy, name, value)
            histogram.UpdatePipeline()
            uploads.append(runtime.GetBytesUploaded() - before)
            self.assertEqual(histogram.GetPropertyValue("ExecutedBackend"), BACKEND)
            stock_histogram.UpdatePipeline()
            assert_same(dense, stock_dense)
            assert_same(histogram, stock_histogram)
        return uploads

    def test_by_default_a_slider_uploads_nothing(self):
        self.assertEqual(self.uploads_for_slider_moves(sample("foam.vtu")), [0] * 5)

    def test_nor_does_it_for_blocks(self):
        for kind in VTK_MULTIBLOCK_DATA_SET, VTK_PARTITIONED_DATA_SET_COLLECTION:
            with self.subTest(kind):
                blocks = [sample("foam.vtu"), sample("foam.vtu")]
                group = pv.GroupDatasets(Input=blocks, OutputType=kind)
                self.assertEqual(self.uploads_for_slider_moves(group), [0] * 5)

    def test_nor_does_it_straight_after_a_source_until_that_runs_again(self):
        data = vertices(v=np.arange(100.0))
        source = source_of(data)
        test = {"Scalars": ["CELLS", "v"], "LowerThreshold": 10, "UpperThreshold": 999}
        kept = self.winnow("WinnowThreshold", source, **test)
        before = runtime.GetBytesUploaded()
        kept.LowerThreshold = 60
        kept.UpdatePipeline()
        self.assertEqual(runtime.GetBytesUploaded(), before)
        self.assertEqual(output(kept).GetNumberOfCells(), 40)

        view(data.GetCellData().GetArray("v"))[:] += 30
        source.GetClientSideObject().Modified()
        kept.LowerThreshold = 50
        kept.UpdatePipeline()
        self.assertEqual(output(kept).GetNumberOfCells(), 80)

    def test_without_it_every_run_uploads(self):
        uploads = self.uploads_for_slider_moves(sample("foam.vtu"), KeepOnDevice=0)
        self.assertGreater(min(uploads), 0)


if __name__ == "__main__":
    main()
