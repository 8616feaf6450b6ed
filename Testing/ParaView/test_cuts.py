"""Clip, Slice, Contour and CutCells as proxies: beside stock's, with its widgets, and in states."""

import tempfile
from pathlib import Path

from harness import TestCase, apply, assert_same, main, output
from paraview import simple as pv

SHAPES = {
    "Plane": {"Normal": [1, 2, 3], "Origin": [0.3, 0, 0]},
    "Sphere": {"Center": [1, 0, 0], "Radius": 8.2},
    "Cylinder": {"Center": [1, 0, 0], "Axis": [1, 1, 0], "Radius": 6.2},
    "Box": {"Position": [-7.3, -5.2, -6.4], "Length": [13, 12, 14], "Rotation": [0, 0, 20]},
}
RT_DATA = ["POINTS", "RTData"]


def size(proxy, what):
    sums = output(apply("CellSize", proxy, ComputeSum=1)).GetFieldData()
    return sums.GetArray(what).GetValue(0)


def shaped(name, source, key, shape, **properties):
    proxy = apply(name, source, **{key: shape}, **properties)
    for name, value in SHAPES[shape].items():
        setattr(getattr(proxy, key), name, value)
    proxy.UpdatePipeline()
    return proxy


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

    def test_a_state_brings_back_every_option(self):
        source = pv.Wavelet()
        double = {"OutputPointsPrecision": "Double"}
        before = [
            shaped("WinnowClip", source, "ClipType", "Sphere", Invert=0, Crinkleclip=1, **double),
            apply("WinnowClip", source, ClipType="Scalar", Scalars=RT_DATA, Value=150),
            shaped("WinnowSlice", source, "SliceType", "Box", SliceOffsetValues=[-1, 1], **double),
            apply("WinnowSlice", source, Crinkleslice=1),
            apply("WinnowContour", source, Isosurfaces=[100, 200], ComputeNormals=0, **double),
            apply("WinnowThreshold", source, LowerThreshold=150, CutCells=1),
        ]
        for index, proxy in enumerate(before):
            pv.RenameSource(f"cut {index}", proxy)
        with tempfile.TemporaryDirectory() as folder:
            state = str(Path(folder, "state.pvsm"))
            pv.SaveState(state)
            for proxy in before:
                pv.RenameSource("before", proxy)
            pv.LoadState(state)
        for index, proxy in enumerate(before):
            restored = pv.FindSource(f"cut {index}")
            restored.UpdatePipeline()
            with self.subTest(index):
                assert_same(restored, proxy)


if __name__ == "__main__":
    main()
