"""The volume of the fast flow in each material, and its mean speed: pvpython materials.py [PICTURE]

The cells crowd at the walls, where the flow is slow, so the plain mean is too low.
"""

import sys
from pathlib import Path

from paraview import simple as pv

channel = pv.OpenDataFile(str(Path(__file__).resolve().parents[2] / "Data" / "channel.vtr"))
fast = pv.WinnowThreshold(Input=channel, Scalars=["CELLS", "speed"])
fast.ThresholdMethod = "Above Upper Threshold"
fast.UpperThreshold = 0.1
fast.UpdatePipeline()
statistics = pv.WinnowGroupStatistics(Input=fast, SelectInputArray=["CELLS", "speed"])
statistics.LabelArray = ["CELLS", "material"]
statistics.WeightByCellSize = 1

table = pv.servermanager.Fetch(statistics)
print("material  volume  mean by volume  plain mean")
for row in range(table.GetNumberOfRows()):
    name, volume, weighted, plain = (
        table.GetColumnByName(column).GetValue(row)
        for column in ("label_name", "weight", "weighted_mean", "mean")
    )
    print(f"{name:<8} {volume:7.3f} {weighted:15.3f} {plain:11.3f}")

if len(sys.argv) > 1:
    view = pv.CreateView("RenderView", ViewSize=[800, 450], OrientationAxesVisibility=0)
    display = pv.Show(fast, view, Representation="Surface With Edges")
    pv.ColorBy(display, ("CELLS", "speed"))
    display.SetScalarBarVisibility(view, True)
    pv.Render(view)
    view.CameraPosition, view.CameraFocalPoint = [0.4, 1.6, 6.4], [2.4, 0, 0.5]
    pv.SaveScreenshot(sys.argv[1], view)
