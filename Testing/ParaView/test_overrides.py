"""Scripts and states that know nothing of Winnow, before and after WinnowOverrides is loaded.

WINNOW_TEST_OVERRIDES  that plugin
WINNOW_TEST_PVPYTHON   a pvpython, to open a state without it
"""

import os
import subprocess
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import BACKEND, SERVER, TestCase, apply, connect, main, output, sample, summary
from model import Table, Tree, is_empty, read
from paraview import servermanager
from paraview import simple as pv
from parity import faces_of

RANKS = int(os.environ.get("WINNOW_TEST_RANKS", 1))
IS_LOCAL = RANKS == 1 and not SERVER
PROXIES = [
    "CleanPolyData",
    "CleanUnstructuredGrid",
    "DataSetSurfaceFilter",
    "ExtractHistogram",
    "MergeBlocks",
    "PVConnectivityFilter",
    "Threshold",
]


def wavelet():
    return pv.Wavelet(WholeExtent=[-6, 6, -6, 6, -6, 6])


def between(source, lower, upper, **options):
    # A symmetric pvbatch picks no array by itself.
    options = {"Scalars": ["POINTS", "RTData"]} | options
    return apply("Threshold", source, LowerThreshold=lower, UpperThreshold=upper, **options)


def halves():
    source = wavelet()
    blocks = [between(source, 0, 180), between(source, 170, 300)]
    return pv.GroupDatasets(Input=blocks, BlockNames=["low", "high"])


def soup(factor=0.9999):
    return apply("Shrink", pv.Sphere(), ShrinkFactor=factor)


def soups():
    """Without the ghost cells that a wavelet has on several ranks."""
    blocks = [apply("Elevation", soup(1)), soup(1), soup(0.5)]
    return pv.GroupDatasets(Input=blocks, BlockNames=["a", "b", "c"])


def histogram(**options):
    """Of cells, since stock counts twice the points that two ranks share."""
    cells = pv.PointDatatoCellData(Input=wavelet())
    return apply("Histogram", cells, SelectInputArray=["CELLS", "RTData"], **options)


def with_vectors():
    return apply("Calculator", wavelet(), Function="coords*RTData")


def with_global_ids():
    renamed = hasattr(pv, "GlobalPointAndCellIds")
    return apply("GlobalPointAndCellIds" if renamed else "GenerateGlobalIds", soup(1))


def tree_grid():
    return apply(
        "Threshold", pv.HyperTreeGridRandom(), Scalars=["CELLS", "Depth"], UpperThreshold=2
    )


TAKEN = {
    "threshold": lambda: between(wavelet(), 150, 220),
    "inverted": lambda: between(wavelet(), 150, 220, Invert=1, AllScalars=0),
    "above": lambda: between(wavelet(), 0, 200, ThresholdMethod="Above Upper Threshold"),
    "a component by name": lambda: between(with_vectors(), 0, 900, Scalars=["POINTS", "Result_Y"]),
    "threshold of blocks": lambda: between(halves(), 150, 220),
    "threshold of a file": lambda: between(
        sample("phantom.vti"), 2, 5, Scalars=["CELLS", "tissue"]
    ),
    "clean": lambda: apply("Clean", apply("ExtractSurface", soup()), Tolerance=0.001),
    "clean to grid": lambda: apply("CleantoGrid", sample("foam.vtu")),
    "surface": lambda: apply("ExtractSurface", between(wavelet(), 150, 220)),
    "surface of an image": lambda: apply("ExtractSurface", wavelet()),
    "surface of blocks": lambda: apply("ExtractSurface", halves()),
    "regions": lambda: apply(
        "Connectivity",
        between(wavelet(), 215, 300, AllScalars=0),
        RegionIdAssignmentMode="Cell Count Descending",
    ),
    "histogram": lambda: histogram(BinCount=30),
    "custom bins": lambda: histogram(UseCustomBinRanges=1, CustomBinRanges=[50, 300]),
    "merge blocks": lambda: apply("MergeBlocks", soups()),
    "append blocks": lambda: apply("MergeBlocks", soups(), MergePoints=0),
}
# With the reason that the summary gives.
LEFT_TO_STOCK = {
    "vtkHyperTreeGrid": tree_grid,
    "MergePartitionsOnly": lambda: apply("MergeBlocks", soups(), MergePartitionsOnly=1),
    "lone block": lambda: apply("MergeBlocks", pv.GroupDatasets(Input=[soup()])),
    "global ids": lambda: apply("MergeBlocks", pv.GroupDatasets(Input=[with_global_ids()] * 2)),
    "not polydata": lambda: apply(
        "MergeBlocks",
        pv.GroupDatasets(Input=[pv.Sphere(), wavelet()]),
        OutputDataSetType="Polygonal Mesh",
    ),
}


def described(arrays):
    return sorted((array.name, str(array.values.dtype), array.values.shape) for array in arrays)


def content(data):
    """All of it but the order of the points and the cells."""
    if isinstance(data, Tree):
        return data.kind, data.names, [content(child) for child in data.children]
    if data is None or is_empty(data):
        return None
    if isinstance(data, Table):
        return described(data.field_data), [
            (*described([column]), np.round(column.values, 9).tolist()) for column in data.columns
        ]
    if RANKS > 1:
        # Winnow flags the points that the pieces of a lattice share, and stock does not.
        data = replace(data, point_data=[a for a in data.point_data if a.name != "vtkGhostType"])
    arrays = data.point_data, data.cell_data, data.field_data, [replace(data.points, name="")]
    return data.kind, [described(each) for each in arrays], faces_of(data)


