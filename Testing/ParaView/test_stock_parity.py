"""A script gives the same result when a stock filter's name is swapped for Winnow's."""

import itertools

from harness import TestCase, apply, assert_same, main, sample
from paraview import simple as pv

METHODS = ["Between", "Below Lower Threshold", "Above Upper Threshold"]


class Parity(TestCase):
    def compare(self, ours, stock, source, **properties):
        with self.subTest(stock, **properties):
            result = self.winnow(ours, source, **properties)
            assert_same(result, apply(stock, source, **properties))

    def compare_thresholds(self, source, association, name):
        source.UpdatePipeline()
        fields = source.PointData if association == "POINTS" else source.CellData
        low, high = fields[name].GetRange()
        test = {"Scalars": [association, name], "UpperThreshold": high}
        self.compare(
            "WinnowThreshold", "Threshold", source, **test, LowerThreshold=low + (high - low) / 5
        )


class Generated(Parity):
    def test_names_and_defaults_are_stocks(self):
        source = pv.Wavelet()
        # Those that Winnow leaves out, and the one whose default is the static cleaners'.
        different = {"MemoryStrategy", "PieceInvariant", "PointMerging", "AbsoluteTolerance"}
        for ours, stock, data in [
            ("WinnowThreshold", "Threshold", source),
            ("WinnowHistogram", "Histogram", source),
            ("WinnowMergePoints", "Clean", pv.Sphere()),
        ]:
            ours, stock = apply(ours, data), apply(stock, data)
            for name in set(stock.ListProperties()) - different - {"Input"}:
                with self.subTest(stock.GetXMLLabel(), name=name):
                    self.assertEqual(str(getattr(ours, name)), str(getattr(stock, name)))
                    self.assertEqual(
                        ours.GetProperty(name).GetXMLName(), stock.GetProperty(name).GetXMLName()
                    )

    def test_threshold(self):
        source = pv.Wavelet()
        bounds = {"LowerThreshold": 120, "UpperThreshold": 180}
        for method, every, invert in itertools.product(METHODS, (0, 1), (0, 1)):
            options = {"ThresholdMethod": method, "AllScalars": every, "Invert": invert}
            self.compare("WinnowThreshold", "Threshold", source, **bounds, **options)
        thin = {"LowerThreshold": 150, "UpperThreshold": 150.1, "AllScalars": 0}
        self.compare("WinnowThreshold", "Threshold", source, **thin, UseContinuousCellRange=1)

    def test_threshold_of_cell_arrays(self):
        self.compare_thresholds(sample("foam.vtu"), "CELLS", "density")
        self.compare_thresholds(sample("channel.vtr"), "CELLS", "speed")
        both = pv.GroupDatasets(Input=[sample("phantom.vti"), sample("foam.vtu")])
        self.compare_thresholds(both, "CELLS", "tissue")

    def test_merge(self):
        foam = sample("foam.vtu")
        self.compare("WinnowMergePoints", "CleantoGrid", foam)
        surface = apply("ExtractSurface", apply("Shrink", pv.Sphere(), ShrinkFactor=0.999))
        self.compare("WinnowMergePoints", "Clean", surface, Tolerance=0.01)
        self.compare(
            "WinnowMergePoints", "Clean", surface, ToleranceIsAbsolute=1, AbsoluteTolerance=0.01
        )

    def test_histogram(self):
        # Not Normalize, with which the stock proxy of ParaView 5.11 crashes.
        # The vector is double: stock finds the range of a float one's magnitude in float.
        source = apply("Calculator", pv.Wavelet(), Function="coords*RTData")
        for options in [
            {"BinCount": 300},
            {"CenterBinsAroundMinAndMax": 1},
            {"UseCustomBinRanges": 1, "CustomBinRanges": [100, 200]},
            {"CalculateAverages": 1},
            {"SelectInputArray": ["POINTS", "Result"], "Component": "Y"},
            {"SelectInputArray": ["POINTS", "Result"], "Component": "Magnitude"},
        ]:
            self.compare("WinnowHistogram", "Histogram", source, **options)

    def test_histogram_of_a_table(self):
        table = apply("Histogram", pv.Wavelet(), BinCount=50)
        self.compare("WinnowHistogram", "Histogram", table, SelectInputArray=["ROWS", "bin_values"])


class RealFiles(Parity):
    def compare_file(self, name, association, array, time=None):
        source = pv.OpenDataFile(self.real_file(name))
        if time is not None:
            source = pv.ForceTime(Input=source, ForcedTime=source.TimestepValues[time])
        self.compare_thresholds(source, association, array)
        self.compare("WinnowHistogram", "Histogram", source, SelectInputArray=[association, array])

    def test_unstructured_grid(self):
        self.compare_file("post.vtk", "POINTS", "Pressure")

    def test_structured_grid(self):
        self.compare_file("kitchen.vtk", "POINTS", "ke")

    def test_rectilinear_grid(self):
        self.compare_file("cth.vtr", "CELLS", "Volume Fraction for Body, Nose")

    def test_exodus_time_series(self):
        self.compare_file("mug.e", "POINTS", "convected", time=-1)


if __name__ == "__main__":
    main()
