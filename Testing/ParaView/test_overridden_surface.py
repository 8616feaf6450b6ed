"""Surface before and after WinnowOverrides is loaded. It needs a display.

WINNOW_TEST_OVERRIDES  that plugin
WINNOW_TEST_PVPYTHON   a pvpython, to draw a state without it
"""

import os
import subprocess
import tempfile
from pathlib import Path

from harness import TestCase, apply, has_winnows_faces, main
from paraview import simple as pv

DRAW_STATE = """
import sys
from paraview.simple import *
LoadState(sys.argv[1])
assert "Winnow" not in open("/proc/self/maps").read()
view = GetRenderView()
view.Update()
display = GetDisplayProperties(FindSource("Drawn"), view)
print(display.Representation[0], display.GetRepresentedDataInformation().GetNumberOfCells())
"""


class OverriddenSurface(TestCase):
    def test_it_has_winnows_faces_for_all_data_and_its_state_draws_without(self):
        view = pv.CreateRenderView()

        def show():
            grid = apply("Tetrahedralize", pv.Wavelet())
            return grid, pv.Show(grid, view, Representation="Surface With Edges")

        _, stock = show()
        self.assertFalse(has_winnows_faces(stock, view))
        pv.LoadPlugin(os.environ["WINNOW_TEST_OVERRIDES"])
        grid, ours = show()
        self.assertTrue(has_winnows_faces(ours, view))
        faces = 6 * 20 * 20 * 2
        self.assertEqual(ours.GetRepresentedDataInformation().GetNumberOfCells(), faces)

        pv.RenameSource("Drawn", grid)
        with tempfile.TemporaryDirectory() as folder:
            script, state = Path(folder, "draw.py"), Path(folder, "state.pvsm")
            script.write_text(DRAW_STATE)
            pv.SaveState(str(state))
            plain = subprocess.run(
                [os.environ["WINNOW_TEST_PVPYTHON"], "--dr", script, state],
                env=os.environ | {"PV_PLUGIN_PATH": ""},
                capture_output=True,
                text=True,
            )
        self.assertNotRegex(plain.stderr, r"ERR\||WARN\|")
        self.assertIn(f"Surface With Edges {faces}", plain.stdout, plain.stderr)


if __name__ == "__main__":
    main()
