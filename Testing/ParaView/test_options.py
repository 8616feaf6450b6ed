"""The properties that the stock proxies lack, set as a script sets them."""

import itertools

import numpy as np
from harness import (
    BACKEND,
    TestCase,
    apply,
    assert_equal,
    cell_data,
    columns,
    main,
    output,
    point_data,
    runtime,
    source_of,
    summary,
    vertices,
)
from paraview import simple as pv


class Thresholds(TestCase):
    def kept(self, named, **properties):
        """The ids that pass a test of the array a. The two thresholds must agree on them."""
        source = source_of(vertices(on_points=named))
        options = {"Scalars": ["POINTS", "a"], "PassOriginalIds": 1, **properties}
        cells = cell_data(self.winnow("WinnowThreshold", source, **options))["vtkOriginalCellIds"]
        points = point_data(self.winnow("WinnowThresholdPoints", source, **options))
        assert_equal(points["vtkOriginalPointIds"], cells)
        return list(cells)

    def test_list(self):
        labels = {"a": [1, 2, 3, 5]}
        self.assertEqual(self.kept(labels, ThresholdMethod="In List", Values=[1, 5]), [0, 3])
        both = {"Values": [2], "ExactValues": " +3,5e0 "}
        self.assertEqual(self.kept(labels, ThresholdMethod="In List", **both), [1, 2, 3])

    def test_bounds_of_zero_hold_when_given_at_creation(self):
        source = source_of(vertices(on_points={"a": [-1, 0, 5]}))
        source.UpdatePipeline()
        for make in pv.WinnowThreshold, pv.WinnowThresholdPoints:
            proxy = make(source, Scalars=["POINTS", "a"], LowerThreshold=0, UpperThreshold=0)
            proxy.UpdatePipeline()
            assert_equal(point_data(proxy)["a"], [0])
            proxy = make(source, Scalars=["POINTS", "a"])
            self.assertEqual((proxy.LowerThreshold, proxy.UpperThreshold), (-1, 5))

    def test_otsus_bound_parts_two_classes_that_ten_bins_would_mix(self):
        values = np.repeat([0, 51, 58, 100], [1, 9000, 8000, 1])
        source = source_of(vertices(on_points={"a": values}))
        methods = {"Between": 9001, "Below Lower Threshold": 9001, "Above Upper Threshold": 8001}
        for name, (method, count) in itertools.product(
            ["WinnowThreshold", "WinnowThresholdPoints"], methods.items()
        ):
            proxy = self.winnow(name, source, Scalars=["POINTS", "a"], ThresholdMethod=method)
            proxy.UseOtsuBound()
            proxy.UpdatePipeline()
            self.assertEqual(output(proxy).GetNumberOfPoints(), count)

    def test_a_constant_has_no_otsu_bound(self):
        source = source_of(vertices(on_points={"a": [1, 1]}))
        proxy = self.winnow("WinnowThreshold", source, Scalars=["POINTS", "a"], UpperThreshold=5)
        proxy.UseOtsuBound()
        self.assertIn("two different values", self.messages.pop())
        self.assertEqual(proxy.UpperThreshold, 5)

    def test_a_blank_row_of_criteria(self):
        self.assertEqual(self.kept({"a": [1, 2]}, Criteria=[""] * 5), [0, 1])

    def test_list_of_fractions(self):
        self.assertEqual(self.kept({"a": [1, 1.5]}, ThresholdMethod="In List", Values=[1.5]), [1])

    def test_a_new_list_replaces_the_old(self):
        source = source_of(vertices(a=[1, 2, 3, 5]))
        proxy = self.winnow("WinnowThreshold", source, ThresholdMethod="In List", Values=[1, 5])
        for values in [2], [1, 2, 3], []:
            proxy.Values = values
            proxy.UpdatePipeline()
            self.assertEqual(list(cell_data(proxy)["a"]), values)

    def test_64_bit_labels_are_exact(self):
        for dtype, first in (np.int64, 2**53), (np.int64, -(2**63)), (np.uint64, 2**64 - 3):
            labels = {"a": np.array([first, first + 1, first + 2], dtype)}
            kept = self.kept(labels, ThresholdMethod="In List", ExactValues=str(first + 1))
            self.assertEqual(kept, [1])

    def test_criteria(self):
        named = {"a": [1, 2, 3], "b c": [9, 0, 9], "v": [[3.0, 4.0], [6.0, 8.0], [0.0, 1.0]]}
        for criteria, mode, expected in [
            (["POINTS", "b c", "0", "5", "inf"], "All", [2]),
            (["", "b c", "", "5", ""], "Any", [0, 1, 2]),
            (["points", "v", "2", "4.5", "10"], "All", [1]),
            (["", "v", "1", "", "5", "", "b c", "", "9", "9"], "All", [2]),
        ]:
            kept = self.kept(named, LowerThreshold=2, Criteria=criteria, CriteriaMode=mode)
            self.assertEqual(kept, expected, criteria)

    def test_criteria_of_the_panel(self):
        named = {"a": [1, 2, 3], "b c": [9, 0, 9], "v": [[3.0, 4.0], [6.0, 8.0], [0.0, 1.0]]}
        for name, number in itertools.product(("WinnowThreshold", "WinnowThresholdPoints"), "1234"):
            proxy = self.winnow(name, source_of(vertices(on_points=named)), Scalars=["POINTS", "a"])
            for options, expected in [
                ({"Array": ["POINTS", "b c"], "Lower": 0, "Upper": 10}, [1, 2, 3]),
                ({"Lower": 5}, [1, 3]),
                ({"Array": ["POINTS", "v"], "Component": 1}, [2]),
                ({"Component": 2, "Upper": 9}, [1]),
                ({"Array": ["POINTS", "(none)"]}, [1, 2, 3]),
            ]:
                for field, value in options.items():
                    setattr(proxy, f"Criterion{number}{field}", value)
                proxy.UpdatePipeline()
                assert_equal(point_data(proxy)["a"], expected, f"{name} {number} {options}")

    def test_criterion_on_cells(self):
        source = source_of(vertices(on_points={"a": [1, 2, 3], "b": [0, 0, 0]}, b=[9, 0, 9]))
        options = {"Scalars": ["POINTS", "a"], "Criteria": ["CELLS", "b", "", "5", ""]}
        assert_equal(point_data(self.winnow("WinnowThreshold", source, **options))["a"], [1, 3])

    def test_bad_text_is_an_error_that_quotes_it(self):
        source = source_of(vertices(a=[1, 2, 3]))
        for options, cause in [
            ({"ThresholdMethod": "In List", "ExactValues": "1, 2x"}, "'2x'"),
            ({"Criteria": ["FACES", "a", "0", "0", "1"]}, "'FACES'"),
            ({"Criteria": ["CELLS", "a", "0.5", "0", "1"]}, "'0.5'.*component"),
            ({"Criteria": ["CELLS", "a", "0", "1,5", "2"]}, "'1,5'.*lower bound"),
            ({"Criteria": ["CELLS", "nothing", "0", "0", "1"]}, "'nothing' is missing"),
        ]:
            self.assert_failed(apply("WinnowThreshold", source, **options), cause)

    def test_components(self):
        vectors = {"a": [[3.0, 4.0], [5.0, 0.0], [5.0, 5.0]]}
        five = {"LowerThreshold": 5, "UpperThreshold": 5}
        self.assertEqual(self.kept(vectors, SelectedComponent="Y", **five), [2])
        self.assertEqual(self.kept(vectors, SelectedComponent="Magnitude", **five), [0, 1])
        source = source_of(vertices(**vectors))
        for mode, count in ("All", 1), ("Any", 2):
            proxy = self.winnow("WinnowThreshold", source, ComponentMode=mode, **five)
            self.assertEqual(output(proxy).GetNumberOfCells(), count)

    def test_bounds_reset_to_the_chosen_component(self):
        source = source_of(vertices(on_points={"a": [[3.0, 4.0], [6.0, 8.0]]}))
        for name in "WinnowThreshold", "WinnowThresholdPoints":
            proxy = self.winnow(name, source, SelectedComponent="Magnitude")
            for bound in "LowerThreshold", "UpperThreshold":
                proxy.GetProperty(bound).SMProperty.ResetToDefault()
            self.assertEqual([proxy.LowerThreshold, proxy.UpperThreshold], [5, 10])

    def test_switching_to_mask_and_back(self):
        proxy = self.winnow("WinnowThreshold", pv.Wavelet(), LowerThreshold=150)
        count = output(proxy).GetNumberOfCells()
        proxy.OutputMode = "Mask"
        proxy.UpdatePipeline()
        self.assertEqual(output(proxy).GetClassName(), "vtkImageData")
        self.assertEqual(np.count_nonzero(cell_data(proxy)["vtkGhostType"] == 0), count)
        proxy.OutputMode = "Extract"
        proxy.OutputPointsPrecision = "Double"
        proxy.UpdatePipeline()
        self.assertEqual(output(proxy).GetNumberOfCells(), count)
        self.assertEqual(output(proxy).GetPoints().GetData().GetDataTypeAsString(), "double")


