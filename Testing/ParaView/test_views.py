"""What a view shows of a mask, a histogram and a table of regions. It needs a display."""

import tempfile
from pathlib import Path

from harness import TestCase, apply, main
from paraview import simple as pv
from vtkmodules.util.numpy_support import vtk_to_numpy


class Masks(TestCase):
    def assert_follows_the_bounds(self, source):
        """The source spans x from -1 to 1, and has points up to both ends."""
        source = apply("Calculator", source, ResultArrayName="x", Function="coordsX")
        options = {"Scalars": ["POINTS", "x"], "LowerThreshold": -2, "OutputMode": "Mask"}
        mask = self.winnow("WinnowThresholdPoints", source, **options)
        view = pv.CreateRenderView(ViewSize=[200, 200], OrientationAxesVisibility=0)
        self.addCleanup(pv.Delete, view)
        pv.Show(mask, view)
        pv.Render(view)
        view.CameraParallelProjection = 1
        view.CameraPosition, view.CameraFocalPoint = [0, 0, 9], [0, 0, 0]
        view.CameraParallelScale = 1.25
        for bound in 1.01, 0.01, -0.49, 0.51:
            mask.UpperThreshold = bound
            pv.Render(view)
            pixels = vtk_to_numpy(view.SMProxy.CaptureWindow(1).GetPointData().GetScalars())
            drawn = (pixels != pixels[0]).any(axis=1).reshape(200, 200).any(axis=0)
            self.assertAlmostEqual((drawn.nonzero()[0].max() - 100) / 80, bound, delta=0.08)

    def plane(self):
        corners = {"Origin": [-1, -1, 0], "Point1": [1, -1, 0], "Point2": [-1, 1, 0]}
        return pv.Plane(XResolution=20, YResolution=20, **corners)

    def test_polygons(self):
        self.assert_follows_the_bounds(self.plane())

    def test_a_poly_vertex(self):
        cloud = pv.PointSource(NumberOfPoints=50_000, Radius=1)
        self.assert_follows_the_bounds(cloud)
        self.assert_follows_the_bounds(pv.AppendDatasets(Input=cloud))

    def test_solids(self):
        box = pv.Transform(Input=pv.AppendDatasets(Input=pv.Wavelet()))
        box.Transform.Scale = [0.1] * 3
        self.assert_follows_the_bounds(box)

    def test_a_grid_of_polygons(self):
        self.assert_follows_the_bounds(pv.AppendDatasets(Input=self.plane()))


class Charts(TestCase):
    def show(self, **options):
        histogram = self.winnow("WinnowHistogram", pv.Wavelet(), **options)
        view = pv.CreateView("XYBarChartView")
        self.addCleanup(pv.Delete, view)
        chart = pv.Show(histogram, view)
        pv.Render(view)
        return histogram, chart, view

    def assert_shows_counts(self, chart, view, edges=None):
        pv.Render(view)
        self.assertEqual(list(chart.SeriesVisibility), ["bin_values"])
        self.assertEqual(chart.UseIndexForXAxis, bool(edges))
        self.assertEqual(view.BottomAxisUseCustomLabels, bool(edges))
        if edges:
            labels = [text for n, edge in enumerate(edges) for text in (str(n - 0.5), str(edge))]
            self.assertEqual(list(view.BottomAxisLabels), labels)

    def test_uneven_bins_stand_side_by_side_between_their_edges(self):
        self.assert_shows_counts(*self.show(BinEdges=[0, 50, 60, 300])[1:], [0, 50, 60, 300])
        decades = {"UseCustomBinRanges": 1, "CustomBinRanges": [0.1, 100], "BinCount": 3}
        self.assert_shows_counts(*self.show(LogScale=1, **decades)[1:], [0.1, 1, 10, 100])

    def test_the_first_picture_has_the_edges_on_its_axis(self):
        histogram = self.winnow("WinnowHistogram", pv.Wavelet(), LogScale=1)
        view = pv.CreateView("XYBarChartView")
        self.addCleanup(pv.Delete, view)
        pv.Show(histogram, view)
        with tempfile.TemporaryDirectory() as folder:
            picture = Path(folder, "chart.png")

            def take():
                pv.SaveScreenshot(str(picture), view)
                return picture.read_bytes()

            first, second = take(), take()
            view.BottomAxisUseCustomLabels = 0
            self.assertTrue(first == second != take())

    def test_an_open_chart_follows_the_bins(self):
        histogram, chart, view = self.show(BinExtentsArrayName="centres")
        self.assertEqual(chart.XArrayName, "centres")
        for edges in [], [0, 50, 300], [5, 6, 7, 300], []:
            histogram.BinEdges = edges
            self.assert_shows_counts(chart, view, edges)

    def test_what_the_user_has_chosen_stays(self):
        histogram, chart, view = self.show(LogScale=1)
        chart.UseIndexForXAxis = view.BottomAxisUseCustomLabels = 0
        histogram.BinCount = 5
        self.assert_shows_counts(chart, view)


class Sheets(TestCase):
    def test_regions_have_their_labels_and_sizes_in_sight(self):
        regions = self.winnow("WinnowConnectivity", pv.Sphere())
        view = pv.CreateView("SpreadSheetView")
        self.addCleanup(pv.Delete, view)
        pv.Show(self.winnow("WinnowGroupStatistics", regions), view)
        view.FieldAssociation = "Row Data"

        def columns():
            view.Update()
            with tempfile.TemporaryDirectory() as folder:
                pv.ExportView(f"{folder}/sheet.csv", view=view)
                return Path(folder, "sheet.csv").read_text().splitlines()[0].split(",")

        self.assertLessEqual({"label", "size"}, set(columns()[:8]))
        view.HiddenColumnLabels = []
        self.assertIn("bounds_0", columns())


if __name__ == "__main__":
    main()
