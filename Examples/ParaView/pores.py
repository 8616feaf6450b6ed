"""A scan's pores, each with its size, centroid and bounds: pvpython pores.py [SCAN]"""

import argparse
from pathlib import Path

from paraview import simple as pv

SAMPLE = Path(__file__).resolve().parents[2] / "Data" / "rock.vti"
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("scan", nargs="?", default=str(SAMPLE))
parser.add_argument("--below", type=float, help="the lightest pore; by default, Otsu's threshold")
parser.add_argument("--least", type=int, default=10, help="the fewest voxels in a pore")
parser.add_argument("--picture")
arguments = parser.parse_args()

scan = pv.OpenDataFile(arguments.scan)
scan.UpdatePipeline()
values = ["POINTS", scan.PointData[0].Name]
if arguments.below is None:
    histogram = pv.WinnowHistogram(Input=scan, SelectInputArray=values, BinCount=256)
    histogram.UpdatePipeline()
    arguments.below = histogram.GetPropertyValue("OtsuThreshold")

dark = pv.WinnowThreshold(Input=scan, Scalars=values, SamplesAsVoxels=1, OutputMode="Mask")
dark.ThresholdMethod = "Below Lower Threshold"
dark.LowerThreshold = arguments.below
pores = pv.WinnowConnectivity(Input=dark, OutputMode="Label", Adjacency="Face")
pores.MinimumRegionSize = arguments.least
pores.RegionIdAssignmentMode = "Cell Count Descending"
pores.UpdatePipeline()
statistics = pv.WinnowGroupStatistics(Input=pores, SelectInputArray=["CELLS", values[1]])
statistics.LabelArray = ["CELLS", "RegionId"]
statistics.ComputeGeometry = 1

table = pv.servermanager.Fetch(statistics)
print(f"{table.GetNumberOfRows()} pores up to {arguments.below:g}. The largest:")
for row in range(min(table.GetNumberOfRows(), 5)):
    size, centroid, bounds = (
        " ".join(f"{value:.6g}" for value in table.GetColumnByName(column).GetTuple(row))
        for column in ("size", "centroid", "bounds")
    )
    print(f"size {size}, centroid {centroid}, bounds {bounds}")

if arguments.picture:
    view = pv.CreateView("RenderView", ViewSize=[600, 500], OrientationAxesVisibility=0)
    view.CameraPosition = [0.6, 0.5, 1]
    pv.ColorBy(pv.Show(pores, view), ("CELLS", "RegionId"))
    pv.GetColorTransferFunction("RegionId").ApplyPreset("Turbo", True)
    pv.Render(view)
    pv.SaveScreenshot(arguments.picture, view)
