"""Repairs an STL file and says whether it is closed: pvpython repair_stl.py IN.stl [OUT.stl]"""

import argparse

from paraview import simple as pv

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("input")
parser.add_argument("output", nargs="?")
parser.add_argument("--tolerance", type=float, default=0, help="a fraction of the diagonal")
arguments = parser.parse_args()

repaired = pv.WinnowMergePoints(
    Input=pv.STLReader(FileNames=[arguments.input]),
    Tolerance=arguments.tolerance,
    RemoveDuplicateCells=1,
    RemoveDegenerateCells=1,
    CountEdges=1,
)
repaired.UpdatePipeline()
print(repaired.GetPropertyValue("ExecutionSummary"))
if repaired.GetPropertyValue("LastError") or not repaired.GetDataInformation().GetNumberOfCells():
    raise SystemExit(f"{arguments.input} gave no surface.")

if repaired.GetPropertyValue("NumberOfOpenEdges") > 0:
    print("The surface is open. A larger --tolerance may close its cracks.")
elif repaired.GetPropertyValue("NumberOfNonManifoldEdges") > 0:
    print("The surface is closed, but more than two faces meet at some edges.")
else:
    print("The surface is closed.")
if arguments.output:
    pv.SaveData(arguments.output, repaired)
