"""Gives the size of each tissue in a label volume, and extracts three of them."""

import argparse
import math
from pathlib import Path

from paraview import simple as pv

SAMPLE = Path(__file__).resolve().parents[2] / "Data" / "phantom.vti"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("image", nargs="?", default=str(SAMPLE), help="labels are its active scalars")
parser.add_argument("--labels", nargs="+", type=int, default=[2, 3, 4], help="those to extract")
parser.add_argument("--save", metavar="FILE.vtu", help="where to write them")
arguments = parser.parse_args()

image = pv.OpenDataFile(arguments.image)
image.UpdatePipeline()
info = image.GetDataInformation()
bounds, extent = info.GetBounds(), info.GetExtent()
voxel = math.prod(
    (bounds[low + 1] - bounds[low]) / (extent[low + 1] - extent[low]) for low in (0, 2, 4)
)

statistics = pv.WinnowGroupStatistics(Input=image)
labels = statistics.SelectInputArray[:]
statistics.LabelArray = labels
table = pv.servermanager.Fetch(statistics)
print("label     voxels        volume")
for row in range(table.GetNumberOfRows()):
    label, count = (table.GetColumnByName(name).GetValue(row) for name in ("label", "count"))
    print(f"{label:5} {count:10} {count * voxel:13.1f}")

tissues = pv.WinnowThreshold(Input=image, Scalars=labels)
tissues.ThresholdMethod = "In List"
tissues.Values = arguments.labels
# Where the labels are on points, this keeps every cell that touches one of the tissues.
tissues.AllScalars = 0
tissues.UpdatePipeline()
print(f"Tissues {arguments.labels}: {tissues.GetDataInformation().GetNumberOfCells()} cells")
if arguments.save:
    pv.SaveData(arguments.save, tissues)