def result(proxy):
    if proxy.GetDataInformation().DataSetTypeIsA("vtkHyperTreeGrid"):
        return proxy.GetDataInformation().GetNumberOfCells()
    return content(read(servermanager.Fetch(proxy) if SERVER else output(proxy)))


def definition(name):
    """The proxy's label, hints and properties."""
    proxy = servermanager.ProxyManager().NewProxy("filters", name)
    hints = proxy.GetHints()
    properties = {
        prop.GetXMLName(): (prop.GetXMLLabel(), str(servermanager._wrap_property(proxy, prop)))
        for prop in servermanager.PropertyIterator(proxy)
        if prop.GetXMLName() not in ("Input", "ExecutionSummary")
    }
    count = hints.GetNumberOfNestedElements() if hints else 0
    return (
        proxy.GetXMLLabel(),
        [hints.GetNestedElement(n).GetName() for n in range(count)],
        properties,
    )


def clear():
    while sources := list(pv.GetSources().values()):
        pv.Delete(sources[-1])


def counts():
    """Of every source, by the name that it has in a state."""
    found = {}
    for (name, _), source in pv.GetSources().items():
        source.UpdatePipeline()
        data = source.GetDataInformation()
        found[name] = data.GetNumberOfCells(), data.GetNumberOfRows()
    return found


def setUpModule():
    global folder, stock, stock_definitions, stock_counts, stock_has_summary
    connect()
    folder = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(folder.cleanup)
    stock = {name: result(job()) for name, job in (TAKEN | LEFT_TO_STOCK).items()}
    stock_definitions = [definition(name) for name in PROXIES]
    stock_has_summary = TAKEN["threshold"]().GetProperty("ExecutionSummary") is not None
    if IS_LOCAL:
        stock_counts = counts()
        pv.SaveState(f"{folder.name}/stock.pvsm")
    clear()
    pv.LoadPlugin(os.environ["WINNOW_TEST_OVERRIDES"], remote=True, ns=vars(pv))


class Overrides(TestCase):
    maxDiff = 2000

    def summary(self, proxy):
        proxy.UpdatePropertyInformation() if SERVER else None
        return summary(proxy)

    def test_winnow_alone_leaves_the_stock_filters(self):
        self.assertFalse(stock_has_summary)

    def test_labels_hints_and_defaults_stay(self):
        self.assertEqual([definition(name) for name in PROXIES], stock_definitions)

    def test_scripts_run_on_winnow_with_stocks_results(self):
        for name, job in TAKEN.items():
            with self.subTest(name):
                proxy = job()
                self.assertRegex(self.summary(proxy), f"^Winnow: {BACKEND} .* ms$")
                self.assertTrue(stock[name] or RANKS > 1)
                self.assertTrue(result(proxy) == stock[name])

    def test_the_rest_goes_to_stock_and_says_why(self):
        for reason, job in LEFT_TO_STOCK.items():
            with self.subTest(reason):
                proxy = job()
                self.assertRegex(self.summary(proxy), f"^Stock filter: .*{reason}")
                self.assertTrue(result(proxy) == stock[reason])

    def test_one_filter_changes_sides_with_its_options(self):
        proxy = TAKEN["merge blocks"]()
        for side, name in ("Stock filter", "MergePartitionsOnly"), ("Winnow", "merge blocks"):
            proxy.MergePartitionsOnly = int(side != "Winnow")
            proxy.UpdatePipeline()
            self.assertRegex(self.summary(proxy), f"^{side}: ")
            self.assertTrue(result(proxy) == stock[name])

    def test_a_missing_array_gives_nothing_in_silence_as_before(self):
        self.assertIsNone(result(between(wavelet(), 150, 220, Scalars=["POINTS", "missing"])))

    @unittest.skipUnless(IS_LOCAL, "one process is enough")
    def test_states_open_with_it_and_without(self):
        clear()
        pv.LoadState(f"{folder.name}/stock.pvsm")
        self.assertEqual(counts(), stock_counts)
        self.assertRegex(summary(pv.FindSource("Clean1")), "^Winnow: ")

        pv.SaveState(f"{folder.name}/ours.pvsm")
        script = Path(folder.name, "open.py")
        script.write_text(OPEN_STATE)
        plain = subprocess.run(
            [os.environ["WINNOW_TEST_PVPYTHON"], "--dr", script, f"{folder.name}/ours.pvsm"],
            env=os.environ | {"PV_PLUGIN_PATH": ""},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.assertNotRegex(plain.stdout, r"ERR\||WARN\|")
        self.assertIn(str(sorted(stock_counts.items())), plain.stdout)


OPEN_STATE = """
import sys
from paraview.simple import *
LoadState(sys.argv[1])
assert "Winnow" not in open("/proc/self/maps").read()
found = []
for (name, _), source in GetSources().items():
    source.UpdatePipeline()
    data = source.GetDataInformation()
    found.append((name, (data.GetNumberOfCells(), data.GetNumberOfRows())))
print(sorted(found))
"""

if __name__ == "__main__":
    main()
