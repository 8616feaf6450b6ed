"""Saves a picture of a filtered sample, and times a drag: pvpython demo.py OUTPUT.png"""

import sys
import time
from pathlib import Path
from typing import Any

from paraview import simple as pv

SAMPLE = Path(__file__).resolve().parents[2] / "Data" / "foam.vtu"


def report(name: str, source: Any) -> None:
    source.UpdatePipeline()
    info = source.GetDataInformation()
    size = f"{info.GetNumberOfPoints():>7,} points {info.GetNumberOfCells():>6,} cells"
    if info.GetNumberOfRows():
        size = f"{info.GetNumberOfRows():>7,} bins"
    ran = source.GetProperty("ExecutionSummary")
    print(f"{name:<10} {size:<28} {ran[0] if ran else ''}".rstrip())


def show_cells(source: Any, association: str) -> Any:
    view = pv.CreateView("RenderView")
    view.UseColorPaletteForBackground = 0
    view.Background = [0.1, 0.11, 0.15]
    view.OrientationAxesVisibility = 0
    view.CameraPosition = [53, 40, 101]
    display = pv.Show(source, view)
    pv.ColorBy(display, (association, "temperature"))
    colors = pv.GetColorTransferFunction("temperature")
    colors.ApplyPreset("Turbo", True)
    display.Representation = "Surface With Edges" if association == "CELLS" else "Surface"
    display.EdgeColor = view.Background
    display.Ambient = 0.25
    if association == "POINTS":
        display.SetScalarBarVisibility(view, True)
        bar = pv.GetScalarBar(colors, view)
        bar.AddRangeLabels, bar.Orientation, bar.ScalarBarLength = 0, "Horizontal", 0.5
        bar.WindowLocation, bar.Position = "Any Location", [0.25, 0.04]
    pv.Show(pv.Text(Text="Cut cells" if association == "POINTS" else "Whole cells"), view)
    return view


def show_bars(source: Any) -> Any:
    view = pv.CreateView("XYBarChartView")
    view.BottomAxisTitle = "temperature"
    view.LeftAxisTitle = "cells kept"
    view.ShowLegend = 0
    pv.Show(source, view).SeriesColor = ["bin_values", "0.25", "0.5", "0.95"]
    return view


def time_drag(name: str, threshold: Any) -> None:
    """From a move of the lower bound to the finished picture."""
    view = pv.CreateView("RenderView")
    pv.Show(threshold, view).Representation = "Surface"
    pv.Render(view)
    start = time.perf_counter()
    threshold.LowerThreshold += 1
    view.Update()
    updated = time.perf_counter()
    pv.Render(view)
    view.GetRenderWindow().WaitForCompletion()
    total, drawing = (1e3 * (time.perf_counter() - since) for since in (start, updated))
    print(f"drag of 4 million cells, {name}: {total:,.0f} ms, of which {drawing:,.0f} to draw")
    pv.Delete(view)


def main(picture: str) -> None:
    sample = pv.OpenDataFile(str(SAMPLE))
    report(SAMPLE.name, sample)

    merged = pv.WinnowMergePoints(Input=sample)
    report("merge", merged)

    dense = pv.WinnowThreshold(Input=merged, Scalars=["CELLS", "density"])
    dense.ThresholdMethod = "Above Upper Threshold"
    dense.UpperThreshold = 0.84
    report("threshold", dense)

    report("surface", pv.WinnowSurface(Input=dense))

    on_points = pv.CellDatatoPointData(Input=merged, PassCellData=1)
    cut = pv.WinnowThreshold(Input=on_points, Scalars=["POINTS", "density"], CutCells=1)
    cut.LowerThreshold, cut.UpperThreshold = 0.8, 1
    report("cut", cut)

    histogram = pv.WinnowHistogram(Input=dense, SelectInputArray=["CELLS", "temperature"])
    histogram.BinCount = 24
    report("histogram", histogram)

    layout = pv.CreateLayout("Winnow")
    layout.SplitHorizontal(0, 0.75)
    layout.SplitHorizontal(1, 0.5)
    layout.AssignView(3, show_cells(dense, "CELLS"))
    layout.AssignView(4, show_cells(cut, "POINTS"))
    layout.AssignView(2, show_bars(histogram))
    layout.SetSize(1400, 700)
    pv.SaveScreenshot(picture, layout)
    print(f"Saved {picture}")

    volume = pv.Wavelet(WholeExtent=[-80, 80] * 3)
    test = {"Scalars": ["POINTS", "RTData"], "LowerThreshold": 150, "UpperThreshold": 300}
    time_drag("stock", pv.Threshold(Input=volume, **test))
    time_drag("Winnow", pv.WinnowThreshold(Input=volume, **test))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
