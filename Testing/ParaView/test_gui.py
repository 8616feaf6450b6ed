"""Each filter in the real GUI, from the menu to the result. It needs a display, and no pvpython."""

import os
import unittest
from pathlib import Path

import numpy as np
from gui import PANEL, PROPERTIES, SUMMARY, WINDOW, Session
from scipy import ndimage
from test_examples import rock_density

ROOT = Path(__file__).resolve().parents[2]
# The cells of each tissue in phantom.vti, by NumPy's bincount.
SIZES = [43928, 15818, 1183, 1327, 344, 1040, 112, 248]
INFO = "GetActiveSource().GetDataInformation()"
HELP = f"{WINDOW}/pqHelpWindow/1QTextBrowser0"
VIEW = "GetActiveView().GetXMLName()"


def open_sample(gui, name):
    gui.python(f"_ = Show(OpenDataFile({str(ROOT / 'Data' / name)!r}))")


def column(name):
    array = f"servermanager.Fetch(GetActiveSource()).GetColumnByName({name!r})"
    return f"memoryview({array}).tolist()"


class Gui(unittest.TestCase):
    def test_threshold(self):
        with Session() as gui:
            open_sample(gui, "phantom.vti")
            gui.create("WinnowThreshold")
            gui.choose("SelectInputScalars", "tissue")
            gui.check_shown(LowerThreshold=True, UpperThreshold=True, Values=False)
            gui.check_shown(AllScalars=False, SelectedComponent=False, Criteria=False)
            gui.event(f"{PANEL}/UpperThreshold/Reset", "activate")
            gui.type("LowerThreshold/DoubleRangeWidget/DoubleLineEdit", 2)
            gui.apply()
            gui.expect("GetActiveSource().UpperThreshold", 7)
            gui.expect(f"{INFO}.GetNumberOfCells()", sum(SIZES[2:]))
            gui.check_summary()
            gui.python("from vtkwinnow import rendering; _ = Render()")
            gui.expect("rendering.last_build().path in ('Host', 'Device')", True)

            gui.choose("ThresholdMethod", "In List")
            gui.check_shown(LowerThreshold=False, UpperThreshold=False, Values=True)
            gui.add_row("Values", 2)
            gui.type("ExactValues/ExactValues", "5, 7")
            gui.apply()
            gui.expect(f"{INFO}.GetNumberOfCells()", SIZES[2] + SIZES[5] + SIZES[7])
            gui.check_summary()

            gui.check_shown(Criterion1Array=True, Criterion1Lower=False, Criterion2Array=False)
            gui.check_shown(CriteriaMode=False)
            gui.choose("Criterion1Array", "intensity")
            gui.check_shown(Criterion1Component=False, Criterion2Array=True, CriteriaMode=True)
            gui.apply()
            gui.expect(f"{INFO}.GetNumberOfCells()", SIZES[2] + SIZES[5] + SIZES[7])
            gui.type("Criterion1Lower/DoubleRangeWidget/DoubleLineEdit", 100)
            gui.type("Criterion1Upper/DoubleRangeWidget/DoubleLineEdit", 200)
            gui.apply()
            gui.expect(f"{INFO}.GetNumberOfCells()", SIZES[5])

            # The table that scripts and states may have filled.
            gui.python("GetActiveSource().Criteria = ['CELLS', 'tissue', '0', '0', '7']")
            gui.check_shown(Criteria=True)
            gui.add_row("Criteria", "CELLS", "tissue", 0, 6, 7)
            gui.apply()
            gui.expect(f"{INFO}.GetNumberOfCells()", 0)

    def test_threshold_points(self):
        with Session(errors=1) as gui:
            gui.python("line = Line(Resolution=10, Point1=[1, 0, 0], Point2=[2, 0, 0])")
            gui.python("_ = Show(Elevation(line, LowPoint=[1, 0, 0], HighPoint=[2, 0, 0]))")
            gui.create("WinnowThresholdPoints")
            gui.check(SUMMARY, "plainText", "Not run yet")
            gui.choose("SelectInputScalars", "Elevation")
            gui.choose("ThresholdMethod", "Above Upper Threshold")
            gui.check_shown(LowerThreshold=False, UpperThreshold=True)
            gui.type("UpperThreshold/DoubleRangeWidget/DoubleLineEdit", 0.65)
            gui.apply()
            gui.expect(f"{INFO}.GetNumberOfPoints()", 4)
            gui.check_summary()

            gui.choose("ThresholdMethod", "In List")
            gui.type("ExactValues/ExactValues", "one")
            gui.apply()
            gui.check(SUMMARY, "plainText", "Failed: 'one' is not a valid value for the list")

    def test_cuts(self):
        with Session() as gui:
            gui.python("source = Wavelet(); _ = Show(source)")
            gui.create("WinnowThreshold")
            gui.check_shown(CutCells=True, AllScalars=True)
            gui.choose("OutputMode", "Mask")
            gui.check_shown(CutCells=False)
            gui.choose("OutputMode", "Surface")
            gui.tick("CutCells")
            gui.check_shown(AllScalars=False)
            gui.type("LowerThreshold/DoubleRangeWidget/DoubleLineEdit", 150)
            gui.apply()
            gui.expect("GetActiveSource().PointData['RTData'].GetRange()[0]", 150)

            for name in "Clip", "Slice":
                gui.python("SetActiveSource(source)")
                gui.create(f"Winnow{name}")
                shape = "ClipFunction" if name == "Clip" else "CutFunction"
                chosen = f"{PANEL}/{shape}/ProxySelectionWidget/frame/ChosenProxyWidget"
                gui.event(f"{chosen}/InteractivePlane/useZNormal", "activate")
                gui.apply()
                gui.expect(f"{INFO}.GetBounds()[5]", 0)

    def test_merge_points(self):
        with Session() as gui:
            open_sample(gui, "foam.vtu")
            gui.create("WinnowMergePoints")
            gui.check(f"{PANEL}/MergingArray/ComboBox", "currentText", "(none)")
            gui.check_shown(Tolerance=True, AbsoluteTolerance=False, ProduceMergeMap=False)
            gui.apply()
            gui.expect(f"{INFO}.GetNumberOfPoints()", 37_465)
            gui.check_summary()
            gui.tick("ToleranceIsAbsolute")
            gui.show_advanced()
            gui.check_shown(Tolerance=False, AbsoluteTolerance=True, ProduceMergeMap=True)
            gui.check_shown(ConvertLinesToPoints=False, MergeBlocks=False)

            gui.python("GroupDatasets().UpdatePipeline()")
            gui.create("WinnowMergePointsMergeBlocks", "Alphabetical")
            gui.check_shown(MergeBlocks=True)
            gui.apply()
            gui.expect(f"{INFO}.IsCompositeDataSet()", False)

    @unittest.skipIf(os.environ.get("WINNOW_TEST_HELP") == "OFF", "built with no help pages")
    def test_the_help_button_opens_the_filters_page(self):
        with Session() as gui:
            open_sample(gui, "phantom.vti")
            gui.create("WinnowThreshold")
            gui.event(f"{PROPERTIES}/Help", "activate")
            gui.event(WINDOW, "pause", 2000)
            gui.check(HELP, "source", "qthelp://winnow.org/Winnow/filters.WinnowThreshold.html")

    def test_an_overridden_filter_shows_where_it_ran(self):
        with Session() as gui:
            gui.python(f"LoadPlugin({os.environ['WINNOW_TEST_OVERRIDES']!r})")
            open_sample(gui, "phantom.vti")
            gui.create("ExtractHistogram", "Alphabetical")
            gui.check(SUMMARY, "plainText", "Not run yet")
            gui.choose("SelectInputArray", "tissue")
            gui.type("BinCount/IntRangeWidget/LineEdit", 8)
            gui.apply()
            gui.expect(VIEW, "XYBarChartView")
            gui.expect(column("bin_values"), SIZES)
            gui.expect("GetActiveSource().GetProperty('ExecutionSummary')[0][:12]", "Winnow: CPU ")
            gui.check(SUMMARY, "visible", True)

    def test_surfaces(self):
        style = "GetDisplayProperties().Representation"
        drawn = "GetDisplayProperties().GetRepresentedDataInformation().GetNumberOfCells()"
        with Session() as gui:
            open_sample(gui, "phantom.vti")
            gui.python(
                "test = dict(Scalars=['CELLS', 'tissue'], LowerThreshold=2, UpperThreshold=7)"
            )
            gui.python("image = GetActiveSource(); stock = ExtractSurface(Threshold(**test))")
            gui.python(
                "stock.UpdatePipeline(); faces = stock.GetDataInformation().GetNumberOfCells()"
            )
            gui.python("SetActiveSource(image)")
            gui.create("WinnowThreshold")
            gui.choose("SelectInputScalars", "tissue")
            gui.event(f"{PANEL}/UpperThreshold/Reset", "activate")
            gui.type("LowerThreshold/DoubleRangeWidget/DoubleLineEdit", 2)
            gui.show_advanced()
            for mode in "Mask", "Surface", "Extract":
                gui.choose("OutputMode", mode)
                gui.apply()
                gui.expect(f"{style} == 'Surface' and {drawn} == faces > 0", True)
            gui.create("WinnowSurface")
            gui.apply()
            gui.expect(f"{INFO}.GetNumberOfCells() == faces", True)
            gui.check_summary()

    def test_the_next_filter_takes_the_place_of_its_input(self):
        shown = "[name for (name, _), s in GetSources().items() if GetRepresentation(s).Visibility]"
        drawn = "GetDisplayProperties().GetRepresentedDataInformation().GetNumberOfCells()"
        with Session() as gui:
            open_sample(gui, "phantom.vti")
            gui.python("GetDisplayProperties().Representation = 'Surface'")
            gui.create("WinnowThreshold")
            gui.choose("SelectInputScalars", "tissue")
            gui.event(f"{PANEL}/UpperThreshold/Reset", "activate")
            gui.type("LowerThreshold/DoubleRangeWidget/DoubleLineEdit", 2)
            gui.choose("OutputMode", "Mask")
            gui.apply()
            gui.python(f"faces = {drawn}")
            for name, label in ("Calculator", "Calculator1"), ("TransformFilter", "Transform1"):
                gui.create(name, "Alphabetical")
                gui.apply()
                gui.expect(shown, [label])
                gui.expect(f"{drawn} == faces > 6", True)
            gui.create("WinnowThreshold")
            gui.apply()
            gui.expect(shown, ["WinnowThreshold2"])
            gui.python("GetDisplayProperties().Representation = 'Surface With Edges'")
            gui.create("Clip", "Alphabetical")
            gui.apply()
            gui.expect(shown, ["Clip1"])

    def test_histogram(self):
        with Session() as gui:
            open_sample(gui, "phantom.vti")
            gui.create("WinnowHistogram")
            gui.choose("SelectInputArray", "tissue")
            gui.type("BinCount/IntRangeWidget/LineEdit", 8)
            gui.apply()
            gui.expect(VIEW, "XYBarChartView")
            gui.expect(column("bin_values"), SIZES)
            gui.check_summary()

            gui.show_advanced()
            gui.check_shown(BinCount=True, CustomBinRanges=False, DropOutOfRange=False)
            for edge in 1.5, 3.5:
                gui.add_row("BinEdges", edge)
            gui.check_shown(BinCount=False, LogScale=False, DropOutOfRange=False)
            gui.choose("WeightArray", "tissue")
            gui.apply()
            gui.expect(column("bin_values"), [2 * SIZES[2] + 3 * SIZES[3]])
            gui.check_summary()

    def test_group_statistics(self):
        with Session() as gui:
            open_sample(gui, "phantom.vti")
            gui.create("WinnowGroupStatistics")
            gui.check(f"{PANEL}/LabelArray/ComboBox", "currentText", "(none)")
            gui.check_shown(Component=False, Percentiles=True)
            gui.choose("SelectInputArray", "tissue")
            gui.choose("LabelArray", "tissue")
            gui.add_row("Percentiles", 90)
            gui.apply()
            gui.expect(VIEW, "SpreadSheetView")
            gui.expect(column("count"), SIZES)
            gui.expect(column("p90"), list(range(8)))
            gui.check_summary()

    def test_a_scan_through_to_its_pores(self):
        pores = ndimage.label(rock_density() <= 126)[0]
        with Session() as gui:
            open_sample(gui, "rock.vti")
            gui.create("WinnowThreshold")
            gui.event(f"{PANEL}/UseOtsuBound/1QPushButton0", "activate")
            gui.tick("SamplesAsVoxels")
            gui.choose("OutputMode", "Mask")
            gui.apply()
            gui.create("WinnowConnectivity")
            gui.choose("OutputMode", "Label")
            gui.choose("Adjacency", "Face")
            gui.check_shown(MinimumRegionSize=True, AcrossBlocks=False)
            gui.apply()
            gui.check_summary()
            gui.create("WinnowGroupStatistics")
            gui.choose("LabelArray", "RegionId")
            gui.tick("ComputeGeometry")
            gui.apply()
            gui.expect(column("size"), (np.bincount(pores.ravel())[1:] / 8).tolist())

    def test_inputs_that_cannot_be_taken_are_greyed_out(self):
        tables = ["WinnowHistogram", "WinnowGroupStatistics"]
        geometric = ["WinnowMergePoints", "WinnowSurface", "WinnowConnectivity"]
        others = ["WinnowThreshold", "WinnowThresholdPoints", *geometric]
        with Session() as gui:
            for source, offered in [
                ("Wavelet()", tables + others),
                ("Histogram()", tables),
                ("HyperTreeGridRandom()", []),
                ("Cone()", [*geometric, "WinnowGroupStatistics"]),
            ]:
                gui.python(f"source = {source}; source.UpdatePipeline()")
                for name in tables + others:
                    # The player cannot read a menu entry's state, but it can click on the entry.
                    gui.create(name)
                    gui.close_menus()
                    gui.expect(f"GetActiveSource().GetXMLName() == {name!r}", name in offered)
                    if name in offered:
                        gui.python("Delete(); SetActiveSource(source)")

    def test_the_example_state_opens(self):
        with Session(f"--state={ROOT / 'Examples' / 'ParaView' / 'wavelet.pvsm'}") as gui:
            views = ["RenderView", "XYBarChartView"]
            gui.expect("sorted(view.GetXMLName() for view in GetViews())", views)
            gui.python("SetActiveSource(FindSource('WinnowThreshold1'))")
            gui.type("LowerThreshold/DoubleRangeWidget/DoubleLineEdit", 200)
            gui.apply()
            gui.check_summary()
            gui.python("ours = GetActiveSource(); stock = Threshold(ours.Input)")
            gui.python("stock.LowerThreshold = 200; stock.UpperThreshold = ours.UpperThreshold")
            gui.python("stock.UpdatePipeline()")
            gui.expect(
                f"ours.GetDataInformation().GetNumberOfCells() == {INFO}.GetNumberOfCells() > 0",
                True,
            )


if __name__ == "__main__":
    unittest.main(verbosity=2)
