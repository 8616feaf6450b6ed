"""How much of a channel's volume flows at each speed: pvpython volume_histogram.py

Counting cells would mislead, since the small ones crowd at the walls, where the flow is slow.
"""

from pathlib import Path

from paraview import simple as pv

channel = pv.OpenDataFile(str(Path(__file__).resolve().parents[2] / "Data" / "channel.vtr"))
sizes = pv.CellSize(Input=channel)
sizes.UpdatePipeline()

EDGES = [0, 0.25, 0.5, 0.75, 1]
histogram = pv.WinnowHistogram(Input=sizes, SelectInputArray=["CELLS", "speed"])
histogram.BinEdges = EDGES
histogram.Normalize = 1
by_count = pv.servermanager.Fetch(histogram).GetColumnByName("bin_values")
histogram.WeightArray = "Volume"
by_volume = pv.servermanager.Fetch(histogram).GetColumnByName("bin_values")

print("speed         cells  volume")
for row in range(len(EDGES) - 1):
    shares = f"{by_count.GetValue(row):6.1%}  {by_volume.GetValue(row):6.1%}"
    print(f"{EDGES[row]:.2f} to {EDGES[row + 1]:.2f} {shares}")
