"""Runs the scripts in Examples/ParaView as a user would. It needs a display, and no pvpython."""

import os
import re
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from scipy import ndimage
from vtkmodules.vtkIOXML import vtkXMLImageDataReader

EXAMPLES = Path(__file__).resolve().parents[2] / "Examples" / "ParaView"


def rock_density():
    reader = vtkXMLImageDataReader()
    reader.SetFileName(str(EXAMPLES.parents[1] / "Data" / "rock.vti"))
    reader.Update()
    return np.array(reader.GetOutput().GetPointData().GetScalars()).reshape(56, 56, 56)


class Examples(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_example(self, name, *arguments):
        command = [os.environ.get("WINNOW_TEST_PVPYTHON", "pvpython"), EXAMPLES / name, *arguments]
        run = subprocess.run(command, capture_output=True, text=True, timeout=90, cwd=self.folder)
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertNotRegex(run.stderr, r"ERR\||WARN\|")
        return run.stdout

    def tissue_sizes(self, printed):
        rows = re.findall(r"^ *(\d+) +(\d+) +([\d.]+)$", printed, re.MULTILINE)
        return {int(label): (int(count), float(volume)) for label, count, volume in rows}

    def test_demo(self):
        printed = self.run_example("demo.py", "demo.png")
        self.assertRegex(printed, r"foam.vtu +268,416 points 33,552 cells")
        self.assertRegex(printed, r"merge +37,465 points 33,552 cells +(CPU|CUDA) .* ms")
        self.assertRegex(printed, r"threshold +10,239 points +5,760 cells +(CPU|CUDA) .* ms")
        self.assertRegex(printed, r"surface +[\d,]+ points +[\d,]+ cells +(CPU|CUDA) .* ms")
        self.assertRegex(printed, r"cut +[\d,]{6} points +[\d,]{5,} cells +(CPU|CUDA) .* ms")
        self.assertRegex(printed, r"drag of .*, stock: [\d,]+ ms.* draw\n.*, Winnow: [\d,]+ ms")
        self.assertRegex(printed, r"histogram +24 bins +(CPU|CUDA) .* ms")
        picture = (self.folder / "demo.png").read_bytes()
        self.assertEqual(struct.unpack(">2I", picture[16:24]), (1400, 700))
        # Empty views would compress to much less.
        self.assertGreater(len(picture), 60_000)

    def test_threshold_and_histogram(self):
        printed = self.run_example("threshold_and_histogram.py")
        # As the stock filters give them.
        self.assertIn(
            "180: 177564 cells, points by bin [54215, 54665, 52113, 50031, 45717]", printed
        )
        self.assertIn("240: 485478 cells", printed)

    def test_volume_histogram(self):
        rows = re.findall(
            r"([\d.]+) to ([\d.]+) .*% +([\d.]+)%", self.run_example("volume_histogram.py")
        )
        self.assertEqual(len(rows), 4)
        for low, high, share in (map(float, row) for row in rows):
            # The speed is 1 - y^2. The grid is off by up to half of its cell at each edge.
            self.assertAlmostEqual(share / 100, (1 - low) ** 0.5 - (1 - high) ** 0.5, delta=0.02)

    def test_materials(self):
        printed = self.run_example("materials.py", "materials.png")
        rows = re.findall(r"^(\w+) +([\d.]+) +([\d.]+) +([\d.]+)$", printed, re.MULTILINE)
        self.assertEqual([row[0] for row in rows], ["oil", "water"])
        volumes, means, plain = np.array([row[1:] for row in rows], float).T
        # The speed is 1 - y^2, above 0.1 where |y| < 0.949. The cells there are 0.01 high.
        self.assertAlmostEqual(volumes.sum(), 8 * 0.949, delta=0.05)
        self.assertAlmostEqual(volumes @ means / volumes.sum(), 0.7, delta=0.01)
        self.assertTrue((plain < means - 0.05).all())
        self.assertGreater((self.folder / "materials.png").stat().st_size, 20_000)

    def test_pores(self):
        printed = self.run_example("pores.py", "--picture", "pores.png")
        count, bound, largest = re.search(
            r"(\d+) pores up to (\S+)\. .*\nsize (\S+),", printed
        ).groups()
        sizes = np.bincount(ndimage.label(rock_density() <= float(bound))[0].ravel())[1:]
        self.assertEqual((int(count), float(largest)), ((sizes >= 10).sum(), sizes.max() / 8))
        self.assertGreater((self.folder / "pores.png").stat().st_size, 20_000)

    def test_repair_stl(self):
        def write(name, faces):
            corners = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 1.0001)]
            rows = (struct.pack("<12x9f2x", *sum((corners[i] for i in f), ())) for f in faces)
            (self.folder / name).write_bytes(struct.pack("<80xI", len(faces)) + b"".join(rows))

        write("in.stl", [(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 4), (1, 0, 2), (3, 4, 0)])
        self.assertIn("is open", self.run_example("repair_stl.py", "in.stl"))
        printed = self.run_example("repair_stl.py", "in.stl", "out.stl", "--tolerance", "0.001")
        self.assertRegex(printed, "(?s)removed 2 cells, 0 open edges.*The surface is closed.$")
        self.assertRegex(self.run_example("repair_stl.py", "out.stl"), "(?s)removed 0.*is closed")

    def test_tissues(self):
        printed = self.run_example("tissues.py", "--save", "three.vtu")
        sizes = self.tissue_sizes(printed)
        self.assertEqual(list(sizes), list(range(8)))
        self.assertEqual(sum(volume for _, volume in sizes.values()), 80 * 80 * 100)
        kept = sum(sizes[label][0] for label in (2, 3, 4))
        self.assertIn(f"[2, 3, 4]: {kept} cells", printed)
        self.assertIn(f'NumberOfCells="{kept}"'.encode(), (self.folder / "three.vtu").read_bytes())

    def test_tissues_of_the_frog(self):
        frog = Path(os.environ.get("WINNOW_TEST_DATA", ""), "frogtissue", "frogtissue.mhd")
        if not frog.exists():
            self.skipTest("WINNOW_TEST_DATA has no frogtissue")
        printed = self.run_example("tissues.py", frog.resolve())
        sizes = self.tissue_sizes(printed)
        self.assertEqual(len(sizes), 26)
        self.assertEqual(sum(count for count, _ in sizes.values()), 31_960_000)
        self.assertEqual(sizes[15], (133_880, 200_820))
        # As NumPy counts the cells that have such a corner.
        self.assertIn("[2, 3, 4]: 123171 cells", printed)


if __name__ == "__main__":
    unittest.main(verbosity=2)
