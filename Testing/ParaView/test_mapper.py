"""Winnow's mapper and level of detail in a view. It needs a display."""

import os
import tempfile
import unittest
from itertools import islice
from pathlib import Path

from harness import BACKEND, SERVER, apply, connect, main, source_of
from model import read
from paraview import simple as pv
from paraview.selection import SelectSurfaceCells
from paraview.servermanager import Fetch
from test_representation import BOUNDS, Pictures
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkUnsignedCharArray
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkIOImage import vtkPNGReader
from vtkwinnow import rendering

setUpModule = connect

REPORT = """
from vtkmodules.vtkCommonCore import vtkIntArray
from vtkwinnow import rendering
path = vtkIntArray()
path.SetName(rendering.last_build().path)
path.InsertNextValue(0)
self.GetOutput().GetFieldData().AddArray(path)
"""


class Mapper(Pictures):
    def setUp(self):
        super().setUp()
        self.view.RemoteRenderThreshold = 0

    def assert_path(self, expected=None):
        """That of the latest build, on each rank of the server."""
        paths = {rendering.last_build().path}
        if SERVER:
            probe = pv.ProgrammableSource(Script=REPORT)
            ranks = range(pv.servermanager.ActiveConnection.GetNumberOfDataPartitions())
            paths = {read(Fetch(probe, rank)).field_data[0].name for rank in ranks}
            pv.Delete(probe)
        self.assertLessEqual(paths, {expected} if expected else {"Host", "Device"})

    def test_it_draws_each_move_in_every_mode(self):
        # A frame from two ranks is slow, and the modes differ only before the mapper.
        for name, ours, theirs in islice(self.in_every_mode(), 1 if SERVER else None):
            with self.subTest(name):
                self.show(ours, "Wireframe")
                pv.Render(self.view)
                self.assert_path("VTK")
                ours.LowerThreshold = theirs.LowerThreshold = 120
                self.assert_draws_as(ours, theirs, colour=("POINTS", "RTData"))
                self.assert_path()

    def test_it_takes_the_faces_from_the_device(self):
        pv.Render(self.view)
        on_gpu = BACKEND == "CUDA" and "NVIDIA" in self.view.GetRenderWindow().ReportCapabilities()
        if not on_gpu and os.environ.get("WINNOW_STAGE_ON_CPU") != "1":
            is_required = BACKEND == "CUDA" and os.environ.get("WINNOW_REQUIRE_GPU") == "1"
            (self.fail if is_required else self.skipTest)("OpenGL does not draw on Winnow's GPU")
        for name, ours, theirs in self.in_every_mode():
            with self.subTest(name):
                self.assert_draws_as(ours, theirs, colour=("POINTS", "RTData"))
                self.assert_path("Device")

    def test_a_selection_and_the_move_after_it(self):
        ours, theirs = self.thresholds()
        self.assert_draws_as(ours, theirs)
        pv.SetActiveSource(ours)
        SelectSurfaceCells(Rectangle=[100, 100, 140, 140], View=self.view)
        self.assertGreater(
            apply("ExtractSelection", ours).GetDataInformation().GetNumberOfCells(), 5
        )
        pv.ClearSelection(ours)
        ours.LowerThreshold = theirs.LowerThreshold = 180
        self.assert_draws_as(ours, theirs)
        self.assert_path()

    def test_it_takes_over_a_display_that_has_drawn(self):
        ours, theirs = self.thresholds()
        after = apply("Calculator", theirs)
        self.show(after, colour=("CELLS", "RTData"), InterpolateScalarsBeforeMapping=0)
        pv.ResetCamera(self.view)
        expected = self.pixels()
        after.Input = ours
        self.assert_alike(self.pixels(), expected)
        self.assert_path()

    @unittest.skipIf(SERVER, "it hands ParaView the same faces")
    def test_no_pixel_differs_from_paraviews_mapper(self):
        ours = self.thresholds(mode="Surface")[0]
        copy = vtkPolyData()
        copy.DeepCopy(Fetch(ours))
        cases = [
            ("Surface", {"colour": ("POINTS", "RTData")}),
            ("Surface With Edges", {"colour": ("CELLS", "RTData")}),
            ("Surface", {"colour": ("POINTS", "RTData"), "Opacity": 0.5}),
        ]
        for style, properties in cases:
            with self.subTest(style, **properties), tempfile.TemporaryDirectory() as folder:
                pictures = []
                for source in source_of(copy), ours:
                    self.show(source, style, **properties)
                    pv.ResetCamera(self.view)
                    reader = vtkPNGReader()
                    reader.SetFileName(str(Path(folder, "picture.png")))
                    pv.SaveScreenshot(reader.GetFileName(), self.view, ImageResolution=[300, 200])
                    reader.Update()
                    pictures.append(vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars()))
                self.assert_path()
                self.assertGreater(pictures[0].std(axis=0).max(), 10)
                self.assertEqual((pictures[0] != pictures[1]).sum(), 0)

    @unittest.skipIf(SERVER, "it looks into the representation")
    def test_the_level_of_detail_is_coarse_and_follows_the_bounds(self):
        ours = apply("WinnowThreshold", pv.Wavelet(WholeExtent=[-24, 24] * 3), **BOUNDS)
        display = self.show(ours, colour=("POINTS", "RTData"))
        actor = display.GetClientSideObject().GetActiveRepresentation().GetActor()
        self.view.LODThreshold, self.view.LODResolution = 0, 0

        def frame(render):
            render()
            width, height = self.view.GetRenderWindow().GetSize()
            pixels = vtkUnsignedCharArray()
            self.view.GetRenderWindow().GetPixelData(0, 0, width - 1, height - 1, 1, pixels, 0)
            return vtk_to_numpy(pixels).astype(int)

        for ours.LowerThreshold in 150, 190:
            pv.ResetCamera(self.view)
            fine = frame(self.view.SMProxy.StillRender)
            coarse = frame(self.view.SMProxy.InteractiveRender)
            self.assert_path()
            mapper = actor.GetLODMapper()
            self.assertEqual(mapper.GetClassName(), "vtkWinnowCompositeMapper")
            points = mapper.GetInputDataObject(0, 0).GetNumberOfPoints()
            self.assertLess(points, display.GetRepresentedDataInformation().GetNumberOfPoints())
            drawn = [(picture != picture[0]).any(axis=1) for picture in (fine, coarse)]
            self.assertGreater(drawn[0].sum(), 2000)
            self.assertLess((drawn[0] != drawn[1]).sum(), drawn[0].sum() / 5)


if __name__ == "__main__":
    main()