class Others(TestCase):
    def test_merge(self):
        source = source_of(vertices([5, 7, 5, 5], {"side": [1, 1, 2, 1], "t": [1.0, 2, 4, 5]}))
        proxy = self.winnow("WinnowMergePoints", source, MergingArray="side", AveragePointData=1)
        assert_equal(point_data(proxy)["t"], [3, 2, 4])
        for nothing in "(none)", "":
            proxy.MergingArray = nothing
            proxy.UpdatePipeline()
            assert_equal(point_data(proxy)["t"], [10 / 3, 2])

    def test_histogram(self):
        source = source_of(vertices(v=[2, 20, 30, 200], w=[1, 1, 8, 3]))
        for options, column, expected in [
            ({"BinEdges": [1, 10, 100, 1000]}, "bin_values", [1, 2, 1]),
            ({"BinEdges": [10, 25, 100], "DropOutOfRange": 1}, "bin_values", [1, 1]),
            ({"LogScale": 1, "BinCount": 3}, "bin_values", [1, 2, 1]),
            ({"Normalize": 1, "BinCount": 2}, "bin_values", [0.75, 0.25]),
            ({"WeightArray": "w", "BinCount": 2}, "bin_values", [10, 3]),
            ({"Accumulation": 1, "BinAccumulationArrayName": "sum", "BinCount": 2}, "sum", [3, 4]),
        ]:
            proxy = self.winnow("WinnowHistogram", source, SelectInputArray="v", **options)
            assert_equal(columns(proxy)[column], expected, str(options))

    def test_statistics(self):
        source = source_of(vertices(a=[1, 2, 3, 4, 1e6], label=[7, -1, 7, -1, 7]))
        proxy = self.winnow("WinnowGroupStatistics", source, Percentiles=[25])
        assert_equal([columns(proxy)[name] for name in ("median", "p25")], [[3], [2]])
        proxy.LabelArray = ["CELLS", "label"]
        proxy.UpdatePipeline()
        assert_equal([columns(proxy)[name] for name in ("label", "max")], [[-1, 7], [4, 1e6]])

    def test_optional_pickers_offer_none_and_the_arrays_that_fit(self):
        source = source_of(vertices(on_points={"p": [1]}, a=[1], vector=[[1, 2]]))
        for name, picker in (
            ("WinnowHistogram", "WeightArray"),
            ("WinnowGroupStatistics", "LabelArray"),
        ):
            proxy = self.winnow(name, source, SelectInputArray=["POINTS", "p"])
            domain = proxy.GetProperty(picker).FindDomain("vtkSMArrayListDomain")
            offered = [domain.GetString(index) for index in range(domain.GetNumberOfStrings())]
            self.assertEqual(offered, ["(none)", "p", "a"])


