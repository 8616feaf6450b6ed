"""Clip, Slice, Contour and CutCells as proxies: beside stock's, and with its widgets."""

from every_option import SHAPES, shaped
from harness import TestCase, apply, main, output
from paraview import simple as pv

RT_DATA = ["POINTS", "RTData"]


def size(proxy, what):
    sums = output(apply("CellSize", proxy, ComputeSum=1)).GetFieldData()
    return sums.GetArray(what).GetValue(0)


class Cuts(TestCase):
    def assert_as_large(self, ours, theirs, what, share=0.01):
        wanted = size(theirs, what)
        self.assertGreater(wanted, 0)
        self.assertAlmostEqual(size(ours, what), wanted, delta=share * wanted)

    def test_each_shape_has_stocks_widget_and_result(self):
        source = pv.Wavelet()
        for name, key, what in ("Clip", "ClipType", "Volume"), ("Slice", "SliceType", "Area"):
            for shape in SHAPES:
                with self.subTest(f"{name} {shape}"):
                    pair = [shaped(n, source, key, shape) for n in (f"Winnow{name}", name)]
                    ours, theirs = (proxy.GetProperty(key) for proxy in pair)
                    self.assertEqual(ours.Available, theirs.Available)
                    self.assertEqual(ours.GetData().GetXMLName(), theirs.GetData().GetXMLName())
                    # Stock rounds a box's edges off.
                    self.assert_as_large(*pair, what, 0.05 if shape == "Box" else 0.02)

    def test_a_plane_has_its_offset(self):
        ours = shaped("WinnowSlice", pv.Wavelet(), "SliceType", "Plane")
        ours.SliceType.Normal, ours.SliceType.Offset = [1, 0, 0], 1.5
        ours.UpdatePipeline()
        self.assertAlmostEqual(output(ours).GetCenter()[0], 1.8, 5)

    def test_offsets_from_a_box_are_distances(self):
        ours = shaped("WinnowSlice", pv.Wavelet(), "SliceType", "Box", SliceOffsetValues=[-1])
        self.assertAlmostEqual(output(ours).GetBounds()[4], -5.4, 5)

    def test_the_defaults_are_stocks(self):
        source = pv.Wavelet(WholeExtent=[0, 15] * 3)
        for name, what in ("Clip", "Volume"), ("Slice", "Area"), ("Contour", "Area"):
            with self.subTest(name):
                ours = self.winnow(f"Winnow{name}", source)
                self.assert_as_large(ours, apply(name, source), what, 0.03)

    def test_by_an_array(self):
        source = pv.Wavelet()
        scalar = {"ClipType": "Scalar", "Scalars": RT_DATA, "Value": 150}
        ours = self.winnow("WinnowClip", source, **scalar)
        self.assert_as_large(ours, apply("Clip", source, **scalar), "Volume")
        bounds = {"LowerThreshold": 100, "UpperThreshold": 200}
        ours = self.winnow("WinnowThreshold", source, Scalars=RT_DATA, CutCells=1, **bounds)
        theirs = apply("IsoVolume", source, InputScalars=RT_DATA, ThresholdRange=[100, 200])
        self.assert_as_large(ours, theirs, "Volume")


if __name__ == "__main__":
    main()
