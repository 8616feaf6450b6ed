"""Winnow's faces draw what ParaView's own draw. It needs a display."""

import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
from harness import SERVER, TestCase, apply, connect, has_winnows_faces, main, runtime, source_of
from model import Mesh, is_empty, read
from paraview import simple as pv
from paraview.selection import SelectSurfaceCells, SelectSurfacePoints
from paraview.servermanager import Fetch
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkThreshold
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource

setUpModule = connect

SIDE = 240
OURS = "Winnow Surface"
BOUNDS = {"Scalars": ["POINTS", "RTData"], "LowerThreshold": 150, "UpperThreshold": 300}


class Pictures(TestCase):
    def setUp(self):
        super().setUp()
        self.view = pv.CreateRenderView(ViewSize=[SIDE, SIDE], OrientationAxesVisibility=0)
        self.view.CameraPosition = [30, 20, 50]
        self.addCleanup(lambda: pv.Delete(self.view))
        self.source = apply("PointDatatoCellData", pv.Wavelet(), PassPointData=1)

    def pixels(self):
        pv.Render(self.view)
        image = self.view.SMProxy.CaptureWindow(1)
        image.UnRegister(None)
        return vtk_to_numpy(image.GetPointData().GetScalars()).astype(int)

    def show(self, source, style=None, colour=None, **properties):
        """Alone. Without a style, the default must be Surface."""
        pv.HideAll(self.view)
        display = pv.Show(source, self.view)
        if style:
            display.Representation = style
        else:
            self.assertEqual(display.Representation, "Surface")
        display.SetScalarColoring(*((colour[1], colour[0] == "CELLS") if colour else (None, 0)))
        pv.GetColorTransferFunction("RTData").RescaleTransferFunction(100, 280)
        for name, value in properties.items():
            setattr(display, name, value)
        return display

    def assert_alike(self, ours, theirs):
        drawn = (theirs != theirs[0]).any(axis=1).sum()
        self.assertGreater(drawn, SIDE * SIDE // 100)
        # Where two faces meet, their order decides a pixel.
        self.assertLess((abs(ours - theirs) > 8).any(axis=1).sum(), drawn / 200)

    def assert_draws_as(self, ours, theirs, style="Surface", **properties):
        """Where both are the same data, it is drawn with Winnow Surface and with Surface."""
        self.show(theirs, style, **properties)
        pv.ResetCamera(self.view)
        expected = self.pixels()
        self.show(ours, f"Winnow {style}" if ours is theirs else style, **properties)
        self.assert_alike(self.pixels(), expected)

    def thresholds(self, source=None, mode="Extract", test=BOUNDS):
        source = source or self.source
        ours = apply("WinnowThreshold", source, OutputMode=mode, **test)
        return ours, apply("Threshold", source, **test)

    def in_every_mode(self):
        for source in self.source, apply("AppendDatasets", self.source):
            for mode in "Extract", "Mask", "Surface":
                yield f"{source.GetXMLName()}, {mode}", *self.thresholds(source, mode)


class Drawing(Pictures):
    def test_it_is_the_default_and_follows_the_bounds(self):
        for name, ours, theirs in self.in_every_mode():
            with self.subTest(name):
                self.show(ours)
                pv.Render(self.view)
                ours.LowerThreshold = theirs.LowerThreshold = 120
                self.assert_draws_as(ours, theirs, colour=("POINTS", "RTData"))

    def test_cell_colours_and_edges(self):
        for name, ours, theirs in self.in_every_mode():
            with self.subTest(name):
                self.assert_draws_as(ours, theirs, "Surface With Edges", colour=("CELLS", "RTData"))

    def test_there_are_no_walls_between_pieces(self):
        image, kept, faces = vtkRTAnalyticSource(), vtkThreshold(), vtkGeometryFilter()
        kept.SetInputConnection(image.GetOutputPort())
        kept.SetLowerThreshold(BOUNDS["LowerThreshold"])
        faces.SetInputConnection(kept.GetOutputPort())
        faces.Update()
        for mode in "Extract", "Mask", "Surface":
            for after in None, "Calculator":
                with self.subTest(f"{mode}, {after}"):
                    ours = self.thresholds(pv.Wavelet(), mode)[0]
                    display = self.show(apply(after, ours) if after else ours, "Surface")
                    self.view.Update()
                    drawn = display.GetRepresentedDataInformation().GetNumberOfCells()
                    self.assertEqual(drawn, faces.GetOutput().GetNumberOfCells())

    def test_points_wireframe_and_feature_edges(self):
        ours, theirs = self.thresholds(mode="Mask")
        # Run anew, stock gets ghost cells, and has no walls between pieces.
        self.show(ours)
        self.view.Update()
        theirs.UpperThreshold += 1
        # A line's direction decides a pixel, which smoothing would spread.
        self.view.UseFXAA = 0
        for style in "Points", "Wireframe", "Feature Edges":
            with self.subTest(style):
                self.assert_draws_as(ours, theirs, style, Ambient=1, Diffuse=0)

    def test_opacity(self):
        for name, ours, theirs in self.in_every_mode():
            with self.subTest(name):
                self.assert_draws_as(ours, theirs, Opacity=0.4)

    def test_triangulate_hides_the_edges_that_it_adds(self):
        box = pv.UnstructuredCellTypes(CellType="Hex", BlocksDimensions=[2, 2, 2])
        self.assert_draws_as(box, box, "Surface With Edges", Triangulate=1)

    def test_it_is_offered_for_the_data_of_others(self):
        cloud = pv.PointSource(NumberOfPoints=9000, Radius=1)
        for source in self.source, pv.Sphere(), cloud, pv.Transform(self.source):
            with self.subTest(source.GetXMLName()):
                self.assert_draws_as(source, source)

    def test_curved_cells(self):
        source = pv.UnstructuredCellTypes(CellType="Quadratic Hex")
        bent = apply("Calculator", source, CoordinateResults=1, Function="coords*(1+coordsX^2/9)")
        for level in 0, 1, 2:
            with self.subTest(level):
                self.assert_draws_as(
                    bent, bent, "Surface With Edges", NonlinearSubdivisionLevel=level
                )

    def test_a_hyper_tree_grid_is_left_to_paraview(self):
        source = pv.HyperTreeGridRandom()
        if OURS not in pv.Show(source, self.view).GetProperty("Representation").Available:
            self.skipTest("this ParaView draws them with a representation of their own")
        self.assert_draws_as(source, source)

    def test_a_mask_of_amr(self):
        test = {"Scalars": ["CELLS", "Gaussian-Pulse"], "LowerThreshold": 1e-7, "UpperThreshold": 1}
        source = pv.AMRGaussianPulseSource()
        mask, _ = self.thresholds(source, "Mask", test)
        self.assert_draws_as(mask, apply("WinnowThreshold", source, **test))

    def test_blocks_can_be_hidden(self):
        moved = pv.Transform(self.source)
        moved.Transform.Translate = [25, 0, 0]
        group = pv.GroupDatasets(Input=[self.source, moved], BlockNames=["left", "right"])
        for mode in "Extract", "Mask":
            with self.subTest(mode):
                ours, theirs = self.thresholds(group, mode)
                self.assert_draws_as(ours, theirs)
                both = self.pixels()
                self.assert_draws_as(ours, theirs, BlockSelectors=["//right"])
                self.assertTrue((self.pixels() != both).any())

    def test_an_output_that_turns_empty(self):
        ours, theirs = self.thresholds()
        self.show(ours)
        ours.LowerThreshold = 299
        self.assertEqual(len(np.unique(self.pixels(), axis=0)), 1)
        ours.LowerThreshold = theirs.LowerThreshold
        self.assert_draws_as(ours, theirs)


class Downstream(Pictures):
    def test_a_mask_draws_rightly_after_other_filters(self):
        def calculated(source):
            return apply("Calculator", source, Function="coordsX")

        def turned(source):
            transform = apply("Transform", source)
            transform.Transform.Rotate = [20, 30, 0]
            return transform

        def grouped(source):
            return pv.GroupDatasets(Input=[pv.Sphere(Center=[15, 0, 0]), calculated(source)])

        for source in self.source, apply("AppendDatasets", self.source):
            for step in calculated, turned, grouped:
                with self.subTest(f"{source.GetXMLName()}, {step.__name__}"):
                    ours, theirs = map(step, self.thresholds(source, "Mask"))
                    self.assert_draws_as(ours, theirs, colour=("CELLS", "RTData"))

    @unittest.skipIf(SERVER, "the client needs the plugin for this")
    def test_only_a_masked_image_changes_from_an_outline_to_a_surface(self):
        mask = self.thresholds(mode="Mask")[0]
        for source, style in (mask, "Surface"), (self.source, "Outline"):
            after = apply("Calculator", apply("Calculator", source))
            self.assertEqual(pv.Show(after, self.view).Representation, style)

    @unittest.skipIf(SERVER, "it looks into the representation")
    def test_other_data_keeps_paraviews_faces_until_its_input_changes(self):
        ours, theirs = self.thresholds()
        after = apply("Calculator", theirs)
        display = self.show(after)
        for source in theirs, ours, theirs:
            after.Input = source
            self.assertEqual(has_winnows_faces(display, self.view), source is ours)
        display.Representation = OURS
        self.assertTrue(has_winnows_faces(display, self.view))

    @unittest.skipIf(SERVER or runtime.IsCUDAAvailable(), "it asks for a GPU that is not there")
    def test_paraview_finds_the_faces_where_winnow_fails(self):
        theirs = self.thresholds()[1]
        mask = self.thresholds(mode="Mask")[0]
        with mock.patch.dict(os.environ, WINNOW_BACKEND="cuda"):
            self.assert_draws_as(theirs, theirs)
            self.assertFalse(has_winnows_faces(self.show(theirs, OURS), self.view))
            self.assertEqual(self.messages, [])

            flagged = source_of(Fetch(mask))
            self.show(flagged, OURS)
            self.view.Update()
            self.assertRegex(self.messages.pop(), "hidden cells may be drawn wrongly: .*CUDA")


class Selection(Pictures):
    def selected(self, source, style, select):
        """The RTData of what a rectangle selects. Hovering makes the same selection, of a pixel."""
        self.show(source, style)
        pv.ResetCamera(self.view)
        pv.Render(self.view)
        pv.SetActiveSource(source)
        select(Rectangle=[100, 100, 140, 140], View=self.view)
        chosen = apply("ExtractSelection", source)
        ranks = range(pv.servermanager.ActiveConnection.GetNumberOfDataPartitions())
        pieces = [read(Fetch(chosen, rank)) for rank in ranks]
        pv.ClearSelection(source)
        values_of = Mesh.cell if select is SelectSurfaceCells else Mesh.point
        return {v for piece in pieces if not is_empty(piece) for v in values_of(piece, "RTData")}

    def test_it_selects_what_surface_selects(self):
        for name, ours, theirs in self.in_every_mode():
            for select in SelectSurfaceCells, SelectSurfacePoints:
                with self.subTest(f"{name}, {select.__name__}"):
                    chosen = self.selected(ours, None, select)
                    self.assertGreater(len(chosen), 5)
                    # Run anew, it gets the ghost cells too, which decide who has a seam's points.
                    theirs.UpperThreshold += 1
                    self.assertEqual(chosen, self.selected(theirs, "Surface", select))


class BackFromAState(Pictures):
    """It runs first, by its name, so that the state holds nothing of the other tests."""

    def test_a_state_keeps_the_representation_that_it_names(self):
        for style in OURS + " With Edges", "Surface":
            ours, _ = self.thresholds()
            self.show(ours, style, colour=("POINTS", "RTData"))
            pv.RenameSource(style, ours)
            pv.RenameView(style, self.view)
            pv.ResetCamera(self.view)
            expected = self.pixels()
            with tempfile.TemporaryDirectory() as folder:
                state = str(Path(folder, "state.pvsm"))
                pv.SaveState(state)
                pv.RenameSource("old", ours)
                pv.LoadState(state)
            self.view = pv.FindView(style)
            self.view.ViewSize = [SIDE, SIDE]
            display = pv.GetDisplayProperties(pv.FindSource(style), self.view)
            self.assertEqual(display.Representation, style)
            self.assert_alike(self.pixels(), expected)


if __name__ == "__main__":
    main()