class Backends(TestCase):
    def test_the_default_follows_the_environment(self):
        proxy = pv.WinnowHistogram(Input=pv.Wavelet())
        self.assertEqual(proxy.Backend, BACKEND)
        self.assertEqual(proxy.GetClientSideObject().GetKeepOnDevice(), True)
        self.assertEqual(proxy.GetPropertyValue("ExecutedBackend"), "None")
        self.assertEqual(summary(proxy), "Not run yet")

    def test_a_choice_beats_the_environment(self):
        for backend in "Auto", "CUDA", "CPU":
            self.assertEqual(
                pv.WinnowHistogram(Input=pv.Wavelet(), Backend=backend).Backend, backend
            )

    def test_the_report_is_of_the_last_run(self):
        proxy = self.winnow("WinnowHistogram", pv.Wavelet())
        proxy.Backend = "CUDA"
        proxy.BinCount = 3
        proxy.UpdatePipeline()
        if not runtime.IsCUDAAvailable():
            self.assert_failed(proxy, "CUDA")
        proxy.Backend = "CPU"
        proxy.UpdatePipeline()
        device, seconds = map(proxy.GetPropertyValue, ("ExecutedDevice", "ExecutionTime"))
        outcome = "counted 9,261 values in 3 bins, from the array 'RTData'"
        self.assertEqual(summary(proxy), f"CPU ({device}), {outcome}, {1000 * seconds:.1f} ms")
        self.assertEqual(seconds, proxy.GetClientSideObject().GetExecutionTime())


if __name__ == "__main__":
    main()
