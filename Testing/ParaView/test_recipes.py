"""Runs each script of docs/recipes.md as it is written there. It needs a display, and no pvpython.

With WINNOW_RECIPE_PICTURES set to a folder, it saves what each script shows.
"""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from scipy import ndimage
from test_examples import rock_density

ROOT = Path(__file__).resolve().parents[2]
SCRIPTS = {
    section.partition("\n")[0]: re.findall(r"```python\n(.*?)```", section, re.DOTALL)
    for section in (ROOT / "docs" / "recipes.md").read_text().split("\n## ")[1:]
}
REPORT = """
import json
from paraview import servermanager
def column(source, name):
    table = servermanager.Fetch(source)
    while table.IsA("vtkMultiBlockDataSet"):
        table = table.GetBlock(0)
    values = table.GetColumnByName(name)
    return [values.GetValue(row) for row in range(values.GetNumberOfValues())]
print("Result:", json.dumps({expression}))
"""
PICTURE = """
view = (GetRenderViews() or [GetActiveView()])[0]
view.ViewSize = [600, 400]
if view.GetXMLName() == "RenderView":
    view.OrientationAxesVisibility, view.CameraPosition = 0, [0.5, 0.6, 1]
    view.CameraFocalPoint, view.CameraViewUp = [0, 0, 0], [0, 1, 0]
    view.ResetCamera(True)
SaveScreenshot({path!r}, view)
"""


class Recipes(unittest.TestCase):
    def result_of(self, title, expression, index=0, command=None, picture=None):
        script = SCRIPTS[title][index] + REPORT.format(expression=expression)
        if picture and (folder := os.environ.get("WINNOW_RECIPE_PICTURES")):
            script += PICTURE.format(path=f"{folder}/recipe-{picture}.png")
        file = self.enterContext(tempfile.NamedTemporaryFile("w", suffix=".py"))
        file.write(script)
        file.flush()
        command = [*(command or [os.environ["WINNOW_TEST_PVPYTHON"]]), "--dr", file.name]
        run = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=ROOT)
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertNotRegex(run.stderr, r"ERR\||WARN\|")
        return json.loads(re.search("Result: (.*)", run.stdout)[1])

    def test_every_script_is_run(self):
        tests = [name for name in dir(self) if name.startswith("test_")]
        self.assertEqual(sum(map(len, SCRIPTS.values())), len(tests) - 1)

    def test_live_threshold(self):
        colours = "GetColorTransferFunction('tissue').RGBPoints[::4]"
        expression = f"[kept.CellData['tissue'].GetRange(), {colours}]"
        shown, stops = self.result_of("A live threshold", expression, picture="drag")
        self.assertEqual([shown, [stops[0], stops[-1]]], [[2, 7]] * 2)

    def test_cut_away(self):
        expression = "[half.PointData['RTData'].GetRange(), half.GetDataInformation().GetBounds()]"
        values, bounds = self.result_of("A cut-away", expression, picture="cut")
        self.assertAlmostEqual(values[0], 130, places=3)
        self.assertEqual(bounds[4:], [-10, 0])

    def test_hot_volume(self):
        expression = "column(curve, 'size')"
        sizes = self.result_of("A hot volume over time", expression, picture="time")
        # The source is a unit cube whose value is a sine.
        wanted = np.clip(0.5 + np.sin(np.linspace(0, 2 * np.pi, 10)), 0, 1)
        np.testing.assert_allclose(sizes, wanted, atol=1e-6)

    def test_materials(self):
        volumes = self.result_of(
            "Materials to a table", "column(table, 'weight')", picture="materials"
        )
        # The speed is 1 - y^2, above 0.1 where |y| < 0.949.
        self.assertEqual(len(volumes), 2)
        self.assertAlmostEqual(sum(volumes), 8 * 0.949, delta=0.05)

    def test_pores(self):
        counts = self.result_of(
            "A scan to its pore sizes", "column(sizes, 'bin_values')", picture="pores"
        )
        voxels = np.bincount(ndimage.label(rock_density() <= 126)[0].ravel())[1:]
        self.assertEqual(counts, np.histogram(np.cbrt(voxels[voxels >= 10]), 10)[0].tolist())

    def test_pores_of_an_array(self):
        count = self.result_of("A scan to its pore sizes", "int(counts.sum())", index=1)
        scan = np.random.default_rng(0).random((64, 64, 64))
        self.assertEqual(count, ndimage.label(scan < 0.2)[1])

    def test_repair(self):
        expression = """[ring.GetPropertyValue('NumberOfOpenEdges'),
            ring.GetDataInformation().GetNumberOfCells()]"""
        result = self.result_of("An STL repaired", expression, picture="stl")
        self.assertEqual(result, [0, 2 * 24 * 12])

    def test_cluster(self):
        launcher = os.environ.get("WINNOW_TEST_MPIEXEC")
        if not launcher:
            self.skipTest("this ParaView has no MPI")
        command = [launcher, "-n", "2", os.environ["WINNOW_TEST_PVBATCH"]]
        counted = "column(table, 'count')"
        counts = self.result_of("A cluster run", counted, command=command, picture="ranks")
        self.assertEqual(counts, self.result_of("A cluster run", counted))
        self.assertGreater(counts[0], 3000)


if __name__ == "__main__":
    unittest.main(verbosity=2)
