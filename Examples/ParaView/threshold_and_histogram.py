"""Winnow in a script: pvpython threshold_and_histogram.py

ParaView finds the plugin through PV_PLUGIN_PATH. Otherwise, call LoadPlugin with Winnow.so first.
"""

from paraview import simple as pv

source = pv.Wavelet(WholeExtent=[-50, 50, -50, 50, -50, 50])
source.UpdatePipeline()

kept = pv.WinnowThreshold(Input=source, Scalars=["POINTS", "RTData"], LowerThreshold=150)
histogram = pv.WinnowHistogram(Input=kept, SelectInputArray=["POINTS", "RTData"], BinCount=5)

# On a GPU the data stays there, so only the first run has to upload it.
for upper in 180, 210, 240:
    kept.UpperThreshold = upper
    counts = pv.servermanager.Fetch(histogram).GetColumnByName("bin_values")
    cells = kept.GetDataInformation().GetNumberOfCells()
    print(f"150 to {upper}: {cells} cells, points by bin {memoryview(counts).tolist()}")
    print("  threshold on", kept.GetPropertyValue("ExecutionSummary"))
